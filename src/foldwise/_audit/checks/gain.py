"""Checks of whether the model beats anything simpler."""

from collections.abc import Iterator

import numpy as np

from foldwise._advice import Caution
from foldwise._audit.checks.evidence import Evidence
from foldwise._audit.spec import Question
from foldwise._scoring.measure import Needs


def no_gain(evidence: Evidence) -> Iterator[Caution]:
    gain = evidence.estimates.gain
    description = evidence.description
    if gain.low <= 0:
        verdict = "is worse" if gain.high < 0 else "may be no better"
        yield Caution(
            "no_gain",
            f"The model {verdict} than the baseline, {description.baseline}. Do not quote its "
            f"{description.measure} without the baseline’s.",
        )


def last_known(evidence: Evidence) -> Iterator[Caution]:
    """In a forecast of a quantity, a constant is too easy a baseline."""
    scoring = evidence.scoring
    if evidence.spec.question is not Question.FUTURE or evidence.spec.baseline is not None:
        return
    if not evidence.design.refits:
        return
    if scoring.metric is not None or scoring.loss.needs is not Needs.NUMBERS:
        return
    score = _score_of_last_known(evidence)
    matching = evidence.estimates.matching
    if score < matching.estimate:
        figure = evidence.description.style_beside(matching).figure(score)
        yield Caution(
            "last_known",
            f"Repeating the last known value of the target would score {figure} on these rows, "
            "which beats the model. The gain over a constant says little here.",
        )


def _score_of_last_known(evidence: Evidence) -> float:
    """The figure for repeating each group's latest training target, or else the mean."""
    table = evidence.table
    design = evidence.design
    record = evidence.fits.matching
    loss = evidence.scoring.loss
    groups = np.zeros(len(table.y)) if table.groups is None else table.groups
    y = table.y.set_axis(groups)

    guesses = []
    for train, test in design.cv.split(table.X, groups=design.structure):
        known = y.iloc[train]
        latest = known.groupby(level=0).last()
        guesses.append(latest.reindex(y.index[test], fill_value=known.mean()))
    losses = loss.of_predictions(y.to_numpy(float)[record.tested], np.concatenate(guesses))
    risk = np.average(losses, weights=record.weights)
    return float(np.sqrt(risk) if loss.reported_as_root else risk)
