"""The formulas of the two intervals that measure the variation from training."""

import math
from dataclasses import dataclass

import numpy as np

from foldwise._inference.interval import Variance
from foldwise._input.arguments import Flags, Floats, Positions


def conservative_variance(first_halves: Floats, second_halves: Floats) -> Variance:
    """``Σ (a_m − b_m)² / (2M)``, of Nadeau and Bengio (2003).

    `a_m` and `b_m` are the estimates from the two halves of the data, in each of `M` halvings.
    They are independent, so this is unbiased for the estimate's variance on half the data.
    """
    return Variance(value=float(np.mean((first_halves - second_halves) ** 2) / 2))


@dataclass(frozen=True, kw_only=True)
class NestedEstimate:
    """The centre and variance of the nested interval, and whether either bound applied."""

    value: float
    variance: Variance
    raised_to_floor: bool
    cut_to_ceiling: bool


def nested_cv_estimate(labels: Positions, losses: Floats) -> NestedEstimate:
    """The nested cross-validation of Bates, Hastie and Tibshirani (2024), with `K` folds.

    ``labels[r, i]`` is the fold of row i in repeat r. ``losses[r, k, i]`` is its loss when both
    its own fold and fold k are left out: an outer loss if those are the same, or else an inner.

    - ``se² = (K − 1)/K · MSE``, with `se` kept between the Wald one and ``√K`` times that.
    - The centre is ``inner − (1 + (K − 2)/K) · (inner − outer)``. It follows the learning
      curve from the mean inner loss, through the mean outer loss, to a fit on all the rows.
    """
    _, folds, n = losses.shape
    is_outer = labels[:, None] == np.arange(folds)[:, None]
    inner = losses[~is_outer]
    outer = losses[is_outer]

    mse = _mean_squared_miss(losses, is_outer)
    measured_se = math.sqrt(max(0, mse) * (folds - 1) / folds)
    wald_se = inner.std(ddof=1) / math.sqrt(n)
    se = min(max(measured_se, wald_se), math.sqrt(folds) * wald_se)

    bias = (1 + (folds - 2) / folds) * (inner.mean() - outer.mean())
    return NestedEstimate(
        value=inner.mean() - bias,
        variance=Variance(value=se**2),
        raised_to_floor=se > measured_se,
        cut_to_ceiling=se < measured_se,
    )


def _mean_squared_miss(losses: Floats, is_outer: Flags) -> float:
    """``MSE = mean((inner_k − outer_k)² − s_k²/n_k)``, over every fold of every repeat.

    The first term is how far cross-validation missed fold k's score. The second removes the
    sampling variance of that score itself.
    """
    n = losses.shape[2]
    sizes = is_outer.sum(axis=2)
    outer_means = (losses * is_outer).sum(axis=2) / sizes
    inner_means = (losses * ~is_outer).sum(axis=2) / (n - sizes)
    outer_deviations = (losses - outer_means[..., None]) * is_outer
    outer_variances = (outer_deviations**2).sum(axis=2) / (sizes - 1)
    return float(np.mean((inner_means - outer_means) ** 2 - outer_variances / sizes))
