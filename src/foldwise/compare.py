"""Tests of the difference between two learners, scored on the same splits or items.

Args:
    a, b: Arrays, as from ``cross_val_score``, or two Runs made with the same `cv` and `rng`.
        Differences are `a` minus `b`, so with losses a negative difference favours `a`.
    n_train, n_test: The sizes of a split's sides. For Runs they default to their means.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from foldwise import intervals
from foldwise._engine.record import Record
from foldwise._engine.run import Run, Values
from foldwise._input.arguments import Floats, Size, count, non_negative
from foldwise._input.rows import shared_index
from foldwise.intervals._held_out import labels_of, losses_of, scores_of, sizes_of, time_ranks
from foldwise.intervals._interval import Interval, symmetric
from foldwise.intervals._means import is_constant, jackknife, newey_west, pool, read_lags

__all__ = [
    "Comparison",
    "Posterior",
    "bayesian_t",
    "corrected_t",
    "diebold_mariano",
    "five_by_two_f",
    "paired",
]

_AT_TRAINING_SIZE = "the difference in expected risk at the splits' training size"
_CHECK_SPLITS = "Check that they are scores on several different splits."
_ENOUGH = 10
_ROUGH = f"Rough: in effect, fewer than {_ENOUGH} items or groups tell a from b."
_FROM_RUNS = "For Runs it ignores the luck of training, and any dependence beyond groups."


@dataclass(frozen=True, repr=False)
class Comparison:
    """A two-sided test that `target` is zero: its `method`, `statistic` and `pvalue`.

    >>> round(corrected_t([3, 1, 4], [2, 1, 2], n_train=2, n_test=1).pvalue, 2)
    0.39
    """

    difference: float
    """The mean of `a` minus `b`."""
    statistic: float
    pvalue: float
    target: str
    method: str

    def __repr__(self) -> str:
        return (
            f"a − b = {self.difference:.4g}, statistic {self.statistic:.3f}, "
            f"p = {self.pvalue:.3g} ({self.method})\nTarget: {self.target}."
        )


@dataclass(frozen=True, repr=False)
class Paired(Comparison):
    """A test that also has an `interval` for the difference."""

    interval: Interval

    def __repr__(self) -> str:
        return f"p = {self.pvalue:.3g} for a − b = {self.interval}"


@dataclass(frozen=True, repr=False)
class Posterior:
    """A Student posterior for `target`, and the probabilities of its three regions.

    `p_rope` is that of a difference within `rope` of zero, and `p_b_higher` mirrors
    `p_a_higher`. `scale` and `df` complete the distribution, and `method` names the test.

    >>> round(bayesian_t([3, 1, 4], [2, 1, 2], n_train=2, n_test=1, rope=0.5).p_rope, 2)
    0.2
    """

    p_a_higher: float
    """The probability that `a` exceeds `b` by more than `rope`. For losses, `a` is worse."""
    p_rope: float
    p_b_higher: float
    rope: float
    difference: float
    """The posterior's centre."""
    scale: float
    df: int
    target: str
    method: str

    def __repr__(self) -> str:
        return (
            f"a higher {self.p_a_higher:.3f}, within ±{self.rope:g} {self.p_rope:.3f}, "
            f"b higher {self.p_b_higher:.3f} ({self.method})\nTarget: {self.target}."
        )


def corrected_t(
    a: Values, b: Values, *, n_train: Size = None, n_test: Size = None
) -> Comparison:
    """The corrected resampled t test of Nadeau and Bengio (2003), on paired split scores.

    It is `intervals.corrected_t` applied to the differences, which also gives an interval for
    them. With many splits it rejects too often when a learner is unstable.

    >>> corrected_t([0.31, 0.25, 0.36, 0.30], [0.28, 0.26, 0.30, 0.26], n_train=75, n_test=25)
    a − b = 0.03, statistic 1.334, p = 0.274 (corrected t)
    Target: the difference in expected risk at the splits' training size.
    """
    differences = _subtract(a, b, scores_of)
    n_train, n_test = sizes_of(n_train, n_test, a, b)
    found = intervals.corrected_t(differences, n_train=n_train, n_test=n_test)
    return Comparison(*_t_test(differences, found.se), _AT_TRAINING_SIZE, "corrected t")


def five_by_two_f(a: Values, b: Values) -> Comparison:
    """The combined 5×2cv F test of Alpaydin (1999), on five repeats of two folds.

    With `d` the ten differences and `s²` the sample variance of each repeat's two,
    ``F = Σd² / (2 Σs²)`` is referred to F(10, 5). Flat scores are in ``RepeatedKFold``'s order.
    It misleads if learning curves cross, and rejects too often if the `d` are dependent.

    >>> a = [[0.30, 0.34], [0.31, 0.29], [0.35, 0.30], [0.28, 0.33], [0.32, 0.31]]
    >>> five_by_two_f(a, np.full((5, 2), 0.3))
    a − b = 0.013, statistic 0.859, p = 0.61 (5×2cv F)
    Target: the difference in expected risk when training on half the rows.
    """
    differences = _subtract(a, b, scores_of)
    shapes = [(5, 2)] if isinstance(a, Run) else [(5, 2), (1, 10)]
    if differences.shape not in shapes:
        raise ValueError(
            f"a and b must hold five repeats of two folds; got shape {differences.shape}. "
            "Use cv=2 and repeats=5."
        )
    differences = differences.reshape(5, 2)
    squares, within = np.sum(differences**2), differences.var(axis=1, ddof=1).sum()
    if squares and within <= 1e-24 * squares:
        raise ValueError("Both folds of every repeat give the same difference: no variance.")
    statistic = float(squares / (2 * within)) if squares else 0.0
    pvalue = float(special.fdtrc(10, 5, statistic))
    target = "the difference in expected risk when training on half the rows"
    return Comparison(float(differences.mean()), statistic, pvalue, target, "5×2cv F")


def bayesian_t(
    a: Values, b: Values, *, n_train: Size = None, n_test: Size = None, rope: float
) -> Posterior:
    """The Bayesian correlated t test of Corani and Benavoli (2015).

    The posterior is Student's, with the centre, scale and degrees of freedom of
    `intervals.corrected_t`. So it is too narrow whenever that is. `rope` is the half-width of
    the region of practical equivalence, in the unit of the scores. Choose it beforehand.

    >>> a, b = [0.31, 0.25, 0.36, 0.30], [0.28, 0.26, 0.30, 0.26]
    >>> bayesian_t(a, b, n_train=75, n_test=25, rope=0.01)
    a higher 0.780, within ±0.01 0.133, b higher 0.087 (Bayesian correlated t)
    Target: the difference in expected risk at the splits' training size.
    """
    rope, differences = non_negative("rope", rope), _subtract(a, b, scores_of)
    n_train, n_test = sizes_of(n_train, n_test, a, b)
    found = intervals.corrected_t(differences, n_train=n_train, n_test=n_test)
    centre, scale, df = found.estimate, found.se, differences.size - 1
    edges = np.array([centre, -centre]) - rope
    above, below = special.stdtr(df, edges / scale).tolist() if scale else (0.0, 0.0)
    within, method = max(0.0, 1 - above - below), "Bayesian correlated t"
    return Posterior(above, within, below, rope, centre, scale, df, _AT_TRAINING_SIZE, method)


def diebold_mariano(
    a: Values, b: Values, *, horizon: int = 1, lags: int | None = None, times: Any = None
) -> Comparison:
    """The Diebold–Mariano (1995) test, on two forecasters' losses at the same times.

    It divides the mean difference by its Newey–West standard error, and applies the correction
    of Harvey, Leybourne and Newbold (1997) for forecasts `horizon` steps ahead. `lags` and
    `times` are as in `intervals.hac`, with at least ``horizon − 1`` lags by default. It rejects
    too often under persistence or drift, and fails for nested models on an expanding window.

    >>> diebold_mariano([3, 1, 4, 1, 5, 9, 2, 6], [2, 1, 2, 2, 3, 4, 1, 3])
    a − b = 1.625, statistic 2.766, p = 0.0279 (Diebold–Mariano)
    Target: the difference in expected loss over the period tested.
    """
    ranks = time_ranks(a, times)
    series = pool(_subtract(a, b, losses_of), ranks)
    if count("horizon", horizon) >= (length := len(series)):
        raise ValueError(f"horizon={horizon} needs more than {horizon} times; got {length}.")
    lags = read_lags(lags, length, at_least=horizon - 1)
    se = math.sqrt(newey_west(series, lags)) if _varies(series, np.abs(series).max()) else 0.0
    shrinkage = math.sqrt((length - horizon) * (length - horizon + 1)) / length
    target = "the difference in expected loss over the period tested"
    return Comparison(*_t_test(series, se / shrinkage), target, "Diebold–Mariano")


def paired(a: Values, b: Values, groups: Any = None, *, level: float = 0.95) -> Paired:
    """The paired t test, on two fitted models' scores for the same items.

    `a` and `b` hold a number, or True or False, for each item. `groups` labels any clusters of
    items that depend on one another. The standard error is then the jackknife's over clusters,
    and every item still counts equally. The result is a `Comparison` with an `interval`, which
    ignores the luck of training. The manual gives its measured size and its other limits.

    >>> paired([3, 1, 4, 1, 5, 9, 2, 6], [2, 1, 2, 2, 3, 4, 1, 3]).interval.covers(0)
    False
    """
    differences = _subtract(a, b, losses_of, "Score them on more items.")
    codes, method = np.arange(len(differences)), "paired t"
    if groups is not None:
        owner, scores = ("a", a) if isinstance(a, pd.Series | pd.DataFrame) else ("b", b)
        codes, method = labels_of(scores, "groups", groups, owner), "paired t over groups"
    advice = "That is the mean difference in each group. Score them on more groups."
    if not _varies(pool(differences, codes), np.abs(differences).max(), advice):
        differences = np.zeros_like(differences)
    variance, df = jackknife(differences, codes)
    notes = [_FROM_RUNS] if isinstance(a, Run) else []
    differing = np.count_nonzero(np.bincount(codes, differences != 0))
    if differing < _ENOUGH or round(df) + 1 < _ENOUGH:
        notes.append(_ROUGH)
    target = "the difference in these two models' mean scores, on new items like these"
    mean, note = differences.mean(), " ".join(notes)
    interval = symmetric(mean, variance, level, target, method, df=df, note=note)
    return Paired(*_t_test(differences, interval.se, df), target, method, interval)


def _t_test(differences: Floats, se: float, df: float = 0) -> tuple[float, float, float]:
    """The mean, its t statistic and p-value. By default `df` is one fewer than their number."""
    mean = float(differences.mean())
    statistic = mean / se if se else 0.0
    pvalue = 2 * float(special.stdtr(df or differences.size - 1, -abs(statistic)))
    return mean, statistic, pvalue


def _subtract(a: Values, b: Values, read: Any, advice: str = _CHECK_SPLITS) -> Floats:
    """The paired differences. Any that are mere rounding become exact zeros."""
    if isinstance(a, Run) != isinstance(b, Run):
        raise ValueError("a and b must both be Runs or both be arrays, so that they pair up.")
    if isinstance(a, Run) and isinstance(b, Run):
        if a.loss != b.loss:
            raise ValueError(f"a used the loss {a.loss!r}, but b used {b.loss!r}.")
        one, other = a.record, b.record
        labelled = one.index is not None and other.index is not None
        rows = (one.row_labels, other.row_labels) if labelled else (one.tested, other.tested)
        if not (np.array_equal(*rows) and np.array_equal(one.test_sizes, other.test_sizes)):
            raise ValueError(
                "a and b were run on different splits. Call evaluate for both, with the rows "
                "in the same order, the same cv and the same integer rng. Two audits also "
                "need the same columns and, on a short series, searches with the same cv."
            )
        _check_scoring(one, other)
    first, second = read("a", a), read("b", b)
    if first.shape != second.shape:
        raise ValueError(f"a and b must be paired; got {first.shape} and {second.shape}.")
    shared_index({"a": a, "b": b})
    differences: Floats = first - second
    scale = max(np.abs(first).max(), np.abs(second).max())
    return differences if _varies(differences, scale, advice) else np.zeros_like(differences)


def _check_scoring(a: Record, b: Record) -> None:
    if (
        (ours := a.loss_fingerprint)
        and (theirs := b.loss_fingerprint)
        and ours.target_checksum == theirs.target_checksum
    ):
        rounding = 1e-6 * np.abs(a.losses).mean()
        if not math.isclose(ours.trial_loss, theirs.trial_loss, rel_tol=1e-6, abs_tol=rounding):
            raise ValueError(
                "a and b used different loss functions of the same name. Call evaluate for "
                "both with the same loss."
            )
    one, other = (1 if r.weights is None else r.weights / r.weights.mean() for r in (a, b))
    if not np.allclose(one, other):
        raise ValueError("a and b weight the rows differently. Give both the same weights.")


def _varies(differences: Floats, scale: float, advice: str = _CHECK_SPLITS) -> bool:
    if not is_constant(differences, scale):
        return True
    if not math.isclose(differences.mean(), 0, abs_tol=1e-13 * scale):
        raise ValueError(
            f"Every difference between a and b is {differences.mean():.4g}, so there is no "
            f"variance to judge it by. {advice}"
        )
    return False
