"""A search for ridge's penalty, in which each inner Gram matrix serves every candidate."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from foldwise._engine.batches import Batch, in_batches
from foldwise._engine.fast.linear import LinearShortcut
from foldwise._engine.refit import Refitter
from foldwise._input.arguments import Flags, Floats
from foldwise._input.splits import Plan

# For each scoring: the power of the errors that a fold averages, and the power of that mean.
SCORINGS = {
    None: (2, 1),
    "r2": (2, 1),
    "neg_mean_squared_error": (2, 1),
    "neg_root_mean_squared_error": (2, 0.5),
    "neg_mean_absolute_error": (1, 1),
}


class SearchShortcut:
    """`path` is the search's parameter prefix, which is empty unless a scaler comes first."""

    width = 2**30  # A split's inner splits make batches of their own, so it comes alone.

    def __init__(self, linear: LinearShortcut, refitter: Refitter, search: Any, path: str):
        self.linear, self.refitter, self.search, self.path = linear, refitter, search, path

    def predict(self, batch: Batch) -> tuple[Floats, Flags]:
        predictions = np.full(len(batch.tested), np.nan)
        # A split that cannot be made, solved or scored is left to scikit-learn.
        with suppress(ValueError, IndexError, FloatingPointError), np.errstate(all="raise"):
            predictions = self._predict(batch)
        return predictions, np.isnan(predictions)

    def _predict(self, batch: Batch) -> Floats:
        y, path = self.refitter.rows.y, self.path
        ((train, _),) = Plan(len(y), batch.splits)
        settings = self.refitter.settings(batch.first, train)
        scoring = settings.get(f"{path}scoring", self.search.scoring)
        inner = settings.get(f"{path}cv") or deepcopy(self.search.cv).split(train, y[train])
        splits = ((train[fit], train[held_out]) for fit, held_out in inner)
        scaled_on, (power, root) = train if path else None, SCORINGS[scoring]

        scores, doubt = [], 0.0
        for part in in_batches(Plan(len(y), splits), self.linear.width):
            guesses, rounding = self.linear.predict_each(part, scaled_on)
            errors = np.abs(guesses - y[part.tested, None])
            means = np.add.reduceat(errors**power, part.starts) / part.sizes[:, None]
            doubt = max(doubt, rounding / means.min() ** (1 / power))
            if scoring in (None, "r2"):
                means /= [[np.var(y[test] - y[test[0]])] for _, test in part.splits]
            scores.append(means**root)
        risks = np.concatenate(scores).mean(axis=0)

        # Rounding could make any near rival the winner, so they must all predict alike.
        guesses = self.linear.predict_each(batch, scaled_on)[0]
        rivals = guesses[:, risks <= risks.min() * (1 + 4 * doubt) + 1e-15]
        return np.where(np.ptp(rivals, axis=1) <= 1e-9, rivals[:, 0], np.nan)
