"""Types and checks for the plain arguments that every module shares."""

import math
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Column: TypeAlias = "pd.Series[Any]"
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Positions: TypeAlias = NDArray[np.intp]
Size: TypeAlias = float | None
Seed: TypeAlias = int | np.random.SeedSequence | np.random.Generator | None


def is_integer(value: object) -> bool:
    """Whether `value` is a Python or NumPy integer. `True` is not one."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def count(name: str, value: Any, minimum: int = 1) -> int:
    """Return `value` as an int, refusing anything but a whole number from `minimum` up."""
    if not is_integer(value) or value < minimum:
        raise ValueError(f"{name} must be an integer of at least {minimum}; got {value!r}.")
    return int(value)


def real(name: str, value: Any, must: str, holds: Callable[[float], bool]) -> float:
    """Return `value` as a float, refusing anything but a number of which `holds` is true."""
    if not isinstance(value, Real) or not holds(float(value)):
        raise ValueError(f"{name} must {must}; got {value!r}.")
    return float(value)


def non_negative(name: str, value: Any) -> float:
    """Read a finite number that is zero or more, such as a standard deviation."""
    return real(name, value, "be a finite number, zero or more", lambda x: 0 <= x < math.inf)


def positive(name: str, value: Any) -> float:
    """Read a finite number above zero."""
    return real(name, value, "be a finite number above zero", lambda x: 0 < x < math.inf)


def confidence(level: Any) -> float:
    """Read an interval's nominal coverage."""
    must = "lie between 0 and 1, as 0.95 does for 95%"
    return real("level", level, must, lambda x: 0 < x < 1)


def numbers(name: str, values: ArrayLike, minimum: int = 1) -> Floats:
    """Return a copy of `values` as a flat array of at least `minimum` finite floats."""
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a flat list of numbers: {error}.") from error
    if array.ndim != 1:
        raise ValueError(f"{name} must be a flat list of numbers; got shape {array.shape}.")
    if len(array) < minimum:
        raise ValueError(f"{name} needs at least {minimum} value(s); got {len(array)}.")
    bad = np.flatnonzero(~np.isfinite(array))
    if len(bad):
        raise ValueError(
            f"{name} has {len(bad)} missing or infinite value(s), first at positions "
            f"{bad[:5].tolist()}. Remove or correct them."
        )
    return array


def one_of(name: str, value: Any, options: tuple[str, ...]) -> str:
    """Return `value`, refusing anything but one of the `options`."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {list(options)}; got {value!r}.")
    return value
