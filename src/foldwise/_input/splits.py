"""Reading a `cv` argument: a number of folds, a splitter or a list of splits."""

import copy
import itertools
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from foldwise._input.arguments import Array, Positions, count, is_integer
from foldwise._input.labels import group_codes
from foldwise._input.rows import Rows

MAX_LOSSES = 100_000_000
GROUPS_IGNORED = "The groups parameter is ignored"

Split: TypeAlias = tuple[Positions, Positions]
ShortSplit: TypeAlias = tuple[Positions | None, Positions]
"""A split whose training set may be None, which stands for every row that is not tested."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Splits of `n` rows, which may be readable only once.

    A training set of None stands for every row that is not tested, which keeps the memory of
    K folds proportional to the rows. `count`, `n_train` and `n_test` are forecasts of the
    splits' number and sizes, and decide no result.
    """

    n: int
    splits: Iterable[ShortSplit]
    count: int = 1
    n_train: float = 1
    n_test: float = 1
    repeats: int = 1

    def in_full(self, split: ShortSplit) -> Split:
        """The split, with its training rows listed."""
        train, test = split
        if train is None:
            train = np.delete(np.arange(self.n), test)
        return train, test

    def __iter__(self) -> Iterator[Split]:
        return map(self.in_full, self.splits)


def check_limit(losses: int) -> None:
    """Refuse a run that would store too many losses."""
    if losses > MAX_LOSSES:
        raise ValueError(
            f"This run would store about {losses:,} losses, and the limit is {MAX_LOSSES:,}. "
            "Use fewer repeats, splits or rows."
        )


def read_cv(cv: Any, repeats: int, rows: Rows) -> int | Plan:
    """Return the number of folds to deal, or the caller's own splits."""
    if is_integer(cv):
        return count("cv", cv, minimum=2)
    if isinstance(cv, str | type) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise TypeError(
            "cv must be a number of folds, a splitter such as KFold(5), or a list of "
            f"(train, test) pairs; got {cv!r}."
        )
    if repeats > 1:
        raise ValueError(
            f"repeats={repeats} needs an integer cv, but cv is a {type(cv).__name__}. "
            "Pass the number of folds, or a repeated splitter such as RepeatedKFold."
        )
    return _plan_of_own_splits(cv, rows)


def is_splitter(cv: Any) -> bool:
    """Whether it has a `split` method, and is not mere text such as "prefit"."""
    return hasattr(cv, "split") and not isinstance(cv, str)


def is_stock(given: Any) -> bool:
    """Whether this is one of scikit-learn's own splitters or estimators."""
    return type(given).__module__.startswith("sklearn.")


def groups_for(splitter: Any, groups: Array | None) -> Array | None:
    """Give scikit-learn's splitters codes, as they fail on tuples and on mixed labels."""
    if groups is None or not is_stock(splitter):
        return groups
    return group_codes(groups, needed_by=type(splitter).__name__)


def _needs_groups(splitter: Any, rows: Rows) -> bool:
    """A splitter that fails without groups reads them, and may cut them on purpose."""
    try:
        next(iter(copy.deepcopy(splitter).split(rows.X, rows.y, None)))
    except Exception:
        return True
    return False


def _plan_of_own_splits(cv: Any, rows: Rows) -> Plan:
    """Check the first split now, and the others as they are read."""
    groups = groups_for(cv, rows.groups)
    splits = _checked_splits(cv, rows, groups)
    first = _first_split(cv, splits)
    n_splits = _forecast_count(cv, rows, groups)
    train, test = first
    # With groups one large first fold says little about the rest, so count only as they come.
    check_limit(n_splits * len(test) if rows.groups is None else n_splits)
    return Plan(
        n=len(rows.y),
        splits=itertools.chain([first], splits),
        count=n_splits,
        n_train=len(train),
        n_test=len(test),
        repeats=getattr(cv, "n_repeats", 1),
    )


def _first_split(cv: Any, splits: Iterator[Split]) -> Split:
    """scikit-learn's splitters only warn that they ignore groups. Here that is an error."""
    with warnings.catch_warnings():
        warnings.filterwarnings("error", message=GROUPS_IGNORED)
        try:
            first = next(splits, None)
        except UserWarning as warning:
            if not str(warning).startswith(GROUPS_IGNORED):
                raise
            raise ValueError(
                f"groups was given, but {type(cv).__name__} ignores it, so a group could sit "
                "on both sides of a split. Use an integer cv or a splitter such as "
                "GroupKFold, or leave groups out."
            ) from None
    if first is None:
        raise ValueError("cv gave no splits. A generator works only once: pass a list.")
    return first


def _forecast_count(cv: Any, rows: Rows, groups: Array | None) -> int:
    if hasattr(cv, "get_n_splits"):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=GROUPS_IGNORED)
            return int(cv.get_n_splits(rows.X, rows.y, groups))
    return len(cv) if hasattr(cv, "__len__") else 1


def _checked_splits(cv: Any, rows: Rows, groups: Array | None) -> Iterator[Split]:
    """The caller's splits as positions. `groups` is in the form that the splitter takes."""
    codes = None
    if rows.groups is not None and not (is_splitter(cv) and _needs_groups(cv, rows)):
        codes = group_codes(rows.groups)
    pairs = cv.split(rows.X, rows.y, groups) if is_splitter(cv) else cv
    losses = 0
    for number, pair in enumerate(pairs):
        train, test = _read_pair(pair, number, len(rows.y))
        if codes is not None and rows.groups is not None:
            leaked = test[np.isin(codes[test], codes[train])]
            if len(leaked):
                raise ValueError(
                    f"Split {number} of cv has group {rows.groups[leaked].tolist()[0]!r} on "
                    "both sides. Keep each group whole, or leave groups out if you mean this."
                )
        losses += len(test)
        check_limit(losses)
        yield train, test


def _read_pair(pair: Any, number: int, n: int) -> Split:
    if not hasattr(pair, "__len__") or len(pair) != 2:
        raise ValueError(
            f"Split {number} of cv is not a (train, test) pair; got {pair!r}. "
            "For a column of fold numbers, use PredefinedSplit."
        )
    train = _positions(pair[0], n, f"The training set of split {number}")
    test = _positions(pair[1], n, f"The test set of split {number}")
    return train, test


def _positions(side: Any, n: int, name: str) -> Positions:
    array = np.asarray(side)
    if array.dtype == bool and array.shape == (n,):
        array = np.flatnonzero(array)
    if array.size == 0:
        raise ValueError(f"{name} is empty. Every split needs training rows and test rows.")
    if array.ndim != 1 or array.dtype.kind not in "iu":
        raise ValueError(
            f"{name} must be a list of row positions or a mask of {n} booleans; "
            f"got {np.array2string(array, threshold=5)}."
        )
    if array.min() < 0 or array.max() >= n:
        outside = array[(array < 0) | (array >= n)]
        raise ValueError(
            f"{name} names row {outside[0]}, but positions run from 0 to {n - 1}. "
            "Splits hold positions, not index labels."
        )
    return array.astype(np.intp)
