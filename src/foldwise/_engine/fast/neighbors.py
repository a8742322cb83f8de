"""Nearest-neighbour means and votes from one search.

Each row's neighbours among *all* rows are listed once. Its neighbours within a training set
are then the first `k` on that list that belong to the set. With too few splits to pay for the
lists, each split has a short search of its own.
"""

import math
from typing import Any

import numpy as np
from pandas.api.types import infer_dtype
from scipy.spatial import KDTree
from sklearn.neighbors import KNeighborsClassifier

from foldwise._engine.batches import Batch, NoShortcut
from foldwise._input.arguments import Array, Flags, Floats, Positions
from foldwise._input.labels import group_codes
from foldwise._input.rows import Rows
from foldwise._input.splits import Plan
from foldwise._scoring.losses import Loss
from foldwise._scoring.measure import Needs

# scikit-learn may compute a squared distance as |a|² − 2a·b + |b|², whose rounding error
# scales with the squared norms. Distances this close, in those units, count as tied.
_TIE = 1e-12
# The longest table of neighbours, in entries, and the entries handled at a time.
_MAX_TABLE = 2**25
_BATCH = 2**18
# A long search costs about as much as this many passes of refitting, except on data so small
# that scikit-learn's overhead per fit dominates.
_MIN_PASSES = 3
_SMALL = 1000
# Past this many features a tree is slower than scikit-learn's brute force.
_MAX_FEATURES = 15
_MAX_CLASSES = 20


class NeighborShortcut:
    """Entry (j, i) of `neighbors` is the row that is j-th nearest to row i, counting i itself.

    `tied` says whether the next neighbour on the list is no farther away. `values` has a line
    for each thing to be averaged: the target, or membership of each of the `classes`.
    """

    def __init__(self, X: Floats, rows: Rows, model: Any, loss: Loss, plan: Plan) -> None:
        y, self.loss, self.k = rows.y, loss, int(model.n_neighbors)
        self.classes, depth = None, _depth(X, rows, self.k, plan)
        if isinstance(model, KNeighborsClassifier):
            whole = y.dtype.kind in "biuf" and np.abs(y).max() < 2**53 and not np.any(y % 1)
            if not (whole or infer_dtype(y) == "string") or len(rows.classes) > _MAX_CLASSES:
                raise NoShortcut
            self.classes = rows.classes
        self.values = y[None] if self.classes is None else y == self.classes[:, None]
        self.width = len(self.values) + 4
        self.X, self.plan, self.untied = X, plan, True
        self.neighbors = np.empty((depth, len(X)), dtype=np.int32)
        self.tied = np.empty((depth, len(X)), dtype=bool)
        if depth:
            tree, step = KDTree(X), max(1, _BATCH // depth)
            for start in range(0, len(X), step):
                batch = tree.indices[start : start + step]  # Nearby queries reuse cached nodes.
                self.neighbors[:, batch], self.tied[:, batch] = _search(tree, X[batch], depth)

    def predict(self, batch: Batch) -> tuple[Array, Flags]:
        totals, unsure = self._walk(batch) if len(self.tied) else self._each(batch)
        if self.classes is None:
            return totals[0] / self.k, unsure
        if self.loss.needs is Needs.PROBABILITIES:
            observed = self.values[:, batch.tested].argmax(axis=0)
            return self.loss.of_probabilities(observed, totals.T / self.k), unsure
        # As in scikit-learn, a tied vote goes to the class that sorts first.
        return self.classes[totals.argmax(axis=0)], unsure

    def _each(self, batch: Batch) -> tuple[Floats, Flags]:
        """Search each training set. One tie foretells more, so all is refitted after it."""
        totals = np.zeros((len(self.values), len(batch.tested)))
        unsure = np.ones(len(batch.tested), dtype=bool)
        for start, split in zip(batch.starts, batch.splits, strict=True):
            train, test = self.plan.in_full(*split)
            if self.untied and len(train) > self.k:
                tree = KDTree(self.X[train], balanced_tree=False)
                found, tied = _search(tree, self.X[test], self.k)
                totals[:, start : start + len(test)] = self.values[:, train[found]].sum(axis=1)
                unsure[start : start + len(test)], self.untied = tied[-1], not tied[-1].any()
        return totals, unsure

    def _walk(self, batch: Batch) -> tuple[Floats, Flags]:
        """Go down the tested rows' lists, adding the values of the first `k` training rows."""
        rows, n, splits = batch.tested, self.values.shape[1], len(batch.sizes)
        listed, lines = np.zeros(splits * n, dtype=bool), n * np.arange(splits)
        listed[lines.repeat(batch.lengths) + batch.listed] = True
        # A row drawn twice would be two neighbours.
        twice = not batch.others and np.count_nonzero(listed) < len(batch.listed)
        unsure, starts = np.full(len(rows), twice), lines.repeat(batch.sizes)
        totals = np.zeros((len(self.values), len(rows)))
        wanted = np.full(len(rows), self.k, dtype=np.min_scalar_type(self.k))
        for neighbors, tied in zip(self.neighbors, self.tied, strict=True):
            near = neighbors.take(rows)
            taken = (listed.take(starts + near) != batch.others) & (wanted > 0)
            totals += taken * self.values.take(near, axis=1)
            wanted -= taken
            if tied.any():  # A tie matters only where it decides the last place.
                unsure |= taken & (wanted == 0) & tied.take(rows)
            if not wanted.any():
                break
        return totals, unsure | (wanted > 0)


def _search(tree: KDTree, X: Floats, depth: int) -> tuple[Positions, Flags]:
    """The rows' nearest neighbours in order, and whether the next one is no farther away."""
    distances, found = tree.query(X, k=depth + 1)
    squared = distances.T**2
    rounding = _TIE * (np.vecdot(X, X) + squared[:-1]) + 1e-200
    return found.T[:-1], np.diff(squared, axis=0) <= rounding


def _depth(X: Floats, rows: Rows, k: int, plan: Plan) -> int:
    """The length of each row's list, or 0 if a search for each split would be as quick."""
    (n, p), share = X.shape, min(plan.n_train / plan.n, 1)
    # Deep enough to hold k training rows with about five binomial SDs to spare, even if a row's
    # whole group comes first. A list that still falls short costs a refit, never exactness.
    depth = math.ceil((k + 5 * math.sqrt(k * (1 - share)) + 3) / share) + 2
    if rows.groups is not None and rows.groups.ndim == 1:
        depth += 4 * int(np.bincount(group_codes(rows.groups)).max())
    depth = min(depth, n)
    # Building a split's tree costs at least a fiftieth of a pass.
    passes = plan.count * (plan.n_test / n + share / 50)
    small = n <= _SMALL and n * p <= _SMALL * _MAX_FEATURES
    if p > _MAX_FEATURES and not small:
        raise NoShortcut
    fits = n * depth <= _MAX_TABLE and depth <= 50 * k + 100
    return depth if fits and (small or passes >= _MIN_PASSES) else 0
