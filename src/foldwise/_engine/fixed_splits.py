"""A search whose `cv` lists rows, and so cannot split an outer training set afresh."""

from typing import Any

import numpy as np
from sklearn.model_selection import PredefinedSplit

from foldwise._input.arguments import Positions
from foldwise._input.splits import Split

_GIVE_A_RULE = "Give it an integer cv, and it will follow the outer split."


def lists_rows(cv: Any) -> bool:
    """Whether it names the rows of each split, as opposed to giving a rule."""
    return isinstance(cv, PredefinedSplit | list | tuple)


def splits_within(search: Any, train: Positions, n_rows: int) -> list[Split]:
    """The search's splits of the training rows `train`, out of `n_rows` in all."""
    name = type(search).__name__
    if not isinstance(search.cv, PredefinedSplit):
        last = max(np.max(side, initial=0) for split in search.cv for side in split)
        if last >= len(train):
            raise ValueError(
                f"The cv of {name} names row {last}, but it splits an outer training set of "
                f"{len(train)} rows. {_GIVE_A_RULE} Or give it a PredefinedSplit of all rows."
            )
        return list(search.cv)

    folds = search.cv.test_fold
    if len(folds) == n_rows:
        folds = folds[train]
    elif len(folds) != len(train):
        raise ValueError(
            f"The PredefinedSplit of {name} has {len(folds)} entries, but it needs one for "
            f"each of the {n_rows} rows. {_GIVE_A_RULE}"
        )
    splits = list(PredefinedSplit(folds).split())
    if not splits or any(len(fitted) == 0 for fitted, _ in splits):
        raise ValueError(
            f"Within an outer training set, the PredefinedSplit of {name} has no rows on one "
            f"side of a split. {_GIVE_A_RULE}"
        )
    return splits
