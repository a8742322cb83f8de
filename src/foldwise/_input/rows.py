"""Pairing the rows that a caller hands over: features, target and groups."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from foldwise._input.arguments import Array, Floats
from foldwise._input.columns import as_array
from foldwise._input.frames import as_plain_pandas
from foldwise._input.labels import read_labels
from foldwise._input.quantities import read_numbers, read_weights

_CLASSES = " For class labels, use a classifier with loss='zero_one', 'log' or 'brier'."


@dataclass(frozen=True)
class Rows:
    """Checked inputs of equal length, paired by position."""

    X: Any
    y: Array
    groups: Array | None
    index: pd.Index | None  # The caller's row labels, if any input had them.
    weights: Floats | None = None

    @cached_property
    def classes(self) -> Array:
        return np.unique(self.y)


def read_rows(X: Any, y: Any, groups: Any, *, numeric: bool, weights: Any = None) -> Rows:
    """Apply the package's input rules. Missing features are left to the estimator."""
    X = X.tocsr() if sparse.issparse(X) else X
    optional = {"groups": groups, "sample_weight": weights}
    index = pair_up({"X": X, "y": y} | {k: v for k, v in optional.items() if v is not None})
    # A polars X stays as it is, since the estimator may be written for polars.
    X, y, groups = (
        as_plain_pandas(X) if isinstance(X, pd.DataFrame) else X,
        as_plain_pandas(y),
        as_plain_pandas(groups),
    )
    name, target = _column("y", y)
    if numeric:
        target = read_numbers(name, target, index, _CLASSES)
    else:
        target = read_labels(name, target, index, "they would count as different classes")
        if target.dtype == object:
            target = pd.Series(target).infer_objects().to_numpy()
    if weights is not None:
        weights = read_weights(*_column("sample_weight", weights), index)
    groups = None if groups is None else _read_groups(groups, index)
    return Rows(X, target, groups, index, weights)


def read_strata(stratify: Any, rows: Rows) -> Array | None:
    """Return the label to balance across folds: the class for True, and none for False."""
    if stratify is None or isinstance(stratify, bool | np.bool_):
        labels = rows.y if stratify else None
    else:
        labelled = {"y": pd.Series(rows.y, rows.index) if rows.index is not None else rows.y}
        pair_up({"X": rows.X, **labelled, "stratify": stratify})
        harm = "they would count as different strata"
        labels = read_labels(*_column("stratify", stratify), rows.index, harm)
    if labels is not None and labels.dtype.kind == "f" and (odd := labels % 1 != 0).any():
        raise ValueError(
            f"stratify needs classes, but got quantities such as {labels[odd][0]:g}. Leave it "
            "out, or pass bands, as in stratify=pd.qcut(y, 5, labels=False)."
        )
    return labels


def length(name: str, value: Any) -> int:
    """The number of rows in an argument that must have one entry for each."""
    if isinstance(value, str | dict | set) or not hasattr(value, "__len__"):
        shown = repr(value) if np.isscalar(value) else f"a {type(value).__name__}"
        raise TypeError(
            f"{name} must hold one entry per row, as an array, a list or a pandas object; "
            f"got {shown}. For a column of a DataFrame, pass frame[column]."
        )
    return int(value.shape[0]) if hasattr(value, "shape") else len(value)


def pair_up(given: dict[str, Any]) -> pd.Index | None:
    """Check that the arguments have the same rows, and return their labels if they have any."""
    lengths = {name: length(name, value) for name, value in given.items()}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} has {rows}" for name, rows in lengths.items())
        raise ValueError(f"The inputs must have the same number of rows, but {found}.")
    if lengths["X"] == 0:
        raise ValueError("X and y have no rows. Check any filter that produced them.")
    return shared_index(given)


def shared_index(given: dict[str, Any]) -> pd.Index | None:
    labelled = {k: v.index for k, v in given.items() if isinstance(v, pd.Series | pd.DataFrame)}
    if not labelled:
        return None
    (first, index), *others = labelled.items()
    for name, other in others:
        if index.equals(other):
            continue
        advice = (
            f"Pass {name}.loc[{first}.index] to pair them by label, or {name}.to_numpy() to "
            "pair them by position."
        )
        ours, theirs = set(index), set(other)
        if ours == theirs:
            raise ValueError(
                f"{first} and {name} have the same row labels in a different order, so it is "
                f"unclear which rows belong together. {advice}"
            )
        was_reset = any(pd.RangeIndex(len(index)).equals(each) for each in (index, other))
        if ours & theirs and not was_reset:
            warnings.warn(
                f"{first} and {name} share only some row labels, as after dropping different "
                f"rows from each. They were paired by position. {advice}",
                stacklevel=4,
            )
    return index


def _flat(values: Any) -> Array:
    """A table of one column is that column."""
    array = as_array(values)
    return array[:, 0] if array.shape[1:] == (1,) else array


def _column(name: str, values: Any) -> tuple[str, Array]:
    if (array := _flat(as_plain_pandas(values))).ndim != 1:
        raise ValueError(f"{name} must be a single column; got shape {array.shape}.")
    column = values.name if isinstance(values, pd.Series) else None
    return name if column is None else f"{name} (column {column!r})", array


def _read_groups(groups: Any, index: pd.Index | None) -> Array:
    tuples = isinstance(groups, list | tuple) and isinstance(groups[0], tuple)
    array = _flat(groups := pd.Series(groups) if tuples else groups)
    if array.ndim > 1:
        for j, name in enumerate(getattr(groups, "columns", range(array.shape[1]))):
            read_labels(f"groups (column {name!r})", array[:, j], index)
    elif all(isinstance(label, tuple) for label in array):
        for place, part in pd.DataFrame(array.tolist(), dtype=object).items():
            read_labels(f"groups (part {place} of each label)", part, index)
    else:
        read_labels(*_column("groups", groups), index)
    return array
