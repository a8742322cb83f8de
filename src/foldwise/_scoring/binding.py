"""Binding a metric to a target: its positive class, its threshold, and the rows to score."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldwise._input.arguments import Array, Flags, Floats, real
from foldwise._scoring.measure import Needs, Output
from foldwise._scoring.metrics import Metric, find_metric

DEFAULT_THRESHOLD = 0.5
_CLASSES_SHOWN = 10


@dataclass(frozen=True, kw_only=True, eq=False)
class MetricInputs:
    """Held-out rows in the form that a metric's function takes. A positive class is 1."""

    metric: Metric
    y: Array
    predictions: Array
    weights: Floats | None

    def value(self, rows: slice | Flags | None = None) -> float:
        """The metric of all the rows, or of some. NaN if they lack a class that it needs."""
        rows = slice(None) if rows is None else rows
        y = self.y[rows]
        predictions = self.predictions[rows]
        if self.metric.compares_two_classes and len(np.unique(y)) < 2:
            return math.nan
        if self.weights is None:
            return float(self.metric.function(y, predictions))
        return float(self.metric.function(y, predictions, sample_weight=self.weights[rows]))

    def lower_is_better(self, observed: Iterable[float]) -> bool:
        """The metric's direction, given some values that models have scored on these rows.

        A caller's own function is taken to run whichever way perfect predictions score best.
        """
        if self.metric.lower_is_better is not None:
            return self.metric.lower_is_better
        perfect = replace(self, predictions=self.y)
        return perfect.value() < max(observed)


@dataclass(frozen=True, kw_only=True)
class BoundMetric:
    """A metric that has been checked against a target, and against what a model gives."""

    metric: Metric
    output: Output
    threshold: float
    classes: tuple[Any, ...] = ()
    positive: Any = None
    """The class to be detected. None if the metric takes the target as it stands."""

    @property
    def uses_threshold(self) -> bool:
        """Whether the model's scores are cut at `threshold` to give classes."""
        return self.metric.needs is Needs.CLASSES and self.output is not Output.LABELS

    def inputs(self, y: Array, predictions: Array, weights: Floats | None) -> MetricInputs:
        """Put held-out targets and predictions into the form that the metric takes."""
        if self.positive is None:
            # Copied, since a caller's function might change its arguments.
            y = y.copy()
            predictions = predictions.copy()
        else:
            y = (y == self.positive).astype(int)
            predictions = self._for_positive_class(predictions)
        return MetricInputs(metric=self.metric, y=y, predictions=predictions, weights=weights)

    def _for_positive_class(self, predictions: Array) -> Array:
        """A score for the positive class, or 1 where it is the class predicted."""
        if self.output is Output.LABELS:
            return np.asarray(predictions == self.positive, dtype=int)
        first, second = self.classes
        scores = predictions
        if self.output is Output.NUMBERS:
            scores = (predictions - first) / (second - first)
        scores = scores.copy() if self.positive == second else 1 - scores
        if self.uses_threshold:
            # Rounded, so that 1 − 0.8 reaches a threshold of 0.2.
            return (scores.round(12) >= self.threshold).astype(int)
        return scores


def bind_metric(
    metric: Any,
    *,
    y: Array,
    output: Output,
    positive: Any = None,
    threshold: Any = DEFAULT_THRESHOLD,
) -> BoundMetric:
    """Check that a metric suits the target `y` and a model's `output`; fix its classes."""
    found = find_metric(metric)
    threshold = real("threshold", threshold, "be from 0 to 1", lambda x: 0 <= x <= 1)
    if output is Output.LABELS:
        _check_that_labels_suffice(found, threshold)
    if not found.compares_two_classes and output is not Output.PROBABILITIES:
        if positive is not None:
            raise ValueError("This metric has no use for positive. Leave it out.")
        return BoundMetric(metric=found, output=output, threshold=threshold)

    classes = np.unique(y).tolist()
    shown = classes[:_CLASSES_SHOWN]
    one_against_the_rest = output is Output.LABELS and positive is not None
    if len(classes) != 2 and not one_against_the_rest:
        raise ValueError(
            f"{found.name} needs two classes, but the target has {len(classes)}: {shown}. "
            "Merge them or, for a metric of predicted classes, name one as positive."
        )
    if positive is not None and positive not in classes:
        raise ValueError(f"positive must be one of {shown}; got {positive!r}.")
    place = 1 if positive is None else classes.index(positive)
    return BoundMetric(
        metric=found,
        output=output,
        threshold=threshold,
        classes=tuple(classes),
        positive=classes[place],
    )


def _check_that_labels_suffice(metric: Metric, threshold: float) -> None:
    if threshold != DEFAULT_THRESHOLD:
        culprit = "A threshold"
    elif metric.needs not in (Needs.CLASSES, Needs.ANYTHING):
        culprit = metric.name
    else:
        return
    raise ValueError(
        f"{culprit} needs scores, and not classes. Use two classes, a classifier with "
        "predict_proba, and loss='log' or 'brier'."
    )
