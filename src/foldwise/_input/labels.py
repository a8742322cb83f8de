"""Reading a column of groups or classes."""

import unicodedata
from collections import defaultdict
from typing import Any

import pandas as pd

from foldwise._input.arguments import Array, Positions
from foldwise._input.columns import (
    as_array,
    refuse_missing,
)

_LEAKS = "treating them as different groups would leak"
ONE_GROUPING = (
    "If one lies within the other, as pupils do in schools, group by the outer one. If they "
    "cross, as raters and items do, group by the one that will be new. If both will be, give "
    "evaluate a list of splits whose training rows share neither with the test rows. A label "
    "that joins the two would leak."
)


def read_labels(name: str, values: Any, index: pd.Index | None, harm: str = _LEAKS) -> Array:
    """Read a complete column of groups or classes, each spelled in one way."""
    labels = as_array(values)
    refuse_missing(name, labels, index)
    if labels.dtype == object:
        refuse_respelled(name, labels, f"As they stand, {harm}.", "pass integer codes")
    return labels


def refuse_respelled(name: str, labels: Any, harm: str, remedy: str) -> None:
    spellings = defaultdict(list)
    for label in pd.unique(labels):
        spellings[unicodedata.normalize("NFKC", str(label)).strip().casefold()].append(label)
    if clashes := [same for same in spellings.values() if len(same) > 1]:
        raise ValueError(
            f"{name} has labels that differ only by letter case, outer spaces, type or "
            f"encoding: {', '.join(map(repr, clashes[:5]))}. {harm} Merge them with "
            f".astype(str).str.normalize('NFKC').str.strip().str.lower(), or {remedy} to keep "
            "them apart."
        )


def group_codes(groups: Array, needed_by: str = "") -> Positions:
    """Number the groups by sorted label, so that the order of the rows does not matter.

    Several columns make one label, unless `needed_by` names something that takes only one.
    """
    if needed_by and groups.ndim != 1:
        raise ValueError(
            f"{needed_by} needs one column of groups; got shape {groups.shape}. " + ONE_GROUPING
        )
    labels = groups if groups.ndim == 1 else pd.MultiIndex.from_arrays(list(groups.T))
    try:
        return pd.factorize(labels, sort=True)[0]
    except TypeError as error:
        raise ValueError(
            f"The labels in groups cannot be put in order ({error}). "
            "Convert them to one type, such as text or dates."
        ) from error
