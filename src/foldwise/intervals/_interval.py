"""The result that every interval returns."""

import math

from scipy import special

from foldwise._inference.interval import Interval
from foldwise._input.arguments import confidence

_STILL = "Degenerate: the losses show no variation, so the interval says nothing of precision."


def symmetric(
    estimate: float,
    variance: float,
    level: float,
    target: str,
    method: str,
    *,
    df: float = math.inf,
    note: str = "",
) -> Interval:
    """Return `estimate` ± a quantile of Student's t (by default, the normal) × its SE."""
    level, estimate, se = confidence(level), float(estimate), math.sqrt(variance)
    if se <= 1e-13 * abs(estimate):  # The mean of equal numbers need not equal them exactly.
        se, note = 0.0, _STILL
    half = se * float(special.stdtrit(df, (1 + level) / 2))
    return Interval(estimate, estimate - half, estimate + half, se, level, target, method, note)
