"""Choosing the loss that a model is run under, and any metric that is reported in its place."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldwise._audit.finished import thawed
from foldwise._audit.setting import Setting
from foldwise._engine.problem import read_problem
from foldwise._input.estimators import is_regression
from foldwise._scoring.binding import BoundMetric, bind_metric
from foldwise._scoring.losses import ZERO_ONE, Loss, find_loss
from foldwise._scoring.measure import Measure, Needs, Output
from foldwise._scoring.metrics import Metric, find_metric
from foldwise._scoring.models import default_loss, has_only_margins


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """How one model's held-out predictions are scored."""

    loss: Loss
    metric: BoundMetric | None

    @property
    def reported(self) -> Measure:
        """What the report's figures measure."""
        return self.loss if self.metric is None else self.metric.metric

    @property
    def gives_probabilities_unasked(self) -> bool:
        """Whether a function gets probabilities, though it may have been meant for classes."""
        if self.metric is None or self.metric.metric.needs is not Needs.ANYTHING:
            return False
        return self.loss.needs is Needs.PROBABILITIES and len(self.metric.classes) == 2


def choose_scoring(estimator: Any, setting: Setting) -> Scoring:
    """The caller's loss and metric, or the default loss, checked against the estimator."""
    spec = setting.spec
    metric = find_metric(spec.metric) if spec.metric else None
    asked = spec.loss or default_loss(estimator, rivals=setting.models, metric=metric)
    if metric is not None and not spec.loss:
        reads_answers = metric.needs in (Needs.CLASSES, Needs.ANSWERS)
        if reads_answers and classes_lacking(estimator, setting):
            asked = ZERO_ONE  # Probabilities are kept only for the table's own classes.
        if spec.baseline_estimator is not None:
            asked = _serving_baseline(find_loss(asked), metric, setting)
    problem = read_problem(estimator, setting.table.X, setting.table.y, loss=asked)
    loss = problem.loss
    if problem.output is Output.MARGINS:  # The baseline needs scores to set beside them.
        loss = replace(loss, keeps_scores=True)
    if metric is None:
        return Scoring(loss=loss, metric=None)
    bound = bind_metric(
        metric,
        y=problem.rows.y,
        output=problem.output,
        positive=spec.positive,
        threshold=spec.threshold,
    )
    return Scoring(loss=loss, metric=bound)


def classes_lacking(model: Any, setting: Setting) -> list[Any]:
    """The classes that a finished model was fitted to, and that the table has no row of."""
    if setting.design.refits or not hasattr(model, "classes_"):
        return []
    present = setting.table.y.drop_duplicates().tolist()
    return [label for label in np.asarray(model.classes_).tolist() if label not in present]


def _serving_baseline(loss: Loss, metric: Metric, setting: Setting) -> Loss:
    """The loss behind a metric must suit the caller's baseline too. Errors never name it."""
    baseline = setting.spec.baseline_estimator
    if is_regression(baseline) and loss.needs is not Needs.NUMBERS:
        fault = "is a regressor. Use a classifier, or give its predictions as a column"
    elif loss.needs is not Needs.PROBABILITIES or hasattr(baseline, "predict_proba"):
        return loss
    elif metric.needs in (Needs.CLASSES, Needs.ANSWERS):
        fault = "has no predict_proba. Pass loss='zero_one', to compare their predicted classes"
    elif _margins_serve(metric, setting) and has_only_margins(baseline):
        return replace(ZERO_ONE, keeps_scores=True)
    else:
        fault = "has no predict_proba. Wrap it in CalibratedClassifierCV"
    raise ValueError(
        f"The baseline's {metric.label} cannot be set beside the model's, because this "
        f"{type(thawed(baseline)).__name__} {fault}."
    )


def _margins_serve(metric: Metric, setting: Setting) -> bool:
    return metric.needs is Needs.SCORES and setting.table.y.nunique() == 2
