"""Signs that a file was mistyped or misread. They are too uncertain to be errors."""

from collections.abc import Iterator

import pandas as pd

from foldwise._advice import Caution
from foldwise._input.arguments import Column
from foldwise._input.columns import is_blank, is_text
from foldwise._input.features import holds_categories

# A value in this many rows is taken for a real category.
_COMMON = 5
_MOST_CATEGORIES = 100


def likely_slips(columns: pd.DataFrame) -> Iterator[Caution]:
    """Warn of an empty column, thousands read as decimals, and a category with a stray mark."""
    for name, column in columns.items():
        if is_blank(column).all():
            yield Caution(
                "empty_feature",
                f"The feature “{name}” is empty in every row, so the model learns nothing from "
                "it. Check the file, or leave it out.",
            )
        elif column.dtype == float:
            yield from _thousands_read_as_decimals(column)
        elif is_text(column):
            yield from _stray_mark(column)


def _thousands_read_as_decimals(column: Column) -> Iterator[Caution]:
    """A file with 950 and 1.712 gives whole hundreds beside small numbers of three decimals."""
    values = column.to_numpy()
    large = values[values >= 100]
    small = values[values < 100]
    if len(large) == 0 or len(small) == 0:
        return
    whole_hundreds = large.max() < 1000 and (large % 1 == 0).all()
    three_decimals = (small.round(3) == small).all() and (small.round(2) != small).any()
    if whole_hundreds and three_decimals and small.min() >= 1:
        yield Caution(
            "thousands",
            f"“{column.name}” mixes values such as {small.max():.3f} and {large.min():.0f}. If "
            "the point marks thousands, read the file with thousands='.'.",
        )


def _stray_mark(column: Column) -> Iterator[Caution]:
    """The first value that occurs once, and is a common category with a mark added."""
    labels = column.dropna().astype(str)
    if not holds_categories(labels):
        return
    counts = labels.value_counts().sort_index()
    common = [label for label in counts.index[counts >= _COMMON] if len(label) > 2]
    for slip in counts.index[counts == 1]:
        for label in common[:_MOST_CATEGORIES]:
            if _is_marked_copy(slip, label):
                yield Caution(
                    "stray_mark",
                    f"“{column.name}” is {slip!r} in just one row. If that is a slip for "
                    f"{label!r}, correct it.",
                )
                return


def _is_marked_copy(longer: str, label: str) -> bool:
    """Whether it is `label` with punctuation or markup around it, and not a longer word."""
    _, found, after = longer.partition(label)
    return bool(found) and not after[:1].isalnum() and not after.startswith((" ", "-"))
