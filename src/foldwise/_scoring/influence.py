"""Influence values: each row's part in a metric's sampling error.

A row's value is its weight times the metric's derivative in that weight. The values sum to
zero, and to first order the metric varies as their sum would. So they stand in for a mean's
``(loss − mean) / n`` in any formula for a variance.
"""

from collections.abc import Callable
from itertools import permutations
from typing import TypeAlias

import numpy as np

from foldwise._input.arguments import Array, Floats

InfluenceFunction: TypeAlias = Callable[[Array, Array, Floats], Floats]
"""From the targets, the predictions and the weights."""


def of_mean(values: Floats, weights: Floats) -> Floats:
    """``w · (value − mean) / Σ w``."""
    mean = np.average(values, weights=weights)
    return np.asarray(weights * (values - mean) / weights.sum())


def of_auc(y: Array, scores: Floats, weights: Floats) -> Floats:
    """From the placements of DeLong and others (1988)."""
    _, values = _auc_with_values(y, scores, weights)
    return values


def _auc_with_values(y: Array, scores: Floats, weights: Floats) -> tuple[float, Floats]:
    """The AUC is the mean placement of either class.

    A positive's placement is the share of negatives that it outscores, and a negative's is the
    share of positives that outscore it. A tie counts half.
    """
    _, rank = np.unique(scores, return_inverse=True)
    positives = np.bincount(rank, weights * y)
    negatives = np.bincount(rank, weights * (1 - y))
    negatives_below = (negatives.cumsum() - negatives / 2) / negatives.sum()
    positives_above = 1 - (positives.cumsum() - positives / 2) / positives.sum()
    from_positives = of_mean(negatives_below[rank], weights * y)
    from_negatives = of_mean(positives_above[rank], weights * (1 - y))
    auc = float(negatives_below @ positives / positives.sum())
    return auc, from_positives + from_negatives


def of_mean_auc(
    y: Array, scores: Floats, weights: Floats, *, in_pairs: bool, by_prevalence: bool
) -> Floats:
    """For the mean AUC of each class against the rest or, `in_pairs`, against each other one.

    A mean `by_prevalence` weights each AUC by the share of its class, or of its pair. A row
    then moves those shares too.
    """
    labels, classes = np.unique(y, return_inverse=True)
    if scores.ndim == 1:
        return of_auc(classes, scores, weights)
    each = range(len(labels))
    contests = permutations(each, 2) if in_pairs else ((own,) for own in each)

    values = np.zeros(len(y))
    total = 0.0
    for contest in contests:
        own = contest[0]
        is_member = np.isin(classes, contest)
        rows = np.flatnonzero(is_member) if in_pairs else slice(None)
        auc, within = _auc_with_values(classes[rows] == own, scores[rows, own], weights[rows])
        share = np.average(is_member, weights=weights) if by_prevalence else 1.0
        values[rows] += share * within
        if by_prevalence:
            values += auc * of_mean(is_member.astype(float), weights)
        total += share
    return values / total


def of_average_precision(y: Array, scores: Floats, weights: Floats) -> Floats:
    """Average precision is the positives' mean of the precision at their own scores.

    A row moves it as one of those positives, and through the precision at every lower score.
    """
    _, rank = np.unique(-scores, return_inverse=True)
    positives = np.bincount(rank, weights * y)
    flagged = np.bincount(rank, weights).cumsum()
    flagged[flagged == 0] = np.inf  # Rows of no weight, above all the others.
    precision = positives.cumsum() / flagged

    def from_here_down(values: Floats) -> Floats:
        return values[::-1].cumsum()[::-1][rank]

    through_precisions = y * from_here_down(positives / flagged)
    through_precisions -= from_here_down(positives * precision / flagged)
    as_a_positive = of_mean(precision[rank], weights * y)
    return np.asarray(as_a_positive + weights * through_precisions / positives.sum())


def of_r2(y: Array, predictions: Floats, weights: Floats) -> Floats:
    """R² is one minus a ratio of two means, so the delta method gives its values."""
    errors = (y - predictions) ** 2.0
    spreads = (y - np.average(y, weights=weights)) ** 2
    variance = np.average(spreads, weights=weights)
    unexplained = np.average(errors, weights=weights) / variance
    return np.asarray(of_mean(unexplained * spreads - errors, weights) / variance)


def one_against_the_rest(
    function: InfluenceFunction, y: Array, scores: Floats, weights: Floats
) -> Floats:
    """Given a column of scores for each class, take the mean of the classes' values."""
    if scores.ndim == 1:
        return function(y, scores, weights)
    by_class = [
        function((y == label).astype(int), column, weights)
        for label, column in zip(np.unique(y), scores.T, strict=True)
    ]
    return np.asarray(np.mean(by_class, axis=0))
