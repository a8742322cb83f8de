"""A loss or a metric on one run: its value, and each tested row's influence on it."""

import math
import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from foldwise._engine.record import Record
from foldwise._inference.influence import (
    MOST_BUNDLES,
    ByResampling,
    ByRow,
    Influence,
    influence_by_cell,
)
from foldwise._input.arguments import Array, Flags, Floats, Positions
from foldwise._scoring.binding import MetricInputs
from foldwise._scoring.influence import of_mean
from foldwise._scoring.losses import Loss
from foldwise._scoring.measure import Bounds, Needs, Output


@dataclass(frozen=True, kw_only=True)
class MeanLoss:
    """The mean of a run's losses or, for squared loss, its root."""

    record: Record
    loss: Loss

    @property
    def value(self) -> float:
        return float(self.record.risk ** (1 / self.power))

    @property
    def power(self) -> int:
        """The power of the figure that is a mean."""
        return 2 if self.loss.reported_as_root else 1

    @property
    def weights(self) -> Floats:
        """What each held-out row counts for in the figure."""
        return weights_of(self.record)

    @cached_property
    def influence(self) -> Influence:
        slope = 1 / (2 * self.value) if self.power == 2 and self.value else 1
        return ByRow(slope * of_mean(self.record.losses, self.weights))

    def lower_is_better(self) -> bool:
        return True

    @property
    def in_steps(self) -> bool:
        return self.loss.needs is Needs.CLASSES or self.record.output is Output.LABELS

    @property
    def bounds(self) -> Bounds:
        """A caller's own loss is taken to be never negative, if it never was."""
        if self.loss.needs is Needs.ANYTHING and self.record.losses.min() >= 0:
            return Bounds(low=0.0)
        return self.loss.bounds_for(len(pd.unique(self.record.y)))


@dataclass(frozen=True, kw_only=True)
class PooledMetric:
    """A metric of all of a run's held-out rows together."""

    record: Record
    rows: MetricInputs
    power = 1

    def of(self, chosen: Flags | None = None) -> float:
        """The metric of some of the rows. NaN if they lack a class that it needs."""
        with warnings.catch_warnings(action="ignore"):  # Of a precision with no positives.
            return self.rows.value(chosen)

    @cached_property
    def value(self) -> float:
        return self.of()

    @cached_property
    def weights(self) -> Floats:
        """What each held-out row counts for in the figure."""
        return weights_of(self.record)

    @cached_property
    def influence(self) -> Influence:
        """By a formula if there is one, and otherwise by resampling."""
        rows = self.rows
        weights = self.weights
        if rows.metric.influence_values is not None:
            with np.errstate(all="ignore"):  # Where the metric is undefined, so are these.
                return ByRow(rows.metric.influence_values(rows.y, rows.predictions, weights))
        if self.in_steps:
            cells = _cells_of_confusion(rows)
            if cells.max() < MOST_BUNDLES:
                return ByRow(influence_by_cell(self.of, cells, weights))
        return ByResampling(self.of, weights, is_smooth=self.in_steps)

    def lower_is_better(self) -> bool:
        with warnings.catch_warnings(action="ignore"):
            return self.rows.lower_is_better()

    @property
    def in_steps(self) -> bool:
        return self.rows.are_labels or self.rows.metric.needs is Needs.CLASSES

    @property
    def bounds(self) -> Bounds:
        return self.rows.metric.bounds


@dataclass(frozen=True, kw_only=True)
class MetricWithinSplits(PooledMetric):
    """A metric that ranks rows, averaged over splits so that only a split's own are compared.

    Pooled over periods, it would credit a model for knowing which periods are the risky ones.
    Each split counts in proportion to its rows of the class that is scarcest there, or to all
    of its rows if the target is a quantity.
    """

    splits: Positions

    def of(self, chosen: Flags | None = None) -> float:
        parts = self._parts if chosen is None else self._parts_among(chosen)
        if not parts:
            return math.nan
        values = [part.metric.value for part in parts]
        return float(np.average(values, weights=[part.size for part in parts]))

    @property
    def splits_compared(self) -> int:
        return len(self._parts)

    @property
    def requirement(self) -> str:
        """What a split must hold, to be compared."""
        return "every class" if self.rows.is_of_classes else "two different targets"

    @cached_property
    def weights(self) -> Floats:
        """A split's rows share its part in the average. A split of one class has none."""
        total = sum(part.size for part in self._parts)
        weights = np.zeros(len(self.splits))
        for part in self._parts:
            own = part.metric.weights
            weights[part.entries] = own / own.sum() * part.size / total
        return weights

    @cached_property
    def influence(self) -> Influence:
        """A row moves its own split's value, and shares that split's lead over the others."""
        if self.rows.metric.influence_values is None:
            return ByResampling(self.of, self.weights)
        values = np.zeros(len(self.splits))
        for part in self._parts:
            weights = self.weights[part.entries]
            own = part.metric.influence.totals(np.arange(len(part.entries)))
            values[part.entries] = own * weights.sum() + weights * (
                part.metric.value - self.value
            )
        return ByRow(values)

    @cached_property
    def _parts(self) -> list["_Part"]:
        """The splits that have rows to compare."""
        parts = (self._part_of(entries) for entries in entries_of_each(self.splits))
        return [part for part in parts if part.size]

    def _parts_among(self, chosen: Flags) -> list["_Part"]:
        """The same for some of the rows. A split that loses none is not scored again."""
        parts = []
        for part in self._parts:
            is_kept = chosen[part.entries]
            parts.append(part if is_kept.all() else self._part_of(part.entries[is_kept]))
        return [part for part in parts if part.size]

    def _part_of(self, entries: Positions) -> "_Part":
        own = PooledMetric(record=self.record.take(entries), rows=self.rows.take(entries))
        if self._labels is not None:
            size = min(own.weights[own.rows.y == label].sum() for label in self._labels)
        else:
            varies = len(pd.unique(own.rows.y[own.weights > 0])) > 1
            size = own.weights.sum() if varies else 0
        return _Part(entries=entries, metric=own, size=float(size))

    @cached_property
    def _labels(self) -> Array | None:
        """The target's classes, or None for a quantity."""
        return np.asarray(pd.unique(self.rows.y)) if self.rows.is_of_classes else None


@dataclass(frozen=True, kw_only=True)
class _Part:
    entries: Positions
    metric: PooledMetric
    size: float
    """The weight of its scarcest class or, for a quantity that varies, of all its rows."""


Reading = MeanLoss | PooledMetric


def weights_of(record: Record) -> Floats:
    """The weight of each held-out loss."""
    return np.ones(len(record.tested)) if record.weights is None else record.weights


def entries_of_each(codes: Positions) -> list[Positions]:
    """The positions that hold each code, in the order of the codes."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def _cells_of_confusion(rows: MetricInputs) -> Positions:
    """Number the distinct pairs of a true class and a predicted one."""
    observed, _ = pd.factorize(rows.y)
    predicted, _ = pd.factorize(rows.predictions)
    cells, _ = pd.factorize(observed * (predicted.max() + 1) + predicted)
    return np.asarray(cells)
