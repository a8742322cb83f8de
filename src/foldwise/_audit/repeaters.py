"""Estimators that repeat the latest targets that they were given."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone

from foldwise._input.arguments import Array, Floats, Positions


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
        # The constant may know of classes that these rows lack.
        self.classes_ = getattr(self.constant_, "classes_", np.unique(y))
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
