"""Nominal 95% intervals for independent rows, for groups and for a stationary series."""

from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

import foldwise as fw
from studies._coverage import Case, Outcome
from studies._independent import all_intervals, from_folds
from studies._linear_rule import error_rate

LEVEL = 0.95


def simulated(p: int, rng: np.random.Generator) -> Outcome:
    return _least_squares(fw.scenarios.GaussianLinear(n=100, p=p), rng)


def census(n: int, rng: np.random.Generator) -> Outcome:
    return _least_squares(_workers(n), rng)


@cache
def _workers(n: int) -> fw.scenarios.Population:
    rows = fw.datasets.census()
    return fw.scenarios.Population(rows[["educ", "exper"]].to_numpy(), rows.lweekinc, n=n)


def _least_squares(world: Any, rng: np.random.Generator) -> Outcome:
    data = world.draw(rng)
    risk = world.risk(LinearRegression().fit(data.X, data.y))
    intervals = all_intervals(LinearRegression(), data, rng, level=LEVEL)
    return Outcome(risk=risk, intervals=intervals)


def neighbour(rng: np.random.Generator) -> Outcome:
    """The risk is averaged over 4,000 new rows, where the world would use 100,000."""
    world = fw.scenarios.GaussianLinear(n=100, p=5)
    data = world.draw(rng)
    new = rng.standard_normal((4000, world.p))
    model = KNeighborsRegressor(1).fit(data.X, data.y)
    risk = world.noise**2 + np.mean((model.predict(new) - new @ world.coefficients) ** 2)
    intervals = all_intervals(KNeighborsRegressor(1), data, rng, level=LEVEL)
    return Outcome(risk=float(risk), intervals=intervals)


def classes(rng: np.random.Generator) -> Outcome:
    """The classifier is least squares on labels 0 and 1, cut at a half."""
    world = fw.scenarios.Logistic(n=100, p=5)
    data = world.draw(rng)
    model = LinearRegression().fit(data.X, data.y)
    return Outcome(
        risk=error_rate(world, model.intercept_ - 0.5, model.coef_),
        intervals=all_intervals(
            LinearRegression(), data, rng, level=LEVEL, loss=_misclassified
        ),
    )


def _misclassified(y: NDArray[Any], prediction: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((prediction > 0.5) != y, dtype=float)


def groups(learner: Any, customers: int, rng: np.random.Generator) -> Outcome:
    """Customers have ten rows each. The ten folds hold out whole customers."""
    world = fw.scenarios.Clusters(n_groups=customers, size=10)
    data = world.draw(rng)
    run = fw.evaluate(learner, data.X, data.y, cv=10, groups=data.groups, rng=rng)
    robust = fw.intervals.cluster(run, data.groups, level=LEVEL)
    return Outcome(
        risk=world.risk(clone(learner).fit(data.X, data.y), customers="new", rng=rng),
        intervals=from_folds(run, LEVEL) | {"cluster-robust": robust},
    )


def series(memory: float, rng: np.random.Generator) -> Outcome:
    """Least squares walks forward through the last 200 of 400 rows, in ten periods."""
    world = fw.scenarios.PersistentSeries(n=400, p=2, feature_memory=0.5, noise_memory=memory)
    data = world.draw(rng)
    forward = fw.WalkForward(10, horizon=20)
    run = fw.evaluate(LinearRegression(), data.X, data.y, cv=forward, groups=data.times)
    robust = fw.intervals.hac(run, times=data.times, level=LEVEL)
    batches = fw.intervals.fold_t(run.fold_scores.reshape(5, 2).mean(axis=1), level=LEVEL)
    return Outcome(
        risk=world.risk(LinearRegression().fit(data.X, data.y)),
        intervals=from_folds(run, LEVEL) | {"Newey–West": robust, "batch means": batches},
    )


CASES = {
    "stable": Case(partial(simulated, 5), 1000),
    "unstable": Case(partial(simulated, 30), 1000),
    "nearest neighbour": Case(neighbour, 1000),
    "classes": Case(classes, 1000),
    "census": Case(partial(census, 100), 1000),
    "census, 1,000 rows": Case(partial(census, 1000), 1000),
    **{
        f"{customers} groups, {name}": Case(partial(groups, learner, customers), 1000)
        for customers in (30, 100)
        for name, learner in {
            "least squares": LinearRegression(),
            "KNN": KNeighborsRegressor(5),
        }.items()
    },
    **{f"series, {memory}": Case(partial(series, memory), 1000) for memory in (0.5, 0.9)},
}
