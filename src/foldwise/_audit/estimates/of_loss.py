"""The estimate and the gain for a mean loss, or for its root."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from foldwise._audit.designs.base import Design, HeldOut
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.estimates.learning import LearningCurve, instability_of
from foldwise._audit.fits import Fits
from foldwise._audit.setting import Setting
from foldwise._engine.record import Record
from foldwise._inference.audit_variances import Deviations
from foldwise._inference.blocks import block_scores
from foldwise._inference.interval import (
    IntervalEstimate,
    log_scale_interval,
    t_interval,
    wilson_interval,
)
from foldwise._input.arguments import Floats
from foldwise._scoring.losses import Loss

# A longer reach is worth a sentence if it adds this share of the distance to the lower end.
_NOTABLE_REACH = 0.25


def estimate_loss(fits: Fits, curve: LearningCurve, loss: Loss, setting: Setting) -> Estimates:
    """The intervals are for the model fitted to all the rows."""
    record = fits.matching
    design = setting.design

    # 1. The variance of the mean loss, over the design's independent units.
    deviations = _deviations(record, record.linearised_losses, design, curve.instability)
    symmetric = t_interval(record.risk, deviations.variance, setting.spec.level)

    # 2. A shape that suits the range of the loss.
    shaped = symmetric
    variance_floor = 0.0
    if loss.is_proportion:
        trials = _effective_trials(record, symmetric, design)
        shaped = wilson_interval(symmetric, trials)
        # Half a disagreement each way, as Agresti and Min add, since there may have been none.
        variance_floor = 1 / trials**2
    elif symmetric.se and record.losses.min() >= 0:
        shaped = log_scale_interval(symmetric)
    bounds = loss.bounds_for(setting.table.y.nunique())
    shaped = shaped.within(-math.inf, bounds.high)

    # 3. A lower end that allows for the final model's having more rows than those tested.
    extended = replace(shaped, low=shaped.low / curve.final_improvement)

    # 4. The scale that is reported, on which a squared loss becomes an RMSE.
    matching = _reported_interval(extended, loss)
    unextended_low = _reported(shaped.low, loss)
    reach = unextended_low - matching.low

    # 5. The gain, whose upper end reaches as much farther.
    gain = _gain(fits, curve, loss, setting, variance_floor)
    gain = replace(gain, high=gain.high + reach)

    reported_losses = _slope(record.risk, loss) * record.linearised_losses
    return Estimates(
        matching=matching,
        naive=_reported(_naive_risk(fits), loss),
        baseline=_reported(fits.baseline.risk, loss),
        gain=gain,
        lower_is_better=True,
        still_improving=reach > _NOTABLE_REACH * (matching.estimate - unextended_low),
        deviations=_deviations(record, reported_losses, design, instability=math.inf),
        variance_floor=variance_floor,
        bounds=bounds,
    )


def _gain(
    fits: Fits, curve: LearningCurve, loss: Loss, setting: Setting, variance_floor: float
) -> IntervalEstimate:
    """The baseline's figure minus the model's. To first order, it is a mean over the rows."""
    model = fits.matching
    baseline = fits.baseline
    gain = _reported(baseline.risk, loss) - _reported(model.risk, loss)
    model_slope = _slope(model.risk, loss)
    model_parts = model_slope * (model.losses - model.risk)
    baseline_parts = _slope(baseline.risk, loss) * (baseline.losses - baseline.risk)
    paired = replace(model, losses=baseline_parts - model_parts + gain)

    instability = math.inf
    if curve.changes is not None:
        instability = instability_of(paired, model_slope * curve.changes, setting.design)
    deviations = _deviations(paired, paired.linearised_losses, setting.design, instability)
    variance = replace(deviations.variance, value=deviations.variance.value + variance_floor)
    # The mean of the paired losses equals the gain, but for rounding.
    return replace(t_interval(paired.risk, variance, setting.spec.level), estimate=gain)


def _deviations(
    record: Record, losses: Floats, design: Design, instability: float
) -> Deviations:
    """The variance of the mean of some `losses`, one for each of the record's held-out rows."""
    held_out = HeldOut(
        record=record, score_blocks=partial(block_scores, losses), instability=instability
    )
    return design.deviations(held_out)


def _effective_trials(record: Record, symmetric: IntervalEstimate, design: Design) -> float:
    """The number of independent rows that would give a rate this standard error."""
    if not symmetric.se:
        tested_units = len(np.unique(design.units_of(record.tested)))
        return min(tested_units, *design.units.values())
    repeats = len(record.test_sizes)
    rate = record.risk
    return min(len(record.losses) / repeats, rate * (1 - rate) / symmetric.se**2)


def _naive_risk(fits: Fits) -> float:
    """The mean loss under random folds, of the rows that the matching split tested."""
    if fits.random is fits.matching:
        return fits.matching.risk
    repeats = len(fits.random.test_sizes)
    loss_of_row = np.bincount(fits.random.tested, fits.random.losses) / repeats
    return float(np.average(loss_of_row[fits.matching.tested], weights=fits.matching.weights))


def _reported(risk: float, loss: Loss) -> float:
    """A mean loss on the scale that is reported."""
    return math.sqrt(risk) if loss.reported_as_root else float(risk)


def _slope(risk: float, loss: Loss) -> float:
    """The derivative of `_reported`, which carries a standard error to that scale."""
    return 1 / (2 * math.sqrt(risk)) if loss.reported_as_root and risk else 1


def _reported_interval(interval: IntervalEstimate, loss: Loss) -> IntervalEstimate:
    return replace(
        interval,
        estimate=_reported(interval.estimate, loss),
        low=_reported(interval.low, loss),
        high=_reported(interval.high, loss),
        se=_slope(interval.estimate, loss) * interval.se,
    )
