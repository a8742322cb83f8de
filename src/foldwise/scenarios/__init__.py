"""Worlds in which the truth is known.

A scenario's `draw` gives a data set, and its `risk` gives a fitted model's true mean squared
error, or error rate. Where that depends on the rows to be met, `risk` makes you name them.
"""

from foldwise.scenarios._groups import Clusters, Panel
from foldwise.scenarios._independent import GaussianLinear, Logistic, Population
from foldwise.scenarios._sample import Sample
from foldwise.scenarios._series import Autoregression, Drift, PersistentSeries, RegimeShift
from foldwise.scenarios._space import SpatialField

__all__ = [
    "Autoregression",
    "Clusters",
    "Drift",
    "GaussianLinear",
    "Logistic",
    "Panel",
    "PersistentSeries",
    "Population",
    "RegimeShift",
    "Sample",
    "SpatialField",
]
