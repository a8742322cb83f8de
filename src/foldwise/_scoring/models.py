"""Matching a loss to a model: whether they suit, what a run keeps, and the default loss."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from foldwise._input.estimators import is_classification, is_regression, predicts_classes
from foldwise._input.rows import Rows
from foldwise._scoring.losses import BRIER, SQUARED, ZERO_ONE, Loss, find_loss
from foldwise._scoring.measure import MOST_CLASSES_KEPT, Needs, Output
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
    if loss.needs is Needs.PROBABILITIES and 2 < len(rows.classes) <= MOST_CLASSES_KEPT:
        return Output.CLASS_PROBABILITIES
    if loss.needs is Needs.CLASSES and len(rows.classes) == 2:
        has_probabilities = hasattr(estimator, "predict_proba")
        if has_only_margins(estimator) or (loss.keeps_scores and has_probabilities):
            return Output.MARGINS
    if loss.needs in (Needs.CLASSES, Needs.PROBABILITIES) or is_classification(estimator):
        return Output.LABELS
    return Output.NUMBERS


def has_only_margins(estimator: Any) -> bool:
    """Whether it scores the classes, but gives no probabilities."""
    return hasattr(estimator, "decision_function") and not hasattr(estimator, "predict_proba")


def default_loss(model: Any, *, rivals: Sequence[Any], metric: Metric | None) -> Loss:
    """The loss to run `model` under if the caller names none. `rivals` includes `model`.

    A metric is computed from what the run keeps, so for a metric the loss is one that keeps
    probabilities, or else other scores. A metric that says what it needs can compare models
    whose runs keep different things. Otherwise all the rivals get the same loss.
    """
    needs = Needs.ANYTHING if metric is None else metric.needs
    models = rivals if needs is Needs.ANYTHING else [model]
    gives_probabilities = any(hasattr(each, "predict_proba") for each in models)
    wants_margins = needs is Needs.MARGINS and hasattr(model, "decision_function")
    if metric is not None and gives_probabilities and not wants_margins:
        return BRIER
    if not any(predicts_classes(each) for each in models):
        return SQUARED
    if metric is not None and needs is Needs.ANYTHING and has_only_margins(model):
        raise ValueError(
            f"This {type(model).__name__} has no probabilities to give the metric, which might "
            "be a function of its scores or of its classes. For scores, pass metric="
            "make_scorer(function, response_method='decision_function'). For classes, pass "
            "loss='zero_one'."
        )
    return replace(ZERO_ONE, keeps_scores=needs in (Needs.SCORES, Needs.MARGINS))
