"""Models that were fitted before the audit: whether they are, and leaving them as they are."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import check_is_fitted

from foldwise._input.estimators import parameters


class Finished(FrozenEstimator):  # type: ignore[misc]
    """A fitted model. It ignores weights, so its rows can be weighted whatever it is."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self


def is_fitted(model: Any) -> bool:
    """Whether it can predict as it stands. A model that cannot say is taken at its word."""
    if isinstance(model, type) or not hasattr(model, "fit"):
        return False
    if not hasattr(model, "__sklearn_tags__"):
        return True
    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


def thawed(model: Any) -> Any:
    """The model inside any `FrozenEstimator`, which hides its parameters."""
    return thawed(model.estimator) if isinstance(model, FrozenEstimator) else model


def holds_frozen(model: Any) -> bool:
    """Whether any part of it, or any candidate in its search, would escape being refitted."""
    return any(isinstance(part, FrozenEstimator) for part in _contents(model))


def _contents(value: Any) -> Iterator[Any]:
    """The value, and all that its parameters hold, at any depth."""
    yield value
    inside: Sequence[Any] = ()
    if isinstance(value, dict):
        inside = list(value.values())
    elif isinstance(value, list | tuple):
        inside = value
    elif hasattr(value, "fit"):
        inside = [held for name, held in parameters(value).items() if "__" not in name]
    for each in inside:
        yield from _contents(each)
