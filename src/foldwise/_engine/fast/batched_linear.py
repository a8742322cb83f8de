"""Least squares and ridge after a recipe, with many splits solved at once where they can be."""

import numpy as np

from foldwise._engine.batches import Batch
from foldwise._engine.fast.coverage import as_doubles
from foldwise._engine.fast.fixed_features import FixedFeatures
from foldwise._engine.fast.linear import LinearShortcut
from foldwise._engine.fast.prepared_linear import PreparedLinearShortcut
from foldwise._engine.fast.shortcut import LinearPredictor, NoShortcut
from foldwise._engine.preprocessing.blocks import NotUnderstood
from foldwise._input.arguments import Flags, Floats, Positions
from foldwise._input.splits import Plan


class BatchedLinearShortcut(LinearPredictor):
    """Solves from the Gram matrices of fixed features, and leaves the rest to `one_by_one`."""

    def __init__(self, one_by_one: PreparedLinearShortcut) -> None:
        self.one_by_one = one_by_one
        rows = one_by_one.rows
        if rows.weights is not None or not one_by_one.intercept:
            raise NoShortcut
        try:
            with np.errstate(all="raise", under="ignore"):
                self.features = FixedFeatures(one_by_one.recipe.chain)
        except (NotUnderstood, FloatingPointError) as error:
            raise NoShortcut from error
        self.linear = LinearShortcut(
            as_doubles(self.features.X),
            rows.y,
            alphas=one_by_one.alphas or [0],
            intercept=True,
            scaled=self.features.is_scaled,
            extras=self.features.blanks,
        )
        self.width = self.linear.width

    def predict_each(
        self, batch: Batch, scaled_on: Positions | None = None
    ) -> tuple[Floats, float]:
        """Predict the batch with each alpha."""
        plan = Plan(n=len(self.features.X), splits=batch.splits)
        shifts = None
        is_unsafe = np.zeros(len(batch.splits), dtype=bool)
        if not self.features.is_static:
            shifts, is_unsafe = self._shifts(plan, len(batch.splits), scaled_on)
        predictions, rounding = self.linear.predict_each(batch, scaled_on, shifts)
        is_unsafe |= np.isnan(predictions[batch.starts]).any(axis=1)
        for place in np.flatnonzero(is_unsafe).tolist():
            train, test = plan.in_full(batch.splits[place])
            own_rows = slice(batch.starts[place], batch.starts[place] + len(test))
            predictions[own_rows], its = self.one_by_one.predict_split(train, test, scaled_on)
            rounding = np.fmax(rounding, its)
        return predictions, rounding

    def _shifts(
        self, plan: Plan, count: int, scaled_on: Positions | None
    ) -> tuple[Floats, Flags]:
        """Each split's shifts, and whether its features differ from the fixed ones by more."""
        features = self.features
        shifts = np.zeros((count, features.blanks.shape[1], features.X.shape[1]))
        is_unsafe = np.zeros(count, dtype=bool)
        for place, (train, _) in enumerate(plan):
            try:
                shifts[place] = features.shifts(train if scaled_on is None else scaled_on)
            except NotUnderstood:
                is_unsafe[place] = True
        return shifts, is_unsafe
