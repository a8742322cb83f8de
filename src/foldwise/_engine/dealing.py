"""Dealing rows, or whole groups, into shuffled folds."""

import itertools
from typing import Any

import numpy as np
from numpy.random import Generator

from foldwise._input.arguments import Array, Positions
from foldwise._input.labels import group_codes
from foldwise._input.rows import Rows
from foldwise._input.splits import Plan, check_limit


def plan_of_folds(labels: Positions) -> Plan:
    """Repeated K-fold splits, from each row's fold in each repeat."""
    (repeats, n), folds = labels.shape, int(labels.max()) + 1
    # NumPy sorts small integers by radix, in linear time.
    tested = labels.astype(np.min_scalar_type(folds), order="C").argsort(kind="stable").ravel()
    sizes = np.bincount((labels + folds * np.arange(repeats)[:, None]).ravel(order="K"))
    edges = itertools.pairwise([0, *sizes.cumsum().tolist()])
    splits = [(None, tested[start:stop]) for start, stop in edges]
    return Plan(n, splits, len(splits), n - sizes.max(), sizes.max(), repeats)


def deal_folds(
    rows: Rows, folds: int, repeats: int, rng: Generator, strata: Any = None
) -> Positions:
    """Deal rows, or whole groups, into folds at random, with a line for each repeat."""
    n, groups = len(rows.y), rows.groups
    check_limit(n * repeats)
    codes = None if groups is None else group_codes(groups, needed_by="An integer cv")
    units = n if codes is None else int(codes.max()) + 1
    if folds > units:
        kind = "row" if codes is None else "group"
        raise ValueError(
            f"cv={folds} would leave a fold empty: the data have only {units} {kind}(s). "
            f"Use fewer folds or more {kind}s."
        )
    cards = np.arange(units) % folds
    if strata is None:
        dealt = rng.permuted(np.broadcast_to(cards, (repeats, units)), axis=1)
    else:
        owners = np.arange(n) if codes is None else codes
        dealt = cards[_turns(owners, group_codes(strata), folds, repeats, rng)]
    return dealt if codes is None else dealt[:, codes]


def _turns(
    owners: Array, classes: Array, folds: int, repeats: int, rng: Generator
) -> Positions:
    """Each unit's turn to be dealt, in each repeat, such that every class is spread evenly.

    A unit goes with the rarest class that it holds. Those with most of it go first, a round of
    the folds at a time, and each round is shuffled.
    """
    rarity = np.bincount(classes).argsort(kind="stable").argsort()[classes]
    rarest = np.full(owners.max() + 1, rarity.max())
    np.minimum.at(rarest, owners, rarity)
    held = np.bincount(owners, rarity == rarest[owners])
    ordered = np.sort(rarest)
    rounds = (np.arange(len(ordered)) - ordered.searchsorted(ordered)) // folds
    turns = np.empty((repeats, len(rarest)), dtype=np.intp)
    for line in turns:
        ties, within = rng.random((2, len(rarest)))
        order = np.lexsort((ties, -held, rarest))[np.lexsort((within, rounds, ordered))]
        line[order] = np.arange(len(rarest))
    return turns
