"""Nominal 95% intervals from one run of ten folds, for least squares on 200 rows.

As the features multiply, the learning curve steepens between the folds' 180 rows and all 200.
"""

from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression

import foldwise as fw
from studies._coverage import Case, Outcome
from studies._independent import from_folds


def experiment(p: int, rng: np.random.Generator) -> Outcome:
    world = fw.scenarios.GaussianLinear(n=200, p=p)
    data = world.draw(rng)
    run = fw.evaluate(LinearRegression(), data.X, data.y, cv=10, rng=rng)
    risk = world.risk(LinearRegression().fit(data.X, data.y))
    return Outcome(risk=risk, intervals=from_folds(run, level=0.95))


CASES = {
    f"200 rows, {p} features": Case(partial(experiment, p), 1000) for p in (20, 60, 100, 140)
}
