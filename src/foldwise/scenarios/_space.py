"""A smooth random surface, observed with noise at scattered places."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from foldwise._input.arguments import Floats, Seed, count, non_negative, one_of, positive
from foldwise.scenarios._risk import (
    mean_squared_gap,
)
from foldwise.scenarios._sample import Sample, SampleWithTruth, require_own_sample

_WAVES = 200
_GRID = 40


@dataclass(frozen=True, kw_only=True, eq=False)
class _Surface:
    """A sum of waves, each with a frequency along both axes and a phase."""

    frequencies: Floats
    phases: Floats

    def height(self, places: Floats) -> Floats:
        waves = np.cos(places @ self.frequencies + self.phases)
        return np.asarray((2 / _WAVES) ** 0.5 * waves.sum(axis=-1))


@dataclass(frozen=True, kw_only=True)
class SpatialField:
    """A random surface over a square map. `X` holds the coordinates of the places sampled.

    The surface is a sum of random waves. It has mean 0 and variance 1, and its values at two
    places a distance `d` apart have correlation ``exp(−d² / (2 length²))``.

    Parameters
    ----------
    n : int, default 500
        The number of places in a data set.
    extent : float, default 100.0
        The side of the map.
    length : float, default 8.0
        The distance over which the surface changes.
    noise : float, default 0.3
        The SD of the normal noise in a measurement.
    clusters : int, optional
        The number of uniform centres around which the places scatter, reflected at the edges.
        By default the places themselves are uniform over the map.
    cluster_sd : float, default 2.0
        The SD of that scatter, in each coordinate.

    Raises
    ------
    ValueError
        If a count, a distance or an SD is out of range.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.scenarios.SpatialField(n=300, clusters=10).draw(0).X.shape
    (300, 2)
    """

    n: int = 500
    extent: float = 100.0
    length: float = 8.0
    noise: float = 0.3
    clusters: int | None = None
    cluster_sd: float = 2.0

    def __post_init__(self) -> None:
        count("n", self.n)
        non_negative("noise", self.noise)
        non_negative("cluster_sd", self.cluster_sd)
        if self.clusters is not None:
            count("clusters", self.clusters)
        positive("extent", self.extent)
        positive("length", self.length)

    def draw(self, rng: Seed = None) -> Sample:
        """Draw a new surface, and sample it.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or generator.

        Returns
        -------
        Sample
            The places' coordinates `X`, and the measurements `y`.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.SpatialField().draw(0)
        Sample(500 rows)
        """
        generator = np.random.default_rng(rng)
        surface = _Surface(
            frequencies=generator.normal(0, 1 / self.length, (2, _WAVES)),
            phases=generator.uniform(0, 2 * np.pi, _WAVES),
        )
        places = generator.uniform(0, self.extent, (self.clusters or self.n, 2))
        if self.clusters:
            centres = places[np.arange(self.n) % self.clusters]
            scattered = generator.normal(centres, self.cluster_sd)
            # Reflected at the edges of the map.
            places = self.extent - np.abs(self.extent - scattered % (2 * self.extent))
        y = surface.height(places) + generator.normal(0, self.noise, self.n)
        return SampleWithTruth(X=places, y=y, scenario=self, truth=surface)

    def surface(self, data: Sample, places: ArrayLike) -> Floats:
        """The true surface behind a sample.

        Parameters
        ----------
        data : Sample
            A sample that this scenario drew.
        places : array-like of shape (n_places, 2)
            The coordinates at which to read the surface.

        Returns
        -------
        numpy.ndarray of shape (n_places,)
            Its heights, without noise.

        Raises
        ------
        ValueError
            If this scenario did not draw `data`.

        Examples
        --------
        >>> import foldwise as fw
        >>> world = fw.scenarios.SpatialField()
        >>> world.surface(world.draw(0), [[0, 0], [50, 50]]).shape
        (2,)
        """
        surface: _Surface = require_own_sample(self, data).truth
        return surface.height(np.asarray(places, dtype=float))

    def places(self, region: Literal["map", "beyond"]) -> Floats:
        """A 40 × 40 grid over a region.

        Parameters
        ----------
        region : {"map", "beyond"}
            The map itself, or the square of the same size due east of it.

        Returns
        -------
        numpy.ndarray of shape (1600, 2)
            The coordinates of the centres of its cells.

        Raises
        ------
        ValueError
            If `region` is neither.

        Examples
        --------
        >>> import foldwise as fw
        >>> fw.scenarios.SpatialField().places("beyond")[0].tolist()
        [101.25, 1.25]
        """
        ticks = (np.arange(_GRID) + 0.5) * self.extent / _GRID
        one_of("region", region, ("map", "beyond"))
        shift = self.extent if region == "beyond" else 0.0
        return np.column_stack([np.tile(ticks, _GRID) + shift, ticks.repeat(_GRID)])

    def risk(self, model: Any, data: Sample, *, region: Literal["map", "beyond"]) -> float:
        """The mean squared error of a fitted model on new measurements at a region's `places`.

        Parameters
        ----------
        model : scikit-learn estimator
            A fitted model.
        data : Sample
            The sample that this scenario drew, and that the model was fitted to.
        region : {"map", "beyond"}
            The map itself, or the square of the same size due east of it.

        Returns
        -------
        float
            The mean squared error.

        Raises
        ------
        ValueError
            If this scenario did not draw `data`, or `region` is neither.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.neighbors import KNeighborsRegressor
        >>> world = fw.scenarios.SpatialField()
        >>> data = world.draw(0)
        >>> model = KNeighborsRegressor().fit(data.X, data.y)
        >>> round(world.risk(model, data, region="map"), 2)
        0.21
        """
        places = self.places(region)
        return self.noise**2 + mean_squared_gap(model, places, self.surface(data, places))
