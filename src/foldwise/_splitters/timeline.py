"""Measuring spans along the distinct times of some rows."""

from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from foldwise._input.arguments import Column


class Timeline:
    """Sorted distinct times. `ranks` gives each row's place among them."""

    def __init__(self, times: Column) -> None:
        self.ranks, self.times = pd.factorize(times, sort=True)
        zoned = isinstance(self.times.dtype, pd.DatetimeTZDtype)
        self._clock = pd.DatetimeIndex(self.times).tz_localize(None) if zoned else self.times

    def __len__(self) -> int:
        return len(self.times)

    def locate(self, rank: int, span: Any, steps: int, side: Literal["left", "right"]) -> int:
        """Count the times before a point `steps` spans after the time at `rank`.

        With ``side="right"``, a time exactly at that point is counted too.
        """
        if span is None or steps == 0:
            return rank + (side == "right")
        # Days and months are counted on the local clock, and durations in elapsed time.
        calendar = isinstance(span, pd.offsets.BaseOffset)
        times: Any = self._clock if calendar else self.times
        if isinstance(times, pd.PeriodIndex):
            if isinstance(span, Real):  # Periods of 15 minutes are numbered in minutes.
                times, steps = pd.Index(times.asi8), steps * times.freq.n
            else:
                times = times.to_timestamp()
        if calendar and times.dtype.kind == "m":
            span = pd.Timedelta(**span.kwds)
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


def _in_months(span: Any) -> bool:
    units = set(span.kwds) if type(span) is pd.DateOffset else set()
    return bool(units) and units <= {"months", "years"}
