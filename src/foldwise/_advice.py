"""Warnings that a script can tell apart, and the words of those that come before an audit.

Reading a table and fitting a search can each notice something. The code that does supplies the
facts, and the words are here. An audit's own checks keep their words beside them, in
`_audit/checks`.
"""

from typing import Any, Self


class Caution(str):
    """A warning's words, with a `kind` for a script to read."""

    kind: str

    def __new__(cls, kind: str, text: str) -> Self:
        self = super().__new__(cls, text)
        self.kind = kind
        return self

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        """The arguments with which `pickle` and `copy` make another."""
        return self.kind, str(self)


_TEMPLATES = {
    # From reading the rows.
    "empty_rows": "{rows:,} wholly empty row(s) were dropped.",
    "empty_feature": "The feature “{name}” is empty in every row, so the model learns nothing "
    "from it. Check the file, or leave it out.",
    "thousands": "“{name}” mixes values such as {small:.3f} and {large:.0f}. If the point "
    "marks thousands, read the file with thousands='.'.",
    "stray_mark": "“{name}” is {slip!r} in just one row. If that is a slip for {label!r}, "
    "correct it.",
    "degrees": "The coordinates look like degrees, so distances between them are not those on "
    "the ground. Project them to a unit of distance, such as kilometres.",
    # From fitting a search.
    "inner_split": "The folds inside {part} cannot follow the outer split, so it keeps its "
    "own. The estimate is honest, but the fitting may favour models that leak. To decide its "
    "folds yourself, give it a splitter as its cv. Stacking, calibration and target encoding "
    "need one that tests every row.",
    "early_stopping": "{part} stops early on a random share of its training rows, and cannot "
    "be given their groups, times or places. The estimate is honest, but the model may train "
    "for too long. Turn early stopping off, and tune the number of steps in a search.",
    "blind_search": "In some training sets {part} could score no candidate, and so took the "
    "first. An inner fold may hold only one class. Give it a smaller cv, or a scoring that "
    "such a fold allows.",
    "other_scoring": "{part} chooses by {scoring}, which is not the loss reported here. Give "
    "it scoring={wanted!r}.",
    "unweighted_search": "{part} fits its pipeline with the weights, but scikit-learn scores "
    "the candidates without them. The estimate is honest, but the choice may not be the best.",
}


def caution(kind: str, **facts: Any) -> Caution:
    """The warning of one of the kinds above, with its blanks filled by the `facts`."""
    return Caution(kind, _TEMPLATES[kind].format_map(facts))
