"""Telling whether a metric is a total, and so says as much about the table as about a model."""

import warnings

import numpy as np

from foldwise._scoring.binding import MetricInputs

# Doubling the rows doubles a total, and multiplies its root by 1.41.
_TELLING_GROWTH = 1.3
# A small-sample term, as in the adjusted R², can pass for growth twice, but not three times.
_COPIES = (2, 4, 8)


def grows_with_rows(rows: MetricInputs) -> bool:
    """Whether the metric keeps growing as every row is counted more often."""
    if rows.metric.is_proportion or rows.metric.row_losses is not None:
        return False
    once = np.arange(len(rows.y))
    try:
        with warnings.catch_warnings(action="ignore"):
            size = abs(rows.value())
            for copies in _COPIES:
                larger = abs(rows.take(np.tile(once, copies)).value())
                if not larger > _TELLING_GROWTH * size:
                    return False
                size = larger
    except Exception:  # If the real rows are at fault, the error comes when they are scored.
        return False
    return True
