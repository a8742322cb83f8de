"""A splitter for rows scattered over a map."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from sklearn.utils import check_random_state

from foldwise._input.arguments import (
    Array,
    Flags,
    Floats,
    Positions,
    count,
    non_negative,
    positive,
)
from foldwise._input.structure import COORDINATES
from foldwise._splitters.base import Masks, State, StructuredSplitter

# Beyond this, floating point cannot tell a square from the next.
_MOST_SQUARES = 1e15


def square_of(points: Floats, size: float) -> Any:
    """Each point's square, as a complex number, which NumPy can sort and count in one pass."""
    reach = np.abs(points).max()
    if reach > _MOST_SQUARES * size:
        raise ValueError(
            f"Squares of size {size!r} are too small for coordinates that reach {reach:g}: the "
            f"limit is {_MOST_SQUARES:g} squares from the origin. Use a larger size."
        )
    # Rounding first puts 0.3 on the edge 3 × 0.1, and not just short of it.
    corners = np.floor(np.round(points / size, 9))
    return _as_complex(corners)


class SpatialBlocks(StructuredSplitter):
    """Hold out whole squares of a map, and optionally a buffer around the test rows.

    `groups` holds two coordinate columns, in one unit of distance such as kilometres. Project
    longitude and latitude first: a degree of each is not the same length.

    Parameters
    ----------
    n_splits : int, default 5
        The number of folds. Occupied squares are dealt to them from the fullest to the
        emptiest, so that the folds are of similar size.
    size : float
        The side of a square. Their edges lie at whole multiples of it.
    buffer : float, default 0
        Every training row is more than this far from every test row.
    random_state : int or numpy.random.RandomState or None, default 0
        Decides the order in which equally full squares are dealt.

    Raises
    ------
    ValueError
        If there are fewer than two folds, `size` is not positive, or `buffer` is negative.

    References
    ----------
    Roberts, D. R., and others (2017). Cross-validation strategies for data with temporal,
    spatial, hierarchical, or phylogenetic structure. *Ecography*, 40(8), 913–929.

    Examples
    --------
    >>> import foldwise as fw
    >>> road = [[km, 0] for km in range(7)]
    >>> for train, test in fw.SpatialBlocks(2, size=4, buffer=1).split(road, groups=road):
    ...     print(train, test)
    [5 6] [0 1 2 3]
    [0 1 2] [4 5 6]
    """

    _roles = COORDINATES

    def __init__(
        self, n_splits: int = 5, *, size: float, buffer: float = 0, random_state: State = 0
    ) -> None:
        positive("size", size)
        non_negative("buffer", buffer)
        self.n_splits = count("n_splits", n_splits, minimum=2)
        self.size = size
        self.buffer = buffer
        self.random_state = random_state

    def _masks(self, structure: pd.DataFrame) -> Masks:
        points = np.ascontiguousarray(structure.to_numpy())
        squares = square_of(points, self.size)
        _, square_of_row, row_counts = np.unique(
            squares, return_inverse=True, return_counts=True
        )
        if len(row_counts) < self.n_splits:
            width, height = np.ptp(points, axis=0)
            raise ValueError(
                f"n_splits={self.n_splits} would leave a fold empty: the rows span {width:g} "
                f"by {height:g}, and occupy only {len(row_counts)} square(s) of "
                f"size={self.size!r}. Use a smaller size, in the unit of the coordinates, or "
                "fewer splits."
            )
        fold_of_row = self._deal_squares(row_counts)[square_of_row]
        # Queries in this order reuse the tree's cached nodes.
        by_square = np.argsort(square_of_row, kind="stable")
        for fold in range(self.n_splits):
            test = fold_of_row == fold
            train = ~test
            if self.buffer:
                candidates = by_square[train[by_square]]
                train[candidates] = _farther_than(self.buffer, points[candidates], points[test])
            yield train, test

    def _deal_squares(self, row_counts: Positions) -> Positions:
        """Each square's fold, given the number of rows in it."""
        tie_breaks = check_random_state(self.random_state).permutation(len(row_counts))
        turn = np.lexsort((tie_breaks, -row_counts)).argsort()
        # Dealt back and forth, so that the first fold does not always get the fuller square.
        there_and_back = np.concatenate(
            [np.arange(self.n_splits), np.arange(self.n_splits)[::-1]]
        )
        return there_and_back[turn % len(there_and_back)]


def _farther_than(buffer: float, points: Floats, others: Floats) -> Flags:
    """Which `points` are more than `buffer` from all of the `others`."""
    sites = np.unique(_as_complex(others))
    tree = KDTree(np.column_stack([sites.real, sites.imag]))
    distances, _ = tree.query(points, distance_upper_bound=buffer * (1 + 1e-9))
    return np.asarray(np.isinf(distances))


def _as_complex(points: Floats) -> Array:
    return np.ascontiguousarray(points).view(complex).ravel()
