"""A viewer of folds on a small panel, which marks the training rows that leak."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike

from foldwise._input.arguments import one_of
from foldwise.plots._diagrams import grid
from foldwise.plots._explorable import Explorable
from foldwise.plots._theme import MATCHING, MUTED, RANDOM, TRAINING, TRUTH

# A fold is stored as a string with one of these for each cell, read along the panel's lines.
UNUSED = "."
TRAIN = "t"
TEST = "T"


class _Cells:
    """The panel as a grid, with a line for each unit and a column for each time."""

    def __init__(self, panel: pd.DataFrame) -> None:
        unit_of_row, self.units = pd.factorize(panel.iloc[:, 0], sort=True)
        time_of_row, self.times = pd.factorize(panel.iloc[:, 1], sort=True)
        self.of_row = unit_of_row * len(self.times) + time_of_row
        self.count = len(self.units) * len(self.times)

    def spell_fold(self, train: ArrayLike, test: ArrayLike) -> str:
        """A letter for each cell."""
        if not np.size(test):
            raise ValueError("Every fold in splits needs a test row; one has none.")
        letters = np.full(self.count, UNUSED)
        letters[self.of_row[np.asarray(train)]] = TRAIN
        letters[self.of_row[np.asarray(test)]] = TEST
        return "".join(letters)

    def spell_leaks(self, question: str, leaks: ArrayLike) -> list[str]:
        """For each cell, a hexadecimal number whose bit j is set if cell j is a leak for it."""
        relation = np.asarray(leaks)
        n = len(self.of_row)
        if relation.dtype != bool or relation.shape != (n, n):
            raise ValueError(
                f"leaks[{question!r}] needs True or False for each pair of the {n} "
                f"rows; got {relation.dtype} values of shape {relation.shape}."
            )
        bits = [0] * self.count
        for cell, leaking in zip(self.of_row, relation, strict=True):
            bits[cell] = sum(1 << other for other in self.of_row[leaking].tolist())
        return [f"{number:x}" for number in bits]


@dataclass(frozen=True, kw_only=True)
class _OpeningView:
    """The test cell that is ringed at first, the cells that leak for it, and their tally."""

    ringed: int
    leaking: list[int]
    tally: str


def explore_splits(
    panel: pd.DataFrame,
    splits: Mapping[str, Iterable[tuple[ArrayLike, ArrayLike]]],
    *,
    leaks: Mapping[str, ArrayLike],
    matching: Mapping[str, str],
) -> Explorable:
    """Let the reader choose a deployment question, a fold and a test row, and see what leaks.

    Parameters
    ----------
    panel : pandas.DataFrame
        Two columns, the unit and the time of each row. No two rows may share both.
    splits : mapping
        The ``(train, test)`` row positions of each named split, the random one first.
    leaks : mapping
        For each question, a square table of True and False: entry ``[i, j]`` says whether row
        `j` is a leak when it helps to predict row `i`.
    matching : mapping
        For each question, the name of the split that matches it.

    Returns
    -------
    Explorable
        A figure whose controls need no kernel. To show it, end a notebook's cell with it.

    Raises
    ------
    ValueError
        If an argument is empty or not as described, or a fold has no test row.

    Examples
    --------
    >>> import pandas as pd
    >>> import foldwise as fw
    >>> panel = pd.DataFrame({"Customer": list("AABB"), "Month": [1, 2, 1, 2]})
    >>> folds = {"Random": [([0, 1, 2], [3])], "Grouped": [([0, 1], [2, 3])]}
    >>> leaks = {"Strangers": [[a == b for a in "AABB"] for b in "AABB"]}
    >>> matching = {"Strangers": "Grouped"}
    >>> figure = fw.plots.explore_splits(panel, folds, leaks=leaks, matching=matching)
    >>> figure.title
    'Training rows that leak, by question and split'
    """
    if panel.shape[1] != 2 or panel.isna().any(axis=None) or panel.duplicated().any():
        raise ValueError(
            "panel needs two columns, unit and time, with no missing values and no repeated "
            f"rows; got the columns {list(panel.columns)}, {panel.isna().sum().sum()} missing "
            f"value(s) and {panel.duplicated().sum()} repeated row(s)."
        )
    pairs = {name: list(folds) for name, folds in splits.items()}
    if not (leaks and pairs and all(pairs.values())):
        raise ValueError(
            "leaks needs a question, and splits needs at least one split, each with a fold. "
            "A generator can be used only once."
        )
    cells = _Cells(panel)
    folds = [
        [cells.spell_fold(train, test) for train, test in split] for split in pairs.values()
    ]
    questions = []
    for question, relation in leaks.items():
        match = one_of(f"matching[{question!r}]", matching.get(question), tuple(pairs))
        questions.append(
            {
                "name": question,
                "match": match,
                "colors": _colors(list(pairs), match),
                "leaks": cells.spell_leaks(question, relation),
            }
        )
    data = {
        "axes": [str(name) for name in panel.columns],
        "units": [str(unit) for unit in cells.units],
        "times": [str(time) for time in cells.times],
        "splits": list(pairs),
        "folds": folds,
        "questions": questions,
        "start": folds[0][0].count(TEST) // 4,  # A row well inside the panel shows the most.
    }
    return Explorable(
        kind="splits",
        title="Training rows that leak, by question and split",
        data=data,
        table=_tallies(data),
        still=partial(_still, data),
    )


def _colors(splits: list[str], match: str) -> list[str]:
    """The colour of each split's test rows. The first split is the random one."""
    others = [MATCHING.color if name == match else MUTED for name in splits[1:]]
    return [RANDOM.color, *others]


def _opening_view(question: Mapping[str, Any], fold: str, start: int) -> _OpeningView:
    tested = [cell for cell, letter in enumerate(fold) if letter == TEST]
    trained = [cell for cell, letter in enumerate(fold) if letter == TRAIN]
    ringed = tested[min(start, len(tested) - 1)]
    bits = int(question["leaks"][ringed], 16)
    leaking = [cell for cell in trained if (bits >> cell) & 1]
    return _OpeningView(
        ringed=ringed, leaking=leaking, tally=f"{len(leaking)} of {len(trained)}"
    )


def _tallies(data: Mapping[str, Any]) -> pd.DataFrame:
    """The opening view of every question and split, as a plain table."""
    questions = data["questions"]
    table = pd.DataFrame(index=[question["name"] for question in questions])
    for name, folds in zip(data["splits"], data["folds"], strict=True):
        views = [_opening_view(question, folds[0], data["start"]) for question in questions]
        table[name] = [view.tally for view in views]
    return table.rename_axis(columns="For one test row")


def _still(data: Mapping[str, Any]) -> Figure:
    """The opening view of the first question, with a panel for each split."""
    units = data["units"]
    times = data["times"]
    question = data["questions"][0]
    figure = Figure(figsize=(6.8, 2.6), layout="constrained")
    panels = figure.subplots(1, len(data["splits"]), sharey=True, squeeze=False)[0]
    for place, ax in enumerate(panels):
        fold = data["folds"][place][0]
        codes = np.array([[UNUSED, TRAIN, TEST].index(letter) for letter in fold])
        grid(
            ax,
            codes.reshape(len(units), len(times)),
            ["white", TRAINING, question["colors"][place]],
        )
        view = _opening_view(question, fold, data["start"])
        _mark(ax, view.leaking, len(times), marker="x", color=TRUTH.color)
        _mark(ax, [view.ringed], len(times), marker="o", color="white")
        ax.set_xticks(range(1, len(times) + 1), times)
        ax.set_yticks(range(1, len(units) + 1), units)
        ax.set(title=f"{data['splits'][place]}\n{view.tally} leak", xlabel=data["axes"][1])
    panels[0].set_ylabel(data["axes"][0])
    key = {
        "train": Patch(color=TRAINING),
        "test": Patch(color=MUTED),
        "one test row": Line2D(
            [], [], color=MUTED, marker="o", markerfacecolor="none", linestyle=""
        ),
        "a leak for that row": Line2D([], [], color=TRUTH.color, marker="x", linestyle=""),
    }
    figure.legend(key.values(), key.keys(), loc="outside lower center", ncols=4)
    figure.suptitle(f"The model will predict: {question['name']}", fontsize="medium")
    return figure


def _mark(ax: Axes, cells: list[int], n_times: int, *, marker: str, color: str) -> None:
    lines, columns = np.divmod(cells, n_times)
    ax.plot(
        columns + 1,
        lines + 1,
        linestyle="",
        marker=marker,
        color=color,
        markerfacecolor="none",
        markersize=6,
        markeredgewidth=1.3,
    )
