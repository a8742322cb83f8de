"""Intervals that need no more fits: from the scores of splits, or from each row's loss."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise._engine.run import Run, Values
from foldwise._input.arguments import Floats, Size
from foldwise.intervals._held_out import labels_of, losses_of, scores_of, sizes_of, time_ranks
from foldwise.intervals._interval import Interval, symmetric
from foldwise.intervals._means import newey_west, pool, read_lags, variance_of_mean

_DEPENDENT = (
    "This run had groups, times or places, but the Wald interval treats its rows as "
    "independent. Use intervals.cluster for groups or places, or intervals.hac for times."
)


def partition(repeat_scores: Values, *, level: float = 0.95) -> Interval:
    """The Monte Carlo interval for the mean score over all partitions of this data set.

    It is ``mean ± t · s_R/√R``, from one score for each of `R` repetitions, and tells you
    whether you have repeated enough. As an interval for any risk it is far too narrow: it
    shrinks to nothing as `R` grows, while the data stay the same.

    >>> partition([1.02, 1.05, 0.99, 1.06])
    1.03, 95% interval 0.9797 to 1.08 (partition interval)
    Target: the mean score over partitions of this data set, which is not a risk.
    """
    given = repeat_scores.repeat_scores if isinstance(repeat_scores, Run) else repeat_scores
    scores = scores_of("repeat_scores", given)
    if np.ndim(given) == 2 and np.shape(given)[1] > 1:
        raise ValueError(
            f"repeat_scores has shape {scores.shape}, but needs one score for each repetition. "
            "Pass run.repeat_scores, or the mean of each repetition's folds."
        )
    target = "the mean score over partitions of this data set, which is not a risk"
    return _student(scores, level, target, "partition interval")


def fold_t(scores: Values, *, level: float = 0.95) -> Interval:
    """The usual ``mean ± t · s/√K``, from the `K` fold scores of one run.

    It treats the folds as independent. That is nearly right for a stable learner, and too
    narrow for an unstable one or for skewed losses. A table of several repeats is refused. A
    flat list of them cannot be recognised, and makes the interval as narrow as you like.

    >>> fold_t([0.20, 0.25, 0.30, 0.35, 0.40])
    0.3, 95% interval 0.2018 to 0.3982 (fold t)
    Target: the expected risk at the folds' training size.
    """
    table = scores_of("scores", scores)
    if len(table) > 1:
        raise ValueError(
            f"scores holds {len(table)} repeats of {table.shape[1]} folds, but fold_t is for "
            "one run: repeats add no data. Use corrected_t, or pass one line of the table."
        )
    if isinstance(scores, Run) and scores.record.most_tests_of_a_row > 1:
        raise ValueError(
            "This run tests some rows more than once, but fold_t is for one run of disjoint "
            "folds. Use corrected_t."
        )
    target = "the expected risk at the folds' training size"
    return _student(table, level, target, "fold t", note=_unequal_folds(scores))


def corrected_t(
    scores: Values, *, n_train: Size = None, n_test: Size = None, level: float = 0.95
) -> Interval:
    """The corrected resampled t interval of Nadeau and Bengio (2003).

    From the scores of `J` splits, ``se² = (1/J + n_test/n_train) · s²``, with ``J − 1`` degrees
    of freedom. The splits may be random holdouts or the folds of any number of repeats. Only
    the ratio of the sizes matters: for `K` folds it is 1 to ``K − 1``. For a Run, `n_train`
    and `n_test` default to the mean sizes of its splits. With many splits it is too narrow for
    unstable learners and skewed losses, and with the folds of one run it is usually too wide.

    >>> corrected_t([0.20, 0.25, 0.30, 0.35, 0.40], n_train=80, n_test=20)
    0.3, 95% interval 0.1528 to 0.4472 (corrected t)
    Target: the expected risk at the splits' training size.
    """
    table = scores_of("scores", scores)
    n_train, n_test = sizes_of(n_train, n_test, scores)
    target, note = "the expected risk at the splits' training size", _unequal_folds(scores)
    return _student(table, level, target, "corrected t", n_test / n_train, note)


def _student(
    scores: Floats, level: float, target: str, method: str, ratio: float = 0, note: str = ""
) -> Interval:
    """The t interval for the mean score. `ratio` is as in `variance_of_mean`."""
    variance, df = variance_of_mean(scores, ratio), scores.size - 1
    return symmetric(scores.mean(), variance, level, target, method, df=df, note=note)


def _unequal_folds(scores: Values) -> str:
    if not isinstance(scores, Run):
        return ""
    record = scores.record
    sizes = record.split_weights * (
        record.test_sizes.sum() / record.split_weights.sum()
    )  # In rows.
    if np.ptp(sizes) <= 1 + sizes.min() / 10:
        return ""
    return (
        f"The folds differ in {'size' if record.weights is None else 'weight'} but count "
        f"equally here. Pooled over rows, the mean loss is {scores.risk:.4g}."
    )


def wald(losses: Values, *, folds: Any = None, level: float = 0.95) -> Interval:
    """The interval ``mean ± z · √(v/n)`` of Bayle, Bayle, Janson and Mackey (2020).

    `v` is the variance of the `n` losses of one run, with divisor `n`. If `folds` gives each
    row's fold, it is instead the mean of the folds' sample variances. It is too narrow for
    unstable learners, skewed losses, dependent rows, and several repeats strung together.

    >>> wald([0, 1, 0, 0, 1, 0, 0, 0, 1, 0])
    0.3, 95% interval 0.01597 to 0.584 (Wald)
    Target: the mean risk of the fold models.
    """
    values = losses_of("losses", losses)
    variance, method = values.var(), "Wald"
    if folds is not None:
        within = pd.Series(values).groupby(labels_of(losses, "folds", folds)).var()
        if within.isna().any():
            raise ValueError("A fold has only one row, and so no variance. Leave folds out.")
        variance, method = within.mean(), "Wald, within folds"
    target = "the mean risk of the fold models"
    note = _DEPENDENT if isinstance(losses, Run) and losses.record.has_structure else ""
    return symmetric(values.mean(), variance / len(values), level, target, method, note=note)


def cluster(losses: Values, groups: Any, *, level: float = 0.95) -> Interval:
    """The cluster-robust interval, for the losses of one run that held out whole groups.

    Following Liang and Zeger (1986), ``se² = G/(G − 1) · Σ T_g² / n²``, with ``G − 1`` degrees
    of freedom. `T_g` is the sum of group g's deviations from the mean loss, in `G` groups.
    `groups` labels each loss or, given a Run, each row of its data. It is too narrow for
    flexible learners and for few or unequal groups, and cannot repair folds that split groups.

    >>> cluster([1, 2, 3, 7, 9, 2], groups=list("aaabbc"), level=0.5)
    4, 50% interval 2.3 to 5.7 (cluster-robust)
    Target: the mean risk of the fold models on new groups.
    """
    values, codes = losses_of("losses", losses), labels_of(losses, "groups", groups)
    # A forward run tests a group in several periods, but then leaves its first rows untested.
    record = losses.record if isinstance(losses, Run) else None
    complete = record is not None and len(values) == len(record.y)
    if (
        record
        and complete
        and pd.Series(record.split_numbers).groupby(codes).nunique().max() > 1
    ):
        raise ValueError(
            "This run's folds split some groups, so its losses are not those of new groups. "
            "Run evaluate again with groups=."
        )
    variance = variance_of_mean(pool(values, codes))
    target = "the mean risk of the fold models on new groups"
    return symmetric(values.mean(), variance, level, target, "cluster-robust", df=codes.max())


def hac(
    losses: Values, *, lags: int | None = None, times: Any = None, level: float = 0.95
) -> Interval:
    """The Newey–West (1987) interval, for the losses of a walk-forward run.

    It adds the first `lags` autocovariances of the `T` losses to their variance, with weights
    that fall linearly. The default is ``⌈T^(1/3)⌉``; for forecasts `h` steps ahead, use at
    least ``h − 1``. The losses must be in time order, unless `times` gives a time for each loss
    or, given a Run, for each row of its data. Losses that share a time are pooled, and lags
    count distinct times. It is too narrow for few, persistent or drifting losses.

    >>> hac([1, 1, 2, 4, 5, 4, 2, 1])
    2.5, 95% interval 1.196 to 3.804 (Newey–West, 2 lags)
    Target: the expected loss of the forecasting scheme over the period tested.
    """
    ranks = time_ranks(losses, times)
    series = pool(losses_of("losses", losses), ranks)
    lags = read_lags(lags, len(series))
    target = "the expected loss of the forecasting scheme over the period tested"
    method = f"Newey–West, {lags} lag{'s' * (lags != 1)}"
    return symmetric(series.mean(), newey_west(series, lags), level, target, method)
