"""Binding a metric to a target: its positive class, its threshold, and the rows to score."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from foldwise._input.arguments import Array, Flags, Floats, Positions, real
from foldwise._scoring.direction import rises_with_error
from foldwise._scoring.measure import MOST_CLASSES_KEPT, Needs, Output
from foldwise._scoring.metrics import Metric, find_metric
from foldwise._scoring.outputs import Outputs

DEFAULT_THRESHOLD = 0.5
_CLASSES_SHOWN = 10
_WITH_CHANCES = (Output.NUMBERS, Output.PROBABILITIES, Output.CLASS_PROBABILITIES)
_OUTPUTS_THAT_SERVE = {
    Needs.NUMBERS: (Output.NUMBERS, Output.PROBABILITIES),
    Needs.SCORES: (*_WITH_CHANCES, Output.MARGINS),
    Needs.PROBABILITIES: _WITH_CHANCES,
    Needs.MARGINS: (Output.NUMBERS, Output.MARGINS),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class MetricInputs:
    """Held-out rows in the form that a metric's function takes."""

    metric: Metric
    y: Array
    """1 for the positive class and 0 for the rest, or else the target as it stands."""
    predictions: Array
    weights: Floats | None
    classes_needed: int = 0
    """The metric is undefined on rows that hold fewer classes than this."""
    are_labels: bool = False
    """Whether the predictions are classes, as opposed to quantities or scores."""

    @property
    def is_of_classes(self) -> bool:
        """Whether the target is one of classes. A quantity with two values counts as one."""
        return self.are_labels or self.predictions.ndim == 2 or len(pd.unique(self.y)) <= 2

    @property
    def lacks_predicted_positives(self) -> bool:
        """Whether the metric divides by their number, and there are none."""
        return self.metric.divides_by_predicted_positives and not self.predictions.any()

    def value(self, rows: slice | Flags | None = None) -> float:
        """The metric of all the rows, or of some. NaN if they lack a class that it needs."""
        chosen: slice | Positions
        if isinstance(rows, np.ndarray):
            chosen = np.flatnonzero(rows)  # Several times as quick to index by as the mask.
        else:
            chosen = slice(None) if rows is None else rows
        y = self.y[chosen]
        if self.classes_needed and len(pd.unique(y)) < self.classes_needed:
            return math.nan
        weighting = {} if self.weights is None else {"sample_weight": self.weights[chosen]}
        value = self.metric.function(y, self.predictions[chosen], **weighting)
        if np.size(value) != 1:
            raise ValueError(
                f"metric must return one number for all the rows; got shape {np.shape(value)}. "
                "If the function gives a loss for each row, pass it as loss."
            )
        return float(np.asarray(value).item())

    def take(self, rows: Positions) -> Self:
        """The same for some of the rows."""
        weights = None if self.weights is None else self.weights[rows]
        return replace(
            self, y=self.y[rows], predictions=self.predictions[rows], weights=weights
        )

    def lower_is_better(self) -> bool:
        """The metric's direction. A caller's own function is tried, to find it."""
        if self.metric.lower_is_better is not None:
            return self.metric.lower_is_better
        return rises_with_error(self._value_of, self.y, of_labels=self.are_labels)

    def _value_of(self, predictions: Array) -> float:
        return replace(self, y=self.y.copy(), predictions=predictions).value()


@dataclass(frozen=True, kw_only=True)
class BoundMetric:
    """A metric that has been checked against a target, and against what a model gives."""

    metric: Metric
    threshold: float
    classes: tuple[Any, ...] = ()
    """The target's classes, in order. Empty if the target is a quantity."""
    positive: Any = None
    """The class to be detected. None if the metric singles out no class."""

    def cuts(self, outputs: Outputs) -> bool:
        """Whether the classes come from cutting these scores at `threshold`."""
        if self.metric.needs not in (Needs.CLASSES, Needs.ANSWERS):
            return False
        if self.threshold != DEFAULT_THRESHOLD:
            return outputs.kind in _WITH_CHANCES
        if outputs.kind is Output.NUMBERS:
            return self.metric.needs is Needs.CLASSES
        has_own_answers = self.metric.follows_predict or outputs.answers is not None
        return outputs.kind is Output.PROBABILITIES and not has_own_answers

    def inputs(self, y: Array, outputs: Outputs, weights: Floats | None) -> MetricInputs:
        """Put held-out targets and outputs into the form that the metric takes.

        Both are copies, since a caller's function might change its arguments.
        """
        is_indicator = self.positive is not None and not self.metric.takes_labels
        wants_scores = _wants_scores(self.metric, outputs.kind)
        if wants_scores:
            predictions = self._scores(outputs)
        elif is_indicator:
            predictions = self._says_positive(outputs).astype(int)
        else:
            predictions = self._answers(outputs)

        classes_needed = 0
        if is_indicator and self.metric.compares_two_classes:
            classes_needed = 2 if self.metric.rate_within_class is None else 0
        elif self.metric.needs in (Needs.SCORES, Needs.PROBABILITIES):
            classes_needed = len(self.classes)
        return MetricInputs(
            metric=self.metric,
            y=(y == self.positive).astype(int) if is_indicator else y.copy(),
            predictions=predictions,
            weights=weights,
            classes_needed=classes_needed,
            are_labels=not wants_scores and outputs.kind is not Output.NUMBERS,
        )

    def _scores(self, outputs: Outputs) -> Floats:
        if self.positive is not None:
            return outputs.scores_for(self.positive, self.classes)
        if len(self.classes) == 2:
            return outputs.scores_for(self.classes[1], self.classes)
        return outputs.of_every_class()

    def _says_positive(self, outputs: Outputs) -> Flags:
        if not self.cuts(outputs):
            return np.asarray(outputs.predicted(self.classes) == self.positive)
        scores = outputs.scores_for(self.positive, self.classes)
        # Rounded, so that 1 − 0.8 reaches a threshold of 0.2.
        return np.asarray(scores.round(12) >= self.threshold)

    def _answers(self, outputs: Outputs) -> Array:
        if not self.cuts(outputs):
            return outputs.predicted(self.classes).copy()
        (negative,) = set(self.classes) - {self.positive}
        answers: Array = np.where(self._says_positive(outputs), self.positive, negative)
        return answers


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
    _check_output(found, output, threshold)
    positive = _agreed_positive(found, positive)
    has_classes = output is not Output.NUMBERS or found.needs_classes
    moves_the_cut = _moves_the_cut(found, threshold)
    labels, counts = np.unique(y, return_counts=True)
    classes = tuple(labels.tolist()) if has_classes or moves_the_cut else ()

    if moves_the_cut and found.takes_labels and len(classes) > 2:
        raise ValueError(
            f"A threshold cuts between two classes, but {found.name} scores all "
            f"{len(classes):,} of the target's. Leave the threshold out, or name one class as "
            "positive for a metric such as 'f1' or 'sensitivity'."
        )
    has_every_class = _gets_every_class(found, output)
    averages_classes = has_every_class and positive is None
    if averages_classes or not takes_positive(found, output, threshold):
        if positive is not None:
            raise ValueError("This metric has no use for positive. Leave it out.")
        if _wants_scores(found, output) and not has_every_class:
            _require_two_classes(found, classes)
        return BoundMetric(metric=found, threshold=threshold, classes=classes)

    can_be_one_against_the_rest = output is not Output.NUMBERS and not found.takes_labels
    if positive is None or not can_be_one_against_the_rest:
        _require_two_classes(found, classes)
    if positive is None:
        positive = _default_positive(classes, counts)
    if positive not in classes:
        shown = list(classes[:_CLASSES_SHOWN])
        raise ValueError(f"positive must be one of {shown}; got {positive!r}.")
    positive = classes[classes.index(positive)]  # In the target's own type.
    if found.takes_pos_label:
        found = replace(found, function=partial(found.function, pos_label=positive))
    return BoundMetric(metric=found, threshold=threshold, classes=classes, positive=positive)


def takes_positive(metric: Metric, output: Output, threshold: float) -> bool:
    """Whether the metric can be told which class to detect."""
    if not metric.takes_labels:
        return metric.compares_two_classes or output is Output.PROBABILITIES
    if _gets_every_class(metric, output):
        return False
    return metric.takes_pos_label or _moves_the_cut(metric, threshold)


def _moves_the_cut(metric: Metric, threshold: float) -> bool:
    return metric.needs is Needs.ANSWERS and threshold != DEFAULT_THRESHOLD


def _gets_every_class(metric: Metric, output: Output) -> bool:
    return output is Output.CLASS_PROBABILITIES and _wants_scores(metric, output)


def _wants_scores(metric: Metric, output: Output) -> bool:
    """Whether the metric's function is given scores, as opposed to the model's answers."""
    if metric.needs in (Needs.NUMBERS, Needs.ANYTHING):
        return output is Output.PROBABILITIES
    return metric.needs in (Needs.SCORES, Needs.PROBABILITIES, Needs.MARGINS)


def _default_positive(classes: tuple[Any, ...], counts: Array) -> Any:
    """1 or True if the labels are a code for no and yes, and otherwise the rarer class."""
    first, second = classes
    if first in (0, -1) and second == 1:
        return second
    return first if counts[0] < counts[1] else second


def _agreed_positive(metric: Metric, positive: Any) -> Any:
    """The class that the caller named, here or in a scorer."""
    if positive is None:
        return metric.pos_label
    if metric.pos_label is not None and metric.pos_label != positive:
        raise ValueError(
            f"positive is {positive!r}, but the scorer's pos_label is {metric.pos_label!r}. "
            "Pass just one of them."
        )
    return positive


def _require_two_classes(metric: Metric, classes: tuple[Any, ...]) -> None:
    if len(classes) != 2:
        raise ValueError(
            f"{metric.name} needs two classes, but the target has {len(classes)}: "
            f"{list(classes[:_CLASSES_SHOWN])}. Merge them, name one as positive, or use a "
            "scorer that averages over the classes, such as 'f1_macro'."
        )


def _check_output(metric: Metric, output: Output, threshold: float) -> None:
    if threshold != DEFAULT_THRESHOLD and output not in _WITH_CHANCES:
        culprit = "A threshold"
    elif output not in _OUTPUTS_THAT_SERVE.get(metric.needs, Output):
        culprit = metric.name
    else:
        return
    if metric.needs is Needs.MARGINS:
        raise ValueError(
            f"{metric.name} needs a decision_function, and two classes. Audit such a "
            "classifier by this metric, with no loss."
        )
    classes = "two" if metric.needs is Needs.NUMBERS else f"at most {MOST_CLASSES_KEPT}"
    raise ValueError(
        f"{culprit} needs scores from 0 to 1, which this run does not keep. Use a classifier "
        f"with predict_proba, loss='log' or 'brier', and {classes} classes."
    )
