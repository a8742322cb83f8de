"""A column of the table as the forecast to beat."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import roc_auc_score

from foldwise._input.arguments import Array, Column, Floats, Positions
from foldwise._input.columns import column_title, first_rows, refuse_missing
from foldwise._input.quantities import read_quantities

# A mean is clearly positive if it is this many standard errors above zero.
_CLEAR = 3
# With few groups, a useless forecast can have an AUC well under a half, but seldom this low.
_BACKWARDS = 0.25


class GivenQuantity(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts its one feature."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self

    def predict(self, X: Any) -> Array:
        return np.asarray(X, dtype=float)[:, 0]


class GivenClass(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Its features are the probabilities of the `classes`."""

    def __init__(self, classes: Array) -> None:
        self.classes = classes

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_ = self.classes
        return self

    def predict_proba(self, X: Any) -> Floats:
        return np.asarray(X, dtype=float)

    def predict(self, X: Any) -> Array:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])


def class_forecast_by(column: Column, y: Column, positive: Any) -> Any:
    """Which of two classes a column gives the probability of: `positive`, unless clearly not.

    It is the other's if it then has a clearly lower Brier score. But one that is clearly
    higher in the positives' rows is theirs, however badly it is calibrated.
    """
    chances = pd.to_numeric(column, errors="coerce").to_numpy(float)
    is_given = np.isfinite(chances)
    if is_given.sum() < 2 or not pd.Series(chances[is_given]).between(0, 1).all():
        return positive  # `read_forecast` says what is wrong with it.
    chances = chances[is_given]
    is_positive = (y == positive).to_numpy(float)[is_given]
    covariation = (chances - chances.mean()) * (is_positive - is_positive.mean())
    if np.ptp(chances) == 0:  # It would hold only rounding error.
        covariation = np.zeros(len(chances))
    brier_saved = (is_positive - chances) ** 2 - (is_positive - (1 - chances)) ** 2
    other = y[y != positive].drop_duplicates().item()
    if _is_clearly_positive(brier_saved) and not _is_clearly_positive(covariation):
        return other
    if _is_clearly_positive(-covariation) and roc_auc_score(is_positive, chances) < _BACKWARDS:
        raise ValueError(
            f"{column_title(column)} is read as the probability of {positive!r}, but is much "
            f"higher in the rows of {other!r}. If it is for that class, give 1 minus it."
        )
    return positive


def _is_clearly_positive(values: Floats) -> bool:
    error = values.std() / np.sqrt(len(values))
    return bool(values.mean() > _CLEAR * error)


def read_forecast(
    column: Column, tested: Positions, *, classes: Array | None, positive: Any
) -> pd.DataFrame:
    """The features for `GivenQuantity` or, if there are `classes`, for `GivenClass`.

    Only the `tested` rows need a forecast: the first year has no year before it.
    """
    rows = np.unique(tested)
    given = column.iloc[rows].infer_objects()
    refuse_missing(
        f"{column_title(given)}, in the tested rows,", given.to_numpy(object), given.index
    )
    if classes is None:
        values = read_quantities(given).to_numpy(float).reshape(-1, 1)
    else:
        values = _probabilities(given, classes, positive)
    features = np.zeros((len(column), values.shape[1]))
    features[rows] = values
    return pd.DataFrame(features, index=column.index)


def _probabilities(given: Column, classes: Array, positive: Any) -> Floats:
    """From predicted classes or, of two classes, from the probability of the `positive` one."""
    labels = given.to_numpy(object).reshape(-1, 1)
    is_predicted = labels == classes.astype(object)
    is_valid = is_predicted.any(axis=1)
    if is_valid.all():
        return np.asarray(is_predicted, dtype=float)
    if len(classes) == 2 and pd.api.types.is_numeric_dtype(given):
        chances = given.to_numpy(float).reshape(-1, 1)
        is_valid = given.between(0, 1).to_numpy(bool)
        if is_valid.all():
            return np.where(classes == positive, chances, 1 - chances)
    raise ValueError(
        f"{column_title(given)} must hold the target's classes or, if there are two, "
        f"probabilities from 0 to 1. It has {labels[~is_valid][0, 0]!r}, "
        f"{first_rows(~is_valid, given.index)}. For an AUC, any score can be given as its "
        ".rank(pct=True)."
    )
