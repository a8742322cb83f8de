"""A random-intercept model as a scikit-learn regressor."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import linalg, optimize
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_array, check_is_fitted

from foldwise._input.arguments import Floats, Positions, count
from foldwise._input.labels import read_labels
from foldwise._input.rows import read_rows

# The logarithms of the ratios of group variance to noise variance that the search starts from.
# Below the first, a group variance is rounding error around zero.
_LOG_RATIOS = np.arange(-16.0, 31.0)


class RandomInterceptRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A linear model in which each group has its own, normally distributed, intercept.

    It is fitted by restricted maximum likelihood (REML), as in lme4 and statsmodels. A new
    group is predicted by the fixed part alone, and a group variance of zero is a normal result.

    Args:
        group: The column of the DataFrame `X` with the groups. The rest are numeric features.
        max_iter: The optimiser's limit. Failing to converge raises a ``ConvergenceWarning``.

    Attributes:
        intercept_, coef_: The fixed part, with a coefficient for each feature in column order.
        group_variance_, noise_variance_: The variances of the intercepts and of the noise.
        effects_: A Series of each group's effect: its mean residual, shrunk towards zero.

    >>> X = pd.DataFrame({"customer": list("aaabbbccc")})
    >>> model = RandomInterceptRegressor("customer").fit(X, [0, 1, 2, 10, 11, 12, 20, 21, 22])
    >>> model.predict(pd.DataFrame({"customer": ["a", "c", "new"]})).round(2).tolist()
    [1.03, 20.97, 11.0]
    """

    def __init__(self, group: str = "group", *, max_iter: int = 200) -> None:
        self.group, self.max_iter = group, max_iter

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        """Estimate the fixed part, both variances and the groups' effects."""
        labels, features = self._columns(X)
        target = read_rows(X, y, None, numeric=True).y
        codes, groups = pd.factorize(labels)
        if not 1 < len(groups) < len(codes):
            raise ValueError(
                f"Column {self.group!r} has {len(groups)} group(s) in {len(codes)} rows. "
                "Telling the variances apart needs several groups, and one with several rows."
            )
        # An orthogonal basis frees the optimiser from the features' units and any collinearity.
        scales = np.where(np.ptp(features, axis=0) > 0, features.std(axis=0), np.inf)
        standardised = (features - features.mean(axis=0)) / scales
        U, singular, Vt = np.linalg.svd(standardised, full_matrices=False)
        kept = singular > 1e-10 * singular.max(initial=0)
        design = np.column_stack([np.ones(len(codes)), U[:, kept] * len(codes) ** 0.5])
        if design.shape[1] >= len(codes):
            raise ValueError(f"{len(codes)} rows are too few for {features.shape[1]} features.")
        limit = count("max_iter", self.max_iter)
        fixed, self.group_variance_, self.noise_variance_ = _reml(design, target, codes, limit)
        self.coef_ = Vt[kept].T @ (fixed[1:] * len(codes) ** 0.5 / singular[kept]) / scales
        self.intercept_ = float(fixed[0] - features.mean(axis=0) @ self.coef_)

        # The best linear unbiased predictor.
        totals = np.bincount(codes, target - design @ fixed)
        ratio = self.noise_variance_ / self.group_variance_ if self.group_variance_ else np.inf
        self.effects_ = pd.Series(totals / (np.bincount(codes) + ratio), index=groups)
        self.feature_names_in_ = X.columns.to_numpy(dtype=object)
        self.n_features_in_ = X.shape[1]
        return self

    def predict(self, X: pd.DataFrame) -> Floats:
        """Predict, adding the estimated effect wherever the group is known."""
        check_is_fitted(self)
        if isinstance(X, pd.DataFrame):
            if set(X) != set(names := list(self.feature_names_in_)):
                raise ValueError(f"X has {list(X)}, but the model was fitted to {names}.")
            X = X[names]
        labels, features = self._columns(X)
        # A known group in another spelling would silently lose its effect.
        both = pd.Series([*self.effects_.index, *pd.unique(labels)], dtype=object)
        read_labels(f"Column {self.group!r}, with the groups seen in fitting,", both, None)
        effects = self.effects_.reindex(labels, fill_value=0.0).to_numpy()
        return np.asarray(self.intercept_ + features @ self.coef_ + effects, dtype=float)

    def _columns(self, X: Any) -> tuple[Any, Floats]:
        if not isinstance(X, pd.DataFrame) or self.group not in X.columns:
            found = X.columns.tolist() if isinstance(X, pd.DataFrame) else type(X).__name__
            raise ValueError(
                f"X must be a DataFrame with the group column {self.group!r}; got {found}."
            )
        features = X.drop(columns=self.group)
        labels = read_labels(f"Column {self.group!r}", X[self.group], X.index)
        if features.shape[1] == 0:
            return labels, np.empty((len(X), 0))
        return labels, check_array(features, dtype=float, input_name="X")


def _reml(design: Floats, y: Floats, codes: Positions, max_iter: int) -> tuple[Any, ...]:
    """Return the fixed effects, the group variance and the noise variance.

    Given the ratio of the variances, the rest is generalised least squares, which needs only
    the groups' means and the deviations from them. So the search is in one variable.
    """
    least_squares, spare = design.T @ y / len(y), len(y) - design.shape[1]
    Z, sizes = np.column_stack([design, y - design @ least_squares]), np.bincount(codes)
    if Z[:, -1].std() <= 1e-12 * np.abs(y).max():
        return least_squares, 0.0, 0.0
    means = np.column_stack([np.bincount(codes, column) / sizes for column in Z.T])
    within = np.linalg.qr(Z - means[codes], mode="r")
    stack = np.asfortranarray(np.vstack([within, means * np.sqrt(sizes)[:, None]]))
    sizes = np.pad(sizes, (len(within), 0))  # No ratio shrinks the deviations.

    def factor(ratio: float) -> Any:
        """Its upper triangle is R, with ``RᵀR = ZᵀV⁻¹Z``, and ends in the root of the RSS."""
        return linalg.lapack.dgeqrf(stack / np.sqrt(1 + ratio * sizes)[:, None])[0][: len(Z.T)]

    def deviance(log_ratio: float) -> float:
        logs = 2 * np.log(np.abs(factor(ratio := np.exp(log_ratio)).diagonal()))
        return float(spare * logs[-1] + logs[:-1].sum() + np.log1p(ratio * sizes).sum())

    # Unequal groups can give the deviance several minima, so a coarse search comes first.
    start = min(_LOG_RATIOS, key=deviance)
    options = {"maxiter": max_iter, "xatol": 1e-9}
    found = optimize.minimize_scalar(deviance, bounds=(start - 1, start + 1), options=options)
    if not found.success or start == _LOG_RATIOS[-1]:
        advice = f"Raise max_iter={max_iter}, and check that y varies within groups."
        warnings.warn(f"The REML fit did not converge. {advice}", ConvergenceWarning, 3)
    R = factor(ratio := 0.0 if start == _LOG_RATIOS[0] else float(np.exp(found.x)))
    noise = float(R[-1, -1] ** 2 / spare)
    fixed = least_squares + linalg.solve_triangular(R[:-1, :-1], R[:-1, -1])
    return fixed, ratio * noise, noise
