"""For the future of the same groups: the last known value, as a rival to the best constant."""

import math
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone

from foldwise._audit.baselines import Baseline
from foldwise._audit.estimates.reader import Reader, reader_for
from foldwise._audit.fits import BaselineRuns, rerun_baseline
from foldwise._audit.spec import Question
from foldwise._audit.workings import Workings
from foldwise._engine.record import Record
from foldwise._input.arguments import Array, Floats, Positions
from foldwise._input.estimators import is_classification
from foldwise._input.table import Table
from foldwise._scoring.measure import Needs


def with_harder_baseline(workings: Workings, shared: BaselineRuns) -> Workings:
    """Put the last known value in place of the default constant, if it scores better."""
    setting = workings.setting
    scoring = workings.scoring
    is_forecast = setting.spec.question is Question.FUTURE and setting.design.refits
    if not is_forecast or setting.spec.baseline is not None:
        return workings
    rival = _last_known(workings.baseline, setting.table, of_classes=_of_classes(workings))
    record = rerun_baseline(rival, scoring.loss, workings.fits, setting, shared)
    reader = reader_for(record, scoring, setting.design)
    if _cost(record, reader) < _cost(workings.fits.baseline, reader):
        return replace(workings, baseline=rival, fits=replace(workings.fits, baseline=record))
    return workings


def _of_classes(workings: Workings) -> bool:
    needs = workings.scoring.loss.needs
    if needs is not Needs.ANYTHING:
        return needs is not Needs.NUMBERS
    is_numeric = pd.api.types.is_numeric_dtype(workings.setting.table.y)
    return is_classification(workings.estimator) or not is_numeric


def _last_known(constant: Baseline, table: Table, *, of_classes: bool) -> Baseline:
    assert table.times is not None
    times, _ = pd.factorize(table.times, sort=True)
    groups = np.zeros_like(times) if table.groups is None else table.groups.to_numpy()
    features = pd.DataFrame({"group": groups, "time": times}, index=table.y.index)
    whose = "the" if table.groups is None else "each group’s"
    if features.duplicated().any():
        what = f"{'classes' if of_classes else 'mean'} at the last known time"
    else:
        what = f"last known {'class' if of_classes else 'value'}"
    kind = LastClass if of_classes else LastQuantity
    return Baseline(
        estimator=kind(constant.estimator, n_groups=int(groups.max()) + 1),
        name=f"repeating {whose} {what}",
        features=lambda tested: features,
    )


def _cost(record: Record, reader: Reader) -> float:
    """The figure, with its sign chosen so that lower is better. Infinity if it has none."""
    scoring = reader.scoring
    if scoring.metric is None and (record.losses >= scoring.loss.clipped_at).any():
        return math.inf
    try:
        reading = reader.read(record)
        cost = reading.value if reading.lower_is_better() else -reading.value
    except ValueError:  # As a deviance refuses a prediction of zero.
        return math.inf
    return cost if math.isfinite(cost) else math.inf


class _LastKnown(BaseEstimator):  # type: ignore[misc]
    """Its features number a row's group and its time. A new group gets the `constant`."""

    def __init__(self, constant: Any, n_groups: int) -> None:
        self.constant = constant
        self.n_groups = n_groups

    def fit(self, X: Any, y: Array, sample_weight: Floats | None = None) -> Self:
        self.constant_ = clone(self.constant).fit(X, y, sample_weight=sample_weight)
        groups, times = np.asarray(X).T
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        counts = weights > 0
        last_time = np.full(self.n_groups, -1)
        np.maximum.at(last_time, groups[counts], times[counts])
        self.is_known_ = last_time >= 0
        latest = np.flatnonzero(counts & (times == last_time[groups]))
        totals = np.bincount(groups[latest], weights[latest])
        self._remember(y, latest, groups[latest], weights[latest] / totals[groups[latest]])
        return self

    def _remember(self, y: Array, latest: Positions, groups: Positions, shares: Floats) -> None:
        """Keep a summary of the `latest` rows, each of which has a share of its group."""
        raise NotImplementedError


class LastQuantity(RegressorMixin, _LastKnown):  # type: ignore[misc]
    """Predicts the mean of a group's rows at its last time."""

    def _remember(self, y: Array, latest: Positions, groups: Positions, shares: Floats) -> None:
        self.means_ = np.bincount(groups, shares * y[latest], minlength=self.n_groups)

    def predict(self, X: Any) -> Array:
        groups = np.asarray(X)[:, 0]
        return np.asarray(
            np.where(self.is_known_[groups], self.means_[groups], self.constant_.predict(X))
        )


class LastClass(ClassifierMixin, _LastKnown):  # type: ignore[misc]
    """Predicts the classes' shares among a group's rows at its last time, or the commonest."""

    def _remember(self, y: Array, latest: Positions, groups: Positions, shares: Floats) -> None:
        self.classes_ = np.unique(y)
        self.shares_ = sparse.csr_array(
            (shares, (groups, self.classes_.searchsorted(y[latest]))),
            shape=(self.n_groups, len(self.classes_)),
        )

    def predict(self, X: Any) -> Array:
        groups = np.asarray(X)[:, 0]
        commonest = self.classes_[self.shares_[groups].toarray().argmax(axis=1)]
        return np.asarray(
            np.where(self.is_known_[groups], commonest, self.constant_.predict(X))
        )

    def predict_proba(self, X: Any) -> Floats:
        groups = np.asarray(X)[:, 0]
        shares = np.minimum(1, self.shares_[groups].toarray())  # A sum may round to over 1.
        return np.asarray(
            np.where(self.is_known_[groups, None], shares, self.constant_.predict_proba(X))
        )
