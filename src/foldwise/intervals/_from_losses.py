"""Intervals from the held-out loss of each row."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise._engine.record import Record
from foldwise._engine.run import Run, Values
from foldwise._inference.blocks import block_scores
from foldwise._inference.interval import Interval, t_interval
from foldwise._inference.means import (
    cluster_variance,
    newey_west_variance,
    wald_variance,
    within_fold_variance,
)
from foldwise._input.arguments import Positions, confidence
from foldwise.intervals._reading import (
    read_codes,
    read_groups,
    read_lags,
    read_losses,
    read_time_ranks,
)

_DEPENDENT_ROWS = (
    "This run had groups, times or places, but the Wald interval treats its rows as "
    "independent. Use intervals.cluster for groups or places, or intervals.hac for times."
)


def wald(losses: Values, *, folds: Any = None, level: float = 0.95) -> Interval:
    """Give the interval ``mean ± z · √(v/n)`` of Bayle, Bayle, Janson and Mackey (2020).

    `v` is the variance of the `n` losses of one run, with divisor `n`. The interval is too
    narrow for unstable learners, skewed losses, dependent rows, and several repeats strung
    together.

    Parameters
    ----------
    losses : array_like or Run
        The held-out loss of each row, from one run.
    folds : array_like, optional
        The fold of each loss or, given a Run, of each row of its data. With these, `v` is
        instead the mean of the folds' sample variances.
    level : float, default 0.95
        The interval's nominal coverage.

    Returns
    -------
    Interval
        An interval for the mean risk of the fold models.

    Raises
    ------
    ValueError
        If a loss is missing, a row has several, or one of the `folds` has only one row.

    References
    ----------
    Bayle, P., Bayle, A., Janson, L. and Mackey, L. (2020). Cross-validation confidence
    intervals for test error. *Advances in Neural Information Processing Systems*, 33,
    16339–16350.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.intervals.wald([0, 1, 0, 0, 1, 0, 0, 0, 1, 0])
    0.3, 95% interval 0.01597 to 0.584 (Wald)
    Estimand: the mean risk of the fold models.
    """
    values = read_losses("losses", losses)
    if folds is None:
        variance = wald_variance(values)
        method = "Wald"
    else:
        codes = read_codes("folds", folds, losses)
        if np.bincount(codes).min() < 2:
            raise ValueError("A fold has only one row, and so no variance. Leave folds out.")
        variance = within_fold_variance(values, codes)
        method = "Wald, within folds"
    dependent = isinstance(losses, Run) and losses.record.has_structure
    return t_interval(values.mean(), variance, confidence(level)).labelled(
        target="the mean risk of the fold models",
        method=method,
        note=_DEPENDENT_ROWS if dependent else "",
    )


def cluster(losses: Values, groups: Any, *, level: float = 0.95) -> Interval:
    """Give the cluster-robust interval, for the losses of one run that held out whole groups.

    Following Liang and Zeger (1986), ``se² = G/(G − 1) · Σ T_g² / n²``, with ``G − 1`` degrees
    of freedom. `T_g` is the sum of group g's deviations from the mean loss, in `G` groups. It
    is too narrow for flexible learners and for few or unequal groups, and cannot repair folds
    that split groups.

    Parameters
    ----------
    losses : array_like or Run
        The held-out loss of each row, from one run.
    groups : array_like
        The group of each loss or, given a Run, of each row of its data.
    level : float, default 0.95
        The interval's nominal coverage.

    Returns
    -------
    Interval
        An interval for the mean risk of the fold models on new groups.

    Raises
    ------
    ValueError
        If a loss or group is missing, a row has several losses, there is only one group, or a
        Run's folds split a group.

    References
    ----------
    Liang, K.-Y. and Zeger, S. L. (1986). Longitudinal data analysis using generalized linear
    models. *Biometrika*, 73, 13–22.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.intervals.cluster([1, 2, 3, 7, 9, 2], groups=list("aaabbc"), level=0.5)
    4, 50% interval 2.3 to 5.7 (cluster-robust)
    Estimand: the mean risk of the fold models on new groups.
    """
    values = read_losses("losses", losses)
    codes = read_groups(groups, losses)
    if isinstance(losses, Run) and _splits_groups(losses.record, codes):
        raise ValueError(
            "This run's folds split some groups, so its losses are not those of new groups. "
            "Run evaluate again with groups=."
        )
    interval = t_interval(values.mean(), cluster_variance(values, codes), confidence(level))
    return interval.labelled(
        target="the mean risk of the fold models on new groups", method="cluster-robust"
    )


def _splits_groups(record: Record, groups: Positions) -> bool:
    # A forward run tests a group in several periods, but then leaves its first rows untested.
    if len(record.tested) != len(record.y):
        return False
    folds_per_group = pd.Series(record.split_numbers).groupby(groups).nunique()
    return bool(folds_per_group.max() > 1)


def hac(
    losses: Values, *, lags: int | None = None, times: Any = None, level: float = 0.95
) -> Interval:
    """Give the Newey–West (1987) interval, for the losses of a walk-forward run.

    It adds the first `lags` autocovariances of the `T` losses to their variance, with weights
    that fall linearly. It is too narrow for few, persistent or drifting losses.

    Parameters
    ----------
    losses : array_like or Run
        The held-out loss of each row. They must be in time order, unless `times` is given.
    lags : int, optional
        The number of autocovariances, counted in distinct times. The default is ``⌈T^(1/3)⌉``.
        For forecasts `h` steps ahead, use at least ``h − 1``.
    times : array_like, optional
        The time of each loss or, for a Run, of each row of its data. A Run needs them. Losses
        that share a time are pooled.
    level : float, default 0.95
        The interval's nominal coverage.

    Returns
    -------
    Interval
        An interval for the expected loss of the forecasting scheme over the period tested.

    Raises
    ------
    ValueError
        If a loss or time is missing, there are too few times for the `lags`, or a Run's folds
        mix the times.

    References
    ----------
    Newey, W. K. and West, K. D. (1987). A simple, positive semi-definite, heteroskedasticity
    and autocorrelation consistent covariance matrix. *Econometrica*, 55, 703–708.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.intervals.hac([1, 1, 2, 4, 5, 4, 2, 1])
    2.5, 95% interval 1.196 to 3.804 (Newey–West, 2 lags)
    Estimand: the expected loss of the forecasting scheme over the period tested.
    """
    ranks = read_time_ranks(times, losses)
    series = block_scores(read_losses("losses", losses), ranks)
    lags = read_lags(lags, len(series))
    interval = t_interval(series.mean(), newey_west_variance(series, lags), confidence(level))
    return interval.labelled(
        target="the expected loss of the forecasting scheme over the period tested",
        method="Newey–West, 1 lag" if lags == 1 else f"Newey–West, {lags} lags",
    )
