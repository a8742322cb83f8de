"""What holds for any column: whether it is text, where it is blank, and how to name it."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise._input.arguments import Array, Column, Flags

# How people and programs write "no value", in lower case.
_BLANKS = {"", "?", ".", "-"} | {"na", "n/a", "n.a.", "#n/a", "#na", "<na>"}
_BLANKS |= {"nan", "nat", "none", "null"}


def is_text(values: Any) -> bool:
    return bool(values.dtype == object) or isinstance(values.dtype, pd.StringDtype)


def column_title(column: Column) -> str:
    return f"The column {column.name!r}"


def first_rows(bad: Flags, index: pd.Index | None) -> str:
    """Name the first few flagged rows, by the caller's labels where there are any."""
    positions = np.flatnonzero(bad)[:5]
    return f"first at rows {(positions if index is None else index[positions]).tolist()}"


def as_array(values: Any) -> Array:
    array = np.asarray(values)
    if np.ma.is_masked(values):
        return np.where(values.mask, np.nan, array.astype(object))
    # NumPy would turn the 1 and the NaN of ["a", 1, nan] into text.
    return np.asarray(values, dtype=object) if array.dtype.kind in "US" else array


def refuse_missing(name: str, values: Array, index: pd.Index | None) -> None:
    missing = np.asarray(pd.isna(values))
    advice = ""
    if values.dtype == object:
        texts = [value for value in pd.unique(values) if isinstance(value, str)]
        blanks = _BLANKS - {"-"} if "+" in texts else _BLANKS
        spelled = [text for text in texts if text.strip().casefold() in blanks]
        if spelled:
            missing = missing | pd.Series(values).isin(spelled).to_numpy()
            advice = f" {spelled} counted as missing; rename any that is a real label."
    if missing.any():
        raise ValueError(
            f"{name} has {missing.sum()} missing value(s), {first_rows(missing, index)}. "
            f"Drop those rows or fill them in.{advice}"
        )


def is_blank(column: Column) -> Flags:
    spaces = column.astype(str).str.strip() == "" if is_text(column) else False
    return (column.isna() | spaces).to_numpy(dtype=bool)
