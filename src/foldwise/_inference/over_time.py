"""The variance of an audit's estimate over time, from a few long batches of it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import stats

from foldwise._inference.blocks import Blocks
from foldwise._inference.interval import Variance
from foldwise._inference.rounding import is_constant
from foldwise._inference.spread import Conditions, Source, Spread
from foldwise._input.arguments import Floats

# The number of short stretches in which to look for a trend.
STRETCHES = 20
# A line through fewer points leaves no residual to judge it by.
_FEWEST_FOR_A_LINE = 3


@dataclass(frozen=True, kw_only=True)
class OverBatches(Source):
    """``s²/B``, for the average over the times tested: batch means (Schmeiser, 1982)."""

    batches: Blocks

    def __sub__(self, other: Self) -> Self:
        return replace(self, batches=self.batches - other.batches)

    def spreads(self, conditions: Conditions) -> list[Spread]:
        value = self.variance_of_estimate(conditions)
        return [Spread(variance=Variance(value=value, df=len(self.batches) - 1))]

    def variance_of_estimate(self, conditions: Conditions) -> float:
        count = len(self.batches)
        scores = self.batches.totals * count
        return float(scores.var(ddof=1)) / count


@dataclass(frozen=True, kw_only=True)
class NextBatch(Source):
    """A prediction interval for the true figure of the batch that follows the `B` tested."""

    batches: Blocks
    stretches: Blocks
    """Shorter blocks of time, in which to look for a trend."""
    rows: Blocks
    groups: Blocks | None

    def __sub__(self, other: Self) -> Self:
        groups = None
        if self.groups is not None and other.groups is not None:
            groups = self.groups - other.groups
        return replace(
            self,
            batches=self.batches - other.batches,
            stretches=self.stretches - other.stretches,
            rows=self.rows - other.rows,
            groups=groups,
        )

    def spreads(self, conditions: Conditions) -> list[Spread]:
        """About the mean and, if the figure is seen to change, also about its trend."""
        spreads = [self._about_the_mean()]
        changes = conditions.drifts or clear_slope(self.stretches.levels, conditions.level)
        if changes and len(self.batches) >= _FEWEST_FOR_A_LINE:
            spreads.append(self._about_the_line())
        return spreads

    def variance_of_estimate(self, conditions: Conditions) -> float:
        scatter = float(self.batches.levels.var(ddof=1))
        return max(scatter, self._noise()) / len(self.batches)

    def _about_the_mean(self) -> Spread:
        """The random-effects prediction of Higgins, Thompson and Spiegelhalter (2009)."""
        count = len(self.batches)
        scatter = float(self.batches.levels.var(ddof=1))
        return Spread(variance=self._of_prediction(scatter, leverage=1 / count, df=count - 1))

    def _about_the_line(self) -> Spread:
        """The same about the least-squares line, carried on by one batch."""
        count = len(self.batches)
        times = np.arange(count) - (count - 1) / 2
        next_time = times[-1] + 1
        slope, intercept = np.polyfit(times, self.batches.levels, deg=1)
        residuals = self.batches.levels - intercept - slope * times
        variance = self._of_prediction(
            scatter=float(residuals @ residuals) / (count - 2),
            leverage=1 / count + next_time**2 / (times @ times),
            df=count - 2,
        )
        return Spread(variance=variance, shift=float(intercept + slope * next_time))

    def _of_prediction(self, scatter: float, *, leverage: float, df: int) -> Variance:
        """``leverage · (w + τ²) + τ²``, with ``τ² = max(0, scatter − w)``.

        Of the batches' scatter, `w` is due to the sampling of their rows, and τ² is real.
        """
        noise = self._noise()
        real = max(0.0, scatter - noise)
        return Variance(value=float(leverage * (noise + real) + real), df=df)

    def _noise(self) -> float:
        """`w`: from the rows' mean square, once batches and groups have their own means."""
        count = len(self.rows)
        squares = float(self.rows.totals @ self.rows.totals)
        df = count - 1
        for blocks in (self.batches, self.groups):
            if blocks is not None and len(blocks) <= df:
                squares -= float(blocks.totals @ blocks.levels) / count
                df -= len(blocks) - 1
        return max(0.0, squares) * count / df * len(self.batches)


def clear_slope(levels: Floats, level: float, *, power: int = 1) -> float:
    """The slope of some consecutive figures on a power of the time from their middle.

    It is zero unless it is significant. An audit makes two such tests, so each gets half of the
    interval's error rate.
    """
    if len(levels) <= _FEWEST_FOR_A_LINE or is_constant(levels):
        return 0.0
    line = stats.linregress(np.linspace(-1, 1, len(levels)) ** power, levels)
    return float(line.slope) if line.pvalue < (1 - level) / 2 else 0.0
