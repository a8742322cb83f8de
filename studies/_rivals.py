"""The published 95% intervals that the benchmark sets beside the audit's."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

import numpy as np
from scipy import stats

import foldwise as fw
from foldwise.intervals import Interval
from foldwise.scenarios import Sample

LEVEL = 0.95
# The corrected t's splits, and the conservative z's halvings and splits of each half.
SPLITS = 25
HALVINGS = 10
SPLITS_OF_HALF = 5

Split = tuple[np.ndarray, np.ndarray]


class Measure(Enum):
    RMSE = "RMSE"
    ERROR_RATE = "error rate"
    AUC = "AUC"
    R2 = "R²"

    @property
    def limits(self) -> tuple[float, float]:
        return {"RMSE": (0, math.inf), "R2": (-math.inf, 1)}.get(self.name, (0, 1))

    @property
    def loss(self) -> str:
        """The Brier loss serves only to make a run keep the probabilities."""
        return {"ERROR_RATE": "zero_one", "AUC": "brier"}.get(self.name, "squared")

    @property
    def metric(self) -> str | None:
        """What an audit is asked for, unless it is the default. Higher is then better."""
        return {"AUC": "auc", "R2": "r2"}.get(self.name)

    @property
    def is_of_classes(self) -> bool:
        return self in (Measure.ERROR_RATE, Measure.AUC)

    def of_model(self, model: Any, X: np.ndarray, y: np.ndarray) -> float:
        if self is Measure.AUC:
            return auc(y, model.predict_proba(X)[:, 1])
        if self is Measure.ERROR_RATE:
            return np.mean(model.predict(X) != y)
        mean_square = np.mean((model.predict(X) - y) ** 2)
        return 1 - mean_square / y.var() if self is Measure.R2 else math.sqrt(mean_square)

    def reported(self, interval: Interval) -> Interval:
        """Cut to the possible range, and for an RMSE, the root of a mean squared error."""
        figures = np.clip([interval.estimate, interval.low, interval.high], *self.limits)
        se = interval.se
        if self is Measure.RMSE:
            figures = np.sqrt(figures)
            se = se / (2 * figures[0]) if figures[0] else math.inf
        estimate, low, high = figures
        return replace(interval, estimate=estimate, low=low, high=high, se=se)


@dataclass(frozen=True)
class Rival:
    """An interval for independent rows that makes fits of its own."""

    name: str
    interval: Callable[[Any, Sample, Measure, np.random.Generator], Interval]


def auc(y: np.ndarray, score: np.ndarray) -> float:
    """The share of pairs of unlike rows that are ranked rightly. A tie counts a half."""
    return _share_below(score[y == 0], score[y == 1]).mean()


def _share_below(others: np.ndarray, scores: np.ndarray) -> np.ndarray:
    ordered = np.sort(others)
    ranks = np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")
    return ranks / (2 * len(others))


def textbook(run: fw.Run, data: Sample, measure: Measure, predict: str) -> tuple[str, Interval]:
    """The usual interval for a question, and its name, from the first repeat of a run.

    For an R², or an AUC on groups or times, each row's influence value stands in for its loss.
    """
    tested = run.losses.query("repeat == 0")
    values = tested.loss.to_numpy()
    if measure is Measure.AUC:
        held_out = run.predictions.query("repeat == 0")
        values, delong = _influence_and_delong(held_out.y.to_numpy(), held_out.score.to_numpy())
    if measure is Measure.R2:
        spreads = (data.y[tested.row] - data.y[tested.row].mean()) ** 2
        unexplained = values.mean() / spreads.mean()
        values = 1 - unexplained + (unexplained * spreads - values) / spreads.mean()
    if predict == "future":
        return "Newey–West", fw.intervals.hac(values, times=data.times[tested.row])
    if predict in ("new_groups", "future_new_groups"):
        return "cluster-robust", fw.intervals.cluster(values, data.groups[tested.row])
    return ("DeLong", delong) if measure is Measure.AUC else ("Wald", fw.intervals.wald(values))


def _influence_and_delong(y: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, Interval]:
    """The AUC plus each row's influence on it, and the interval of DeLong and others (1988)."""
    is_positive = y == 1
    of_positives = _share_below(score[~is_positive], score[is_positive])
    of_negatives = 1 - _share_below(score[is_positive], score[~is_positive])
    area = of_positives.mean()
    values = np.full(len(y), area)
    variance = 0.0
    for rows, placements in [(is_positive, of_positives), (~is_positive, of_negatives)]:
        values[rows] += (placements - area) / rows.mean()
        variance += placements.var(ddof=1) / len(placements)
    return values, _normal_interval(area, variance, "DeLong")


def _normal_interval(estimate: float, variance: float, method: str) -> Interval:
    se = math.sqrt(variance)
    low, high = estimate + se * np.array(stats.norm.interval(LEVEL))
    return Interval(
        estimate=estimate, low=low, high=high, se=se, level=LEVEL, target="risk", method=method
    )


def _holdouts(
    rows: np.ndarray, y: np.ndarray, count: int, rng: np.random.Generator
) -> list[Split]:
    """Random splits of some `rows`, each of which tests a tenth as many rows as `y` has.

    One whose test rows all have the same target is drawn again, since it would have no AUC.
    """
    splits = []
    while len(splits) < count:
        test, train = np.split(rng.permutation(rows), [round(len(y) / 10)])
        if np.ptp(y[test]):
            splits.append((train, test))
    return splits


def split_scores(
    learner: Any, data: Sample, measure: Measure, splits: list[Split]
) -> np.ndarray:
    """Each split's mean loss, or its AUC. Their test sets are of one size."""
    run = fw.evaluate(learner, data.X, data.y, cv=splits, loss=measure.loss, progress=False)
    if measure is not Measure.AUC:
        return run.fold_scores.ravel()
    held_out = run.predictions
    targets = held_out.y.to_numpy().reshape(len(splits), -1)
    scores = held_out.score.to_numpy().reshape(len(splits), -1)
    return np.array(list(map(auc, targets, scores)))


def _corrected_t(
    learner: Any, data: Sample, measure: Measure, rng: np.random.Generator
) -> Interval:
    splits = _holdouts(np.arange(len(data.y)), data.y, SPLITS, rng)
    train, test = splits[0]
    scores = split_scores(learner, data, measure, splits)
    return fw.intervals.corrected_t(scores, n_train=len(train), n_test=len(test))


def _conservative_z(
    learner: Any, data: Sample, measure: Measure, rng: np.random.Generator
) -> Interval:
    if measure is Measure.AUC:
        return conservative_z_of_scores(learner, data, measure, rng)
    return fw.intervals.conservative_z(
        learner,
        data.X,
        data.y,
        splits=SPLITS_OF_HALF,
        halvings=HALVINGS,
        loss=measure.loss,
        rng=rng,
    )


def conservative_z_of_scores(
    learner: Any, data: Sample, measure: Measure, rng: np.random.Generator
) -> Interval:
    """The steps of the package's conservative z, which is for losses, with any measure."""
    n = len(data.y)
    parts = [np.arange(n)]
    for _ in range(HALVINGS):
        parts += np.split(rng.permutation(n)[: n - n % 2], 2)
    splits = [split for rows in parts for split in _holdouts(rows, data.y, SPLITS_OF_HALF, rng)]
    means = split_scores(learner, data, measure, splits).reshape(len(parts), -1).mean(axis=1)
    variance = np.mean((means[1::2] - means[2::2]) ** 2) / 2
    return _normal_interval(means[0], variance, "conservative z")


def _nested_cv(
    learner: Any, data: Sample, measure: Measure, rng: np.random.Generator
) -> Interval:
    if measure is Measure.AUC:
        raise ValueError("Nested CV needs a loss for each row, and an AUC has none.")
    return fw.intervals.nested_cv(
        learner, data.X, data.y, folds=5, repeats=25, loss=measure.loss, rng=rng
    )


CORRECTED_T = Rival("corrected t", _corrected_t)
CONSERVATIVE_Z = Rival("conservative z", _conservative_z)
NESTED_CV = Rival("nested CV", _nested_cv)
