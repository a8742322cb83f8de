"""What the variance leaves out. Each allowance moves an end outwards, or leaves it open.

The end that reaches farthest on each side is the one that is kept.
"""

import math
from collections.abc import Iterator

import pandas as pd

from foldwise._audit.designs.base import Mismatch
from foldwise._audit.estimates.figures import Allowance, Reason
from foldwise._audit.estimates.findings import Findings
from foldwise._audit.estimates.long_tail import long_tail
from foldwise._audit.estimates.no_mistakes import no_mistakes
from foldwise._audit.estimates.reading import PooledMetric
from foldwise._inference.learning_curve import steps_to_final_fit


def allowances(findings: Findings) -> tuple[Allowance, ...]:
    rules = (
        learning_curve,
        _below_chance,
        wide_table,
        long_tail,
        no_mistakes,
        _none_flagged,
        _few_units,
        _unmatched_places,
    )
    return tuple(allowance for rule in rules for allowance in rule(findings))


def _open_end(reason: Reason, *, is_better: bool) -> Allowance:
    return Allowance(reason=reason, is_better=is_better, reach=math.inf, of_gain=math.inf)


def learning_curve(findings: Findings) -> Iterator[Allowance]:
    """The final model has more rows than those tested. Carry on the slope that thinning found.

    The logarithm of the shortfall is taken to be linear in 1/rows. A figure with no perfect
    score is taken to be linear itself.
    """
    if not findings.design.refits:
        return
    model = findings.model
    scale = findings.scale
    if model.thinned is None:
        yield _open_end(Reason.UNKNOWN_CURVE, is_better=True)
        return
    worsening = scale.sign * (model.thinned.value - model.first_repeat.value)
    if worsening <= 0:
        return
    record = model.whole.record
    steps = steps_to_final_fit(
        kept=model.kept, trained=record.train_sizes.mean() / len(record.y)
    )
    shortfall = scale.shortfall(model.first_repeat.value)
    if math.isinf(shortfall):
        reach = steps * worsening
        yield Allowance(reason=Reason.LEARNING, is_better=True, reach=reach, of_gain=reach)
    elif shortfall > 0:
        yield findings.better_by(Reason.LEARNING, (1 + worsening / shortfall) ** steps)


def _below_chance(findings: Findings) -> Iterator[Allowance]:
    """Where the sample shows no pattern, any in a fold is reversed in its training rows.

    A classifier then scores worse than guessing, though it is not. So the better end is the one
    that guessing would have had, or at most twice as far from the estimate as it was.
    """
    by_guessing = findings.scoring.reported.by_guessing
    design = findings.design
    if by_guessing is None or not design.refits or design.period_starts is not None:
        return
    record = findings.model.whole.record
    classes = len(pd.unique(record.y))
    if len(pd.unique(record.y[record.tested])) < classes:  # As in one class's part of a report.
        return
    scale = findings.scale
    estimate = findings.interval.estimate
    beyond_chance = scale.sign * (estimate - by_guessing(classes))
    if beyond_chance > 0:
        better, _ = scale.ends(findings.interval)
        reach = min(beyond_chance, abs(better - estimate))
        yield Allowance(reason=Reason.BELOW_CHANCE, is_better=True, reach=reach, of_gain=reach)


def wide_table(findings: Findings) -> Iterator[Allowance]:
    """An unstable model's error peaks where it has as many rows as columns.

    The slope is then no guide. Least squares' mean loss changes by about the factor `r`, the
    correlation between the thinned losses and the others: down beyond the peak, up before it.
    If the final fit is within a fold of the peak, nothing limits the rise.
    """
    record = findings.model.whole.record
    columns = findings.columns
    rows = len(record.y)
    at_the_peak = abs(columns - rows) <= rows - record.train_sizes.mean()
    for source in findings.over_units:
        if source.thinning is None or source.instability(findings.scores.conditions) <= 1:
            continue
        if at_the_peak:
            yield _open_end(Reason.WIDE_TABLE, is_better=False)
        correlation = source.thinning.correlation
        if correlation <= 0 or math.isinf(findings.scale.best):
            yield _open_end(Reason.WIDE_TABLE, is_better=columns < rows)
            continue
        extend = findings.better_by if columns < rows else findings.worse_by
        yield extend(Reason.WIDE_TABLE, correlation ** (-1 / findings.model.whole.power))


def _none_flagged(findings: Findings) -> Iterator[Allowance]:
    """A precision is then 0/0. Any rows that the model does flag may all be positive."""
    model = findings.model.whole
    if isinstance(model, PooledMetric) and model.rows.lacks_predicted_positives:
        yield _open_end(Reason.NONE_FLAGGED, is_better=True)


def _few_units(findings: Findings) -> Iterator[Allowance]:
    """So few units can all fall on one side even of the median. At 95%, that is five."""
    if math.isfinite(findings.scale.worst):
        return
    for source in findings.over_units:
        if 2 * 0.5**source.effective_number > 1 - findings.interval.level:
            yield Allowance(
                reason=Reason.FEW_UNITS, is_better=False, reach=math.inf, of_gain=0.0
            )


def _unmatched_places(findings: Findings) -> Iterator[Allowance]:
    """Error grows with distance from the sample, so folds at another distance bound it."""
    if findings.design.mismatch is Mismatch.TOO_NEAR:
        yield _open_end(Reason.PLACES_FARTHER, is_better=False)
    elif findings.design.mismatch is Mismatch.TOO_FAR:
        yield _open_end(Reason.PLACES_NEARER, is_better=True)
