"""Shortcuts that give the predictions of refitting, without refitting."""

from typing import Any

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from foldwise._engine.fast.coverage import (
    LastStep,
    as_doubles,
    is_covered,
    is_penalty,
    last_step,
)
from foldwise._engine.fast.linear import LinearShortcut
from foldwise._engine.fast.neighbors import NeighborShortcut
from foldwise._engine.fast.search import SearchShortcut
from foldwise._engine.fast.shortcut import NoShortcut, Shortcut
from foldwise._engine.refit import Refitter
from foldwise._input.splits import Plan, is_stock


def find_shortcut(refitter: Refitter, plan: Plan) -> Shortcut | None:
    """Return a shortcut to what the refitter would predict, if there is an exact one."""
    try:
        return _build_shortcut(refitter, plan)
    except NoShortcut:
        return None


def _build_shortcut(refitter: Refitter, plan: Plan) -> Shortcut:
    rows = refitter.rows
    if rows.weights is not None or refitter.predictor.keeps_margins:
        raise NoShortcut
    last = last_step(refitter.estimator)
    model = last.model
    if is_covered(model, DummyRegressor) and not last.is_scaled:
        # The training mean is least squares with no features.
        no_features = np.empty((plan.n, 0))
        return LinearShortcut(no_features, rows.y, alphas=[0], intercept=True, scaled=False)
    if is_covered(model, KNeighborsClassifier, KNeighborsRegressor) and not last.is_scaled:
        return NeighborShortcut(as_doubles(rows.X), rows, model, refitter.loss, plan)
    if is_covered(model, LinearRegression, Ridge):
        return LinearShortcut(
            as_doubles(rows.X),
            rows.y,
            alphas=[getattr(model, "alpha", 0)],
            intercept=model.fit_intercept,
            scaled=last.is_scaled,
        )
    if is_covered(model, GridSearchCV, RidgeCV):
        return _build_search_shortcut(refitter, last)
    raise NoShortcut


def _build_search_shortcut(refitter: Refitter, outer: LastStep) -> Shortcut:
    """The search must choose only ridge's alpha, on folds that can be known."""
    search = outer.model
    if type(search) is RidgeCV:
        ridge = last_step(search)
        alphas = _read_alphas(search.alphas)
    else:
        ridge = last_step(search.estimator)
        grid = search.param_grid
        if not (is_covered(ridge.model, Ridge) and isinstance(grid, dict) and len(grid) == 1):
            raise NoShortcut
        alphas = _read_alphas(grid.get(f"{ridge.prefix}alpha"))
    scaled_twice = outer.is_scaled and ridge.is_scaled
    folds_are_known = outer.prefix in refitter.searches or is_stock(search.cv)
    if scaled_twice or not folds_are_known:
        raise NoShortcut
    linear = LinearShortcut(
        as_doubles(refitter.rows.X),
        refitter.rows.y,
        alphas=alphas,
        intercept=ridge.model.fit_intercept,
        scaled=outer.is_scaled or ridge.is_scaled,
    )
    return SearchShortcut(
        linear=linear,
        refitter=refitter,
        search=search,
        prefix=outer.prefix,
        follows_scaler=outer.is_scaled,
    )


def _read_alphas(given: Any) -> list[float]:
    alphas = given.tolist() if isinstance(given, np.ndarray) else given
    if not isinstance(alphas, list | tuple) or not alphas or not all(map(is_penalty, alphas)):
        raise NoShortcut
    return list(alphas)
