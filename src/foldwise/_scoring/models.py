"""Matching a loss to a model: whether they suit, what a run keeps, and the default loss."""

from collections.abc import Sequence
from typing import Any

from foldwise._input.estimators import is_classification, is_regression, parameters
from foldwise._input.rows import Rows
from foldwise._scoring.losses import BRIER, SQUARED, ZERO_ONE, Loss, find_loss
from foldwise._scoring.measure import Needs, Output
from foldwise._scoring.metrics import Metric


def read_loss(loss: Any, estimator: Any) -> Loss:
    """Find the loss that a caller means, and check that the estimator gives what it needs."""
    found = find_loss(loss)
    kind = type(estimator).__name__
    if found.needs is Needs.PROBABILITIES and not hasattr(estimator, "predict_proba"):
        raise ValueError(
            f"loss={found.name!r} needs probabilities, but this {kind} has no predict_proba. "
            "Use a classifier that has, or another loss."
        )
    if found.needs is Needs.CLASSES and is_regression(estimator):
        raise ValueError(
            f"loss={found.name!r} compares class labels, but this {kind} is a regressor. "
            "Use a classifier, or loss='squared' or 'absolute'."
        )
    return found


def needs_numeric_target(loss: Loss, estimator: Any) -> bool:
    """Whether the target has to hold numbers, as opposed to class labels."""
    return loss.needs is Needs.NUMBERS or is_regression(estimator)


def output_of(estimator: Any, loss: Loss, rows: Rows) -> Output:
    """The kind of prediction that a run of this estimator keeps under this loss."""
    if loss.needs is Needs.PROBABILITIES and len(rows.classes) == 2:
        return Output.PROBABILITIES
    if loss.needs in (Needs.CLASSES, Needs.PROBABILITIES) or is_classification(estimator):
        return Output.LABELS
    return Output.NUMBERS


def default_loss(model: Any, *, rivals: Sequence[Any], metric: Metric | None) -> Loss:
    """The loss to run `model` under if the caller names none. `rivals` includes `model`.

    A metric is computed from what the run keeps, so for a metric the loss is one that keeps
    probabilities. A built-in metric can compare models whose runs keep different things.
    Otherwise all the rivals get the same loss.
    """
    is_built_in = metric is not None and metric.needs is not Needs.ANYTHING
    models = [model] if is_built_in else rivals
    gives_probabilities = any(hasattr(each, "predict_proba") for each in models)
    if metric is not None and gives_probabilities:
        wants_own_classes = metric.needs is Needs.CLASSES and _has_own_threshold(model)
        if not wants_own_classes:
            return BRIER
    if any(is_classification(each) for each in models):
        return ZERO_ONE
    return SQUARED


def _has_own_threshold(model: Any) -> bool:
    """Whether it holds a step that cuts scores itself, like `FixedThresholdClassifier`."""
    return bool(parameters(model, "response_method"))
