"""The baseline that a model has to beat."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier, DummyRegressor

from foldwise._audit.best_class import always_answering, best_class
from foldwise._audit.finished import Finished, thawed
from foldwise._audit.forecasts import (
    GivenClass,
    GivenQuantity,
    class_forecast_by,
    read_forecast,
)
from foldwise._audit.scoring import Scoring
from foldwise._audit.setting import Setting
from foldwise._input.arguments import Array, Floats, Positions
from foldwise._input.estimators import is_classification
from foldwise._input.headings import Headings
from foldwise._scoring.binding import BoundMetric, MetricInputs, bind_metric
from foldwise._scoring.losses import Constant, Loss
from foldwise._scoring.measure import Needs, Output
from foldwise._scoring.metrics import METRICS
from foldwise._scoring.models import read_loss

# On more rows than this, constants are first tried on this many quantiles of the target, and
# only the best few on every row.
_SCREENING_ROWS = 2000
_FINALISTS = 5


@dataclass(frozen=True, kw_only=True)
class Baseline:
    estimator: Any
    name: str
    """What a sentence calls it."""
    features: Callable[[Positions], pd.DataFrame] | None = None
    """Given the tested rows, what it takes in place of the model's features, if anything."""
    learns: bool = False
    """Whether it is fitted to the features, and so may be as unstable as the model."""
    is_of_probabilities: bool = False
    """Whether it is a column that holds the probability of one class."""
    picks_a_class: bool = False
    """Whether it gives every row the one class that does best on its training rows."""

    @property
    def predicts_mean(self) -> bool:
        """Whether it gives every row the training rows' mean, or their classes' shares."""
        return getattr(self.estimator, "strategy", None) in ("prior", "mean")


def choose_baseline(model: Any, scoring: Scoring, setting: Setting) -> Baseline:
    """The caller's estimator or column, or else the constant that does best by the score."""
    given = setting.spec.baseline
    if isinstance(given, str):
        return _column(given, model, scoring, setting)
    loss = scoring.loss
    refits = setting.design.refits
    if given is not None:
        read_loss(loss, given)  # Raises if it cannot give what the loss needs.
        estimator = given if refits else Finished(thawed(given))
        strategy = getattr(estimator, "strategy", None)
        counts_classes = loss.needs is Needs.CLASSES
        return Baseline(
            estimator=estimator,
            name=type(thawed(given)).__name__,
            learns=not isinstance(given, DummyClassifier | DummyRegressor),
            picks_a_class=strategy == "most_frequent"
            or (strategy == "prior" and counts_classes),
        )
    label = best_class(model, scoring, setting)
    if label is not None:
        return _always_predicting(f"“{label}”", always_answering(label, model, setting.table))
    constant = _best_constant(model, scoring)
    return constant if refits else replace(constant, name=f"{constant.name} of these rows")


def _column(name: str, model: Any, scoring: Scoring, setting: Setting) -> Baseline:
    column = setting.column("baseline", name)
    y = setting.table.y
    headings = Headings(setting.frame)
    if headings.locate("baseline", name) == headings.locate("target", y.name):
        raise ValueError(
            f"baseline names {name!r}, which is the target. Name a column that was known at "
            "the moment of prediction, such as the last value before it."
        )
    of_classes = is_classification(model) or scoring.loss.needs is Needs.CLASSES
    classes = np.unique(y.to_numpy()) if of_classes else None
    positive = scoring.metric.positive if scoring.metric else None
    if positive is None and classes is not None and len(classes) == 2:
        positive = bind_metric("sensitivity", y=y.to_numpy(), output=Output.LABELS).positive
    title = f"the column “{name}”"
    is_of_probabilities = (
        classes is not None and len(classes) == 2 and not column.dropna().isin(classes).all()
    )
    if is_of_probabilities:
        positive = class_forecast_by(column, y, positive)
        title += f", read as the probability of “{positive}”"
    return Baseline(
        estimator=GivenQuantity() if classes is None else GivenClass(classes),
        name=title,
        is_of_probabilities=is_of_probabilities,
        features=partial(read_forecast, column, classes=classes, positive=positive),
    )


def _best_constant(model: Any, scoring: Scoring) -> Baseline:
    metric = scoring.metric
    # The mean is best by R², but a caller's metric may favour any quantile.
    if metric and not metric.classes and metric.metric.name not in METRICS:
        search = BestConstant(partial(_risks_by_metric, metric), classifier=False)
        return _always_predicting("the best constant", search)
    loss = scoring.loss
    match loss.best_constant:
        case Constant.MEAN:
            return _always_predicting("the mean", DummyRegressor())
        case Constant.MEDIAN:
            return _always_predicting("the median", DummyRegressor(strategy="median"))
        case Constant.COMMONEST_CLASS:
            commonest = _always_predicting("the commonest class", DummyClassifier())
            return replace(commonest, picks_a_class=True)
        case Constant.CLASS_SHARES:
            return _always_predicting("the classes’ shares", DummyClassifier())
        case Constant.UNKNOWN:
            search = BestConstant(
                partial(_risks_by_loss, loss), classifier=is_classification(model)
            )
            best = _always_predicting("the best constant", search)
            return replace(best, picks_a_class=search.classifier)


def _always_predicting(constant: str, estimator: Any) -> Baseline:
    return Baseline(estimator=estimator, name=f"always predicting {constant}")


class BestConstant(BaseEstimator):  # type: ignore[misc]
    """For a caller's own score: tries every class, or else the mean and the percentiles."""

    def __init__(self, risks: Callable[[Array, Array, Any], Floats], classifier: bool) -> None:
        self.risks = risks
        self.classifier = classifier

    def fit(self, X: Any, y: Array, sample_weight: Any = None) -> Self:
        if self.classifier or y.dtype.kind not in "iuf":
            candidates = np.unique(y)
        else:
            candidates = self._quantities(y, sample_weight)
        self.constant_ = self._best_first(candidates, y, sample_weight)[0]
        return self

    def predict(self, X: Any) -> Array:
        return np.full(len(X), self.constant_)

    def _quantities(self, y: Array, weights: Any) -> Array:
        percentiles = np.unique(np.percentile(y, range(101), method="nearest"))
        if len(y) > _SCREENING_ROWS:
            levels = (np.arange(_SCREENING_ROWS) + 0.5) / _SCREENING_ROWS
            order = y.argsort()
            totals = np.cumsum(np.ones(len(y)) if weights is None else weights[order])
            quantiles = y[order[totals.searchsorted(levels * totals[-1])]]
            equal = None if weights is None else np.ones(_SCREENING_ROWS)
            percentiles = self._best_first(percentiles, quantiles, equal)[:_FINALISTS]
        return np.unique([*percentiles, np.average(y, weights=weights)])

    def _best_first(self, candidates: Array, y: Array, weights: Any) -> Array:
        # The function may be undefined at some candidates, as a logarithm is at zero.
        with np.errstate(all="ignore"):
            risks = self.risks(candidates, y, weights)
        order = np.where(np.isfinite(risks), risks, np.inf).argsort(kind="stable")
        return np.asarray(candidates[order])


def _risks_by_loss(loss: Loss, constants: Array, y: Array, weights: Any) -> Floats:
    losses = (loss.of_predictions(y, np.full(len(y), constant)) for constant in constants)
    return np.array([np.average(each, weights=weights) for each in losses])


def _risks_by_metric(metric: BoundMetric, constants: Array, y: Array, weights: Any) -> Floats:
    """Lower is better. NaN where the metric refuses a constant, as a deviance does zero."""
    inputs = MetricInputs(metric=metric.metric, y=y, predictions=y, weights=weights)
    sign = 1 if inputs.lower_is_better() else -1
    if metric.metric.scores_columns:
        targets, columns = np.broadcast_arrays(y[:, None], constants.astype(float))
        each: Floats = metric.metric.function(
            targets, columns, sample_weight=weights, multioutput="raw_values"
        )
        return sign * each
    risks = np.full(len(constants), np.nan)
    for index, constant in enumerate(constants):
        predictions = np.full(len(y), constant, dtype=float)
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            risks[index] = sign * replace(inputs, y=y.copy(), predictions=predictions).value()
    return risks
