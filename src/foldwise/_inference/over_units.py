"""The variance of an audit's estimate over independent units: rows, groups or places.

`book/method.md` states these formulas, and Chapter 16 derives the main one.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from foldwise._inference.blocks import Blocks
from foldwise._inference.interval import Variance
from foldwise._inference.means import bell_mccaffrey_df
from foldwise._inference.rounding import is_constant
from foldwise._inference.spread import Conditions, Source, Spread

# A correlation over fewer units than this is too noisy to vouch for a model's stability.
_FEWEST_FOR_A_CORRELATION = 20


@dataclass(frozen=True, kw_only=True)
class Thinning:
    """The units' scores in one run, and again with the share `kept` of each training set."""

    whole: Blocks
    thinned: Blocks
    kept: float

    def __sub__(self, other: Self) -> Self:
        return replace(
            self, whole=self.whole - other.whole, thinned=self.thinned - other.thinned
        )

    @property
    def correlation(self) -> float:
        """Between the two runs' scores. It is 1 for a model that ignores its training rows."""
        whole = self.whole.deletions
        thinned = self.thinned.deletions
        if not np.isfinite(thinned - whole).all():
            return 0.0
        if is_constant(whole) or is_constant(thinned):
            return float(is_constant(whole) and is_constant(thinned))
        return float(np.corrcoef(whole, thinned)[0, 1])

    def instability(self, *, in_steps: bool) -> float:
        """``(1 − r) / (1 − √kept)``: the share of a score's variance that is due to training.

        The part of a prediction that is due to training has the correlation √kept between the
        two runs. If it is cut into classes, Sheppard's formula puts an angle for ``1 − √kept``.
        """
        overlap = math.sqrt(self.kept)
        return (1 - self.correlation) / (math.acos(overlap) if in_steps else 1 - overlap)


@dataclass(frozen=True, kw_only=True)
class OverUnits(Source):
    """``(1 + instability + G/m) · V``, with `V` the jackknife's variance over `G` units.

    `V` ignores the covariance that shared training rows cause, and the instability bounds it.
    """

    units: Blocks
    thinning: Thinning | None
    """None if the model's stability was not measured."""
    targets: float = math.inf
    """`m`: the number of units over which the target is an average."""
    most_df: float = math.inf

    def __sub__(self, other: Self) -> Self:
        thinning = None
        if self.thinning is not None and other.thinning is not None:
            thinning = self.thinning - other.thinning
        return replace(self, units=self.units - other.units, thinning=thinning)

    def spreads(self, conditions: Conditions) -> list[Spread]:
        of_estimand = self._jackknife * len(self.units) / self.targets
        value = self.variance_of_estimate(conditions) + of_estimand
        return [Spread(variance=Variance(value=value, df=self._df(conditions)))]

    def variance_of_estimate(self, conditions: Conditions) -> float:
        return (1 + self.instability(conditions)) * self._jackknife

    @property
    def _jackknife(self) -> float:
        count = len(self.units)
        deletions = self.units.deletions
        return float(deletions @ deletions) * (count - 1) / count

    def instability(self, conditions: Conditions) -> float:
        """The measured share, up to its limit. Unmeasured, it is taken to be all."""
        share = 1.0
        if self.thinning is not None and len(self.units) >= _FEWEST_FOR_A_CORRELATION:
            share = self.thinning.instability(in_steps=conditions.in_steps)
        return min(share, conditions.most_instability)

    @property
    def effective_number(self) -> float:
        """The number of equal units that would give as many degrees of freedom."""
        return 1 + bell_mccaffrey_df(self.units.shares)

    def _df(self, conditions: Conditions) -> float:
        """The fewer of Bell and McCaffrey's, for unequal sizes, and ``2G / (kurtosis − 1)``.

        The second is Satterthwaite's for a sample variance, and is `G` for normal scores.
        Counts of classes are left to Wilson's form, which allows for their tails itself.
        """
        df = min(self.effective_number - 1, self.most_df)
        deletions = self.units.deletions
        if conditions.in_steps or not deletions.any():
            return df
        squares = (deletions / np.abs(deletions).max()) ** 2
        if not squares.var():
            return df
        return min(df, float(2 * len(squares) * squares.mean() ** 2 / squares.var()))


@dataclass(frozen=True, kw_only=True)
class OverFolds(Source):
    """``(1/K + 1/(K − 1) + 1/m) · s²``, for the figure of a new region as large as `m` folds.

    The first two terms are Nadeau and Bengio's (2003) variance for one run of `K` folds.
    Repeats add no data, so they only help to estimate the folds' variance `s²`.
    """

    folds: Blocks
    repeats: int
    share_of_region: float
    """The size of the new region, as a share of all the folds."""

    def __sub__(self, other: Self) -> Self:
        return replace(self, folds=self.folds - other.folds)

    def spreads(self, conditions: Conditions) -> list[Spread]:
        of_estimand = self._scatter / (self.share_of_region * self._in_a_run)
        value = self.variance_of_estimate(conditions) + of_estimand
        return [Spread(variance=Variance(value=value, df=self._in_a_run - 1))]

    def variance_of_estimate(self, conditions: Conditions) -> float:
        """The second term is for shared training rows."""
        shared = min(1.0, conditions.most_instability) / (self._in_a_run - 1)
        return (1 / self._in_a_run + shared) * self._scatter

    @property
    def _scatter(self) -> float:
        scores = self.folds.totals * len(self.folds)
        return float(scores.var(ddof=1))

    @property
    def _in_a_run(self) -> int:
        return len(self.folds) // self.repeats
