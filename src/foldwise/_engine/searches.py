"""Finding a model's own searches, and deciding which can follow the outer split.

"Search" means any estimator with a `cv`, so stacking and calibration count.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from sklearn import compose, ensemble, model_selection, pipeline
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_selection import SelectFromModel
from sklearn.linear_model import RidgeClassifierCV, RidgeCV
from sklearn.preprocessing import TargetEncoder

from foldwise._advice import Caution
from foldwise._engine.conventions import fresh_copy
from foldwise._engine.fixed_splits import lists_rows
from foldwise._engine.parts import Parts, parts_of, wrappers_of
from foldwise._input.arguments import is_integer
from foldwise._input.estimators import parameters
from foldwise._input.rows import Rows
from foldwise._input.splits import is_splitter, is_stock
from foldwise._splitters.base import StructuredSplitter

GROUPED_K_FOLD = (model_selection.GroupKFold, model_selection.StratifiedGroupKFold)
# scikit-learn's splitters that read `groups`.
READ_GROUPS = (
    *GROUPED_K_FOLD,
    model_selection.GroupShuffleSplit,
    model_selection.LeaveOneGroupOut,
    model_selection.LeavePGroupsOut,
)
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
_CROSS_FITTERS = (
    CalibratedClassifierCV,
    ensemble.StackingClassifier,
    ensemble.StackingRegressor,
    TargetEncoder,
)
# Above this many rows, early_stopping="auto" is on.
_AUTO_STOPPING = 10_000


class Separation(Enum):
    """What the outer split keeps apart, and so what an inner split should."""

    ROWS = auto()
    GROUPS = auto()
    OWN_RULE = auto()  # Such as time or distance, which a copy of the splitter can apply again.
    UNKNOWN = auto()


@dataclass(frozen=True, kw_only=True)
class Searches:
    """The searches that will be handed inner splits, and cautions about any part."""

    to_be_given_splits: Parts
    cautions: list[Caution]


def separation_of(outer: Any, *, grouped: bool) -> Separation:
    """What the `cv` in `outer` keeps apart, on rows that have groups or have none."""
    if isinstance(outer, model_selection.TimeSeriesSplit):
        return Separation.OWN_RULE
    if isinstance(outer, model_selection.PredefinedSplit):
        return Separation.UNKNOWN
    if is_integer(outer) or is_stock(outer):
        return Separation.GROUPS if grouped else Separation.ROWS
    if hasattr(outer, "split"):
        return Separation.OWN_RULE if hasattr(outer, "n_splits") else Separation.UNKNOWN
    return Separation.GROUPS if grouped else Separation.UNKNOWN


def leaves_one_out(search: Any) -> bool:
    """Whether it is a ridge that uses the formula for leave-one-out, and has no folds."""
    return search.cv is None and isinstance(search, RidgeCV | RidgeClassifierCV)


def holds_out_a_share(search: Any) -> bool:
    """Whether its `cv` is the share of rows to hold out once, as in ``cv=0.3``."""
    return isinstance(search.cv, float) and 0 < search.cv < 1


def find_searches(parts: Parts, outer: Any, rows: Rows) -> Searches:
    """Of a model's `parts`, pick out the searches that need inner splits and can take them."""
    grouped = rows.groups is not None
    separation = separation_of(outer, grouped=grouped)
    rows_are_dependent = separation in (Separation.GROUPS, Separation.OWN_RULE)
    found = {}
    cautions = []
    for path, part in parts.items():
        name = type(part).__name__
        if rows_are_dependent and _stops_early(part, len(rows.y)):
            cautions.append(_early_stopping(name))
        if not hasattr(part, "cv"):
            continue
        if rows.weights is not None and _tunes_a_pipeline(part):
            cautions.append(_unweighted_search(name))
        if not _needs_splits(part, separation, grouped=grouped):
            continue
        if _subsamples(part, len(rows.y)):
            if separation is Separation.ROWS and not lists_rows(part.cv):
                continue  # Its own folds of the subsample will do.
            raise ValueError(
                f"{name} draws a subsample before it splits, so its folds cannot follow the "
                f"outer split. Leave out subsample={part.subsample!r}."
            )
        obstacles = [each for each in wrappers_of(path, parts) if not _keeps_rows(each)]
        if not obstacles and _can_follow(part, separation):
            found[path] = part
        elif isinstance(part.cv, (*READ_GROUPS, StructuredSplitter)):
            raise ValueError(
                f"The {type(part.cv).__name__} of {name} cannot be given the groups, since the "
                f"{type(obstacles[0]).__name__} around it resamples or splits the rows first. "
                "Put the search outermost, with any sampler inside it."
            )
        elif separation is not Separation.ROWS:
            cautions.append(_inner_split(name))
    return Searches(to_be_given_splits=found, cautions=cautions)


def follow_the_structure(parts: Parts, outer: Any, rows: Rows) -> list[str]:
    """The kinds of search whose folds keep apart what a plain call of `fit` would not."""
    if separation_of(outer, grouped=rows.groups is not None) is Separation.ROWS:
        return []
    searches = find_searches(parts, outer, rows).to_be_given_splits.values()
    return sorted({type(each).__name__ for each in searches if _leaves_splits_to_us(each)})


def stopping_as_on(n_rows: int, estimator: Any) -> Any:
    """The estimator, made to stop early on fewer rows if it would on this many.

    With ``early_stopping="auto"``, the folds of 11,000 rows would otherwise test a model that
    does not stop early, in place of one that does.
    """
    if n_rows <= _AUTO_STOPPING:
        return estimator
    parts = parts_of(estimator)
    its_parameters = parameters(estimator)
    settings = {
        f"{path}early_stopping": True
        for path, part in parts.items()
        if _stops_early(part, n_rows)
        and its_parameters.get(f"{path}early_stopping") == "auto"
        and all(_fits_on_every_row(wrapper) for wrapper in wrappers_of(path, parts))
    }
    return fresh_copy(estimator, parts).set_params(**settings) if settings else estimator


def _early_stopping(name: str) -> Caution:
    return Caution(
        "early_stopping",
        f"{name} stops early on a random share of its training rows, and cannot be given their "
        "groups, times or places. The estimate is honest, but the model may train for too "
        "long. Turn early stopping off, and tune the number of steps in a search.",
    )


def _unweighted_search(name: str) -> Caution:
    return Caution(
        "unweighted_search",
        f"{name} fits its pipeline with the weights, but scikit-learn scores the candidates "
        "without them. The estimate is honest, but the choice may not be the best.",
    )


def _inner_split(name: str) -> Caution:
    return Caution(
        "inner_split",
        f"The folds inside {name} cannot follow the outer split, so it keeps its own. The "
        "estimate is honest, but the fitting may favour models that leak. To decide its folds "
        "yourself, give it a splitter as its cv. Stacking, calibration and target encoding "
        "need one that tests every row.",
    )


def _leaves_splits_to_us(search: Any) -> bool:
    return search.cv is None or is_integer(search.cv) or holds_out_a_share(search)


def _needs_splits(search: Any, separation: Separation, *, grouped: bool) -> bool:
    """Whether the search might split wrongly, or fail, if it were left alone."""
    if lists_rows(search.cv):
        return True
    if not _leaves_splits_to_us(search):
        # Its own splitter cannot get the training rows' groups in any other way.
        return grouped and is_splitter(search.cv)
    if separation is Separation.ROWS:
        is_cross_fitter = isinstance(search, _CROSS_FITTERS)
        return not (is_cross_fitter or leaves_one_out(search) or holds_out_a_share(search))
    return True


def _can_follow(search: Any, separation: Separation) -> bool:
    """Whether there is a rule for its inner splits, and one that it can use."""
    if not _leaves_splits_to_us(search):
        return True
    if separation is Separation.OWN_RULE:
        return not isinstance(search, _CROSS_FITTERS)
    return separation is not Separation.UNKNOWN


def _subsamples(search: Any, n_rows: int) -> bool:
    """Whether it searches on a share or a number of its rows, as Optuna's search can."""
    size: Any = getattr(search, "subsample", None)
    if isinstance(size, float):
        return size < 1
    return is_integer(size) and size < n_rows


def _tunes_a_pipeline(search: Any) -> bool:
    return isinstance(getattr(search, "estimator", None), pipeline.Pipeline)


def _stops_early(part: Any, n_rows: int) -> bool:
    """Whether it holds out a random share of its training rows, to decide when to stop."""
    if getattr(part, "validation_fraction", None) is None:
        return False
    setting = getattr(part, "early_stopping", getattr(part, "n_iter_no_change", None))
    if setting == "auto":
        return n_rows > _AUTO_STOPPING
    return bool(setting)


def _fits_on_every_row(wrapper: Any) -> bool:
    """A tuning search ends by doing so, with the winner."""
    return _keeps_rows(wrapper) or hasattr(wrapper, "refit")


def _keeps_rows(wrapper: Any) -> bool:
    steps = getattr(wrapper, "steps", [])
    resamples = any(hasattr(step, "fit_resample") for _, step in steps)
    return isinstance(wrapper, _KEEP_ROWS) and not resamples
