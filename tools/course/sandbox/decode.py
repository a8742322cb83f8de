"""Build a plain value from what `inside.encode` wrote, or from a forgery of it.

Only the types named here can result, so no code of the student's comes with the value.
"""

import base64
import io
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

MAX_RANGE = 10_000_000
COLLECTIONS = {"list": list, "tuple": tuple, "set": set, "iterator": iter}


def decode(encoded: Any, remote: Callable[[int, str], object]) -> Any:
    """`remote` makes the stand-in for an object, from its handle and its class's name."""

    def each(items: list) -> list:
        return [decode(item, remote) for item in items]

    match encoded:
        case None | bool() | int() | str():
            return encoded
        case ["float", str(text)]:
            return float(text)
        case ["complex", str(text)]:
            return complex(text)
        case ["bytes", str(text)]:
            return base64.b64decode(text)
        case ["missing"]:
            return pd.NA
        case ["time", str(text)]:
            return pd.Timestamp(text)
        case ["date", str(text)]:
            return pd.Timestamp(text).date()
        case ["duration", str(text)]:
            return pd.Timedelta(text)
        case ["range", int(start), int(stop), int(step)] if abs(stop - start) < MAX_RANGE:
            return range(start, stop, step)
        case [str(kind), list(items)] if kind in COLLECTIONS:
            return COLLECTIONS[kind](each(items))
        case ["dict", list(keys), list(values)]:
            return dict(zip(each(keys), each(values), strict=True))
        case ["scalar", str(text)]:
            return _array(text)[()]
        case ["array", str(text)]:
            return _array(text)
        case ["objects", list(shape), list(items)]:
            return _not_hollow(np.fromiter(each(items), dtype=object).reshape(shape))
        case ["index", list(levels), list(names)]:
            return _index(each(levels), each(names))
        case ["series", *parts]:
            values, index, name = each(parts)
            return pd.Series(values, index=index, name=name)
        case ["table", list(columns), *parts]:
            index, headings = each(parts)
            table = pd.DataFrame(dict(enumerate(each(columns))), index=index)
            return _not_hollow(table.set_axis(headings, axis="columns"))
        case ["object", int(handle), str(kind)]:
            return remote(handle, kind[:100])
    raise TypeError("The answer is not a number, a text, a list, an array or a table.")


def _array(text: str) -> np.ndarray:
    array = np.lib.format.read_array(io.BytesIO(base64.b64decode(text)), allow_pickle=False)
    if array.nbytes < array.size:
        raise TypeError("The answer is an array whose entries hold nothing.")
    return _not_hollow(array)


def _not_hollow(values: np.ndarray | pd.DataFrame) -> np.ndarray | pd.DataFrame:
    """By broadcasting, `np.allclose` finds a table with no rows equal to anything."""
    if values.ndim > 1 and values.size == 0:
        raise ValueError("The answer is an empty table.")
    return values


def _index(levels: list[np.ndarray], names: list) -> pd.Index:
    if len(levels) == 1:
        return pd.Index(levels[0], name=names[0], tupleize_cols=False)
    return pd.MultiIndex.from_arrays(levels, names=names)
