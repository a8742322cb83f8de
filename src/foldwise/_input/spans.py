"""Reading the spans to be measured along times: a horizon, a gap or a window."""

import datetime
import re
import warnings
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.tseries.offsets import BaseOffset, Tick

from foldwise._input.times import is_packed

Span: TypeAlias = float | str | datetime.timedelta | np.timedelta64 | BaseOffset | None
_CALENDAR = re.compile(r"(\d+)\s*(d|day|w|week|month|quarter|y|year)s?", re.IGNORECASE)
_DAYS, _MONTHS = {"d": 1, "w": 7}, {"m": 1, "q": 3, "y": 12}
_ANY_DATE = pd.Timestamp("2000-01-01")


def read_span(name: str, span: Any) -> Any:
    """Return None, a number, a Timedelta or a calendar offset. Only a gap may be empty."""
    if span is None:
        return None
    try:
        parsed, length = _measure(span)
    except (OverflowError, ValueError):
        parsed, length = None, np.nan
    if not 0 <= length < np.inf or (length == 0 and name != "gap"):
        raise ValueError(
            f"{name} must be a {'non-negative' if name == 'gap' else 'positive'} number, or a "
            "duration such as '12 hours', '30 days', '3 months' or, for working days, "
            f"pd.offsets.BDay(5), and within the range of floats or dates; got {span!r}."
        )
    return parsed if length else None


def _measure(span: Any) -> tuple[Any, float]:
    parsed: Any = span
    if isinstance(span, str) and (match := _CALENDAR.fullmatch(span.strip())):
        n, unit = int(match[1]), match[2][0].lower()
        days, months = n * _DAYS.get(unit, 0), n * _MONTHS.get(unit, 0)
        parsed = pd.DateOffset(days=days) if unit in _DAYS else pd.DateOffset(months=months)
    elif isinstance(span, str) and re.search(r"\d\s*(?![mM]$)[a-zA-Z]", span.strip()):
        parsed = pd.to_timedelta(span, errors="coerce")
    elif isinstance(span, datetime.timedelta | np.timedelta64):
        parsed = pd.Timedelta(span)
    if not isinstance(parsed, pd.Timedelta | BaseOffset):
        return parsed, float(parsed) if isinstance(parsed, Real) else np.nan
    elapsed = _ANY_DATE + parsed - _ANY_DATE
    # Hours and minutes pass at the same rate, whatever the clocks do.
    if isinstance(parsed, Tick) or (type(parsed) is pd.DateOffset and not elapsed.days):
        parsed = elapsed
    # An offset of no steps would still roll a weekend forward.
    return parsed, elapsed.total_seconds() if getattr(parsed, "n", 1) else 0


@dataclass(frozen=True, kw_only=True)
class Spans:
    """Checked spans. Each is None, a number, a Timedelta or a calendar offset."""

    horizon: Any
    gap: Any
    window: Any


def read_spans(
    times: pd.Index,
    *,
    horizon: Span = None,
    gap: Span = None,
    window: Span = None,
    strict: bool = False,
) -> Spans:
    """Read spans along sorted times. Packed dates get a warning or, if `strict`, an error."""
    read = Spans(
        horizon=read_span("horizon", horizon),
        gap=read_span("gap", gap),
        window=read_span("window", window),
    )
    spans = [read.horizon, read.gap, read.window]
    if any(span is not None for span in spans) and is_packed(times):
        problem = (
            f"The times look like dates packed into numbers, such as {times[0]}. They jump at "
            "the end of a month or year, so a horizon, gap or window along them is uneven. "
            "Convert them with pd.to_datetime(column, format=…), or number them in order."
        )
        if strict:
            raise ValueError(problem)
        warnings.warn(problem, stacklevel=1)
    for span in spans:
        if span is None or isinstance(times, pd.PeriodIndex):
            continue
        if isinstance(span, Real) and times.dtype.kind not in "if":
            raise ValueError(
                "The times are dates, so horizon, gap and window need a unit: write "
                f"'{span} days', for example, in place of {span!r}. For working days, which "
                f"skip weekends, write pd.offsets.BDay({span})."
            )
        if not isinstance(span, Real) and times.dtype.kind in "if":
            raise ValueError(
                f"The times are plain numbers, such as {times[0]}, so horizon, gap and "
                f"window must be numbers in the same unit, as in horizon=1, and not durations."
            )
    return read
