"""Refusing a figure that a divisor, a clipped value or the table's size would decide."""

import numpy as np

from foldwise._audit.fits import Fits
from foldwise._audit.scoring import Scoring
from foldwise._audit.setting import Setting
from foldwise._scoring.ratios import divides_by_target, has_rule_for_zero
from foldwise._scoring.totals import grows_with_rows


def require_safe_divisor(scoring: Scoring, setting: Setting) -> None:
    """Refuse a percentage error, or its like, of a target that reaches zero or crosses it."""
    table = setting.table
    if table.y.dtype.kind not in "iuf":
        return
    y = table.y.to_numpy(dtype=float)
    if table.weights is not None:
        y = y[table.weights.to_numpy() > 0]
    if (y > 0).all() or (y < 0).all():
        return
    if scoring.metric is None:
        score = scoring.loss.per_row
    elif scoring.metric.metric.needs_classes:
        return
    else:
        score = scoring.metric.metric.function
    typical = float(np.median(np.abs(y[y != 0]))) if y.any() else 1.0
    if not divides_by_target(score, typical):
        return
    if y.min() < 0 < y.max():
        cause = "takes both signs"
    elif has_rule_for_zero(score, typical):
        return
    else:
        cause = f"is zero in {np.count_nonzero(y == 0):,} row(s)"
    raise ValueError(
        f"The figure {scoring.reported.label!r} divides by the target, which {cause}. A target "
        "at or near zero makes it as large as you like, so no estimate of it would hold. Use "
        "loss='absolute', or metric=lambda y, p: abs(y - p).sum() / abs(y).sum(), or give the "
        "divisor a floor, as in "
        f"loss=lambda y, p: abs(y - p) / np.maximum(abs(y), {typical / 10:.1g})."
    )


def require_no_total(fits: Fits, scoring: Scoring) -> None:
    """Refuse a metric that would be larger on more rows, since new rows have no set number."""
    if scoring.metric is None:
        return
    for record in (fits.matching, fits.baseline):
        if grows_with_rows(record.metric_inputs(scoring.metric)):
            raise ValueError(
                f"The metric {scoring.reported.label!r} grows with the number of rows, as a "
                "total does, so it has no one value for the rows that the model will meet. "
                "Have it take a mean in place of a sum, or divide it by len(y). Then multiply "
                "the estimate and its ends by the number of rows that you expect."
            )


def require_finite_loss(fits: Fits, scoring: Scoring) -> None:
    """Refuse to report a mean loss in which an arbitrary number stands for infinity."""
    if scoring.metric is not None:
        return
    for role, record in {"model": fits.matching, "baseline": fits.baseline}.items():
        is_clipped = record.losses >= scoring.loss.clipped_at
        if is_clipped.any():
            rows = len(np.unique(record.tested[is_clipped]))
            raise ValueError(
                f"The {role} gave {rows:,} row(s) probability zero for their true class, so "
                f"its {scoring.loss.label} is infinite. Pass loss='brier', smooth the "
                "probabilities, or merge any class that is too rare for every training set."
            )
