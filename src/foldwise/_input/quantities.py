"""Reading a column of numbers."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise._input.arguments import Array, Column, Floats
from foldwise._input.columns import column_title, first_rows, is_text, refuse_missing
from foldwise._input.thousands import refuse_misread_thousands

# 1.712 is under two in Britain, and over a thousand in Germany.
_AMBIGUOUS_POINT = r"-?[1-9]\d{0,2}\.\d{3}"


def read_numbers(name: str, values: Array, index: pd.Index | None, advice: str = "") -> Floats:
    """Read a complete array of finite numbers, which may be stored as text."""
    refuse_missing(name, values, index)
    if values.dtype.kind not in "biufO":
        raise ValueError(f"{name} must hold real numbers; got values of type {values.dtype}.")
    parsed = pd.to_numeric(values, errors="coerce") if values.dtype == object else values
    floats = np.asarray(parsed, dtype=float)
    bad = ~np.isfinite(floats)
    if bad.any():
        raise ValueError(
            f"{name} has {bad.sum()} value(s) that are not finite numbers, such as "
            f"{values[bad].tolist()[0]!r}, {first_rows(bad, index)}. Correct or drop them. "
            f"For decimal commas, read the file with decimal=','.{advice}"
        )
    return floats


def read_weights(name: str, values: Any, index: pd.Index | None) -> Floats:
    """Read a complete array of numbers that are zero or more."""
    weights = read_numbers(name, np.asarray(values), index)
    negative = weights < 0
    if negative.any():
        raise ValueError(
            f"{name} has {negative.sum()} negative weight(s), such as "
            f"{weights[negative][0]:g}, {first_rows(negative, index)}. Correct or drop them."
        )
    return weights


def read_quantities(column: Column, advice: str = "") -> Column:
    """`read_numbers` for a column of a table, whose text may have come from a file."""
    values = read_numbers(column_title(column), column.to_numpy(), column.index, advice)
    refuse_misread_thousands(column)
    if is_text(column):
        _refuse_ambiguous_points(column)
    return pd.Series(values, column.index, name=column.name)


def _refuse_ambiguous_points(column: Column) -> None:
    text = column.astype(str).str.strip()
    dotted = text[text.str.contains(".", regex=False)]
    if len(dotted) and dotted.str.fullmatch(_AMBIGUOUS_POINT).all():
        raise ValueError(
            f"{column_title(column)} holds text such as {dotted.iloc[0]!r}, whose point may "
            "mark decimals or thousands. Read the file with thousands='.' or with decimal='.'."
        )
