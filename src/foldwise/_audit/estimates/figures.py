"""The figures of one audit, on the scale that is reported."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from foldwise._inference.interval import IntervalEstimate
from foldwise._inference.spread import Scores
from foldwise._scoring.measure import Bounds

# Two figures that differ by less than this share of the baseline's differ only by rounding.
_ROUNDING = 1e-12


class Reason(Enum):
    """Why an end of an interval reaches farther than its variance would put it."""

    LEARNING = auto()
    UNKNOWN_CURVE = auto()
    BELOW_CHANCE = auto()
    WIDE_TABLE = auto()
    LONG_TAIL = auto()
    UNEVEN_UNITS = auto()
    UNEVEN_WEIGHTS = auto()
    NO_MISTAKES = auto()
    NONE_FLAGGED = auto()
    WORST_CASE = auto()
    FEWER_ROWS = auto()
    FEW_UNITS = auto()
    PLACES_FARTHER = auto()
    PLACES_NEARER = auto()


@dataclass(frozen=True, kw_only=True)
class Allowance:
    """How much farther one end reaches. An infinite reach leaves that end open."""

    reason: Reason
    is_better: bool
    """Whether it is the end at which the model is better."""
    reach: float
    of_gain: float
    """The same for the matching end of the gain's interval."""


@dataclass(frozen=True, kw_only=True)
class Estimates:
    """What was measured, with no words attached."""

    matching: IntervalEstimate
    """The model's figure on the split that matches the question."""
    naive: float
    """Its figure on random folds, for the same tested rows."""
    baseline: float
    gain: IntervalEstimate
    """How much better the model is than the baseline."""
    lower_is_better: bool
    allowances: tuple[Allowance, ...]
    """Those that moved an end notably."""
    follows_trend: bool
    """Whether the interval also holds the figure that a trend would lead to."""
    has_wide_baseline: bool
    """Whether the gain allows for a baseline with about as many columns as rows."""
    feels_rare_errors: bool
    """Whether one huge error could decide the figure, as it can an RMSE or an R²."""

    # What a ranking needs to compare this model with another.
    scores: Scores
    variance_floor: float
    """Added to the variance of a difference, since two models may never have disagreed."""
    bounds: Bounds
    """The range to which a corrected figure is held."""

    @property
    def cost(self) -> float:
        """The estimate, with its sign chosen so that lower is better."""
        return self.matching.estimate if self.lower_is_better else -self.matching.estimate

    @property
    def optimism(self) -> float:
        """By what share of the estimate random folds flatter, or NaN if that means nothing."""
        estimate = self.matching.estimate
        if abs(self.naive - estimate) <= _ROUNDING * abs(self.baseline):
            return 0.0
        if self.lower_is_better:
            return 1 - self.naive / estimate if estimate > 0 else math.nan
        return (self.naive - estimate) / abs(estimate) if estimate else math.nan
