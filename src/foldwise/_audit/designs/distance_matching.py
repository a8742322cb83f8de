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

from foldwise._audit.designs.ground import Plane
from foldwise._input.arguments import Floats, Positions
from foldwise._input.structure import COORDINATES
from foldwise._splitters.base import Masks, StructuredSplitter

# Ward's method needs every pair, so it clusters this many sites at most. The rest follow them.
_MOST_ANCHORS = 2000
_CLUSTERINGS = 40


class ClusteredFolds(StructuredSplitter):
    """Deal clusters of sites to the folds in turn.

    With no clustering it deals the rows or, to keep copies together, `whole_sites`. The
    `anchors` are points in the `ground`'s space.
    """

    _roles = COORDINATES

    def __init__(
        self,
        n_splits: int,
        *,
        anchors: Floats,
        clustering: Positions | None,
        ground: Plane,
        whole_sites: bool,
    ) -> None:
        self.n_splits = n_splits
        self.anchors = anchors
        self.clustering = clustering
        self.ground = ground
        self.whole_sites = whole_sites

    def clusters_of(self, on_map: Floats) -> Positions:
        """Each point's cluster. The audit's rows are already in a random order."""
        if self.clustering is None:
            return _site_of_row(on_map) if self.whole_sites else np.arange(len(on_map))
        nearest_anchor = _nearest(self.anchors, self.ground.in_space(on_map))
        return np.unique(self.clustering[nearest_anchor], return_inverse=True)[1]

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


def match_distances(
    on_map: Floats,
    at: Floats,
    *,
    folds: int,
    ground: Plane,
    whole_sites: bool,
    rng: np.random.Generator,
) -> Match:
    """Choose folds of the places sampled `on_map` that imitate predicting the places `at`.

    Shuffled rows compete with the clusterings, in place of the paper's preliminary test.
    """
    # A tree cannot divide equal points, and would search them one by one. So it gets sites.
    site_of_row = _site_of_row(on_map)
    _, first_rows = np.unique(site_of_row, return_index=True)
    sites = ground.in_space(on_map[first_rows])
    straight, nearest_site = KDTree(sites).query(ground.in_space(at))
    wanted = ground.over_ground(straight)
    anchors = np.unique(sites, axis=0)
    if len(anchors) > _MOST_ANCHORS:
        anchors = rng.choice(anchors, _MOST_ANCHORS, replace=False)
    nearest_anchor = _nearest(anchors, sites)[site_of_row]
    unclustered = site_of_row if whole_sites else np.arange(len(on_map))

    def try_out(clustering: Positions | None) -> _Trial:
        clusters = unclustered if clustering is None else clustering[nearest_anchor]
        fold_of_point = _deal(clusters, folds)
        sizes = np.bincount(fold_of_point, minlength=folds)
        lopsided = clustering is not None and sizes.max() > len(on_map) / 2
        if sizes.min() == 0 or lopsided:
            return _Trial(clustering=clustering)
        found = ground.over_ground(_held_out_distances(sites, site_of_row, fold_of_point))
        return _Trial(
            clustering=clustering,
            mismatch=stats.wasserstein_distance(found, wanted),
            held_out_distance=found.mean(),
        )

    trials = [try_out(clustering) for clustering in (None, *_clusterings(anchors, folds))]
    best = min(trials, key=lambda trial: trial.mismatch)
    cv = ClusteredFolds(
        folds,
        anchors=anchors,
        clustering=best.clustering,
        ground=ground,
        whole_sites=whole_sites,
    )
    clusters = cv.clusters_of(on_map)
    shares_of_places = np.bincount(clusters[first_rows[nearest_site]]) / len(at)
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


def _site_of_row(on_map: Floats) -> Positions:
    """Number the distinct places, in the order in which they first appear."""
    sites, _ = pd.factorize(on_map[:, 0] + 1j * on_map[:, 1])
    return sites


def _held_out_distances(
    sites: Floats, site_of_row: Positions, fold_of_row: Positions
) -> Floats:
    """The straight distance from each row to the nearest one in another fold."""
    distances = []
    for fold in range(fold_of_row.max() + 1):
        test = fold_of_row == fold
        is_trained_on = np.bincount(site_of_row[~test], minlength=len(sites)) > 0
        to_training_rows, _ = KDTree(sites[is_trained_on]).query(sites[site_of_row[test]])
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
