"""The variance of an audit's estimate: over rows or groups, over time, or over folds.

Each function takes one score for each block, from `blocks`. The constants were chosen in pilot
simulations. `studies/audit.py` measures them on other seeds.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise._inference.interval import Variance
from foldwise._input.arguments import Floats

# A learner whose instability is one over this, or more, has its variance doubled.
_PER_INSTABILITY = 4
# However heavy the tails, the degrees of freedom are cut no lower than those of five batches.
_FEWEST_DF = 4


@dataclass(frozen=True, kw_only=True)
class Deviations:
    """A variance, kept as each block's part in it so that two estimates can be paired."""

    values: Floats
    """Their squares sum to the variance."""
    df: float

    @property
    def variance(self) -> Variance:
        return Variance(value=float(self.values @ self.values), df=self.df)


def over_units(scores: Floats, *, instability: float, zero_or_one: bool) -> Deviations:
    """``(1 + min(1, 4 · instability)) · s²/G``, from the scores of `G` rows or groups.

    This is the cluster-robust variance of Liang and Zeger (1986), widened for the covariance
    that training causes. Heavy tails make `s²` itself uncertain, so the degrees of freedom are
    ``G / (kurtosis − 1)``, kept between 4 and ``G − 1``. For losses that are all `zero_or_one`,
    Wilson's form allows for that instead.
    """
    squares = (scores - scores.mean()) ** 2
    df = len(scores) - 1.0
    if squares.var() and not zero_or_one:
        df_for_tails = len(scores) * squares.mean() ** 2 / squares.var()
        df = min(df, max(_FEWEST_DF, df_for_tails))
    widening = 1 + min(1, _PER_INSTABILITY * instability)
    return Deviations(values=_deviations_of_mean(scores, widening), df=df)


def over_batches(scores: Floats) -> Deviations:
    """``s²/B``, from the scores of `B` long batches of time: batch means (Schmeiser, 1982)."""
    return Deviations(values=_deviations_of_mean(scores, 1), df=len(scores) - 1)


def over_folds(scores: Floats, *, repeats: int, least_correction: float) -> Deviations:
    """``(1 + max(K/(K − 1), least_correction)) · s²/K``, from `repeats` runs of `K` folds.

    With ``K/(K − 1)`` this is Nadeau and Bengio's (2003) corrected variance for one run, since
    repeats add no data. On a map their correction also stands for the sampling of the places to
    be predicted, unless that needs a larger one.
    """
    folds = len(scores) // repeats
    widening = repeats * (1 + max(folds / (folds - 1), least_correction))
    return Deviations(values=_deviations_of_mean(scores, widening), df=folds - 1)


def combined(parts: Sequence[Deviations]) -> Deviations:
    """The sum of variances `v`, with Satterthwaite's (1946) ``df = (Σ v)² / Σ (v²/df)``."""
    values = np.concatenate([part.values for part in parts])
    total = float(values @ values)
    if not total:
        return Deviations(values=values, df=math.inf)
    df = 1 / sum((part.variance.value / total) ** 2 / part.df for part in parts)
    return Deviations(values=values, df=df)


def variance_of_difference(first: Deviations, second: Deviations) -> float:
    """``Σ (a_g − b_g)²``, for two estimates from the same blocks."""
    return float(np.sum((first.values - second.values) ** 2))


def _deviations_of_mean(scores: Floats, widening: float) -> Floats:
    """Numbers whose squares sum to ``widening · s²/J``."""
    count = len(scores)
    return (scores - float(scores.mean())) * math.sqrt(widening / (count * (count - 1)))
