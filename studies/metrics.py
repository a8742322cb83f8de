"""How often `audit`'s 95% interval covers a metric of the model fitted to all the rows.

The truth is that model's metric on fresh rows. For an AUC, DeLong's interval and that of
LeDell, Petersen and van der Laan stand beside it, from the first repeat's held-out scores.
"""

import dataclasses
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn import metrics
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import foldwise as fw
from foldwise.intervals import Interval
from foldwise.scenarios import GaussianLinear, Logistic, PersistentSeries, Sample
from studies._coverage import Case, Outcome
from studies.audit import INCOMES, WORKERS

LOGISTIC = LogisticRegression()
KNN = KNeighborsClassifier(15)
FRESH_ROWS = 30_000
THRESHOLD = 0.2
TRUTHS = {
    "auc": metrics.roc_auc_score,
    "average_precision": metrics.average_precision_score,
    "sensitivity": lambda y, score: np.mean(score[y == 1] >= THRESHOLD),
    "specificity": lambda y, score: np.mean(score[y == 0] < THRESHOLD),
    "precision": lambda y, score: metrics.precision_score(
        y, score >= THRESHOLD, zero_division=0
    ),
    "f1": lambda y, score: metrics.f1_score(y, score >= THRESHOLD),
    "r2": metrics.r2_score,
    "median error": metrics.median_absolute_error,
    "ninth decile of errors": lambda y, prediction: np.quantile(abs(y - prediction), 0.9),
    "own RMSE": lambda y, prediction: np.sqrt(np.mean((y - prediction) ** 2)),
}
# These are passed as functions, so the audit has no formula for their influence values.
RESAMPLED = ("median error", "ninth decile of errors", "own RMSE")


@dataclasses.dataclass(frozen=True)
class Patients:
    """Two features and a hidden frailty belong to the patient, and a third to the visit."""

    n_groups: int = 40
    size: int = 10
    slope: float = 0.7
    intercept: float = 0.0
    frailty_sd: float = 1.5

    def draw(self, rng: np.random.Generator) -> Sample:
        groups = np.arange(self.n_groups).repeat(self.size)
        traits = rng.standard_normal((self.n_groups, 3))[groups]
        X = np.column_stack([traits[:, :2], rng.standard_normal(len(groups))])
        odds = self.intercept + self.slope * X.sum(axis=1) + self.frailty_sd * traits[:, 2]
        return Sample(X=X, y=rng.binomial(1, special.expit(odds)), groups=groups)


def fresh(world: Any, rng: np.random.Generator) -> Sample:
    """Independent rows from the same world."""
    if isinstance(world, Patients):
        return dataclasses.replace(world, n_groups=FRESH_ROWS, size=1).draw(rng)
    return dataclasses.replace(world, n=FRESH_ROWS).draw(rng)


def scores_of(model: Any, X: Any) -> Any:
    return model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.predict(X)


def question(data: Sample) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table, and the columns and question that its structure calls for."""
    frame = pd.DataFrame(data.X).add_prefix("x")
    options = {"target": "y", "features": list(frame), "predict": "same_population"}
    if data.groups is not None:
        frame["group"] = data.groups
        options |= {"group": "group", "predict": "new_groups"}
    if data.times is not None:
        frame["time"] = data.times
        options |= {"time": "time", "predict": "future"}
    return frame.assign(y=data.y), options


def placements(y: pd.Series, score: pd.Series, tie: float = 0.5) -> pd.Series:
    """For each row, the share of its pairs with the other class that are ranked rightly."""
    below = score.rank(method="min") - score.groupby(y).rank("min")
    up_to = score.rank(method="max") - score.groupby(y).rank("max")
    passed = below + (up_to - below) * np.where(y == 1, tie, 1 - tie)
    return (passed / (y == 0).sum()).where(y == 1, 1 - passed / (y == 1).sum())


def delong(y: pd.Series, score: pd.Series) -> Interval:
    shares = placements(y, score).groupby(y)
    return normal_interval(shares.mean()[1], (shares.var() / shares.size()).sum(), "DeLong")


def ledell(y: Any, score: Any, fold: Any, unit: Any, tie: float = 0.5) -> Interval:
    """The mean AUC of the folds that hold both classes, with their influence curves.

    R's cvAUC gives a `tie` no credit in those curves.
    """
    weight = 1 / y.map(y.value_counts(normalize=True))
    aucs = []
    squares = []
    for _, rows in y.groupby(fold):
        if rows.nunique() == 2:
            shares = placements(rows, score[rows.index], tie)
            aucs.append(placements(rows, score[rows.index])[rows == 1].mean())
            influence = ((shares - aucs[-1]) * weight[rows.index]).groupby(unit).sum()
            squares.append(np.mean(influence**2))
    return normal_interval(
        np.mean(aucs), np.mean(squares) * unit.nunique() / len(y) ** 2, "LeDell"
    )


def normal_interval(estimate: float, variance: float, method: str) -> Interval:
    se = variance**0.5
    low, high = estimate + stats.norm.ppf([0.025, 0.975]) * se
    return Interval(
        estimate=estimate,
        low=low,
        high=high,
        se=se,
        level=0.95,
        target="the AUC",
        method=method,
    )


def outcome(
    learner: Any, metric: str, data: Sample, new: Sample, rng: Any, **more: Any
) -> Outcome:
    frame, options = question(data)
    if metric in RESAMPLED:
        options |= {"metric": TRUTHS[metric]}
    else:
        options |= {"metric": metric, "threshold": THRESHOLD} | more
    report = fw.audit(learner, frame, rng=rng, **options)
    truth = TRUTHS[metric](new.y, scores_of(clone(learner).fit(data.X, data.y), new.X))
    intervals = {"audit": report.interval}
    if metric == "auc" and data.times is None and not more:
        held = report.run.predictions.query("repeat == 0").set_index("row")
        unit = frame.get("group", frame.index.to_series())
        intervals["DeLong"] = delong(held.y, held.score)
        intervals["LeDell"] = ledell(held.y, held.score, held.fold, unit)
    return Outcome(risk=truth, intervals=intervals)


def sampled(world: Any, learner: Any, metric: str, rng: np.random.Generator) -> Outcome:
    """A data set is drawn again until each class has three rows or groups to fit and test."""
    while True:
        data = world.draw(rng)
        units = np.arange(len(data.y)) if data.groups is None else data.groups
        if not is_classifier(learner) or len(np.unique(units[data.y == 1])) >= 3:
            return outcome(learner, metric, data, fresh(world, rng), rng)


def series(rng: np.random.Generator) -> Outcome:
    """The class is whether a persistent target is in its top sixth."""
    world = PersistentSeries(n=1000, feature_memory=0.5, noise_memory=0.5)

    def with_classes(rows: Sample) -> Sample:
        return dataclasses.replace(rows, y=(rows.y > 1.4).astype(int))

    data = with_classes(world.draw(rng))
    new = with_classes(fresh(world, rng))
    return outcome(LOGISTIC, "auc", data, new, rng)


def panel(rng: np.random.Generator) -> Outcome:
    world = Patients(n_groups=100, intercept=-2.5)
    data = dataclasses.replace(
        world.draw(rng), times=np.tile(range(world.size), world.n_groups)
    )
    return outcome(LOGISTIC, "auc", data, fresh(world, rng), rng, predict="future_new_groups")


def incomes(metric: str, rng: np.random.Generator) -> Outcome:
    """The census is the population, and its target has a long tail."""
    everyone = Sample(X=WORKERS, y=INCOMES.to_numpy())
    chosen = rng.choice(len(everyone.y), 1000)
    data = Sample(X=everyone.X[chosen], y=everyone.y[chosen])
    return outcome(LinearRegression(), metric, data, everyone, rng)


def trending(rng: np.random.Generator) -> Outcome:
    """A trend that the model knows of. The truth is over the next tenth as many times."""

    def rows_at(times: np.ndarray) -> Sample:
        feature, noise = rng.standard_normal((2, len(times)))
        X = np.column_stack([times, feature])
        return Sample(X=X, y=times / 6 + feature + noise, times=times)

    data = rows_at(np.arange(100).repeat(4))
    new = rows_at(np.arange(100, 110).repeat(FRESH_ROWS // 10))
    return outcome(LinearRegression(), "r2", data, new, rng)


RARE = Logistic(n=400, intercept=-3)
RARE_GROUPS = Patients(n_groups=80, size=5, intercept=-3)
DESIGNS = {
    "200 rows, balanced": (Logistic(), LOGISTIC),
    "400 rows, rare class": (RARE, LOGISTIC),
    "200 rows, 40 features": (Logistic(p=40), LOGISTIC),
    "200 rows, no signal": (Logistic(slopes=()), LOGISTIC),
    "40 groups of 10": (Patients(), LOGISTIC),
    "40 groups of 10, weak signal": (Patients(slope=0.15), LOGISTIC),
    "80 groups of 5, rare class": (RARE_GROUPS, LOGISTIC),
    "80 groups of 5, rare class, neighbours": (RARE_GROUPS, KNN),
    "400 rows, rare class, strong signal": (
        Logistic(n=400, slopes=(3, 3), intercept=-6),
        LOGISTIC,
    ),
    "400 rows, rare class, no signal": (Logistic(n=400, slopes=(), intercept=-2.5), LOGISTIC),
    "200 rows, very rare class": (Logistic(intercept=-4), LOGISTIC),
}
RARE_DESIGNS = {
    name: DESIGNS[name]
    for name in (
        "400 rows, rare class",
        "80 groups of 5, rare class",
        "200 rows, very rare class",
    )
}
CASES = {
    f"AUC: {name}": Case(partial(sampled, world, learner, "auc"), 400)
    for name, (world, learner) in DESIGNS.items()
}
CASES |= {"AUC: a series": Case(series, 200), "AUC: a panel": Case(panel, 200)}
CASES |= {
    f"{metric}: {name}": Case(partial(sampled, world, learner, metric), 200)
    for metric in ("average_precision", "sensitivity", "specificity", "precision", "f1")
    for name, (world, learner) in RARE_DESIGNS.items()
}
CASES["r2: 200 rows"] = Case(
    partial(sampled, GaussianLinear(n=200), LinearRegression(), "r2"), 200
)
CASES["r2: 1,000 rows of incomes"] = Case(partial(incomes, "r2"), 400)
CASES["r2: a series with a trend"] = Case(trending, 400)
CASES |= {
    f"{metric}: {n} rows": Case(
        partial(sampled, GaussianLinear(n=n), LinearRegression(), metric), 400
    )
    for metric in RESAMPLED
    for n in (50, 200)
}
CASES |= {
    f"{metric}: 1,000 rows of incomes": Case(partial(incomes, metric), 200)
    for metric in RESAMPLED
}
