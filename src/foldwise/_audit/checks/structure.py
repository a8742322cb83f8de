"""Checks of whether the question allows for all the structure that the caller named."""

from collections.abc import Iterator

import numpy as np

from foldwise._advice import Caution
from foldwise._audit.checks.evidence import Evidence
from foldwise._audit.spec import Question

_MANY_NEWCOMERS = 0.25


def groups_ignored(evidence: Evidence) -> Iterator[Caution]:
    groups = evidence.table.groups
    question = evidence.spec.question
    if not evidence.design.refits:  # Its interval counts any groups that are named.
        return
    if groups is not None and question in (Question.SAME_POPULATION, Question.NEW_PLACES):
        yield Caution(
            "groups_ignored",
            f"The split ignores “{groups.name}”, so a group can be on both sides of it. If the "
            "model will meet other groups, pass predict='new_groups'.",
        )


def times_ignored(evidence: Evidence) -> Iterator[Caution]:
    times = evidence.table.times
    question = evidence.spec.question
    if times is not None and not question.looks_ahead:
        forward = Question.FUTURE_NEW_GROUPS if question.holds_out_groups else Question.FUTURE
        yield Caution(
            "times_ignored",
            f"The split ignores “{times.name}”, so the estimate is for the period that the "
            f"data span. If the model will meet later rows, pass predict='{forward.value}'.",
        )


def places_ignored(evidence: Evidence) -> Iterator[Caution]:
    if evidence.table.coords is not None and evidence.spec.question is not Question.NEW_PLACES:
        yield Caution(
            "places_ignored",
            "The split ignores the coordinates. For new areas, pass predict='new_places'.",
        )


def newcomers(evidence: Evidence) -> Iterator[Caution]:
    """The question is about the same groups, but many first appear in a test period."""
    groups = evidence.table.groups
    times = evidence.table.times
    if groups is None or times is None or evidence.spec.question is not Question.FUTURE:
        return
    if not evidence.design.refits:
        return
    record = evidence.fits.matching
    group_arrives = times.groupby(groups.to_numpy()).transform("min").iloc[record.tested]
    period_begins = times.iloc[record.tested].groupby(record.split_numbers).transform("min")
    share = np.mean(group_arrives.array >= period_begins.array)
    if share > _MANY_NEWCOMERS:
        yield Caution(
            "newcomers",
            f"{share:.0%} of the tested rows are from groups that the model had not met. The "
            "estimate is for that mix of known and new groups.",
        )
