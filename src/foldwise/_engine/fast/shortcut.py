"""What a shortcut must do."""

from typing import Protocol

from foldwise._engine.batches import Batch
from foldwise._input.arguments import Array, Flags


class NoShortcut(Exception):
    """Raised as a shortcut is built: every split needs refitting, or that would be as quick."""


class Shortcut(Protocol):
    """Gives the predictions of refitting, for a batch of splits at once."""

    width: int
    """The numbers that it holds for each row of a batch, which decides the batch's size."""

    def predict(self, batch: Batch) -> tuple[Array, Flags]:
        """Predict the tested rows, and flag those in doubt, whose splits are then refitted."""
