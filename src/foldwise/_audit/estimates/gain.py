"""The model's gain over the baseline, with the allowances that either of them calls for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from foldwise._audit.estimates.allowances import learning_curve, wide_table
from foldwise._audit.estimates.difference import paired_interval
from foldwise._audit.estimates.figures import Allowance
from foldwise._audit.estimates.findings import Findings
from foldwise._audit.estimates.reading import MeanLoss
from foldwise._audit.estimates.scores import gather
from foldwise._audit.estimates.shapes import count_trials, shaped_interval
from foldwise._inference import selection
from foldwise._inference.interval import IntervalEstimate
from foldwise._inference.learning_curve import most_instability
from foldwise._inference.spread import Scores


@dataclass(frozen=True, kw_only=True)
class Gain:
    """How much better the model is than the baseline."""

    interval: IntervalEstimate
    variance_floor: float
    """What was added to its variance, since the two may never have disagreed."""
    has_wide_baseline: bool


def gain_over_baseline(
    findings: Findings, of_model: Sequence[Allowance], *, baseline_columns: int
) -> Gain:
    """The paired interval. Its ends move with the model's, and against the baseline's."""
    scale = findings.scale
    scores = _scores_of_baseline(findings, baseline_columns)
    variance_floor = _variance_floor(findings)
    paired = paired_interval(
        findings.model.whole.value - findings.baseline.whole.value,
        findings.scores - scores,
        lower_is_better=scale.lower_is_better,
        variance_floor=variance_floor,
    )
    down = _reach_of_gain(of_model, is_better=False)
    up = _reach_of_gain(of_model, is_better=True)

    if_wide: list[Allowance] = []
    if findings.baseline.was_thinned:
        as_a_model = _baseline_as_a_model(findings, scores, baseline_columns)
        # What both would gain from more rows is no gain of one over the other.
        catching_up = _reach_of_gain(list(learning_curve(as_a_model)), is_better=True)
        down += max(0.0, catching_up - up)
        up = max(0.0, up - catching_up)
        if_wide = list(wide_table(as_a_model))
        down += max(0.0, _reach_of_gain(if_wide, is_better=True) - catching_up)
        up += _reach_of_gain(if_wide, is_better=False)
    up += _bias_of_commonest_class(findings, scores)

    # A gain can be no larger than the whole range of the figure.
    largest = scale.bounds.high - scale.bounds.low
    extended = replace(paired, low=paired.low - down, high=paired.high + up)
    return Gain(
        interval=extended.within(-largest, largest),
        variance_floor=variance_floor,
        has_wide_baseline=bool(if_wide),
    )


def _scores_of_baseline(findings: Findings, columns: int) -> Scores:
    """Its own number of columns limits its instability."""
    conditions = findings.scores.conditions
    if findings.design.refits:
        limit = most_instability(rows=len(findings.model.whole.record.y), columns=columns)
        conditions = replace(conditions, most_instability=limit)
    return gather(findings.baseline, findings.design, conditions)


def _variance_floor(findings: Findings) -> float:
    """For a rate: half a disagreement each way, as Agresti and Min add."""
    if not findings.scoring.reported.is_proportion:
        return 0.0
    trials = count_trials(findings.model.whole, findings.scoring.metric, findings.design)
    return trials.behind(findings.interval) ** -2


def _reach_of_gain(allowances: Sequence[Allowance], *, is_better: bool) -> float:
    on_this_side = [each.of_gain for each in allowances if each.is_better == is_better]
    return max(on_this_side, default=0.0)


def _baseline_as_a_model(findings: Findings, scores: Scores, columns: int) -> Findings:
    """What the baseline's own allowances are worked out from."""
    baseline = findings.baseline
    interval = shaped_interval(
        baseline.whole,
        scores.spreads(),
        scale=findings.scale,
        scoring=findings.scoring,
        design=findings.design,
        level=findings.interval.level,
    )
    return replace(findings, interval=interval, model=baseline, scores=scores, columns=columns)


def _bias_of_commonest_class(findings: Findings, scores: Scores) -> float:
    """A class that the tested rows chose from many nearly tied ones seems commoner than it is.

    Of two tied classes, the chosen one's error is no larger than either's would be.
    """
    baseline = findings.baseline.whole
    if not baseline.in_steps or findings.design.period_starts is not None:
        return 0.0
    record = baseline.record
    answered = record if isinstance(baseline, MeanLoss) else baseline.rows
    if len(pd.unique(answered.predictions)) > 1:
        return 0.0
    classes, _ = pd.factorize(record.y[record.tested])
    shares = np.bincount(classes, baseline.weights) / baseline.weights.sum()
    error = scores.as_if_stable().error_of_estimate()
    tied = len(selection.contenders(shares.max() - shares, np.full(len(shares), np.inf), error))
    # Chapter 20's bound on the selection bias of the best of so many.
    return error * math.sqrt(2 * math.log(tied)) if tied > 2 else 0.0
