"""The tests of whether paired differences have a mean of zero."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import special

from foldwise._inference.means import newey_west_variance
from foldwise._input.arguments import Floats


@dataclass(frozen=True, kw_only=True)
class Significance:
    """A mean difference, its test statistic and the p-value against either direction."""

    difference: float
    statistic: float
    pvalue: float


def t_test(difference: float, se: float, df: float) -> Significance:
    """``t = difference / se``, referred to Student's distribution. It is 0 if `se` is."""
    statistic = difference / se if se else 0.0
    pvalue = 2 * float(special.stdtr(df, -abs(statistic)))
    return Significance(difference=difference, statistic=statistic, pvalue=pvalue)


def combined_f_test(differences: Floats) -> Significance:
    """``F = Σ d² / (2 Σ s²)``, referred to F(10, 5), of Alpaydin (1999).

    `differences` has five repeats of two folds, and `s²` is each repeat's sample variance.
    """
    squares = np.sum(differences**2)
    within = differences.var(axis=1, ddof=1).sum()
    if squares and within <= 1e-24 * squares:
        raise ValueError("Both folds of every repeat give the same difference: no variance.")
    statistic = float(squares / (2 * within)) if squares else 0.0
    return Significance(
        difference=float(differences.mean()),
        statistic=statistic,
        pvalue=float(special.fdtrc(10, 5, statistic)),
    )


def diebold_mariano_test(series: Floats, lags: int, horizon: int) -> Significance:
    """The test of Diebold and Mariano (1995): ``t = mean / se``, with Newey and West's `se`.

    For `T` forecasts `h` steps ahead, Harvey, Leybourne and Newbold (1997) multiply that by
    ``√((T − h)(T − h + 1)) / T``, and give it ``T − 1`` degrees of freedom.
    """
    length = len(series)
    se = math.sqrt(newey_west_variance(series, lags).value)
    correction = math.sqrt((length - horizon) * (length - horizon + 1)) / length
    return t_test(float(series.mean()), se / correction, df=length - 1)


def posterior_above(threshold: float, *, centre: float, scale: float, df: float) -> float:
    """``P(difference > threshold)``, under the Student posterior of Corani and Benavoli (2015).

    A scale of zero comes from differences that are all zero, which exceed no threshold.
    """
    if not scale:
        return 0.0
    return float(special.stdtr(df, (centre - threshold) / scale))
