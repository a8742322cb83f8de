"""The book's closed forms. Nothing here fits a model."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldwise._input.arguments import Floats, Seed, count, non_negative, numbers

__all__ = [
    "LossCovariances",
    "ScoreModel",
    "fold_quotient",
    "least_squares_risk",
    "optimism",
    "training_mean_correlation",
    "training_mean_covariances",
]


@dataclass(frozen=True)
class ScoreModel:
    """Repetition scores ``S_r = A + ε_r``, with `A` and every `ε_r` independent.

    `A` stands for the data set: it is drawn once, and serves all repetitions. `ε_r` stands for
    the partition, and is drawn afresh for each.

    Parameters
    ----------
    shared : sequence of float
        The values that `A` can take.
    noise : sequence of float
        The values that `ε_r` can take.
    shared_probs : sequence of float, optional
        The probabilities of the `shared` values. By default they are equally likely.
    noise_probs : sequence of float, optional
        The probabilities of the `noise` values. By default they are equally likely.

    Raises
    ------
    ValueError
        If a value is not finite, or the probabilities do not match the values or sum to 1.

    Examples
    --------
    >>> import foldwise as fw
    >>> model = fw.theory.ScoreModel(shared=[0.2, 0.6], noise=[-0.1, 0.1])
    >>> round(model.covariance, 10), round(model.correlation, 10)
    (0.04, 0.8)
    """

    shared: Sequence[float]
    noise: Sequence[float]
    _: KW_ONLY
    shared_probs: Sequence[float] | None = None
    noise_probs: Sequence[float] | None = None

    def __post_init__(self) -> None:
        shared = numbers("shared", self.shared)
        noise = numbers("noise", self.noise)
        checked = {
            "shared": shared,
            "noise": noise,
            "shared_probs": _probabilities("shared", self.shared_probs, len(shared)),
            "noise_probs": _probabilities("noise", self.noise_probs, len(noise)),
        }
        # Stored as tuples, so that the model can be hashed and cannot be changed.
        for name, values in checked.items():
            object.__setattr__(self, name, tuple(values.tolist()))

    @property
    def mean(self) -> float:
        """The expected score, ``E[S_r]``."""
        shared = np.average(self.shared, weights=self.shared_probs)
        return float(shared + np.average(self.noise, weights=self.noise_probs))

    @property
    def covariance(self) -> float:
        """``Cov(S_1, S_2)``, which equals ``Var A``, the book's ``Var m(D)``."""
        return _variance(self.shared, self.shared_probs)

    @property
    def partition_variance(self) -> float:
        """``Var ε``, the book's ``v(D)``: the variance of a score given the data."""
        return _variance(self.noise, self.noise_probs)

    @property
    def variance(self) -> float:
        """The variance of one score, over data sets and partitions."""
        return self.covariance + self.partition_variance

    @property
    def correlation(self) -> float:
        """The correlation of two different repetitions' scores."""
        if self.variance == 0:
            raise ValueError("The score is constant, so it has no correlation.")
        return self.covariance / self.variance

    def sd_of_mean(self, repeats: int) -> float:
        """The SD of the average score, over data sets and partitions.

        Parameters
        ----------
        repeats : int
            The number of repetitions that are averaged.

        Returns
        -------
        float
            ``√(Var A + Var ε / repeats)``.

        Raises
        ------
        ValueError
            If `repeats` is not a positive integer.

        Examples
        --------
        >>> import foldwise as fw
        >>> model = fw.theory.ScoreModel(shared=[0.2, 0.6], noise=[-0.1, 0.1])
        >>> round(model.sd_of_mean(25), 3)
        0.201
        """
        return math.sqrt(self.covariance + self.partition_se(repeats) ** 2)

    def partition_se(self, repeats: int) -> float:
        """The SD of the average score, when the data set is held fixed.

        Parameters
        ----------
        repeats : int
            The number of repetitions that are averaged.

        Returns
        -------
        float
            ``√(Var ε / repeats)``.

        Raises
        ------
        ValueError
            If `repeats` is not a positive integer.

        Examples
        --------
        >>> import foldwise as fw
        >>> model = fw.theory.ScoreModel(shared=[0.2, 0.6], noise=[-0.1, 0.1])
        >>> round(model.partition_se(25), 3)
        0.02
        """
        return math.sqrt(self.partition_variance / count("repeats", repeats))

    def outcomes(self) -> pd.DataFrame:
        """List every outcome of two repetitions.

        Returns
        -------
        pandas.DataFrame
            The columns are `A`, `noise_1`, `noise_2`, `S_1`, `S_2` and `probability`.

        Examples
        --------
        >>> import foldwise as fw
        >>> model = fw.theory.ScoreModel(shared=[0.2, 0.6], noise=[-0.1, 0.1])
        >>> model.outcomes().shape
        (8, 6)
        """
        values = itertools.product(self.shared, self.noise, self.noise)
        table = pd.DataFrame(values, columns=["A", "noise_1", "noise_2"])
        table["S_1"] = table.A + table.noise_1
        table["S_2"] = table.A + table.noise_2
        of_shared = np.asarray(self.shared_probs)
        of_noise = np.asarray(self.noise_probs)
        table["probability"] = np.einsum("i,j,k->ijk", of_shared, of_noise, of_noise).ravel()
        return table

    def simulate(self, n: int, *, repeats: int, rng: Seed = None) -> Floats:
        """Draw scores from the model.

        Parameters
        ----------
        n : int
            The number of data sets.
        repeats : int
            The number of repetitions on each.
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        numpy.ndarray of shape (n, repeats)
            The scores.

        Raises
        ------
        ValueError
            If `n` or `repeats` is not a positive integer.

        Examples
        --------
        >>> import foldwise as fw
        >>> model = fw.theory.ScoreModel(shared=[0.2, 0.6], noise=[-0.1, 0.1])
        >>> model.simulate(100, repeats=3, rng=0).shape
        (100, 3)
        """
        generator = np.random.default_rng(rng)
        size = (count("n", n), count("repeats", repeats))
        shared = generator.choice(self.shared, size=(n, 1), p=self.shared_probs)
        noise = generator.choice(self.noise, size=size, p=self.noise_probs)
        return np.asarray(shared + noise, dtype=float)


def _probabilities(name: str, given: ArrayLike | None, size: int) -> Floats:
    if given is None:
        return np.full(size, 1 / size)
    probs = numbers(f"{name}_probs", given)
    if len(probs) != size or probs.min() < 0 or not math.isclose(probs.sum(), 1):
        raise ValueError(
            f"{name}_probs needs one entry for each of the {size} values of {name}, and they "
            f"must be non-negative and sum to 1; got {probs.tolist()}."
        )
    return probs


def _variance(values: Sequence[float], probs: Sequence[float] | None) -> float:
    # Measuring from the likeliest value makes the variance of a constant exactly zero.
    shifted = np.asarray(values) - values[int(np.argmax(np.asarray(probs)))]
    centred = shifted - np.average(shifted, weights=probs)
    return float(np.average(centred**2, weights=probs))


def fold_quotient(scores: ArrayLike) -> float:
    """The sample SD of one run's `K` fold scores, divided by ``√K``.

    On average, its square falls short of the true variance of their mean by their covariance.

    Parameters
    ----------
    scores : array-like
        A flat list, or the ``fold_scores`` of a run with one repeat.

    Returns
    -------
    float
        The quotient, which is often quoted as a standard error.

    Raises
    ------
    ValueError
        If there are several repeats, fewer than two scores, or one that is not finite.

    References
    ----------
    Bengio, Y., and Grandvalet, Y. (2004). No unbiased estimator of the variance of K-fold
    cross-validation. *Journal of Machine Learning Research*, 5, 1089–1105.

    Examples
    --------
    >>> import foldwise as fw
    >>> round(fw.theory.fold_quotient([0.20, 0.25, 0.30, 0.35, 0.40]), 4)
    0.0354
    """
    table = np.asarray(scores, dtype=object)
    if table.ndim == 2 and len(table) != 1:
        raise ValueError(
            f"scores has shape {table.shape}, which reads as {len(table)} repeats. Pooling "
            "repeats would shrink the quotient with no new data; pass one, as scores[0]."
        )
    values = numbers("scores", table[0] if table.ndim == 2 else table, minimum=2)
    return float(values.std(ddof=1) / math.sqrt(len(values)))


def least_squares_risk(n_train: int, *, p: int, noise: float = 1.0) -> float:
    """The expected MSE of least squares with an intercept, on Gaussian data.

    For jointly Gaussian features and a linear truth, it is ``noise² (1 + 1/n_train) (n_train −
    2) / (n_train − p − 2)``.

    Parameters
    ----------
    n_train : int
        The number of training rows.
    p : int
        The number of features. With none, the learner is the training mean.
    noise : float, default 1.0
        The SD of the noise.

    Returns
    -------
    float
        The risk, averaged over training sets.

    Raises
    ------
    ValueError
        If there are features and ``n_train ≤ p + 2``, when no finite value exists, or if an
        argument is negative.

    Examples
    --------
    >>> import foldwise as fw
    >>> round(fw.theory.least_squares_risk(80, p=5), 4)
    1.0818
    """
    p = count("p", p, minimum=0)
    n_train = count(f"n_train (with p={p})", n_train, minimum=p + 3 if p else 1)
    slopes = p / (n_train - p - 2) if p else 0.0
    return non_negative("noise", noise) ** 2 * (1 + 1 / n_train) * (1 + slopes)


def optimism(naive: Any, proper: Any) -> Any:
    """The share of the proper estimate by which a naive one flatters the model.

    The book uses it on the RMSE scale.

    Parameters
    ----------
    naive : float or array or Series
        The error by random cross-validation.
    proper : float or array or Series
        The error by the split that matches the question.

    Returns
    -------
    float or array or Series
        ``(proper − naive) / proper``.

    Raises
    ------
    ValueError
        If `proper` is not positive.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.theory.optimism(naive=3.0, proper=4.0)
    0.25
    """
    if not np.all(np.asarray(proper) > 0):
        raise ValueError(
            f"proper must be a positive error; got {np.min(proper)}. Flip the sign of "
            "scikit-learn's neg_ scores first."
        )
    return (proper - naive) / proper


def _fold_size(n: int, folds: int) -> int:
    size, left_over = divmod(count("n", n, minimum=2), count("folds", folds, minimum=2))
    if left_over:
        raise ValueError(f"The formula needs equal folds: folds={folds} must divide n={n}.")
    return size


def training_mean_correlation(n: int, *, folds: int) -> float:
    """The correlation of two repetition scores when the training mean predicts normal data.

    With ``c = (K/(K−1))²`` it is ``(n − K + c(K−1))² / ((n − 1)(n − K + c²(K−1)))``, under
    squared loss.

    Parameters
    ----------
    n : int
        The number of rows.
    folds : int
        The number of equal folds, K.

    Returns
    -------
    float
        The correlation, over data sets and partitions.

    Raises
    ------
    ValueError
        If `folds` is under two, or does not divide `n`.

    Examples
    --------
    >>> import foldwise as fw
    >>> round(fw.theory.training_mean_correlation(20, folds=5), 4)
    0.9597
    """
    within = folds * (_fold_size(n, folds) - 1)
    between = folds - 1
    c = (folds / between) ** 2
    return (within + c * between) ** 2 / ((n - 1) * (within + c**2 * between))


@dataclass(frozen=True)
class LossCovariances:
    """The three numbers that fill the covariance matrix of one run's held-out losses.

    Parameters
    ----------
    same_row : float
        The variance of one loss.
    same_fold : float
        The covariance of two losses in one fold, ω.
    across_folds : float
        The covariance of two losses in different folds, γ.

    References
    ----------
    Bengio, Y., and Grandvalet, Y. (2004). No unbiased estimator of the variance of K-fold
    cross-validation. *Journal of Machine Learning Research*, 5, 1089–1105.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.theory.training_mean_covariances(4, folds=2).across_folds
    2.0
    """

    same_row: float
    same_fold: float
    across_folds: float


def training_mean_covariances(n: int, *, folds: int) -> LossCovariances:
    """The covariances of squared losses when the training mean predicts standard normal data.

    Parameters
    ----------
    n : int
        The number of rows.
    folds : int
        The number of equal folds, K.

    Returns
    -------
    LossCovariances
        The variance of a loss, and the covariances within and across folds.

    Raises
    ------
    ValueError
        If `folds` is under two, or does not divide `n`.

    References
    ----------
    Bengio, Y., and Grandvalet, Y. (2004). No unbiased estimator of the variance of K-fold
    cross-validation. *Journal of Machine Learning Research*, 5, 1089–1105.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.theory.training_mean_covariances(4, folds=2)
    LossCovariances(same_row=4.5, same_fold=0.5, across_folds=2.0)
    """
    n_train = n - _fold_size(n, folds)
    return LossCovariances(
        same_row=2 * (1 + 1 / n_train) ** 2,
        same_fold=2 / n_train**2,
        across_folds=2 * n**2 / n_train**4,
    )
