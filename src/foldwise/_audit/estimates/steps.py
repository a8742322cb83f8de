"""The estimate and the gain, with intervals for the model fitted to all the rows."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldwise._audit.designs.base import TooFewUnits, Undefined
from foldwise._audit.estimates.allowances import allowances
from foldwise._audit.estimates.figures import Allowance, Estimates
from foldwise._audit.estimates.findings import Findings
from foldwise._audit.estimates.gain import gain_over_baseline
from foldwise._audit.estimates.long_tail import feels_rare_errors
from foldwise._audit.estimates.reader import Reader, reader_for
from foldwise._audit.estimates.reading import MeanLoss, MetricWithinSplits, Reading, weights_of
from foldwise._audit.estimates.scores import conditions_of, gather, read_baseline, read_model
from foldwise._audit.estimates.shapes import Scale, shaped_interval
from foldwise._audit.fits import Fits
from foldwise._audit.scoring import Scoring
from foldwise._audit.setting import Setting
from foldwise._inference.interval import IntervalEstimate
from foldwise._inference.spread import Spread

# An allowance is worth a sentence if it adds this share to an end's distance from the estimate.
_NOTABLE = 0.25


def estimate(
    fits: Fits, scoring: Scoring, setting: Setting, reader: Reader | None = None
) -> Estimates:
    """The model's figure, and its gain where it is compared. A part passes its `reader`."""
    reader = reader or reader_for(fits.matching, scoring, setting.design)
    whole = _estimate(fits, scoring, setting, reader)
    if fits.compared is None:
        return whole
    model = fits.where_compared(fits.matching)
    baseline = fits.where_compared(fits.baseline)
    if not weights_of(model).any():
        return _with_open_gain(whole, math.nan, math.nan)
    try:
        narrowed = replace(fits, matching=model, random=model, baseline=baseline)
        part = _estimate(narrowed, scoring, setting, reader)
    except (TooFewUnits, Undefined):
        return _with_open_gain(whole, reader.figure(model), reader.figure(baseline))
    return replace(whole, baseline=part.baseline, gain=part.gain)


def _with_open_gain(whole: Estimates, model: float, baseline: float) -> Estimates:
    """Too few times were compared to show how much the gain varies."""
    gain = baseline - model if whole.lower_is_better else model - baseline
    largest = whole.bounds.high - whole.bounds.low
    if math.isnan(gain):  # No rows were compared at all.
        largest = math.nan
    interval = replace(whole.gain, estimate=gain, low=-largest, high=largest, se=math.inf)
    return replace(whole, baseline=baseline, gain=interval)


def _estimate(fits: Fits, scoring: Scoring, setting: Setting, reader: Reader) -> Estimates:
    """These steps serve a mean loss and any metric."""
    design = setting.design
    level = setting.spec.level

    # 1. The figures, and each row's influence on them.
    model = read_model(fits, reader)
    baseline = read_baseline(fits, reader, model)
    _require_value(model.whole, scoring)
    scale = Scale(bounds=model.whole.bounds, lower_is_better=model.whole.lower_is_better())

    # 2. The variance, over the design's independent units.
    conditions = conditions_of(model.whole, fits, design, level)
    scores = gather(model, design, conditions)
    spreads = scores.spreads()
    _require_variance(spreads[0], scoring)

    # 3. Ends that suit the figure's range.
    shaped = shaped_interval(
        model.whole, spreads, scale=scale, scoring=scoring, design=design, level=level
    )

    # 4. What the variance leaves out.
    findings = Findings(
        interval=shaped,
        scoring=scoring,
        scale=scale,
        model=model,
        baseline=baseline,
        scores=scores,
        columns=fits.columns,
        design=design,
    )
    found = allowances(findings)

    # 5. The gain, from the paired scores.
    gain = gain_over_baseline(findings, found, baseline_columns=fits.baseline_columns)
    return Estimates(
        matching=_extended(shaped, found, scale),
        naive=_naive(fits, model.whole, reader),
        baseline=baseline.whole.value,
        gain=gain.interval,
        lower_is_better=scale.lower_is_better,
        allowances=_notable(found, shaped, scale),
        follows_trend=len(spreads) > 1,
        has_wide_baseline=gain.has_wide_baseline,
        feels_rare_errors=feels_rare_errors(model.whole),
        scores=scores,
        variance_floor=gain.variance_floor,
        bounds=scale.bounds,
    )


def _require_value(reading: Reading, scoring: Scoring) -> None:
    name = scoring.reported.name
    if isinstance(reading, MetricWithinSplits) and not reading.splits_compared:
        raise Undefined(
            f"{name} compares rows within a test period, and none holds "
            f"{reading.requirement}. Use a longer horizon, or a loss."
        )
    if not math.isfinite(reading.value):
        raise Undefined(
            f"{name} is undefined on the tested rows. They may lack a class, or their target "
            "may never vary."
        )


def _require_variance(spread: Spread, scoring: Scoring) -> None:
    if not math.isfinite(spread.variance.value):
        raise Undefined(
            f"{scoring.reported.name} has no interval here: it is undefined once a few rows, "
            "groups or periods are left out. Each class needs tested rows in more of them."
        )


def _farthest(found: Sequence[Allowance], *, is_better: bool) -> Allowance | None:
    on_this_side = [allowance for allowance in found if allowance.is_better == is_better]
    return max(on_this_side, key=lambda allowance: allowance.reach, default=None)


def _extended(
    interval: IntervalEstimate, found: Sequence[Allowance], scale: Scale
) -> IntervalEstimate:
    better, worse = scale.ends(interval)
    if allowance := _farthest(found, is_better=True):
        better -= scale.sign * allowance.reach
    if allowance := _farthest(found, is_better=False):
        worse += scale.sign * allowance.reach
    return scale.with_ends(interval, better, worse)


def _notable(
    found: Sequence[Allowance], before: IntervalEstimate, scale: Scale
) -> tuple[Allowance, ...]:
    """The allowance that decides each end, if it moves that end far."""
    notable = []
    for is_better, end in zip((True, False), scale.ends(before), strict=True):
        allowance = _farthest(found, is_better=is_better)
        if allowance and allowance.reach > _NOTABLE * abs(end - before.estimate):
            notable.append(allowance)
    return tuple(notable)


def _naive(fits: Fits, matching: Reading, reader: Reader) -> float:
    """The figure under random folds, of the rows that the matching split tested."""
    random = fits.random
    if random is fits.matching:
        return matching.value
    if isinstance(matching, MeanLoss):
        losses = reader.read(random).record.losses
        loss_of_row = np.bincount(random.tested, losses) / len(random.test_sizes)
        same_rows = replace(matching.record, losses=loss_of_row[matching.record.tested])
        return replace(matching, record=same_rows).value
    same_rows = random.take(np.flatnonzero(np.isin(random.tested, fits.matching.tested)))
    return reader.read(same_rows).value
