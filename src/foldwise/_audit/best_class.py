"""The constant to beat under a metric of predicted classes. It need not be the commonest."""

import math
import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyRegressor

from foldwise._audit.scoring import Scoring
from foldwise._audit.setting import Setting
from foldwise._input.arguments import Array, Floats
from foldwise._input.estimators import is_classification, is_regression
from foldwise._input.table import Table
from foldwise._scoring.binding import BoundMetric
from foldwise._scoring.measure import MOST_CLASSES_KEPT, Needs, Output
from foldwise._scoring.outputs import Outputs


def best_class(model: Any, scoring: Scoring, setting: Setting) -> Any:
    """The class that does best as every row's answer, or None if the metric favours none."""
    metric = scoring.metric
    if metric is None or not _reads_classes(model, scoring, metric):
        return None
    table = setting.table
    if setting.copies is not None:
        table = table.take(np.flatnonzero(setting.copies.is_scored))
    counts = table.y.value_counts()  # A categorical's include those of no rows.
    commonest_first = counts[counts > 0].index[:MOST_CLASSES_KEPT].tolist()
    costs = np.array([_cost(label, metric, table) for label in commonest_first])
    is_best = np.isclose(costs, costs.min(), atol=0)
    return None if is_best.all() else commonest_first[is_best.argmax()]


def always_answering(label: Any, model: Any, table: Table) -> Any:
    """An estimator that gives `label` to every row, in the form that `model` gives its own."""
    if is_classification(model):
        return OneClass(label, np.unique(table.y.to_numpy()))
    return DummyRegressor(strategy="constant", constant=float(label))


def _reads_classes(model: Any, scoring: Scoring, metric: BoundMetric) -> bool:
    if metric.metric.rate_within_class is not None:  # A constant could make it perfect.
        return False
    if is_regression(model):  # Its numbers are cut into classes only for such as F1.
        return metric.metric.needs is Needs.CLASSES
    if not is_classification(model):
        return False
    if metric.metric.needs is Needs.ANYTHING:
        return not scoring.gives_probabilities_unasked
    return metric.metric.needs in (Needs.CLASSES, Needs.ANSWERS)


def _cost(label: Any, metric: BoundMetric, table: Table) -> float:
    """The figure for always answering `label`, signed so that lower is better."""
    y = table.y.to_numpy()
    answers = np.repeat(y[y == label][:1], len(y))
    outputs = Outputs(kind=Output.LABELS, predictions=answers, answers=None, scores=None)
    weights = None if table.weights is None else table.weights.to_numpy()
    rows = metric.inputs(y, outputs, weights)
    with warnings.catch_warnings(action="ignore"):  # Of a precision with no positives.
        sign = 1 if rows.lower_is_better() else -1
        try:
            cost = sign * rows.value()
        except (ArithmeticError, ValueError):  # The caller never asked for this constant.
            return math.inf
    return cost if math.isfinite(cost) else math.inf


class OneClass(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Is certain of `label`, even if its training rows lack that class."""

    def __init__(self, label: Any, classes: Array) -> None:
        self.label = label
        self.classes = classes

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_ = self.classes
        return self

    def predict(self, X: Any) -> Array:
        return np.repeat(self.classes[self.classes == self.label], len(X))

    def predict_proba(self, X: Any) -> Floats:
        return np.tile(self.classes == self.label, (len(X), 1)).astype(float)
