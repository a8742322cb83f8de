"""The book's figures. They draw what they are given, and compute no statistic.

Each takes an optional `ax` and returns the Matplotlib axes, for the caller to label. The two
`explore_` functions return a figure with controls instead, for a notebook to show.

Attributes
----------
RANDOM : Style
    For an estimate from a random split.
MATCHING : Style
    For an estimate from a split that matches the deployment question.
TRUTH : Style
    For the true value.
DATA : Style
    For variation that comes from drawing the data.
PARTITION : Style
    For variation that comes from drawing the partition.
TRAINING : str
    The pale grey of training rows.
MUTED : str
    The dark grey of axes, notes and whatever has no meaning of its own.
"""

from foldwise.plots._charts import curve, estimates, intervals, pairs, reference, strips
from foldwise.plots._diagrams import loss_pairs, splits
from foldwise.plots._explore_curves import explore_curves
from foldwise.plots._explore_splits import explore_splits
from foldwise.plots._theme import (
    DATA,
    MATCHING,
    MUTED,
    PARTITION,
    RANDOM,
    TRAINING,
    TRUTH,
    Style,
    use_theme,
)

__all__ = [
    "DATA",
    "MATCHING",
    "MUTED",
    "PARTITION",
    "RANDOM",
    "TRAINING",
    "TRUTH",
    "Style",
    "curve",
    "estimates",
    "explore_curves",
    "explore_splits",
    "intervals",
    "loss_pairs",
    "pairs",
    "reference",
    "splits",
    "strips",
    "use_theme",
]
