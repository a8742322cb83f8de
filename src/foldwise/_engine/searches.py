"""A model's own searches: finding them, and giving them splits like the outer split.

"Search" means any estimator with a `cv`, so stacking and calibration count. Its splits are
handed over as a list. That needs no metadata routing, and so works inside any pipeline.
"""

import copy
import itertools
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
from sklearn import compose, ensemble, model_selection, pipeline
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, StackingRegressor
from sklearn.feature_selection import SelectFromModel
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import RidgeClassifierCV, RidgeCV
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit
from sklearn.preprocessing import TargetEncoder

from foldwise._advice import Caution, caution
from foldwise._engine.dealing import deal_folds, plan_of_folds
from foldwise._input.arguments import is_integer
from foldwise._input.estimators import is_classification, parameters
from foldwise._input.labels import group_codes
from foldwise._input.rows import Rows
from foldwise._input.splits import groups_for, is_stock
from foldwise._splitters.base import StructuredSplitter
from foldwise._splitters.time import WalkForward

_DEFAULT_FOLDS = 5
_GROUPED_K_FOLD = (model_selection.GroupKFold, model_selection.StratifiedGroupKFold)
READ_GROUPS = (
    *_GROUPED_K_FOLD,
    model_selection.GroupShuffleSplit,
    model_selection.LeaveOneGroupOut,
    model_selection.LeavePGroupsOut,
)
Parts = dict[str, Any]

# These hand every training row, in order, to the estimators that they wrap.
_KEEP_ROWS = (
    compose.ColumnTransformer,
    compose.TransformedTargetRegressor,
    ensemble.VotingClassifier,
    ensemble.VotingRegressor,
    pipeline.FeatureUnion,
    pipeline.Pipeline,
    SelectFromModel,
)
# These predict every training row once, which a forward or gapped split does not allow.
_CROSS_FITTERS = (CalibratedClassifierCV, StackingClassifier, StackingRegressor, TargetEncoder)
# Above this many rows, early_stopping="auto" is on.
_AUTO_STOPPING = 10_000


def structure_of(outer: Any, grouped: bool) -> Literal["rows", "groups", "own", "unknown"]:
    """What the outer split keeps apart. "own" is a rule that a copy of it can apply again."""
    if isinstance(outer, TimeSeriesSplit):
        return "own"
    if isinstance(outer, model_selection.PredefinedSplit):
        return "unknown"
    if is_integer(outer) or is_stock(outer):
        return "groups" if grouped else "rows"
    if hasattr(outer, "split"):
        return "own" if hasattr(outer, "n_splits") else "unknown"
    return "groups" if grouped else "unknown"


def leaves_one_out(search: Any) -> bool:
    return search.cv is None and isinstance(search, RidgeCV | RidgeClassifierCV)


def search_settings(search: Any, outer: Any, training: Rows, rng: Any) -> dict[str, Any]:
    """The parameters that make `search` split one outer training set properly."""
    try:
        settings: dict[str, Any] = {"cv": list(_inner_splits(search, outer, training, rng))}
    except ValueError as error:
        raise ValueError(
            f"The {type(search).__name__} cannot split an outer training set of "
            f"{len(training.y)} rows. Give it more rows, a smaller cv or a splitter of its "
            f"own. The cause: {error}"
        ) from error
    if leaves_one_out(search):
        settings["store_cv_results"] = False
        if isinstance(search, RidgeCV) and search.scoring is None:
            # Given folds, RidgeCV would switch from squared error to each fold's R².
            settings["scoring"] = "neg_mean_squared_error"
    return settings


def _inner_splits(search: Any, outer: Any, rows: Rows, rng: np.random.Generator) -> Any:
    X, y, groups = rows.X, rows.y, rows.groups
    if hasattr(search.cv, "split"):
        splitter = copy.deepcopy(search.cv)
        if is_stock(splitter) and not isinstance(splitter, READ_GROUPS):
            groups = None
        return splitter.split(X, y, groups_for(splitter, groups))
    folds = search.cv
    if folds is None:
        units = len(y) if groups is None else int(group_codes(groups).max()) + 1
        folds = max(2, min(_DEFAULT_FOLDS, units))
    # A default number of folds may give way to a short training set; a stated one may not.
    choices = range(folds, 1, -1) if search.cv is None else [folds]
    if structure_of(outer, groups is not None) == "own":
        return _imitate(outer, choices, rows)
    if groups is not None:
        if isinstance(outer, _GROUPED_K_FOLD):
            splits = _imitate(outer, choices, rows)
        else:
            splits = list(plan_of_folds(deal_folds(rows, folds, 1, rng)))
        if is_classification(search) and any(set(y[test]) != set(y) for _, test in splits):
            return plan_of_folds(deal_folds(rows, len(splits), 1, rng, strata=y))
        return splits
    kind = StratifiedKFold if is_classification(search) else KFold
    if not getattr(outer, "shuffle", True):
        return kind(folds).split(X, y)
    return kind(folds, shuffle=True, random_state=rng.integers(2**32)).split(X, y)


def _imitate(outer: Any, choices: Iterable[int], rows: Rows) -> list[Any]:
    """Split by the outer rule, keeping the length of its test periods if they still fit."""
    variants: list[dict[str, Any]] = [{}]
    if isinstance(outer, TimeSeriesSplit | WalkForward):
        variants.append({"horizon" if isinstance(outer, WalkForward) else "test_size": None})
    failure = ValueError("A search needs at least two folds.")
    for changes, folds in itertools.product(variants, choices):
        splitter = copy.deepcopy(outer)
        vars(splitter).update(changes, n_splits=folds)
        try:
            return list(splitter.split(rows.X, rows.y, groups_for(splitter, rows.groups)))
        except ValueError as error:
            failure = error
    raise failure


def find_searches(every: Parts, outer: Any, rows: Rows) -> tuple[Parts, list[Caution]]:
    """Of a model's `parts`, the searches that need inner splits, and any cautions."""
    grouped, found, cautions = rows.groups is not None, {}, []
    structure = structure_of(outer, grouped)
    for path, part in every.items():
        name = type(part).__name__
        if structure in ("groups", "own") and _stops_early(part, len(rows.y)):
            cautions.append(caution("early_stopping", part=name))
        if not hasattr(part, "cv"):
            continue
        inner = getattr(part, "estimator", None)
        if rows.weights is not None and isinstance(inner, pipeline.Pipeline):
            cautions.append(caution("unweighted_search", part=name))
        automatic = part.cv is None or is_integer(part.cv)
        if not automatic and not (grouped and hasattr(part.cv, "split")):
            continue
        cross_fits = isinstance(part, _CROSS_FITTERS)
        if structure == "rows" and (cross_fits or leaves_one_out(part)):
            continue
        wrappers = (every[above] for above in every if path.startswith(above) and above != path)
        obstacle = next((wrapper for wrapper in wrappers if not _keeps_rows(wrapper)), None)
        imitable = structure != "unknown" and not (structure == "own" and cross_fits)
        if obstacle is None and (imitable or not automatic):
            found[path] = part
        elif isinstance(part.cv, (*READ_GROUPS, StructuredSplitter)):
            raise ValueError(
                f"The {type(part.cv).__name__} of {name} cannot be given the groups, since the "
                f"{type(obstacle).__name__} around it resamples or splits the rows first. Put "
                "the search outermost, with any sampler inside it."
            )
        elif structure != "rows":
            cautions.append(caution("inner_split", part=name))
    return found, cautions


def parts(estimator: Any, prefix: str = "") -> Parts:
    """By parameter prefix, every estimator that a fit may fit, a search's candidates too."""
    own = {prefix: estimator} | {f"{prefix}{k}__": v for k, v in parameters(estimator).items()}
    for path, value in list(own.items()):
        if path.endswith(("param_grid__", "param_distributions__")):
            grids = [value] if isinstance(value, Mapping) else value
            lists = [v for grid in grids for v in grid.values() if isinstance(v, list | tuple)]
            for i, candidate in enumerate(item for items in lists for item in items):
                own |= parts(candidate, f"{path}{i}__") if hasattr(candidate, "fit") else {}
    frozen = tuple(path for path, part in own.items() if isinstance(part, FrozenEstimator))
    return {k: v for k, v in own.items() if hasattr(v, "fit") and not k.startswith(frozen)}


def _stops_early(part: Any, rows: int) -> bool:
    if getattr(part, "validation_fraction", None) is None:
        return False
    setting = getattr(part, "early_stopping", getattr(part, "n_iter_no_change", None))
    return rows > _AUTO_STOPPING if setting == "auto" else bool(setting)


def _keeps_rows(wrapper: Any) -> bool:
    resamples = any(hasattr(step, "fit_resample") for _, step in getattr(wrapper, "steps", []))
    return isinstance(wrapper, _KEEP_ROWS) and not resamples
