"""Comparing models that were examined on the same splits."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from foldwise._audit.estimates.figures import Estimates
from foldwise._inference.audit_variances import variance_of_difference
from foldwise._inference.interval import IntervalEstimate, Variance, t_interval
from foldwise._inference.selection import bonferroni_level, selection_bias


def gaps_from_best(ranked: Sequence[Estimates]) -> list[IntervalEstimate]:
    """How far each model is behind the first. The intervals hold together, by Bonferroni."""
    best, *others = ranked
    level = bonferroni_level(best.matching.level, comparisons=len(others))
    gaps = [t_interval(0.0, Variance(value=0.0), level)]
    for other in others:
        paired = variance_of_difference(best.deviations, other.deviations)
        variance = Variance(
            value=paired + best.variance_floor, df=min(other.deviations.df, best.deviations.df)
        )
        gap = t_interval(other.cost - best.cost, variance, level)
        gaps.append(_within_reach(gap, best))
    return gaps


def _within_reach(gap: IntervalEstimate, best: Estimates) -> IntervalEstimate:
    """Cut off any gap that would put the rival out of range, wherever the best model lies."""
    least = best.bounds.low - best.matching.high
    most = best.bounds.high - best.matching.low
    if not best.lower_is_better:
        least, most = -most, -least
    return gap.within(least, most)


def corrected_winner(ranked: Sequence[Estimates], rng: np.random.Generator) -> Estimates:
    """The first model's estimates, with its interval moved to allow for selection bias."""
    best = ranked[0]
    costs = np.array([each.cost for each in ranked])
    bias = selection_bias(costs, [each.deviations for each in ranked], rng)
    shift = bias if best.lower_is_better else -bias

    def moved(value: float) -> float:
        return float(np.clip(value + shift, best.bounds.low, best.bounds.high))

    own = best.matching
    fair = replace(own, estimate=moved(own.estimate), low=moved(own.low), high=moved(own.high))
    return replace(best, matching=fair.refined("allowing for the choice"))
