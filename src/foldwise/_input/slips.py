"""Signs that a file was mistyped. In a feature they get advice, since the figure holds."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from foldwise._advice import Caution
from foldwise._input.arguments import Column
from foldwise._input.columns import column_title, first_rows, is_blank, is_text
from foldwise._input.features import holds_categories

# A value in this many rows is taken for a real category.
_COMMON = 5
_TAG = re.compile(r"</?[a-z]+ ?/?>")
# Punctuation that may be part of a name, as in A-, A* and C#.
_SIGNS = "-*#%"


@dataclass(frozen=True, kw_only=True)
class Slip:
    """A value that occurs once, and is a common category with a mark added."""

    typed: str
    meant: str


def likely_slips(features: pd.DataFrame) -> Iterator[Caution]:
    """Warn of an empty feature, and of a category with a stray mark."""
    for name, feature in features.items():
        if is_blank(feature).all():
            yield Caution(
                "empty_feature",
                f"The feature “{name}” is empty in every row, so the model learns nothing from "
                "it. Check the file, or leave it out.",
            )
        elif slip := _stray_mark(feature):
            yield Caution(
                "stray_mark",
                f"“{name}” is {slip.typed!r} in just one row. If that is a slip for "
                f"{slip.meant!r}, correct it.",
            )


def refuse_stray_class(target: Column) -> None:
    """One such row would count as much as a real class, in any average over the classes."""
    if slip := _stray_mark(target):
        row = first_rows((target.astype(str) == slip.typed).to_numpy(), target.index)
        raise ValueError(
            f"{column_title(target)} is {slip.typed!r} just once, {row}, which would be a "
            f"class of its own. If it is a slip for {slip.meant!r}, correct it. If it is a "
            "class, use .astype('category')."
        )


def _stray_mark(column: Column) -> Slip | None:
    if not is_text(column):
        return None
    labels = column.dropna().astype(str)
    if not holds_categories(labels):
        return None
    counts = labels.value_counts().sort_index()
    common = set(counts.index[counts >= _COMMON])
    for typed in counts.index[counts == 1]:
        bare = _without_marks(typed)
        # Outer spaces alone are refused elsewhere, with other spellings of one label.
        if bare and bare in common and bare != typed.strip():
            return Slip(typed=typed, meant=bare)
    return None


def _without_marks(text: str) -> str:
    """Drop any markup, and the punctuation and spaces at either end."""
    text = _TAG.sub("", text)
    marks = {c for c in text if unicodedata.category(c)[0] in "PZ" and c not in _SIGNS}
    return text.strip("".join(marks))
