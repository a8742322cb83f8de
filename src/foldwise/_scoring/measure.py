"""What losses and metrics have in common: all that other code may need to know about one."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

# With more classes than this, a run does not keep the probability of each.
MOST_CLASSES_KEPT = 30


class Needs(Enum):
    """The output of a model that a loss or a metric is computed from."""

    NUMBERS = auto()  # A predicted quantity.
    CLASSES = auto()  # A predicted class.
    SCORES = auto()  # A number that is higher where the positive class is likelier.
    PROBABILITIES = auto()  # A probability for every class.
    MARGINS = auto()  # The output of `decision_function`.
    ANSWERS = auto()  # The output of `predict`, whether classes or quantities.
    ANYTHING = auto()  # Unknown, for a caller's own function. It gets what the model gives.


class Output(Enum):
    """The kind of prediction that a run keeps for each held-out row."""

    NUMBERS = auto()
    LABELS = auto()
    PROBABILITIES = auto()  # Of the second of two classes.
    MARGINS = auto()  # Labels, and a score of any range for the second of two classes.
    CLASS_PROBABILITIES = auto()  # The likeliest of three or more, and each one's probability.


@dataclass(frozen=True, kw_only=True)
class Bounds:
    """The least and the greatest value that a figure can take."""

    low: float = -math.inf
    high: float = math.inf


@dataclass(frozen=True, kw_only=True)
class Measure:
    """A loss or a metric."""

    name: str
    """What a caller passes to ask for it."""
    label: str
    """What a sentence calls the figure that is reported."""
    needs: Needs
    bounds: Bounds
    lower_is_better: bool | None
    """None if that is unknown, as it is for a caller's own metric."""
    is_proportion: bool = False
    """Whether it behaves like a share of successes, and so suits Wilson's interval."""
    shown_as_percentage: bool = False
    by_guessing: Callable[[int], float] | None = None
    """Its value for a model that guesses among so many classes, if that number settles it."""
    scorings: tuple[str, ...] = ()
    """scikit-learn's scorings that rank models as it does or nearly so, the closest first."""


def right_by_guessing(classes: int) -> float:
    return 1 / classes


def wrong_by_guessing(classes: int) -> float:
    return 1 - 1 / classes


def ranked_by_guessing(classes: int) -> float:
    return 0.5


def agreed_by_guessing(classes: int) -> float:
    """For a correlation, or another measure of agreement beyond chance."""
    return 0.0


def name_of(function: object) -> str | None:
    """The name that a caller's function was defined with. A lambda has none."""
    if isinstance(function, partial):
        return name_of(function.func)
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else None
