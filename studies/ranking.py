"""The bias and coverage of `rank`'s interval for the winner, beside the winner's own audit.

The truth is the figure of the winning model, fitted to all the rows, on fresh rows. The study
also counts how often every difference's interval covers the true difference between two such
models, and how often they all put the winner clearly ahead.

An audit is a little pessimistic even when nothing is chosen. So the line "no choice" has the
audit of whichever model is truly the best, moved by the difference between the two truths.

The correction was developed on the simulated contests. Those on public tables confirm it.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

import foldwise as fw
from foldwise.scenarios import GaussianLinear, Logistic
from studies import benchmark, reserve
from studies._coverage import Case, Outcome
from studies._tasks import population
from studies._trial import Trial
from studies.metrics import KNN, LOGISTIC, RARE_GROUPS, fresh, question, scores_of


class OneFeature(ClassifierMixin, BaseEstimator):
    """A least-squares line in one column, read as a probability. It is quick to fit."""

    def __init__(self, column: int) -> None:
        self.column = column

    def fit(self, X: Any, y: Any) -> "OneFeature":
        self.classes_ = np.arange(2)
        self.line_ = np.polyfit(np.asarray(X)[:, self.column], y, 1)
        return self

    def predict_proba(self, X: Any) -> Any:
        chance = np.polyval(self.line_, np.asarray(X)[:, self.column]).clip(0, 1)
        return np.column_stack([1 - chance, chance])

    def predict(self, X: Any) -> Any:
        return self.predict_proba(X).argmax(axis=1)


def contest(
    world: Any, models: list[Any], metric: str | None, rng: np.random.Generator
) -> Outcome:
    data = world.draw(rng)
    new = fresh(world, rng)
    frame, options = question(data)
    ranking = fw.rank(dict(enumerate(models)), frame, metric=metric, rng=rng, **options)
    own = ranking.reports[ranking.best]

    def true_figure(model: Any) -> float:
        fitted = clone(model).fit(data.X, data.y)
        if own.metric == "AUC":
            return metrics.roc_auc_score(new.y, scores_of(fitted, new.X))
        if own.metric == "RMSE":
            return world.risk(fitted) ** 0.5
        return np.mean(fitted.predict(new.X) != new.y)

    return outcome(ranking, pd.Series([true_figure(model) for model in models]))


def on_a_table(trial: Trial, models: list[Any], rng: np.random.Generator) -> Outcome:
    """The sampling and the truth are those of a case of the benchmark."""
    draw = trial.sampling.draw(population(trial.task), rng)
    frame, options = trial.question(draw)
    ranking = fw.rank(dict(enumerate(models)), frame, rng=rng, **options)
    return outcome(ranking, pd.Series([trial.true_figure(model, draw) for model in models]))


def outcome(ranking: fw.Ranking, truths: pd.Series) -> Outcome:
    own = ranking.reports[ranking.best]
    truth = truths[ranking.best]
    behind = (truths - truth) * (-1 if own.metric == "AUC" else 1)
    rivals = ranking.to_frame().iloc[1:]
    holds = behind[rivals.index].between(rivals.difference_low, rivals.difference_high)
    events = {
        "differences_hold": holds.all(),
        "clearly_ahead": (rivals.difference_low > 0).all(),
    }
    unchosen = ranking.reports[behind.idxmin()].interval
    shift = truth - truths[behind.idxmin()]
    intervals = {
        "rank": ranking.interval,
        "the winner's audit": own.interval,
        "no choice": replace(
            unchosen,
            estimate=unchosen.estimate + shift,
            low=unchosen.low + shift,
            high=unchosen.high + shift,
        ),
    }
    return Outcome(risk=truth, intervals=intervals, events=events)


def one_feature_models(number: int) -> list[OneFeature]:
    return [OneFeature(column) for column in range(number)]


NOISE = Logistic(p=10, slopes=())
PENALTIES = [LinearRegression(), *(Ridge(alpha) for alpha in (3, 10, 30, 100))]
GRADED = Logistic(p=10, slopes=tuple(np.linspace(1, 0.1, 10)))
NEIGHBOURS = [KNeighborsRegressor(k) for k in (1, 2, 3, 5)]
REGRESSORS = [LinearRegression(), Ridge(30), KNeighborsRegressor(10), KNeighborsRegressor(30)]
CLASSIFIERS = [LOGISTIC, GaussianNB(), KNeighborsClassifier(15), KNeighborsClassifier(45)]


def simulated(data_sets: int, world: Any, models: list[Any], metric: str | None = None) -> Case:
    return Case(partial(contest, world, models, metric), data_sets)


def real(data_sets: int, trial: Trial, models: list[Any]) -> Case:
    return Case(partial(on_a_table, trial, models), data_sets)


CASES = {
    "10 useless models, error rate": simulated(200, NOISE, one_feature_models(10)),
    "10 useless models, AUC": simulated(200, NOISE, one_feature_models(10), "auc"),
    "10 graded models, error rate": simulated(200, GRADED, one_feature_models(10)),
    "One clear leader of 5, error rate": simulated(
        200, Logistic(slopes=(2,)), one_feature_models(5)
    ),
    "5 ridge penalties, RMSE": simulated(400, GaussianLinear(n=200, p=20), PENALTIES),
    "5 ridge penalties, 60 features, RMSE": simulated(
        400, GaussianLinear(n=100, p=60), PENALTIES
    ),
    "3 models, rare class in 80 groups, AUC": simulated(
        400, RARE_GROUPS, [LOGISTIC, KNN, GaussianNB()], "auc"
    ),
    "Real rows, 4 models, error rate": real(
        200, reserve.TRIALS["Rows: further children, logistic error rate"], CLASSIFIERS
    ),
    "Real groups, 4 models, RMSE": real(
        200, reserve.TRIALS["Groups: 40 classes, least squares"], REGRESSORS
    ),
    "A real series, 4 models, RMSE": real(
        200, reserve.TRIALS["Series: room prices, least squares"], REGRESSORS
    ),
    "A real map, 4 models, RMSE": real(
        200, benchmark.TRIALS["Map: a volcano's heights, uniform sample"], NEIGHBOURS
    ),
}
