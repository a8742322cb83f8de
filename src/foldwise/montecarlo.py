"""Summaries of a simulation, each with its Monte Carlo standard error.

Pass one value per *independent* draw, such as a column of `replicate`'s result. Fold scores
and repetition scores from one data set are not such draws. Each standard error is the SD of the
statistic's influence function over ``√n``, which needs a large sample but not normality.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldwise._input.arguments import Column, Floats, numbers

__all__ = ["Estimate", "correlation", "covariance", "mean", "sd", "table", "variance"]


@dataclass(frozen=True)
class Estimate:
    """A simulated value and its Monte Carlo standard error. A format applies to both.

    Parameters
    ----------
    value : float
        The statistic.
    se : float
        Its Monte Carlo standard error.

    Examples
    --------
    >>> from foldwise import montecarlo as mc
    >>> f"{mc.Estimate(0.0931, 0.0065):.1%}"
    '9.3% ± 0.7%'
    """

    value: float
    se: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".4g"
        value = re.sub("^-", "−", format(self.value, spec))
        return f"{value} ± {format(self.se, spec.lstrip('+'))}"

    def __str__(self) -> str:
        return format(self)


def _from_influence(value: float, influence: Floats) -> Estimate:
    se = influence.std(ddof=1) / math.sqrt(len(influence))
    return Estimate(value=float(value), se=float(se))


def _centred_pair(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    a = numbers("x", x, minimum=2)
    b = numbers("y", y, minimum=2)
    if len(a) != len(b):
        raise ValueError(f"x and y must be paired; got {len(a)} and {len(b)} values.")
    return _centred(a), _centred(b)


def _centred(values: Floats) -> Floats:
    shifted: Floats = values - values[0]  # This turns a constant into exact zeros.
    return shifted - float(shifted.mean())


def mean(x: ArrayLike) -> Estimate:
    """The mean of the draws. For true-or-false draws it is a proportion.

    Parameters
    ----------
    x : array-like of shape (n,)
        One value for each independent draw.

    Returns
    -------
    Estimate
        The mean, with its Monte Carlo standard error.

    Raises
    ------
    ValueError
        If there are fewer than two draws, or one is not a finite number.

    Examples
    --------
    >>> from foldwise import montecarlo as mc
    >>> print(mc.mean([1, 2, 3, 6]))
    3 ± 1.08
    """
    values = numbers("x", x, minimum=2)
    return _from_influence(values.mean(), values)


def covariance(x: ArrayLike, y: ArrayLike) -> Estimate:
    """The sample covariance of paired draws.

    Parameters
    ----------
    x : array-like of shape (n,)
        One value for each independent draw.
    y : array-like of shape (n,)
        Another value from each of the same draws.

    Returns
    -------
    Estimate
        The covariance, with its Monte Carlo standard error.

    Raises
    ------
    ValueError
        If there are fewer than two draws, one is not a finite number, or the lengths differ.

    Examples
    --------
    >>> from foldwise import montecarlo as mc
    >>> print(mc.covariance([1, 2, 3, 6], [2, 1, 4, 5]))
    3.333 ± 1.258
    """
    a, b = _centred_pair(x, y)
    return _from_influence(float(a @ b) / (len(a) - 1), a * b)


def variance(x: ArrayLike) -> Estimate:
    """The sample variance of the draws.

    Parameters
    ----------
    x : array-like of shape (n,)
        One value for each independent draw.

    Returns
    -------
    Estimate
        The variance, with its Monte Carlo standard error.

    Raises
    ------
    ValueError
        If there are fewer than two draws, or one is not a finite number.

    Examples
    --------
    >>> from foldwise import montecarlo as mc
    >>> print(mc.variance([1, 2, 3, 6]))
    4.667 ± 2.021
    """
    return covariance(x, x)


def sd(x: ArrayLike) -> Estimate:
    """The sample standard deviation of the draws.

    Parameters
    ----------
    x : array-like of shape (n,)
        One value for each independent draw.

    Returns
    -------
    Estimate
        The standard deviation, with its Monte Carlo standard error.

    Raises
    ------
    ValueError
        If there are fewer than two draws, or one is not a finite number.

    Examples
    --------
    >>> from foldwise import montecarlo as mc
    >>> print(mc.sd([1, 2, 3, 6]))
    2.16 ± 0.4677
    """
    squared = variance(x)
    value = math.sqrt(squared.value)
    se = squared.se / (2 * value) if value else 0.0  # By the delta method.
    return Estimate(value=value, se=se)


def correlation(x: ArrayLike, y: ArrayLike) -> Estimate:
    """The Pearson correlation of paired draws.

    Parameters
    ----------
    x : array-like of shape (n,)
        One value for each independent draw.
    y : array-like of shape (n,)
        Another value from each of the same draws.

    Returns
    -------
    Estimate
        The correlation, with its Monte Carlo standard error.

    Raises
    ------
    ValueError
        If there are fewer than two draws, one is not a finite number, the lengths differ, or
        `x` or `y` is constant.

    Examples
    --------
    >>> from foldwise import montecarlo as mc
    >>> round(mc.correlation([1, 2, 3, 6], [2, 1, 4, 5]).value, 2)
    0.85
    """
    a, b = _centred_pair(x, y)
    for name, deviations in (("x", a), ("y", b)):
        if not deviations.any():
            raise ValueError(f"{name} is constant, so it has no correlation.")
    a = a / a.std()
    b = b / b.std()
    r = float(np.mean(a * b))
    return _from_influence(r, a * b - r * (a**2 + b**2) / 2)


def table(studies: Mapping[Any, pd.DataFrame], spec: str = ".3f", **specs: str) -> pd.DataFrame:
    """Set out the mean of each column of several studies, as text.

    A column that is the same in every draw has no Monte Carlo error, and is shown without one.

    Parameters
    ----------
    studies : mapping
        Each study's name, and its DataFrame with a row for each draw.
    spec : str, default ".3f"
        The format of the means and their errors.
    **specs : str
        Another format, for the column of that name.

    Returns
    -------
    pandas.DataFrame
        A row of text for each study.

    Raises
    ------
    ValueError
        If a study has fewer than two draws, or a value that is not a finite number.

    Examples
    --------
    >>> import pandas as pd
    >>> from foldwise import montecarlo as mc
    >>> draws = pd.DataFrame({"Loss": [1, 2, 3, 6], "Covers": [1, 1, 0, 1], "Rows": 80})
    >>> mc.table({"Ridge": draws}, ".1f", Covers=".0%")
                Loss     Covers Rows
    Ridge  3.0 ± 1.1  75% ± 25%   80
    """

    def entry(draws: Column) -> str:
        if len(draws) > 1 and draws.nunique(dropna=False) == 1:
            return f"{numbers(str(draws.name), draws)[0]:g}"
        return format(mean(draws), specs.get(str(draws.name), spec))

    return pd.DataFrame({name: study.apply(entry) for name, study in studies.items()}).T
