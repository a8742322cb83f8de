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
from foldwise._audit.setting import Setting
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
    if setting.spec.question is not Question.FUTURE or setting.spec.baseline is not None:
        return workings
    rival = _last_known(workings.baseline, setting, of_classes=_of_classes(workings))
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


def _last_known(constant: Baseline, setting: Setting, *, of_classes: bool) -> Baseline:
    """A finished model has no training rows here, so its rival repeats the previous time."""
    table = setting.table
    assert table.times is not None
    times, _ = pd.factorize(table.times, sort=True)
    groups = np.zeros_like(times) if table.groups is None else table.groups.to_numpy()
    visits = groups * (times.max() + 1) + times
    if setting.design.refits:
        when = "last known"
        filed_under, looks_up = groups, groups
    else:
        when = "previous"
        filed_under, looks_up = _own_and_previous(visits, groups, table)
    features = pd.DataFrame(
        {"filed_under": filed_under, "time": times, "looks_up": looks_up}, index=table.y.index
    )

    whose = "the" if table.groups is None else "each group’s"
    if pd.Index(visits).has_duplicates:
        what = f"{'classes' if of_classes else 'mean'} at the {when} time"
    else:
        what = f"{when} {'class' if of_classes else 'value'}"
    kind = LastClass if of_classes else LastQuantity
    n_keys = int(max(filed_under.max(), looks_up.max())) + 1
    return Baseline(
        estimator=kind(constant.estimator, n_keys=n_keys),
        name=f"repeating {whose} {what}",
        features=lambda tested: features,
    )


def _own_and_previous(
    visits: Positions, groups: Positions, table: Table
) -> tuple[Positions, Positions]:
    """A key for each row's visit, which is one time of one group, and for the visit before.

    `visits` rises with the group, and then with the time. A group's first visit gets its
    second, which is as far away. Its only visit gets a key that no visit has.
    """
    counts = slice(None) if table.weights is None else table.weights.to_numpy() > 0
    known, first_rows = np.unique(visits[counts], return_index=True)
    no_visit = len(known)
    # The last entry is reached from either end of `known`, and matches no group.
    group_of = np.append(groups[counts][first_rows], -1)

    own = known.searchsorted(visits)
    before = own - 1
    after = known.searchsorted(visits, side="right")
    nearest = np.select(
        [group_of[before] == groups, group_of[after] == groups], [before, after], no_visit
    )
    return own, nearest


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
    """Remembers the latest rows under each key, such as a group's number.

    A row's features are the key that it is filed under, its time, and the key that it looks
    up. A key with no rows gives the `constant`.
    """

    def __init__(self, constant: Any, n_keys: int) -> None:
        self.constant = constant
        self.n_keys = n_keys

    def fit(self, X: Any, y: Array, sample_weight: Floats | None = None) -> Self:
        self.constant_ = clone(self.constant).fit(X, y, sample_weight=sample_weight)
        keys, times, _ = np.asarray(X).T
        weights = np.ones(len(y)) if sample_weight is None else sample_weight
        counts = weights > 0
        last_time = np.full(self.n_keys, -1)
        np.maximum.at(last_time, keys[counts], times[counts])
        self.is_known_ = last_time >= 0
        latest = np.flatnonzero(counts & (times == last_time[keys]))
        totals = np.bincount(keys[latest], weights[latest])
        self._remember(y, latest, keys[latest], weights[latest] / totals[keys[latest]])
        return self

    def _remember(self, y: Array, latest: Positions, keys: Positions, shares: Floats) -> None:
        """Keep a summary of the `latest` rows, each of which has a share of its key."""
        raise NotImplementedError


class LastQuantity(RegressorMixin, _LastKnown):  # type: ignore[misc]
    """Predicts the mean of the remembered rows."""

    def _remember(self, y: Array, latest: Positions, keys: Positions, shares: Floats) -> None:
        self.means_ = np.bincount(keys, shares * y[latest], minlength=self.n_keys)

    def predict(self, X: Any) -> Array:
        keys = _looked_up(X)
        return np.asarray(
            np.where(self.is_known_[keys], self.means_[keys], self.constant_.predict(X))
        )


class LastClass(ClassifierMixin, _LastKnown):  # type: ignore[misc]
    """Predicts the classes' shares among the remembered rows, or the commonest."""

    def _remember(self, y: Array, latest: Positions, keys: Positions, shares: Floats) -> None:
        self.classes_ = np.unique(y)
        self.shares_ = sparse.csr_array(
            (shares, (keys, self.classes_.searchsorted(y[latest]))),
            shape=(self.n_keys, len(self.classes_)),
        )

    def predict(self, X: Any) -> Array:
        keys = _looked_up(X)
        commonest = self.classes_[self.shares_[keys].toarray().argmax(axis=1)]
        return np.asarray(np.where(self.is_known_[keys], commonest, self.constant_.predict(X)))

    def predict_proba(self, X: Any) -> Floats:
        keys = _looked_up(X)
        shares = np.minimum(1, self.shares_[keys].toarray())  # A sum may round to over 1.
        return np.asarray(
            np.where(self.is_known_[keys, None], shares, self.constant_.predict_proba(X))
        )


def _looked_up(X: Any) -> Positions:
    _, _, keys = np.asarray(X).T
    return np.asarray(keys)
