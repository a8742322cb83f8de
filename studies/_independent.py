"""Every interval for independent rows, on one data set."""

from functools import partial
from typing import Any

import numpy as np

import foldwise as fw
from foldwise.scenarios import Sample


def from_folds(run: fw.Run, level: float) -> dict[str, fw.intervals.Interval]:
    """The intervals that cost nothing beyond one run of ten-fold cross-validation."""
    return {
        "fold t": fw.intervals.fold_t(run, level=level),
        "Wald": fw.intervals.wald(run, level=level),
        "corrected t, one run": fw.intervals.corrected_t(run, n_train=9, n_test=1, level=level),
    }


def all_intervals(
    learner: Any,
    data: Sample,
    rng: np.random.Generator,
    *,
    level: float,
    loss: Any = "squared",
    **nested: Any,
) -> dict[str, fw.intervals.Interval]:
    """Every split tests a tenth of the rows. `nested` holds the options of nested CV."""
    X = data.X
    y = data.y
    once = fw.evaluate(learner, X, y, cv=10, loss=loss, rng=rng)
    repeated = fw.evaluate(learner, X, y, cv=10, repeats=10, loss=loss, rng=rng)
    tenth = len(y) // 10
    orders = [rng.permutation(len(y)) for _ in range(25)]
    holdouts = [(order[tenth:], order[:tenth]) for order in orders]
    random = fw.evaluate(learner, X, y, cv=holdouts, loss=loss, rng=rng)
    corrected_t = partial(fw.intervals.corrected_t, n_train=9, n_test=1, level=level)
    return {
        "partition": fw.intervals.partition(repeated, level=level),
        **from_folds(once, level),
        "corrected t, ten runs": corrected_t(repeated),
        "corrected t, 25 splits": corrected_t(random),
        "conservative z": fw.intervals.conservative_z(
            learner, X, y, loss=loss, level=level, rng=rng
        ),
        "nested CV": fw.intervals.nested_cv(
            learner, X, y, loss=loss, level=level, rng=rng, **nested
        ),
    }
