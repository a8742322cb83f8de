"""New places that are not listed: a regular grid over the area that the sample covers."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull

from foldwise._audit.designs.base import Unit, Wording
from foldwise._audit.designs.given_places import GivenPlaces
from foldwise._audit.spec import Spec
from foldwise._input.arguments import Flags, Floats

# The grid must be finer than the sample, or it would seem to reach only some of the sites.
_PLACES_PER_SITE = 4
_FEWEST_PLACES = 2500
# Among fewer sites than this, none can be told for a stray.
_FEWEST_FOR_STRAYS = 10
_MOST_STRAYS = 0.01


class SurveyedArea(GivenPlaces):
    def _places(self, spec: Spec, coords: pd.DataFrame, points: Floats) -> tuple[Floats, Flags]:
        is_first = ~coords.duplicated().to_numpy()
        is_typical = ~_is_stray(points, sites=points[is_first])
        self.has_strays = not is_typical.all()
        return grid_inside_hull(points[is_first & is_typical]), is_typical

    def _places_averaged(self) -> float:
        """The grid stands for countless places. The gaps between clusters are still few."""
        return math.inf if Unit.ROWS in self.units else super()._places_averaged()

    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        hull = "the sample’s convex hull"
        if self.has_strays:
            hull += ", without its stray points"
        given = super().wording(tested_rows=tested_rows, stratified=stratified)
        return replace(given, rows=f"places spread evenly over the surveyed area ({hull})")


def grid_inside_hull(sites: Floats) -> Floats:
    """The centres of equal cells within the sites' convex hull, or along their line."""
    middle = sites.mean(axis=0)
    # The grid follows the principal axes, so that even a thin strip fills much of its box.
    axes = np.linalg.eigh(np.cov(sites.T)).eigenvectors
    turned = (sites - middle) @ axes
    corner = turned.min(axis=0)
    sides = np.ptp(turned, axis=0)

    cells = max(_FEWEST_PLACES, _PLACES_PER_SITE * len(sites))
    across = max(1, round(math.sqrt(cells * sides[0] / sides[1])))
    ticks = [(np.arange(number) + 0.5) / number for number in (across, cells // across)]
    in_unit_box = np.stack(np.meshgrid(*ticks), axis=-1).reshape(-1, 2)
    if across > 1:
        for *normal, offset in ConvexHull((turned - corner) / sides).equations:
            in_unit_box = in_unit_box[in_unit_box @ normal + offset <= 0]
    places: Floats = middle + (corner + in_unit_box * sides) @ axes.T
    return places


def _is_stray(points: Floats, *, sites: Floats) -> Flags:
    """Whether each point lies over half a map's width outside the box that holds most sites."""
    if len(sites) < _FEWEST_FOR_STRAYS:
        return np.zeros(len(points), dtype=bool)
    trimmed = math.ceil(_MOST_STRAYS * len(sites))
    low, high = np.sort(sites, axis=0)[[trimmed, -1 - trimmed]]
    margin = (high - low).max() / 2
    return np.asarray(((points < low - margin) | (high + margin < points)).any(axis=1))
