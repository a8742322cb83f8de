"""An estimator, its rows and its loss, checked against one another."""

from dataclasses import dataclass
from typing import Any

from foldwise._input.estimators import (
    check_estimator,
    is_classification,
    is_outlier_detector,
    weight_keyword,
)
from foldwise._input.rows import Rows, read_rows
from foldwise._scoring.losses import Loss
from foldwise._scoring.measure import Needs, Output
from foldwise._scoring.models import needs_numeric_target, output_of, read_loss


@dataclass(frozen=True, kw_only=True)
class Problem:
    """What is to be fitted, to which rows, and how it is to be scored."""

    estimator: Any
    rows: Rows
    loss: Loss

    @property
    def output(self) -> Output:
        """The kind of prediction that a run of this problem keeps."""
        return output_of(self.estimator, self.loss, self.rows)


def read_problem(
    estimator: Any, X: Any, y: Any, *, loss: Any, groups: Any = None, weights: Any = None
) -> Problem:
    """Check a caller's arguments. `loss` is a name, a function or a `Loss`."""
    check_estimator(estimator)
    if weights is not None:
        weight_keyword(estimator)  # Raises if the estimator cannot take weights.
    checked_loss = read_loss(loss, estimator)
    numeric = needs_numeric_target(checked_loss, estimator)
    rows = read_rows(X, y, groups, numeric=numeric, weights=weights)
    if checked_loss.needs is Needs.NUMBERS and is_classification(estimator):
        _require_zero_or_one(rows, checked_loss)
    if checked_loss.needs is Needs.CLASSES and is_outlier_detector(estimator):
        _require_at_most_two_classes(rows, estimator)
    return Problem(estimator=estimator, rows=rows, loss=checked_loss)


def _require_at_most_two_classes(rows: Rows, detector: Any) -> None:
    if len(rows.classes) > 2:
        raise ValueError(
            f"{type(detector).__name__} tells outliers from other rows, but the target has "
            f"{len(rows.classes):,} classes. Merge them into those two."
        )


def _require_zero_or_one(rows: Rows, loss: Loss) -> None:
    """Differences between class labels mean something only for a 0-or-1 target."""
    others = rows.y[(rows.y != 0) & (rows.y != 1)]
    if len(others):
        raise ValueError(
            f"loss={loss.name!r} would treat class labels such as {others[0]:g} as quantities. "
            "Use loss='zero_one', 'log' or 'brier', or pass a function if you mean this."
        )
