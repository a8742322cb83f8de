"""The result of a cross-validation, and the record behind it that the statistics read."""

import itertools
import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldwise._engine.record import Record
from foldwise._input.arguments import Floats, one_of
from foldwise._scoring.binding import bind_metric
from foldwise._scoring.measure import Output


class _NoRMSE(AttributeError, ValueError):
    """Also an AttributeError, so that `hasattr` and `inspect` can look at any run."""


@dataclass(frozen=True, repr=False, eq=False)
class Run:
    """What `evaluate` returns: every held-out loss, and their averages.

    Smaller losses are better. scikit-learn's ``neg_`` scores have the opposite sign.

    >>> from sklearn.dummy import DummyRegressor
    >>> from foldwise import evaluate
    >>> evaluate(DummyRegressor(), [[0]] * 6, range(6), cv=3, repeats=2).fold_scores.shape
    (2, 3)
    """

    loss: str
    """The name of the loss."""
    record: Record

    @property
    def risk(self) -> float:
        """The mean loss, pooled over all test rows of all repeats, with any weights."""
        return self.record.risk

    @property
    def rmse(self) -> float:
        """The root of `risk`, for squared loss. This is not the mean of the folds' RMSEs."""
        if self.loss != "squared":
            raise _NoRMSE(f"rmse needs loss='squared'; this run used {self.loss!r}. Use .risk.")
        return math.sqrt(self.risk)

    @property
    def fold_scores(self) -> Floats:
        """Each fold's mean loss, with shape (repeats, folds)."""
        return self.record.split_totals / self.record.split_weights

    @property
    def repeat_scores(self) -> Floats:
        """Each repeat's mean loss, pooled over its test rows, with shape (repeats,)."""
        return np.asarray(
            self.record.split_totals.sum(axis=1) / self.record.split_weights.sum(axis=1)
        )

    @property
    def losses(self) -> pd.DataFrame:
        """A new table with a line for each held-out loss, and its repeat, fold and prediction.

        `row` is the input's index label or position, and repeats and folds count from zero.
        Under the log and Brier losses, `prediction` is the second of two classes' probability.
        """
        record = self.record
        repeat, fold = np.divmod(record.split_numbers, record.test_sizes.shape[1])
        where = {"row": record.row_labels, "repeat": repeat, "fold": fold}
        table = pd.DataFrame(where | {"prediction": record.predictions, "loss": record.losses})
        return table if record.weights is None else table.assign(weight=record.weights)

    @property
    def predictions(self) -> pd.DataFrame:
        """Like `losses`, with `y`, `prediction` and any probability of class two as `score`."""
        record, table = self.record, self.losses.drop(columns="loss")
        table.insert(3, "y", record.y[record.tested])
        if record.output is Output.PROBABILITIES:
            table.insert(5, "score", record.predictions)
            table["prediction"] = np.unique(record.y)[1 * (record.predictions > 0.5)]
        return table

    def metric(
        self,
        metric: Any,
        *,
        average: str = "pooled",
        positive: Any = None,
        threshold: float = 0.5,
    ) -> float:
        """Score the held-out predictions. `metric`, `positive` and `threshold` are `audit`'s.

        The `average` is ``"pooled"`` over all rows and repeats, or the mean of the ``"folds"``.
        """
        record, average = self.record, one_of("average", average, ("pooled", "folds"))
        read = bind_metric(
            metric, y=record.y, output=record.output, positive=positive, threshold=threshold
        )
        edges = [0, None] if average == "pooled" else [0, *record.test_sizes.cumsum()]
        inputs = record.metric_inputs(read)
        values = np.array([inputs.value(slice(*ends)) for ends in itertools.pairwise(edges)])
        if undefined := np.count_nonzero(~np.isfinite(values)):
            raise ValueError(
                f"{read.metric.name} is undefined in {undefined} of {len(values)} test "
                "set(s), as with one class or value. Pool the folds, use fewer, or pass "
                "stratify=True."
            )
        return float(values.mean())

    def __repr__(self) -> str:
        repeats, folds = self.record.test_sizes.shape
        return f"Run(risk={self.risk:.4g}, loss={self.loss!r}, {repeats=}, {folds=})"


Values: TypeAlias = ArrayLike | Run
