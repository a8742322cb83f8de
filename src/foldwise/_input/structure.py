"""Reading the `groups` of a splitter: each row's time, unit or place."""

import re
import warnings
from typing import Any

import pandas as pd

from foldwise._advice import Caution
from foldwise._input.arguments import Column
from foldwise._input.frames import as_plain_pandas
from foldwise._input.labels import read_labels
from foldwise._input.quantities import read_numbers
from foldwise._input.times import read_times

COORDINATES = ("first coordinate", "second coordinate")
_DEGREES = Caution(
    "degrees",
    "The coordinates look like degrees, so distances between them are not those on the ground. "
    "Project them to a unit of distance, such as kilometres.",
)
_LATITUDE = re.compile(r"(latitude|(?<![a-z])lat)(?![a-z]|[ _(]+k?m\b)")


def read_structure(groups: Any, roles: tuple[str, ...], splitter: str) -> pd.DataFrame:
    """Return a checked column for each role. Reading twice changes nothing."""
    wanted = f"{splitter} needs groups to hold each row's {' and '.join(roles)}"
    if groups is None:
        raise ValueError(
            f"{wanted}, but got None. Pass groups=…; inside a nested search, enable "
            "metadata routing and pass params={'groups': …}."
        )
    if isinstance(groups, str) or (isinstance(groups, tuple) and len(roles) > 1):
        raise ValueError(
            f"{wanted}; got a {type(groups).__name__}, which scikit-learn cannot slice "
            "by row. Pass the columns themselves, as a Series, DataFrame or array."
        )
    if isinstance(groups, pd.MultiIndex):
        groups = groups.to_frame(index=False)
    frame = pd.DataFrame(as_plain_pandas(groups))
    if frame.shape[1] != len(roles) or frame.empty:
        raise ValueError(f"{wanted}, in {len(roles)} column(s); got shape {frame.shape}.")
    columns = {role: _read_column(role, frame.iloc[:, j]) for j, role in enumerate(roles)}
    checked = pd.DataFrame(columns, index=frame.index)
    if roles == COORDINATES and in_degrees(checked.set_axis(frame.columns, axis=1)):
        warnings.warn(_DEGREES, stacklevel=1)
    return checked


def in_degrees(places: pd.DataFrame) -> bool:
    """Only a name can tell degrees from a small map in kilometres."""
    reach = places.abs().max()
    could_be_latitude = reach.index[reach <= 90]
    return any(_LATITUDE.search(str(name).lower()) for name in could_be_latitude)


def _read_column(role: str, column: Column) -> Any:
    named = isinstance(column.name, str)
    name = f"groups (column {column.name!r})" if named else f"groups (the {role})"
    if role == "time":
        return read_times(name, column)
    if role == "unit":
        return read_labels(name, column, column.index)
    return read_numbers(name, column.to_numpy(), column.index)
