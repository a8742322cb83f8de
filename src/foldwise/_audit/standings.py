"""Comparing models that were examined on the same splits."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from foldwise._audit.estimates.difference import compare
from foldwise._audit.estimates.figures import Estimates
from foldwise._inference import selection
from foldwise._inference.interval import IntervalEstimate, Variance, t_interval, t_quantile
from foldwise._inference.rounding import ROUNDING
from foldwise._inference.spread import Scores
from foldwise._input.arguments import Floats

Model = TypeVar("Model")


@dataclass(frozen=True, kw_only=True)
class Standings:
    """What the comparison adds to the models' own audits. A place counts from 0, the winner."""

    winner: Estimates
    """With its figure and interval corrected for selection."""
    gaps: list[IntervalEstimate]
    """How far each model is behind the winner. The intervals hold together."""
    contenders: list[int]
    """The places of the models that could have won."""


def standings_of(ranked: Sequence[Estimates]) -> Standings:
    """Correct the first of the `ranked` models for selection, and measure the rest from it."""
    best = ranked[0]
    level = best.matching.level
    gaps = [_no_gap(level), *(_gap(best, rival) for rival in ranked[1:])]

    # 1. Set aside the models that could not have won.
    sizes = np.array([gap.estimate for gap in gaps])
    places = selection.contenders(sizes, np.array([gap.se for gap in gaps]), best.matching.se)
    contenders = [ranked[place] for place in places]
    paired = _for_each_pair(contenders, lambda first, second: _gap(first, second).se)

    # 2. The winner's figure and interval.
    winner = best
    if len(contenders) > 1:
        errors = np.array([each.matching.se for each in contenders])
        winner = _corrected(
            best,
            bias=_selection_bias(contenders, sizes[places]),
            level=selection.level_for_winner(errors, paired, level),
        )

    # 3. The gaps' intervals.
    level_if_set_aside = selection.level_for_others(
        contending=len(places), others=len(ranked) - len(places), level=level
    )
    levels = np.full(len(ranked), level_if_set_aside)
    levels[places] = selection.level_for_contenders(paired, level)
    together = [
        _within_range(_with_allowances(_widened(gap, own_level), best, rival), best, rival)
        for gap, own_level, rival in zip(gaps, levels, ranked, strict=True)
    ]
    return Standings(winner=winner, gaps=together, contenders=places.tolist())


def _gap(first: Estimates, second: Estimates) -> IntervalEstimate:
    """Zero for models that differ only by rounding, as least squares does when rescaled."""
    gap = compare(first, second)
    is_rounding = max(abs(gap.estimate), gap.width) <= ROUNDING * abs(first.cost)
    return _no_gap(gap.level) if is_rounding else gap


def _no_gap(level: float) -> IntervalEstimate:
    return t_interval(0.0, Variance(value=0.0), level)


def _for_each_pair(models: Sequence[Model], error: Callable[[Model, Model], float]) -> Floats:
    errors = np.zeros((len(models), len(models)))
    for first, second in itertools.combinations(range(len(models)), 2):
        errors[first, second] = error(models[first], models[second])
    return errors + errors.T


def _selection_bias(contenders: Sequence[Estimates], gaps: Floats) -> float:
    """Replay the contest between models that are no farther apart than the data demand.

    An interval's variance is too large for that. It holds the estimand's own variation, which
    played no part in the choice, and the most that instability could add.
    """
    scores = [each.scores for each in contenders]
    winner_error = scores[0].error_of_estimate()
    true_gaps = selection.shrunken_gaps(
        gaps, _for_each_pair(scores, _error_of_difference), winner_error
    )
    stable = [each.as_if_stable() for each in scores]
    return selection.selection_bias(
        true_gaps, _for_each_pair(stable, _error_of_difference), winner_error
    )


def _error_of_difference(first: Scores, second: Scores) -> float:
    return (first - second).error_of_estimate()


def _widened(interval: IntervalEstimate, level: float) -> IntervalEstimate:
    """Stretch each side in proportion to Student's quantile, so that the shape is kept."""
    factor = t_quantile(interval.df, level) / t_quantile(interval.df, interval.level)
    estimate = interval.estimate
    return replace(
        interval,
        low=estimate - factor * (estimate - interval.low),
        high=estimate + factor * (interval.high - estimate),
    )


def _with_allowances(
    gap: IntervalEstimate, best: Estimates, rival: Estimates
) -> IntervalEstimate:
    """Reach farther where the audits do, as for a rival that is still improving."""
    if not gap.width:
        return gap
    down = _excess(rival, best, is_better=True) + _excess(best, rival, is_better=False)
    up = _excess(best, rival, is_better=True) + _excess(rival, best, is_better=False)
    return replace(gap, low=gap.low - down, high=gap.high + up)


def _excess(model: Estimates, other: Estimates, *, is_better: bool) -> float:
    """How much farther one model's allowance moves an end of its gain than the other's does."""
    own, others = (
        sum(each.of_gain for each in estimates.allowances if each.is_better == is_better)
        for estimates in (model, other)
    )
    return own if math.isinf(own) else max(0.0, own - others)


def _corrected(best: Estimates, *, bias: float, level: float) -> Estimates:
    """Make the figure worse by the `bias`, and take the pessimistic end out to the `level`."""
    own = best.matching
    wide = _widened(own, level).within(best.bounds.low, best.bounds.high)
    if best.lower_is_better:
        fair = replace(own, estimate=min(own.estimate + bias, wide.high), high=wide.high)
    else:
        fair = replace(own, estimate=max(own.estimate - bias, wide.low), low=wide.low)
    # The gain is flattered by the same choice.
    gain = replace(best.gain, low=_widened(best.gain, level).low)
    return replace(best, matching=fair.refined("allowing for the choice"), gain=gain)


def _within_range(gap: IntervalEstimate, best: Estimates, rival: Estimates) -> IntervalEstimate:
    """Cut off any part of a gap that would put the rival outside the range of the measure.

    A lower end that is so far out shows that the gap is too skewed for a symmetric interval.
    The distance between the models' own intervals, which allow for skew, then takes its place.
    """
    own = best.matching
    bounds = best.bounds
    if math.isfinite(bounds.high - bounds.low):
        # A rate may be estimated at the very edge, so allow for wherever the winner's lies.
        least = bounds.low - own.high
        most = bounds.high - own.low
    else:
        least = bounds.low - own.estimate
        most = bounds.high - own.estimate
    between = rival.matching.low - own.high
    if not best.lower_is_better:
        least, most = -most, -least
        between = own.low - rival.matching.high
    if gap.low < least:
        least = max(least, between)
    return gap.within(least, most)
