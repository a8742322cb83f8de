"""Confidence intervals for what cross-validation estimates.

Each names its estimand, and says when it is too narrow. None is clipped to the range of the
loss. For an RMSE, take the roots of the mean squared error's ends, clipped at zero.
"""

from foldwise._inference.interval import Interval
from foldwise.intervals._from_losses import cluster, hac, wald
from foldwise.intervals._from_scores import corrected_t, fold_t, partition
from foldwise.intervals._resampling import conservative_z, nested_cv

__all__ = [
    "Interval",
    "cluster",
    "conservative_z",
    "corrected_t",
    "fold_t",
    "hac",
    "nested_cv",
    "partition",
    "wald",
]
