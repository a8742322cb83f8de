"""Reading a table: named columns, empty rows, and an order that decides nothing."""

import dataclasses
import difflib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from foldwise._advice import Caution, caution
from foldwise._input.arguments import Column, Floats
from foldwise._input.columns import column_title, is_blank, is_text, refuse_missing
from foldwise._input.features import check_feature, likely_slips
from foldwise._input.frames import as_plain_pandas
from foldwise._input.labels import ONE_GROUPING, group_codes, read_labels
from foldwise._input.quantities import read_quantities, read_weights
from foldwise._input.times import read_table_times


@dataclass(frozen=True)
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
    empty, locate = _empty_rows(frame), _locator(frame)
    names = {"group": group, "time": time, "sample_weight": sample_weight}

    def column(argument: str, name: Any) -> Column:
        return _without(frame.iloc[:, locate(argument, name)].rename(name), empty)

    def optional(role: str, read: Callable[[Column], Any]) -> "Column | None":
        if names[role] is None:
            return None
        given = column(role, names[role])
        return pd.Series(read(given), given.index, name=given.name)

    y = column("target", target)
    if y.empty:
        raise ValueError("The table has no rows. Check the file, and any filter applied to it.")
    X, taken = [], {locate("target", target): "the target"}
    for name in [] if features is None else _as_names("features", features):
        if (place := locate("features", name)) in taken:
            raise ValueError(f"features names {name!r}, which is {taken[place]}. Leave it out.")
        taken[place] = "already in the list"
        X.append(column("features", name))
    if not X:
        raise ValueError(
            "features must list the columns that the model may use: those known at the moment "
            f"of prediction. The table has {frame.columns[:30].tolist()}."
        )
    if numeric_target:
        y = read_quantities(y, " For class labels, use a classifier.")
    else:
        refuse_missing(column_title(y), y.to_numpy(dtype=object), y.index)
    for feature in X:
        check_feature(feature)
    found = [caution("empty_rows", rows=empty.sum())] if empty.any() else []
    found += likely_slips(pd.concat([*X, y], axis=1))
    places = None
    if coords is not None:
        if len(two := _as_names("coords", coords)) != 2 or two[0] == two[1]:
            raise ValueError(f"coords must name two columns, as in ['x', 'y']; got {coords!r}.")
        places = pd.concat([read_quantities(column("coords", name)) for name in two], axis=1)
    return Table(
        pd.concat(X, axis=1).copy(),  # The copy joins the columns in blocks, quick to slice.
        y,
        optional("group", lambda c: group_codes(read_labels(column_title(c), c, c.index))),
        optional("time", read_table_times),
        places,
        optional(
            "sample_weight",
            lambda c: read_weights(column_title(c), read_quantities(c), c.index),
        ),
        pd.Series(np.flatnonzero(~empty)),
        tuple(found),
    )


def read_places(at: Any, coords: pd.DataFrame) -> Floats:
    """Read the places to be predicted: a table with the `coords` columns, or two columns."""
    if isinstance(at := as_plain_pandas(at), pd.DataFrame):
        at = at.iloc[~_empty_rows(at), [_locator(at)("For at, coords", c) for c in coords]]
    if np.ndim(at) != 2 or np.shape(at)[1] != 2 or not len(at):
        raise ValueError(
            "at must hold the places to be predicted, as a DataFrame with the columns "
            f"{coords.columns.tolist()} or an n × 2 array; got shape {np.shape(at)}."
        )
    columns = pd.DataFrame(at).items()
    return np.column_stack([read_quantities(c.rename(f"at[{name}]")) for name, c in columns])


def in_neutral_order(table: Table, rng: np.random.Generator) -> Table:
    """Put the rows in an order that depends on their contents and `rng`, and on nothing else.

    It is by time if there are times, and otherwise random, so that an estimator which holds
    out its last rows meets no pattern that sorting made.
    """
    parts = {name: part for name, part in vars(table).items() if hasattr(part, "iloc")}
    frames = (pd.DataFrame(part) for name, part in parts.items() if name != "positions")
    columns = (column for frame in frames for _, column in frame.items())
    keys = [pd.factorize(c.astype(str) if is_text(c) else c, sort=True)[0] for c in columns]
    order = rng.permutation(np.lexsort(keys))
    if table.times is not None:
        order = order[table.times.array.take(order).argsort(kind="stable")]
    return dataclasses.replace(table, **{name: p.iloc[order] for name, p in parts.items()})


def _empty_rows(frame: pd.DataFrame) -> Any:
    empty = np.ones(len(frame), dtype=bool)
    for _, column in frame.items():
        empty[empty] = is_blank(column[empty]) if empty.any() else False
    return empty


def _without(column: Column, empty: Any) -> Column:
    """Drop the empty rows, and undo what they did to the column's type."""
    if not empty.any():
        return column
    kept: Column = column[~empty]
    if column[empty].notna().any() and is_text(kept):  # A cell of spaces made it text.
        numbers = pd.to_numeric(kept, errors="coerce")
        kept = numbers if numbers.count() == kept.count() else kept
    return kept.infer_objects()


def _as_names(argument: str, names: Any) -> list[Hashable]:
    """Read one column name, or several."""
    if isinstance(names, pd.Series | pd.DataFrame | set):
        raise TypeError(f"{argument} must be column names; got a {type(names).__name__}.")
    several = isinstance(names, Iterable) and not isinstance(names, str)
    return list(names) if several else [names]


def _locator(frame: pd.DataFrame) -> Callable[[str, Any], int]:
    """A function that finds a column by name, overlooking letter case and outer spaces."""
    exact, loose = defaultdict[Any, list[int]](list), defaultdict(list)
    for place, column in enumerate(frame.columns):
        exact[column].append(place)
        loose[_plain(column)].append(place)

    def locate(argument: str, name: Any) -> int:
        if not isinstance(name, Hashable):
            several = f" {ONE_GROUPING}" * (argument == "group" and isinstance(name, list))
            raise TypeError(
                f"{argument} must be one column's name, in quotes; got a {type(name).__name__}."
                + several
            )
        if len(places := exact[name] or loose[_plain(name)]) == 1:
            return places[0]
        found = f"which fits {len(places)} columns: {frame.columns[places].tolist()}"
        absent = f"but the table has no such column. {_advice(frame, name)}"
        problem = f"{found}. Rename or drop all but one." if places else absent
        raise ValueError(f"{argument} names {name!r}, {problem}")

    return locate


def _plain(name: Any) -> str:
    return str(name).strip().casefold()


def _advice(frame: pd.DataFrame, name: Any) -> str:
    if name in frame.index.names:
        return "It is in the index: pass frame.reset_index()."
    close = difflib.get_close_matches(str(name), [str(c) for c in frame.columns], n=1)
    shown = f"{frame.columns[:30].tolist()}{' and more' * (frame.shape[1] > 30)}"
    return (
        f"{f'Did you mean {close[0]!r}? ' if close else ''}Pass one of {shown}. If these are "
        "not your headings, the file was misread. For a title above them, use skiprows=. For "
        "another separator, use sep=';' or the like, with decimal=',' for decimal commas."
    )
