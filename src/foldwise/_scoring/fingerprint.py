"""Telling apart two loss functions of the same name, such as two lambdas."""

import warnings
from dataclasses import dataclass

import numpy as np
from pandas.util import hash_array

from foldwise._input.arguments import Array
from foldwise._scoring.losses import Loss
from foldwise._scoring.measure import Needs


@dataclass(frozen=True, kw_only=True)
class LossFingerprint:
    """On the same targets, functions with different trial losses are different functions."""

    target_checksum: int
    trial_loss: float
    """A mean of the function's losses when the targets predict one another."""


def fingerprint_of(loss: Loss, y: Array) -> LossFingerprint | None:
    """Try a caller's function on the targets. A built-in loss is known by its name instead."""
    if loss.needs is not Needs.ANYTHING:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            targets = np.sort(y)
            losses = loss.of_predictions(targets, np.roll(targets, len(y) // 3 + 1))
            # Unequal weights tell a loss from its mirror image.
            weighted = losses * np.linspace(0, 1, len(y))
            return LossFingerprint(
                target_checksum=int(hash_array(targets).sum()),
                trial_loss=float(weighted[np.isfinite(losses)].mean()),
            )
    except Exception:  # The function was not written for this input, and may fail in any way.
        return None
