"""Intervals from one score for each split or repetition."""

import numpy as np

from foldwise._engine.run import Run, Values
from foldwise._inference.interval import Interval, t_interval
from foldwise._inference.means import corrected_variance, student_variance
from foldwise._input.arguments import Size, confidence
from foldwise.intervals._reading import read_scores, read_split_sizes


def partition(repeat_scores: Values, *, level: float = 0.95) -> Interval:
    """Give the Monte Carlo interval for the mean score over all partitions of this data set.

    It is ``mean ± t · s_R/√R``, from one score for each of `R` repetitions, and tells you
    whether you have repeated enough. As an interval for any risk it is far too narrow: it
    shrinks to nothing as `R` grows, while the data stay the same.

    Parameters
    ----------
    repeat_scores : array_like or Run
        The mean score of each repetition, or a Run with several repeats.
    level : float, default 0.95
        The interval's nominal coverage.

    Returns
    -------
    Interval
        An interval for the mean over partitions, which is not a risk.

    Raises
    ------
    ValueError
        If there are fewer than two scores, any is missing, or each repetition has several.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.intervals.partition([1.02, 1.05, 0.99, 1.06])
    1.03, 95% interval 0.9797 to 1.08 (partition interval)
    Estimand: the mean score over partitions of this data set, which is not a risk.
    """
    given = repeat_scores.repeat_scores if isinstance(repeat_scores, Run) else repeat_scores
    scores = read_scores("repeat_scores", given)
    if np.ndim(given) == 2 and np.shape(given)[1] > 1:
        raise ValueError(
            f"repeat_scores has shape {scores.shape}, but needs one score for each repetition. "
            "Pass run.repeat_scores, or the mean of each repetition's folds."
        )
    interval = t_interval(scores.mean(), student_variance(scores), confidence(level))
    return interval.labelled(
        target="the mean score over partitions of this data set, which is not a risk",
        method="partition interval",
    )


def fold_t(scores: Values, *, level: float = 0.95) -> Interval:
    """Give the usual ``mean ± t · s/√K``, from the `K` fold scores of one run.

    It treats the folds as independent. That is nearly right for a stable learner, and too
    narrow for an unstable one or for skewed losses.

    Parameters
    ----------
    scores : array_like or Run
        The score of each fold of one run, as from ``cross_val_score``. A flat list of several
        repeats cannot be recognised, and makes the interval as narrow as you like.
    level : float, default 0.95
        The interval's nominal coverage.

    Returns
    -------
    Interval
        An interval for the expected risk at the folds' training size.

    Raises
    ------
    ValueError
        If there are fewer than two scores, or any is missing. Also for a table of several
        repeats, or a Run that tests a row more than once.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.intervals.fold_t([0.20, 0.25, 0.30, 0.35, 0.40])
    0.3, 95% interval 0.2018 to 0.3982 (fold t)
    Estimand: the expected risk at the folds' training size.
    """
    table = read_scores("scores", scores)
    repeats, folds = table.shape
    if repeats > 1:
        raise ValueError(
            f"scores holds {repeats} repeats of {folds} folds, but fold_t is for "
            "one run: repeats add no data. Use corrected_t, or pass one line of the table."
        )
    if isinstance(scores, Run) and scores.record.most_tests_of_a_row > 1:
        raise ValueError(
            "This run tests some rows more than once, but fold_t is for one run of disjoint "
            "folds. Use corrected_t."
        )
    interval = t_interval(table.mean(), student_variance(table), confidence(level))
    return interval.labelled(
        target="the expected risk at the folds' training size",
        method="fold t",
        note=_note_on_unequal_folds(scores),
    )


def corrected_t(
    scores: Values, *, n_train: Size = None, n_test: Size = None, level: float = 0.95
) -> Interval:
    """Give the corrected resampled t interval of Nadeau and Bengio (2003).

    From the scores of `J` splits, ``se² = (1/J + n_test/n_train) · s²``, with ``J − 1`` degrees
    of freedom. With many splits it is too narrow for unstable learners and skewed losses, and
    with the folds of one run it is usually too wide.

    Parameters
    ----------
    scores : array_like or Run
        The score of each split, as from ``cross_val_score``. The splits may be random holdouts
        or the folds of any number of repeats.
    n_train, n_test : float, optional
        The numbers of training rows and of test rows in a split. Only their ratio matters: for
        `K` folds it is ``K − 1`` to 1. For a Run they default to the mean sizes of its splits.
    level : float, default 0.95
        The interval's nominal coverage.

    Returns
    -------
    Interval
        An interval for the expected risk at the splits' training size.

    Raises
    ------
    ValueError
        If there are fewer than two scores, any is missing, or an array comes without the sizes.

    References
    ----------
    Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. *Machine
    Learning*, 52, 239–281.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.intervals.corrected_t([0.20, 0.25, 0.30, 0.35, 0.40], n_train=80, n_test=20)
    0.3, 95% interval 0.1528 to 0.4472 (corrected t)
    Estimand: the expected risk at the splits' training size.
    """
    table = read_scores("scores", scores)
    n_train, n_test = read_split_sizes(n_train, n_test, scores)
    variance = corrected_variance(table, n_train, n_test)
    interval = t_interval(table.mean(), variance, confidence(level))
    return interval.labelled(
        target="the expected risk at the splits' training size",
        method="corrected t",
        note=_note_on_unequal_folds(scores),
    )


def _note_on_unequal_folds(scores: Values) -> str:
    """A remark if a Run's folds differ by more than a tenth and a row, or else nothing."""
    if not isinstance(scores, Run):
        return ""
    record = scores.record
    rows_per_weight = record.test_sizes.sum() / record.split_weights.sum()
    sizes = record.split_weights * rows_per_weight
    if np.ptp(sizes) <= 1 + sizes.min() / 10:
        return ""
    respect = "size" if record.weights is None else "weight"
    return (
        f"The folds differ in {respect} but count equally here. Pooled over rows, the mean "
        f"loss is {scores.risk:.4g}."
    )
