"""Giving a search splits of its training rows that are like the outer split.

They are handed over as a list. That needs no metadata routing, and so works in any pipeline.
"""

import copy
from collections.abc import Sequence
from typing import Any

import pandas as pd
from numpy.random import Generator
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit

from foldwise._engine.dealing import deal_folds, plan_of_folds
from foldwise._engine.fixed_splits import lists_rows
from foldwise._engine.parts import Parts
from foldwise._engine.searches import (
    GROUPED_K_FOLD,
    READ_GROUPS,
    Separation,
    holds_out_a_share,
    leaves_one_out,
    separation_of,
)
from foldwise._input.arguments import Positions
from foldwise._input.estimators import is_classification
from foldwise._input.labels import group_codes
from foldwise._input.rows import Rows
from foldwise._input.splits import Split, groups_for, is_splitter, is_stock
from foldwise._splitters.base import structure_for
from foldwise._splitters.time import GappedKFold, WalkForward

_DEFAULT_FOLDS = 5


def search_settings(search: Any, outer: Any, training: Rows, rng: Generator) -> dict[str, Any]:
    """The parameters that make `search` split one outer training set properly."""
    try:
        splits = _inner_splits(search, outer, training, rng)
    except ValueError as error:
        raise ValueError(
            f"The {type(search).__name__} cannot split an outer training set of "
            f"{len(training.y)} rows. Give it more rows, a smaller cv or a splitter of its "
            f"own. The cause: {error}"
        ) from error
    settings: dict[str, Any] = {"cv": splits}
    if leaves_one_out(search):
        settings["store_cv_results"] = False
        if isinstance(search, RidgeCV) and search.scoring is None:
            # Given folds, RidgeCV would switch from squared error to each fold's R².
            settings["scoring"] = "neg_mean_squared_error"
    return settings


def time_ranks(parts: Parts, outer: Any, rows: Rows) -> Positions | None:
    """Each row's place in time, if the outer split knows it and a part has its own splitter.

    A splitter such as `TimeSeriesSplit` takes the order of its rows for the order of time.
    """
    inner = [getattr(part, "cv", None) for part in parts.values()]
    has_own_splitter = any(is_splitter(cv) and not lists_rows(cv) for cv in inner)
    if not (has_own_splitter and isinstance(outer, WalkForward | GappedKFold)):
        return None
    ranks, _ = pd.factorize(structure_for(outer, rows.groups)["time"], sort=True)
    return ranks


def _inner_splits(search: Any, outer: Any, rows: Rows, rng: Generator) -> list[Split]:
    if is_splitter(search.cv):
        return _by_own_splitter(search.cv, rows)
    if holds_out_a_share(search):
        return [_one_split(search, outer, rows, rng)]
    fold_counts = _fold_counts(search.cv, rows)
    grouped = rows.groups is not None
    if separation_of(outer, grouped=grouped) is Separation.OWN_RULE:
        return _imitate(outer, fold_counts, rows)
    if grouped:
        return _grouped_folds(search, outer, fold_counts, rows, rng)
    kind = StratifiedKFold if is_classification(search) else KFold
    if getattr(outer, "shuffle", True):
        splitter = kind(fold_counts[0], shuffle=True, random_state=rng.integers(2**32))
    else:
        splitter = kind(fold_counts[0])
    return list(splitter.split(rows.X, rows.y))


def _one_split(search: Any, outer: Any, rows: Rows, rng: Generator) -> Split:
    """Hold out one of as many equal parts as come nearest to the share in the search's `cv`."""
    n_parts = max(2, round(1 / search.cv))
    if separation_of(outer, grouped=rows.groups is not None) is Separation.GROUPS:
        return _grouped_folds(search, outer, [n_parts], rows, rng)[0]
    if not isinstance(outer, WalkForward | TimeSeriesSplit):
        return _imitate(outer, [n_parts], rows)[-1]
    # A forward splitter never tests its first part, and tests the latest rows last.
    flexible = _as_given_then_shortened(outer)[-1]
    return _imitate(flexible, [n_parts - 1], rows)[-1]


def _by_own_splitter(splitter: Any, rows: Rows) -> list[Split]:
    ignores_groups = is_stock(splitter) and not isinstance(splitter, READ_GROUPS)
    groups = None if ignores_groups else groups_for(splitter, rows.groups)
    return list(copy.deepcopy(splitter).split(rows.X, rows.y, groups))


def _fold_counts(stated: int | None, rows: Rows) -> Sequence[int]:
    """The numbers of folds to try. Only a default one may give way to a short training set."""
    if stated is not None:
        return [stated]
    units = len(rows.y) if rows.groups is None else int(group_codes(rows.groups).max()) + 1
    most = max(2, min(_DEFAULT_FOLDS, units))
    return range(most, 1, -1)


def _grouped_folds(
    search: Any, outer: Any, fold_counts: Sequence[int], rows: Rows, rng: Generator
) -> list[Split]:
    """Folds of whole groups. They are dealt again, by class, if one of them lacks a class."""
    if isinstance(outer, GROUPED_K_FOLD):
        splits = _imitate(outer, fold_counts, rows)
    else:
        splits = list(plan_of_folds(deal_folds(rows, fold_counts[0], 1, rng)))
    if not is_classification(search):
        return splits
    classes = set(rows.y)
    if all(set(rows.y[test]) == classes for _, test in splits):
        return splits
    return list(plan_of_folds(deal_folds(rows, len(splits), 1, rng, strata=rows.y)))


def _imitate(outer: Any, fold_counts: Sequence[int], rows: Rows) -> list[Split]:
    """Split by the outer rule, keeping the length of its test periods if they still fit."""
    failure = ValueError("A search needs at least two folds.")
    for template in _as_given_then_shortened(outer):
        for folds in fold_counts:
            splitter = copy.deepcopy(template)
            vars(splitter)["n_splits"] = folds  # This works on a frozen dataclass too.
            try:
                return list(splitter.split(rows.X, rows.y, groups_for(splitter, rows.groups)))
            except ValueError as error:
                failure = error
    raise failure


def _as_given_then_shortened(outer: Any) -> list[Any]:
    """The splitter and, for a forward one, a copy that fits its test periods to the rows."""
    if not isinstance(outer, WalkForward | TimeSeriesSplit):
        return [outer]
    flexible = copy.copy(outer)
    if isinstance(flexible, WalkForward):
        flexible.horizon = None
    else:
        flexible.test_size = None
    return [outer, flexible]
