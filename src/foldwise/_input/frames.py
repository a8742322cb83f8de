"""Reading the tables and columns of Arrow and polars as plain pandas."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd


def as_plain_pandas(value: Any) -> Any:
    """Give Arrow and polars data pandas' default types, and return anything else as it is.

    A polars object gains row labels that its owner never chose, so pair the inputs up first.
    """
    if isinstance(value, pd.DataFrame):
        has_arrow = any(isinstance(dtype, pd.ArrowDtype) for dtype in value.dtypes)
        return value.apply(as_plain_pandas) if has_arrow else value
    if isinstance(getattr(value, "dtype", None), pd.ArrowDtype):
        return _from_arrow_backed(value)
    if isinstance(value, np.ndarray | pd.Series | list | None):
        return value
    found = nw.from_native(value, eager_only=True, allow_series=True, pass_through=True)
    if found is value:
        return value
    if isinstance(found, nw.Series):
        return _from_narwhals(found)
    return pd.DataFrame(
        {column.name: _from_narwhals(column) for column in found.iter_columns()}
    )


def _from_arrow_backed(value: Any) -> Any:
    """Convert a pandas Series or Index whose values are held by Arrow."""
    array: Any = pd.Series(value).array
    column = array.__arrow_array__().to_pandas(date_as_object=False)
    if isinstance(value, pd.Series):
        return column.set_axis(value.index).rename(value.name)
    return pd.Index(column)


def _from_narwhals(series: Any) -> Any:
    """Not `to_pandas`, for which polars needs pyarrow."""
    dtype = series.dtype
    values = series.to_list() if dtype.is_nested() else series.to_numpy()
    column = pd.Series(values, name=series.name or None)
    zone = getattr(dtype, "time_zone", None)
    if zone:
        return column.dt.tz_localize("UTC").dt.tz_convert(zone)
    if dtype == nw.Enum:
        return column.astype(pd.CategoricalDtype(dtype.categories, ordered=True))
    return column.astype("category") if dtype == nw.Categorical else column
