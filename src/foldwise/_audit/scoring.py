"""Choosing the loss that a model is run under, and any metric that is reported in its place."""

from dataclasses import dataclass, replace
from typing import Any

from foldwise._audit.setting import Setting
from foldwise._engine.problem import read_problem
from foldwise._scoring.binding import BoundMetric, bind_metric
from foldwise._scoring.losses import Loss
from foldwise._scoring.measure import Measure, Output
from foldwise._scoring.metrics import find_metric
from foldwise._scoring.models import default_loss


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """How one model's held-out predictions are scored."""

    loss: Loss
    metric: BoundMetric | None

    @property
    def reported(self) -> Measure:
        """What the report's figures measure."""
        return self.loss if self.metric is None else self.metric.metric


def choose_scoring(estimator: Any, setting: Setting) -> Scoring:
    """The caller's loss and metric, or the default loss, checked against the estimator."""
    spec = setting.spec
    metric = find_metric(spec.metric) if spec.metric else None
    asked = spec.loss or default_loss(estimator, rivals=setting.models, metric=metric)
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
