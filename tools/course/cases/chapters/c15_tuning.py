"""A search over a wide table reports a score. What is left of it when the search is nested?"""

from functools import cache

import numpy as np
import pandas as pd

from tools.course.cases import Choice, Key, Number, World

STRAINS, GENES, LINKED, FOLDS = 50, 100, 12, 5
GRIDS = [(2, 4, 8), (3, 5, 7), (3, 6, 9), (4, 6, 8)]
RANKINGS = {
    "once": "The brewer ranked the genes once, on the whole table,",
    "afresh": "The brewer ranked the genes afresh in each training set,",
}
BRIEF = """\
Each row is a strain of yeast, with the activity of 100 genes and y, the time in hours that it \
takes to ferment a batch. The learner ranks the genes by the absolute value of their \
correlation with y, keeps the top m, and fits least squares with an intercept.

{ranking} and scored m = {0}, {1} and {2} by five-fold cross-validation. She claims the best \
of the three scores as the error for a new strain."""


def _correlations(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.abs((y - y.mean()) @ X) / (len(y) * y.std() * X.std(axis=0))


def draw(rng: np.random.Generator) -> World:
    grid, ranking = GRIDS[rng.integers(len(GRIDS))], str(rng.choice(list(RANKINGS)))
    verdict = str(rng.choice(["signal", "noise"]))
    level = rng.permutation(np.linspace(0, 9, STRAINS))
    y = (60 + rng.uniform(1.8, 2.6) * (level + rng.normal(0, 0.4, STRAINS))).round(4)
    while True:
        X = rng.integers(10, size=(STRAINS, GENES))
        # A gene that matches y by chance in the whole table would pass for a signal.
        if _correlations(X, y).max() < 0.34:
            break
    if verdict == "signal":
        linked = level[:, None] + rng.normal(0, 1.2, (STRAINS, LINKED))
        X[:, rng.choice(GENES, LINKED, replace=False)] = linked.round().clip(0, 9)
    table = pd.DataFrame(X, columns=[f"g{gene + 1}" for gene in range(GENES)]).assign(y=y)
    hidden = {"grid": grid, "ranking": ranking, "verdict": verdict}
    return World(BRIEF.format(*grid, ranking=RANKINGS[ranking]), table, hidden)


def key(world: World, table: pd.DataFrame) -> Key:
    grid, ranking, verdict = (world.hidden[name] for name in ("grid", "ranking", "verdict"))
    X, y = table.drop(columns="y").to_numpy(float), table.y.to_numpy()
    fold, folds = np.arange(len(y)) * FOLDS // len(y), range(FOLDS)

    @cache
    def losses(held_out: frozenset[int], afresh: bool) -> np.ndarray:
        """Every row's squared error for each m, from a fit that omits these folds."""
        train = np.array([each not in held_out for each in folds])[fold]
        seen = train if afresh else slice(None)
        ranked = X[:, np.argsort(-_correlations(X[seen], y[seen]))[: max(grid)]]
        designs = (np.column_stack([np.ones(len(y)), ranked[:, :m]]) for m in grid)
        fits = [
            D @ np.linalg.solve(D[train].T @ D[train], y[train] @ D[train]) for D in designs
        ]
        return (y - np.array(fits)) ** 2

    def mse(tested: int, omitted: int, afresh: bool) -> np.ndarray:
        return losses(frozenset({tested, omitted}), afresh)[:, fold == tested].mean(axis=1)

    best, nested = {}, {}
    for name, afresh in {"once": False, "afresh": True}.items():
        outer = np.array([mse(f, f, afresh) for f in folds])
        chosen = [sum(mse(g, f, afresh) for g in folds if g != f).argmin() for f in folds]
        best[name], nested[name] = outer.mean(axis=0).min() ** 0.5, outer[folds, chosen]
    honest, leaky = (nested[name].mean() ** 0.5 for name in ("afresh", "once"))
    by_mean = np.array([np.mean((y[fold == f] - y[fold != f].mean()) ** 2) for f in folds])
    baseline = by_mean.mean() ** 0.5

    squared = "That is the mean squared error. Take its root."
    averaged = "You averaged the folds' RMSEs. Pool the squared errors first."
    misread = "Read again which rows she used to rank the genes."
    other = "once" if ranking == "afresh" else "afresh"
    claim_slips = {misread: best[other], squared: best[ranking] ** 2}
    nested_slips = {
        "Nesting does nothing about genes that were ranked before it began.": leaky,
        averaged: np.sqrt(nested["afresh"]).mean(),
        squared: honest**2,
    }
    # If every inner search chooses the overall winner, the best score is the nested one.
    if not np.isclose(best["afresh"], honest):
        nested_slips["That is the best score, whose test rows chose m."] = best["afresh"]
    baseline_slips = {
        "That mean has seen the test rows. Take it from each training set.": y.std(),
        averaged: np.sqrt(by_mean).mean(),
        squared: baseline**2,
    }
    why_not = {
        "signal": {"noise": "The gain survives when no test row has a say in any choice."},
        "noise": {
            "signal": "Some of 100 genes agree with y by chance. Go by the nested score."
        },
    }
    return Key(
        {
            "claimed rmse": Number(best[ranking], claim_slips),
            "nested rmse": Number(honest, nested_slips),
            "baseline rmse": Number(baseline, baseline_slips),
            "verdict": Choice(verdict, why_not[verdict]),
        },
        f"The best score is {best['once'] / baseline:.2f} times the baseline's with the genes "
        f"ranked once, and {best['afresh'] / baseline:.2f} times with them ranked afresh. The "
        f"nested score is {honest / baseline:.2f} times it, and only there did no test row "
        "have a say.",
    )
