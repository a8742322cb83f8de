"""Choosing how an audit's runs are read: as a mean loss, or as a metric of some rows."""

import math
import warnings
from dataclasses import dataclass, replace

import numpy as np

from foldwise._audit.designs.base import Design, Undefined
from foldwise._audit.estimates.reading import (
    MeanLoss,
    MetricWithinSplits,
    PooledMetric,
    Reading,
    weights_of,
)
from foldwise._audit.scoring import Scoring
from foldwise._engine.record import Record
from foldwise._inference.rounding import ROUNDING, is_constant
from foldwise._input.arguments import Floats, Positions
from foldwise._scoring.binding import MetricInputs
from foldwise._scoring.losses import ABSOLUTE, SQUARED
from foldwise._scoring.measure import Needs, Output
from foldwise._scoring.ranks import ranks_rows, with_ties_broken

# Two values of a metric that agree to this share differ only by its arithmetic.
_SAME_VALUE = 1e-6


@dataclass(frozen=True, kw_only=True)
class Reader:
    """Reads every run of one audit in the same way."""

    scoring: Scoring
    split_of_row: Positions | None = None
    """If rows may be compared only within a split, the split that tested each."""
    batch_of_row: Positions | None = None
    """If a metric is to ignore changes of level over time, the batch that holds each row."""

    def read(self, record: Record) -> Reading:
        if self.scoring.metric is None:
            return _without_rounding(MeanLoss(record=record, loss=self.scoring.loss))
        rows = record.metric_inputs(self.scoring.metric)
        row_losses = rows.metric.row_losses
        if row_losses is not None and record.output is Output.NUMBERS:
            # These two losses have the same range, and are reported in the same way.
            alike = SQUARED if row_losses.is_root else ABSOLUTE
            losses = row_losses.of(rows.y, rows.predictions)
            record = replace(record, losses=losses)
            return _without_rounding(MeanLoss(record=record, loss=alike))
        if self.batch_of_row is not None:
            rows = _about_own_means(rows, self.batch_of_row[record.tested])
        if self.split_of_row is None:
            return PooledMetric(record=record, rows=rows)
        splits = self.split_of_row[record.tested]
        # Every model draws the same lots. The table's own order already follows the seed.
        lots = np.random.default_rng(0).permutation(len(record.y))
        rows = with_ties_broken(rows, lots[record.tested])
        return MetricWithinSplits(record=record, rows=rows, splits=splits)

    def figure(self, record: Record) -> float:
        """The figure of a part of a run, or NaN if that part is too small to have one."""
        if not weights_of(record).any():
            return math.nan
        try:
            return self.read(record).value
        except ValueError:
            return math.nan


def reader_for(matching: Record, scoring: Scoring, design: Design) -> Reader:
    """In a walk forward, a metric gets no credit for telling one time from another.

    The estimand is the metric of the time ahead alone. So only rows that one model scored in
    one period are ranked together, and an R² measures each batch from its own mean.
    """
    if design.period_starts is None or scoring.metric is None:
        return Reader(scoring=scoring)
    rows = matching.metric_inputs(scoring.metric)
    ranks = ranks_rows(rows)
    # Quantities need no rows of the same period, which a single series would lack.
    if _is_of_numbers(matching.output, rows) and not (ranks and rows.is_of_classes):
        batches = design.batch_of_loss(matching)
        if _is_relative_to_the_mean(rows, _mean_of_batch(rows, batches)):
            return Reader(scoring=scoring, batch_of_row=_by_row(batches, matching))
    if ranks:
        return Reader(scoring=scoring, split_of_row=_by_row(matching.split_numbers, matching))
    return Reader(scoring=scoring)


def _by_row(of_each_loss: Positions, record: Record) -> Positions:
    """A walk forward tests no row twice. One that it never tests gets zero."""
    of_each_row = np.zeros(len(record.y), dtype=np.intp)
    of_each_row[record.tested] = of_each_loss
    return of_each_row


def _is_of_numbers(output: Output, rows: MetricInputs) -> bool:
    """Whether the metric gets quantities, or the probabilities of a 0 or 1 as if they were."""
    takes_numbers = rows.metric.needs in (Needs.NUMBERS, Needs.ANSWERS, Needs.ANYTHING)
    gives_numbers = output in (Output.NUMBERS, Output.PROBABILITIES) and not rows.are_labels
    return takes_numbers and gives_numbers and rows.y.dtype.kind in "biuf"


def _mean_of_batch(rows: MetricInputs, batches: Positions) -> Floats:
    """For each of these rows, their mean target in its batch. A batch of no weight has zero."""
    weights = np.ones(len(batches)) if rows.weights is None else rows.weights
    totals = np.bincount(batches, weights * rows.y)
    sizes = np.bincount(batches, weights)
    means: Floats = totals / np.where(sizes > 0, sizes, 1)
    return means[batches]


def _about_own_means(rows: MetricInputs, batches: Positions) -> MetricInputs:
    """The means are those of these very rows, since a part may not follow the whole's level."""
    centred = _shifted(rows, -_mean_of_batch(rows, batches))
    counted = slice(None) if rows.weights is None else rows.weights > 0
    if is_constant(centred.y[counted], scale=np.abs(rows.y[counted]).max()):
        raise Undefined(
            f"For the future, {rows.metric.name} measures each stretch of time from its own "
            "mean, and the target varies within none of them. Use a longer horizon, more "
            "periods, or a loss."
        )
    return centred


def _is_relative_to_the_mean(rows: MetricInputs, levels: Floats) -> bool:
    """Whether it ignores a shift that all the rows share, and notices one that they do not.

    An R² or a correlation does. A mean error ignores both, and a percentage error neither.
    It is tried on made-up predictions, so that every model of a ranking is read alike.
    """
    y = rows.y.astype(float)
    # No error is a round number, which a shift's rounding could carry across a cut-off.
    trial = replace(rows, y=y, predictions=y + (y[::-1] - y) / math.pi)
    shifts = {"none": 0.0, "up": np.ptp(y), "down": -np.median(y), "by batch": -levels}
    try:
        with warnings.catch_warnings(action="ignore"):
            values = {name: _shifted(trial, shift).value() for name, shift in shifts.items()}
    except Exception:  # The values are made up, and a deviance refuses a negative one.
        return False
    is_same = {
        name: math.isclose(value, values["none"], rel_tol=_SAME_VALUE)
        for name, value in values.items()
    }
    return is_same["up"] and is_same["down"] and not is_same["by batch"]


def _shifted(rows: MetricInputs, shift: float | Floats) -> MetricInputs:
    """The errors stay as they were."""
    return replace(rows, y=rows.y + shift, predictions=rows.predictions + shift)


def _without_rounding(reading: MeanLoss) -> MeanLoss:
    """Two fits of a constant target may differ in the last bit, and neither is the better."""
    record = reading.record
    if reading.loss.needs is not Needs.NUMBERS or (record.y != record.y[0]).any():
        return reading
    if np.abs(record.predictions - record.y[0]).max() > ROUNDING * abs(record.y[0]):
        return reading
    return replace(reading, record=replace(record, losses=np.zeros_like(record.losses)))
