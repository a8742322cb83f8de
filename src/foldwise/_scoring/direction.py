"""Telling which way a caller's own metric runs, by spoiling good predictions."""

from collections.abc import Callable

import numpy as np

from foldwise._input.arguments import Array

# Good predictions lie this share of the way from the truth to its mean. The truth itself may be
# outside the function's domain, as a count of zero is for a relative error.
_SHRINKAGE = 0.01
_ROUNDING = 1e-9
_ASK_FOR_A_SCORER = (
    "Whether a higher or a lower value of this metric is better cannot be told: {cause}. Pass "
    "a scorer, as in metric=make_scorer(function, greater_is_better=False). For a function of "
    "probabilities, add response_method='predict_proba'."
)


def rises_with_error(score: Callable[[Array], float], y: Array, *, of_labels: bool) -> bool:
    """Whether `score`, a function of predictions of `y`, is higher for worse ones.

    The answer depends on the target alone, so it is the same for every model. Each way of
    spoiling the predictions must move the score in the same direction, or leave it as it is.
    """
    good = y if of_labels else y + _SHRINKAGE * (y.mean() - y)
    backwards = _in_reverse_order_of_size(good)
    spoiled = [backwards]
    if not of_labels:
        spoiled.append(np.maximum(good, backwards))  # Only too high.
        spoiled.append(np.minimum(good, backwards))  # Only too low.
    try:
        best = score(good.copy())
        others = np.array([score(predictions) for predictions in spoiled])
    except Exception as error:  # A caller's function may fail in any way.
        cause = f"on trial predictions it raised {error!r}"
        raise ValueError(_ASK_FOR_A_SCORER.format(cause=cause)) from error

    has_moved = ~np.isclose(others, best, rtol=_ROUNDING, atol=0)
    rises = (others[has_moved] > best).any()
    falls = (others[has_moved] < best).any()
    if rises == falls:
        cause = "worse predictions do not always move it in one direction"
        raise ValueError(_ASK_FOR_A_SCORER.format(cause=cause))
    return bool(rises)


def _in_reverse_order_of_size(values: Array) -> Array:
    """The same values, with the largest where the smallest was, and so on."""
    order = np.argsort(values, kind="stable")
    swapped = np.empty_like(values)
    swapped[order] = values[order[::-1]]
    return swapped
