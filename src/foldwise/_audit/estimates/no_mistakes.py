"""The allowance for a loss on probabilities, when no tested row was misclassified."""

import math
from collections.abc import Iterator

import numpy as np

from foldwise._audit.estimates.figures import Allowance, Reason
from foldwise._audit.estimates.findings import Findings
from foldwise._audit.estimates.reading import MeanLoss
from foldwise._audit.estimates.shapes import count_trials
from foldwise._input.arguments import Floats, Positions
from foldwise._scoring.measure import Output


def no_mistakes(findings: Findings) -> Iterator[Allowance]:
    """Every loss is then small, and their scatter says nothing of the mistakes to come.

    Those may have any chance that the sample could easily have missed.
    """
    model = findings.model.whole
    baseline = findings.baseline.whole
    if not isinstance(model, MeanLoss) or not _keeps_probabilities(model):
        return
    observed, chances = _classes_and_chances(model)
    if (chances.argmax(axis=1) != observed).any():
        return
    assert isinstance(baseline, MeanLoss)

    units = count_trials(model, None, findings.design).if_unknown
    tail = (1 - findings.interval.level) / 2
    missed = 1 - tail ** (1 / units)
    rise = missed * _cost_of_a_mistake(model)
    reach = model.value + rise - findings.interval.high
    if reach <= 0:
        return
    # The same rows would cost the baseline too, and perhaps more.
    rise_of_baseline = missed * _cost_of_a_mistake(baseline)
    excess = math.inf if math.isinf(rise) else rise - rise_of_baseline
    reason = Reason.NO_MISTAKES
    yield Allowance(reason=reason, is_better=False, reach=reach, of_gain=max(0.0, excess))
    yield Allowance(reason=reason, is_better=True, reach=0.0, of_gain=max(0.0, -excess))


def _keeps_probabilities(reading: MeanLoss) -> bool:
    return reading.record.output in (Output.PROBABILITIES, Output.CLASS_PROBABILITIES)


def _classes_and_chances(reading: MeanLoss) -> tuple[Positions, Floats]:
    """For the rows of any weight: their classes' numbers, and a column for each class."""
    record = reading.record
    classes = np.unique(record.y)
    counts = reading.weights > 0
    observed = classes.searchsorted(record.y[record.tested])
    chances = record.outputs.probabilities(tuple(classes.tolist()))
    return observed[counts], chances[counts]


def _cost_of_a_mistake(reading: MeanLoss) -> float:
    """The median loss, were each row of the likeliest class that it is not of."""
    observed, chances = _classes_and_chances(reading)
    is_observed = np.arange(chances.shape[1]) == observed[:, None]
    rival = np.where(is_observed, -1, chances).argmax(axis=1)
    losses = reading.loss.of_probabilities(rival, chances)["loss"]
    return float(np.median(np.where(losses >= reading.loss.clipped_at, np.inf, losses)))
