"""Each block's part in the sampling error of a figure, by formula or by resampling."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from foldwise._input.arguments import Flags, Floats, Positions

# Each resample costs a pass over the rows, so more blocks than this are joined into bundles.
MOST_BUNDLES = 50
# Paley's design needs a prime of the form 4k + 3. This is the first above the most bundles.
_HALVES = 59
# With fewer bundles, leaving out one is already a large change.
_FEWEST_TO_HALVE = 10

Statistic: TypeAlias = Callable[[Flags], float]
"""A figure of the rows that a mask picks out."""


@dataclass(frozen=True)
class ByRow:
    """A figure with an influence value for each row."""

    values: Floats
    most_df = math.inf

    def totals(self, blocks: Positions) -> Floats:
        """The sum within each block. `blocks` numbers each row's block from zero."""
        return np.bincount(blocks, self.values).astype(float)


@dataclass(frozen=True)
class ByResampling:
    """A figure whose influence values are found by working it out on some of the blocks."""

    statistic: Statistic
    weights: Floats
    is_smooth: bool = False
    """Whether a small change to the rows is known to show how a large one would move it."""
    most_df = MOST_BUNDLES - 1.0

    def totals(self, blocks: Positions) -> Floats:
        """Each block's total. For a mean, either method gives the sum of its rows' values.

        The blocks of a bundle get equal parts of it, such that their squares sum to its square.
        """
        bundle_of_block = np.arange(blocks.max() + 1) % MOST_BUNDLES
        bundles = bundle_of_block[blocks]
        shares = np.bincount(bundles, self.weights) / self.weights.sum()
        totals = None
        if not self.is_smooth and len(shares) >= _FEWEST_TO_HALVE:
            totals = self._by_halves(bundles, shares)
        if totals is None:
            totals = self._by_jackknife(bundles, shares)
        parts = totals / np.sqrt(np.bincount(bundle_of_block))
        return np.asarray(parts[bundle_of_block])

    def _by_jackknife(self, bundles: Positions, shares: Floats) -> Floats:
        """``(1 − w) · (θ − θ_without)`` for a bundle with the share `w` of the rows."""
        without = np.array([self.statistic(bundles != each) for each in range(len(shares))])
        # Centred so that the totals sum to zero, as those of a mean do.
        centre = np.average(without, weights=1 - shares)
        return np.asarray((1 - shares) * (centre - without))

    def _by_halves(self, bundles: Positions, shares: Floats) -> Floats | None:
        """Fit ``w · (θ_half − θ)`` as the sum of a half's totals. None if a half has no value.

        Leaving out one bundle moves a median only to its neighbours, which says little of its
        variance. Leaving out half of them moves it about as far as a new sample would.
        """
        halves = balanced_halves(len(shares))
        whole = self.statistic(bundles >= 0)
        try:
            values = np.array([self.statistic(half[bundles]) for half in halves])
        except Exception:  # A caller's function may refuse so few rows in any way.
            return None
        moves = (halves @ shares) * (values - whole)
        if not np.isfinite(moves).all():
            return None
        totals, *_ = np.linalg.lstsq(halves, moves)
        return np.asarray(totals - shares * totals.sum())


Influence: TypeAlias = ByRow | ByResampling


def balanced_halves(bundles: int) -> Flags:
    """Which bundles each half holds, by Paley's design. Every pair shares as many halves."""
    numbers = np.arange(_HALVES)
    squares = numbers[1:] ** 2 % _HALVES
    return np.isin(np.add.outer(numbers, numbers[:bundles]) % _HALVES, squares)


def influence_by_cell(statistic: Statistic, cells: Positions, weights: Floats) -> Floats:
    """Each row's value, if rows of one cell are alike, as in a confusion matrix.

    Leaving out one row of each cell is then the whole jackknife.
    """
    rows = np.arange(len(cells))
    whole = statistic(rows >= 0)
    per_weight = np.zeros(cells.max() + 1)
    for cell in np.unique(cells[weights > 0]):
        members = np.flatnonzero((cells == cell) & (weights > 0))
        typical = members[weights[members].argsort()[len(members) // 2]]
        remaining = 1 - weights[typical] / weights.sum()
        per_weight[cell] = remaining * (whole - statistic(rows != typical)) / weights[typical]
    values = per_weight[cells]
    return np.asarray(weights * (values - np.average(values, weights=weights)))
