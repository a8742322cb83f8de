"""The deployment questions: what each needs, the split that matches it, and its variance."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from foldwise._audit import words
from foldwise._audit.periods import RecentPanel, RecentWalk, plan_walk
from foldwise._audit.places import SHIFTS, Match, ShiftedBlocks, default_side, match_distances
from foldwise._audit.variances import Pool, Variance, over_folds, over_periods, over_units
from foldwise._engine.record import Record
from foldwise._engine.searches import READ_GROUPS
from foldwise._input.arguments import Floats, Positions, is_integer, one_of, positive
from foldwise._input.estimators import check_estimator, is_pairwise, parameters, weight_keyword
from foldwise._input.table import Table, read_places
from foldwise._splitters.space import SpatialBlocks, square_of
from foldwise._splitters.time import GappedKFold, PanelForward, WalkForward

FOLDS = 10
# A second shuffle steadies the estimate. It adds no data, so rows still count once.
REPEATS = 2
_UNIT_FOLDS = 5
_OTHER_QUESTION = "choose another question"
_FORWARD, _PLACES = ["horizon", "gap", "periods"], ["at", "block_size", "buffer"]
_EXAMPLES = {
    "group": "the column that says whose row it is, as in group='patient'",
    "time": "the column of times, as in time='date'",
    "coords": "the two coordinate columns, as in coords=['east', 'north']",
}
_FOLLOW = "Give the search an integer cv, and it will follow the question."


@dataclass(frozen=True)
class Design:
    cv: Any
    groups: Any
    units: dict[str, int]  # The number of each thing that the interval treats as independent.
    variances: Sequence[Callable[[Record, Pool, float], Variance]]
    repeats: int = 1
    whole: Positions | None = None  # The groups, if a model learns from their number.
    inner: Any = None  # What a search should imitate, if not `cv`.
    match: Match | None = None
    stratified: bool = False

    def units_of(self, record: Record) -> Positions:
        """The row, or the whole group, behind each loss."""
        return record.tested if self.whole is None else self.whole[record.tested]


def _rows(table: Table, rng: np.random.Generator) -> Design:
    n = len(table.y)
    variances = [partial(over_units, np.arange(n))]
    return Design(_folds(n, "row"), None, {"rows": n}, variances, REPEATS)


def _groups(table: Table, rng: np.random.Generator) -> Design:
    assert table.groups is not None
    groups, codes = table.groups.nunique(), table.groups.to_numpy()
    folds, variances = _folds(groups, "group"), [partial(over_units, codes)]
    return Design(folds, table.groups, {"groups": groups}, variances, whole=codes)


def _future(table: Table, rng: np.random.Generator, **options: Any) -> Design:
    assert table.times is not None
    walk = plan_walk(table.times, rng, **options)
    units = {"test periods": len(walk.periods)}
    return Design(RecentWalk(walk), table.times, units, [partial(over_periods, walk)])


def _panel(table: Table, rng: np.random.Generator, **options: Any) -> Design:
    assert table.groups is not None
    assert table.times is not None
    codes, walk = table.groups.to_numpy(), plan_walk(table.times, rng, **options)
    ranks = walk.line.ranks
    present = {a: np.unique(codes[(a <= ranks) & (ranks < b)]) for a, b in walk.periods}
    start, fewest = min(present.items(), key=lambda period: len(period[1]))
    where = f" in the test period from {words.time(walk.line.times[start])}"
    remedy = "use a longer horizon" if codes.any() else _OTHER_QUESTION
    folds = min(_UNIT_FOLDS, _folds(len(fewest), "group", where, remedy))
    cv = RecentPanel(walk, n_group_folds=folds)
    variances = [partial(over_units, codes), partial(over_periods, walk)]
    tested = np.unique(np.concatenate(list(present.values())))
    units = {"groups": len(tested), "test periods": len(walk.periods)}
    structure = pd.concat([table.groups, table.times], axis=1)
    return Design(cv, structure, units, variances, whole=codes)


def _places(table: Table, rng: np.random.Generator, **options: Any) -> Design:
    assert table.coords is not None
    if "at" not in options:
        return _squares(table.coords.to_numpy(), **options)
    at = read_places(options.pop("at"), table.coords)
    if options:
        raise ValueError(f"at chooses the folds, and so has no use for {min(options)}.")
    points = table.coords.to_numpy()
    folds = _folds(len(np.unique(points, axis=0)), "place")
    match = match_distances(points, at, folds, rng)
    units = {"rows" if match.pieces == len(points) else "clusters": match.pieces}
    luck = match.pieces / match.reached
    return Design(match.cv, points, units, [partial(over_folds, luck)], match=match)


def _squares(points: Floats, block_size: float | None = None, buffer: float = 0) -> Design:
    places = points - np.median(points, axis=0)
    size = default_side(places) if block_size is None else positive("block_size", block_size)
    squares = [len(np.unique(square_of(places + shift * size, size))) for shift in SHIFTS]
    where = f" of side {words.length(size)}"
    folds = _folds(min(squares), "occupied square", where, "use a smaller block_size")
    cv, inner = (cls(folds, size=size, buffer=buffer) for cls in (ShiftedBlocks, SpatialBlocks))
    units = {"squares": round(np.mean(squares))}
    return Design(cv, places, units, [partial(over_folds, 0)], inner=inner)


def _folds(units: int, kind: str, where: str = "", remedy: str = _OTHER_QUESTION) -> int:
    if units < 2:
        raise ValueError(
            f"The table has only {units} {kind}{where}, so none can be held out. Check the "
            f"rows and the columns that you named, or {remedy}."
        )
    return min(FOLDS, units)


# Each question's design, the columns that it needs, the options that it takes, and the
# splitters that can read those columns. Of a splitter's matches, the last counts.
_QUESTIONS: dict[str, tuple[Any, list[str], list[str], Any]] = {
    "same_population": (_rows, [], [], ()),
    "new_groups": (_groups, ["group"], [], READ_GROUPS),
    "future": (_future, ["time"], _FORWARD, (WalkForward, GappedKFold)),
    "future_new_groups": (_panel, ["group", "time"], _FORWARD, PanelForward),
    "new_places": (_places, ["coords"], _PLACES, SpatialBlocks),
}


def read_question(models: list[Any], given: dict[str, Any]) -> tuple[str, Any]:
    """Return the question's name, and its design as a function of a table and a generator."""
    predict = one_of("predict", str(given["predict"]).strip().lower(), tuple(_QUESTIONS))
    design, needs, takes, _ = _QUESTIONS[predict]
    if absent := [name for name in needs if given[name] is None]:
        raise ValueError(f"predict={predict!r} needs {absent[0]}. Pass {_EXAMPLES[absent[0]]}.")
    options = {name: given[name] for name in _FORWARD + _PLACES if given[name] is not None}
    if unused := [name for name in options if name not in takes]:
        raise ValueError(f"predict={predict!r} has no use for {unused[0]}. Leave it out.")
    if "time" in needs:
        # A search that walks forward in K steps needs K + 1 times, and K is at least two.
        inner = [cv for model in models for cv in parameters(model, "cv").values()]
        steps = [cv or 2 for cv in inner if cv is None or is_integer(cv)]
        options["history"] = max(steps, default=0) + 1
    return predict, partial(design, **options)


def check_model(estimator: Any, role: str, predict: str, weighted: bool) -> None:
    """Any splitter that it has must read what the outer split reads."""
    check_estimator(estimator, role)
    if weighted:
        weight_keyword(estimator, role)
    if is_pairwise(estimator):
        raise ValueError(
            f"This {type(estimator).__name__} takes precomputed distances or kernels, whose "
            "columns follow the order of the rows, and an audit lets that order decide "
            "nothing. Pass the features that they were computed from, or use evaluate."
        )
    for cv in parameters(estimator, "cv").values():
        if isinstance(cv, Iterable) and not isinstance(cv, str):
            problem = "lists row positions, which mean nothing inside a training set"
            raise ValueError(f"The search's cv {problem}. {_FOLLOW}")
        suits = [name for name, (*_, kinds) in _QUESTIONS.items() if isinstance(cv, kinds)]
        if suits and suits[-1] != predict:
            raise ValueError(
                f"The search's {type(cv).__name__} splits as for predict={suits[-1]!r}, not "
                f"{predict!r}. {_FOLLOW}"
            )
