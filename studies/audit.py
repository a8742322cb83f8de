"""How often `audit`'s 95% interval covers the risk of the model fitted to all the rows.

Beside it stands the usual interval for that structure, from the same held-out losses. Squared
losses are reported on the RMSE scale. The study also counts how often the interval for the
gain over a constant covers the true gain. The interval was developed on worlds like these, so
its independent test is `benchmark`.
"""

import dataclasses
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import Delaunay
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge, RidgeCV
from sklearn.metrics import brier_score_loss, log_loss
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

import foldwise as fw
from foldwise.scenarios import (
    Clusters,
    Drift,
    GaussianLinear,
    Logistic,
    Panel,
    PersistentSeries,
    Population,
    RegimeShift,
    Sample,
    SpatialField,
)
from studies._coverage import Case, Outcome

LINE = LinearRegression()
KNN = KNeighborsRegressor(5)
TREE = DecisionTreeRegressor(random_state=0)
LOGISTIC = LogisticRegression()
TUNED_RIDGE = RidgeCV(np.logspace(-1, 3, 9))
TUNED_KNN = GridSearchCV(
    KNN, {"n_neighbors": [1, 5, 25]}, cv=3, scoring="neg_mean_squared_error"
)
CENSUS = fw.datasets.census()
WORKERS = CENSUS[["educ", "exper"]].to_numpy()
INCOMES = np.exp(CENSUS.lweekinc)
PATIENTS = fw.datasets.rand().drop(columns="person")
VISITS = PATIENTS.pop("mdvis")
FRESH_ROWS = 5000
# For a truth that averages over the targets too, and not only over the features.
FRESH_TARGETS = 20_000
BASELINES = {"RMSE": DummyRegressor(), "mean absolute error": DummyRegressor(strategy="median")}


def outcome(
    learner: Any,
    data: Sample,
    risk: Callable[[Any], float],
    rng: np.random.Generator,
    predict: str,
    weights: Any = None,
    **options: Any,
) -> Outcome:
    features = [f"x{j}" for j in range(data.X.shape[1])]
    frame = pd.DataFrame(data.X, columns=features).assign(y=data.y)
    columns = {"group": data.groups, "time": data.times, "sample_weight": weights}
    for role, values in columns.items():
        if values is not None:
            frame[role] = values
            options[role] = role
    if predict == "future":
        # The true gain is known for a constant, and not for the last value.
        options["baseline"] = DummyRegressor()
    report = fw.audit(
        learner, frame, target="y", features=features, predict=predict, rng=rng, **options
    )
    losses = report.run.losses.query("repeat == 0")
    rows = frame.loc[losses.row]
    if predict.endswith("new_groups"):
        usual = fw.intervals.cluster(losses.loss, rows.group.to_numpy())
    elif predict == "future":
        usual = fw.intervals.hac(losses.loss, times=rows.time.to_numpy())
    elif weights is not None:
        mean = np.average(losses.loss, weights=losses.weight)
        usual = fw.intervals.wald(mean + (losses.loss - mean) * losses.weight / weights.mean())
    else:
        usual = fw.intervals.wald(losses.loss)
    baseline = options.get("baseline", BASELINES.get(report.metric, DummyClassifier()))
    truth = risk(fitted(learner, data, weights))
    baseline_truth = risk(fitted(baseline, data, weights))
    if report.metric == "RMSE":
        usual = square_root(usual)
        truth = math.sqrt(truth)
        baseline_truth = math.sqrt(baseline_truth)
    events = {"covers_gain": report.gain.covers(baseline_truth - truth)}
    intervals = {"audit": report.interval, usual.method.partition(",")[0]: usual}
    return Outcome(risk=truth, intervals=intervals, events=events, limits=(0, math.inf))


def square_root(interval: fw.intervals.Interval) -> fw.intervals.Interval:
    """An interval for a mean squared error, as one for its root."""
    estimate = math.sqrt(interval.estimate)
    return dataclasses.replace(
        interval,
        estimate=estimate,
        low=math.sqrt(max(0, interval.low)),
        high=math.sqrt(interval.high),
        se=interval.se / (2 * estimate),
    )


def fitted(learner: Any, data: Sample, weights: Any) -> Any:
    """The model to deploy. Its search keeps groups whole, as those in the audit did."""
    model = clone(learner)
    if isinstance(model, GridSearchCV):
        return model.set_params(cv=GroupKFold(model.cv)).fit(data.X, data.y, groups=data.groups)
    if weights is None:
        return model.fit(data.X, data.y)
    return model.fit(data.X, data.y, sample_weight=weights)


def on_new_rows(world: Any, rng: np.random.Generator, model: Any) -> float:
    """The scenario's own risk, with fewer integration rows where that is not exact."""
    if isinstance(world, Logistic):
        return world.risk(model, rows=FRESH_ROWS, rng=rng)
    if isinstance(model, LinearRegression | Lasso | DummyRegressor):
        return world.risk(model)
    X = rng.standard_normal((FRESH_ROWS, world.p))
    return world.noise**2 + np.mean((model.predict(X) - X @ world.coefficients) ** 2)


def rows(world: Any, learner: Any, rng: np.random.Generator) -> Outcome:
    risk = partial(on_new_rows, world, rng)
    return outcome(learner, world.draw(rng), risk, rng, "same_population")


def against(world: Any, learner: Any, baseline: Any, rng: np.random.Generator) -> Outcome:
    """The baseline is a learner too."""
    risk = partial(on_new_rows, world, rng)
    return outcome(learner, world.draw(rng), risk, rng, "same_population", baseline=baseline)


def uneven(weighted: bool, rng: np.random.Generator) -> Outcome:
    """The noise's SD is |x₀|. Any weights are exp(x₀/2), which tilts x₀ to a mean of ½."""
    world = GaussianLinear(n=200)
    data = world.draw(rng)
    shift = np.zeros(world.p)
    if weighted:
        shift[0] = 0.5
    signal = data.X @ world.coefficients
    first = data.X[:, 0]

    def risk(model: Any) -> float:
        errors = world.coefficients - getattr(model, "coef_", 0)
        bias = shift @ world.coefficients - model.predict([shift])[0]
        return 1 + shift[0] ** 2 + bias**2 + errors @ errors

    sample = Sample(X=data.X, y=signal + np.abs(first) * (data.y - signal))
    weights = np.exp(first / 2) if weighted else None
    return outcome(LINE, sample, risk, rng, "same_population", weights)


def groups(world: Clusters, learner: Any, rng: np.random.Generator) -> Outcome:
    risk = partial(world.risk, customers="new", rng=rng)
    return outcome(learner, world.draw(rng), risk, rng, "new_groups")


def absolute(world: Population, rng: np.random.Generator) -> Outcome:
    def risk(model: Any) -> float:
        return np.abs(model.predict(WORKERS) - CENSUS.lweekinc).mean()

    return outcome(LINE, world.draw(rng), risk, rng, "same_population", loss="absolute")


def skewed(X: Any, y: Any, n: int, rng: np.random.Generator) -> Outcome:
    """A real population whose target has a long tail, as costs and counts do."""
    return rows(Population(np.asarray(X), y, n=n), LINE, rng)


def chances(world: Logistic, loss: str, rng: np.random.Generator) -> Outcome:
    fresh = dataclasses.replace(world, n=FRESH_TARGETS).draw(rng)

    def risk(model: Any) -> float:
        score = {"log": log_loss, "brier": brier_score_loss}[loss]
        return score(fresh.y, model.predict_proba(fresh.X)[:, 1])

    return outcome(LOGISTIC, world.draw(rng), risk, rng, "same_population", loss=loss)


def grouped_classes(world: Clusters, learner: Any, rng: np.random.Generator) -> Outcome:
    """The class is whether the target is above its expectation, which is 5."""
    data = world.draw(rng)
    fresh = dataclasses.replace(world, n_groups=FRESH_TARGETS, size=1).draw(rng)

    def risk(model: Any) -> float:
        return np.mean(model.predict(fresh.X) != (fresh.y > 5))

    return outcome(learner, dataclasses.replace(data, y=data.y > 5), risk, rng, "new_groups")


def series(
    world: PersistentSeries, learner: Any, rng: np.random.Generator, **options: Any
) -> Outcome:
    risk = partial(on_new_rows, world, rng)
    return outcome(learner, world.draw(rng), risk, rng, "future", **options)


def changing(world: Any, start: int, rng: np.random.Generator) -> Outcome:
    """The truth is over a tenth as many times as the data span, from `start`."""
    risk = partial(world.risk, times=start + np.arange(world.n // 10))
    return outcome(LINE, world.draw(rng), risk, rng, "future")


def panel(world: Panel, learner: Any, units: str, rng: np.random.Generator) -> Outcome:
    data = world.draw(rng)
    ahead = np.arange(max(1, world.periods // 10)) + world.periods + 1
    risk = partial(world.risk, data=data, units=units, times=ahead, rng=rng)
    return outcome(
        learner, data, risk, rng, "future_new_groups" if units == "new" else "future"
    )


def region(world: SpatialField, name: str, rng: np.random.Generator, **options: Any) -> Outcome:
    data = world.draw(rng)
    risk = partial(world.risk, data=data, region=name)
    return outcome(KNN, data, risk, rng, "new_places", coords=["x0", "x1"], **options)


def surveyed(world: SpatialField, rng: np.random.Generator) -> Outcome:
    """No places are given, so the truth is the risk within the sample's convex hull."""
    data = world.draw(rng)
    grid = world.places("map")
    risk = partial(risk_at, grid[Delaunay(data.X).find_simplex(grid) >= 0], world, data)
    return outcome(KNN, data, risk, rng, "new_places", coords=["x0", "x1"])


def risk_at(places: np.ndarray, world: SpatialField, data: Sample, model: Any) -> float:
    errors = model.predict(places) - world.surface(data, places)
    return world.noise**2 + np.mean(errors**2)


def gaps(across: int, rng: np.random.Generator, *, given: bool = False) -> Outcome:
    """A fifth of the map's squares go unsampled, and the truth is the risk on those."""
    world = SpatialField(n=600)
    data = world.draw(rng)
    grid = world.places("map")
    side = world.extent / across
    unsampled = rng.choice(across**2, across**2 // 5, replace=False)
    kept = ~np.isin(data.X // side @ [across, 1], unsampled)
    places = grid[np.isin(grid // side @ [across, 1], unsampled)]
    risk = partial(risk_at, places, world, data)
    sample = Sample(X=data.X[kept], y=data.y[kept])
    options = {"at": places} if given else {"block_size": side}
    return outcome(KNN, sample, risk, rng, "new_places", coords=["x0", "x1"], **options)


def case(
    data_sets: int, experiment: Callable[..., Outcome], *arguments: Any, **options: Any
) -> Case:
    return Case(partial(experiment, *arguments, **options), data_sets)


def census(n: int) -> Population:
    return Population(WORKERS, CENSUS.lweekinc, n=n)


def persistent_series(n: int, phi: float) -> PersistentSeries:
    return PersistentSeries(n=n, p=3, feature_memory=phi, noise_memory=phi)


STEADY = Panel(n_units=30, trend=0, step_sd=0)
WANDERING = Panel(n_units=30)
SHORT = Panel(n_units=30, periods=4, trend=0, step_sd=0)
UNIFORM = SpatialField()
CLUSTERED = SpatialField(clusters=20)
MAP = UNIFORM.places("map")
BEYOND = UNIFORM.places("beyond")

CASES = {
    "Rows: 200, least squares": case(600, rows, GaussianLinear(n=200), LINE),
    "Rows: 200, least squares on 50 features": case(
        600, rows, GaussianLinear(n=200, p=50), LINE
    ),
    **{
        f"Rows: 200, least squares on {p} features": case(
            data_sets, rows, GaussianLinear(n=200, p=p), LINE
        )
        for p, data_sets in {100: 600, 140: 600, 170: 200, 195: 200, 250: 200}.items()
    },
    "Rows: 200, lasso on 100 features": case(
        300, rows, GaussianLinear(n=200, p=100), Lasso(0.05)
    ),
    "Rows: 200, heteroskedastic": case(600, uneven, False),
    "Rows: 200, heteroskedastic and weighted": case(600, uneven, True),
    "Rows: 200, tuned ridge on 50 features": case(
        600, rows, GaussianLinear(n=200, p=50), TUNED_RIDGE
    ),
    "Rows: 200, ridge against least squares on 100 features": case(
        300, against, GaussianLinear(n=200, p=100), Ridge(100), LINE
    ),
    "Rows: 200, least squares against KNN": case(
        300, against, GaussianLinear(n=200), LINE, KNN
    ),
    "Rows: 200, nearest neighbour": case(
        600, rows, GaussianLinear(n=200), KNeighborsRegressor(1)
    ),
    "Rows: 200, tree": case(300, rows, GaussianLinear(n=200), TREE),
    "Rows: 2,000, KNN": case(300, rows, GaussianLinear(n=2000), KNN),
    "Rows: 200, census": case(600, rows, census(200), LINE),
    "Rows: 200, census, absolute loss": case(600, absolute, census(200)),
    "Rows: 50, census": case(600, rows, census(50), LINE),
    "Rows: 200, long tail of incomes": case(600, skewed, WORKERS, INCOMES, 200),
    "Rows: 2,000, long tail of incomes": case(600, skewed, WORKERS, INCOMES, 2000),
    "Rows: 200, long tail of visits": case(600, skewed, PATIENTS, VISITS, 200),
    "Rows: 2,000, long tail of visits": case(600, skewed, PATIENTS, VISITS, 2000),
    "Rows: 200, logistic regression": case(300, rows, Logistic(), LOGISTIC),
    "Rows: 200, logistic regression, log loss": case(300, chances, Logistic(), "log"),
    "Rows: 200, logistic regression, Brier score": case(300, chances, Logistic(), "brier"),
    "Rows: 200, logistic regression on 100 features": case(
        300, rows, Logistic(p=100), LOGISTIC
    ),
    "Rows: 200, KNN with a rare class": case(
        300, rows, Logistic(intercept=-4), KNeighborsClassifier()
    ),
    "Rows: 500, logistic regression on noise": case(
        300, rows, Logistic(n=500, slopes=(0,), intercept=-2.75), LOGISTIC
    ),
    "Groups: 30, least squares on 15 features": case(
        600, groups, Clusters(n_groups=30, group_extras=12), LINE
    ),
    "Groups: 30, least squares": case(600, groups, Clusters(n_groups=30), LINE),
    "Groups: 30, KNN": case(600, groups, Clusters(n_groups=30), KNN),
    "Groups: 30, tuned KNN": case(300, groups, Clusters(n_groups=30), TUNED_KNN),
    "Groups: 30, KNN with two classes": case(
        300, grouped_classes, Clusters(n_groups=30), KNeighborsClassifier()
    ),
    "Groups: 30, tree": case(300, groups, Clusters(n_groups=30), TREE),
    "Groups: 30 unequal, KNN": case(600, groups, Clusters(n_groups=30, sizes="geometric"), KNN),
    "Groups: 200, KNN": case(300, groups, Clusters(), KNN),
    "Groups: 10, KNN": case(600, groups, Clusters(n_groups=10), KNN),
    "Groups: 5, least squares": case(600, groups, Clusters(n_groups=5), LINE),
    "Series: 200, φ = 0, least squares": case(600, series, persistent_series(200, 0), LINE),
    "Series: 200, φ = 0, least squares on 50 features": case(
        600, series, dataclasses.replace(persistent_series(200, 0), p=50), LINE
    ),
    "Series: 100, φ = 0.5, least squares": case(600, series, persistent_series(100, 0.5), LINE),
    "Series: 200, φ = 0.5, least squares": case(600, series, persistent_series(200, 0.5), LINE),
    "Series: 200, φ = 0.5, KNN": case(600, series, persistent_series(200, 0.5), KNN),
    "Series: 200, φ = 0.5, one step ahead": case(
        600, series, persistent_series(200, 0.5), LINE, horizon=1
    ),
    "Series: 1,000, φ = 0.5, one step ahead": case(
        600, series, persistent_series(1000, 0.5), LINE, horizon=1
    ),
    "Series: 200, φ = 0.9, least squares": case(600, series, persistent_series(200, 0.9), LINE),
    "Series: 1,000, φ = 0.9, least squares": case(
        600, series, persistent_series(1000, 0.9), LINE
    ),
    "Change: drift, the next period": case(300, changing, Drift(), 2001),
    "Change: drift in a short series": case(300, changing, Drift(n=300), 301),
    "Change: drift, five periods on": case(300, changing, Drift(), 2801),
    "Change: a break after the data end": case(300, changing, RegimeShift(change=2000), 2001),
    "Panel: new units, steady, least squares": case(400, panel, STEADY, LINE, "new"),
    "Panel: new units, wandering, KNN": case(200, panel, WANDERING, KNN, "new"),
    "Panel: new units, four periods, least squares": case(400, panel, SHORT, LINE, "new"),
    "Panel: known units, steady, least squares": case(400, panel, STEADY, LINE, "known"),
    "Panel: known units, wandering, KNN": case(400, panel, WANDERING, KNN, "known"),
    "Panel: known units, four periods, least squares": case(400, panel, SHORT, LINE, "known"),
    "Map: uniform sample": case(300, region, UNIFORM, "map", at=MAP),
    "Map: clustered sample": case(300, region, CLUSTERED, "map", at=MAP),
    "Map: 20 unsampled squares of 100": case(300, gaps, 10, given=True),
    "Map: 5 unsampled squares of 25": case(300, gaps, 5, given=True),
    "Map: the next map": case(200, region, UNIFORM, "beyond", at=BEYOND),
    "Map: uniform sample, no places given": case(200, surveyed, UNIFORM),
    "Map: clustered sample, no places given": case(200, surveyed, CLUSTERED),
    "Map: ten camps, no places given": case(200, surveyed, SpatialField(clusters=10)),
    "Blocks: 20 unsampled squares of 100": case(200, gaps, 10),
    "Blocks: 9 unsampled squares of 49": case(200, gaps, 7),
    "Blocks: 5 unsampled squares of 25": case(200, gaps, 5),
    "Blocks: the next map, with a buffer": case(
        200, region, UNIFORM, "beyond", block_size=20, buffer=16
    ),
}
