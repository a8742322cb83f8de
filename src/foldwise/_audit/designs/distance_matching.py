"""The k-fold nearest-neighbour distance matching of Linnenbrink and others (2024).

It tries several clusterings of the sample. It keeps the one whose held-out rows lie as far from
their training rows as the places to be predicted lie from the sample.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial import KDTree, distance

from foldwise._input.arguments import Floats, Positions
from foldwise._input.structure import COORDINATES
from foldwise._splitters.base import Masks, StructuredSplitter

# Ward's method needs every pair, so it clusters this many sites at most. The rest follow them.
_MOST_ANCHORS = 2000
_CLUSTERINGS = 40


class ClusteredFolds(StructuredSplitter):
    """Deal clusters of sites to the folds in turn. With no clustering, deal the rows."""

    _roles = COORDINATES

    def __init__(self, n_splits: int, anchors: Floats, clustering: Positions | None) -> None:
        self.n_splits = n_splits
        self.anchors = anchors
        self.clustering = clustering

    def clusters_of(self, points: Floats) -> Positions:
        """Each point's cluster. The audit's rows are already in a random order."""
        if self.clustering is None:
            return np.arange(len(points))
        clusters: Positions = self.clustering[_nearest(self.anchors, points)]
        return np.unique(clusters, return_inverse=True)[1]

    def _masks(self, structure: pd.DataFrame) -> Masks:
        clusters = self.clusters_of(structure.to_numpy())
        if clusters.max() + 1 < self.n_splits:
            raise ValueError(f"The rows lie in only {clusters.max() + 1} cluster(s).")
        folds = _deal(clusters, self.n_splits)
        return ((folds != fold, folds == fold) for fold in range(self.n_splits))


@dataclass(frozen=True, kw_only=True)
class Match:
    """The folds that match best, and how well they do."""

    cv: ClusteredFolds
    wanted_distance: float
    """The mean distance from a place to be predicted to the sample."""
    held_out_distance: float
    """The mean distance from a held-out row to its training rows."""
    clusters: int
    """The number of clusters, or of rows if they are dealt singly."""
    clusters_reached: float
    """The effective number of them that are the nearest to a place to be predicted."""


@dataclass(frozen=True, kw_only=True)
class _Trial:
    clustering: Positions | None
    mismatch: float = np.inf
    held_out_distance: float = np.inf


def match_distances(points: Floats, at: Floats, folds: int, rng: np.random.Generator) -> Match:
    """Choose folds of the sampled `points` that imitate predicting the places `at`.

    Shuffled rows compete with the clusterings, in place of the paper's preliminary test.
    """
    wanted, nearest_point = KDTree(points).query(at)
    anchors = np.unique(points, axis=0)
    if len(anchors) > _MOST_ANCHORS:
        anchors = rng.choice(anchors, _MOST_ANCHORS, replace=False)
    nearest_anchor = _nearest(anchors, points)

    def try_out(clustering: Positions | None) -> _Trial:
        clusters = np.arange(len(points)) if clustering is None else clustering[nearest_anchor]
        fold_of_point = _deal(clusters, folds)
        sizes = np.bincount(fold_of_point, minlength=folds)
        lopsided = clustering is not None and sizes.max() > len(points) / 2
        if sizes.min() == 0 or lopsided:
            return _Trial(clustering=clustering)
        found = _held_out_distances(points, fold_of_point, folds)
        return _Trial(
            clustering=clustering,
            mismatch=stats.wasserstein_distance(found, wanted),
            held_out_distance=found.mean(),
        )

    trials = [try_out(clustering) for clustering in (None, *_clusterings(anchors, folds))]
    best = min(trials, key=lambda trial: trial.mismatch)
    cv = ClusteredFolds(folds, anchors, best.clustering)
    clusters = cv.clusters_of(points)
    shares_of_places = np.bincount(clusters[nearest_point]) / len(at)
    return Match(
        cv=cv,
        wanted_distance=wanted.mean(),
        held_out_distance=best.held_out_distance,
        clusters=int(clusters.max()) + 1,
        clusters_reached=1 / np.sum(shares_of_places**2),
    )


def _clusterings(anchors: Floats, fewest: int) -> Iterator[Positions]:
    """Ward's clusterings of the anchors, from coarse to fine.

    They are numbered along the map's longest axis, so that neighbours go to different folds.
    """
    tree = hierarchy.ward(distance.pdist(anchors))
    centred = anchors - anchors.mean(axis=0)
    longest_axis = np.linalg.eigh(centred.T @ centred).eigenvectors[:, -1]
    along_axis = centred @ longest_axis
    for number in np.unique(np.geomspace(fewest, len(anchors), _CLUSTERINGS).round()):
        labels = hierarchy.fcluster(tree, number, "maxclust") - 1
        centres = np.bincount(labels, along_axis) / np.bincount(labels)
        ranks = centres.argsort().argsort()
        yield ranks[labels]


def _held_out_distances(points: Floats, fold_of_point: Positions, folds: int) -> Floats:
    """The distance from each point to the nearest one in another fold."""
    distances = []
    for fold in range(folds):
        test = fold_of_point == fold
        to_training_rows, _ = KDTree(points[~test]).query(points[test])
        distances.append(to_training_rows)
    return np.concatenate(distances)


def _nearest(anchors: Floats, points: Floats) -> Positions:
    """The position of the anchor that is nearest to each point."""
    _, positions = KDTree(anchors).query(points)
    return np.asarray(positions)


def _deal(clusters: Positions, folds: int) -> Positions:
    """Each point's fold. A cluster that would fill a fold gets one, and the rest take turns."""
    is_large = np.bincount(clusters) > len(clusters) / folds
    own_fold = np.cumsum(is_large) - 1
    turn = np.cumsum(~is_large) - 1
    shared_fold = is_large.sum() + turn % (folds - is_large.sum())
    return np.where(is_large, own_fold, shared_fold)[clusters]
