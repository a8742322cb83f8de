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

    Parameters
    ----------
    n_splits : int, default 5
        The number of test periods.
    horizon : float or duration, optional
        The length of each test period. By default the distinct times are divided into
        ``n_splits + 1`` equal shares, and any left over go to the first training set.
    gap : float or duration, optional
        Every training time is more than this long before every test time.
    window : float or duration, optional
        Train only on this much of the most recent past. By default, on all of it.

    Raises
    ------
    ValueError
        If there are too few splits, or a span is negative or cannot be read.

    References
    ----------
    Tashman, L. J. (2000). Out-of-sample tests of forecasting accuracy: an analysis and review.
    *International Journal of Forecasting*, 16(4), 437–450.

    Examples
    --------
    >>> import foldwise as fw
    >>> times = [6, 5, 4, 3, 2, 1]
    >>> for train, test in fw.WalkForward(2, horizon=1, gap=1).split(times, groups=times):
    ...     print([times[row] for row in train], [times[row] for row in test])
    [3, 2, 1] [5]
    [4, 3, 2, 1] [6]
    """

    def __init__(
        self, n_splits: int = 5, *, horizon: Span = None, gap: Span = None, window: Span = None
    ) -> None:
        self.n_splits = count("n_splits", n_splits)
        read_span("horizon", horizon)
        read_span("gap", gap)
        read_span("window", window)
        # Kept as they were given, which is how scikit-learn shows and copies a splitter.
        self.horizon = horizon
        self.gap = gap
        self.window = window

    def _masks(self, structure: pd.DataFrame) -> Masks:
        line = Timeline(structure["time"])
        spans = read_spans(line.times, horizon=self.horizon, gap=self.gap, window=self.window)
        for test_start, test_stop in self._test_periods(line, spans.horizon):
            train_stop = line.locate(test_start, spans.gap, -1, "left")
            train_start = 0
            if spans.window is not None and train_stop > 0:
                train_start = line.locate(train_stop - 1, spans.window, -1, "right")
            yield line.rows_in(train_start, train_stop), line.rows_in(test_start, test_stop)

    def _test_periods(self, line: Timeline, horizon: Any) -> Iterator[tuple[int, int]]:
        """The ranks at which each test period starts and stops, the earliest first."""
        n_times = len(line)
        periods_from_end = range(self.n_splits, -1, -1)
        if n_times <= self.n_splits:
            raise ValueError(
                f"n_splits={self.n_splits} needs at least {self.n_splits + 1} distinct times, "
                f"but there are {n_times}. Ask for fewer splits."
            )
        if horizon is None:
            share = n_times // (self.n_splits + 1)
            return itertools.pairwise(n_times - i * share for i in periods_from_end)
        edges = [line.locate(n_times - 1, horizon, -i, "right") for i in periods_from_end]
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
    `WalkForward` is crossed with folds of the units observed in that period, which makes
    ``n_splits × n_group_folds`` splits. For the future of known units, use `WalkForward`
    itself. The spans are numbers or, for dates, durations such as ``"30 days"``.

    Parameters
    ----------
    n_splits : int, default 5
        The number of test periods.
    n_group_folds : int, default 5
        The number of folds of units in each period.
    horizon : float or duration, optional
        The length of each test period. By default the distinct times are divided into
        ``n_splits + 1`` equal shares, and any left over go to the first training set.
    gap : float or duration, optional
        Every training time is more than this long before every test time.
    window : float or duration, optional
        Train only on this much of the most recent past. By default, on all of it.
    random_state : int or numpy.random.RandomState or None, default 0
        Decides the units' folds.

    Raises
    ------
    ValueError
        If there are too few splits, or a span is negative or cannot be read.

    Examples
    --------
    >>> import pandas as pd
    >>> import foldwise as fw
    >>> panel = pd.DataFrame({"unit": list("aabb"), "year": [1, 2, 1, 2]})
    >>> for train, test in fw.PanelForward(1, n_group_folds=2).split(panel, groups=panel):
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
        """Count the splits.

        Parameters
        ----------
        X : array-like, optional
            Ignored.
        y : array-like, optional
            Ignored.
        groups : array-like, optional
            Ignored.

        Returns
        -------
        int
            The number of test periods, times the number of folds of units.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.PanelForward(3, n_group_folds=4).get_n_splits()
        12
        """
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
    """Test on consecutive blocks of time, training on both sides beyond a gap.

    Like hv-block cross-validation, it trains on the future, and so needs a stationary series.
    `groups` holds each row's time: numbers, dates, periods, or text that spells them.

    Parameters
    ----------
    n_splits : int, default 5
        The number of blocks. They hold equal numbers of distinct times, as nearly as possible.
    gap : float or duration
        Every training time is more than this long before or after every test time. It is a
        number or, for dates, a duration such as ``"30 days"``.

    Raises
    ------
    ValueError
        If there are fewer than two blocks, or `gap` is negative or cannot be read.

    References
    ----------
    Racine, J. (2000). Consistent cross-validatory model-selection for dependent data: hv-block
    cross-validation. *Journal of Econometrics*, 99(1), 39–61.

    Examples
    --------
    >>> import foldwise as fw
    >>> for train, test in fw.GappedKFold(3, gap=1).split(range(6), groups=range(6)):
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
            first = int(block[0])
            last = int(block[-1])
            gap_start = line.locate(first, gap, -1, "left")
            gap_stop = line.locate(last, gap, 1, "right")
            yield ~line.rows_in(gap_start, gap_stop), line.rows_in(first, last + 1)
