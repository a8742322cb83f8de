"""Tests of the difference between two learners, scored on the same splits or items.

Differences are `a` minus `b`, so with losses a negative difference favours `a`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from foldwise._engine.run import Run, Values
from foldwise._inference.blocks import block_scores
from foldwise._inference.interval import Interval, standard_error, t_interval
from foldwise._inference.means import cluster_jackknife_variance, corrected_variance
from foldwise._inference.rounding import is_constant
from foldwise._inference.significance import (
    Significance,
    combined_f_test,
    diebold_mariano_test,
    posterior_above,
    t_test,
)
from foldwise._input.arguments import Floats, Positions, Size, confidence, count, non_negative
from foldwise.intervals._pairing import CHECK_THE_SPLITS, read_differences, refuse_constant_gap
from foldwise.intervals._reading import (
    read_groups,
    read_lags,
    read_losses,
    read_scores,
    read_split_sizes,
    read_time_ranks,
)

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
_ENOUGH_ITEMS = 10


@dataclass(frozen=True, repr=False)
class Comparison:
    """The result of a two-sided test that a difference is zero.

    Attributes
    ----------
    difference : float
        The mean of `a` minus `b`.
    statistic : float
        The test statistic.
    pvalue : float
        The probability of so extreme a statistic, if the true difference is zero.
    target : str
        In words, the difference that is tested.
    method : str
        The name of the test.

    Examples
    --------
    >>> import foldwise as fw
    >>> comparison = fw.compare.corrected_t([3, 1, 4], [2, 1, 2], n_train=2, n_test=1)
    >>> comparison.difference, round(comparison.pvalue, 2)
    (1.0, 0.39)
    """

    difference: float
    statistic: float
    pvalue: float
    target: str
    method: str

    def __repr__(self) -> str:
        return (
            f"a − b = {self.difference:.4g}, statistic {self.statistic:.3f}, "
            f"p = {self.pvalue:.3g} ({self.method})\nEstimand: {self.target}."
        )


@dataclass(frozen=True, repr=False)
class Paired(Comparison):
    """A `Comparison` that also has an interval.

    Attributes
    ----------
    interval : Interval
        The interval for the difference.
    """

    interval: Interval

    def __repr__(self) -> str:
        return f"p = {self.pvalue:.3g} for a − b = {self.interval}"


@dataclass(frozen=True, repr=False)
class Posterior:
    """A Student posterior for a difference, and the probabilities of its three regions.

    Attributes
    ----------
    p_a_higher : float
        The probability that `a` exceeds `b` by more than `rope`. For losses, `a` is then worse.
    p_rope : float
        The probability of a difference within `rope` of zero.
    p_b_higher : float
        The probability that `b` exceeds `a` by more than `rope`.
    rope : float
        The half-width of the region of practical equivalence.
    difference : float
        The posterior's centre, which is the mean of `a` minus `b`.
    scale : float
        The posterior's scale.
    df : int
        The posterior's degrees of freedom.
    target : str
        In words, the difference that the posterior is for.
    method : str
        The name of the test.

    Examples
    --------
    >>> import foldwise as fw
    >>> posterior = fw.compare.bayesian_t([3, 1, 4], [2, 1, 2], n_train=2, n_test=1, rope=0.5)
    >>> round(posterior.p_rope, 2)
    0.2
    """

    p_a_higher: float
    p_rope: float
    p_b_higher: float
    rope: float
    difference: float
    scale: float
    df: int
    target: str
    method: str

    def __repr__(self) -> str:
        return (
            f"a higher {self.p_a_higher:.3f}, within ±{self.rope:g} {self.p_rope:.3f}, "
            f"b higher {self.p_b_higher:.3f} ({self.method})\nEstimand: {self.target}."
        )


def corrected_t(
    a: Values, b: Values, *, n_train: Size = None, n_test: Size = None
) -> Comparison:
    """Apply the corrected resampled t test of Nadeau and Bengio (2003) to paired split scores.

    It is `intervals.corrected_t` applied to the differences, which also gives an interval for
    them. With many splits it rejects too often when a learner is unstable.

    Parameters
    ----------
    a, b : array_like or Run
        The two learners' scores on the same splits, as from ``cross_val_score``, or two Runs
        made with the same `cv` and `rng`.
    n_train, n_test : float, optional
        The numbers of training rows and of test rows in a split. Only their ratio matters: for
        `K` folds it is ``K − 1`` to 1. For a Run they default to the mean sizes of its splits.

    Returns
    -------
    Comparison
        A test of the difference in expected risk at the splits' training size.

    Raises
    ------
    ValueError
        If `a` and `b` do not pair up, if they always differ by the same amount other than
        zero, or if arrays come without the sizes.

    References
    ----------
    Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. *Machine
    Learning*, 52, 239–281.

    Examples
    --------
    >>> import foldwise as fw
    >>> a = [0.31, 0.25, 0.36, 0.30]
    >>> b = [0.28, 0.26, 0.30, 0.26]
    >>> fw.compare.corrected_t(a, b, n_train=75, n_test=25)
    a − b = 0.03, statistic 1.334, p = 0.274 (corrected t)
    Estimand: the difference in expected risk at the splits' training size.
    """
    differences = read_differences(a, b, read_scores)
    n_train, n_test = read_split_sizes(n_train, n_test, a, b)
    mean = float(differences.mean())
    variance = corrected_variance(differences, n_train, n_test)
    test = t_test(mean, standard_error(mean, variance), variance.df)
    return _labelled(test, target=_AT_TRAINING_SIZE, method="corrected t")


def five_by_two_f(a: Values, b: Values) -> Comparison:
    """Apply the combined 5×2cv F test of Alpaydin (1999) to five repeats of two folds.

    With `d` the ten differences and `s²` the sample variance of each repeat's two,
    ``F = Σd² / (2 Σs²)`` is referred to F(10, 5). It misleads if learning curves cross, and
    rejects too often if the `d` are dependent.

    Parameters
    ----------
    a, b : array_like or Run
        The two learners' scores on the same splits: 5 × 2 tables, flat lists in the order of
        ``RepeatedKFold``, or two Runs made with ``cv=2``, ``repeats=5`` and the same `rng`.

    Returns
    -------
    Comparison
        A test of the difference in expected risk when training on half the rows.

    Raises
    ------
    ValueError
        If `a` and `b` do not pair up, are not five repeats of two folds, or give differences
        that are not zero and never vary within a repeat.

    References
    ----------
    Alpaydin, E. (1999). Combined 5×2 cv F test for comparing supervised classification learning
    algorithms. *Neural Computation*, 11, 1885–1892.

    Examples
    --------
    >>> import foldwise as fw
    >>> a = [[0.30, 0.34], [0.31, 0.29], [0.35, 0.30], [0.28, 0.33], [0.32, 0.31]]
    >>> b = [[0.30, 0.30]] * 5
    >>> fw.compare.five_by_two_f(a, b)
    a − b = 0.013, statistic 0.859, p = 0.61 (5×2cv F)
    Estimand: the difference in expected risk when training on half the rows.
    """
    differences = read_differences(a, b, read_scores)
    shapes = [(5, 2)] if isinstance(a, Run) else [(5, 2), (1, 10)]
    if differences.shape not in shapes:
        raise ValueError(
            f"a and b must hold five repeats of two folds; got shape {differences.shape}. "
            "Use cv=2 and repeats=5."
        )
    return _labelled(
        combined_f_test(differences.reshape(5, 2)),
        target="the difference in expected risk when training on half the rows",
        method="5×2cv F",
    )


def bayesian_t(
    a: Values, b: Values, *, n_train: Size = None, n_test: Size = None, rope: float
) -> Posterior:
    """Apply the Bayesian correlated t test of Corani and Benavoli (2015).

    The posterior is Student's, with the centre, scale and degrees of freedom of
    `intervals.corrected_t`. So it is too narrow whenever that is.

    Parameters
    ----------
    a, b : array_like or Run
        The two learners' scores on the same splits, as from ``cross_val_score``, or two Runs
        made with the same `cv` and `rng`.
    n_train, n_test : float, optional
        The numbers of training rows and of test rows in a split. Only their ratio matters: for
        `K` folds it is ``K − 1`` to 1. For a Run they default to the mean sizes of its splits.
    rope : float
        The half-width of the region of practical equivalence, in the unit of the scores.
        Choose it beforehand.

    Returns
    -------
    Posterior
        The probabilities that `a` is higher, that `b` is, and that they are within `rope`.

    Raises
    ------
    ValueError
        If `rope` is negative, or `corrected_t` would refuse the scores.

    References
    ----------
    Corani, G. and Benavoli, A. (2015). A Bayesian approach for comparing cross-validated
    algorithms on multiple data sets. *Machine Learning*, 100, 285–304.

    Examples
    --------
    >>> import foldwise as fw
    >>> a = [0.31, 0.25, 0.36, 0.30]
    >>> b = [0.28, 0.26, 0.30, 0.26]
    >>> fw.compare.bayesian_t(a, b, n_train=75, n_test=25, rope=0.01)
    a higher 0.780, within ±0.01 0.133, b higher 0.087 (Bayesian correlated t)
    Estimand: the difference in expected risk at the splits' training size.
    """
    rope = non_negative("rope", rope)
    differences = read_differences(a, b, read_scores)
    n_train, n_test = read_split_sizes(n_train, n_test, a, b)
    centre = float(differences.mean())
    scale = standard_error(centre, corrected_variance(differences, n_train, n_test))
    df = differences.size - 1
    a_higher = posterior_above(rope, centre=centre, scale=scale, df=df)
    b_higher = posterior_above(rope, centre=-centre, scale=scale, df=df)
    return Posterior(
        p_a_higher=a_higher,
        p_rope=max(0.0, 1 - a_higher - b_higher),
        p_b_higher=b_higher,
        rope=rope,
        difference=centre,
        scale=scale,
        df=df,
        target=_AT_TRAINING_SIZE,
        method="Bayesian correlated t",
    )


def diebold_mariano(
    a: Values, b: Values, *, horizon: int = 1, lags: int | None = None, times: Any = None
) -> Comparison:
    """Apply the Diebold–Mariano (1995) test to two forecasters' losses at the same times.

    It divides the mean difference by its Newey–West standard error, and applies the correction
    of Harvey, Leybourne and Newbold (1997). It rejects too often under persistence or drift,
    and fails for nested models on an expanding window.

    Parameters
    ----------
    a, b : array_like or Run
        The two forecasters' losses on the same rows, or two walk-forward Runs with the same
        `cv`. They must be in time order, unless `times` is given.
    horizon : int, default 1
        How many steps ahead the forecasts look.
    lags : int, optional
        The number of autocovariances, counted in distinct times. For `T` times the default is
        ``⌈T^(1/3)⌉``, or ``horizon − 1`` if that is more.
    times : array_like, optional
        The time of each loss or, for Runs, of each row of their data. Runs need them. Losses
        that share a time are pooled.

    Returns
    -------
    Comparison
        A test of the difference in expected loss over the period tested.

    Raises
    ------
    ValueError
        If `a` and `b` do not pair up, always differ by the same amount other than zero, have
        too few times for the `horizon` or `lags`, or come from folds that mix the times.

    References
    ----------
    Diebold, F. X. and Mariano, R. S. (1995). Comparing predictive accuracy. *Journal of
    Business & Economic Statistics*, 13, 253–263.

    Harvey, D., Leybourne, S. and Newbold, P. (1997). Testing the equality of prediction mean
    squared errors. *International Journal of Forecasting*, 13, 281–291.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.compare.diebold_mariano([3, 1, 4, 1, 5, 9, 2, 6], [2, 1, 2, 2, 3, 4, 1, 3])
    a − b = 1.625, statistic 2.766, p = 0.0279 (Diebold–Mariano)
    Estimand: the difference in expected loss over the period tested.
    """
    ranks = read_time_ranks(times, a)
    series = block_scores(read_differences(a, b, read_losses), ranks)
    length = len(series)
    if count("horizon", horizon) >= length:
        raise ValueError(f"horizon={horizon} needs more than {horizon} times; got {length}.")
    lags = read_lags(lags, length, least_default=horizon - 1)
    scale = np.abs(series).max()
    if is_constant(series, scale):
        refuse_constant_gap(series, scale, CHECK_THE_SPLITS)
    return _labelled(
        diebold_mariano_test(series, lags, horizon),
        target="the difference in expected loss over the period tested",
        method="Diebold–Mariano",
    )


def paired(a: Values, b: Values, groups: Any = None, *, level: float = 0.95) -> Paired:
    """Apply the paired t test to two fitted models' scores for the same items.

    It ignores the variation from training. The manual gives its measured size and its other
    limits.

    Parameters
    ----------
    a, b : array_like or Run
        A number, or True or False, for each item. Or two Runs with the same `cv` and `rng`,
        which test each row once.
    groups : array_like, optional
        Labels for any clusters of items that depend on one another. The standard error is then
        the jackknife's over clusters, with Bell and McCaffrey's (2002) degrees of freedom.
        Every item still counts equally.
    level : float, default 0.95
        The interval's nominal coverage.

    Returns
    -------
    Comparison
        A test of the difference in mean score on new items like these. It also has an
        `interval` for that difference.

    Raises
    ------
    ValueError
        If `a` and `b` do not pair up, there is only one group, or every item or group has the
        same difference other than zero.

    References
    ----------
    Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors for linear
    regression with multi-stage samples. *Survey Methodology*, 28, 169–181.

    Examples
    --------
    >>> import foldwise as fw
    >>> result = fw.compare.paired([3, 1, 4, 1, 5, 9, 2, 6], [2, 1, 2, 2, 3, 4, 1, 3])
    >>> result.difference, result.interval.covers(0)
    (1.625, False)
    """
    differences = read_differences(a, b, read_losses, "Score them on more items.")
    codes = _read_clusters(groups, a, b, items=len(differences))
    group_means = block_scores(differences, codes)
    scale = np.abs(differences).max()
    if is_constant(group_means, scale):
        advice = "That is the mean difference in each group. Score them on more groups."
        refuse_constant_gap(group_means, scale, advice)
        differences = np.zeros_like(differences)

    variance = cluster_jackknife_variance(differences, codes)
    interval = t_interval(differences.mean(), variance, confidence(level)).labelled(
        target="the difference in these two models' mean scores, on new items like these",
        method="paired t" if groups is None else "paired t over groups",
        note=_note_on_pairs(differences, codes, variance.df, from_runs=isinstance(a, Run)),
    )
    test = t_test(interval.estimate, interval.se, variance.df)
    return Paired(
        difference=test.difference,
        statistic=test.statistic,
        pvalue=test.pvalue,
        target=interval.target,
        method=interval.method,
        interval=interval,
    )


def _read_clusters(groups: Any, a: Values, b: Values, items: int) -> Positions:
    """Each item's cluster. The groups' index must agree with whichever scores have one."""
    if groups is None:
        return np.arange(items)
    if isinstance(a, pd.Series | pd.DataFrame):
        return read_groups(groups, a, losses_name="a")
    return read_groups(groups, b, losses_name="b")


def _note_on_pairs(differences: Floats, codes: Positions, df: float, *, from_runs: bool) -> str:
    notes = []
    if from_runs:
        notes.append(
            "For Runs it ignores training variability, and any dependence beyond groups."
        )
    differing = np.count_nonzero(np.bincount(codes, differences != 0))
    if differing < _ENOUGH_ITEMS or round(df) + 1 < _ENOUGH_ITEMS:
        notes.append(
            f"Rough: in effect, fewer than {_ENOUGH_ITEMS} items or groups tell a from b."
        )
    return " ".join(notes)


def _labelled(test: Significance, *, target: str, method: str) -> Comparison:
    return Comparison(
        difference=test.difference,
        statistic=test.statistic,
        pvalue=test.pvalue,
        target=target,
        method=method,
    )
