"""The future: walk-forward over recent periods, and an interval for the time that follows."""

import numpy as np
import pandas as pd

from foldwise._audit.designs.base import (
    BATCHES,
    Design,
    HeldOut,
    Unit,
    Wording,
    number_kept,
    period_of_loss,
)
from foldwise._audit.designs.walk import RecentWalk, Walk
from foldwise._engine.record import Record
from foldwise._inference.over_time import STRETCHES, NextBatch, clear_slope
from foldwise._inference.spread import Source
from foldwise._input.arguments import Positions
from foldwise._input.table import Table

NO_NEW_REGIME = "No interval covers a future regime that is unlike them."


class Forward(Design):
    """What the two questions about the future share."""

    def __init__(self, table: Table, walk: Walk) -> None:
        self.table = table
        self.walk = walk
        self.period_starts = walk.starts
        periods = len(walk.periods)
        # Each period is a batch, until there are enough to put two in every one.
        self.batches = periods if periods < 2 * BATCHES else BATCHES

    def next_batch(self, held_out: HeldOut) -> NextBatch:
        """The variation between batches of periods, of which the time to come is one more."""
        record = held_out.record
        periods = period_of_loss(record, len(self.walk.periods))
        groups = None
        if self.table.groups is not None:
            group_of_loss = self.table.groups.to_numpy()[record.tested]
            if np.ptp(group_of_loss[held_out.weights > 0]):
                groups = held_out.blocks(group_of_loss)
        return NextBatch(
            batches=held_out.in_time_order(periods, most=self.batches),
            stretches=held_out.in_time_order(
                self.walk.line.ranks[record.tested], most=STRETCHES
            ),
            rows=held_out.blocks(record.tested),
            groups=groups,
        )

    def batch_of_loss(self, record: Record) -> Positions:
        periods = len(self.walk.periods)
        return period_of_loss(record, periods) * self.batches // periods

    def drifts(self, random: Record, level: float) -> bool:
        """Under drift, a model of the whole span does worst at its two ends."""
        times = len(self.walk.line)
        stretch = self.walk.line.ranks[random.tested] * min(times, STRETCHES) // times
        means = pd.Series(random.linearised_losses).groupby(stretch).mean()
        return clear_slope(np.asarray(means, dtype=float), level, power=2) > 0

    @property
    def periods_ahead(self) -> int:
        """The periods that a batch spans. A single short one says too little to be aimed at."""
        walk = self.walk
        if self.batches == len(walk.periods):
            return 1
        length = np.mean([period.stop - period.start for period in walk.periods])
        return max(1, round((len(walk.line) - walk.earliest) / self.batches / length))

    def describe_time_ahead(self) -> str:
        """As in "the next month", which may go on "and the 11 such periods after it"."""
        horizon = self.walk.describe_horizon()
        further = self.periods_ahead - 1
        if not further:
            return horizon
        periods = "one" if further == 1 else f"{further:,} such periods"
        return f"{horizon} and the {periods} after it, with a new fit for each"

    def describe_model(self) -> str:
        return "the model fitted to all the rows" if self.periods_ahead == 1 else "the model"


class Future(Forward):
    def __init__(self, table: Table, walk: Walk) -> None:
        super().__init__(table, walk)
        self.cv = RecentWalk(walk)
        self.units = {Unit.PERIODS: len(walk.periods)}
        self.structure = table.times

    def sources(self, held_out: HeldOut) -> list[Source]:
        return [self.next_batch(held_out)]

    def reduced(self, train: Positions, kept: float, rng: np.random.Generator) -> Positions:
        """A series loses its earliest rows. The table is in order of time."""
        return train[-number_kept(len(train), kept) :]

    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        rows = self.describe_time_ahead()
        if self.table.groups is not None:
            rows = f"the same groups (“{self.table.groups.name}”) over {rows}"
        return Wording(
            split="Walk-forward",
            method="t for the next batch of time",
            model=self.describe_model(),
            rows=rows,
            procedure=(
                f"{self.walk.describe_periods()}, {self.walk.describe_lead()}, tested on "
                f"{tested_rows:,} of the {len(self.table.y):,} rows"
            ),
            limits=(
                "The interval allows the time ahead to differ as much as those periods did. "
                f"{NO_NEW_REGIME}"
            ),
        )
