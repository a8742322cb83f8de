"""New places that the caller lists: folds that match their distances from the sample."""

from dataclasses import replace

import numpy as np
import pandas as pd

from foldwise._audit.copies import Copies
from foldwise._audit.designs.base import Design, HeldOut, Mismatch, Unit, Wording, count_folds
from foldwise._audit.designs.distance_matching import Match, match_distances
from foldwise._audit.designs.ground import ground_of
from foldwise._audit.spec import Spec
from foldwise._inference.spread import Source
from foldwise._input.arguments import Flags, Floats
from foldwise._input.table import Table, read_places

# Two mean distances match unless one is more than this many times the other.
_MISMATCH = 1.5


class GivenPlaces(Design):
    def __init__(
        self, table: Table, spec: Spec, copies: Copies | None, rng: np.random.Generator
    ) -> None:
        assert table.coords is not None
        self.ground = ground_of(table.coords)
        points = self.ground.on_map(table.coords.to_numpy())
        folds = count_folds(len(table.coords.drop_duplicates()), unit="place")
        at, is_typical = self._places(spec, table.coords, points)

        self.n_places = len(at)
        self.match = match_distances(
            points,
            at,
            folds=folds,
            ground=self.ground,
            whole_sites=copies is not None,
            is_typical=is_typical,
            rng=rng,
        )
        self.cv = self.match.cv
        unit = Unit.ROWS if self.match.clusters == len(points) else Unit.CLUSTERS
        self.units = {unit: self.match.clusters}
        self.structure = points
        self.cluster_of_row = self.cv.clusters_of(points)
        self.mismatch = _mismatch(self.match)

    def _places(self, spec: Spec, coords: pd.DataFrame, points: Floats) -> tuple[Floats, Flags]:
        """The places to be predicted, on the map, and the rows whose distances must match."""
        at = read_places(spec.at, coords)
        for name, value in {"block_size": spec.block_size, "buffer": spec.buffer}.items():
            if value is not None:
                raise ValueError(f"at chooses the folds, and so has no use for {name}.")
        return self.ground.on_map(at), np.ones(len(points), dtype=bool)

    def sources(self, held_out: HeldOut) -> list[Source]:
        if Unit.CLUSTERS in self.units:
            # Dropping single rows says little of how much a model depends on whole clusters.
            held_out = replace(held_out, thinning=None)
        return [held_out.over_units(self.cluster_of_row, targets=self._places_averaged())]

    def _places_averaged(self) -> float:
        """The estimand is itself a mean: over the places, or over the clusters near them."""
        return self.n_places if Unit.ROWS in self.units else self.match.clusters_reached

    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        match = self.match
        places = f"{self.n_places:,} places" if self.n_places > 1 else "one place"
        held_out = f"{match.clusters:,} clusters" if Unit.CLUSTERS in self.units else "rows"
        return Wording(
            split="Distance-matched folds",
            method="t over clusters" if Unit.CLUSTERS in self.units else "t over rows",
            rows=f"the {places} given",
            procedure=(
                f"{match.cv.n_splits}-fold cross-validation on {len(self.structure):,} rows, "
                f"which held out {held_out} to match those places’ distances from the sample "
                f"(a mean of {self.ground.length(match.held_out_distance)} against "
                f"{self.ground.length(match.wanted_distance)})"
            ),
            limits=(
                "The interval allows for variation between parts of the map, and assumes that "
                "those places are like the sampled ones."
            ),
        )


def _mismatch(match: Match) -> Mismatch | None:
    if match.wanted_distance > _MISMATCH * match.held_out_distance:
        return Mismatch.TOO_NEAR
    if match.held_out_distance > _MISMATCH * match.wanted_distance:
        return Mismatch.TOO_FAR
    return None
