"""A flexible learner wins when rows are left out. Has it learnt the groups, or a real curve?"""

import numpy as np
import pandas as pd

from tools.course.cases import Choice, Key, Number, World

READINGS = ["x1", "x2", "x3"]
ORCHARDS, EACH = 30, 8
RIVALS = {True: "all three readings", False: "the other two readings"}
BRIEF = """\
Each row is an apple from one of several orchards, with three laboratory readings and y, the \
number of days for which it kept. The model will be used on apples from other orchards.

An analyst tried {k} nearest neighbours on each reading alone, and kept the reading that did \
best when one row at a time was left out. Under that split the neighbours also beat her line, \
which is least squares on {rival}, with an intercept."""


def draw(rng: np.random.Generator) -> World:
    reading, useful, irrelevant = map(str, rng.permutation(READINGS))
    curved, shared = (bool(toss) for toss in rng.integers(2, size=2))
    k = int(rng.integers(2, 6))
    orchard = rng.permutation(ORCHARDS * EACH) % ORCHARDS
    while True:
        centres = rng.permutation(np.linspace(12, 88, ORCHARDS))
        telling = (centres[orchard] + rng.normal(0, 0.4, len(orchard))).round(5)
        # A tie among near rows would leave the neighbours, and so the answer, open.
        if np.diff(np.sort(np.abs(telling[:, None] - telling))[:, :40]).min() > 1e-9:
            break
    while True:
        levels = rng.permutation(np.linspace(-1.7, 1.7, ORCHARDS))
        # The levels neither follow a line in the reading, nor resemble those next to them.
        steps = np.diff(levels[np.argsort(centres)])
        if abs(np.corrcoef(levels, centres)[0, 1]) < 0.2 and np.mean(steps**2) > 2.7:
            break
    if curved:
        levels = 0.2 * levels + rng.choice([-3.5, 3.5]) * (((centres - 50) / 38) ** 2 - 0.35)
    X = {name: rng.uniform(11, 89, len(orchard)).round(5) for name in (useful, irrelevant)}
    X[reading] = telling
    y = levels[orchard] + 0.01 * (X[useful] - 50) + rng.normal(0, 0.2, len(orchard))
    table = pd.DataFrame({"orchard": orchard + 1} | {name: X[name] for name in READINGS})
    table["y"] = (45 + rng.uniform(5, 8) * y).round(2)
    hidden = {"reading": reading, "k": k, "shared": shared, "curved": curved}
    return World(BRIEF.format(k=k, rival=RIVALS[shared]), table, hidden)


def _neighbours(x: np.ndarray, y: np.ndarray, train: np.ndarray, k: int) -> np.ndarray:
    distances = np.where(train, np.abs(x[:, None] - x), np.inf)
    return y[np.argpartition(distances, k)[:, :k]].mean(axis=1)


def _line(X: np.ndarray, y: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Row i is predicted from the rows that line i of `train` marks."""
    X = np.column_stack([np.ones(len(y)), X - X.mean(axis=0)])
    grams = np.tensordot(train, X[:, :, None] * X[:, None], 1)
    slopes = np.linalg.solve(grams, (train @ (X * y[:, None]))[..., None])
    return (X * slopes[..., 0]).sum(axis=1)


def key(world: World, table: pd.DataFrame) -> Key:
    reading, k, curved = (world.hidden[name] for name in ("reading", "k", "curved"))
    others = [name for name in READINGS if name != reading]
    x, y, orchard = (table[name].to_numpy() for name in (reading, "y", "orchard"))
    X = table[READINGS if world.hidden["shared"] else others].to_numpy()
    losses = {}
    for split, folds in {"row": np.arange(len(y)), "orchard": orchard}.items():
        train = folds[:, None] != folds
        losses["neighbours", split] = (y - _neighbours(x, y, train, k)) ** 2
        losses["line", split] = (y - _line(X, y, train)) ** 2
    rmse = {name: each.mean() ** 0.5 for name, each in losses.items()}

    def figure(learner: str, split: str, other: str) -> Number:
        slips = {
            f"That leaves out one {other} at a time.": rmse[learner, other],
            "That is the mean squared error. Take its root.": rmse[learner, split] ** 2,
            "You averaged the orchards' RMSEs. Pool the squared errors first.": np.mean(
                pd.Series(losses[learner, split]).groupby(orchard).mean() ** 0.5
            ),
        }
        return Number(rmse[learner, split], slips)

    if curved:
        winner = Choice("neighbours", {"line": "A score can be optimistic, and its win real."})
        lesson = "Their win survives, because y really is curved in that reading."
    else:
        winner = Choice("line", {"neighbours": "They won by recalling each orchard's level."})
        lesson = "Their win came from recalling the orchards, and it does not survive."
    rise = {name: rmse[name, "orchard"] / rmse[name, "row"] for name in ("line", "neighbours")}
    varies = "It varies as much within an orchard as between them, and scores far worse."
    return Key(
        {
            "reading": Choice(reading, dict.fromkeys(others, varies)),
            "claimed rmse": figure("neighbours", "row", "orchard"),
            "neighbours rmse": figure("neighbours", "orchard", "row"),
            "line rmse": figure("line", "orchard", "row"),
            "winner": winner,
        },
        f"Holding out orchards multiplies the line's RMSE by {rise['line']:.2f}, and that of "
        f"the neighbours by {rise['neighbours']:.2f}. {lesson}",
    )
