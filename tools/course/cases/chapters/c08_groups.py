"""Which of three labels groups the rows, and does the model's use call for holding it out?"""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from tools.course.cases import Choice, Key, Number, World

LABELS = ["press", "mould", "operator"]
GROUPS, ROWS = 20, 300
USES = {
    "rows": "this factory, with its present presses, moulds and operators",
    "groups": "a second factory, with presses, moulds and operators of its own",
}
BRIEF = """\
Each row is a moulded part, with two sensor readings, x1 and x2, and its strength, y. The \
learner is {k} nearest neighbours on x1 and x2, unscaled.

The model will predict the strength of parts made in {use}."""


def draw(rng: np.random.Generator) -> World:
    column, split = str(rng.choice(LABELS)), str(rng.choice(list(USES)))
    k = int(rng.integers(3, 8))
    table = pd.DataFrame({name: rng.permutation(ROWS) % GROUPS + 1 for name in LABELS})
    group = table[column].to_numpy() - 1
    while True:
        centres = rng.uniform(0, 10, (GROUPS, 2))
        X = (centres[group] + rng.normal(0, 0.3, (ROWS, 2))).round(4)
        # A tie among near rows would leave the neighbours, and so the answer, open.
        if np.diff(np.sort(cdist(X, X))[:, :60]).min() > 1e-9:
            break
    intercepts = rng.permutation(np.linspace(-1, 1, GROUPS)) * rng.uniform(5, 9)
    y = 50 + intercepts[group] + rng.normal(0, rng.uniform(1, 2), ROWS)
    table = table.assign(x1=X[:, 0], x2=X[:, 1], y=y.round(2))
    hidden = {"column": column, "split": split, "k": k}
    return World(BRIEF.format(k=k, use=USES[split]), table, hidden)


def _losses(table: pd.DataFrame, folds: np.ndarray, k: int) -> pd.Series:
    X, y = table[["x1", "x2"]], table.y.to_numpy()
    distances = np.where(folds[:, None] == folds, np.inf, cdist(X, X))
    nearest = np.argpartition(distances, k)[:, :k]
    return pd.Series((y - y[nearest].mean(axis=1)) ** 2, folds)


def key(world: World, table: pd.DataFrame) -> Key:
    column, split, k = (world.hidden[name] for name in ("column", "split", "k"))
    other = "rows" if split == "groups" else "groups"
    losses = {
        "rows": _losses(table, np.arange(len(table)), k),
        "groups": _losses(table, table[column].to_numpy(), k),
    }
    rmse = {name: each.mean() ** 0.5 for name, each in losses.items()}

    def figure(name: str, rival: str) -> Number:
        by_fold = np.sqrt(losses[name].groupby(level=0).mean())
        slips = {
            "That is the RMSE under the other split.": rmse[rival],
            "That is the mean squared error. Take its root.": rmse[name] ** 2,
            "You averaged the folds' RMSEs. Pool the squared errors first.": by_fold.mean(),
        }
        return Number(rmse[name], slips)

    why_not = {
        "rows": f"Each {column} will be new, but a held-out row leaves its own in training.",
        "groups": f"Each {column} will be a known one, so holding it out is pessimistic.",
    }
    unrelated = "Its labels repeat, but rows that share one are no more alike than any others."
    return Key(
        {
            "column": Choice(column, {name: unrelated for name in LABELS if name != column}),
            "split": Choice(split, {other: why_not[other]}),
            "matching rmse": figure(split, other),
            "other rmse": figure(other, split),
        },
        f"The error for a new {column} is {rmse['groups'] / rmse['rows']:.1f} times that for "
        f"a known one. The sensors give the {column} away, though the model never sees it.",
    )
