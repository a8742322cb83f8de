"""What an audit was of, in the words that its sentences and intervals share."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from foldwise._audit import words
from foldwise._audit.baselines import Baseline
from foldwise._audit.designs.base import Wording
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.estimates.reader import reader_for
from foldwise._audit.estimates.reading import MetricWithinSplits
from foldwise._audit.fits import Fits
from foldwise._audit.scoring import Scoring
from foldwise._audit.setting import Setting
from foldwise._audit.spec import Question
from foldwise._inference.interval import Interval
from foldwise._inference.over_units import OverUnits
from foldwise._scoring.measure import Needs, Output


@dataclass(frozen=True, kw_only=True)
class Description:
    """Plain values only, so that a report can be pickled whatever its loss and model were."""

    question: Question
    refits: bool
    """Whether the model was fitted at all, and so has a figure from random folds."""
    design: Wording
    target: str
    measure: str
    """The name of the figures, such as "RMSE"."""
    as_percentage: bool
    positive: Any
    """The class to be detected, if the metric has one."""
    threshold: float | None
    """None unless the metric cuts scores at one."""
    weights: str | None
    """The name of any column of weights."""
    baseline: str
    rows_compared: int | None
    """If the baseline needs a previous value, the number of rows that have one."""
    rows: int
    units: int
    """The number of the scarcest thing that the interval treats as independent."""
    seed: int | None
    caveats: tuple[str, ...] = ()
    """Sentences for any advice that changes what the figures mean."""

    def style_beside(self, interval: words.AnyInterval) -> words.FigureStyle:
        """How to write this audit's figures, to the precision that the interval needs."""
        return words.FigureStyle(beside=interval, as_percentage=self.as_percentage)

    def label_estimate(self, estimates: Estimates) -> Interval:
        """The model's interval, with its target and method named."""
        return estimates.matching.labelled(target=self._aim, method=self.design.method)

    def label_gain(self, estimates: Estimates) -> Interval:
        """The gain's interval, with its target and method named."""
        baseline = f"the baseline’s {self.measure}"
        if estimates.lower_is_better:
            target = f"{baseline} minus {self._aim}"
        else:
            target = f"{self._aim} minus {baseline}"
        return estimates.gain.labelled(target=target, method=f"paired {self.design.method}")

    @property
    def _aim(self) -> str:
        return f"the {self.measure} of {self.design.model}, on {self.design.rows}"


def describe(
    setting: Setting, scoring: Scoring, baseline: Baseline, fits: Fits, estimates: Estimates
) -> Description:
    table = setting.table
    metric = scoring.metric
    design = setting.design.wording(
        tested_rows=len(fits.matching.tested), stratified=setting.stratified
    )
    limits = [design.limits, *_further_limits(setting, scoring, fits, estimates)]
    # A unit of no weight is in the design, but not in the interval.
    counted = [len(s.units) for s in estimates.scores.sources if isinstance(s, OverUnits)]
    compared = fits.where_compared(fits.matching)
    return Description(
        question=setting.spec.question,
        refits=setting.design.refits,
        design=replace(design, limits=" ".join(limits)),
        target=str(table.y.name),
        measure=scoring.reported.label,
        as_percentage=scoring.reported.shown_as_percentage,
        positive=metric.positive if metric else None,
        threshold=metric.threshold if metric and metric.cuts(fits.matching.outputs) else None,
        weights=None if table.weights is None else str(table.weights.name),
        baseline=_name_of(baseline, scoring, fits, setting.spec.threshold),
        rows_compared=None if fits.compared is None else len(compared.tested),
        rows=len(table.y),
        units=min([*setting.design.units.values(), *counted]),
        seed=setting.spec.seed,
    )


def _of_splits_compared(reading: MetricWithinSplits, measure: str) -> Iterator[str]:
    splits = reading.record.test_sizes.size
    if reading.splits_compared < splits:
        yield (
            f"The {measure} compares rows within a test set, and so rests on the "
            f"{reading.splits_compared:,} of the {splits:,} that hold {reading.requirement}."
        )
    if not reading.rows.metric.is_fair_to_ties:
        yield (
            f"The {measure} is a mean of the test sets’ own, and small sets can raise it, so "
            "read it beside the baseline’s."
        )


def _name_of(baseline: Baseline, scoring: Scoring, fits: Fits, threshold: float) -> str:
    """A model may have a threshold of its own, which a column of probabilities cannot share."""
    takes_classes = scoring.reported.needs in (Needs.CLASSES, Needs.ANSWERS)
    if baseline.is_of_probabilities and (
        takes_classes or fits.baseline.output is Output.LABELS
    ):
        return f"{baseline.name} and cut at {threshold:g}"
    return baseline.name


def _further_limits(
    setting: Setting, scoring: Scoring, fits: Fits, estimates: Estimates
) -> Iterator[str]:
    """Sentences on the rows that do not count, and on those that the sample may lack."""
    if setting.copies is not None:
        yield setting.copies.sentence(refits=setting.design.refits)
    weights = setting.table.weights
    if weights is not None and not weights.all():
        yield f"Only {(weights > 0).sum():,} of the rows have any weight."
    if scoring.gives_probabilities_unasked:
        yield f"The {scoring.reported.label} is of the model’s probabilities, not its classes."
    reader = reader_for(fits.matching, scoring, setting.design)
    if reader.split_of_row is not None:
        reading = reader.read(fits.matching)
        assert isinstance(reading, MetricWithinSplits)
        yield from _of_splits_compared(reading, scoring.reported.label)
    if reader.batch_of_row is not None:
        yield (
            f"The {scoring.reported.label} measures each stretch of time from its own mean, so "
            "it gives no credit for following the level from one stretch to the next."
        )
    # A sample that lacks such a row may show no sign of a long tail.
    interval = estimates.matching
    worse_end = interval.high if estimates.lower_is_better else interval.low
    if estimates.feels_rare_errors and math.isfinite(worse_end):
        side = "above" if estimates.lower_is_better else "below"
        yield (
            "Rare errors far larger than any seen could put the "
            f"{scoring.reported.label} {side} the interval."
        )
