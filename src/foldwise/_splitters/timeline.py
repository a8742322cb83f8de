"""Measuring spans along the distinct times of some rows."""

from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from foldwise._input.arguments import Column, Flags


class Timeline:
    """Sorted distinct times. `ranks` gives each row's place among them."""

    def __init__(self, times: Column) -> None:
        self.ranks, self.times = pd.factorize(times, sort=True)
        self._local_clock = self.times
        if isinstance(self.times.dtype, pd.DatetimeTZDtype):
            self._local_clock = pd.DatetimeIndex(self.times).tz_localize(None)

    def __len__(self) -> int:
        return len(self.times)

    def rows_in(self, start: int, stop: int) -> Flags:
        """The rows whose times have ranks from `start` up to, but not including, `stop`."""
        return (start <= self.ranks) & (self.ranks < stop)

    def locate(self, rank: int, span: Any, steps: int, side: Literal["left", "right"]) -> int:
        """Count the times before a point `steps` spans after the time at `rank`.

        With ``side="right"``, a time exactly at that point is counted too.
        """
        if span is None or steps == 0:
            return rank + 1 if side == "right" else rank
        times = self._scale_for(span)
        if isinstance(self.times, pd.PeriodIndex) and isinstance(span, Real):
            # Periods of 15 minutes are numbered in minutes.
            steps *= self.times[0].freq.n
        if isinstance(span, pd.offsets.BaseOffset) and times.dtype.kind == "m":
            span = pd.Timedelta(**span.kwds)  # Durations have no calendar.
        try:
            with np.errstate(over="raise"):
                point = times[rank] + steps * span
        except (ArithmeticError, ValueError):  # Out of range, and so beyond every time.
            return 0 if steps < 0 else len(times)

        if isinstance(point, float) and np.isfinite(point):
            # 0.1 + 0.2 must land on the time 0.3.
            rounding = 4 * np.spacing(max(abs(point), abs(times[rank]))) + 1e-9 * span
            point += rounding if side == "right" else -rounding
        elif _in_months(span) and times.is_month_end.all():
            # A month before 30 June is then 31 May.
            point += pd.offsets.MonthEnd(0)
        # A clock that is put back passes a point twice. A gap must reach the farther of them.
        if side == "right":
            return int(np.flatnonzero(times <= point).max(initial=-1)) + 1
        return int(np.flatnonzero(times >= point).min(initial=len(times)))

    def _scale_for(self, span: Any) -> Any:
        """The times, in a form to which this span can be added."""
        times: Any = self.times
        if isinstance(times.dtype, pd.PeriodDtype):
            return pd.Index(times.asi8) if isinstance(span, Real) else times.to_timestamp()
        # Days and months are counted on the local clock, and durations in elapsed time.
        return self._local_clock if isinstance(span, pd.offsets.BaseOffset) else times


def _in_months(span: Any) -> bool:
    if type(span) is not pd.DateOffset:
        return False
    units = set(span.kwds)
    return bool(units) and units <= {"months", "years"}
