"""Reading a table: named columns, no empty rows, and an order that decides nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from foldwise._advice import Caution
from foldwise._input.arguments import Array, Column, Flags, Floats, Positions
from foldwise._input.columns import column_title, is_blank, is_text, refuse_missing
from foldwise._input.features import check_feature
from foldwise._input.frames import as_plain_pandas
from foldwise._input.headings import Headings, as_names
from foldwise._input.labels import ONE_GROUPING, group_codes, read_labels, refuse_rounded_ids
from foldwise._input.quantities import read_quantities, read_weights
from foldwise._input.slips import likely_slips, refuse_stray_class
from foldwise._input.times import read_table_times


@dataclass(frozen=True, kw_only=True)
class Table:
    """Checked columns, each under the name that the caller used."""

    X: pd.DataFrame
    y: Column
    groups: "Column | None"  # Integer codes, from zero.
    times: "Column | None"
    coords: pd.DataFrame | None
    weights: "Column | None"
    positions: Column  # Where each row stands in the caller's table.
    cautions: tuple[Caution, ...]  # What reading the table found.

    def take(self, rows: Positions) -> "Table":
        """The rows at these positions, in that order."""
        return Table(
            X=self.X.iloc[rows],
            y=self.y.iloc[rows],
            groups=None if self.groups is None else self.groups.iloc[rows],
            times=None if self.times is None else self.times.iloc[rows],
            coords=None if self.coords is None else self.coords.iloc[rows],
            weights=None if self.weights is None else self.weights.iloc[rows],
            positions=self.positions.iloc[rows],
            cautions=self.cautions,
        )


class _Source:
    """A caller's table, which hands out its columns by name and without the empty rows."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.headings = Headings(frame)
        self.empty = _empty_rows(frame)

    def column(self, argument: str, name: Any) -> Column:
        column: Column = self.frame.iloc[:, self.headings.locate(argument, name)].rename(name)
        if not self.empty.any():
            return column
        # Undo what the empty rows did to the column's type.
        kept: Column = column[~self.empty]
        had_cell_of_spaces = column[self.empty].notna().any()
        if had_cell_of_spaces and is_text(kept):
            numbers = pd.to_numeric(kept, errors="coerce")
            if numbers.count() == kept.count():
                kept = numbers
        return kept.infer_objects()


def read_table(
    frame: Any,
    *,
    target: Any,
    features: Any,
    group: Any = None,
    time: Any = None,
    coords: Any = None,
    sample_weight: Any = None,
    numeric_target: bool,
) -> Table:
    """Pick out and check the named columns."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(
            f"frame must be a pandas DataFrame; got a {type(frame).__name__}. For a file, pass "
            "pd.read_csv(path)."
        )
    source = _Source(frame)
    y = source.column("target", target)
    if y.empty:
        raise ValueError("The table has no rows. Check the file, and any filter applied to it.")
    columns = _pick_features(source, features, target)
    if numeric_target:
        y = read_quantities(y, " For class labels, use a classifier.")
    else:
        refuse_missing(column_title(y), y.to_numpy(dtype=object), y.index)
        refuse_stray_class(y)
    for column in columns:
        check_feature(column)

    cautions = []
    if source.empty.any():
        dropped = f"{source.empty.sum():,} wholly empty row(s) were dropped."
        cautions.append(Caution("empty_rows", dropped))
    # The copy joins the columns in blocks, which are quick to slice.
    X = pd.concat(columns, axis=1).copy()
    cautions.extend(likely_slips(X))
    return Table(
        X=X,
        y=y,
        coords=None if coords is None else _read_coords(source, coords),
        groups=None if group is None else _read_groups(source, group),
        times=None if time is None else _read_times(source, time),
        weights=None if sample_weight is None else _read_weights(source, sample_weight),
        positions=pd.Series(np.flatnonzero(~source.empty)),
        cautions=tuple(cautions),
    )


def read_places(at: Any, coords: pd.DataFrame) -> Floats:
    """Read the places to be predicted: a table with the `coords` columns, or two columns."""
    at = as_plain_pandas(at)
    if isinstance(at, pd.DataFrame):
        headings = Headings(at)
        wanted = [headings.locate("For at, coords", name) for name in coords]
        at = at.iloc[~_empty_rows(at), wanted]
    if np.ndim(at) != 2 or np.shape(at)[1] != 2 or len(at) == 0:
        raise ValueError(
            "at must hold the places to be predicted, as a DataFrame with the columns "
            f"{coords.columns.tolist()} or an n × 2 array; got shape {np.shape(at)}."
        )
    columns = [column.rename(f"at[{name}]") for name, column in pd.DataFrame(at).items()]
    return np.column_stack([read_quantities(column) for column in columns])


def in_neutral_order(table: Table, rng: np.random.Generator) -> Table:
    """Put the rows in an order that depends on their contents and `rng`, and on nothing else.

    It is by time if there are times, and otherwise random, so that an estimator which holds
    out its last rows meets no pattern that sorting made.
    """
    columns: list[Column] = []
    for part in (table.X, table.y, table.groups, table.times, table.coords, table.weights):
        if part is not None:
            columns.extend(column for _, column in pd.DataFrame(part).items())
    order = rng.permutation(_sorted_by(columns[::-1]))
    if table.times is not None:
        by_time = table.times.array.take(order).argsort(kind="stable")
        order = order[by_time]
    return table.take(order)


def _pick_features(source: _Source, features: Any, target: Any) -> list[Column]:
    names = [] if features is None else as_names("features", features)
    if not names:
        raise ValueError(
            "features must list the columns that the model may use: those known at the moment "
            f"of prediction. The table has {source.headings.listed()}."
        )
    taken = {source.headings.locate("target", target): "the target"}
    for name in names:
        place = source.headings.locate("features", name)
        if place in taken:
            raise ValueError(f"features names {name!r}, which is {taken[place]}. Leave it out.")
        taken[place] = "already in the list"
    return [source.column("features", name) for name in names]


def _read_groups(source: _Source, name: Any) -> Column:
    if isinstance(name, list):
        raise TypeError(
            f"group must be one column's name, in quotes; got a list. {ONE_GROUPING}"
        )
    column = source.column("group", name)
    refuse_rounded_ids(column)
    labels = read_labels(column_title(column), column, column.index)
    return _in_place_of(column, group_codes(labels))


def _read_times(source: _Source, name: Any) -> Column:
    column = source.column("time", name)
    return _in_place_of(column, read_table_times(column))


def _read_weights(source: _Source, name: Any) -> Column:
    column = source.column("sample_weight", name)
    weights = read_weights(column_title(column), read_quantities(column), column.index)
    return _in_place_of(column, weights)


def _read_coords(source: _Source, coords: Any) -> pd.DataFrame:
    names = as_names("coords", coords)
    if len(names) != 2 or names[0] == names[1]:
        raise ValueError(f"coords must name two columns, as in ['x', 'y']; got {coords!r}.")
    return pd.concat([read_quantities(source.column("coords", name)) for name in names], axis=1)


def _in_place_of(column: Column, values: Array | pd.Index) -> Column:
    return pd.Series(values, index=column.index, name=column.name)


def _sorted_by(columns: list[Column]) -> Positions:
    """Sort by the first column, and then by as many more as it takes to break the ties."""
    ranks = np.zeros(len(columns[0]), dtype=np.int64)
    for column in columns:
        sortable = column.astype(str) if is_text(column) else column
        codes, values = pd.factorize(sortable, sort=True)  # A missing value gets −1.
        distinct, ranks = np.unique(ranks * (len(values) + 1) + codes, return_inverse=True)
        if len(distinct) == len(ranks):
            break
    return ranks.argsort(kind="stable")


def _empty_rows(frame: pd.DataFrame) -> Flags:
    empty = np.ones(len(frame), dtype=bool)
    for _, column in frame.items():
        if not empty.any():
            break
        empty[empty] = is_blank(column[empty])
    return empty
