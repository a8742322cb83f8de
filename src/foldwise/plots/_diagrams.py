"""Diagrams of which rows go where."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from foldwise.plots._theme import RANDOM, TRAINING, Style, axes

_MAX_OUTLINED = 60


def grid(ax: Axes, codes: np.ndarray, colors: Sequence[str]) -> None:
    """Draw a table of colour codes, with its cells centred on 1, 2, 3, … from the top left."""
    rows, columns = codes.shape
    x_edges = np.arange(columns + 1) + 0.5
    y_edges = np.arange(rows + 1) + 0.5
    palette = ListedColormap(list(colors))
    cells = ax.pcolormesh(x_edges, y_edges, codes, cmap=palette, vmin=0, vmax=len(colors) - 1)
    cells.set(edgecolor="white" if columns <= _MAX_OUTLINED else "none", linewidth=1)
    ax.set_ylim(rows + 0.5, 0.5)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def splits(
    pairs: Iterable[tuple[ArrayLike, ArrayLike]],
    *,
    labels: Sequence[str] | None = None,
    style: Style = RANDOM,
    ax: Axes | None = None,
) -> Axes:
    """Draw the split diagram: a line for each split, a cell for each row of the data.

    Test rows are dark, training rows are pale, and a row on neither side is blank.

    Parameters
    ----------
    pairs : iterable
        The ``(train, test)`` row positions, as from a splitter's ``split`` method.
    labels : sequence of str, optional
        A name for each split. By default they are numbered as folds.
    style : Style, default RANDOM
        Its colour is that of the test rows.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes, for the caller to label.

    Raises
    ------
    ValueError
        If there are no splits.

    Examples
    --------
    >>> import foldwise as fw
    >>> ax = fw.plots.splits([([0, 1], [2]), ([0, 1, 2], [3])], labels=["March", "April"])
    """
    sides = [(np.asarray(train), np.asarray(test)) for train, test in pairs]
    if not sides:
        raise ValueError("pairs holds no splits. A generator can be used only once.")
    n = 1 + max(int(np.concatenate(pair).max()) for pair in sides)
    codes = np.zeros((len(sides), n), dtype=np.uint8)
    for line, (train, test) in zip(codes, sides, strict=True):
        line[train] = 1
        line[test] = 2

    ax = axes(ax, height=1.0 + 0.24 * len(sides))
    grid(ax, codes, ["white", TRAINING, style.color])
    places = range(1, len(sides) + 1)
    ax.set_yticks(places, labels or [f"Fold {place}" for place in places])
    ax.set_xlabel("Row of the data")
    key = [Patch(color=TRAINING, label="train"), Patch(color=style.color, label="test")]
    ax.legend(handles=key, loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0)
    return ax


def loss_pairs(folds: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Draw the three kinds of pair in a covariance matrix of losses.

    Parameters
    ----------
    folds : array-like
        Each row's fold.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default, those of a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes, for the caller to label.

    Examples
    --------
    >>> import foldwise as fw
    >>> ax = fw.plots.loss_pairs([0, 0, 1, 1, 2, 2])
    """
    fold = np.asarray(folds)
    codes = (fold[:, None] == fold).astype(int) + np.eye(len(fold), dtype=int)
    kinds = {"different folds": TRAINING, "same fold": "#858D98", "same row": "#30353C"}
    ax = axes(ax)
    grid(ax, codes, list(kinds.values()))
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    ax.set(aspect="equal", xlabel="Row of the data", ylabel="Row of the data")
    key = [Patch(color=color, label=name) for name, color in reversed(kinds.items())]
    ax.legend(handles=key, loc="center left", bbox_to_anchor=(1.03, 0.5))
    return ax
