"""What every design provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeAlias

import numpy as np

from foldwise._engine.record import Record
from foldwise._inference.audit_variances import Deviations, combined, over_batches, over_units
from foldwise._input.arguments import Floats, Positions

FOLDS = 10
# Few long batches of time are nearer to independent than many short ones.
BATCHES = 5
CHOOSE_ANOTHER_QUESTION = "choose another question"


class Unit(Enum):
    """A thing that an interval treats as independent. The value is what a warning calls it."""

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


ScoreBlocks: TypeAlias = Callable[[Positions], Floats]


class TooFewUnits(ValueError):
    """Some held-out rows lie within one of a design's units, so it has no variance for them."""


@dataclass(frozen=True, kw_only=True)
class HeldOut:
    """The held-out rows whose estimate needs a variance. It may be of a loss or of a metric."""

    record: Record
    score_blocks: ScoreBlocks
    """Given the block of each held-out row, returns a score for each block."""
    instability: float = np.inf
    """How much the model changes with its training rows. Infinity gives the widest variance."""

    def scores(self, block_of_loss: Positions, *, fewest: int = 2) -> Floats:
        """A score for each block that holds any of the rows."""
        is_held = np.bincount(block_of_loss) > 0
        if is_held.sum() < fewest:
            raise TooFewUnits("Too few groups, periods or folds were tested for an interval.")
        return self.score_blocks((is_held.cumsum() - 1)[block_of_loss])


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

    @abstractmethod
    def variance_parts(self, held_out: HeldOut) -> list[Deviations]:
        """The variance of the estimate from each source of variation."""

    @abstractmethod
    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        """What a report says of this design."""

    @property
    def inner_cv(self) -> Any:
        """The split that a search inside the model should imitate."""
        return self.cv

    def deviations(self, held_out: HeldOut) -> Deviations:
        """The variance of the estimate from all sources together."""
        return combined(self.variance_parts(held_out))

    def units_of(self, rows: Positions) -> Positions:
        """The rows themselves or, if groups are held out whole, their groups."""
        return rows if self.whole_groups is None else self.whole_groups[rows]

    def reduced(self, train: Positions, kept: float, rng: np.random.Generator) -> Positions:
        """A smaller training set: the share `kept` of its rows or groups, drawn at random."""
        units = self.units_of(train)
        present = np.unique(units)
        chosen = rng.choice(present, number_kept(len(present), kept), replace=False)
        return train[np.isin(units, chosen)]


def number_kept(units: int, kept: float) -> int:
    """The share `kept` of some units. At least one goes, unless that would leave none."""
    return max(1, min(units - 1, round(kept * units)))


def variance_over_units(held_out: HeldOut, unit_of_row: Positions) -> Deviations:
    """The variance from the sampling of rows, or of groups."""
    record = held_out.record
    return over_units(
        held_out.scores(record.codes_of_tested(unit_of_row)),
        instability=held_out.instability,
        zero_or_one=bool(np.isin(record.losses, (0, 1)).all()),
    )


def variance_over_batches(held_out: HeldOut, time_of_loss: Positions) -> Deviations:
    """The variance from a few long batches of the consecutive times or periods tested."""
    times, ranks = np.unique(time_of_loss, return_inverse=True)
    return over_batches(held_out.scores(ranks * min(BATCHES, len(times)) // len(times)))


def period_of_loss(record: Record, periods: int) -> Positions:
    """The number of each loss's test period. Every period has the same number of splits."""
    return record.split_numbers // (record.test_sizes.size // periods)


def count_folds(units: int, *, unit: str, remedy: str = CHOOSE_ANOTHER_QUESTION) -> int:
    """The usual number of folds, or one for each of fewer units. An error names the `unit`."""
    if units < 2:
        raise ValueError(
            f"The table has only {units} {unit}, so none can be held out. Check the "
            f"rows and the columns that you named, or {remedy}."
        )
    return min(FOLDS, units)


def name_of_folds(folds: int, *, stratified: bool) -> str:
    """As in "stratified 10-fold cross-validation"."""
    name = f"{folds}-fold cross-validation"
    return f"stratified {name}" if stratified else name
