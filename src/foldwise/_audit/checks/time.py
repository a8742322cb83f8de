"""Checks of how the losses behave over time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats

from foldwise._advice import Caution
from foldwise._audit.checks.evidence import Evidence
from foldwise._engine.record import Record
from foldwise._inference.blocks import block_scores
from foldwise._inference.rounding import is_constant
from foldwise._input.arguments import Positions

_FEWEST_TREND_BLOCKS = 4
_MOST_TREND_BLOCKS = 20
_TREND_PVALUE = 0.02
# Normal errors with autocorrelation 0.5, the most that the interval is good for, give their
# squares 0.25. The margin above that is for sampling error.
_PERSISTENT = 0.45
# A persistent series is long enough if it is worth this many independent times.
_ENOUGH_EFFECTIVE_TIMES = 45
_FEWEST_FOR_AUTOCORRELATION = 30


def trend(evidence: Evidence) -> Iterator[Caution]:
    slope = _clear_slope(evidence.fits.matching, evidence.time_ranks)
    if slope:
        direction = "rise" if slope > 0 else "fall"
        yield Caution(
            "trend",
            f"The losses show a trend: they {direction} over time, as they do under drift or "
            "while a model is still learning. The estimate is an average over the past, and no "
            "interval covers a future regime.",
        )


def drift(evidence: Evidence) -> Iterator[Caution]:
    if not evidence.design.refits:
        return
    if _clear_slope(evidence.fits.random, evidence.time_ranks, power=2) > 0:
        yield Caution(
            "drift",
            "Under random folds the losses are highest at the two ends of the period, as they "
            "are under drift. If so, the error will go on growing, and no interval covers it.",
        )


def baseline_trend(evidence: Evidence) -> Iterator[Caution]:
    if _clear_slope(evidence.fits.baseline, evidence.time_ranks):
        yield Caution(
            "baseline_trend",
            "The baseline’s losses show a trend over time. The gain is an average over the "
            "past, and its interval does not cover the periods to come.",
        )


def persistence(evidence: Evidence) -> Iterator[Caution]:
    if evidence.time_ranks is None:
        return
    record = evidence.fits.matching
    times = record.codes_of_tested(evidence.time_ranks)
    series = block_scores(record.linearised_losses, times) - record.risk
    if len(series) < _FEWEST_FOR_AUTOCORRELATION or is_constant(series, record.risk):
        return
    correlation = series[1:] @ series[:-1] / (series @ series)
    if correlation <= _PERSISTENT:
        return
    effective_times = len(series) * (1 - correlation) / (1 + correlation)
    if effective_times < _ENOUGH_EFFECTIVE_TIMES:
        yield Caution(
            "persistence",
            f"Consecutive losses are strongly correlated ({correlation:.2f}), so the series "
            "says less than its length suggests. The interval may be too narrow.",
        )


def _clear_slope(record: Record, time_ranks: Positions | None, power: int = 1) -> float:
    """The slope of the losses on a power of the time from the middle, or 0 if it is unclear."""
    if time_ranks is None:
        return 0
    ranks = record.codes_of_tested(time_ranks)
    times = ranks.max() + 1
    blocks = min(times, _MOST_TREND_BLOCKS)
    means = pd.Series(record.linearised_losses).groupby(ranks * blocks // times).mean()
    if blocks < _FEWEST_TREND_BLOCKS or is_constant(np.asarray(means)):
        return 0
    line = stats.linregress(np.linspace(-1, 1, blocks) ** power, means)
    return float(line.slope) if line.pvalue < _TREND_PVALUE else 0
