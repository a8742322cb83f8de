"""Shortcuts that give the predictions of refitting, without refitting."""

import contextlib
import functools
import inspect
from numbers import Real
from typing import Any, Protocol

import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from foldwise._engine.batches import Batch, NoShortcut
from foldwise._engine.fast.linear import LinearShortcut
from foldwise._engine.fast.neighbors import NeighborShortcut
from foldwise._engine.fast.search import SCORINGS, SearchShortcut
from foldwise._engine.refit import Refitter
from foldwise._input.arguments import Array, Flags, Floats, is_integer
from foldwise._input.splits import Plan, is_stock

# The options that may vary, with the values that leave the answer exact.
_COVERED: dict[str, Any] = {
    "fit_intercept": lambda value: isinstance(value, bool),
    "alpha": lambda value: isinstance(value, Real) and 0 <= float(value) < np.inf,
    "solver": lambda value: value in ("auto", "cholesky", "svd"),
    "n_neighbors": lambda value: is_integer(value) and value >= 1,
    "metric": lambda value: value in ("minkowski", "euclidean"),
    "algorithm": lambda value: value in ("auto", "kd_tree", "ball_tree", "brute"),
    "scoring": lambda value: value in list(SCORINGS),
    "n_jobs": lambda value: value is None or (is_integer(value) and value != 0),
    "steps": lambda value: len(value) == 2 and _is_covered(value[0][1], StandardScaler),
} | dict.fromkeys(["estimator", "param_grid", "alphas", "cv"], lambda _: True)  # Read below.
_signature: Any = functools.cache(inspect.signature)


class Shortcut(Protocol):
    width: int  # The numbers that it holds for each row of a batch.

    def predict(self, batch: Batch) -> tuple[Array, Flags]:
        """Predict the tested rows, and flag those in doubt, whose splits are then refitted."""


def find_shortcut(refitter: Refitter, plan: Plan) -> Shortcut | None:
    """Return a shortcut to what the refitter would predict, if there is an exact one."""
    rows, (scaled, model) = refitter.rows, _after_scaler(refitter.estimator)
    if rows.weights is not None:
        return None
    with contextlib.suppress(NoShortcut):
        if _is_covered(model, DummyRegressor) and not scaled:
            return LinearShortcut(np.empty((plan.n, 0)), rows.y, [0], True, False)
        if _is_covered(model, KNeighborsClassifier, KNeighborsRegressor) and not scaled:
            return NeighborShortcut(_as_doubles(rows.X), rows, model, refitter.loss, plan)
        if _is_covered(model, LinearRegression, Ridge):
            X, alphas = _as_doubles(rows.X), [getattr(model, "alpha", 0)]
            return LinearShortcut(X, rows.y, alphas, model.fit_intercept, bool(scaled))
        if _is_covered(model, GridSearchCV, RidgeCV):
            return _search_shortcut(refitter, model, scaled)
    return None


def _search_shortcut(refitter: Refitter, search: Any, path: str) -> Shortcut:
    """The search must choose only ridge's alpha, on folds that can be known."""
    inside, ridge, alphas = "", search, getattr(search, "alphas", None)
    if type(search) is GridSearchCV:
        (inside, ridge), grid = _after_scaler(search.estimator), search.param_grid
        if _is_covered(ridge, Ridge) and isinstance(grid, dict) and len(grid) == 1:
            alphas = grid.get(f"{inside}alpha")
    alphas = alphas.tolist() if isinstance(alphas, np.ndarray) else alphas
    valid = isinstance(alphas, list | tuple) and alphas and all(map(_COVERED["alpha"], alphas))
    if not valid or (path and inside) or not (path in refitter.searches or is_stock(search.cv)):
        raise NoShortcut
    X, y = _as_doubles(refitter.rows.X), refitter.rows.y
    linear = LinearShortcut(X, y, alphas, ridge.fit_intercept, bool(path or inside))
    return SearchShortcut(linear, refitter, search, path)


def _after_scaler(estimator: Any) -> tuple[str, Any]:
    """The parameter prefix and the model that follow a scaler, or "" and the estimator."""
    if _is_covered(estimator, Pipeline):
        return f"{estimator.steps[1][0]}__", estimator.steps[1][1]
    return "", estimator


def _is_covered(estimator: Any, *kinds: type) -> bool:
    if type(estimator) not in kinds:  # A subclass may have changed anything.
        return False
    for option, argument in _signature(type(estimator)).parameters.items():
        value, default = getattr(estimator, option), argument.default
        usual = value is default or (type(value) is type(default) and value == default)
        if not (_COVERED[option](value) if option in _COVERED else usual):
            return False
    return True


def _as_doubles(X: Any) -> Floats:
    """Return `X` if scikit-learn would read it, without complaint, as finite float64."""
    if isinstance(X, list) and isinstance(X[0], list | tuple):
        X = pd.DataFrame(X)
    named = isinstance(X, pd.DataFrame) and X.columns.is_unique and len(set(map(type, X))) <= 1
    dtypes = set(X.dtypes) if named else {X.dtype if type(X) is np.ndarray else None}
    if all(isinstance(d, np.dtype) and (d.kind in "biu" or d == "f8") for d in dtypes):
        array = np.asarray(X, dtype=float)
        # The bound also rejects NaN, and keeps sums of squares far from overflow.
        if array.ndim == 2 and array.size and array.min() > -1e100 and array.max() < 1e100:
            return array
    raise NoShortcut
