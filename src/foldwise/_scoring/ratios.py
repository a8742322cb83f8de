"""Telling whether a loss or a metric divides by the target, as a percentage error does."""

import math
import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from foldwise._input.arguments import Array

# One target is set to each of these shares of a typical one. Dividing by it raises the figure
# a millionfold. A floor under the divisor stops that, unless it is a mere guard, like 1e-6.
_SMALL = 1e-2
_TINY = 1e-8
_TELLING_RISE = 1e3
_TRIAL_ROWS = 20

Score: TypeAlias = Callable[[Array, Array], Any]
"""A function of ``(y, prediction)``, which may score each row apart."""


def divides_by_target(score: Score, typical: float) -> bool:
    """Whether `score` has no limit as one target nears zero, among some of a `typical` size."""
    small = _with_one_target_at(_SMALL, score, typical)
    tiny = _with_one_target_at(_TINY, score, typical)
    return tiny > _TELLING_RISE * small > 0


def has_rule_for_zero(score: Score, typical: float) -> bool:
    """Whether a `score` that divides by the target skips a zero, or avoids it otherwise."""
    at_zero = _with_one_target_at(0, score, typical)
    return at_zero < _TELLING_RISE * _with_one_target_at(_SMALL, score, typical)


def _with_one_target_at(share: float, score: Score, typical: float) -> float:
    """The size of the figure on made-up rows, or NaN if it has none."""
    y = typical * np.linspace(1, 2, _TRIAL_ROWS)
    predictions = 1.1 * y
    y[0] = share * typical
    try:
        with warnings.catch_warnings(action="ignore"):
            return float(np.abs(score(y, predictions)).max())
    except Exception:  # A function of classes would refuse these rows.
        return math.nan
