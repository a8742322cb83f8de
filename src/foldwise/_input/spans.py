"""Reading the spans to be measured along times: a horizon, a gap or a window."""

import datetime
import math
import re
import warnings
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.tseries.offsets import BaseOffset, Tick

from foldwise._input.date_numbers import is_packed

Span: TypeAlias = float | str | datetime.timedelta | np.timedelta64 | BaseOffset | None

# The units that follow the calendar, which pandas does not read from text.
_DAYS_IN = {"d": 1, "day": 1, "w": 7, "week": 7}
_MONTHS_IN = {"month": 1, "quarter": 3, "y": 12, "year": 12}
_CALENDAR_SPAN = re.compile(rf"(\d+)\s*({'|'.join(_DAYS_IN | _MONTHS_IN)})s?", re.IGNORECASE)
# A number with a unit, other than a lone "m", which may mean minutes or months.
_HAS_CLEAR_UNIT = re.compile(r"\d\s*(?![mM]$)[a-zA-Z]")
_ANY_DATE = pd.Timestamp("2000-01-01")


@dataclass(frozen=True, kw_only=True)
class Spans:
    """Checked spans. Each is None, a number, a Timedelta or a calendar offset."""

    horizon: Any
    gap: Any
    window: Any


def read_span(name: str, span: Any) -> Any:
    """Return None, a number, a Timedelta or a calendar offset. Only a gap may be empty."""
    if span is None:
        return None
    may_be_empty = name == "gap"
    try:
        parsed = _parse(span)
        length = _rough_length(parsed)
    except (OverflowError, ValueError):
        length = math.nan
    if length == 0 and may_be_empty:
        return None
    if not 0 < length < math.inf:
        sign = "non-negative" if may_be_empty else "positive"
        raise ValueError(
            f"{name} must be a {sign} number, or a duration such as '12 hours', '30 days', "
            "'3 months' or, for working days, pd.offsets.BDay(5), and within the range of "
            f"floats or dates; got {span!r}."
        )
    return parsed


def read_spans(
    times: pd.Index,
    *,
    horizon: Span = None,
    gap: Span = None,
    window: Span = None,
    strict: bool = False,
) -> Spans:
    """Read spans along sorted times. Packed dates get a warning or, if `strict`, an error."""
    spans = Spans(
        horizon=read_span("horizon", horizon),
        gap=read_span("gap", gap),
        window=read_span("window", window),
    )
    given = [span for span in (spans.horizon, spans.gap, spans.window) if span is not None]
    if given and is_packed(times):
        problem = (
            f"The times look like dates packed into numbers, such as {times[0]}. They jump at "
            "the end of a month or year, so a horizon, gap or window along them is uneven. "
            "Convert them with pd.to_datetime(column, format=…), or number them in order."
        )
        if strict:
            raise ValueError(problem)
        warnings.warn(problem, stacklevel=1)
    for span in given:
        _check_unit(span, times)
    return spans


def _parse(span: Any) -> Any:
    if isinstance(span, str):
        return _parse_text(span)
    if isinstance(span, datetime.timedelta | np.timedelta64):
        return pd.Timedelta(span)
    # Hours and minutes pass at the same rate, whatever the clocks do.
    if isinstance(span, Tick) or (type(span) is pd.DateOffset and _elapsed(span).days == 0):
        return _elapsed(span)
    return span


def _parse_text(text: str) -> Any:
    match = _CALENDAR_SPAN.fullmatch(text.strip())
    if match is None:
        return pd.to_timedelta(text) if _HAS_CLEAR_UNIT.search(text.strip()) else text
    number = int(match[1])
    unit = match[2].lower()
    if unit in _DAYS_IN:
        return pd.DateOffset(days=number * _DAYS_IN[unit])
    return pd.DateOffset(months=number * _MONTHS_IN[unit])


def _rough_length(span: Any) -> float:
    """A number as it is, a duration in seconds, and NaN for anything else."""
    if isinstance(span, BaseOffset) and span.n == 0:
        return 0  # Added to a date, it would still roll a weekend forward.
    if isinstance(span, pd.Timedelta | BaseOffset):
        return _elapsed(span).total_seconds()
    return float(span) if isinstance(span, Real) else math.nan


def _elapsed(span: Any) -> pd.Timedelta:
    elapsed: pd.Timedelta = _ANY_DATE + span - _ANY_DATE
    return elapsed


def _check_unit(span: Any, times: pd.Index) -> None:
    """Numbers take numbers, dates take durations, and periods take either."""
    if isinstance(times, pd.PeriodIndex):
        return
    times_are_numbers = times.dtype.kind in "if"
    if isinstance(span, Real) and not times_are_numbers:
        raise ValueError(
            "The times are dates, so horizon, gap and window need a unit: write "
            f"'{span} days', for example, in place of {span!r}. For working days, which "
            f"skip weekends, write pd.offsets.BDay({span})."
        )
    if times_are_numbers and not isinstance(span, Real):
        raise ValueError(
            f"The times are plain numbers, such as {times[0]}, so horizon, gap and "
            "window must be numbers in the same unit, as in horizon=1, and not durations."
        )
