"""A splitter for rows scattered over a map."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from sklearn.utils import check_random_state

from foldwise._input.arguments import Floats, count, non_negative, positive
from foldwise._input.structure import COORDINATES
from foldwise._splitters.base import Masks, State, StructuredSplitter

# Beyond this, floating point cannot tell a square from the next.
_MOST_SQUARES = 1e15


def square_of(points: Floats, size: float) -> Any:
    """Each point's square, as a complex number, which NumPy can sort and count in one pass."""
    if (reach := np.abs(points).max()) > _MOST_SQUARES * size:
        raise ValueError(
            f"Squares of size {size!r} are too small for coordinates that reach {reach:g}: the "
            f"limit is {_MOST_SQUARES:g} squares from the origin. Use a larger size."
        )
    # Rounding first puts 0.3 on the edge 3 × 0.1, and not just short of it.
    return np.ascontiguousarray(np.floor(np.round(points / size, 9))).view(complex).ravel()


class SpatialBlocks(StructuredSplitter):
    """Hold out whole squares of a map, and optionally a buffer around the test rows.

    `groups` holds two coordinate columns, in one unit of distance such as kilometres. Project
    longitude and latitude first: a degree of each is not the same length.

    Args:
        n_splits: The number of folds. Occupied squares are dealt to them from the fullest to
            the emptiest, so that the folds are of similar size.
        size: The side of a square. Their edges lie at whole multiples of it.
        buffer: Every training row is more than this far from every test row.
        random_state: Decides the order in which equally full squares are dealt.

    >>> road = [[km, 0] for km in range(7)]
    >>> for train, test in SpatialBlocks(2, size=4, buffer=1).split(road, groups=road):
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
        self.size, self.buffer, self.random_state = size, buffer, random_state

    def _masks(self, structure: pd.DataFrame) -> Masks:
        points = np.ascontiguousarray(structure.to_numpy())
        squares = square_of(points, self.size)
        _, square, rows = np.unique(squares, return_inverse=True, return_counts=True)
        if len(rows) < self.n_splits:
            width, height = np.ptp(points, axis=0)
            raise ValueError(
                f"n_splits={self.n_splits} would leave a fold empty: the rows span {width:g} "
                f"by {height:g}, and occupy only {len(rows)} square(s) of size={self.size!r}. "
                "Use a smaller size, in the unit of the coordinates, or fewer splits."
            )
        ties = check_random_state(self.random_state).permutation(len(rows))
        turn = np.lexsort((ties, -rows)).argsort() % (2 * self.n_splits)
        # Dealt back and forth, so that the first fold does not always get the fuller square.
        folds = np.minimum(turn, 2 * self.n_splits - 1 - turn)[square]
        nearby = np.argsort(square, kind="stable")  # Queries in this order reuse cached nodes.
        for fold in range(self.n_splits):
            test, train = folds == fold, folds != fold
            if self.buffer:
                sites = np.unique(points[test].view(complex)).view(float).reshape(-1, 2)
                tree, candidates = KDTree(sites), nearby[train[nearby]]
                reach = self.buffer * (1 + 1e-9)
                distance, _ = tree.query(points[candidates], distance_upper_bound=reach)
                train[candidates] = np.isinf(distance)
            yield train, test
