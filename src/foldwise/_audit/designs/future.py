"""The future: walk-forward over recent periods, and a variance over batches of time."""

import numpy as np

from foldwise._audit.designs.base import (
    Design,
    HeldOut,
    Unit,
    Wording,
    number_kept,
    period_of_loss,
    variance_over_batches,
)
from foldwise._audit.designs.walk import RecentWalk, Walk
from foldwise._inference.audit_variances import Deviations
from foldwise._input.arguments import Positions
from foldwise._input.table import Table

NO_NEW_REGIME = "No interval covers a future regime that is unlike them."


class Future(Design):
    def __init__(self, table: Table, walk: Walk) -> None:
        self.table = table
        self.walk = walk
        self.period_starts = walk.starts
        self.cv = RecentWalk(walk)
        self.units = {Unit.PERIODS: len(walk.periods)}
        self.structure = table.times

    def variance_parts(self, held_out: HeldOut) -> list[Deviations]:
        return [variance_over_time(held_out, self.walk)]

    def reduced(self, train: Positions, kept: float, rng: np.random.Generator) -> Positions:
        """A series loses its earliest rows. The table is in order of time."""
        return train[-number_kept(len(train), kept) :]

    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        rows = self.walk.describe_horizon()
        if self.table.groups is not None:
            rows = f"the same groups (“{self.table.groups.name}”) over {rows}"
        return Wording(
            split="Walk-forward",
            method="t over batches of time",
            rows=rows,
            procedure=(
                f"{self.walk.describe_periods()}, {self.walk.describe_lead()}, tested on "
                f"{tested_rows:,} of the {len(self.table.y):,} rows"
            ),
            limits=(
                "The interval is for the average over such periods, and allows for variation "
                f"between them. {NO_NEW_REGIME}"
            ),
        )


def variance_over_time(held_out: HeldOut, walk: Walk) -> Deviations:
    """The variance from the means of a few long batches of consecutive periods."""
    return variance_over_batches(held_out, period_of_loss(held_out.record, len(walk.periods)))
