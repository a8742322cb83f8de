"""The fits of an audit: the matching split, and the runs and baselines to set beside it."""

import itertools
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier, DummyRegressor

from foldwise._advice import Caution, caution
from foldwise._audit.periods import RecentWalk
from foldwise._audit.questions import FOLDS, Design
from foldwise._engine.dealing import deal_folds, plan_of_folds
from foldwise._engine.held_out import score_splits
from foldwise._engine.problem import read_problem
from foldwise._engine.record import Record
from foldwise._engine.refit import Refitter
from foldwise._engine.run import Run
from foldwise._input.arguments import Array, Positions
from foldwise._input.estimators import parameters
from foldwise._input.features import explain_failure
from foldwise._input.splits import Plan, read_cv
from foldwise._input.table import Table
from foldwise._scoring.losses import LOSSES, Loss
from foldwise._scoring.measure import Needs, Output
from foldwise._scoring.models import read_loss

_LEAST_KEPT = 0.8


@dataclass(frozen=True)
class Runs:
    matching: Run
    shuffled: Record
    baseline: Record
    thinned: Record | None  # The first repeat, on the share `kept` of each training set.
    kept: float
    cautions: list[Caution]


def fit_runs(
    models: list[Any], table: Table, design: Design, loss: Loss, rng: Any, **workers: Any
) -> Runs:
    """The `models` are the estimator and its baseline."""
    found: list[Caution] = []
    (estimator, baseline), n = models, len(table.y)

    def ready(model: Any, groups: Any = design.groups, outer: Any = None) -> Refitter:
        problem = read_problem(
            model, table.X, table.y, groups=groups, loss=loss, weights=table.weights
        )
        return Refitter(problem, rng=rng, outer=outer or design.inner or design.cv)

    def fit(model: Refitter, plan: Plan, tell: Any = lambda _: None) -> Record:
        return score_splits(model, plan, on_caution=tell, **workers).record

    own, dealt = ready(estimator), None
    strata = own.rows.y if design.stratified else None
    if isinstance(design.cv, int):
        dealt = plan_of_folds(deal_folds(own.rows, design.cv, design.repeats, rng, strata))

    def plan() -> Any:
        """A splitter's splits can be read only once, but it gives the same ones again."""
        return dealt or read_cv(design.cv, 1, own.rows)

    try:
        run = score_splits(own, plan(), on_caution=found.append, **workers)
        record = shuffled = run.record
        if design.groups is not None:
            # Here the groups serve only a search's own splitter.
            inner = parameters(estimator, "cv").values()
            groups = design.groups if any(hasattr(cv, "split") for cv in inner) else None
            random = ready(estimator, groups, outer=FOLDS)
            labels = deal_folds(replace(own.rows, groups=None), min(FOLDS, n), 1, rng, strata)
            shuffled = fit(random, plan_of_folds(labels))
        simple = fit(ready(baseline), plan(), found.append)
    except (TypeError, ValueError) as error:
        if cause := explain_failure(table.X, error):
            raise ValueError(f"{cause} The estimator said: {error}") from error
        raise

    # As large a share again as the training sets lack, within reason.
    kept, sizes = max(_LEAST_KEPT, record.train_sizes.mean() / n), record.test_sizes[0]
    splits = itertools.islice(plan(), len(sizes))
    smaller = ((_thin(train, design, kept, rng), test) for train, test in splits)
    thin = Plan(n, smaller, len(sizes), kept * record.train_sizes.min(), sizes.mean())
    try:
        thinned = fit(ready(estimator), thin)
    except Exception:  # The model was asked for no such fit, so the audit must survive it.
        thinned = None
        found.append(caution("unknown_curve"))
    shares = simple.output is not Output.LABELS and getattr(baseline, "strategy", "") in (
        "prior",
        "mean",
    )
    if shares and design.stratified:  # Moving against each fold's, they would lose to chance.
        steady = np.full(len(simple.tested), simple.predictions.mean())
        simple = replace(simple, predictions=steady)
    return Runs(run, shuffled, simple, thinned, kept, found)


def _thin(train: Positions, design: Design, kept: float, rng: np.random.Generator) -> Positions:
    """Drop rows or groups at random or, from a series, the earliest rows."""
    units = train if design.whole is None else design.whole[train]
    present = np.unique(units)
    number = max(1, min(len(present) - 1, round(kept * len(present))))
    if design.whole is None and isinstance(design.cv, RecentWalk):
        return train[-number:]
    return train[np.isin(units, rng.choice(present, number, replace=False))]


def choose_baseline(given: Any, loss: Loss, classifier: bool) -> tuple[Any, str]:
    """The caller's estimator or the best constant, and what a sentence calls it."""
    if given is not None:
        read_loss(loss, given)
        return given, type(given).__name__
    if loss.name == "squared":
        return DummyRegressor(), "always predicting the mean"
    if loss.name == "absolute":
        return DummyRegressor(strategy="median"), "always predicting the median"
    if loss.name == "zero_one":
        return DummyClassifier(), "always predicting the commonest class"
    if loss.needs is Needs.PROBABILITIES:
        return DummyClassifier(), "always predicting the classes’ shares"
    return BestConstant(loss, classifier), "always predicting the best constant"


def last_known(table: Table, design: Design, record: Record, loss: str) -> float:
    """The RMSE or mean loss of repeating each group's latest training target, if it has one."""
    y = table.y.set_axis(np.zeros(len(table.y)) if table.groups is None else table.groups)
    guesses = []
    for train, test in design.cv.split(table.X, groups=design.groups):
        latest = y.iloc[train].groupby(level=0).last()
        guesses.append(latest.reindex(y.index[test], fill_value=y.iloc[train].mean()))
    losses = LOSSES[loss].of_predictions(
        y.to_numpy(float)[record.tested], np.concatenate(guesses)
    )
    risk = np.average(losses, weights=record.weights)
    return float(np.sqrt(risk) if loss == "squared" else risk)


class BestConstant(BaseEstimator):  # type: ignore[misc]
    """For a caller's own loss: tries every class, or else the mean and the percentiles."""

    def __init__(self, loss: Loss, classifier: bool) -> None:
        self.loss, self.classifier = loss, classifier

    def fit(self, X: Any, y: Array, sample_weight: Any = None) -> Self:
        candidates = np.unique(y)
        if not self.classifier and y.dtype.kind in "iuf":
            percentiles = np.percentile(y, range(101), method="nearest")
            candidates = np.unique([*percentiles, np.average(y, weights=sample_weight)])
        with np.errstate(all="ignore"):
            losses = (self.loss.of_predictions(y, np.full(len(y), c)) for c in candidates)
            risks = np.array([np.average(each, weights=sample_weight) for each in losses])
        self.constant_ = candidates[np.where(np.isfinite(risks), risks, np.inf).argmin()]
        return self

    def predict(self, X: Any) -> Array:
        return np.full(len(X), self.constant_)
