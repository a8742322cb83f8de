"""Dealing shuffled folds, and taking splits a batch at a time."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from foldwise._input.arguments import Positions
from foldwise._input.splits import Plan

# Numbers in one batch: 2 MB, which stays in the processor's cache.
_BATCH = 2**18


class NoShortcut(Exception):
    """Refitting is needed for every split, or would be as quick."""


class Batch:
    """Consecutive `splits`, from number `first`, with their rows end to end.

    `tested` holds the test rows, `sizes` for each split. `listed` holds the training rows,
    `lengths` for each, unless these are all the `others`: it then holds the test rows again.
    """

    def __init__(self, first: int, splits: list[Any], n: int) -> None:
        trains, tests = zip(*splits, strict=True)
        self.first, self.splits, self.others = first, splits, trains[0] is None
        self.tested, self.sizes = self.listed, self.lengths = _joined(tests)
        if not self.others:
            self.listed, self.lengths = _joined(trains)
        self.trained = n - self.lengths if self.others else self.lengths
        self.starts = self.sizes.cumsum() - self.sizes


def _joined(sides: Any) -> tuple[Positions, Positions]:
    return np.concatenate(sides), np.fromiter(map(len, sides), np.intp)


def in_batches(plan: Plan, width: int) -> Iterator[Batch]:
    """As many splits at a time as fit the cache, at `width` numbers for each listed row."""
    splits, first = iter(plan.splits), 0
    for head in splits:
        listed = int(plan.n_test) if head[0] is None else plan.n
        # The last term keeps a mask of the batch's rows under 16 MB.
        more = _BATCH // (width * (listed + width) + plan.n // 64)
        yield (batch := Batch(first, [head, *itertools.islice(splits, more)], plan.n))
        first += len(batch.splits)
