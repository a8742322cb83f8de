"""The general path: fit a fresh copy of the estimator to each training set."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from foldwise._engine.problem import Problem
from foldwise._engine.search_cautions import blind_searches
from foldwise._engine.searches import find_searches, parts, search_settings
from foldwise._input import estimators
from foldwise._input.arguments import Array, Positions, Seed, is_integer
from foldwise._input.estimators import is_classification, parameters
from foldwise._input.rows import Rows
from foldwise._scoring.measure import Needs


class Refitter:
    """A checked estimator, loss and rows, and the generator from which to draw their splits.

    A search imitates the `cv` in `outer`, and any integer shuffles.
    """

    def __init__(self, problem: Problem, *, rng: Seed, outer: Any = 2):
        self.problem = problem
        estimator, rows, loss = problem.estimator, problem.rows, problem.loss
        self.estimator, self.rows, self.loss = estimator, rows, loss
        self.generator = np.random.default_rng(rng)
        self._pairwise = estimators.is_pairwise(estimator)
        # Drawn even if nothing is refitted, so that the generator ends in the same state.
        self._seed = int(self.generator.integers(2**63))
        # A list or generator of splits has no rule to imitate, and is not sent to workers.
        self._outer = outer if is_integer(outer) or hasattr(outer, "split") else []
        seeds = {} if rng is None else parameters(estimator, "random_state")
        self._unseeded = [name for name, seed in seeds.items() if seed is None]
        every = parts(estimator)
        self.searches, self.cautions = find_searches(every, outer, rows)
        self._tunes = any(hasattr(part, "cv") for part in every.values())

    def predict(self, number: int, train: Positions, test: Positions) -> tuple[int, Array, Any]:
        """Return the split's number, its predictions, and any cautions about its fit.

        For a loss on probabilities, the predictions have the columns of `probability_losses`.
        """
        try:
            model = self._fit(number, train, test)
            cautions = list(blind_searches(model)) if self._tunes else []
            return number, self._predict(model, train, test), cautions
        except Exception as error:
            note = f"This was in split {number}, which trains on {len(train):,} rows"
            if is_classification(self.estimator):
                counts = pd.Series(self.rows.y[train]).value_counts()
                shown = counts.reindex(self.rows.classes, fill_value=0).nsmallest(10).to_dict()
                note += f" (by class, {shown})"
            error.add_note(f"{note} and tests on {len(test):,}.")
            raise

    def settings(self, number: int, train: Positions) -> dict[str, Any]:
        """The seeds and inner splits of split `number`, as the estimator's parameters."""
        rows, rng = self.rows, np.random.default_rng([self._seed, number])
        settings = {name: int(rng.integers(2**31)) for name in self._unseeded}
        for path, search in self.searches.items():
            groups = None if rows.groups is None else rows.groups[train]
            training = Rows(self._features(train, train), rows.y[train], groups, None)
            own = search_settings(search, self._outer, training, rng)
            settings |= {path + name: value for name, value in own.items()}
        return settings

    def _features(self, rows: Positions, train: Positions) -> Any:
        X = _safe_indexing(self.rows.X, rows)
        return _safe_indexing(X, train, axis=1) if self._pairwise else X

    def _fit(self, number: int, train: Positions, test: Positions) -> Any:
        rows, model, weights = self.rows, clone(self.estimator), {}
        if rows.weights is not None:
            if not (rows.weights[train].any() and rows.weights[test].any()):
                raise ValueError("Every weight is zero on one side of a split. Drop such rows.")
            weights = {estimators.weight_keyword(model): rows.weights[train]}
        if self._unseeded or self.searches:
            model.set_params(**self.settings(number, train))
        model.fit(self._features(train, train), rows.y[train], **weights)
        return model

    def _predict(self, model: Any, train: Positions, test: Positions) -> Array:
        X_test, rows = self._features(test, train), self.rows
        if self.loss.needs is Needs.PROBABILITIES:
            # A class that the training rows lacked keeps probability zero.
            shares, column = np.zeros((len(test), len(rows.classes))), rows.classes.searchsorted
            shares[:, column(model.classes_)] = model.predict_proba(X_test)
            return self.loss.of_probabilities(column(rows.y[test]), shares)
        predictions = np.asarray(model.predict(X_test))
        if predictions.size != len(test):
            raise ValueError(
                f"{type(model).__name__} must predict one value per row, but for {len(test)} "
                f"rows it returned shape {predictions.shape}."
            )
        return predictions.ravel()
