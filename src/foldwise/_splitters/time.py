"""Splitters for time series and panels."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state

from foldwise._input.arguments import count
from foldwise._input.labels import group_codes
from foldwise._input.spans import Span, read_span, read_spans
from foldwise._splitters.base import Masks, State, StructuredSplitter
from foldwise._splitters.timeline import Timeline


class WalkForward(StructuredSplitter):
    """Train on the past and test on the period that follows, from several origins.

    `groups` holds each row's time: numbers, dates, periods, or text that spells them. The test
    periods follow one another and end at the latest time. Rows that share a time stay together,
    and the order of the rows is irrelevant. The three options are spans of time and not counts
    of rows: numbers or, for dates, durations such as ``"30 days"``.

    Args:
        n_splits: The number of test periods.
        horizon: The length of each. By default the distinct times are divided into ``n_splits +
            1`` equal shares, and any left over go to the first training set.
        gap: Every training time is more than this long before every test time.
        window: Train only on this much of the most recent past. By default, on all of it.

    >>> times = [6, 5, 4, 3, 2, 1]
    >>> for train, test in WalkForward(2, horizon=1, gap=1).split(times, groups=times):
    ...     print(np.take(times, train), np.take(times, test))
    [3 2 1] [5]
    [4 3 2 1] [6]
    """

    def __init__(
        self, n_splits: int = 5, *, horizon: Span = None, gap: Span = None, window: Span = None
    ) -> None:
        self.n_splits = count("n_splits", n_splits)
        self.horizon, self.gap, self.window = horizon, gap, window
        for name in ("horizon", "gap", "window"):
            read_span(name, getattr(self, name))

    def _masks(self, structure: pd.DataFrame) -> Masks:
        line = Timeline(structure["time"])
        spans = read_spans(line.times, horizon=self.horizon, gap=self.gap, window=self.window)
        horizon, gap, window = spans.horizon, spans.gap, spans.window
        for start, stop in self._test_periods(line, horizon):
            end = line.locate(start, gap, -1, "left")
            begin = line.locate(end - 1, window, -1, "right") if window and end else 0
            ranks = line.ranks
            yield (begin <= ranks) & (ranks < end), (start <= ranks) & (ranks < stop)

    def _test_periods(self, line: Timeline, horizon: Any) -> Iterator[tuple[int, int]]:
        times, back = len(line), range(self.n_splits, -1, -1)
        if times <= self.n_splits:
            raise ValueError(
                f"n_splits={self.n_splits} needs at least {self.n_splits + 1} distinct times, "
                f"but there are {times}. Ask for fewer splits."
            )
        if horizon is None:
            return itertools.pairwise(times - i * (times // len(back)) for i in back)
        edges = [line.locate(times - 1, horizon, -i, "right") for i in back]
        if edges[0] == 0:
            raise ValueError(
                f"{self.n_splits} test periods of horizon={self.horizon!r} leave no training "
                f"rows between {line.times[0]} and {line.times[-1]}. Ask for fewer splits or "
                "a shorter horizon."
            )
        for start, stop in itertools.pairwise(edges):
            if start == stop:
                raise ValueError(
                    f"With horizon={self.horizon!r} a test period is empty: there are no rows "
                    f"between {line.times[start - 1]} and {line.times[start]}. Use a longer "
                    "horizon, or none."
                )
        return itertools.pairwise(edges)


class PanelForward(WalkForward):
    """Test on the future of new units, training on the past of the others.

    `groups` holds two columns: each row's unit, then its time. Every test period of
    `WalkForward` is crossed with `n_group_folds` folds of the units observed in that period,
    which makes ``n_splits × n_group_folds`` splits. `random_state` decides the units' folds.
    `n_splits`, `horizon`, `gap` and `window` are as in `WalkForward`, which suits known units.

    >>> panel = pd.DataFrame({"unit": list("aabb"), "year": [1, 2, 1, 2]})
    >>> for train, test in PanelForward(1, n_group_folds=2).split(panel, groups=panel):
    ...     print(panel.values[train], panel.values[test])
    [['a' 1]] [['b' 2]]
    [['b' 1]] [['a' 2]]
    """

    _roles = ("unit", "time")

    def __init__(
        self,
        n_splits: int = 5,
        *,
        n_group_folds: int = 5,
        horizon: Span = None,
        gap: Span = None,
        window: Span = None,
        random_state: State = 0,
    ) -> None:
        super().__init__(n_splits, horizon=horizon, gap=gap, window=window)
        self.n_group_folds = count("n_group_folds", n_group_folds, minimum=2)
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """The number of splits. `X`, `y` and `groups` are ignored."""
        return self.n_splits * self.n_group_folds

    def _masks(self, structure: pd.DataFrame) -> Masks:
        units = group_codes(structure["unit"].to_numpy())
        order = check_random_state(self.random_state).permutation(units.max() + 1)
        for past, period in super()._masks(structure):
            present = order[np.isin(order, units[period])]
            if len(present) < self.n_group_folds:
                raise ValueError(
                    f"n_group_folds={self.n_group_folds} would leave a fold empty: the test "
                    f"period from {structure['time'][period].min()} has only {len(present)} "
                    "unit(s). Use fewer group folds, and check that the unit column is first."
                )
            for fold in range(self.n_group_folds):
                held_out = np.isin(units, present[fold :: self.n_group_folds])
                yield past & ~held_out, period & held_out


class GappedKFold(StructuredSplitter):
    """Test on `n_splits` consecutive blocks of time, training on both sides beyond a gap.

    Like hv-block cross-validation (Racine, 2000), it trains on the future, and so needs a
    stationary series. `groups` and `gap` are as in `WalkForward`, with the gap on both sides.
    The blocks hold equal numbers of distinct times, as nearly as possible.

    >>> for train, test in GappedKFold(3, gap=1).split(range(6), groups=range(6)):
    ...     print(train, test)
    [3 4 5] [0 1]
    [0 5] [2 3]
    [0 1 2] [4 5]
    """

    def __init__(self, n_splits: int = 5, *, gap: Span) -> None:
        self.n_splits = count("n_splits", n_splits, minimum=2)
        self.gap = gap
        read_span("gap", gap)

    def _masks(self, structure: pd.DataFrame) -> Masks:
        line = Timeline(structure["time"])
        gap = read_spans(line.times, gap=self.gap).gap
        if len(line) < self.n_splits:
            raise ValueError(
                f"n_splits={self.n_splits} would leave a fold empty: there are only "
                f"{len(line)} distinct times. Ask for fewer splits."
            )
        for block in np.array_split(np.arange(len(line)), self.n_splits):
            first, last, ranks = int(block[0]), int(block[-1]), line.ranks
            before = line.locate(first, gap, -1, "left")
            after = line.locate(last, gap, 1, "right")
            yield (ranks < before) | (ranks >= after), (first <= ranks) & (ranks <= last)
