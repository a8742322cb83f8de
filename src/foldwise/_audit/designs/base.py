"""What every design provides."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np

from foldwise._engine.record import Record
from foldwise._inference.blocks import Blocks
from foldwise._inference.influence import Influence
from foldwise._inference.over_units import OverUnits, Thinning
from foldwise._inference.spread import Source
from foldwise._input.arguments import Floats, Positions

FOLDS = 10
# From this many rows a fit is dear, and a fifth fewer of them changes it little.
LARGE_TABLE = 10_000
_FOLDS_OF_A_LARGE_TABLE = 5
# Few long batches of time are nearer to independent than many short ones.
BATCHES = 5
CHOOSE_ANOTHER_QUESTION = "choose another question"


class Unit(Enum):
    """A thing that an interval treats as independent. The value is what a sentence calls it."""

    ROWS = "rows"
    GROUPS = "groups"
    SQUARES = "squares"
    CLUSTERS = "clusters"
    PERIODS = "test periods"
    TIMES = "distinct times"


@dataclass(frozen=True, kw_only=True)
class Wording:
    """What a report says of a design."""

    split: str
    """The name of the split."""
    method: str
    """The name of the interval."""
    model: str = "the model fitted to all the rows"
    """The model that the interval is for."""
    rows: str
    """The rows that the model will meet, to follow "For"."""
    procedure: str
    """What was done, to follow "by"."""
    limits: str
    """Whole sentences on what the interval allows for."""


class Mismatch(Enum):
    """How the held-out rows' distances from their training rows differ from those wanted."""

    TOO_NEAR = auto()
    TOO_FAR = auto()


class TooFewUnits(ValueError):
    """Some held-out rows lie within one of a design's units, so it has no variance for them."""


class Undefined(ValueError):
    """A metric, or its variance, has no value on some held-out rows."""


@dataclass(frozen=True, kw_only=True)
class HeldOut:
    """The held-out rows whose estimate needs a variance. It may be of a loss or of a metric."""

    record: Record
    weights: Floats
    influence: Influence
    thinning: "ThinnedRun | None" = None

    def blocks(self, block_of_loss: Positions, *, fewest: int = 2) -> Blocks:
        """The part in the estimate's error of each block that holds any of the rows."""
        weights = np.bincount(block_of_loss, self.weights)
        is_held = weights > 0
        if is_held.sum() < fewest:
            raise TooFewUnits(
                "Too few groups, periods or folds count for an interval. Any weight, and each "
                "class that a metric needs, must have tested rows in more of them."
            )
        # A row of no weight changes nothing, and joins the block before its own.
        renumbered = np.maximum(0, is_held.cumsum() - 1)[block_of_loss]
        totals = self.influence.totals(renumbered)
        return Blocks(totals=totals, shares=weights[is_held] / weights.sum())

    def blocks_of_rows(self, block_of_row: Positions) -> Blocks:
        """The same, given a block for each row of the table."""
        return self.blocks(block_of_row[self.record.tested])

    def in_time_order(self, time_of_loss: Positions, *, most: int) -> Blocks:
        """The same for at `most` so many runs of the consecutive times or periods tested."""
        times, ranks = np.unique(time_of_loss, return_inverse=True)
        return self.blocks(ranks * min(most, len(times)) // len(times))

    def over_units(self, unit_of_row: Positions, *, targets: float = math.inf) -> OverUnits:
        """The sampling of rows, groups or places."""
        thinning = None
        if self.thinning is not None:
            thinning = Thinning(
                whole=self.thinning.whole.blocks_of_rows(unit_of_row),
                thinned=self.thinning.thinned.blocks_of_rows(unit_of_row),
                kept=self.thinning.kept,
            )
        return OverUnits(
            units=self.blocks_of_rows(unit_of_row),
            thinning=thinning,
            targets=targets,
            most_df=self.influence.most_df,
        )


@dataclass(frozen=True, kw_only=True)
class ThinnedRun:
    """The first repeat, as it was and with the share `kept` of each training set."""

    whole: HeldOut
    thinned: HeldOut
    kept: float


class Design(ABC):
    """How one question is answered on one table."""

    cv: Any
    """A number of shuffled folds, or a splitter."""
    units: dict[Unit, int]
    """The number of each thing that the interval treats as independent."""
    structure: Any = None
    """The groups, times or places that `cv` reads."""
    repeats: int = 1
    """How many times a number of folds is dealt."""
    whole_groups: Positions | None = None
    """Each row's group, if groups, or a row and its copies, are held out whole."""
    period_starts: Any = None
    """The first time of each test period, if the design walks forward."""
    refits: bool = True
    """Whether the model is fitted at all. If not, there is no `cv`."""
    mismatch: Mismatch | None = None
    """Set if no folds could imitate the rows that the model will meet."""

    @abstractmethod
    def sources(self, held_out: HeldOut) -> list[Source]:
        """The sources of the estimate's variance."""

    @abstractmethod
    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        """What a report says of this design."""

    @property
    def inner_cv(self) -> Any:
        """The split that a search inside the model should imitate."""
        return self.cv

    def drifts(self, random: Record, level: float) -> bool:
        """Whether a run of random folds shows a change over time that bears on the question."""
        return False

    def batch_of_loss(self, record: Record) -> Positions:
        """The stretch of time that each loss is in, if the estimand is the next such one."""
        return np.zeros(len(record.tested), dtype=np.intp)

    def units_of(self, rows: Positions) -> Positions:
        """The rows themselves or, if groups are held out whole, their groups."""
        return rows if self.whole_groups is None else self.whole_groups[rows]

    def reduced(self, train: Positions, kept: float, rng: np.random.Generator) -> Positions:
        """A smaller training set: the share `kept` of its rows or groups, drawn at random."""
        units = self.units_of(train)
        present = np.flatnonzero(np.bincount(units))
        chosen = rng.choice(present, number_kept(len(present), kept), replace=False)
        return train[np.isin(units, chosen)]


def number_kept(units: int, kept: float) -> int:
    """The share `kept` of some units. At least one goes, unless that would leave none."""
    return max(1, min(units - 1, round(kept * units)))


def period_of_loss(record: Record, periods: int) -> Positions:
    """The number of each loss's test period. Every period has the same number of splits."""
    return record.split_numbers // (record.test_sizes.size // periods)


def usual_folds(rows: int) -> int:
    """The number of shuffled folds for a table of so many rows."""
    return FOLDS if rows < LARGE_TABLE else _FOLDS_OF_A_LARGE_TABLE


def count_folds(
    units: int, *, unit: str, most: int = FOLDS, remedy: str = CHOOSE_ANOTHER_QUESTION
) -> int:
    """The usual number of folds, or one for each of fewer units. An error names the `unit`."""
    if units < 2:
        raise ValueError(
            f"The table has only {units} {unit}, so none can be held out. Check the "
            f"rows and the columns that you named, or {remedy}."
        )
    return min(most, units)


def name_of_folds(folds: int, *, stratified: bool) -> str:
    """As in "stratified 10-fold cross-validation"."""
    name = f"{folds}-fold cross-validation"
    return f"stratified {name}" if stratified else name
