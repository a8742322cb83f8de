"""Worlds of rows in order of time: stationary series, and those whose slope changes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy import linalg, signal
from scipy.special import ndtri

from foldwise._input.arguments import Floats, Seed, count, non_negative, numbers, real
from foldwise.scenarios._independent import GaussianLinear
from foldwise.scenarios._risk import (
    INTEGRATION_ROWS,
    integration_stream,
    line_of,
    mean_squared_gap,
)
from foldwise.scenarios._sample import Sample


@dataclass(frozen=True, kw_only=True)
class Autoregression:
    """``y_t = φ_1 y_{t−1} + φ_2 y_{t−2} + … + ε_t``, to be predicted one step ahead.

    Parameters
    ----------
    n : int, default 200
        The number of rows in a data set.
    coefficients : tuple of float, default (0.8,)
        The φ, which must give a stationary series.
    lags : int, default 1
        The number of past values that are features, the most recent first. With too few, a
        model's errors are autocorrelated.
    noise : float, default 1.0
        The SD of the normal noise, `ε`.

    Raises
    ------
    ValueError
        If a count or the SD is out of range, or the series would not be stationary.

    Examples
    --------
    >>> import foldwise as fw
    >>> data = fw.scenarios.Autoregression(n=50, coefficients=(0.5, 0.3), lags=2).draw(0)
    >>> bool((data.X[1:, 0] == data.y[:-1]).all())
    True
    """

    n: int = 200
    coefficients: tuple[float, ...] = (0.8,)
    lags: int = 1
    noise: float = 1.0

    def __post_init__(self) -> None:
        count("n", self.n)
        count("lags", self.lags)
        non_negative("noise", self.noise)
        phi = numbers("coefficients", self.coefficients)
        if np.abs(np.roots([1, *-phi])).max() >= 1 - 1e-9:
            raise ValueError(f"coefficients={self.coefficients!r} give no stationary series.")

    def _phi_and_covariance(self) -> tuple[Floats, Floats]:
        """The coefficients, padded to at least `lags`, and the past values' covariance."""
        phi = np.pad(self.coefficients, (0, max(0, self.lags - len(self.coefficients))))
        step = np.vstack([phi, np.eye(len(phi))[:-1]])
        shock = np.diag(np.eye(len(phi))[0]) * self.noise**2
        return phi, linalg.solve_discrete_lyapunov(step, shock)

    def draw(self, rng: Seed = None) -> Sample:
        """Draw `n` consecutive rows, starting from the stationary distribution.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        Sample
            `X` and `y`, with the `times` 1 to `n`.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.Autoregression().draw(0)
        Sample(200 rows)
        """
        generator = np.random.default_rng(rng)
        phi, covariance = self._phi_and_covariance()
        past = self._draw_pasts(generator, covariance, 1)[0]
        shocks = generator.normal(0, self.noise, self.n)
        lag_polynomial = [1, *-phi]
        start = signal.lfiltic([1], lag_polynomial, past)
        y, _ = signal.lfilter([1], lag_polynomial, shocks, zi=start)
        series = np.concatenate([past[: self.lags][::-1], y[:-1]])
        X = sliding_window_view(series, self.lags)[:, ::-1].copy()
        return Sample(X=X, y=y, times=np.arange(1, self.n + 1))

    def _draw_pasts(self, rng: np.random.Generator, covariance: Floats, size: int) -> Floats:
        # Unlike an eigendecomposition, a Cholesky factor has the same signs on every machine.
        root = np.linalg.cholesky(covariance) if self.noise else covariance
        return rng.standard_normal((size, len(covariance))) @ root.T

    def risk(self, model: Any) -> float:
        """The one-step mean squared error of a fitted model, far in the series' future.

        It is exact for linear models, and otherwise averaged over 100,000 fixed histories.

        Parameters
        ----------
        model : scikit-learn estimator
            A fitted model.

        Returns
        -------
        float
            The mean squared error.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.linear_model import LinearRegression
        >>> world = fw.scenarios.Autoregression()
        >>> data = world.draw(0)
        >>> model = LinearRegression().fit(data.X, data.y)
        >>> round(world.risk(model), 2)
        1.0
        """
        phi, covariance = self._phi_and_covariance()
        line = line_of(model, self.lags)
        if line is not None:
            errors = phi - np.pad(line.slopes, (0, len(phi) - self.lags))
            return float(self.noise**2 + line.intercept**2 + errors @ covariance @ errors)
        past = self._draw_pasts(integration_stream(), covariance, INTEGRATION_ROWS)
        return self.noise**2 + mean_squared_gap(model, past[:, : self.lags], past @ phi)


@dataclass(frozen=True, kw_only=True)
class PersistentSeries(GaussianLinear):
    """`GaussianLinear`, with features and noise that each resemble their previous value.

    Any one row is distributed as in `GaussianLinear`. So `risk` is the risk on rows far enough
    from the training rows to be independent of them.

    Parameters
    ----------
    n : int, default 100
        The number of rows in a data set.
    p : int, default 5
        The number of features.
    signal : float, default 1.0
        The SD of ``x·β``. The features share it equally.
    noise : float, default 1.0
        The SD of the normal noise, `ε`.
    feature_memory : float, default 0.9
        The correlation between consecutive values of a feature.
    noise_memory : float, default 0.9
        The correlation between consecutive values of the noise.

    Raises
    ------
    ValueError
        If a count or an SD is out of range, or a memory is not strictly between −1 and 1.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.scenarios.PersistentSeries(n=300, p=3, feature_memory=0.9, noise_memory=0.5).draw(0)
    Sample(300 rows)
    """

    feature_memory: float = 0.9
    noise_memory: float = 0.9

    def __post_init__(self) -> None:
        super().__post_init__()
        must = "lie between −1 and 1"
        real("feature_memory", self.feature_memory, must, lambda x: -1 < x < 1)
        real("noise_memory", self.noise_memory, must, lambda x: -1 < x < 1)

    def draw(self, rng: Seed = None) -> Sample:
        """Draw `n` consecutive rows, starting from the stationary distribution.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        Sample
            `X` and `y`, with the `times` 1 to `n`.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.PersistentSeries().draw(0)
        Sample(100 rows)
        """
        shocks = np.random.default_rng(rng).standard_normal((self.n, self.p + 1))
        X = _autocorrelate(shocks[:, 1:], self.feature_memory)
        y = X @ self.coefficients + self.noise * _autocorrelate(shocks[:, 0], self.noise_memory)
        return Sample(X=X, y=y, times=np.arange(1, self.n + 1))


def _autocorrelate(shocks: Floats, memory: float) -> Floats:
    """Turn independent standard normal rows into a stationary AR(1) series of variance one."""
    scaled = np.concatenate([shocks[:1], shocks[1:] * (1 - memory**2) ** 0.5])
    return np.asarray(signal.lfilter([1], [1, -memory], scaled, axis=0))


@dataclass(frozen=True, kw_only=True)
class _ChangingSlope(ABC):
    """``y = slope × x + ε``, with one row at each time, and a slope that depends on it."""

    n: int = 2000
    noise: float = 1.0
    with_time: bool = False

    def __post_init__(self) -> None:
        count("n", self.n)
        non_negative("noise", self.noise)

    @abstractmethod
    def slope(self, times: ArrayLike) -> Floats:
        """The true slope at each of the `times`."""

    def _noise_sd(self, times: Floats) -> Floats:
        return np.full(len(times), self.noise, dtype=float)

    def draw(self, rng: Seed = None) -> Sample:
        """Draw one row at each of the times 1 to `n`.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        Sample
            `X` and `y`, with the `times` 1 to `n`.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.RegimeShift().draw(0)
        Sample(2000 rows)
        """
        x, errors = np.random.default_rng(rng).standard_normal((2, self.n))
        times = np.arange(1, self.n + 1)
        y = self.slope(times) * x + self._noise_sd(times.astype(float)) * errors
        X = np.column_stack([x, times]) if self.with_time else x[:, None]
        return Sample(X=X, y=y, times=times)

    def risk(self, model: Any, *, times: ArrayLike) -> float:
        """The mean squared error of a fitted model on new rows at given times.

        It is exact for a model linear in `x`, and otherwise averages over normal quantiles.

        Parameters
        ----------
        model : scikit-learn estimator
            A fitted model.
        times : array-like
            The times at which the model meets new rows. They may lie beyond `n`.

        Returns
        -------
        float
            The mean squared error, averaged over the times.

        Raises
        ------
        ValueError
            If `times` is not a flat list of finite numbers.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.linear_model import LinearRegression
        >>> world = fw.scenarios.RegimeShift()
        >>> data = world.draw(0)
        >>> model = LinearRegression().fit(data.X, data.y)
        >>> round(world.risk(model, times=[2001]), 1)
        4.6
        """
        when = numbers("times", times)
        nodes = 100 if self.with_time else 4000
        x = ndtri((np.arange(nodes) + 0.5) / nodes)
        x /= x.std()
        X = x[:, None]
        if self.with_time:
            X = np.column_stack([np.tile(x, len(when)), when.repeat(nodes)])
        predictions = np.reshape(model.predict(X), (-1, nodes))
        # The mean of (slope × x − prediction)², expanded. The mean of x² is one.
        slopes = self.slope(when)
        squares = (predictions**2).mean(axis=1)
        gaps = slopes**2 - 2 * slopes * (predictions @ x) / nodes + squares
        return float(np.mean(gaps + self._noise_sd(when) ** 2))


@dataclass(frozen=True, kw_only=True)
class RegimeShift(_ChangingSlope):
    """``y = slope × x + ε``, where the slope jumps once.

    `x` is standard normal, and `ε` is normal.

    Parameters
    ----------
    n : int, default 2000
        The number of rows, one at each of the times 1 to `n`.
    noise : float, default 1.0
        The SD of `ε`.
    with_time : bool, default False
        Whether `X` has the time as a second column.
    change : int, default 1000
        The last time at which the first slope holds.
    before : float, default 2.0
        The first slope.
    after : float, default -2.0
        The second slope.

    Raises
    ------
    ValueError
        If `n` or `noise` is out of range.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.scenarios.RegimeShift().slope([1000, 1001]).tolist()
    [2.0, -2.0]
    """

    change: int = 1000
    before: float = 2.0
    after: float = -2.0

    def slope(self, times: ArrayLike) -> Floats:
        """The true slope at each of the `times`.

        Parameters
        ----------
        times : array-like
            Any times, even beyond `n`.

        Returns
        -------
        numpy.ndarray
            A slope for each.

        Raises
        ------
        ValueError
            If `times` is not a flat list of finite numbers.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.RegimeShift().slope([1000, 1001]).tolist()
        [2.0, -2.0]
        """
        is_before = numbers("times", times) <= self.change
        return np.where(is_before, self.before, self.after).astype(float)


@dataclass(frozen=True, kw_only=True)
class Drift(_ChangingSlope):
    """``y = slope × x + ε``, where the slope moves steadily.

    `x` is standard normal, and `ε` is normal.

    Parameters
    ----------
    n : int, default 2000
        The number of rows, one at each of the times 1 to `n`.
    noise : float, default 1.0
        The SD of `ε`.
    with_time : bool, default False
        Whether `X` has the time as a second column.
    start : float, default 2.0
        The slope at time 0.
    end : float, default 0.5
        The slope at time `n`. It goes on moving afterwards.
    final_noise : float, optional
        If given, the SD of `ε` moves steadily from `noise` to reach this at time `n`, and stays
        there.

    Raises
    ------
    ValueError
        If `n` or `noise` is out of range.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.scenarios.Drift().slope([0, 1000, 2000]).tolist()
    [2.0, 1.25, 0.5]
    """

    start: float = 2.0
    end: float = 0.5
    final_noise: float | None = None

    def slope(self, times: ArrayLike) -> Floats:
        """The true slope at each of the `times`.

        Parameters
        ----------
        times : array-like
            Any times, even beyond `n`.

        Returns
        -------
        numpy.ndarray
            A slope for each.

        Raises
        ------
        ValueError
            If `times` is not a flat list of finite numbers.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.Drift().slope([0, 1000, 2000]).tolist()
        [2.0, 1.25, 0.5]
        """
        return self.start + (self.end - self.start) * numbers("times", times) / self.n

    def _noise_sd(self, times: Floats) -> Floats:
        final = self.noise if self.final_noise is None else self.final_noise
        ends = [self.noise, non_negative("final_noise", final)]
        return np.asarray(np.interp(times, [0, self.n], ends))
