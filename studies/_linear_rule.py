"""The exact error rate of any linear classifier in a logistic world."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression

from foldwise.scenarios import Logistic


def error_rate(world: Logistic, intercept: float, slopes: ArrayLike) -> float:
    """The risk of predicting class 1 where ``intercept + x·slopes`` is positive."""
    rule = LogisticRegression()  # The world integrates exactly for this class alone.
    rule.intercept_ = np.array([intercept])
    rule.coef_ = np.atleast_2d(slopes)
    return world.risk(rule)
