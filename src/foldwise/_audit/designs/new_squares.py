"""New places that are not listed: held-out squares, with the grid in several positions."""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from foldwise._audit.designs.base import Design, HeldOut, Unit, Wording, count_folds
from foldwise._audit.designs.ground import Globe, Plane, ground_of
from foldwise._audit.spec import Spec
from foldwise._inference.over_units import OverFolds
from foldwise._inference.spread import Source
from foldwise._input.arguments import Floats, positive
from foldwise._input.table import Table
from foldwise._splitters.base import Masks
from foldwise._splitters.space import SpatialBlocks, square_of

# The positions of the grid, in sides of a square. Each axis gets every fifth once.
_SHIFTS = (np.outer(range(5), [1, 2]) % 5 + 0.5) / 5
_SQUARES_ACROSS = 5
# The new region is taken to be a fifth of the survey, as the time ahead is of the time tested.
_SHARE_OF_REGION = 1 / 5


class ShiftedBlocks(SpatialBlocks):
    """`SpatialBlocks`, repeated with the grid in each position."""

    n_repeats = len(_SHIFTS)

    def __repr__(self) -> str:
        return "the audit's squares"

    def _masks(self, structure: pd.DataFrame) -> Masks:
        for shift in _SHIFTS:
            yield from super()._masks(structure + shift * self.size)


class BlocksOnGlobe(ShiftedBlocks):
    """The same, with the buffer measured along great circles.

    The grid is laid from `origin`, a point on the globe's map.
    """

    def __init__(
        self, n_splits: int, *, size: float, buffer: float, globe: Globe, origin: Floats
    ) -> None:
        super().__init__(n_splits, size=size, buffer=buffer)
        self.globe = globe
        self.origin = origin

    def _masks(self, structure: pd.DataFrame) -> Masks:
        points = self.globe.in_space(structure.to_numpy() + self.origin)
        unbuffered = ShiftedBlocks(self.n_splits, size=self.size)
        for _, tested in unbuffered.split(points, groups=structure):
            test = np.bincount(tested, minlength=len(points)) > 0
            straight, _ = KDTree(np.unique(points[test], axis=0)).query(points)
            yield self.globe.over_ground(straight) > self.buffer, test


class NewSquares(Design):
    cv: ShiftedBlocks

    def __init__(self, table: Table, spec: Spec) -> None:
        assert table.coords is not None
        self.ground = ground_of(table.coords)
        points = self.ground.on_map(table.coords.to_numpy())
        origin = np.median(points, axis=0)
        centred = points - origin
        side = side_of_squares(centred, spec.block_size, self.ground)
        occupied = [len(np.unique(square_of(centred + s * side, side))) for s in _SHIFTS]
        folds = count_folds(
            min(occupied),
            unit=f"occupied square of side {self.ground.length(side)}",
            remedy="use a smaller block_size",
        )
        buffer = 0 if spec.buffer is None else spec.buffer
        if buffer and isinstance(self.ground, Globe):
            kilometres = positive("buffer", buffer) * self.ground.coordinate_length
            self.cv = BlocksOnGlobe(
                folds, size=side, buffer=kilometres, globe=self.ground, origin=origin
            )
        else:
            self.cv = ShiftedBlocks(folds, size=side, buffer=buffer)
        self.units = {Unit.SQUARES: round(np.mean(occupied))}
        self.structure = centred

    @property
    def inner_cv(self) -> SpatialBlocks:
        """A search uses just one position of the grid."""
        return SpatialBlocks(self.cv.n_splits, size=self.cv.size, buffer=self.cv.buffer)

    def sources(self, held_out: HeldOut) -> list[Source]:
        repeats = self.cv.n_repeats
        folds = held_out.blocks(held_out.record.split_numbers, fewest=2 * repeats)
        return [OverFolds(folds=folds, repeats=repeats, share_of_region=_SHARE_OF_REGION)]

    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        cv = self.cv
        side = self.ground.length(cv.size)
        held_out = "whole squares"
        if isinstance(cv, BlocksOnGlobe):
            held_out += f" and a buffer of {self.ground.length(cv.buffer)}"
        elif cv.buffer:
            held_out += f" and a buffer of {cv.buffer:,.15g}"
        return Wording(
            split="Spatial blocks",
            method="t over blocked folds, for a new region",
            rows=f"a new region of squares of side {side}, a fifth as large as the survey",
            procedure=(
                f"{cv.n_splits}-fold cross-validation that held out {held_out}, on "
                f"{len(self.structure):,} rows in about {self.units[Unit.SQUARES]:,} squares, "
                f"averaged over {cv.n_repeats} positions of the grid"
            ),
            limits=(
                "The interval allows for that region’s being easier or harder than the "
                "survey. It does not hold for a smaller one, or for places much nearer to the "
                "sample than the held-out squares were, or much farther."
            ),
        )


def side_of_squares(points: Floats, block_size: float | None, ground: Plane) -> float:
    """The caller's, or a fifth of the map's longer side. A stray point is not on the map."""
    if block_size is not None:
        return positive("block_size", block_size) * ground.coordinate_length
    low, high = np.quantile(points, [0.01, 0.99], axis=0)
    margin = (high - low).max() / 2 or np.inf
    on_the_map = ((low - margin <= points) & (points <= high + margin)).all(axis=1)
    longer_side = float(np.ptp(points[on_the_map], axis=0).max())
    return longer_side / _SQUARES_ACROSS or 1.0
