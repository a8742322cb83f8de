"""Write a value in the JSON that the grader's `decode` reads."""

import base64
import datetime
import decimal
import io
import itertools
import numbers
import sys
from collections import deque
from collections.abc import Callable, Iterator, KeysView, Mapping, Set, ValuesView
from typing import Any

import numpy as np

MAX_ITEMS = 1_000_000  # of an iterator, which may never end


def encode(value: Any, keep: Callable[[object], int]) -> Any:
    """`keep` holds on to an object that is not plain, and returns its handle."""

    def each(items: Any) -> list:
        return [encode(item, keep) for item in items]

    # A notebook that never imports pandas need not wait for it here.
    if "pandas" in sys.modules and (encoded := _from_pandas(value, each)):
        return encoded
    match value:
        case np.generic():
            return ["scalar", _saved(value)]
        case np.ma.MaskedArray():
            return encode(value.astype(float).filled(np.nan), keep)
        case np.ndarray() if value.dtype.hasobject:
            return ["objects", list(value.shape), each(value.ravel().tolist())]
        case np.ndarray():
            return ["array", _saved(value)]
        case None | bool() | int() | str():
            return value
        case numbers.Real() | decimal.Decimal():
            return ["float", repr(float(value))]
        case complex():
            return ["complex", repr(complex(value))]
        case bytes():
            return ["bytes", base64.b64encode(value).decode()]
        case datetime.datetime():
            return ["time", value.isoformat()]
        case datetime.date():
            return ["date", value.isoformat()]
        case datetime.timedelta():
            return ["duration", str(value)]
        case range():
            return ["range", value.start, value.stop, value.step]
        case tuple():
            return ["tuple", each(value)]
        case list() | deque() | KeysView() | ValuesView():
            return ["list", each(value)]
        case Set():
            return ["set", each(value)]
        case Mapping():
            return ["dict", each(value.keys()), each(value.values())]
        case Iterator():
            return ["iterator", each(itertools.islice(value, MAX_ITEMS))]
    # Another library's array or column.
    if hasattr(type(value), "__array__"):
        return encode(np.asarray(value), keep)
    return ["object", keep(value), type(value).__name__]


def _from_pandas(value: Any, each: Callable[[Any], list]) -> list | None:
    import pandas as pd

    match value:
        case pd.DataFrame():
            columns = [column.to_numpy() for _, column in value.items()]
            return ["table", each(columns), *each([value.index, value.columns])]
        case pd.Series():
            return ["series", *each([value.to_numpy(), value.index, value.name])]
        case pd.Index():
            levels = [value.get_level_values(at).to_numpy() for at in range(value.nlevels)]
            return ["index", each(levels), each(value.names)]
        case pd.api.extensions.ExtensionArray():
            return each([value.to_numpy()])[0]
    return ["missing"] if value is pd.NA else None


def _saved(array: np.ndarray | np.generic) -> str:
    file = io.BytesIO()
    np.save(file, np.asarray(array), allow_pickle=False)
    return base64.b64encode(file.getvalue()).decode()
