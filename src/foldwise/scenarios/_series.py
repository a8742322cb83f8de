"""Worlds of rows in order of time: stationary series, and those whose slope changes."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike
from scipy import linalg, signal
from scipy.special import ndtri

from foldwise._input.arguments import Floats, Seed, non_negative, numbers
from foldwise.scenarios._independent import INTEGRATION_ROWS, GaussianLinear, linear_parts
from foldwise.scenarios._sample import Sample, Scenario, integration_stream, mean_squared_gap


@dataclass(frozen=True, kw_only=True)
class Autoregression(Scenario):
    """``y_t = φ_1 y_{t−1} + φ_2 y_{t−2} + … + ε_t``, to be predicted one step ahead.

    The φ are the `coefficients`, which must give a stationary series. The features are the last
    `lags` values, most recent first. With too few lags, a model's errors are autocorrelated.

    >>> data = Autoregression(n=50, coefficients=(0.5, 0.3), lags=2).draw(0)
    >>> bool(np.all(data.X[1:, 0] == data.y[:-1]))
    True
    """

    n: int = 200
    coefficients: tuple[float, ...] = (0.8,)
    lags: int = 1
    noise: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        phi = numbers("coefficients", self.coefficients)
        if np.abs(np.roots([1, *-phi])).max() >= 1 - 1e-9:
            raise ValueError(f"coefficients={self.coefficients!r} give no stationary series.")

    def _state(self) -> tuple[Floats, Floats]:
        """The coefficients, padded to at least `lags`, and the past values' covariance."""
        phi = np.pad(self.coefficients, (0, max(0, self.lags - len(self.coefficients))))
        step = np.vstack([phi, np.eye(len(phi))[:-1]])
        shock = np.diag(np.eye(len(phi))[0]) * self.noise**2
        return phi, linalg.solve_discrete_lyapunov(step, shock)

    def draw(self, rng: Seed = None) -> Sample:
        """Draw `n` consecutive rows, starting from the stationary distribution."""
        generator = np.random.default_rng(rng)
        phi, covariance = self._state()
        past = self._past(generator, covariance, 1)[0]
        shocks, recursion = generator.normal(0, self.noise, self.n), ([1], [1, *-phi])
        y, _ = signal.lfilter(*recursion, shocks, zi=signal.lfiltic(*recursion, past))
        series = np.concatenate([past[: self.lags][::-1], y[:-1]])
        X = sliding_window_view(series, self.lags)[:, ::-1].copy()
        return Sample(X=X, y=y, times=np.arange(1, self.n + 1))

    def _past(self, rng: np.random.Generator, covariance: Floats, size: int) -> Floats:
        # Unlike an eigendecomposition, a Cholesky factor has the same signs on every machine.
        root = np.linalg.cholesky(covariance) if self.noise else covariance
        return rng.standard_normal((size, len(covariance))) @ root.T

    def risk(self, model: Any) -> float:
        """The one-step mean squared error of a fitted model, far in the series' future.

        It is exact for linear models, and otherwise averaged over 100,000 fixed histories.
        """
        phi, covariance = self._state()
        if parts := linear_parts(model, self.lags):
            errors = phi - np.pad(parts[1], (0, len(phi) - self.lags))
            return float(self.noise**2 + parts[0] ** 2 + errors @ covariance @ errors)
        past = self._past(integration_stream(), covariance, INTEGRATION_ROWS)
        return self.noise**2 + mean_squared_gap(model, past[:, : self.lags], past @ phi)


@dataclass(frozen=True, kw_only=True)
class PersistentSeries(GaussianLinear):
    """`GaussianLinear`, with features and noise that each resemble their previous value.

    `feature_memory` and `noise_memory` are the correlations between consecutive rows. Any one
    row is distributed as in `GaussianLinear`, with the same `n`, `p`, `signal` and `noise`. So
    `risk` is the risk on rows far enough from the training rows to be independent of them.

    >>> PersistentSeries(n=300, p=3, feature_memory=0.9, noise_memory=0.5).draw(0)
    Sample(300 rows)
    """

    feature_memory: float = 0.9
    noise_memory: float = 0.9

    def draw(self, rng: Seed = None) -> Sample:
        """Draw `n` consecutive rows, starting from the stationary distribution."""
        shocks = np.random.default_rng(rng).standard_normal((self.n, self.p + 1))
        X = _remember(shocks[:, 1:], self.feature_memory)
        y = X @ self.coefficients + self.noise * _remember(shocks[:, 0], self.noise_memory)
        return Sample(X=X, y=y, times=np.arange(1, self.n + 1))


def _remember(shocks: Floats, memory: float) -> Floats:
    scaled = np.concatenate([shocks[:1], shocks[1:] * (1 - memory**2) ** 0.5])
    return np.asarray(signal.lfilter([1], [1, -memory], scaled, axis=0))


@dataclass(frozen=True, kw_only=True)
class _ChangingSlope(Scenario, ABC):
    n: int = 2000
    noise: float = 1.0
    with_time: bool = False

    @abstractmethod
    def slope(self, times: ArrayLike) -> Floats:
        """The true slope at each of the `times`."""

    def _noise(self, times: Floats) -> Floats:
        return np.full(len(times), self.noise, dtype=float)

    def draw(self, rng: Seed = None) -> Sample:
        """Draw one row at each of the times 1 to `n`."""
        x, errors = np.random.default_rng(rng).standard_normal((2, self.n))
        times = np.arange(1, self.n + 1)
        y = self.slope(times) * x + self._noise(times.astype(float)) * errors
        return Sample(X=np.c_[x, times] if self.with_time else x[:, None], y=y, times=times)

    def risk(self, model: Any, *, times: ArrayLike) -> float:
        """The mean squared error of a fitted model on new rows at `times`, even beyond `n`.

        It is exact for a model linear in `x`, and otherwise averages over normal quantiles.
        """
        when = numbers("times", times)
        slopes, nodes = self.slope(when), 100 if self.with_time else 4000
        x = ndtri((np.arange(nodes) + 0.5) / nodes)
        x /= x.std()
        X = np.c_[np.tile(x, len(when)), when.repeat(nodes)] if self.with_time else x[:, None]
        predictions = np.reshape(model.predict(X), (-1, nodes))
        squares = (predictions**2).mean(axis=1)
        gaps = slopes**2 - 2 * slopes * (predictions @ x) / nodes + squares
        return float(np.mean(gaps + self._noise(when) ** 2))


@dataclass(frozen=True, kw_only=True)
class RegimeShift(_ChangingSlope):
    """``y = slope × x + ε``, where the slope is `before` up to time `change`, then `after`.

    `x` is standard normal, and `ε` is normal with SD `noise`. `with_time` adds the time to `X`.

    >>> RegimeShift().slope([1000, 1001]).tolist()
    [2.0, -2.0]
    """

    change: int = 1000
    before: float = 2.0
    after: float = -2.0

    def slope(self, times: ArrayLike) -> Floats:
        """The true slope at each of the `times`."""
        return np.where(numbers("times", times) <= self.change, self.before, self.after) * 1.0


@dataclass(frozen=True, kw_only=True)
class Drift(_ChangingSlope):
    """``y = slope × x + ε``, where the slope moves steadily from `start` at 0 to `end` at `n`.

    `x`, `ε` and `with_time` are as in `RegimeShift`. Given a `final_noise`, the SD of `ε` moves
    steadily from `noise` to reach it at time `n`, and stays there.

    >>> Drift().slope([0, 1000, 2000]).tolist()
    [2.0, 1.25, 0.5]
    """

    start: float = 2.0
    end: float = 0.5
    final_noise: float | None = None

    def slope(self, times: ArrayLike) -> Floats:
        """The true slope at each of the `times`."""
        return self.start + (self.end - self.start) * numbers("times", times) / self.n

    def _noise(self, times: Floats) -> Floats:
        final = self.noise if self.final_noise is None else self.final_noise
        ends = [self.noise, non_negative("final_noise", final)]
        return np.asarray(np.interp(times, [0, self.n], ends))
