"""Telling whether a metric ranks rows against one another, as an AUC or a lift does."""

import math
import warnings
from dataclasses import replace

import numpy as np

from foldwise._input.arguments import Floats
from foldwise._scoring.binding import MetricInputs
from foldwise._scoring.measure import Needs

# A power of two, so that no two made-up probabilities are rounded into a tie.
_SHRINKAGE = 1 / 8


def ranks_rows(rows: MetricInputs) -> bool:
    """Whether it reads only the order of the rows' scores, for a target of classes.

    Made-up probabilities are pulled towards a guess. If all are pulled alike, the rows keep
    their order, and a loss changes but such a metric does not. If only the wrong ones are, each
    row keeps its likeliest class, and such a metric changes but an accuracy does not.
    """
    if rows.metric.is_known_to_rank:
        return True
    labels, classes = np.unique(rows.y, return_inverse=True)
    if rows.are_labels or (rows.predictions.ndim == 1 and len(labels) > 2):
        return False
    n_classes = 2 if rows.predictions.ndim == 1 else rows.predictions.shape[1]
    chances = np.random.default_rng(0).dirichlet(np.ones(n_classes), size=len(classes))
    pulled = 1 / n_classes + _SHRINKAGE * (chances - 1 / n_classes)
    is_wrong = chances.argmax(axis=1) != classes

    plain = _value_with(chances, rows)
    if math.isnan(plain):
        return rows.metric.needs is Needs.SCORES
    all_pulled = _value_with(pulled, rows)
    wrong_pulled = _value_with(np.where(is_wrong[:, None], pulled, chances), rows)
    return math.isclose(all_pulled, plain) and not math.isclose(wrong_pulled, plain)


def _value_with(chances: Floats, rows: MetricInputs) -> float:
    """NaN if the metric refuses these probabilities."""
    predictions = chances[:, 1] if rows.predictions.ndim == 1 else chances
    try:
        with warnings.catch_warnings(action="ignore"):
            return replace(rows, y=rows.y.copy(), predictions=predictions).value()
    except Exception:  # If the real rows are at fault, the error comes when they are scored.
        return math.nan
