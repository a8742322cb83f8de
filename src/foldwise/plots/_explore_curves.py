"""A family of curves, with a slider to choose one and a slider to move along it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from foldwise._input.arguments import Column, Floats, numbers
from foldwise.montecarlo import Estimate
from foldwise.plots._charts import curve
from foldwise.plots._explorable import Explorable
from foldwise.plots._theme import MUTED, Style


@dataclass(frozen=True, kw_only=True)
class _Axis:
    """The range of an axis, and whether its ticks are percentages."""

    low: float
    high: float
    percent: bool = False

    def thousandths(self, values: Floats | float) -> Any:
        """Places along it, as whole numbers: short to store, and alike on every processor."""
        places = 1000 * (values - self.low) / (self.high - self.low)
        return np.round(places, 6).round().astype(int).tolist()

    def ticks(self) -> dict[float, str]:
        """The value and the label of each tick."""
        round_values = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
        ticks = [
            float(tick) for tick in np.round(round_values, 10) if self.low <= tick <= self.high
        ]
        return {tick: f"{100 * tick:zg}%" if self.percent else f"{tick:zg}" for tick in ticks}

    def ticks_for_script(self) -> list[list[Any]]:
        return [[self.thousandths(tick), label] for tick, label in self.ticks().items()]


@dataclass(frozen=True, kw_only=True, eq=False)
class _Curves:
    """One column of the table, with a row for each curve of the family."""

    values: Floats
    errors: Floats
    style: Style

    def for_script(self, axis: _Axis) -> dict[str, Any]:
        drawn = asdict(self.style)
        drawn["y"] = axis.thousandths(self.values)
        if self.errors.any():
            drawn["bars"] = axis.thousandths(axis.low + 2 * self.errors)
        return drawn


def explore_curves(
    table: pd.DataFrame,
    *,
    lines: Mapping[str, Style],
    ylabel: str,
    formats: Mapping[str, str] | None = None,
    start: tuple[float, float] | None = None,
) -> Explorable:
    """Let the reader move through a table of results with two sliders.

    Parameters
    ----------
    table : pandas.DataFrame
        Numbers or estimates, under an index of two named, numeric levels that holds every
        combination. The first level picks a curve, and the second runs along the horizontal
        axis. Every column is read out at the chosen point.
    lines : mapping
        The columns to draw, each with its `Style`. The first is also drawn faintly for the
        curves not chosen, and is what the still picture shows. An `Estimate` gets a bar of two
        standard errors on either side.
    ylabel : str
        The name of the vertical axis.
    formats : mapping, optional
        A format for any column, in place of ``".3f"``. If the first line's is a percentage, so
        is the axis.
    start : tuple of float, optional
        The entry of the index to show first. By default it is the lowest.

    Returns
    -------
    Explorable
        A figure whose controls need no kernel. To show it, end a notebook's cell with it.

    Raises
    ------
    ValueError
        If the index is not as described, or another argument names what the table lacks.

    Examples
    --------
    >>> import pandas as pd
    >>> import foldwise as fw
    >>> index = pd.MultiIndex.from_product([[1, 2], [1, 2, 3]], names=["Height", "Width"])
    >>> areas = pd.DataFrame({"Area": [1, 2, 3, 2, 4, 6]}, index=index)
    >>> lines = {"Area": fw.plots.TRUTH}
    >>> figure = fw.plots.explore_curves(areas, lines=lines, ylabel="Square metres")
    >>> figure.title
    'Area, by Height and Width'
    """
    table = table.sort_index()
    families, xs = _levels(table)
    formats = formats or {}
    unknown = [name for name in [*lines, *formats] if name not in table.columns]
    if unknown or not lines:
        raise ValueError(
            f"lines (at least one) and formats must name columns of table, which has "
            f"{list(table.columns)}; got {unknown}."
        )
    start = start or table.index[0]
    if start not in list(table.index):
        raise ValueError(f"start must be an entry of the table's index; got {start!r}.")

    family_name, x_name = map(str, table.index.names)
    shape = (len(families), len(xs))
    text = table.apply(lambda column: column.apply(_text, spec=formats.get(column.name, ".3f")))
    curves = {
        name: _read_curves(name, table[name], style, shape) for name, style in lines.items()
    }
    main = next(iter(lines))
    x_axis = _Axis(low=xs[0], high=xs[-1])
    y_axis = _vertical_axis(curves.values(), percent=formats.get(main, "").endswith("%"))

    columns = []
    for name in dict.fromkeys([*lines, *table.columns]):
        column = {"name": str(name), "text": text[name].to_numpy().reshape(shape).tolist()}
        if name in curves:
            column.update(curves[name].for_script(y_axis))
        columns.append(column)
    data = {
        "sliders": [_slider(family_name, families, start[0]), _slider(x_name, xs, start[1])],
        "x": x_axis.thousandths(np.array(xs)),
        "xTicks": x_axis.ticks_for_script(),
        "yTicks": y_axis.ticks_for_script(),
        "yLabel": ylabel,
        "columns": columns,
    }

    def still() -> Figure:
        figure = Figure()
        ax = figure.subplots()
        drawn = curves[main]
        for family, y, se in zip(families, drawn.values, drawn.errors, strict=True):
            errors = se if se.any() else None
            curve(xs, y, se=errors, label=f"{family:g}", style=drawn.style, ax=ax)
        ticks = y_axis.ticks()
        ax.set_title(family_name, loc="right", color=MUTED)
        ax.set_yticks(list(ticks), list(ticks.values()))
        ax.set(xlabel=x_name, ylabel=main, ylim=(y_axis.low, y_axis.high))
        return figure

    return Explorable(
        kind="curves",
        title=f"{main}, by {family_name} and {x_name}",
        data=data,
        table=text[main].unstack(0),
        still=still,
    )


def _levels(table: pd.DataFrame) -> tuple[list[float], list[float]]:
    index = table.index
    if index.nlevels != 2 or None in index.names:
        raise ValueError(f"table needs an index of two named levels; got {list(index.names)}.")
    levels = (numbers(str(name), index.unique(name), minimum=2) for name in index.names)
    families, xs = (sorted(level.tolist()) for level in levels)
    if index.has_duplicates or len(index) != len(families) * len(xs):
        raise ValueError(
            f"table needs one row for each of the {len(families)} × {len(xs)} combinations in "
            f"its index; got {len(index)} rows, of which {index.nunique()} are distinct."
        )
    return families, xs


def _read_curves(name: str, column: Column, style: Style, shape: tuple[int, int]) -> _Curves:
    values = [each.value if isinstance(each, Estimate) else each for each in column]
    errors = [each.se if isinstance(each, Estimate) else 0 for each in column]
    return _Curves(
        values=numbers(name, values).reshape(shape),
        errors=numbers(name, errors).reshape(shape),
        style=style,
    )


def _vertical_axis(drawn: Iterable[_Curves], *, percent: bool) -> _Axis:
    """An axis that holds zero and every bar, with a margin."""
    ends = [0.0]
    for curves in drawn:
        ends.extend((curves.values - 2 * curves.errors).round(10).ravel())
        ends.extend((curves.values + 2 * curves.errors).round(10).ravel())
    height = max(ends) - min(ends)
    if height == 0:
        return _Axis(low=0, high=1, percent=percent)
    return _Axis(low=min(ends) - 0.02 * height, high=max(ends) + 0.04 * height, percent=percent)


def _slider(name: str, values: list[float], start: float) -> dict[str, Any]:
    return {"name": name, "labels": [f"{v:g}" for v in values], "start": values.index(start)}


def _text(value: Estimate | float, spec: str) -> str:
    if isinstance(value, Estimate):
        return format(value, spec)
    # Exact results often end in a 5, which the last bit must not tip either way.
    return format(round(value, 10), spec).replace("-", "−")
