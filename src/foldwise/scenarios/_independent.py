"""Worlds of independent rows."""

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
from scipy import special
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import _safe_indexing

from foldwise._input.arguments import Floats, Seed, count, non_negative, numbers
from foldwise._input.rows import read_rows
from foldwise.scenarios._risk import (
    INTEGRATION_ROWS,
    Line,
    integration_stream,
    line_of,
    mean_squared_gap,
)
from foldwise.scenarios._sample import Sample

_LOGISTIC_NODES = 20_000


@dataclass(frozen=True, kw_only=True)
class GaussianLinear:
    """Independent rows with standard normal features and ``y = x·β + ε``.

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

    Raises
    ------
    ValueError
        If a count or an SD is out of range.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.scenarios.GaussianLinear(n=80, p=3).draw(0).X.shape
    (80, 3)
    """

    n: int = 100
    p: int = 5
    signal: float = 1.0
    noise: float = 1.0

    def __post_init__(self) -> None:
        count("n", self.n)
        count("p", self.p)
        non_negative("signal", self.signal)
        non_negative("noise", self.noise)

    @property
    def coefficients(self) -> Floats:
        """The true slopes, β."""
        return np.full(self.p, self.signal / math.sqrt(self.p))

    def draw(self, rng: Seed = None) -> Sample:
        """Draw a data set of `n` rows.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        Sample
            The features `X` and the target `y`.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.GaussianLinear().draw(0)
        Sample(100 rows)
        """
        generator = np.random.default_rng(rng)
        X = generator.standard_normal((self.n, self.p))
        errors = generator.normal(0, self.noise, self.n)
        return Sample(X=X, y=X @ self.coefficients + errors)

    def risk(self, model: Any) -> float:
        """The mean squared error of a fitted model on new rows.

        It is exact for constants, least squares, ridge, the lasso and the elastic net.
        Otherwise it is averaged over 100,000 fixed feature rows, and typically good to 1%.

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
        >>> world = fw.scenarios.GaussianLinear()
        >>> data = world.draw(0)
        >>> model = LinearRegression().fit(data.X, data.y)
        >>> round(world.risk(model), 2)
        1.02
        """
        line = line_of(model, self.p)
        if line is not None:
            slope_errors = line.slopes - self.coefficients
            return float(self.noise**2 + line.intercept**2 + slope_errors @ slope_errors)
        X = integration_stream().standard_normal((INTEGRATION_ROWS, self.p))
        return self.noise**2 + mean_squared_gap(model, X, X @ self.coefficients)


@dataclass(frozen=True, eq=False)
class Population:
    """Real rows, treated as a whole population from which data sets are drawn.

    Rows are drawn with replacement. That makes them exactly independent and identically
    distributed, and makes a model's risk exactly its mean loss over the population.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
        The population's features.
    y : array-like of shape (n_rows,)
        Its numeric target.
    n : int, default 100
        The number of rows in a data set.

    Raises
    ------
    ValueError
        If `n` is not a positive integer, a target is missing, or the lengths differ.

    Examples
    --------
    >>> import foldwise as fw
    >>> from sklearn.dummy import DummyRegressor
    >>> world = fw.scenarios.Population([[0]] * 3, [1, 2, 6], n=2)
    >>> always_three = DummyRegressor().fit([[0]], [3])
    >>> round(world.risk(always_three), 3)
    4.667
    """

    X: Any = field(repr=False)
    y: Any = field(repr=False)
    _: KW_ONLY
    n: int = 100

    def __post_init__(self) -> None:
        count("n", self.n)
        rows = read_rows(self.X, self.y, None, numeric=True)
        object.__setattr__(self, "X", rows.X)
        object.__setattr__(self, "y", rows.y)

    def draw(self, rng: Seed = None) -> Sample:
        """Draw a data set of `n` rows.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        Sample
            The features `X` and the target `y`.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.Population([[0]] * 3, [1, 2, 6], n=2).draw(0)
        Sample(2 rows)
        """
        chosen = np.random.default_rng(rng).integers(len(self.y), size=self.n)
        return Sample(X=_safe_indexing(self.X, chosen), y=self.y[chosen])

    def risk(self, model: Any) -> float:
        """The mean squared error of a fitted model over the whole population.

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
        >>> from sklearn.dummy import DummyRegressor
        >>> world = fw.scenarios.Population([[0]] * 3, [1, 2, 6], n=2)
        >>> always_three = DummyRegressor().fit([[0]], [3])
        >>> round(world.risk(always_three), 3)
        4.667
        """
        return mean_squared_gap(model, self.X, self.y)


@dataclass(frozen=True, kw_only=True)
class Logistic:
    """Independent rows with standard normal features, and ``logit P(y = 1) = b + x·β``.

    Parameters
    ----------
    n : int, default 200
        The number of rows in a data set.
    p : int, default 5
        The number of features.
    slopes : tuple of float, default (1.0, 1.0)
        The first entries of β. The other features are irrelevant.
    intercept : float, default 0.0
        The intercept `b`. A negative one makes class 1 rare.

    Raises
    ------
    ValueError
        If a count is not positive, there are more slopes than features, or one is not finite.

    Examples
    --------
    >>> import foldwise as fw
    >>> world = fw.scenarios.Logistic(n=90, p=1000, slopes=(1, 1, 1, 1))
    >>> world.draw(0).X.shape, round(world.bayes_risk, 3)
    ((90, 1000), 0.222)
    """

    n: int = 200
    p: int = 5
    slopes: tuple[float, ...] = (1.0, 1.0)
    intercept: float = 0.0

    def __post_init__(self) -> None:
        slopes = numbers("slopes", self.slopes, minimum=0)
        count("n", self.n)
        count("p", self.p, minimum=max(1, len(slopes)))
        numbers("intercept", [self.intercept])

    @property
    def coefficients(self) -> Floats:
        """The true slopes, β."""
        return np.pad(np.array(self.slopes, dtype=float), (0, self.p - len(self.slopes)))

    @property
    def bayes_risk(self) -> float:
        """The least error rate that any classifier can have."""
        return self._linear_risk(Line(intercept=self.intercept, slopes=self.coefficients))

    def draw(self, rng: Seed = None) -> Sample:
        """Draw a data set of `n` rows, whose classes are 0 and 1.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        Sample
            The features `X` and the classes `y`.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.Logistic().draw(0)
        Sample(200 rows)
        """
        generator = np.random.default_rng(rng)
        X = generator.standard_normal((self.n, self.p))
        is_one = generator.random(self.n) < self._chances(X)
        return Sample(X=X, y=is_one.astype(int))

    def risk(self, model: Any, *, rows: int = 20_000, rng: Seed = None) -> float:
        """The error rate of a fitted classifier on new rows.

        For logistic regression, with or without a standard scaler, it is an integral, good to
        1e-4. Otherwise it is averaged over `rows` random feature rows.

        Parameters
        ----------
        model : scikit-learn classifier
            A fitted model.
        rows : int, default 20000
            The number of rows to average over, where there is no integral.
        rng : int or numpy.random.Generator, optional
            A seed or generator for the rows that are averaged over. By default they are fixed.
            In a study, give one, so that their own error averages out.

        Returns
        -------
        float
            The error rate.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.linear_model import LogisticRegression
        >>> world = fw.scenarios.Logistic()
        >>> data = world.draw(0)
        >>> model = LogisticRegression().fit(data.X, data.y)
        >>> round(world.risk(model), 2)
        0.29
        """
        if _is_linear_classifier(model):
            at_origin_then_unit_vectors = model.decision_function(
                np.eye(self.p + 1, self.p, -1)
            )
            intercept = at_origin_then_unit_vectors[0]
            slopes = at_origin_then_unit_vectors[1:] - intercept
            return self._linear_risk(Line(intercept=intercept, slopes=slopes))
        X = integration_stream(rng).standard_normal((count("rows", rows), self.p))
        return float(np.abs(model.predict(X) - self._chances(X)).mean())

    def _chances(self, X: Floats) -> Floats:
        return np.asarray(special.expit(self.intercept + X @ self.coefficients))

    def _linear_risk(self, score: Line) -> float:
        """Given the true score x·β, the model's score is normal. Average over the former."""
        z = special.ndtri((np.arange(_LOGISTIC_NODES) + 0.5) / _LOGISTIC_NODES)
        signal = math.hypot(*self.slopes)
        # The model's slopes, split into their parts along the true ones and across them.
        along = float(score.slopes @ self.coefficients) / signal if signal else 0.0
        across = math.sqrt(max(0.0, float(score.slopes @ score.slopes) - along**2))
        centre = score.intercept + along * z
        says_one = special.ndtr(centre / across) if across else centre > 0
        is_one = special.expit(self.intercept + signal * z)
        return float(np.mean(is_one * (1 - says_one) + (1 - is_one) * says_one))


def _is_linear_classifier(model: Any) -> bool:
    """Whether it is logistic regression, alone or after standard scalers."""
    steps = [step for _, step in model.steps] if type(model) is Pipeline else [model]
    only_scaled = all(type(step) is StandardScaler for step in steps[:-1])
    return only_scaled and type(steps[-1]) is LogisticRegression
