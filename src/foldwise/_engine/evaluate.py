"""Cross-validation that keeps every held-out loss."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import LeaveOneOut

from foldwise._engine.dealing import deal_folds, plan_of_folds
from foldwise._engine.held_out import score_splits
from foldwise._engine.problem import read_problem
from foldwise._engine.refit import Refitter
from foldwise._engine.run import Run
from foldwise._input.arguments import Seed, count
from foldwise._input.rows import read_strata
from foldwise._input.splits import read_cv
from foldwise._scoring.losses import LossLike
from foldwise._splitters.base import StructuredSplitter, structure_for


def evaluate(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    cv: Any = 5,
    repeats: int = 1,
    groups: Any = None,
    stratify: Any = False,
    sample_weight: Any = None,
    loss: LossLike = "squared",
    rng: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Run:
    """Cross-validate an estimator, and keep the loss of every held-out row.

    Args:
        estimator: Any scikit-learn estimator or pipeline. It is copied, never fitted. A tuning
            search whose `cv` is an integer or None is given the structure of the outer split;
            one with its own splitter keeps it, and gives it the training rows' groups.
        cv: A number of shuffled folds, a scikit-learn splitter, or a list of ``(train, test)``
            row positions. Test sets need not cover every row.
        repeats: How many independent partitions to draw. More than one needs an integer `cv`.
        groups: A label for each row. An integer `cv` keeps groups whole, and a splitter that
            would ignore them is an error. The package's own splitters take times, coordinates
            or units and times here.
        stratify: Whether an integer `cv` spreads each class evenly over the folds, as far as
            any `groups` allow. Labels, one for each row, are spread in the classes' place. Such
            folds hide the luck of the class shares, so their scores can vary too little.
        sample_weight: A weight for each row, zero or more, for the fit and for every mean loss.
            A pipeline gives it to its last step.
        loss: ``"squared"``, ``"absolute"``, ``"zero_one"``, ``"log"``, ``"brier"``, or a
            function of ``(y, prediction)`` that returns one loss per row. The function receives
            the output of ``predict``, so for a classifier it sees labels and not probabilities.
        rng: A seed or generator for the partitions. If given, it also seeds each fit of an
            estimator whose ``random_state`` is None. Splitters, and the candidates in a
            search's grid, keep their own ``random_state``.

    >>> from sklearn.dummy import DummyRegressor
    >>> run = evaluate(DummyRegressor(), [[0]] * 4, [0, 0, 0, 4], cv=4, rng=0)
    >>> run, round(run.rmse, 3)
    (Run(risk=5.333, loss='squared', repeats=1, folds=4), 2.309)
    """
    if isinstance(cv, StructuredSplitter):
        # Parsed once, here: the dates of one training set may be ambiguous on their own.
        read = structure_for(cv, groups)
        groups = read if isinstance(groups, pd.Series | pd.DataFrame) else read.to_numpy()
    problem = read_problem(estimator, X, y, loss=loss, groups=groups, weights=sample_weight)
    rows = problem.rows
    model, repeats = Refitter(problem, rng=rng, outer=cv), count("repeats", repeats)
    plan, strata = read_cv(cv, repeats, rows), read_strata(stratify, rows)
    if isinstance(plan, int):
        plan = plan_of_folds(deal_folds(rows, plan, repeats, model.generator, strata))
    elif strata is not None:
        raise ValueError(
            f"stratify needs an integer cv, but cv is a {type(cv).__name__}. Pass the number "
            "of folds, or leave stratify out."
        )
    elif type(cv) is LeaveOneOut:  # As one partition, its training sets are never listed.
        plan = plan_of_folds(np.arange(plan.n)[None])
    return score_splits(model, plan, n_jobs=n_jobs, progress=progress)
