"""What the scenarios share in working out a fitted model's true risk."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge

from foldwise._input.arguments import Floats, Seed

INTEGRATION_ROWS = 100_000
_LINEAR_MODELS = (DummyRegressor, ElasticNet, Lasso, LinearRegression, Ridge)


@dataclass(frozen=True, kw_only=True, eq=False)
class Line:
    """The function ``intercept + x·slopes``."""

    intercept: float
    slopes: Floats


def line_of(model: Any, p: int) -> Line | None:
    """The line of a model of `p` features that is known to be linear, or None for any other."""
    if type(model) not in _LINEAR_MODELS:
        return None
    # Predicting at the origin also checks that the model is fitted, and to p features.
    intercept = model.predict(np.zeros((1, p))).item()
    return Line(intercept=intercept, slopes=np.ravel(getattr(model, "coef_", np.zeros(p))))


def integration_stream(rng: Seed = None) -> np.random.Generator:
    """The generator for rows that a risk is averaged over. No seed gives them for training."""
    entropy = 0 if rng is None else int(np.random.default_rng(rng).integers(2**63))
    return np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=(2**31, 2**31)))


def mean_squared_gap(model: Any, X: Any, truth: Floats) -> float:
    """The mean squared distance from the model's predictions to the true conditional means."""
    return float(np.mean((np.ravel(model.predict(X)) - truth) ** 2))
