"""Checks of the groups and the classes."""

from collections.abc import Iterator

import numpy as np

from foldwise._advice import Caution
from foldwise._audit.checks.evidence import Evidence
from foldwise._input.estimators import is_classification

ENOUGH_OF_A_CLASS = 5
_MOSTLY_SINGLE = 0.9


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


def rare_labels(evidence: Evidence) -> list[str]:
    """The classes that have only a few rows, in order."""
    if not is_classification(evidence.estimator):
        return []
    counts = evidence.table.y.value_counts()
    return sorted(map(str, counts.index[counts.between(1, ENOUGH_OF_A_CLASS - 1)]))


def rare_classes(evidence: Evidence) -> Iterator[Caution]:
    if not evidence.design.refits:
        return
    rare = rare_labels(evidence)
    if rare:
        example = rare[0]
        yield Caution(
            "rare_classes",
            f"{len(rare)} class(es), such as “{example}”, have fewer than {ENOUGH_OF_A_CLASS} "
            "rows. A model that was trained without one cannot predict it, at great cost in "
            "log loss.",
        )
