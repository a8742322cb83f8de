"""Finding the rows that are copies of one another, and not alike by chance.

A copy among the training rows gives a test row's answer away, and adds no information. Rows
that agree by chance, as rows of dummies do, are separate evidence: new rows will agree with
the sample just as often.

Columns that depend on one another agree far more often than their shares suggest. But chance
also leaves rows that nearly agree, and copying does not.

Rows that are wrongly taken for copies make a flexible model look worse if they share a fold,
and change every figure if they go unscored. So that takes more evidence: they must agree in
the table's other columns.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from foldwise._audit.spec import Question
from foldwise._input.arguments import Column, Flags, Floats, Positions
from foldwise._input.columns import is_text
from foldwise._input.splits import Plan, Split
from foldwise._input.table import Table

# Equal rows are natural, unless such a row expects fewer matches than this by chance.
_MATCHES_BY_CHANCE = 0.05
# Columns may depend on one another, as dummies do, so only a few are taken as independent.
_INDEPENDENT_COLUMNS = 3
# A row that matches more than this share of the table is a common kind of row.
_COMMON = 0.05
# The table must hold this many times the repeats that chance explains, at this p-value.
_EXCESS = 10
_PVALUE = 1e-6
# No table shows that a repeat is impossible, so at least this many are expected.
_LEAST_EXPECTED = 0.1
# Repeats are left to chance if more than this share of them also nearly match another row.
_CROWDED = 0.5
# Where rows often agree by chance, so may the rarer ones. So copies go unscored only if they
# make up this share of all the repeated rows.
_LEAST_EXPLAINED = 0.9


@dataclass(frozen=True, kw_only=True, eq=False)
class Copies:
    """The rows of a table that holds copies."""

    original_of_row: Positions
    """A number from zero for each row, which its copies share."""

    is_scored: Flags
    """False for a row that repeats an earlier one in every column."""

    def sentence(self, *, refits: bool) -> str:
        """What a report says of them."""
        number = _repeats(self.original_of_row)
        unscored = np.count_nonzero(~self.is_scored)
        text = f"{number:,} rows are copies of others"
        if unscored == number and not refits:
            return f"{text}, and were not scored again."
        if unscored == number:
            return (
                f"{text}. The model was fitted with them, but each original was held out with "
                "its copies, and scored once."
            )
        if refits:
            text += ", so each was held out with its original"
        text += ", and the interval counts them as one."
        if unscored:
            text += f" The {unscored:,} that agree in every column were not scored again."
        return text

    def scoring_once(self, plan: Plan, *, in_training_too: bool = False) -> Plan:
        """The same splits, without the repeats among their test rows."""
        if self.is_scored.all():
            return plan

        def thinned(train: Positions, test: Positions) -> Split:
            kept = train[self.is_scored[train]] if in_training_too else train
            return kept, test[self.is_scored[test]]

        return replace(plan, splits=itertools.starmap(thinned, plan))


def find_copies(table: Table, question: Question, frame: pd.DataFrame) -> Copies | None:
    """Rows that agree in features, target, and any time or place that the split goes by.

    The caller's `frame` gives the other columns.
    """
    compared = [column for _, column in _compared_columns(table, question).items()]
    if _stand_alone(_joined(map(_codes, [*compared, table.y]))):
        return None
    alike = _originals(compared, table.y)
    whole = _whole_originals(table, frame, compared)
    if whole is None:
        every_row = np.ones(len(table.y), dtype=bool)
        return None if alike is None else Copies(original_of_row=alike, is_scored=every_row)
    is_scored = ~pd.Series(whole).duplicated().to_numpy()
    if alike is None:
        return Copies(original_of_row=whole, is_scored=is_scored)
    has_copy = np.bincount(alike)[alike] > 1
    original_of_row, _ = pd.factorize(np.where(has_copy, alike, len(alike) + whole))
    return Copies(original_of_row=original_of_row, is_scored=is_scored)


def _whole_originals(
    table: Table, frame: pd.DataFrame, features: list[Column]
) -> Positions | None:
    """`_originals` by every column. None also if they leave many equal rows to chance."""
    columns = itertools.chain(features, [table.y], _every_column(table, frame))
    same_row = _joined(map(_codes, columns))
    if _stand_alone(same_row):
        return None
    target = _codes(table.y)
    others = [c for c in _every_column(table, frame) if not np.array_equal(_codes(c), target)]
    originals = _originals([*features, *others], table.y)
    if originals is None or _repeats(originals) < _LEAST_EXPLAINED * _repeats(same_row):
        return None
    return originals


def _originals(columns: list[Column], y: Column) -> Positions | None:
    """A number for each row that its copies share. None if chance explains the equal rows."""
    features = [_codes(column) for column in columns]
    target = _codes(y)
    same_features = _joined(features)
    same_row = _joined([same_features, target])
    _, first_rows, sizes = np.unique(same_row, return_index=True, return_counts=True)

    # A column and its square or its logarithm have the same codes, and agree or differ as one.
    distinct = {column.tobytes(): column for column in (*features, target)}
    shares = _rarest_shares([column[first_rows] for column in distinct.values()])
    matches = (len(sizes) - 1) * shares.prod(axis=0)
    is_unlikely = (matches < _MATCHES_BY_CHANCE) & (sizes - 1 <= _COMMON * len(same_row))
    repeats = int((sizes[is_unlikely] - 1).sum())
    expected = max(
        _LEAST_EXPECTED,
        matches[is_unlikely].sum() / 2,
        _repeats_like_near_misses(same_features, target, same_row),
        _repeats_of_one_column(shares),
    )
    # The chance that a Poisson count with that mean is at least `repeats`.
    if repeats < _EXCESS * expected or special.gammainc(repeats, expected) > _PVALUE:
        return None
    is_repeated = (is_unlikely & (sizes > 1))[same_row]
    if _has_a_neighbour([*columns, y], same_row)[is_repeated].mean() > _CROWDED:
        return None
    own_number = len(sizes) + np.arange(len(same_row))
    original_of_row, _ = pd.factorize(np.where(is_unlikely[same_row], same_row, own_number))
    return original_of_row


def with_linked_groups_merged(table: Table, copies: Copies) -> Table:
    """Make one group of those that share a copy, as for a patient with two ids.

    Moving only the copy would leave the rest of its group on the other side of a split.
    """
    if table.groups is None:
        return table
    group_of_row, labels = pd.factorize(table.groups, sort=True)
    first_group = pd.Series(group_of_row).groupby(copies.original_of_row).transform("min")
    links = sparse.coo_array(
        (np.ones(len(group_of_row)), (group_of_row, first_group.to_numpy())),
        shape=(len(labels), len(labels)),
    )
    count, merged = connected_components(links, directed=False)
    if count == 1 < len(labels):
        raise ValueError(
            f"Rows that are copies of one another link all {len(labels):,} groups of "
            f"{table.groups.name!r}, so none can be held out. Drop the copies with "
            "drop_duplicates, on the features and the target."
        )
    groups = pd.Series(merged[group_of_row], index=table.groups.index, name=table.groups.name)
    return replace(table, groups=groups)


def _compared_columns(table: Table, question: Question) -> pd.DataFrame:
    if question.looks_ahead and table.times is not None:
        return pd.concat([table.X, table.times], axis=1)
    if question is Question.NEW_PLACES and table.coords is not None:
        return pd.concat([table.X, table.coords], axis=1)
    return table.X


def _every_column(table: Table, frame: pd.DataFrame) -> Iterator[Column]:
    """Each of the caller's columns, but for any that numbers or names the rows."""
    for _, whole_column in frame.items():
        column = whole_column.iloc[table.positions.to_numpy()]
        if not (_stand_alone(_codes(column)) and _could_be_ids(column.dropna())):
            yield column


def _could_be_ids(column: Column) -> bool:
    if pd.api.types.is_float_dtype(column):
        return bool((column == column.round()).all())
    return is_text(column) or pd.api.types.is_integer_dtype(column)


def _repeats(codes: Positions) -> int:
    """The number of rows that have an earlier row's code."""
    return len(codes) - int(codes.max()) - 1


def _stand_alone(codes: Positions) -> bool:
    return _repeats(codes) == 0


def _codes(column: Column) -> Positions:
    """A number from zero for each distinct value, rising with it. Missing values share one."""
    values = column.astype(str) if is_text(column) else column
    has_order = pd.api.types.is_numeric_dtype(values)
    codes, _ = pd.factorize(values, sort=has_order, use_na_sentinel=False)
    return codes


def _joined(columns: Iterable[Positions]) -> Positions:
    """A number from zero for each distinct combination of the columns' codes."""
    remaining = iter(columns)
    joined = next(remaining)
    for column in remaining:
        if _stand_alone(joined):
            break
        joined, _ = pd.factorize(joined * (column.max() + 1) + column)
    return joined


def _has_a_neighbour(columns: list[Column], same_row: Positions) -> Flags:
    """Which rows would match a different one, were every number rounded twice as coarsely.

    The coarser grid has two positions, and either will do.
    """
    found = np.zeros(len(same_row), dtype=bool)
    for offset in (0, 1):
        cell = _joined(_coarser_codes(column, offset) for column in columns)
        found |= np.bincount(cell)[cell] > np.bincount(same_row)[same_row]
    return found


def _coarser_codes(column: Column, offset: int) -> Positions:
    """Join a column's steps in pairs. A step is the least gap between two of its numbers."""
    if column.dtype.kind not in "iuf":
        return _codes(column)
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    levels = np.unique(numbers[np.isfinite(numbers)])
    if len(levels) <= 2:  # A dummy's two values are not near each other.
        return _codes(column)
    # Any smaller gap is an error of arithmetic, as between 0.1 + 0.2 and 0.3.
    gaps = np.diff(levels)
    step = gaps[gaps > 1e-9 * gaps.max()].min()
    steps = np.round((numbers - levels[0]) / step)
    return _codes(pd.Series(np.floor((steps + offset) / 2)))


def _rarest_shares(columns: list[Positions]) -> Floats:
    """The shares of the other rows that hold each row's rarest values, a line for each rank."""
    others = max(1, len(columns[0]) - 1)
    shares = np.array([(np.bincount(codes)[codes] - 1) / others for codes in columns])
    return np.sort(shares, axis=0)[:_INDEPENDENT_COLUMNS]


def _repeats_of_one_column(shares: Floats) -> float:
    """How many ties in one column could pass before the other columns told any apart."""
    others_agree = float(shares[1:].prod(axis=0).mean())
    return others_agree / (1 - others_agree) if others_agree < 1 else math.inf


def _repeats_like_near_misses(features: Positions, target: Positions, row: Positions) -> float:
    """The repeats to expect, given how many rows agree in all but the target.

    Features that depend on one another agree more often than their shares suggest. But then
    the target often differs, which it never does between copies. Each such near miss stands
    for as many repeats as the odds that two unlike rows have the same target.
    """
    with_commonest_target = pd.Series(np.bincount(row)[row]).groupby(features).max()
    near_misses = len(row) - int(with_commonest_target.sum())
    unlike_pairs = len(row) * (len(row) - 1) / 2 - _pairs(features)
    with_same_target = _pairs(target) - _pairs(row)
    return near_misses * with_same_target / max(1.0, unlike_pairs - with_same_target)


def _pairs(codes: Positions) -> float:
    """The number of pairs of rows with the same code."""
    sizes = np.bincount(codes).astype(float)
    return float(sizes @ (sizes - 1) / 2)
