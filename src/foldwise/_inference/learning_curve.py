"""What fits to fewer rows say of a model's stability, and of its fit to all the rows.

The audit fits each split again on the share `kept` of its training rows. These allowances are
the audit's own, and `studies/audit.py` measures them.
"""

import math

import numpy as np

from foldwise._inference.blocks import block_scores
from foldwise._input.arguments import Floats, Positions

_STANDARD_SHARE_DROPPED = 0.1


def standardised_changes(changes: Floats, kept: float) -> Floats:
    """``changes · √(0.1 / (1 − kept))``: as if a tenth of the rows had been dropped."""
    return changes * math.sqrt(_STANDARD_SHARE_DROPPED / (1 - kept))


def instability(losses: Floats, changes: Floats, units: Positions) -> float:
    """``Var(change) / Var(loss)`` over the rows or groups that `units` names for each loss.

    `changes` holds what dropping some training rows did to each loss.
    """
    blocks = np.unique(units, return_inverse=True)[1]
    variance_of_changes = block_scores(changes, blocks).var()
    variance_of_losses = block_scores(losses, blocks).var()
    return float(variance_of_changes / variance_of_losses) if variance_of_losses else 0.0


def final_fit_improvement(loss_ratio: float, *, kept: float, untrained: float) -> float:
    """``max(1, loss_ratio) ^ (untrained · kept / (1 − kept))``: how far the loss may yet fall.

    `loss_ratio` is the mean loss on the smaller training sets over that on the whole ones, and
    those lack the share `untrained` of the rows. If the logarithm of the loss is linear in
    1/rows, the fit to all the rows has a loss that is smaller by this factor.
    """
    return float(max(1, loss_ratio) ** (untrained * kept / (1 - kept)))
