"""The metrics: each scores many rows at once. To add one, add an entry to `_BUILT_IN`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from sklearn import metrics

from foldwise._input.arguments import one_of
from foldwise._scoring.measure import Bounds, Measure, Needs

MetricLike: TypeAlias = str | Callable[..., float]


@dataclass(frozen=True, kw_only=True)
class Metric(Measure):
    """A score for a set of rows. It needs numbers, classes or scores."""

    function: Callable[..., Any]
    """A function of ``(y, prediction)``, and of ``sample_weight`` if the rows have weights.
    For a metric of two classes, `y` is 1 for the positive class and 0 for the other."""
    divides_by_predicted_positives: bool = False
    """Whether it rests on few rows when the model seldom predicts the positive class."""

    @property
    def compares_two_classes(self) -> bool:
        """Whether it sets a positive class against the rest, and so needs rows of both."""
        return self.needs in (Needs.CLASSES, Needs.SCORES)


_ZERO_TO_ONE = Bounds(low=0.0, high=1.0)
_BUILT_IN = (
    Metric(
        name="auc",
        label="AUC",
        function=metrics.roc_auc_score,
        needs=Needs.SCORES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
        scorings=("roc_auc",),
    ),
    Metric(
        name="average_precision",
        label="average precision",
        function=metrics.average_precision_score,
        needs=Needs.SCORES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
        scorings=("average_precision",),
    ),
    Metric(
        name="sensitivity",
        label="sensitivity",
        function=metrics.recall_score,
        needs=Needs.CLASSES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
    ),
    Metric(
        name="specificity",
        label="specificity",
        function=partial(metrics.recall_score, pos_label=0),
        needs=Needs.CLASSES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
    ),
    Metric(
        name="precision",
        label="precision",
        function=metrics.precision_score,
        needs=Needs.CLASSES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
        divides_by_predicted_positives=True,
    ),
    Metric(
        name="f1",
        label="F1 score",
        function=metrics.f1_score,
        needs=Needs.CLASSES,
        lower_is_better=False,
        bounds=_ZERO_TO_ONE,
        is_proportion=True,
        scorings=("f1",),
    ),
    Metric(
        name="r2",
        label="R²",
        function=partial(metrics.r2_score, force_finite=False),
        needs=Needs.NUMBERS,
        lower_is_better=False,
        bounds=Bounds(high=1.0),
        scorings=("r2", "neg_mean_squared_error", "neg_root_mean_squared_error"),
    ),
)
METRICS = {metric.name: metric for metric in _BUILT_IN}


def find_metric(metric: Any) -> Metric:
    """The metric that a caller means by a name or a function. A `Metric` is left as it is."""
    if isinstance(metric, Metric):
        return metric
    if callable(metric):
        return Metric(
            name="function",
            label="score",
            function=metric,
            needs=Needs.ANYTHING,
            lower_is_better=None,
            bounds=Bounds(),
        )
    name = one_of("metric", str(metric).strip().lower(), tuple(METRICS))
    return METRICS[name]
