"""Finding a table's columns by the names that a caller gives."""

import difflib
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

import pandas as pd

_HEADINGS_SHOWN = 30


class Headings:
    """A table's headings. A name matches exactly if it can, or else without case and spaces."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self._columns = frame.columns
        self._index_names = frame.index.names
        self._exact = defaultdict[Any, list[int]](list)
        self._loose = defaultdict[str, list[int]](list)
        for place, heading in enumerate(frame.columns):
            self._exact[heading].append(place)
            self._loose[_folded(heading)].append(place)

    def locate(self, argument: str, name: Any) -> int:
        """The position of the one column called `name`, which was passed as `argument`."""
        if not isinstance(name, Hashable):
            raise TypeError(
                f"{argument} must be one column's name, in quotes; got a {type(name).__name__}."
            )
        places = self._exact[name] or self._loose[_folded(name)]
        if not places:
            raise ValueError(
                f"{argument} names {name!r}, but the table has no such column. "
                + self._advice(name)
            )
        if len(places) > 1:
            raise ValueError(
                f"{argument} names {name!r}, which fits {len(places)} columns: "
                f"{self._columns[places].tolist()}. Rename or drop all but one."
            )
        return places[0]

    def listed(self) -> str:
        """The first few headings, for a message."""
        shown = str(self._columns[:_HEADINGS_SHOWN].tolist())
        return f"{shown} and more" if len(self._columns) > _HEADINGS_SHOWN else shown

    def _advice(self, name: Any) -> str:
        if name in self._index_names:
            return "It is in the index: pass frame.reset_index()."
        advice = (
            f"Pass one of {self.listed()}. If these are not your headings, the file was "
            "misread. For a title above them, use skiprows=. For another separator, use "
            "sep=';' or the like, with decimal=',' for decimal commas."
        )
        headings = [str(heading) for heading in self._columns]
        close = difflib.get_close_matches(str(name), headings, n=1)
        return f"Did you mean {close[0]!r}? {advice}" if close else advice


def as_names(argument: str, names: Any) -> list[Hashable]:
    """Read one column name, or several."""
    if isinstance(names, pd.Series | pd.DataFrame | set):
        raise TypeError(f"{argument} must be column names; got a {type(names).__name__}.")
    several = isinstance(names, Iterable) and not isinstance(names, str)
    return list(names) if several else [names]


def _folded(name: Any) -> str:
    return str(name).strip().casefold()
