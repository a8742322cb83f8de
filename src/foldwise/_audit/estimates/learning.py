"""What happened to the losses when the model was given fewer training rows."""

import math
from dataclasses import dataclass, replace

from foldwise._audit.designs.base import Design
from foldwise._audit.fits import Fits
from foldwise._engine.record import Record
from foldwise._inference import learning_curve
from foldwise._input.arguments import Floats


@dataclass(frozen=True, kw_only=True)
class LearningCurve:
    """The defaults are for a model that could not be fitted to fewer rows."""

    changes: Floats | None = None
    """What dropping a tenth of the training rows does to each loss of the first repeat."""
    instability: float = math.inf
    """The variance of those changes, over that of the losses."""
    loss_ratio: float = 1.0
    """The mean loss with fewer training rows, over that with them all."""
    final_improvement: float = 1.0
    """The factor by which the fit to every row may have a smaller loss than those tested."""


def measure_learning_curve(fits: Fits, design: Design) -> LearningCurve:
    """Compare the reduced fits with the first repeat of the matching split."""
    if fits.reduced is None:
        return LearningCurve()
    whole = fits.matching
    reduced = fits.reduced.record
    kept = fits.reduced.kept

    differences = replace(reduced, losses=reduced.losses - whole.losses[: len(reduced.losses)])
    changes = learning_curve.standardised_changes(differences.linearised_losses, kept)
    loss_ratio = _loss_ratio(reduced, whole)
    untrained = 1 - whole.train_sizes.mean() / len(whole.y)
    return LearningCurve(
        changes=changes,
        instability=instability_of(whole, changes, design),
        loss_ratio=loss_ratio,
        final_improvement=learning_curve.final_fit_improvement(
            loss_ratio, kept=kept, untrained=untrained
        ),
    )


def instability_of(record: Record, changes: Floats, design: Design) -> float:
    """The variance of the `changes`, over that of the losses in the record's first repeat."""
    first_repeat = slice(len(changes))
    return learning_curve.instability(
        losses=record.linearised_losses[first_repeat],
        changes=changes,
        units=design.units_of(record.tested[first_repeat]),
    )


def _loss_ratio(reduced: Record, whole: Record) -> float:
    """One if a ratio would mean nothing, as it would for losses that can be negative."""
    first_repeat_risk = whole.split_totals[0].sum() / whole.split_weights[0].sum()
    if not first_repeat_risk or min(whole.losses.min(), reduced.losses.min()) < 0:
        return 1.0
    return float(reduced.risk / first_repeat_risk)
