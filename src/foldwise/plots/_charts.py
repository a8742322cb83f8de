"""Charts of scores, curves and intervals."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from foldwise._input.arguments import numbers
from foldwise.montecarlo import Estimate
from foldwise.plots._theme import MATCHING, MUTED, RANDOM, TRUTH, Style, axes


def _label(
    ax: Axes, text: str, where: tuple[float, float], color: str, coordinates: Any = "data"
) -> None:
    """Write just to the right of a point, even if that is outside the axes."""
    ax.annotate(
        text,
        where,
        xycoords=coordinates,
        xytext=(7, 0),
        textcoords="offset points",
        va="center",
        color=color,
        annotation_clip=False,
    )


def curve(
    x: ArrayLike,
    y: ArrayLike,
    *,
    label: str = "",
    style: Style = RANDOM,
    se: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw a line, with its label at the right-hand end.

    Parameters
    ----------
    x : array-like
        The positions along the horizontal axis.
    y : array-like
        The value at each.
    label : str, default ""
        The name of the line.
    style : Style, default RANDOM
        The colour, marker and line.
    se : array-like, optional
        Standard errors. If given, the points are marked, with bars of two on either side.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes, for the caller to label.

    Raises
    ------
    ValueError
        If the values are not flat lists of finite numbers.

    Examples
    --------
    >>> import foldwise as fw
    >>> ax = fw.plots.curve([1, 2, 3], [9, 4, 3], label="Random CV", se=[1, 0.5, 0.5])
    """
    ax = axes(ax)
    xs = numbers("x", x)
    ys = numbers("y", y)
    ax.plot(xs, ys, color=style.color, linestyle=style.linestyle)
    if se is not None:
        bars = 2 * numbers("se", se)
        ax.errorbar(xs, ys, bars, color=style.color, marker=style.marker, linestyle="none")
    last = xs.argmax()
    _label(ax, label, (xs[last], ys[last]), style.color)
    return ax


def reference(
    value: float, *, label: str = "", style: Style = TRUTH, ax: Axes | None = None
) -> Axes:
    """Draw a horizontal line, with its label in the right-hand margin.

    Parameters
    ----------
    value : float
        The height of the line.
    label : str, default ""
        Its name.
    style : Style, default TRUTH
        The colour and line.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes, for the caller to label.

    Examples
    --------
    >>> import foldwise as fw
    >>> ax = fw.plots.reference(1.08, label="Expected risk")
    """
    ax = axes(ax)
    ax.axhline(value, color=style.color, linestyle=style.linestyle, linewidth=1.2)
    _label(ax, label, (1, value), style.color, coordinates=ax.get_yaxis_transform())
    return ax


def estimates(
    values: Mapping[str, Estimate | float],
    *,
    styles: Sequence[Style] = (RANDOM, MATCHING, TRUTH),
    digits: int = 2,
    ax: Axes | None = None,
) -> Axes:
    """Compare a few named values on a scale from zero.

    Parameters
    ----------
    values : mapping
        Each name, and its number or `Estimate`. An `Estimate` gets a bar of two standard errors
        on either side.
    styles : sequence of Style, default (RANDOM, MATCHING, TRUTH)
        A style for each value in turn, repeated as needed.
    digits : int, default 2
        The decimals to which each value is written.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes, for the caller to label.

    Examples
    --------
    >>> import foldwise as fw
    >>> ax = fw.plots.estimates({"Random CV": 1.2, "Grouped CV": 3.1, "Truth": 3.2}, digits=1)
    """
    ax = axes(ax, height=0.9 + 0.4 * len(values))
    for line, (found, style) in enumerate(zip(values.values(), cycle(styles))):
        value = found.value if isinstance(found, Estimate) else found
        bar = 2 * found.se if isinstance(found, Estimate) else 0
        ax.barh(line, value, height=0.55, color=style.color, alpha=0.16)
        ax.errorbar(value, line, xerr=bar, color=style.color, marker=style.marker)
        text = f"{value:z.{digits}f}".replace("-", "−")
        _label(ax, text, (value + bar, line), style.color)
    ax.set_yticks(range(len(values)), list(values))
    ax.set_ylim(len(values) - 0.4, -0.6)
    ax.margins(x=0.12)
    ax.tick_params(axis="y", length=0, labelcolor=TRUTH.color)
    return ax


def strips(scores: ArrayLike, *, style: Style = RANDOM, ax: Axes | None = None) -> Axes:
    """Draw sets of scores as narrow columns of dots, numbered from 1.

    Parameters
    ----------
    scores : array-like of shape (n_strips, n_scores)
        A row for each column of dots.
    style : Style, default RANDOM
        The colour and marker.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes, for the caller to label.

    Raises
    ------
    ValueError
        If `scores` does not have two dimensions.

    Examples
    --------
    >>> import foldwise as fw
    >>> ax = fw.plots.strips([[1.02, 1.05, 0.99], [1.31, 1.28, 1.33]])
    """
    table = np.asarray(scores, dtype=float)
    if table.ndim != 2:
        raise ValueError(f"scores needs a row for each strip; got shape {table.shape}.")
    ax = axes(ax)
    places = np.arange(1, len(table) + 1)
    x = places[:, None] + np.linspace(-0.25, 0.25, table.shape[1] + 2)[1:-1]
    ax.scatter(x, table, s=11, color=style.color, marker=style.marker, alpha=0.7, linewidths=0)
    ax.set_xticks(places)
    return ax


def pairs(x: ArrayLike, y: ArrayLike, *, style: Style = RANDOM, ax: Axes | None = None) -> Axes:
    """Draw a scatter plot on equal scales, with the line on which the two values are equal.

    Parameters
    ----------
    x : array-like
        The first value of each pair.
    y : array-like
        The second.
    style : Style, default RANDOM
        The colour and marker.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes, for the caller to label.

    Raises
    ------
    ValueError
        If the values are not flat lists of finite numbers.

    Examples
    --------
    >>> import foldwise as fw
    >>> ax = fw.plots.pairs([1.02, 1.31, 0.87], [1.05, 1.28, 0.85])
    """
    ax = axes(ax, height=3.9)
    xs = numbers("x", x)
    ys = numbers("y", y)
    ax.scatter(xs, ys, s=9, color=style.color, marker=style.marker, alpha=0.35, linewidths=0)
    ends = (*ax.get_xlim(), *ax.get_ylim())
    limits = (min(ends), max(ends))
    ax.plot(limits, limits, color=MUTED, linewidth=0.8, zorder=0)
    ax.set(xlim=limits, ylim=limits, aspect="equal")
    return ax


def intervals(
    low: ArrayLike,
    high: ArrayLike,
    *,
    covers: ArrayLike,
    style: Style = RANDOM,
    ax: Axes | None = None,
) -> Axes:
    """Draw intervals side by side, grey and crossed where they miss their estimand.

    Parameters
    ----------
    low : array-like
        Each interval's lower end.
    high : array-like
        Each interval's upper end.
    covers : array-like of bool
        Whether each covers its estimand.
    style : Style, default RANDOM
        The colour and marker of those that do.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes, for the caller to label.

    Raises
    ------
    ValueError
        If the values are not flat lists of finite numbers.

    Examples
    --------
    >>> import foldwise as fw
    >>> ax = fw.plots.intervals([0.8, 1.1], [1.2, 1.5], covers=[True, False])
    """
    ax = axes(ax)
    lows = numbers("low", low)
    highs = numbers("high", high)
    hits = np.asarray(covers, dtype=bool)
    x = np.arange(1, len(lows) + 1)
    kinds = [(hits, style.color, style.marker, "covers"), (~hits, MUTED, "x", "misses")]
    for which, color, marker, name in kinds:
        ax.vlines(x[which], lows[which], highs[which], color=color, linewidth=1.3)
        middles = (lows[which] + highs[which]) / 2
        ax.plot(x[which], middles, marker, color=color, markersize=3.5, label=name)
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
    return ax
