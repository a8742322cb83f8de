"""Reading two learners' results as pairs, and taking their differences."""

import math
from collections.abc import Callable

import numpy as np

from foldwise._engine.record import Record
from foldwise._engine.run import Run, Values
from foldwise._inference.rounding import ROUNDING, is_constant
from foldwise._input.arguments import Floats
from foldwise._input.rows import shared_index

CHECK_THE_SPLITS = "Check that they are scores on several different splits."


def read_differences(
    a: Values, b: Values, read: Callable[[str, Values], Floats], advice: str = CHECK_THE_SPLITS
) -> Floats:
    """Return `a` minus `b`, each read by `read`. Mere rounding becomes exact zeros."""
    if isinstance(a, Run) != isinstance(b, Run):
        raise ValueError("a and b must both be Runs or both be arrays, so that they pair up.")
    if isinstance(a, Run) and isinstance(b, Run):
        _check_runs_pair_up(a, b)
    first = read("a", a)
    second = read("b", b)
    if first.shape != second.shape:
        raise ValueError(f"a and b must be paired; got {first.shape} and {second.shape}.")
    shared_index({"a": a, "b": b})

    differences: Floats = first - second
    scale = max(np.abs(first).max(), np.abs(second).max())
    if is_constant(differences, scale):
        refuse_constant_gap(differences, scale, advice)
        return np.zeros_like(differences)
    return differences


def refuse_constant_gap(differences: Floats, scale: float, advice: str) -> None:
    """Differences that never vary can be judged only if they are zero, but for rounding."""
    if not math.isclose(differences.mean(), 0, abs_tol=ROUNDING * scale):
        raise ValueError(
            f"Every difference between a and b is {differences.mean():.4g}, so there is no "
            f"variance to judge it by. {advice}"
        )


def _check_runs_pair_up(a: Run, b: Run) -> None:
    if a.loss != b.loss:
        raise ValueError(f"a used the loss {a.loss!r}, but b used {b.loss!r}.")
    first = a.record
    second = b.record
    if not _same_splits(first, second):
        raise ValueError(
            "a and b were run on different splits. Call evaluate for both, with the rows "
            "in the same order, the same cv and the same integer rng. Two audits also "
            "need the same columns and, on a short series, searches with the same cv."
        )
    if _different_loss_functions(first, second):
        raise ValueError(
            "a and b used different loss functions of the same name. Call evaluate for "
            "both with the same loss."
        )
    if not np.allclose(_relative_weights(first), _relative_weights(second)):
        raise ValueError("a and b weight the rows differently. Give both the same weights.")


def _same_splits(a: Record, b: Record) -> bool:
    """Rows are known by their labels if both runs have them, and otherwise by position."""
    if a.index is not None and b.index is not None:
        same_rows = np.array_equal(a.row_labels, b.row_labels)
    else:
        same_rows = np.array_equal(a.tested, b.tested)
    return same_rows and np.array_equal(a.test_sizes, b.test_sizes)


def _different_loss_functions(a: Record, b: Record) -> bool:
    """Whether the two functions are known to give different losses on the same targets."""
    first = a.loss_fingerprint
    second = b.loss_fingerprint
    if first is None or second is None or first.target_checksum != second.target_checksum:
        return False
    rounding = 1e-6 * np.abs(a.losses).mean()
    return not math.isclose(first.trial_loss, second.trial_loss, rel_tol=1e-6, abs_tol=rounding)


def _relative_weights(record: Record) -> Floats | float:
    return 1.0 if record.weights is None else record.weights / record.weights.mean()
