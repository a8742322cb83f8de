"""Nominal 90% intervals in the sparse logistic design of Bates, Hastie and Tibshirani (2024).

There are 90 rows and 1,000 features, of which four matter. The authors chose the penalty once
by cross-validation and then fixed it; 0.1587 is the outcome of one such choice.
"""

from functools import partial

import numpy as np

import foldwise as fw
from studies._coverage import Case, Outcome
from studies._independent import from_folds
from studies._lasso import LogisticLasso
from studies._linear_rule import error_rate

WORLD = fw.scenarios.Logistic(n=90, p=1000, slopes=(1, 1, 1, 1))
PENALTY = 0.1587


def experiment(rng: np.random.Generator, *, nested: bool = False) -> Outcome:
    data = WORLD.draw(rng)
    learner = LogisticLasso(PENALTY)
    run = fw.evaluate(learner, data.X, data.y, cv=10, loss="zero_one", rng=rng)
    intervals = from_folds(run, level=0.9)
    if nested:
        intervals["nested CV"] = fw.intervals.nested_cv(
            learner, data.X, data.y, folds=5, repeats=25, loss="zero_one", level=0.9, rng=rng
        )
    model = LogisticLasso(PENALTY).fit(data.X, data.y)
    return Outcome(risk=error_rate(WORLD, model.intercept_, model.coef_), intervals=intervals)


CASES = {
    "sparse logistic": Case(experiment, 1000),
    "sparse logistic, with nested CV": Case(partial(experiment, nested=True), 200),
}
