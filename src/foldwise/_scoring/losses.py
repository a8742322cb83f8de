"""The losses: each scores one row, and smaller is better."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from foldwise._input.arguments import Array, Floats, Positions
from foldwise._scoring import measure
from foldwise._scoring.measure import MOST_CLASSES_KEPT, Bounds, Measure, Needs, name_of
from foldwise._scoring.metrics import names_a_metric

LossFunction: TypeAlias = Callable[[Array, Array], ArrayLike]
LossLike: TypeAlias = str | LossFunction

# As in scikit-learn, the log loss counts any smaller probability as this one.
_LEAST_PROBABILITY = float(np.finfo(float).eps)


class Constant(Enum):
    """The constant prediction that makes a loss smallest."""

    MEAN = auto()
    MEDIAN = auto()
    COMMONEST_CLASS = auto()
    CLASS_SHARES = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, kw_only=True)
class Loss(Measure):
    """A score for each row. Its `bounds` are those of its mean."""

    per_row: LossFunction
    """A function of ``(y, prediction)``. If the loss needs probabilities, both have a column
    for each class, and `y` is True in the column of the class that was observed."""
    best_constant: Constant
    lower_is_better: bool = True
    reported_as_root: bool = False
    """Whether a report gives the square root of its mean."""
    two_class_bounds: Bounds | None = None
    """Its bounds when the target has two classes, if they are narrower."""
    clipped_at: float = math.inf
    """The value that stands in for an infinite loss."""
    keeps_scores: bool = False
    """Whether a run under this loss of classes must keep scores too, for a metric to read."""
    keeps_answers: bool = False
    """Whether a run under this loss of probabilities must give the model's exact error rate."""

    def bounds_for(self, n_classes: int) -> Bounds:
        """The bounds of the mean loss, for a target with this many distinct values."""
        if n_classes == 2 and self.two_class_bounds is not None:
            return self.two_class_bounds
        return self.bounds

    def of_predictions(self, y: Array, predictions: Array) -> Floats:
        """Each row's loss, from the output of ``predict``."""
        if self.needs is not Needs.ANYTHING:
            return np.asarray(self.per_row(y, predictions), dtype=float)
        # A caller's function might change its arguments, or keep what it returns.
        losses = np.array(self.per_row(y.copy(), predictions.copy()), dtype=float)
        if losses.shape != y.shape:
            raise ValueError(
                f"loss must return one value per row, here shape {y.shape}; got shape "
                f"{losses.shape}. Leave out any averaging, as in lambda y, p: abs(y - p)."
            )
        return losses

    def of_probabilities(self, observed: Positions, probabilities: Floats) -> Array:
        """Each row's ``"prediction"`` and ``"loss"``, as the fields of a structured array.

        `observed` holds the column of each row's class. The prediction is the probability of
        the second class if there are two, and otherwise the column of the likeliest class.
        From three classes up to `MOST_CLASSES_KEPT`, it also has the ``"probabilities"``.
        """
        n_rows, n_classes = probabilities.shape
        is_observed = np.arange(n_classes) == observed[:, None]
        fields: list[Any] = [("prediction", float), ("loss", float)]
        if 2 < n_classes <= MOST_CLASSES_KEPT:
            scored = np.empty(n_rows, dtype=[*fields, ("probabilities", float, n_classes)])
            scored["probabilities"] = probabilities
        else:
            scored = np.empty(n_rows, dtype=fields)
        scored["loss"] = self.per_row(is_observed, probabilities)
        if n_classes == 2:
            scored["prediction"] = probabilities[:, 1]
        else:
            scored["prediction"] = probabilities.argmax(axis=1)
        return scored


def _squared_error(y: Array, predictions: Array) -> ArrayLike:
    errors: Floats = np.subtract(y, predictions, dtype=float)
    return errors**2


def _absolute_error(y: Array, predictions: Array) -> ArrayLike:
    errors: Floats = np.subtract(y, predictions, dtype=float)
    return abs(errors)


def _is_wrong(y: Array, predictions: Array) -> ArrayLike:
    return np.asarray(y != predictions)


def _log_loss(is_observed: Array, probabilities: Array) -> ArrayLike:
    of_observed: Floats = np.clip(probabilities[is_observed], _LEAST_PROBABILITY, 1)
    return -np.log(of_observed)


def _brier_loss(is_observed: Array, probabilities: Array) -> ArrayLike:
    """As in scikit-learn, it is halved for two classes, to give the familiar ``(y − p)²``."""
    total: Floats = ((is_observed - probabilities) ** 2).sum(axis=1)
    return total / 2 if probabilities.shape[1] == 2 else total


SQUARED = Loss(
    name="squared",
    label="RMSE",
    per_row=_squared_error,
    needs=Needs.NUMBERS,
    bounds=Bounds(low=0.0),
    best_constant=Constant.MEAN,
    reported_as_root=True,
    scorings=("neg_mean_squared_error", "neg_root_mean_squared_error", "r2"),
)
ABSOLUTE = Loss(
    name="absolute",
    label="mean absolute error",
    per_row=_absolute_error,
    needs=Needs.NUMBERS,
    bounds=Bounds(low=0.0),
    best_constant=Constant.MEDIAN,
    scorings=("neg_mean_absolute_error", "d2_absolute_error_score"),
)
ZERO_ONE = Loss(
    name="zero_one",
    by_guessing=measure.wrong_by_guessing,
    label="error rate",
    per_row=_is_wrong,
    needs=Needs.CLASSES,
    bounds=Bounds(low=0.0, high=1.0),
    best_constant=Constant.COMMONEST_CLASS,
    is_proportion=True,
    shown_as_percentage=True,
    scorings=("accuracy",),
)
LOG = Loss(
    name="log",
    label="log loss",
    per_row=_log_loss,
    needs=Needs.PROBABILITIES,
    bounds=Bounds(low=0.0),
    best_constant=Constant.CLASS_SHARES,
    clipped_at=-math.log(_LEAST_PROBABILITY),
    scorings=("neg_log_loss", "d2_log_loss_score"),
)
BRIER = Loss(
    name="brier",
    label="Brier score",
    per_row=_brier_loss,
    needs=Needs.PROBABILITIES,
    bounds=Bounds(low=0.0, high=2.0),
    two_class_bounds=Bounds(low=0.0, high=1.0),
    best_constant=Constant.CLASS_SHARES,
    scorings=("neg_brier_score", "d2_brier_score"),
)
LOSSES = {loss.name: loss for loss in (SQUARED, ABSOLUTE, ZERO_ONE, LOG, BRIER)}
_OTHER_NAMES = {
    "mse": SQUARED,
    "neg_mean_squared_error": SQUARED,
    "mae": ABSOLUTE,
    "neg_mean_absolute_error": ABSOLUTE,
    "log_loss": LOG,
    "neg_log_loss": LOG,
    "neg_brier_score": BRIER,
}


def loss_named(name: str) -> Loss | None:
    """The loss that has this name, here or in common use, if one has."""
    return LOSSES.get(name, _OTHER_NAMES.get(name))


def find_loss(loss: Any) -> Loss:
    """The loss that a caller means by a name or a function. A `Loss` is returned as it is."""
    if isinstance(loss, Loss):
        return loss
    found = loss_named(loss.strip().lower()) if isinstance(loss, str) else None
    if found is not None:
        return found
    if names_a_metric(loss):
        raise ValueError(
            "loss must return one value per row, but this one scores many rows at once: "
            f"{getattr(loss, '__name__', loss)!r}. Pass it to the run's .metric(…), after "
            "evaluating with loss='squared' for a regressor, or 'brier' for a classifier."
        )
    if callable(loss):
        return Loss(
            name=f"function {getattr(loss, '__name__', loss)}",
            label=f"mean {name_of(loss) or 'loss'}",
            per_row=loss,
            needs=Needs.ANYTHING,
            bounds=Bounds(),
            best_constant=Constant.UNKNOWN,
        )
    raise ValueError(
        f"loss must be one of {list(LOSSES)}, or a function of (y, prediction) that gives "
        f"one loss per row; got {loss!r}."
    )
