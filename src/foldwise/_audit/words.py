"""Names, times, spans, lengths and figures, as a sentence gives them."""

import datetime
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from foldwise._inference.interval import Interval, IntervalEstimate
from foldwise._input.spans import read_span

AnyInterval: TypeAlias = Interval | IntervalEstimate

# Longest first. pandas lists the units of an offset in an order that changes between runs.
_UNITS = ("years", "months", "weeks", *pd.Timedelta(0).components._fields)
_IN_WORDS = re.compile(r"([\d.]+ (year|quarter|month|week|day|hour|minute|second)s? ?)+")
_MOST_DECIMALS = 8
# A narrower interval for a percentage is given to three decimals, and a wider to one.
_NARROW_PERCENTAGE = 0.005


def listed(names: Iterable[Any]) -> str:
    """As in: “a”, “b” and “c”."""
    *others, last = (f"“{name}”" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def time(value: Any) -> str:
    """A time, with a date's midnight left off."""
    return str(value).removesuffix(" 00:00:00")


def span(value: Any) -> str:
    """A span of time, as in "1 week 2 days". Words and numbers stay as they were given."""
    if isinstance(value, str) and not _IN_WORDS.fullmatch(value):
        return span(read_span("gap", value) or 0)  # Of all spans, a gap alone may be empty.
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return _units_of_time(pd.Timedelta(value).components._asdict())
    if isinstance(value, pd.offsets.BusinessDay):
        return "1 working day" if value.n == 1 else f"{value.n} working days"
    if type(value) is pd.DateOffset:
        counts = value.kwds or {"days": 1}
        if not set(counts) <= set(_UNITS):
            return str(value)
        return _units_of_time({unit: count * value.n for unit, count in counts.items()})
    if hasattr(value, "n"):  # Another of pandas' offsets, such as MonthEnd.
        return f"{value.n} × {type(value).__name__}"
    return str(value)


def span_after_next(value: Any) -> str:
    """A span that follows "the next", where English says "week" for "1 week"."""
    return re.sub(r"^1 (?=\D+$)(?!×)", "", span(value))


def _units_of_time(counts: dict[str, Any]) -> str:
    parts = []
    for unit in _UNITS:
        if count := counts.get(unit):
            parts.append(f"{count} {unit.removesuffix('s') if count == 1 else unit}")
    return " ".join(parts)


def length(value: float) -> str:
    """A distance, to three significant figures."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.15g}"


def level(interval: AnyInterval) -> str:
    """As in "95% interval"."""
    return f"{100 * interval.level:g}% interval"


def heading(label: str) -> str:
    """A figure's name with a capital, and any other capitals kept."""
    return label[0].upper() + label[1:]


@dataclass(frozen=True, kw_only=True)
class FigureStyle:
    """How to write figures that will be read beside an interval."""

    beside: AnyInterval
    as_percentage: bool

    def figure(self, value: float) -> str:
        """Round to three digits of the estimate, or more if the interval needs them."""
        if math.isinf(value):
            return "∞" if value > 0 else "−∞"
        text = self._percentage(value) if self.as_percentage else self._decimal(value)
        return f"−{text[1:]}" if text.startswith("-") else text

    def ends(self, interval: AnyInterval) -> str:
        return _range(interval, self.figure)

    def gain(self, gain: AnyInterval) -> str:
        """A difference between two figures. Between percentages, it is in points."""
        number = self._difference(gain.estimate)
        return f"{number} percentage points" if self.as_percentage else number

    def gain_ends(self, gain: AnyInterval) -> str:
        return _range(gain, self._difference)

    def _difference(self, value: float) -> str:
        return self.figure(value).removesuffix("%")

    def _percentage(self, value: float) -> str:
        decimals = 1 if self.beside.width > _NARROW_PERCENTAGE else 3
        return f"{value:z.{decimals}%}"

    def _decimal(self, value: float) -> str:
        # An estimate of zero has no digits, so its interval stands for it.
        typical = abs(self.beside.estimate) or self.beside.width
        sizes = [typical / 10, self.beside.width * 10]
        smallest = min((size for size in sizes if 0 < size < math.inf), default=1)
        decimals = 1 - math.floor(math.log10(smallest))
        if decimals > _MOST_DECIMALS:
            return f"{value:.3g}"
        return f"{value:z,.{max(0, decimals)}f}"


def _range(interval: AnyInterval, write: Callable[[float], str]) -> str:
    """As in "1.2 to 3.4" or, with an open end, "1.2 or more"."""
    if math.isinf(interval.low) and math.isinf(interval.high):
        return "unbounded"
    if math.isinf(interval.high):
        return f"{write(interval.low)} or more"
    if math.isinf(interval.low):
        return f"{write(interval.high)} or less"
    return f"{write(interval.low)} to {write(interval.high)}"
