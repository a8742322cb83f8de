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
from foldwise._input.rows import Rows, read_strata
from foldwise._input.splits import Plan, read_cv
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

    Parameters
    ----------
    estimator : scikit-learn estimator
        Any estimator or pipeline. It is copied, never fitted. A tuning search whose `cv` is an
        integer or None is given the structure of the outer split. One with its own splitter
        keeps it, and gives it the training rows' groups. If `cv` splits by time, it gets those
        rows in time order.
    X : array-like of shape (n_rows, n_features)
        The features: an array, a list, a sparse matrix, or a pandas, polars or pyarrow table.
        Missing values are left to the estimator.
    y : array-like of shape (n_rows,)
        The target, with no missing values. It is paired with `X` by position, and any row
        labels must agree.
    cv : int, splitter or list, default 5
        A number of shuffled folds, a scikit-learn splitter, or a list of ``(train, test)`` row
        positions. Test sets need not cover every row.
    repeats : int, default 1
        How many independent partitions to draw. More than one needs an integer `cv`.
    groups : array-like, optional
        A label for each row. An integer `cv` keeps groups whole, and a splitter that would
        ignore them is an error. The package's own splitters take times, coordinates, or units
        and times here.
    stratify : bool or array-like, default False
        Whether an integer `cv` spreads each class evenly over the folds, as far as any `groups`
        allow. Labels, one for each row, are spread in the classes' place. Such folds hide the
        sampling variation of the class shares, so their scores can vary too little.
    sample_weight : array-like of shape (n_rows,), optional
        A weight for each row, zero or more, for the fit and for every mean loss. A pipeline
        gives it to its last step.
    loss : str or callable, default "squared"
        ``"squared"``, ``"absolute"``, ``"zero_one"``, ``"log"``, ``"brier"``, or a function of
        ``(y, prediction)`` that returns one loss per row. The function receives the output of
        ``predict``, so for a classifier it sees labels and not probabilities.
    rng : int or numpy.random.Generator, optional
        A seed or generator for the partitions. If given, it also seeds each fit of an estimator
        whose ``random_state`` is None. Splitters, and the candidates in a search's grid, keep
        their own ``random_state``.
    n_jobs : int, optional
        The number of joblib workers, each on one thread, or -1 for every core. By default the
        fits are made in this process.
    progress : bool, optional
        Whether to show a bar. By default a long job does, in a terminal or notebook.

    Returns
    -------
    Run
        Every held-out loss and prediction, and their averages.

    Raises
    ------
    ValueError
        If a target or group is missing, the inputs cannot be paired, the loss does not suit the
        estimator, a split has an empty side or cuts a group, a loss is not finite,
        ``predict_proba`` gives no probabilities, or the run would store over 100 million
        losses.
    TypeError
        If `estimator` is not an estimator, `cv` gives no way to split, or an input does not
        hold an entry for each row.

    Examples
    --------
    >>> import foldwise as fw
    >>> from sklearn.dummy import DummyRegressor
    >>> run = fw.evaluate(DummyRegressor(), [[0]] * 4, [0, 0, 0, 4], cv=4, rng=0)
    >>> run
    Run(risk=5.333, loss='squared', repeats=1, folds=4)
    >>> round(run.rmse, 3)
    2.309
    """
    if isinstance(cv, StructuredSplitter):
        groups = _parse_structure(cv, groups)
    problem = read_problem(estimator, X, y, loss=loss, groups=groups, weights=sample_weight)
    refitter = Refitter(problem, rng=rng, outer=cv)
    plan = _plan_splits(
        problem.rows,
        cv=cv,
        repeats=count("repeats", repeats),
        stratify=stratify,
        rng=refitter.generator,
    )
    return score_splits(refitter, plan, n_jobs=n_jobs, progress=progress)


def _parse_structure(splitter: StructuredSplitter, groups: Any) -> Any:
    """Parse times and places once: the dates of one training set may be ambiguous alone."""
    structure = structure_for(splitter, groups)
    has_row_labels = isinstance(groups, pd.Series | pd.DataFrame)
    return structure if has_row_labels else structure.to_numpy()


def _plan_splits(
    rows: Rows, *, cv: Any, repeats: int, stratify: Any, rng: np.random.Generator
) -> Plan:
    """Deal a number of folds, or take the caller's own splits."""
    folds_or_plan = read_cv(cv, repeats, rows)
    strata = read_strata(stratify, rows)
    if isinstance(folds_or_plan, int):
        return plan_of_folds(deal_folds(rows, folds_or_plan, repeats, rng, strata))
    if strata is not None:
        raise ValueError(
            f"stratify needs an integer cv, but cv is a {type(cv).__name__}. Pass the number "
            "of folds, or leave stratify out."
        )
    if type(cv) is LeaveOneOut:
        # As one partition with a fold for each row, its training sets are never listed.
        return plan_of_folds(np.arange(len(rows.y)).reshape(1, -1))
    return folds_or_plan
