"""The variance of an audit's estimate: over rows or groups, over time, or over folds.

The constants were chosen in pilot simulations. `studies/audit.py` measures them on other seeds.
"""

import math
from collections.abc import Callable

import numpy as np

from foldwise._audit.periods import BATCHES, Walk
from foldwise._engine.record import Record
from foldwise._input.arguments import Floats, Positions
from foldwise.intervals._means import pool

Variance = tuple[Floats, float]
"""Deviations whose squares sum to a share of a variance, and its degrees of freedom."""
Pool = Callable[[Positions], Floats]
"""Given the block of each held-out row, returns a score for each block."""

# A learner whose instability is one over this, or more, has its variance doubled.
_PER_INSTABILITY = 4


def instability(terms: Floats, changes: Floats, units: Positions) -> float:
    """The variance of the `changes` that thinning made to the first losses, over their own."""
    first = np.unique(units[: len(changes)], return_inverse=True)[1]
    moved, own = (pool(values, first).var() for values in (changes, terms[: len(changes)]))
    return float(moved / own) if own else 0.0


def over_units(units: Positions, record: Record, pooled: Pool, unstable: float) -> Variance:
    """The cluster-robust variance, widened for the covariance that training causes."""
    scores = pooled(record.codes_of_tested(units))
    squares, df = (scores - scores.mean()) ** 2, len(scores) - 1.0
    # Heavy tails make the variance itself uncertain. For 0 and 1, Wilson's form allows for it.
    if squares.var() and not np.isin(record.losses, (0, 1)).all():
        df = min(df, max(BATCHES - 1, len(scores) * squares.mean() ** 2 / squares.var()))
    return _of_mean(scores, 1 + min(1, _PER_INSTABILITY * unstable)), df


def over_periods(walk: Walk, record: Record, pooled: Pool, _: float) -> Variance:
    """From the means of a few long batches of time."""
    periods = len(walk.periods)
    period, batches = (
        record.split_numbers // (record.test_sizes.size // periods),
        min(BATCHES, periods),
    )
    return _of_mean(pooled(period * batches // periods), 1), batches - 1


def over_folds(luck: float, record: Record, pooled: Pool, _: float) -> Variance:
    """The corrected t's for one run, since moving a grid adds no data.

    The correction stands for the `luck` of the places to be predicted, unless that is larger.
    """
    repeats, folds = record.test_sizes.shape
    widening = repeats * (1 + max(folds / (folds - 1), luck))
    return _of_mean(pooled(record.split_numbers), widening), folds - 1


def _of_mean(scores: Floats, widening: float) -> Floats:
    return (scores - float(scores.mean())) * math.sqrt(widening / math.perm(len(scores), 2))
