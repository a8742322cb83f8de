"""Checks of whether enough independent things were tested."""

from collections.abc import Iterator

import numpy as np

from foldwise._advice import Caution
from foldwise._audit.checks.evidence import Evidence
from foldwise._audit.designs.base import BATCHES, Unit
from foldwise._audit.estimates.of_metric import scarcest_outcome
from foldwise._input.estimators import is_classification

# With fewer than this the interval is rough. With more it may still be: see the other checks.
ENOUGH = {
    Unit.ROWS: 200,
    Unit.GROUPS: 30,
    Unit.SQUARES: 20,
    Unit.CLUSTERS: 15,
    Unit.PERIODS: BATCHES,
    Unit.TIMES: BATCHES,
}
_ENOUGH_TESTED = 100
_ENOUGH_OF_AN_OUTCOME = 20
_ENOUGH_OF_A_CLASS = 5
_ENOUGH_EFFECTIVE_GROUPS = 10
_MOSTLY_SINGLE = 0.9


def few_units(evidence: Evidence) -> Iterator[Caution]:
    for unit, number in evidence.design.units.items():
        if number < ENOUGH[unit]:
            yield Caution(
                "few_units",
                f"There are only {number} {unit.value}. With so few {unit.value} (under "
                f"{ENOUGH[unit]}) the interval is rough, and may cover less often than it "
                "claims.",
            )


def few_positives(evidence: Evidence) -> Iterator[Caution]:
    metric = evidence.scoring.metric
    if metric is None or not metric.metric.compares_two_classes:
        return
    outcome = scarcest_outcome(evidence.fits.matching, metric, evidence.design)
    if outcome.units < _ENOUGH_OF_AN_OUTCOME:
        unit = Unit.GROUPS if Unit.GROUPS in evidence.design.units else Unit.ROWS
        yield Caution(
            "few_positives",
            f"Only {outcome.units} of the tested {unit.value} hold {outcome.name}. With under "
            f"{_ENOUGH_OF_AN_OUTCOME}, the interval for the {evidence.description.measure} is "
            "rough, and may cover less often than it claims.",
        )


def few_tested(evidence: Evidence) -> Iterator[Caution]:
    rows = len(evidence.table.y)
    tested = len(evidence.fits.matching.tested)
    if tested < min(_ENOUGH_TESTED, rows / 4):
        yield Caution(
            "few_tested",
            f"The test periods hold only {tested} of the {rows:,} rows, so the interval is "
            "rough. The records may thin out towards the end, or a long gap leave few to test.",
        )


def unequal_groups(evidence: Evidence) -> Iterator[Caution]:
    groups = evidence.table.groups
    if groups is None or not evidence.spec.question.holds_out_groups:
        return
    shares = groups.value_counts(normalize=True)
    effective_groups = 1 / (shares**2).sum()
    if effective_groups < min(_ENOUGH_EFFECTIVE_GROUPS, len(shares) / 2):
        yield Caution(
            "unequal_groups",
            f"The groups are very unequal: the largest has {shares.max():.0%} of the rows. The "
            "estimate is mostly about a few groups, and the interval may be too narrow.",
        )


def single_rows(evidence: Evidence) -> Iterator[Caution]:
    groups = evidence.table.groups
    if groups is None or not evidence.spec.question.holds_out_groups:
        return
    share = np.mean(groups.value_counts() == 1)
    if share > _MOSTLY_SINGLE:
        yield Caution(
            "single_rows",
            f"{share:.0%} of the groups (“{groups.name}”) have one row, so holding them out is "
            "little more than shuffling. If the label joins two things, such as rater and "
            "item, both are still on each side of the split. Name the one that will be new.",
        )


def rare_classes(evidence: Evidence) -> Iterator[Caution]:
    if not (is_classification(evidence.estimator) and evidence.design.refits):
        return
    counts = evidence.table.y.value_counts()
    rare = counts.index[counts.between(1, _ENOUGH_OF_A_CLASS - 1)]
    if len(rare):
        example = min(map(str, rare))
        yield Caution(
            "rare_classes",
            f"{len(rare)} class(es), such as “{example}”, have fewer than {_ENOUGH_OF_A_CLASS} "
            "rows. A model that was trained without one cannot predict it, at great cost in "
            "log loss.",
        )


def unequal_weights(evidence: Evidence) -> Iterator[Caution]:
    record = evidence.fits.matching
    if record.weights is None:
        return
    weights = np.bincount(record.tested, record.weights)
    effective_rows = weights.sum() ** 2 / (weights @ weights)
    if effective_rows < min(_ENOUGH_TESTED, np.count_nonzero(weights) / 2):
        yield Caution(
            "unequal_weights",
            "The weights are so unequal that the tested rows count as about "
            f"{effective_rows:.0f}. The interval is rough, and may cover less often than it "
            "claims.",
        )
