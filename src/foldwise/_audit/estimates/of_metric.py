"""The estimate and the gain for a metric, such as the AUC, by the jackknife."""

import warnings
from dataclasses import dataclass
from functools import partial

import numpy as np

from foldwise._audit.designs.base import Design, HeldOut
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.fits import Fits
from foldwise._audit.setting import Setting
from foldwise._engine.record import Record
from foldwise._inference.audit_variances import Deviations, variance_of_difference
from foldwise._inference.blocks import pseudo_values
from foldwise._inference.interval import IntervalEstimate, Variance, t_interval, wilson_interval
from foldwise._scoring.binding import BoundMetric, MetricInputs


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """A kind of row, and the number of tested rows or groups that hold one."""

    name: str
    units: int


def estimate_metric(fits: Fits, metric: BoundMetric, setting: Setting) -> Estimates:
    """The metric is pooled over all the held-out rows, and its variance is at its widest."""
    record = fits.matching
    design = setting.design
    level = setting.spec.level
    bounds = metric.metric.bounds
    model_rows = record.metric_inputs(metric)
    baseline_rows = fits.baseline.metric_inputs(metric)
    random_rows = fits.random.metric_inputs(metric)

    # 1. The values, and their variances over the design's independent units.
    with warnings.catch_warnings(action="ignore"):  # Of a precision with no positive answers.
        value = model_rows.value()
        baseline = baseline_rows.value()
        naive = random_rows.value(np.isin(fits.random.tested, record.tested))
        deviations = _deviations(record, model_rows, design)
        baseline_deviations = _deviations(record, baseline_rows, design)
        lower_is_better = model_rows.lower_is_better()
    if not (np.isfinite(value) and np.isfinite(deviations.values).all()):
        raise ValueError(
            f"{metric.metric.name} has no interval here: it is undefined once a few rows, "
            "groups or periods are left out. Each class needs tested rows in more of them."
        )
    matching = t_interval(value, deviations.variance, level).refined("by the jackknife")

    # 2. A shape that suits the range of the metric.
    variance_floor = 0.0
    if metric.metric.is_proportion:
        fewest = max(1, scarcest_outcome(record, metric, design).units)
        matching = wilson_interval(matching, _effective_trials(matching, fewest))
        variance_floor = fewest**-2

    # 3. The gain, which can be no larger than the whole range.
    direction = 1 if lower_is_better else -1
    gain_variance = Variance(
        value=variance_of_difference(deviations, baseline_deviations) + variance_floor,
        df=deviations.df,
    )
    gain = t_interval(direction * (baseline - value), gain_variance, level)
    largest_gain = bounds.high - bounds.low

    return Estimates(
        matching=matching.within(bounds.low, bounds.high),
        naive=naive,
        baseline=baseline,
        gain=gain.within(-largest_gain, largest_gain),
        lower_is_better=lower_is_better,
        still_improving=False,
        deviations=deviations,
        variance_floor=variance_floor,
        bounds=bounds,
    )


def scarcest_outcome(record: Record, metric: BoundMetric, design: Design) -> Outcome:
    """Of the kinds of row that the metric needs, the one that the fewest units hold."""
    rows = record.metric_inputs(metric)
    y = record.y[record.tested]
    if metric.positive is None:
        kinds = {f"the class “{label}”": y == label for label in np.unique(y)}
    else:
        kinds = {"a negative": y != metric.positive, "a positive": y == metric.positive}
    if metric.metric.divides_by_predicted_positives:
        kinds["a predicted positive"] = rows.predictions == 1
    units = design.units_of(record.tested)
    outcomes = [
        Outcome(name=name, units=len(np.unique(units[is_kind])))
        for name, is_kind in kinds.items()
    ]
    return min(outcomes, key=lambda outcome: outcome.units)


def _deviations(record: Record, rows: MetricInputs, design: Design) -> Deviations:
    held_out = HeldOut(record=record, score_blocks=partial(pseudo_values, rows.value))
    return design.deviations(held_out)


def _effective_trials(symmetric: IntervalEstimate, fewest: int) -> float:
    """The number of independent rows that would give a rate this standard error.

    It is at most the square of the `fewest` units that hold an outcome. If the standard error
    says nothing, it is their number.
    """
    variance_of_a_trial = symmetric.estimate * (1 - symmetric.estimate)
    if not (variance_of_a_trial and symmetric.se):
        return fewest
    return min(variance_of_a_trial / symmetric.se**2, fewest**2)
