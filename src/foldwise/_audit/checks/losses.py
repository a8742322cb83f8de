"""Checks of the held-out losses: whether a few decide the estimate, or none varies."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from foldwise._advice import Caution
from foldwise._audit.checks.evidence import Evidence
from foldwise._audit.checks.sample import ENOUGH
from foldwise._audit.designs.base import Unit
from foldwise._engine.record import Record
from foldwise._inference.interval import DEGENERATE
from foldwise._inference.rounding import is_constant
from foldwise._input.arguments import Array
from foldwise._scoring.losses import SQUARED

# Among fewer rows than this, it is no surprise that one holds half of the loss.
_FEWEST_FOR_AN_OUTLIER = 30
# The skewness of an exponential distribution, for which the interval still holds.
_MOST_SKEW = 2


def one_row(evidence: Evidence) -> Iterator[Caution]:
    record = evidence.fits.matching
    if evidence.scoring.loss.is_proportion:
        return
    totals = _total_loss_of_each_row(record)
    if totals.max() <= totals.sum() / 2:
        return
    if len(np.unique(record.tested)) >= _FEWEST_FOR_AN_OUTLIER:
        label = evidence.table.y.index[int(totals.argmax())]
        share = totals.max() / totals.sum()
        yield Caution(
            "one_row",
            f"One row, with the index {label}, holds {share:.0%} of the loss. Check it for a "
            "slip. If it is real, the error depends on rare events, and the interval may be "
            "too low.",
        )


def long_tail(evidence: Evidence) -> Iterator[Caution]:
    record = evidence.fits.matching
    if evidence.scoring.loss is not SQUARED:
        return
    # The loss is shared, in effect, by (Σ total)² / Σ total² rows.
    totals = _total_loss_of_each_row(record)
    if totals.sum() ** 2 >= ENOUGH[Unit.ROWS] * (totals @ totals):
        return
    errors = evidence.table.y.to_numpy(float)[record.tested] - record.predictions
    if is_constant(errors):
        return
    skew = stats.skew(errors)
    if abs(skew) > _MOST_SKEW:
        yield Caution(
            "long_tail",
            f"The errors have a long tail (skewness {skew:.1f}), and a few make most of the "
            "RMSE. Rarer, larger ones may be missing from the sample, so the interval may be "
            "far too low. Consider loss='absolute' or, for a target such as a cost, its "
            "logarithm.",
        )


def degenerate(evidence: Evidence) -> Iterator[Caution]:
    if evidence.estimates.matching.degenerate:
        yield Caution("degenerate", DEGENERATE)


def _total_loss_of_each_row(record: Record) -> Array:
    weights = 1 if record.weights is None else record.weights
    return np.bincount(record.tested, np.abs(record.losses) * weights)
