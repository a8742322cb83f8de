"""The test periods of an audit of the future. They are counted back from the latest time."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from foldwise._audit import words
from foldwise._input.arguments import Column, is_integer
from foldwise._input.spans import Span, read_spans
from foldwise._splitters.time import PanelForward, WalkForward
from foldwise._splitters.timeline import Timeline

# Few long batches of time are nearer to independent than many short ones.
BATCHES = 5
# Every period costs a fit, so of many short ones only enough are tested to reach _WANTED_ROWS.
_FEWEST_SAMPLED, _MOST_SAMPLED, _WANTED_ROWS = 20, 100, 200
# Finding a period takes a pass over the times, so of more than this some are skipped.
_MOST_FOUND = 2000

Period = tuple[int, int]
"""The rank of its first time, and that of the time after its last."""


@dataclass(frozen=True)
class Walk:
    periods: list[Period]  # In order of time.
    line: Timeline
    horizon: Span
    gap: Span  # None if it is empty.
    first: int  # The rank of the earliest time that could have been tested.
    found: int | None  # How many periods these were chosen from, unless too many to count.
    inner_horizon: Span  # For the periods inside a search.
    times_ahead: int | None  # The times in a period, if the horizon does not give its reach.
    lead: Any  # The longest time from a model's last training row to a row that it predicted.


class RecentWalk(WalkForward):
    def __init__(self, walk: Walk, **options: Any) -> None:
        super().__init__(len(walk.periods), horizon=walk.inner_horizon, gap=walk.gap, **options)
        self.walk = walk

    def __repr__(self) -> str:
        return "the audit's walk-forward"

    def _test_periods(self, line: Timeline, horizon: Any) -> Iterator[Period]:
        if self.walk.periods[-1][1] == len(line):
            return iter(self.walk.periods)
        # With fewer times, this is a search's copy, splitting a training set.
        latest = _back(line, horizon, _default_length(len(line)))
        periods = list(itertools.islice(latest, self.n_splits))
        if len(periods) < self.n_splits:
            return super()._test_periods(line, horizon)
        return reversed(periods)


class RecentPanel(RecentWalk, PanelForward):
    pass


def plan_walk(times: Column, rng: np.random.Generator, history: int, **options: Any) -> Walk:
    """Choose periods from the later half of the times or, to make up five, two-thirds.

    That is, each model trains on at least a half or a third of the times, after any gap. As far
    as two periods allow, the first has at least `history` times to train on. A number of
    `periods` is sampled from those, or reaches farther back if they are too few.
    """
    horizon, gap, periods = map(options.get, ["horizon", "gap", "periods"])
    line, wanted = Timeline(times), _read_periods(periods)
    aim = BATCHES if wanted is None or wanted == math.inf else int(wanted)
    step = _default_length(len(line), aim)
    read = read_spans(line.times, strict=True, horizon=horizon, gap=gap)
    length, wait = read.horizon, read.gap
    most = int(min(max(_MOST_FOUND, 4 * (wanted or 0)), len(line)))
    found = list(itertools.islice(_back(line, length, step), most))
    if skips := len(found) == most and found[-1][0] > len(line) // 2:
        strides = iter(lambda: int(rng.integers(1, 2 * (len(line) // most))), 0)
        found = list(_back(line, length, step, strides))
    known = [line.locate(start, wait, -1, "left") for start, _ in found]
    if np.count_nonzero(known) < 2:
        spans = {"horizon": horizon, "gap": gap}
        given = [f"{name} than {words.span(span)}" for name, span in spans.items() if span]
        raise ValueError(
            f"The column {times.name!r} has {len(line)} distinct time(s), from "
            f"{words.time(line.times[0])} to {words.time(line.times[-1])}: too few to train on "
            "some and then test on two periods."
            + (f" Use a shorter {' or '.join(given)}." if given else "")
        )
    in_half, in_two_thirds = (sum(n >= len(line) // part for n in known) for part in (2, 3))
    trainable = sum(_can_search(line, n, history - 1, wait) for n in known)
    usual = max(2, min(trainable, max(in_half, min(BATCHES, aim, in_two_thirds))))
    if wanted is None:
        rows = np.bincount(line.ranks)
        in_each = np.mean([rows[start:stop].sum() for start, stop in found[:usual]])
        enough = max(_FEWEST_SAMPLED, min(_MOST_SAMPLED, math.ceil(_WANTED_ROWS / in_each)))
        number = min(usual, enough)
    elif (number := usual if wanted == math.inf else int(wanted)) > max(2, trainable):
        raise ValueError(
            f"periods={periods} is too many: only {max(2, trainable)} have enough past to "
            "train on. Ask for fewer, or use a shorter horizon."
        )
    found = found[: max(usual, number)]
    chosen = _sample(found, number, rng)[::-1]

    # With monthly rows and a horizon of a day, the model still forecasts a month ahead.
    too_short = length and all(
        stop - start == 1 and line.locate(start, length, -1, "left") == start
        for start, stop in chosen
    )
    return Walk(
        chosen,
        line,
        horizon,
        gap if wait else None,
        first=found[-1][0],
        found=None if skips else len(found),
        # A search that tested on a handful of short periods would choose by luck.
        inner_horizon=None if len(found) > _FEWEST_SAMPLED else horizon,
        times_ahead=1 if too_short else None if length else step,
        lead=max(_lead(line, period, wait) for period in chosen),
    )


def _lead(line: Timeline, period: Period, gap: Any) -> Any:
    known, last = line.times[[line.locate(period[0], gap, -1, "left") - 1, period[1] - 1]]
    if isinstance(last, pd.Period):
        return (last.ordinal - known.ordinal) // last.freq.n
    if isinstance(last, pd.Timestamp) and last.time() == known.time():
        return last.date() - known.date()  # Whole days, even if the clocks changed.
    return last - known


def _read_periods(periods: Any) -> float | None:
    if isinstance(periods, str) and periods.strip().lower() == "all":
        return math.inf
    if periods is None or (is_integer(periods) and periods >= 2):
        return periods  # type: ignore[no-any-return]
    raise ValueError(f"periods must be 'all', or an integer of at least 2; got {periods!r}.")


def _can_search(line: Timeline, times: int, steps: int, gap: Any) -> bool:
    """Whether the first so many times have room for a search's own steps, and its own gap."""
    if not steps or gap is None:
        return times > steps
    first = times - steps * _default_length(times)
    if first < 1:  # The search then takes equal shares.
        first = times - steps * max(1, times // (steps + 1))
    return first > 0 and line.locate(first, gap, -1, "left") > 0


def _default_length(times: int, periods: int = BATCHES) -> int:
    """So many periods fill half the times, which leaves no model starved of rows."""
    return max(1, times // (2 * periods))


def _back(line: Timeline, horizon: Any, step: int, strides: Any = None) -> Iterator[Period]:
    """Periods, latest first. Each has some past to train on.

    A period ends at a time that has rows, so weekends and other holes leave none empty. They
    are consecutive, unless shorter than the `strides`. With no horizon, each has `step` times.
    """
    stop = len(line)
    while stop > 1:
        start = stop - step if horizon is None else line.locate(stop - 1, horizon, -1, "right")
        if start < 1:
            return
        yield start, stop
        stop = min(start, stop - (next(strides) if strides else 1))


def _sample(periods: list[Period], stretches: int, rng: np.random.Generator) -> list[Period]:
    """One period from each of some equal stretches, beginning with the first of all.

    The latest few would show one season, and an even stride might meet only Mondays.
    """
    edges = np.arange(stretches + 1) * len(periods) // stretches
    chosen = rng.integers(edges[1:-1], edges[2:])
    return [periods[i] for i in (0, *chosen)]
