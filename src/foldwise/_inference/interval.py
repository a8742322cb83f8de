"""From an estimate and its variance to the two ends of an interval."""

import math
from dataclasses import dataclass, replace
from typing import Self

from scipy import special

from foldwise._inference.rounding import ROUNDING

DEGENERATE = (
    "Degenerate: the losses show no variation, so the interval says nothing of precision."
)
# The exponential of a larger number, times an estimate, could overflow.
LARGEST_EXPONENT = 300


@dataclass(frozen=True, repr=False)
class Interval:
    """An estimate with its standard error and a confidence interval.

    Attributes
    ----------
    estimate : float
        The point estimate.
    low, high : float
        The ends of the interval.
    se : float
        The standard error of the estimate.
    level : float
        The nominal coverage, such as 0.95.
    target : str
        In words, what the interval aims to cover.
    method : str
        The name of the formula.
    note : str
        Anything unusual about this result, such as a variance of zero. It is usually empty.

    Examples
    --------
    >>> import foldwise as fw
    >>> interval = fw.intervals.fold_t([0.20, 0.25, 0.30, 0.35, 0.40])
    >>> round(interval.low, 3), round(interval.high, 3), interval.method
    (0.202, 0.398, 'fold t')
    """

    estimate: float
    low: float
    high: float
    se: float
    level: float
    target: str
    method: str
    note: str = ""

    @property
    def width(self) -> float:
        """The distance from `low` to `high`."""
        return self.high - self.low

    def covers(self, value: float) -> bool:
        """Say whether a value lies in the interval.

        Parameters
        ----------
        value : float
            The number to look for, such as the true risk in a simulation.

        Returns
        -------
        bool
            Whether ``low <= value <= high``.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.intervals.fold_t([0.20, 0.25, 0.30, 0.35, 0.40]).covers(0.21)
        True
        """
        return bool(self.low <= value <= self.high)

    def __repr__(self) -> str:
        text = (
            f"{self.estimate:.4g}, {100 * self.level:g}% interval {self.low:.4g} to "
            f"{self.high:.4g} ({self.method})\nEstimand: {self.target}."
        )
        return f"{text}\n{self.note}" if self.note else text


@dataclass(frozen=True, kw_only=True)
class Variance:
    """The estimated variance of an estimate, and how well that variance is known."""

    value: float
    df: float = math.inf
    """Its degrees of freedom. With infinitely many, Student's t is the normal distribution."""


@dataclass(frozen=True, kw_only=True)
class IntervalEstimate:
    """The numbers of an interval, before anyone has said what it is an interval for."""

    estimate: float
    low: float
    high: float
    se: float
    df: float
    level: float
    degenerate: bool
    """Whether the ends rest on a variance of zero, and so say nothing."""
    refinements: tuple[str, ...] = ()
    """How it differs from the plain t interval, in words to follow the method's name."""

    @property
    def width(self) -> float:
        return self.high - self.low

    def within(self, lowest: float, highest: float) -> Self:
        """Cut off any part that lies outside a range."""
        return replace(self, low=max(self.low, lowest), high=min(self.high, highest))

    def refined(self, how: str) -> Self:
        """Record a refinement."""
        return replace(self, refinements=(*self.refinements, how))

    def labelled(self, *, target: str, method: str, note: str = "") -> Interval:
        """Add the words. That an interval is degenerate matters more than any other `note`."""
        return Interval(
            estimate=float(self.estimate),
            low=float(self.low),
            high=float(self.high),
            se=self.se,
            level=self.level,
            target=target,
            method=", ".join([method, *self.refinements]),
            note=DEGENERATE if self.degenerate else note,
        )


def standard_error(estimate: float, variance: Variance) -> float:
    """The root of the variance, or zero if that is only the rounding of a mean of equals."""
    se = math.sqrt(variance.value)
    return 0.0 if se <= ROUNDING * abs(estimate) else se


def t_quantile(df: float, level: float) -> float:
    """The number t such that Student's distribution has probability `level` within ± t."""
    return float(special.stdtrit(df, (1 + level) / 2))


def t_interval(estimate: float, variance: Variance, level: float) -> IntervalEstimate:
    """The symmetric interval ``estimate ± t · se``."""
    estimate = float(estimate)
    se = standard_error(estimate, variance)
    margin = se * t_quantile(variance.df, level)
    return IntervalEstimate(
        estimate=estimate,
        low=estimate - margin,
        high=estimate + margin,
        se=se,
        df=variance.df,
        level=level,
        degenerate=se == 0,
    )


def log_scale_interval(symmetric: IntervalEstimate) -> IntervalEstimate:
    """The interval ``estimate · exp(± t · se / estimate)``, for a mean of positive losses.

    A mean of skewed losses is too low just when its standard error is too small, so the
    symmetric interval misses mostly on one side. This is the t interval for the mean's
    logarithm, whose standard error is ``se / estimate`` by the delta method.
    """
    estimate = symmetric.estimate
    relative_margin = (symmetric.high - estimate) / estimate
    factor = math.exp(min(relative_margin, LARGEST_EXPONENT))
    interval = replace(symmetric, low=estimate / factor, high=estimate * factor)
    return interval.refined("on the log scale")


def wilson_interval(symmetric: IntervalEstimate, trials: float) -> IntervalEstimate:
    """Wilson's (1927) interval for a rate p, which has a width even when p is 0 or 1.

    With ``k = t² / trials``, it is ``(p + k/2 ± √(k·p·(1 − p) + k²/4)) / (1 + k)``. The
    version in statsmodels has no way to take a quantile of Student's t.
    """
    rate = symmetric.estimate
    k = t_quantile(symmetric.df, symmetric.level) ** 2 / trials
    centre = rate + k / 2
    margin = math.sqrt(k * rate * (1 - rate) + k**2 / 4)
    # At a rate of 0 or 1, rounding could leave the rate itself outside.
    low = min(float((centre - margin) / (1 + k)), rate)
    high = max(float((centre + margin) / (1 + k)), rate)
    interval = replace(symmetric, low=low, high=high, degenerate=False)
    return interval.within(0.0, 1.0).refined("in Wilson’s form")
