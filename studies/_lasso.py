"""A logistic lasso quick enough to be fitted 85,000 times."""

from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special
from sklearn.base import BaseEstimator, ClassifierMixin

Floats = NDArray[np.float64]


class LogisticLasso(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Minimises ``mean log loss + penalty · Σ|β|``, for classes 0 and 1.

    The features are standardised within the fit, and the intercept is not penalised. A slope
    may stay at zero while its gradient is within the penalty. So the fit starts with no
    features, and admits those that break this condition until none does.
    """

    def __init__(self, penalty: float) -> None:
        self.penalty = penalty

    def fit(self, X: Floats, y: NDArray[np.int_]) -> Self:
        centre = X.mean(axis=0)
        centred = X - centre
        scale = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(y))
        admitted = np.zeros(len(scale), dtype=bool)
        slopes = np.zeros(len(scale))
        intercept = float(special.logit(y.mean()))
        while True:
            residuals = special.expit(intercept + centred @ (slopes / scale)) - y
            breaking = np.abs(residuals @ centred) / scale > len(y) * self.penalty
            if not (breaking & ~admitted).any():
                break
            admitted |= breaking
            Z = centred[:, admitted] / scale[admitted]
            intercept, slopes[admitted] = self._solve(Z, y, intercept, slopes[admitted])
        self.coef_ = slopes / scale
        self.intercept_ = intercept - centre @ self.coef_
        self.classes_ = np.array([0, 1])
        return self

    def predict(self, X: Floats) -> NDArray[np.int_]:
        return np.asarray(self.intercept_ + X @ self.coef_ > 0, dtype=int)

    def _solve(
        self, Z: Floats, y: NDArray[np.int_], intercept: float, slopes: Floats
    ) -> tuple[float, Floats]:
        """Writing each slope as a difference of two positive parts makes the problem smooth."""
        design = np.column_stack([np.ones(len(y)), Z, -Z])
        prices = np.r_[0, np.full(2 * len(slopes), self.penalty)]

        def objective(parts: Floats) -> tuple[float, Floats]:
            scores = design @ parts
            loss = (np.logaddexp(0, scores).sum() - y @ scores) / len(y)
            return loss + prices @ parts, (special.expit(scores) - y) @ design / len(y) + prices

        parts = optimize.minimize(
            objective,
            np.r_[intercept, slopes.clip(0), (-slopes).clip(0)],
            jac=True,
            method="L-BFGS-B",
            bounds=optimize.Bounds(np.where(prices > 0, 0, -np.inf), np.inf),
            options={"ftol": 0, "gtol": 1e-6},
        ).x
        positive, negative = parts[1:].reshape(2, -1)
        return parts[0], positive - negative
