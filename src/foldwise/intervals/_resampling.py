"""Intervals that measure the variation from training, by fitting many more models."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from foldwise._engine.dealing import deal_folds
from foldwise._engine.held_out import score_splits
from foldwise._engine.problem import read_problem
from foldwise._engine.refit import Refitter
from foldwise._input.arguments import Floats, Positions, Seed, confidence, count
from foldwise._input.splits import Plan, Split, check_limit
from foldwise._scoring.losses import LossLike
from foldwise.intervals._interval import Interval, symmetric


def conservative_z(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    splits: int = 5,
    halvings: int = 10,
    n_test: int | None = None,
    loss: LossLike = "squared",
    level: float = 0.95,
    rng: Seed = None,
) -> Interval:
    """The conservative z interval of Nadeau and Bengio (2003), for independent rows.

    The estimate is the mean score of `splits` random splits with `n_test` test rows, by default
    a tenth. The data are then cut in two, `halvings` times, and the same estimate is made in
    each half with the same `n_test`. The halves are independent, so half their mean squared
    difference is unbiased for the estimate's variance *on half the data*, and that is used as
    ``se²``. It costs ``(2 · halvings + 1) · splits`` fits, is very wide for a learner that
    needs many rows, and is too narrow for skewed losses or if more rows do not steady it.

    >>> from sklearn.linear_model import LinearRegression
    >>> from foldwise.scenarios import GaussianLinear
    >>> data = GaussianLinear().draw(0)
    >>> conservative_z(LinearRegression(), data.X, data.y, rng=0).target
    'the expected risk at a training size of 90'
    """
    splits, halvings = count("splits", splits), count("halvings", halvings)
    level = confidence(level)
    model = Refitter(read_problem(estimator, X, y, loss=loss), rng=rng)
    n = len(model.rows.y)
    n_test = max(1, round(n / 10)) if n_test is None else count("n_test", n_test)
    if n_test >= n // 2:
        raise ValueError(
            f"n_test={n_test} leaves no training rows in half of the data, which is {n // 2} "
            "row(s). Use fewer test rows, or more data."
        )
    fits = (2 * halvings + 1) * splits
    check_limit(max(fits * n_test, halvings * n))
    pairs = _halving_splits(n, n_test, splits, halvings, model.generator)
    plan = Plan(n, pairs, fits, n // 2 - n_test, n_test, 2 * halvings + 1)
    means = score_splits(model, plan).repeat_scores
    variance = np.mean((means[1::2] - means[2::2]) ** 2) / 2
    target = f"the expected risk at a training size of {n - n_test}"
    return symmetric(means[0], variance, level, target, "conservative z")


def _halving_splits(
    n: int, n_test: int, splits: int, halvings: int, rng: Any
) -> Iterator[Split]:
    """Random splits of all the rows, and then of each half of each halving."""
    orders = rng.permuted(np.tile(np.arange(n), (halvings, 1)), axis=1)
    for pool in [orders[0], *orders[:, : n - n % 2].reshape(2 * halvings, -1)]:
        shuffled = rng.permuted(pool[None].repeat(splits, axis=0), axis=1)
        yield from ((np.sort(line[n_test:]), np.sort(line[:n_test])) for line in shuffled)


def nested_cv(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    folds: int = 5,
    repeats: int = 25,
    loss: LossLike = "squared",
    level: float = 0.95,
    rng: Seed = None,
) -> Interval:
    """The nested cross-validation interval of Bates, Hastie and Tibshirani (2024).

    It is for independent rows, and has nothing to do with nested CV for tuning. Each fold in
    turn plays the part of new data: the other folds are cross-validated among themselves, and
    the gap between that estimate and the held-out fold's score measures how far CV misses. The
    cost is ``K(K + 1)/2`` fits for each of the `repeats`, where K is the number of `folds`.

    The standard error is kept between the Wald one and ``√K`` times that, and `note` says if
    either bound applied. The estimate is extrapolated to a model trained on all the rows. It is
    too narrow for skewed losses in small samples, and erratic with few repeats.

    >>> from sklearn.linear_model import LinearRegression
    >>> from foldwise.scenarios import GaussianLinear
    >>> data = GaussianLinear().draw(0)
    >>> nested_cv(LinearRegression(), data.X, data.y, rng=0).target
    'the risk of the model fitted to all the rows'
    """
    folds, repeats = count("folds", folds, minimum=3), count("repeats", repeats)
    level = confidence(level)
    model = Refitter(read_problem(estimator, X, y, loss=loss), rng=rng)
    n = len(model.rows.y)
    if n < 2 * folds:
        raise ValueError(
            f"folds={folds} needs two rows in each fold, but the data have only {n} row(s). "
            "Use fewer folds or more rows."
        )
    check_limit(repeats * folds * n)
    labels = deal_folds(model.rows, folds, repeats, model.generator)
    return _nested_interval(labels, _nested_losses(model, labels), level)


def _nested_losses(model: Refitter, labels: Positions) -> Floats:
    """Entry (r, k, i) is row i's loss when its own fold and fold k of repeat r are left out."""
    (repeats, n), folds = labels.shape, int(labels.max()) + 1
    # One fit serves both orders of a pair. A fold paired with itself is the outer split.
    first, second = np.triu_indices(folds)
    single, size = np.eye(folds, dtype=bool), 2 * n / folds
    pairs = single[first] | single[second]
    splits = ((None, pair[line].nonzero()[0]) for line in labels for pair in pairs)
    plan = Plan(n, splits, repeats * len(pairs), n - size, size, repeats)
    record, losses = score_splits(model, plan).record, np.empty((repeats, folds, n))
    for r, rows in enumerate(record.tested.reshape(repeats, -1)):
        other = (first + second).repeat(record.test_sizes[r]) - labels[r, rows]
        losses[r, other, rows] = record.losses.reshape(repeats, -1)[r]
    return losses


def _nested_interval(labels: Positions, losses: Floats, level: float) -> Interval:
    _, folds, n = losses.shape
    outer = labels[:, None] == np.arange(folds)[:, None]
    sizes = outer.sum(axis=2)
    outer_means = (losses * outer).sum(axis=2) / sizes
    inner_means = (losses * ~outer).sum(axis=2) / (n - sizes)
    squares = (((losses - outer_means[..., None]) * outer) ** 2).sum(axis=2)
    mse = np.mean((inner_means - outer_means) ** 2 - squares / (sizes - 1) / sizes)

    inner = losses[~outer]
    raw, floor = math.sqrt(max(0, mse) * (folds - 1) / folds), inner.std(ddof=1) / math.sqrt(n)
    se, note = min(max(raw, floor), math.sqrt(folds) * floor), ""
    if se > raw:
        note = "The standard error was raised to its floor, the Wald one."
    elif se < raw:
        note = f"The standard error was cut to its ceiling, √{folds} times the Wald one."
    bias = (1 + (folds - 2) / folds) * (inner.mean() - losses[outer].mean())
    target = "the risk of the model fitted to all the rows"
    return symmetric(inner.mean() - bias, se**2, level, target, "nested CV", note=note)
