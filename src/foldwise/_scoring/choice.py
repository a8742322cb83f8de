"""Sorting an audit's `loss` and `metric` into a loss and a metric, whichever names which."""

from dataclasses import dataclass
from typing import Any

from foldwise._scoring.losses import SQUARED, loss_named
from foldwise._scoring.metrics import names_a_metric

# An audit reports the squared loss as its root, so these names mean that loss.
_ROOT_OF_SQUARED = ("rmse", "neg_root_mean_squared_error")
# For the same reason, these name a figure that only a metric gives.
_MEAN_OF_SQUARED = ("mse", "neg_mean_squared_error")


@dataclass(frozen=True, kw_only=True)
class Choice:
    """A loss and a metric, either of which may be None."""

    loss: Any
    metric: Any


def read_choice(*, loss: Any, metric: Any) -> Choice:
    """A mean of losses is reported as a loss, and any other figure as a metric."""
    if _spelling(metric) not in _MEAN_OF_SQUARED and (meant := _loss_meant(metric)):
        return Choice(loss=meant, metric=None)
    if meant := _loss_meant(loss):
        return Choice(loss=meant, metric=metric)
    if not names_a_metric(loss):
        return Choice(loss=loss, metric=metric)
    if metric is not None:
        raise ValueError(
            f"loss={loss!r} is a metric, and so is metric={metric!r}. Pass just one of them."
        )
    return Choice(loss=None, metric=loss)


def _spelling(given: Any) -> str:
    return given.strip().lower() if isinstance(given, str) else ""


def _loss_meant(given: Any) -> str | None:
    spelling = _spelling(given)
    loss = SQUARED if spelling in _ROOT_OF_SQUARED else loss_named(spelling)
    return None if loss is None else loss.name
