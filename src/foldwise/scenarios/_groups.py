"""Worlds in which each customer or unit contributes several rows."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldwise._input.arguments import (
    Floats,
    Positions,
    Seed,
    count,
    non_negative,
    numbers,
    one_of,
)
from foldwise.scenarios._risk import (
    integration_stream,
    mean_squared_gap,
)
from foldwise.scenarios._sample import Sample, SampleWithTruth, require_own_sample

# The number of new units that a panel's risk is averaged over.
_NEW_UNITS = 1000


@dataclass(frozen=True, kw_only=True, eq=False)
class _CustomerRows:
    X: Any
    x: Floats
    explained: Floats  # The mean of y, without the intercept α.


@dataclass(frozen=True, kw_only=True, eq=False)
class _PanelTruth:
    traits: Floats  # f1 and f2, for each unit.
    levels: Floats  # δ, for each period.


@dataclass(frozen=True, kw_only=True)
class Clusters:
    """``y = 5 + α + 0.5 f1 + 0.3 f2 + 2x + ε``, with `α`, `f1` and `f2` fixed per customer.

    `X` has the columns `f1`, `f2` and `x`, then any irrelevant features. `x` is standard
    normal, and the intercept `α` is normal and unobserved.

    Parameters
    ----------
    n_groups : int, default 200
        The number of customers.
    size : int, default 10
        The number of rows for each.
    sizes : {"equal", "geometric"}, default "equal"
        With ``"geometric"``, the sizes are random, and their mean is `size`.
    group_sd : float, default 3.0
        The SD of `α`.
    feature_sd : float, default 2.0
        The SD of `f1` and of `f2`.
    noise : float, default 1.0
        The SD of `ε`.
    noise_shape : {"normal", "heavy", "heteroskedastic"}, default "normal"
        Heavy noise has a t distribution with five degrees of freedom. Heteroskedastic noise has
        an SD proportional to ``|x|``.
    row_extras : int, default 0
        The number of irrelevant features that vary by row, like `x`. They follow it in `X`.
    group_extras : int, default 0
        The number of irrelevant features that vary by customer, like `f1`. They come next.
    with_id : bool, default False
        Whether `X` is a DataFrame, with the identifier ``"customer"`` as its last column.

    Raises
    ------
    ValueError
        If a count or an SD is out of range, or an option is unknown.

    Examples
    --------
    >>> import foldwise as fw
    >>> data = fw.scenarios.Clusters(n_groups=2, size=3).draw(0)
    >>> data.X.shape, data.groups.tolist()
    ((6, 3), [0, 0, 0, 1, 1, 1])
    """

    n_groups: int = 200
    size: int = 10
    sizes: Literal["equal", "geometric"] = "equal"
    group_sd: float = 3.0
    feature_sd: float = 2.0
    noise: float = 1.0
    noise_shape: Literal["normal", "heavy", "heteroskedastic"] = "normal"
    row_extras: int = 0
    group_extras: int = 0
    with_id: bool = False

    def __post_init__(self) -> None:
        count("n_groups", self.n_groups)
        count("size", self.size)
        non_negative("group_sd", self.group_sd)
        non_negative("feature_sd", self.feature_sd)
        non_negative("noise", self.noise)
        count("row_extras", self.row_extras, minimum=0)
        count("group_extras", self.group_extras, minimum=0)
        one_of("sizes", self.sizes, ("equal", "geometric"))
        one_of("noise_shape", self.noise_shape, ("normal", "heavy", "heteroskedastic"))

    def draw(self, rng: Seed = None) -> Sample:
        """Draw the customers and their rows, which come sorted by customer.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        Sample
            `X` and `y`, with each row's customer in `groups` and the true intercepts in
            `effects`.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.Clusters().draw(0)
        Sample(2000 rows)
        """
        generator = np.random.default_rng(rng)
        effects = generator.normal(0, self.group_sd, self.n_groups)
        traits = self._draw_traits(generator, self.n_groups)
        sizes: Any = self.size
        if self.sizes == "geometric":
            sizes = generator.geometric(1 / self.size, self.n_groups)
        groups = np.arange(self.n_groups).repeat(sizes)
        rows = self._draw_rows(generator, traits[groups], groups)
        y = rows.explained + effects[groups] + self.noise * self._draw_errors(generator, rows.x)
        return SampleWithTruth(
            X=rows.X, y=y, groups=groups, effects=effects, scenario=self, truth=traits
        )

    def risk(
        self,
        model: Any,
        data: Sample | None = None,
        *,
        customers: Literal["new", "known"],
        rows: int = 4000,
        rng: Seed = None,
    ) -> float:
        """The mean squared error of a fitted model on new rows, of new or known customers.

        The noise, and a new customer's intercept, are accounted for exactly. The rest is
        averaged over random rows.

        Parameters
        ----------
        model : scikit-learn estimator
            A fitted model.
        data : Sample, optional
            The sample that this scenario drew. It is needed for known customers.
        customers : {"new", "known"}
            Whose rows the model meets. Known customers are those of `data`, weighted by their
            numbers of rows.
        rows : int, default 4000
            The number of rows to average over.
        rng : int or numpy.random.Generator, optional
            A seed or generator for the rows that are averaged over. By default they are fixed.
            In a study, give one, so that their own error averages out.

        Returns
        -------
        float
            The mean squared error.

        Raises
        ------
        ValueError
            If `customers` is neither, or known customers lack a sample that this scenario drew.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.linear_model import LinearRegression
        >>> world = fw.scenarios.Clusters()
        >>> data = world.draw(0)
        >>> model = LinearRegression().fit(data.X, data.y)
        >>> round(world.risk(model, customers="new"), 1)
        10.2
        """
        generator = integration_stream(rng)
        rows = count("rows", rows)
        if one_of("customers", customers, ("new", "known")) == "new":
            ids = self.n_groups + np.arange(rows)
            met = self._draw_rows(generator, self._draw_traits(generator, rows), ids)
            return (
                self.noise**2 + self.group_sd**2 + mean_squared_gap(model, met.X, met.explained)
            )
        sample = require_own_sample(self, data)
        traits = sample.truth
        # Evenly spaced rows give each customer its exact share, as nearly as `rows` allows.
        shares = (np.arange(rows) + generator.random()) / rows
        ids = sample.groups[(shares * len(sample.y)).astype(int)]
        met = self._draw_rows(generator, traits[ids], ids)
        return self.noise**2 + mean_squared_gap(
            model, met.X, met.explained + sample.effects[ids]
        )

    def _draw_traits(self, rng: np.random.Generator, customers: int) -> Floats:
        return rng.normal(0, self.feature_sd, (customers, 2 + self.group_extras))

    def _draw_errors(self, rng: np.random.Generator, x: Floats) -> Floats:
        """Noise of variance one."""
        if self.noise_shape == "heavy":
            errors: Floats = rng.standard_t(5, len(x))
            errors *= (3 / 5) ** 0.5
            return errors
        errors = rng.standard_normal(len(x))
        if self.noise_shape == "heteroskedastic":
            errors *= np.abs(x)
        return errors

    def _draw_rows(
        self, rng: np.random.Generator, traits: Floats, ids: Positions
    ) -> _CustomerRows:
        """A row for each of the `ids`, given its customer's `traits`."""
        own = rng.standard_normal((len(ids), 1 + self.row_extras))
        X: Any = np.hstack([traits[:, :2], own, traits[:, 2:]])
        # Not a matrix product: its last bit varies by processor, and can tip a tree's split.
        explained = 5 + 0.5 * traits[:, 0] + 0.3 * traits[:, 1] + 2 * own[:, 0]
        if self.with_id:
            names = ["f1", "f2", "x", *(f"extra_{j}" for j in range(1, X.shape[1] - 2))]
            X = pd.DataFrame(X, columns=names).assign(customer=ids)
        return _CustomerRows(X=X, x=own[:, 0], explained=explained)


@dataclass(frozen=True, kw_only=True)
class Panel:
    """``y = α + f1 + 0.5 f2 + δ_t + ε``, for the same units in each of the periods 1, 2, ….

    The unobserved intercept `α`, and the standard normal traits `f1` and `f2`, belong to the
    unit. The level `δ_t` is common to all units, and starts from zero. `X` has the columns
    `f1`, `f2` and the period.

    Parameters
    ----------
    n_units : int, default 60
        The number of units.
    periods : int, default 20
        The number of periods.
    unit_sd : float, default 1.0
        The SD of `α`.
    trend : float, default 0.3
        The mean rise of the level in a period.
    step_sd : float, default 0.2
        The SD of that rise, which is normal.
    noise : float, default 0.5
        The SD of `ε`.

    Raises
    ------
    ValueError
        If a count or an SD is out of range.

    Examples
    --------
    >>> import foldwise as fw
    >>> data = fw.scenarios.Panel(n_units=2, periods=3).draw(0)
    >>> data.groups.tolist(), data.times.tolist()
    ([0, 0, 0, 1, 1, 1], [1, 2, 3, 1, 2, 3])
    """

    n_units: int = 60
    periods: int = 20
    unit_sd: float = 1.0
    trend: float = 0.3
    step_sd: float = 0.2
    noise: float = 0.5

    def __post_init__(self) -> None:
        count("n_units", self.n_units)
        count("periods", self.periods)
        non_negative("unit_sd", self.unit_sd)
        non_negative("step_sd", self.step_sd)
        non_negative("noise", self.noise)

    def draw(self, rng: Seed = None) -> Sample:
        """Draw the panel, sorted by unit and then by period.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        Sample
            `X` and `y`, with each row's unit in `groups`, its period in `times`, and the units'
            true intercepts in `effects`.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.Panel().draw(0)
        Sample(1200 rows)
        """
        generator = np.random.default_rng(rng)
        effects = generator.normal(0, self.unit_sd, self.n_units)
        traits = generator.standard_normal((self.n_units, 2))
        levels = generator.normal(self.trend, self.step_sd, self.periods).cumsum()
        groups, period = np.divmod(np.arange(self.n_units * self.periods), self.periods)
        means = effects[groups] + _explained(traits)[groups] + levels[period]
        times = period + 1
        return SampleWithTruth(
            X=np.column_stack([traits[groups], times]),
            y=generator.normal(means, self.noise),
            times=times,
            groups=groups,
            effects=effects,
            scenario=self,
            truth=_PanelTruth(traits=traits, levels=levels),
        )

    def risk(
        self,
        model: Any,
        data: Sample,
        *,
        units: Literal["new", "known"],
        times: ArrayLike,
        rng: Seed = None,
    ) -> float:
        """The mean squared error of a fitted model on new or known units, at given times.

        Within the panel the level is the one that `data` had. Later, its unknown steps are
        exact, as are the noise and new units' intercepts. Their traits get 1,000 draws.

        Parameters
        ----------
        model : scikit-learn estimator
            A fitted model.
        data : Sample
            The sample that this scenario drew, and that the model was fitted to.
        units : {"new", "known"}
            Whose rows the model meets.
        times : array-like of int
            The periods in which it meets them, within the panel or after it.
        rng : int or numpy.random.Generator, optional
            A seed or generator for the rows that are averaged over. By default they are fixed.
            In a study, give one, so that their own error averages out.

        Returns
        -------
        float
            The mean squared error.

        Raises
        ------
        ValueError
            If this scenario did not draw `data`, `units` is neither, or a time is not a whole
            period from 1 up.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.linear_model import LinearRegression
        >>> world = fw.scenarios.Panel()
        >>> data = world.draw(0)
        >>> model = LinearRegression().fit(data.X, data.y)
        >>> round(world.risk(model, data, units="new", times=[21, 22]), 1)
        1.4
        """
        truth = require_own_sample(self, data).truth
        when = numbers("times", times)
        if np.any((when < 1) | (when % 1 != 0)):
            raise ValueError(f"times must be whole periods from 1 up; got {when.tolist()}.")
        ahead = np.maximum(when - self.periods, 0)
        last_drawn = (when - ahead).astype(int)
        expected_level = truth.levels[last_drawn - 1] + self.trend * ahead
        variance = self.noise**2 + self.step_sd**2 * ahead.mean()
        if one_of("units", units, ("new", "known")) == "new":
            traits = integration_stream(rng).standard_normal((_NEW_UNITS, 2))
            unit_means = _explained(traits)
            variance += self.unit_sd**2
        else:
            traits = truth.traits
            unit_means = data.effects + _explained(traits)
        X = np.column_stack([traits.repeat(len(when), axis=0), np.tile(when, len(traits))])
        means = np.add.outer(unit_means, expected_level).ravel()
        return float(variance + mean_squared_gap(model, X, means))


def _explained(traits: Floats) -> Floats:
    return traits[:, 0] + 0.5 * traits[:, 1]
