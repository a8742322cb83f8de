"""The ends of an interval, on a scale that suits the range of the figure."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from foldwise._audit.designs.base import Design
from foldwise._audit.estimates.reading import PooledMetric, Reading, weights_of
from foldwise._audit.scoring import Scoring
from foldwise._inference.interval import (
    LARGEST_EXPONENT,
    IntervalEstimate,
    log_scale_interval,
    t_interval,
    wilson_interval,
)
from foldwise._inference.spread import Spread
from foldwise._scoring.binding import BoundMetric
from foldwise._scoring.measure import Bounds

Shape = Callable[[IntervalEstimate, float], IntervalEstimate]
"""Reshapes a symmetric interval, and moves its ends to where a trend leads."""


@dataclass(frozen=True, kw_only=True)
class Scale:
    """A figure's range, and the end of it that is better."""

    bounds: Bounds
    lower_is_better: bool

    @property
    def best(self) -> float:
        return self.bounds.low if self.lower_is_better else self.bounds.high

    @property
    def worst(self) -> float:
        return self.bounds.high if self.lower_is_better else self.bounds.low

    @property
    def sign(self) -> int:
        """The direction in which the figure gets worse."""
        return 1 if self.lower_is_better else -1

    def shortfall(self, value: float) -> float:
        """The distance from a perfect score: a loss itself, or 1 − AUC. It may be infinite."""
        return self.sign * (value - self.best)

    def ends(self, interval: IntervalEstimate) -> tuple[float, float]:
        """The better end, and then the worse."""
        ends = (interval.low, interval.high)
        return ends if self.lower_is_better else ends[::-1]

    def with_ends(self, interval: IntervalEstimate, *ends: float) -> IntervalEstimate:
        moved = replace(interval, low=min(ends), high=max(ends))
        return moved.within(self.bounds.low, self.bounds.high)

    def on_log_scale(self, symmetric: IntervalEstimate, shift: float) -> IntervalEstimate:
        """The t interval for the logarithm of the shortfall, if there is a perfect score.

        A trend is followed on that scale too, so that it never leads to a perfect score.
        """
        shortfall = self.shortfall(symmetric.estimate)
        if not (symmetric.se and 0 < shortfall < math.inf):
            return _moved(symmetric, shift)
        margin = symmetric.width / 2
        logged = log_scale_interval(
            replace(
                symmetric, estimate=shortfall, low=shortfall - margin, high=shortfall + margin
            )
        )
        growth = math.exp(min(self.sign * shift / shortfall, LARGEST_EXPONENT))
        ends = (self.best + self.sign * growth * end for end in (logged.low, logged.high))
        return self.with_ends(replace(logged, estimate=symmetric.estimate), *ends)


def shaped_interval(
    reading: Reading,
    spreads: Sequence[Spread],
    *,
    scale: Scale,
    scoring: Scoring,
    design: Design,
    level: float,
) -> IntervalEstimate:
    """In Wilson's form for a rate, and otherwise on the log scale."""
    shape: Shape = scale.on_log_scale
    if scoring.reported.is_proportion:
        shape = count_trials(reading, scoring.metric, design).in_wilsons_form
    interval = interval_over(spreads, reading.value, level, shape)
    return interval.within(scale.bounds.low, scale.bounds.high)


def _moved(interval: IntervalEstimate, shift: float) -> IntervalEstimate:
    return replace(interval, low=interval.low + shift, high=interval.high + shift)


def interval_over(
    spreads: Sequence[Spread], estimate: float, level: float, shape: Shape = _moved
) -> IntervalEstimate:
    """The interval for the first spread, widened to hold that for any other."""
    intervals = [
        shape(t_interval(estimate, spread.variance, level), spread.shift) for spread in spreads
    ]
    return replace(
        intervals[0],
        low=min(interval.low for interval in intervals),
        high=max(interval.high for interval in intervals),
    )


@dataclass(frozen=True, kw_only=True)
class Trials:
    """Limits on the number of independent trials that a rate can be worth."""

    most: float
    if_unknown: float
    """For a rate whose standard error says nothing, as at 0 or 1."""

    def behind(self, symmetric: IntervalEstimate) -> float:
        """``p(1 − p) / se²``: the number that would give a rate this standard error."""
        variance_of_a_trial = symmetric.estimate * (1 - symmetric.estimate)
        if not (variance_of_a_trial > 0 and symmetric.se):
            return self.if_unknown
        return min(variance_of_a_trial / symmetric.se**2, self.most)

    def in_wilsons_form(self, symmetric: IntervalEstimate, shift: float) -> IntervalEstimate:
        return _moved(wilson_interval(symmetric, self.behind(symmetric)), shift)


def count_trials(reading: Reading, metric: BoundMetric | None, design: Design) -> Trials:
    """A metric rests on the units that hold its scarcest outcome, or on pairs of those."""
    record = reading.record
    counts = weights_of(record) > 0
    units = design.units_of(record.tested)
    if metric is None or not isinstance(reading, PooledMetric):
        fewest = min(len(np.unique(units[counts])), *design.units.values())
        return Trials(most=int(counts.sum()) / len(record.test_sizes), if_unknown=fewest)
    y = record.y[record.tested]
    if metric.positive is None:
        outcomes = [y == label for label in np.unique(y)]
    else:
        outcomes = [y != metric.positive, y == metric.positive]
        if metric.metric.rate_within_class is not None:
            outcomes = [outcomes[metric.metric.rate_within_class]]
    if metric.metric.divides_by_predicted_positives:
        outcomes.append(reading.rows.predictions == 1)
    fewest = max(1, min(len(np.unique(units[outcome & counts])) for outcome in outcomes))
    return Trials(most=fewest**2, if_unknown=fewest)
