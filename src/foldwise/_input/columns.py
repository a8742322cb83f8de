"""What holds for any column: whether it is text, where it has no value, and how to name it."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise._input.arguments import Array, Column, Flags

# How people and programs write "no value", in lower case.
_NO_VALUE = {
    "", "?", ".", "-", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "nat", "none", "null",
}  # fmt: skip
_ROWS_SHOWN = 5


def is_text(values: Any) -> bool:
    """Whether an array, Series or Index is of a type that holds text."""
    return bool(values.dtype == object) or isinstance(values.dtype, pd.StringDtype)


def is_blank(column: Column) -> Flags:
    """Which cells are missing, or hold only spaces."""
    blank = column.isna()
    if is_text(column):
        blank |= column.astype(str).str.strip() == ""
    return blank.to_numpy(dtype=bool)


def column_title(column: Column) -> str:
    """The words with which a message about this column begins."""
    return f"The column {column.name!r}"


def first_rows(bad: Flags, index: pd.Index | None) -> str:
    """Name the first few flagged rows, by the caller's labels where there are any."""
    positions = np.flatnonzero(bad)[:_ROWS_SHOWN]
    names = positions if index is None else index[positions]
    return f"first at rows {names.tolist()}"


def as_array(values: Any) -> Array:
    """Convert to an array, without turning anything into text or unmasking it."""
    array = np.asarray(values)
    if np.ma.is_masked(values):
        return np.where(values.mask, np.nan, array.astype(object))
    if array.dtype.kind in "US":
        # NumPy has turned the 1 and the NaN of ["a", 1, nan] into text.
        return np.asarray(values, dtype=object)
    return array


def refuse_missing(name: str, values: Array, index: pd.Index | None) -> None:
    """Raise an error if any value is missing, or is text that says so."""
    missing = np.asarray(pd.isna(values))
    advice = ""
    spelled = _spellings_of_no_value(values)
    if spelled:
        missing = missing | pd.Series(values).isin(spelled).to_numpy()
        advice = f" {spelled} counted as missing; rename any that is a real label."
    if missing.any():
        raise ValueError(
            f"{name} has {missing.sum()} missing value(s), {first_rows(missing, index)}. "
            f"Drop those rows or fill them in.{advice}"
        )


def _spellings_of_no_value(values: Array) -> list[str]:
    if values.dtype != object:
        return []
    texts = [value for value in pd.unique(values) if isinstance(value, str)]
    # Beside a plus sign, a minus sign is a label.
    no_value = _NO_VALUE - {"-"} if "+" in texts else _NO_VALUE
    return [text for text in texts if text.strip().casefold() in no_value]
