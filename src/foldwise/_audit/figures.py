"""An audit's figures, for a loss or a metric, with intervals that suit their range."""

import math
import warnings
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from foldwise._audit.questions import Design
from foldwise._audit.runs import Runs
from foldwise._audit.variances import Pool, Variance, instability
from foldwise._engine.record import Record
from foldwise._input.arguments import Floats, Positions
from foldwise._scoring.binding import BoundMetric
from foldwise.intervals._interval import Interval, symmetric
from foldwise.intervals._means import pool

# A stretch is worth a sentence if it adds this share of the distance to the lower end.
_NOTABLE = 0.25
_WILSON = ", in Wilson’s form"
# Each deletion costs a pass over the rows, so more blocks than this are deleted in bundles.
_BUNDLES = 50


@dataclass(frozen=True)
class Figures:
    naive: float
    baseline: float
    interval: Interval
    gain: Interval
    thinning: float  # The mean loss with thinned training sets, over that with whole ones.
    instability: float
    stretched: bool
    deviations: Floats  # The estimate's, at their widest, to pair with another model's.
    df: float
    floor: float  # Added to a difference's variance, as two models may never have disagreed.
    limits: tuple[float, float]
    sign: int = 1  # One if lower is better, and otherwise minus one.

    @property
    def cost(self) -> float:
        return self.sign * self.interval.estimate

    def variance_from(self, deviations: Floats) -> float:
        """The variance of the difference from another estimate, on the same splits."""
        return float(np.sum((self.deviations - deviations) ** 2)) + self.floor


def loss_figures(runs: Runs, design: Design, level: float, classes: int) -> Figures:
    """The intervals are for the model fitted to all the rows. A squared loss gives an RMSE."""
    record, simple, shuffled = runs.matching.record, runs.baseline, runs.shuffled
    scale = math.sqrt if (loss := runs.matching.loss) == "squared" else float

    def slope(risk: float) -> float:
        return 1 / (2 * math.sqrt(risk)) if loss == "squared" and risk else 1

    thinning, changes = 1.0, None
    if (thinned := runs.thinned) is not None:
        before = record.split_totals[0].sum() / record.split_weights[0].sum()
        first = replace(thinned, losses=thinned.losses - record.losses[: len(thinned.losses)])
        changes = first.linearised_losses * math.sqrt(
            0.1 / (1 - runs.kept)
        )  # As if a tenth had gone.
        if min(record.losses.min(), thinned.losses.min()) >= 0 and before:
            thinning = thinned.risk / before
    plain, df, unstable = _symmetric(record, changes, design, level)
    # The number of independent rows that the test amounts to.
    trials = (
        len(record.losses) / len(record.test_sizes) if plain.se else min(design.units.values())
    )
    if loss == "zero_one" and plain.se:
        trials = min(trials, record.risk * (1 - record.risk) / plain.se**2)
    found = _in_range(plain, record, loss, trials, df)
    high = min(found.high, 1 if classes == 2 else 2) if loss == "brier" else found.high
    # The final model has more rows again. If its excess loss falls as 1/rows, it gains this.
    lacking = 1 - record.train_sizes.mean() / len(record.y)
    low = found.low / max(1, thinning) ** (lacking * runs.kept / (1 - runs.kept))
    estimate, stretch = scale(record.risk), scale(found.low) - scale(low)
    own, other = slope(record.risk), slope(simple.risk)
    low, high, se = scale(low), scale(high), own * found.se
    interval = replace(found, estimate=estimate, low=low, high=high, se=se)

    # To first order, the gain is a mean of these paired differences.
    gain = scale(simple.risk) - estimate
    paired = other * (simple.losses - simple.risk) - own * (record.losses - record.risk) + gain
    # Half a disagreement each way, as Agresti and Min add, since there may have been none.
    floor = 1 / trials**2 if loss == "zero_one" else 0
    changes = None if changes is None else own * changes
    better = _symmetric(replace(record, losses=paired), changes, design, level, floor)[0]
    by_row = np.bincount(shuffled.tested, shuffled.losses) / len(shuffled.test_sizes)
    random = np.average(by_row[record.tested], weights=record.weights)
    naive = scale(record.risk if shuffled is record else random)
    better = replace(better, estimate=gain, high=better.high + stretch)
    notable = stretch > _NOTABLE * (estimate - scale(found.low))
    deviations, df = spread(record, design, partial(pool, own * record.linearised_losses))
    limits = (0, 1) if loss == "zero_one" else (-math.inf, math.inf)
    basis = scale(simple.risk), interval, better, thinning, unstable, notable
    return Figures(naive, *basis, deviations, df, floor, limits)


def spread(record: Record, design: Design, pooled: Pool, unstable: float = np.inf) -> Variance:
    """The design's variances together, with Satterthwaite's degrees of freedom."""
    parts = [part(record, pooled, unstable) for part in design.variances]
    each = np.concatenate([part for part, _ in parts])
    if not (total := float(each @ each)):
        return each, math.inf
    return each, 1 / sum((float(d @ d) / total) ** 2 / df for d, df in parts)


def _symmetric(
    record: Record, changes: Floats | None, design: Design, level: float, floor: float = 0
) -> tuple[Interval, float, float]:
    """The plain interval, its degrees of freedom, and the instability, if that is known."""
    terms, units = record.linearised_losses, design.units_of(record)
    unstable = np.inf if changes is None else instability(terms, changes, units)
    each, df = spread(record, design, partial(pool, terms), unstable)
    plain = symmetric(record.risk, float(each @ each) + floor, level, "", "", df=df)
    return plain, df, unstable


def _in_range(plain: Interval, record: Record, loss: str, trials: float, df: float) -> Interval:
    """A mean of skewed losses is too low just when its standard error is too small.

    So an interval for losses that cannot be negative is made on the log scale. An error rate
    gets Wilson's interval instead, which has a width even when there were no errors.
    """
    risk = plain.estimate
    if loss == "zero_one":
        return wilson(plain, trials, df)
    if plain.se and record.losses.min() >= 0:
        factor = math.exp(min((plain.high - risk) / risk, 300))
        low, high = risk / factor, risk * factor
        return replace(plain, low=low, high=high, method=", on the log scale")
    return plain


def wilson(plain: Interval, trials: float, df: float) -> Interval:
    """Not statsmodels', which has no way to take a quantile of Student's t."""
    rate, prior = plain.estimate, special.stdtrit(df, (1 + plain.level) / 2) ** 2 / trials
    centre, half = rate + prior / 2, math.sqrt(prior * rate * (1 - rate) + prior**2 / 4)
    low, high = (float(centre + sign * half) / float(1 + prior) for sign in (-1, 1))
    low, high = max(0.0, min(low, rate)), min(1.0, max(high, rate))
    return replace(plain, low=low, high=high, method=f"{plain.method}{_WILSON}", note="")


def rescored(found: Figures, runs: Runs, design: Design, metric: BoundMetric) -> Figures:
    """Replace the figures for the loss by those for the metric."""
    record, level = runs.matching.record, found.interval.level
    inputs = record.metric_inputs(metric)
    own, simple = inputs.value, runs.baseline.metric_inputs(metric).value
    with warnings.catch_warnings(action="ignore"):  # Of a precision with no positive answers.
        estimate, baseline, shuffled = own(), simple(), runs.shuffled
        naive = shuffled.metric_inputs(metric).value(np.isin(shuffled.tested, record.tested))
        ours, df = spread(record, design, partial(_pseudo, own))
        theirs = spread(record, design, partial(_pseudo, simple))[0]
        # A caller's function runs whichever way the truth itself scores best.
        falls = inputs.lower_is_better([estimate, baseline])
    if not np.isfinite([estimate, *ours]).all():
        raise ValueError(
            f"{metric.metric.name} has no interval here: it is undefined once a few rows, "
            "groups or periods are left out. Each class needs tested rows in more of them."
        )
    interval = symmetric(estimate, float(ours @ ours), level, "", ", by the jackknife", df=df)
    sign, floor, limits = 2 * falls - 1, 0.0, (-np.inf, metric.metric.bounds.high)
    if metric.metric.is_proportion:
        fewest, each = max(1, scarcest(record, design, metric)[0]), estimate * (1 - estimate)
        trials = min(each / interval.se**2, fewest**2) if each and interval.se else fewest
        found = replace(found, thinning=1)  # That of the loss says little of a rate.
        interval, floor, limits = wilson(interval, trials, df), fewest**-2, (0.0, 1.0)
    interval = replace(interval, high=min(interval.high, limits[1]))
    found = replace(found, naive=naive, baseline=baseline, interval=interval, stretched=False)
    found = replace(found, deviations=ours, df=df, floor=floor, sign=sign, limits=limits)
    gain, variance = sign * (baseline - estimate), found.variance_from(theirs)
    paired, most = symmetric(gain, variance, level, "", "", df=df), limits[1] - limits[0]
    paired = replace(paired, low=max(paired.low, -most), high=min(paired.high, most))
    return replace(found, gain=paired)


def scarcest(record: Record, design: Design, metric: BoundMetric) -> tuple[int, str]:
    """The kind of row that the fewest tested rows or groups hold, and their number."""
    inputs = record.metric_inputs(metric)
    y, answers = inputs.y, inputs.predictions
    kinds = {"a positive": y == 1, "a negative": y == 0}
    kinds |= (
        {"a predicted positive": answers == 1}
        if metric.metric.divides_by_predicted_positives
        else {}
    )
    units = design.units_of(record)
    return min((len(np.unique(units[rows])), kind) for kind, rows in kinds.items())


def _pseudo(measure: Any, blocks: Positions) -> Floats:
    """Each block's pseudo-value, less a constant. For a mean, that is the block's own mean."""
    bundles, number = blocks % _BUNDLES, min(_BUNDLES, blocks.max() + 1)
    return np.array([(1 - number) * measure(bundles != bundle) for bundle in range(number)])
