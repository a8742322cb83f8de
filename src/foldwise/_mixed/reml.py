"""Restricted maximum likelihood (REML) for a random-intercept model, on plain arrays.

Given the ratio of the group variance to the noise variance, the rest is generalised least
squares, which needs only the groups' means and the deviations from them. So the search is in
one variable.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize
from sklearn.exceptions import ConvergenceWarning

from foldwise._input.arguments import Floats, Positions

# The logarithms of the ratios that the search starts from. Below the first, a group variance is
# rounding error around zero.
_LOG_RATIOS = np.arange(-16.0, 31.0)


@dataclass(frozen=True, kw_only=True, eq=False)
class RemlFit:
    """The coefficients of the design's columns, and the two variances."""

    fixed: Floats
    group_variance: float
    noise_variance: float


class OrthogonalBasis:
    """A `design` that frees the optimiser from the features' units and any collinearity.

    Its first column holds ones. The others are orthogonal, and each has mean square one.
    """

    def __init__(self, features: Floats) -> None:
        n = len(features)
        varies = np.ptp(features, axis=0) > 0
        self._scales = np.where(varies, features.std(axis=0), np.inf)
        standardised = (features - features.mean(axis=0)) / self._scales
        U, singular, Vt = np.linalg.svd(standardised, full_matrices=False)
        kept = singular > 1e-10 * singular.max(initial=0)
        self._directions = Vt[kept].T
        self._singular = singular[kept]
        self.design = np.column_stack([np.ones(n), U[:, kept] * n**0.5])

    def slopes(self, coefficients: Floats) -> Floats:
        """The features' own slopes, from the coefficients of the design's columns."""
        along_directions = coefficients[1:] * len(self.design) ** 0.5 / self._singular
        return np.asarray(self._directions @ along_directions / self._scales)


class _Profile:
    """The restricted likelihood of ``Z = [design, target]``, as a function of the ratio."""

    def __init__(self, Z: Floats, codes: Positions) -> None:
        n, self.n_columns = Z.shape
        self.residual_df = n - (self.n_columns - 1)
        sizes = np.bincount(codes)
        means = np.column_stack([np.bincount(codes, column) / sizes for column in Z.T])
        within = np.linalg.qr(Z - means[codes], mode="r")
        between = means * np.sqrt(sizes)[:, None]
        self.stack = np.asfortranarray(np.vstack([within, between]))
        # The rows of `within` get size zero, since no ratio shrinks the deviations.
        self.sizes = np.pad(sizes, (len(within), 0))

    def factor(self, ratio: float) -> Floats:
        """Its upper triangle is R, with ``RᵀR = ZᵀV⁻¹Z``, and ends in the root of the RSS."""
        whitened = self.stack / np.sqrt(1 + ratio * self.sizes)[:, None]
        factored: Floats = linalg.lapack.dgeqrf(whitened)[0]
        return factored[: self.n_columns]

    def deviance(self, log_ratio: float) -> float:
        """``df · log RSS + log|XᵀV⁻¹X| + log|V|``: minus twice the log likelihood, shifted."""
        ratio = np.exp(log_ratio)
        logs = 2 * np.log(np.abs(self.factor(ratio).diagonal()))
        log_rss = logs[-1]
        log_det_information = logs[:-1].sum()
        log_det_covariance = np.log1p(ratio * self.sizes).sum()
        return float(self.residual_df * log_rss + log_det_information + log_det_covariance)


def fit_reml(design: Floats, y: Floats, codes: Positions, max_iter: int) -> RemlFit:
    """Fit the design of an `OrthogonalBasis`, with an intercept for each group in `codes`."""
    least_squares = design.T @ y / len(y)
    residuals = y - design @ least_squares
    if residuals.std() <= 1e-12 * np.abs(y).max():
        return RemlFit(fixed=least_squares, group_variance=0.0, noise_variance=0.0)
    profile = _Profile(np.column_stack([design, residuals]), codes)
    ratio = _best_ratio(profile, max_iter)
    R = profile.factor(ratio)
    noise_variance = float(R[-1, -1] ** 2 / profile.residual_df)
    return RemlFit(
        fixed=least_squares + linalg.solve_triangular(R[:-1, :-1], R[:-1, -1]),
        group_variance=ratio * noise_variance,
        noise_variance=noise_variance,
    )


def _best_ratio(profile: _Profile, max_iter: int) -> float:
    # Unequal groups can give the deviance several minima, so a coarse search comes first.
    start = min(_LOG_RATIOS, key=profile.deviance)
    found = optimize.minimize_scalar(
        profile.deviance,
        bounds=(start - 1, start + 1),
        options={"maxiter": max_iter, "xatol": 1e-9},
    )
    if not found.success or start == _LOG_RATIOS[-1]:
        warnings.warn(
            f"The REML fit did not converge. Raise max_iter={max_iter}, and check that y "
            "varies within groups.",
            ConvergenceWarning,
            stacklevel=4,
        )
    return 0.0 if start == _LOG_RATIOS[0] else float(np.exp(found.x))
