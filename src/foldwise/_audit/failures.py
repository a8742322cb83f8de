"""What a ranking says of the models that failed: each cause once, with those that met it."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NoReturn

from foldwise._advice import Caution
from foldwise._audit import words
from foldwise._audit.fits import UnusableFeatures


def warnings_of(failures: Mapping[Any, Exception]) -> list[Caution]:
    """A warning for each cause."""
    cautions = []
    for cause, names in _names_by_cause(failures).items():
        subject, verb = ("The model", "is") if len(names) == 1 else ("The models", "are")
        text = f"{subject} {words.listed(names)} failed, and {verb} not ranked. {cause}"
        cautions.append(Caution("failed", text))
    return cautions


def raise_for_every_model(failures: Mapping[Any, Exception]) -> NoReturn:
    """One error with every cause. The first model's own error is chained to it."""
    names_by_cause = _names_by_cause(failures)
    if len(names_by_cause) == 1:
        causes = list(names_by_cause)
    else:
        causes = [f"{words.listed(names)}: {cause}" for cause, names in names_by_cause.items()]
    raise ValueError("\n".join(["Every model failed.", *causes])) from next(
        iter(failures.values())
    )


def _names_by_cause(failures: Mapping[Any, Exception]) -> dict[str, list[Any]]:
    names = defaultdict(list)
    for name, error in failures.items():
        names[_cause(error)].append(name)
    return names


def _cause(error: Exception) -> str:
    """What the table explains, or else the error's kind and its message on one line."""
    if isinstance(error, UnusableFeatures):
        return error.cause
    message = " ".join(str(error).split())
    return f"{type(error).__name__}: {message}"
