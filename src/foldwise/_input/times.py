"""Reading a column of times: numbers, dates, durations, periods, or text that spells them."""

import numpy as np
import pandas as pd

from foldwise._input.arguments import Column
from foldwise._input.columns import column_title, first_rows, is_text, refuse_missing
from foldwise._input.date_numbers import refuse_misread_dates, unpack_dates
from foldwise._input.date_text import TimeText, parse_times
from foldwise._input.thousands import refuse_misread_thousands


def read_times(name: str, column: Column) -> pd.Index:
    """Return numbers, dates, durations or periods. Text becomes what it spells."""
    codes, distinct = pd.factorize(column)
    if isinstance(distinct.dtype, pd.CategoricalDtype):
        distinct = pd.Index(distinct.tolist())
    distinct = distinct.infer_objects()
    if is_text(distinct) or (codes < 0).any():
        refuse_missing(name, column.to_numpy(dtype=object), column.index)
    if is_text(distinct):
        spellings = distinct.map(str).str.strip()
        text = TimeText(name=name, spellings=spellings, codes=codes, index=column.index)
        distinct = parse_times(text)
    if distinct.dtype.kind in "iub":
        # Signed, so that a span can reach back past zero.
        distinct = distinct.astype("int64")
    elif distinct.dtype.kind == "f":
        distinct = distinct.astype(float)
        infinite = np.isinf(distinct)
        if infinite.any():
            where = first_rows(infinite[codes], column.index)
            raise ValueError(f"{name} has infinite times, {where}. Correct or drop them.")
    return distinct.take(codes)


def read_table_times(column: Column) -> pd.Index:
    """Read a column of a table, in which `read_csv` may have taken dates for numbers."""
    if column.dtype == float and (column % 1 == 0).all() and column.abs().max() < 2**53:
        column = column.astype("int64")  # An empty row turns integers into floats.
    if column.dtype.kind in "if":
        refuse_misread_dates(column)
        refuse_misread_thousands(column)
    if getattr(column.dtype, "ordered", False):
        times = _read_ordered_categories(column)
    else:
        times = read_times(column_title(column), column)
    return unpack_dates(times)


def _read_ordered_categories(column: Column) -> pd.Index:
    """Their order must be that of the times that they spell."""
    title = column_title(column)
    advice = "If the categories are in order of time, use the column's .cat.codes instead."
    try:
        times = read_times(title, column)
    except ValueError as error:
        raise ValueError(f"{error} {advice}") from None
    by_category = np.argsort(column.cat.codes.to_numpy())
    if not times[by_category].is_monotonic_increasing:
        raise ValueError(
            f"{title} has ordered categories, whose order is not that of the times that they "
            f"spell. {advice} If not, use .astype(str)."
        )
    return times
