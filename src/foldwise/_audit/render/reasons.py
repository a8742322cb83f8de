"""Why an interval reaches as far as it does, in words."""

import math
from collections.abc import Iterator

from foldwise._audit.description import Description
from foldwise._audit.estimates.figures import Estimates, Reason

_BECAUSE = {
    Reason.LEARNING: (
        "The model is still improving with more rows, and the final fit has them all"
    ),
    Reason.UNKNOWN_CURVE: (
        "The model could not be fitted to fewer rows, to measure what more of them would do"
    ),
    Reason.BELOW_CHANCE: (
        "Cross-validation often makes a model that has learnt little look worse than guessing"
    ),
    Reason.WIDE_TABLE: (
        "The model is unstable, with about as many columns as rows, and the final fit may be "
        "unlike those tested"
    ),
    Reason.LONG_TAIL: "The errors have a long tail, and rarer, larger ones may be missing",
    Reason.UNEVEN_UNITS: (
        "Some groups or clusters have much larger errors than others, and worse may be missing"
    ),
    Reason.UNEVEN_WEIGHTS: (
        "A few rows have much larger weights than the rest, and heavier ones may be missing"
    ),
    Reason.NO_MISTAKES: (
        "No tested row was given the wrong class, and a rare mistake may be missing"
    ),
    Reason.NONE_FLAGGED: (
        "At this threshold the model called no row positive, and its figure is really 0/0"
    ),
    Reason.WORST_CASE: "The largest error can only grow as more rows are met",
    Reason.FEWER_ROWS: "The rows to be predicted may hold no error as large as those tested",
    Reason.FEW_UNITS: "The figure rests on only a handful of independent units",
    Reason.PLACES_FARTHER: (
        "The places to be predicted are farther from the sample than any folds could imitate"
    ),
    Reason.PLACES_NEARER: (
        "The places to be predicted are nearer to the sample than any folds could imitate"
    ),
}


def explain_ends(estimates: Estimates, description: Description) -> Iterator[str]:
    """A sentence for each end that is open, or that was moved far, and one for a trend."""
    interval = estimates.matching
    style = description.style_beside(interval)
    is_open = [math.isinf(allowance.reach) for allowance in estimates.allowances]
    for allowance in estimates.allowances:
        is_lower = allowance.is_better == estimates.lower_is_better
        if math.isfinite(allowance.reach):
            effect = f"the interval reaches {'lower' if is_lower else 'higher'}"
        elif sum(is_open) == 2:
            effect = f"the data set no {'lower' if is_lower else 'upper'} limit"
        elif is_lower:
            effect = f"the {description.measure} is at most {style.figure(interval.high)}"
            effect += ", and the data set no lower limit"
        else:
            effect = f"the {description.measure} is at least {style.figure(interval.low)}"
            effect += ", and the data set no upper limit"
        yield f"{_BECAUSE[allowance.reason]}, so {effect}."
    if interval.degenerate:
        yield "The losses show no variation, so the interval says nothing of precision."
    if estimates.follows_trend:
        yield (
            "The errors have been changing over time. The estimate is their past average, and "
            "the interval also holds the figure that their trend leads to."
        )


def explain_gain(estimates: Estimates, description: Description) -> Iterator[str]:
    if description.rows_compared is not None:
        yield (
            f"That comparison is on the {description.rows_compared:,} rows that have a "
            "previous value, and is hard on a model that looks more than one step ahead."
        )
    if estimates.has_wide_baseline:
        yield (
            "The baseline is unstable, with about as many columns as rows, so the gain’s "
            "interval reaches farther."
        )
