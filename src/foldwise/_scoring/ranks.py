"""Metrics that rank rows, as an AUC or a lift does: telling them, and giving them ranks."""

import math
import warnings
from dataclasses import replace

import numpy as np

from foldwise._input.arguments import Floats, Positions
from foldwise._scoring.binding import MetricInputs
from foldwise._scoring.measure import Needs

# A probability that is pulled towards a guess keeps at most this share of its distance.
_SHRINKAGE = 1 / 8


def ranks_rows(rows: MetricInputs) -> bool:
    """Whether it reads only the order of the rows' scores. It is tried on made-up ones."""
    if rows.metric.is_known_to_rank:
        return True
    if rows.are_labels or rows.metric.row_losses is not None:
        return False
    return _ranks_by_chances(rows) if rows.is_of_classes else _ranks_by_quantities(rows)


def with_ties_broken(rows: MetricInputs, lots: Positions) -> MetricInputs:
    """For a metric that ranks rows: their ranks, from 0 to 1, with any ties decided by `lots`.

    In a short list, a random order has a higher average precision than a tie has. Without this,
    noise would beat a constant.
    """
    # A caller's function of several classes may need probabilities that add up to 1.
    takes_ranks = rows.predictions.ndim == 1 or rows.metric.is_known_to_rank
    if rows.metric.is_fair_to_ties or not takes_ranks:
        return rows

    def ranked(scores: Floats) -> Floats:
        places = np.lexsort((lots, scores)).argsort()
        return np.asarray((places + 0.5) / len(scores))

    return replace(rows, predictions=np.apply_along_axis(ranked, 0, rows.predictions))


def _ranks_by_chances(rows: MetricInputs) -> bool:
    """Pull some probabilities towards a guess.

    If all are pulled alike, the rows keep their order, and a loss changes but such a metric
    does not. If only the wrong ones are, each row keeps its likeliest class, and such a metric
    changes but an accuracy does not.
    """
    _, classes = np.unique(rows.y, return_inverse=True)
    is_one_column = rows.predictions.ndim == 1
    n_classes = 2 if is_one_column else rows.predictions.shape[1]
    chances = np.random.default_rng(0).dirichlet(np.ones(n_classes), size=len(classes))
    # A correlation would ignore an even pull. Only two probabilities keep their sum if cubed.
    power = 3 if is_one_column else 1
    pulled = 1 / n_classes + _SHRINKAGE * (chances - 1 / n_classes) ** power
    is_wrong = chances.argmax(axis=1) != classes
    plain, all_pulled, wrong_pulled = (
        _value_with(trial[:, 1] if is_one_column else trial, rows)
        for trial in (chances, pulled, np.where(is_wrong[:, None], pulled, chances))
    )
    if math.isnan(plain):
        return rows.metric.needs is Needs.SCORES
    return math.isclose(all_pulled, plain) and not math.isclose(wrong_pulled, plain)


def _ranks_by_quantities(rows: MetricInputs) -> bool:
    """It notices the order of the predictions, and not whether they are far too high or low."""
    y = rows.y.astype(float)
    beyond_every_target = 2 * (1 + np.abs(y).max())
    right_order = y.argsort().argsort()
    random_order = np.random.default_rng(0).permutation(len(y))
    values = []
    for order in (right_order, random_order):
        places = order / len(y)
        in_range, too_high, too_low = (
            _value_with(predictions, rows)
            for predictions in (
                y.min() + np.ptp(y) * places,
                beyond_every_target * (1 + places**2),
                beyond_every_target * (places - 2),
            )
        )
        if not (math.isclose(too_high, in_range) and math.isclose(too_low, in_range)):
            return False
        values.append(in_range)
    return not math.isclose(*values)


def _value_with(predictions: Floats, rows: MetricInputs) -> float:
    """NaN if the metric refuses these predictions."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return replace(rows, y=rows.y.copy(), predictions=predictions.copy()).value()
    except Exception:  # If the real rows are at fault, the error comes when they are scored.
        return math.nan
