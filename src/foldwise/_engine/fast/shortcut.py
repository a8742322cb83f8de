"""What a shortcut must do."""

from abc import abstractmethod
from typing import Protocol

import numpy as np

from foldwise._engine.batches import Batch
from foldwise._input.arguments import Array, Flags, Floats, Positions


class NoShortcut(Exception):
    """Raised as a shortcut is built: every split needs refitting, or that would be as quick."""


class Shortcut(Protocol):
    """Gives the predictions of refitting, for a batch of splits at once."""

    width: int
    """The numbers that it holds for each row of a batch, which decides the batch's size."""

    def predict(self, batch: Batch) -> tuple[Array, Flags]:
        """Predict the tested rows, and flag those in doubt, whose splits are then refitted."""


class LinearPredictor(Shortcut, Protocol):
    """A shortcut for ridge, which can serve a search for its penalty."""

    def predict(self, batch: Batch) -> tuple[Floats, Flags]:
        """Predict with the first alpha, and flag the rows of any split that is unsafe."""
        for_each_alpha, _ = self.predict_each(batch)
        predictions = for_each_alpha[:, 0]
        return predictions, np.isnan(predictions)

    @abstractmethod
    def predict_each(
        self, batch: Batch, scaled_on: Positions | None = None
    ) -> tuple[Floats, float]:
        """A column of predictions for each alpha, NaN if unsafe, and a bound on their rounding.

        `scaled_on` holds the rows that earlier steps learn from, if not the training rows.
        """
