"""Nominal 90% intervals for least squares on 100 rows of pure noise.

Twenty features is a design of Bates, Hastie and Tibshirani (2024), and two is a stable
contrast. Nested CV has ten folds and 50 repetitions.
"""

from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression

import foldwise as fw
from studies._coverage import Case, Outcome
from studies._independent import all_intervals


def experiment(p: int, rng: np.random.Generator) -> Outcome:
    world = fw.scenarios.GaussianLinear(n=100, p=p, signal=0)
    data = world.draw(rng)
    return Outcome(
        risk=world.risk(LinearRegression().fit(data.X, data.y)),
        intervals=all_intervals(LinearRegression(), data, rng, level=0.9, folds=10, repeats=50),
    )


CASES = {f"{p} features": Case(partial(experiment, p), 2000) for p in (2, 20)}
