import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit

import foldwise as fw


def solve(brief, table):
    y, n = table.y.to_numpy(), len(table)
    bands = table.columns.drop("y")

    def score(without, folds):
        cv = PredefinedSplit(np.arange(n) % folds)
        X = table[bands.drop(without)].to_numpy()
        return fw.evaluate(LinearRegression(), X, y, cv=n if folds == n else cv, rng=0).risk

    scores = {band: score(band, n) for band in bands}
    irrelevant, second, *_ = sorted(scores, key=scores.get)
    assert scores[second] > 1.25 * scores[irrelevant]

    shares = {"half as many": 1 / 2, "two thirds as many": 2 / 3, "every sample": 1}
    (rows,) = (n * share for words, share in shares.items() if words in brief)
    counts = {"two": 2, "three": 3, "all": n}
    (design,) = (name for name, K in counts.items() if abs(n - n / K - rows) < 2)

    X = table[bands.drop(irrelevant)].to_numpy()
    squares = np.sum((y - LinearRegression().fit(X, y).predict(X)) ** 2)
    return {
        "irrelevant": irrelevant,
        "folds": design,
        "score": score(irrelevant, counts[design]),
        "gcv": n * squares / (n - X.shape[1] - 1) ** 2,
    }
