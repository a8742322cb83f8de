"""The result of a cross-validation."""

import itertools
import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from foldwise._engine.record import Record
from foldwise._input.arguments import Floats, one_of
from foldwise._input.labels import sorted_classes
from foldwise._scoring.binding import MetricInputs, bind_metric
from foldwise._scoring.losses import SQUARED
from foldwise._scoring.measure import Output
from foldwise._scoring.metrics import MetricLike
from foldwise._scoring.ranks import ranks_rows
from foldwise._scoring.totals import grows_with_rows


class _NoRMSE(AttributeError, ValueError):
    """Also an AttributeError, so that `hasattr` and `inspect` can look at any run."""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Run:
    """What `evaluate` returns: every held-out loss, and their averages.

    Smaller losses are better. scikit-learn's ``neg_`` scores have the opposite sign.

    Attributes
    ----------
    loss : str
        The name of the loss.

    Examples
    --------
    >>> import foldwise as fw
    >>> from sklearn.dummy import DummyRegressor
    >>> run = fw.evaluate(DummyRegressor(), [[0]] * 6, range(6), cv=3, repeats=2)
    >>> run.fold_scores.shape
    (2, 3)
    >>> run.losses.columns.tolist()
    ['row', 'repeat', 'fold', 'prediction', 'loss']
    """

    loss: str
    record: Record  # For the package's own intervals, comparisons and audits. It is not public.

    @property
    def risk(self) -> float:
        """The mean loss, pooled over all test rows of all repeats, with any weights."""
        return self.record.risk

    @property
    def rmse(self) -> float:
        """The root of `risk`, for squared loss. This is not the mean of the folds' RMSEs."""
        if self.loss != SQUARED.name:
            raise _NoRMSE(f"rmse needs loss='squared'; this run used {self.loss!r}. Use .risk.")
        return math.sqrt(self.risk)

    @property
    def fold_scores(self) -> Floats:
        """Each fold's mean loss, with shape (repeats, folds)."""
        return self.record.split_totals / self.record.split_weights

    @property
    def repeat_scores(self) -> Floats:
        """Each repeat's mean loss, pooled over its test rows, with shape (repeats,)."""
        totals: Floats = self.record.split_totals.sum(axis=1)
        weights: Floats = self.record.split_weights.sum(axis=1)
        return totals / weights

    @property
    def losses(self) -> pd.DataFrame:
        """A new table with a row for each held-out loss, and its repeat, fold and prediction.

        `row` is the input's index label or position, and repeats and folds count from zero.
        Under the log and Brier losses, `prediction` is the second of two classes' probability.
        """
        return self._table({"prediction": self.record.predictions, "loss": self.record.losses})

    @property
    def predictions(self) -> pd.DataFrame:
        """Like `losses`, with `y`, `prediction` and any probability of class two as `score`."""
        record = self.record
        columns = {"y": record.y[record.tested]}
        if record.output is not Output.PROBABILITIES:
            columns["prediction"] = record.outputs.predicted(classes=())
            return self._table(columns)
        columns["prediction"] = record.outputs.predicted(tuple(sorted_classes(record.y)))
        columns["score"] = record.predictions
        return self._table(columns)

    def metric(
        self,
        metric: MetricLike,
        *,
        average: str | None = None,
        positive: Any = None,
        threshold: float = 0.5,
    ) -> float:
        """Score the held-out predictions by a metric, such as the AUC.

        Parameters
        ----------
        metric : str, scorer or callable
            The name of a metric or a loss, such as ``"auc"`` or ``"rmse"``; a scikit-learn
            scorer, scorer's name or metric function; or your own function of ``(y, score)``.
            The manual lists the names. With a classifier's probabilities, your function's `y`
            is 1 for the positive class and 0 for the other. No figure is negated, so
            ``"neg_log_loss"`` gives the log loss.
        average : {"pooled", "folds"}, optional
            Whether to score all rows of all repeats together, or to take the folds' mean. By
            default they are pooled, unless the metric ranks scores and most test sets hold one
            class, as under leave-one-out, or it is a total and some row was tested twice. Those
            are errors.
        positive : label, optional
            The class to be detected. By default it is 1 or True if the other label is 0, −1 or
            False, and otherwise the rarer class.
        threshold : float, default 0.5
            The least probability that counts as predicting the positive class. At 0.5, a model
            that has a threshold of its own keeps its answers.

        Returns
        -------
        float
            The metric, with any weights.

        Raises
        ------
        ValueError
            If the metric is unknown, needs an output that the run did not keep, or is undefined
            on a test set, as the AUC is on one class.

        Examples
        --------
        >>> import foldwise as fw
        >>> from sklearn.naive_bayes import GaussianNB
        >>> data = fw.scenarios.Logistic().draw(0)
        >>> run = fw.evaluate(GaussianNB(), data.X, data.y, loss="brier", rng=0)
        >>> round(run.metric("auc"), 1)
        0.7
        """
        record = self.record
        test_sets = self._test_sets("pooled" if average is None else average)
        bound = bind_metric(
            metric, y=record.y, output=record.output, positive=positive, threshold=threshold
        )
        inputs = record.metric_inputs(bound)
        if average is None:
            self._require_no_double_count(inputs)
            self._require_mixed_test_sets(inputs)
        values = np.array([inputs.value(rows) for rows in test_sets])
        undefined = np.count_nonzero(~np.isfinite(values))
        if undefined:
            raise ValueError(
                f"{bound.metric.name} is undefined in {undefined} of {len(values)} test "
                "set(s), as with one class or value. Pool the folds, use fewer, or pass "
                "stratify=True."
            )
        return float(values.mean())

    def __repr__(self) -> str:
        repeats, folds = self.record.test_sizes.shape
        return f"Run(risk={self.risk:.4g}, loss={self.loss!r}, {repeats=}, {folds=})"

    def _require_mixed_test_sets(self, inputs: MetricInputs) -> None:
        """Pooled scores may be ranked only if the test sets, and so the fits, are alike."""
        sizes = self.record.test_sizes.ravel()
        starts = sizes.cumsum() - sizes
        differs_from_first = inputs.y != inputs.y[starts].repeat(sizes)
        of_one_class = np.count_nonzero(~np.logical_or.reduceat(differs_from_first, starts))
        if of_one_class > len(sizes) / 2 and inputs.is_of_classes and ranks_rows(inputs):
            raise ValueError(
                f"{of_one_class:,} of the {len(sizes):,} test sets hold only one class, so a "
                f"pooled {inputs.metric.label} would rank one model's scores against "
                "another's. Holding out a class lowers its score, which can make a useless "
                "model look far worse than chance. Use fewer folds with stratify=True, or "
                "pass average='pooled' if you mean this."
            )

    def _require_no_double_count(self, inputs: MetricInputs) -> None:
        most_tests = np.bincount(self.record.tested).max()
        if most_tests > 1 and grows_with_rows(inputs):
            raise ValueError(
                f"The metric {inputs.metric.label!r} grows with the number of rows, as a total "
                f"does, and pooling would count a row up to {most_tests:,} times. Divide it by "
                "len(y), or pass average='folds' for the mean total of a test set."
            )

    def _test_sets(self, average: str) -> list[slice]:
        """The stretches of the record that are scored together."""
        if one_of("average", average, ("pooled", "folds")) == "pooled":
            return [slice(None)]
        edges = [0, *self.record.test_sizes.cumsum()]
        return [slice(start, stop) for start, stop in itertools.pairwise(edges)]

    def _table(self, columns: dict[str, Any]) -> pd.DataFrame:
        """The `columns`, after those that say where each row was tested."""
        record = self.record
        folds = record.test_sizes.shape[1]
        repeat, fold = np.divmod(record.split_numbers, folds)
        where = {"row": record.row_labels, "repeat": repeat, "fold": fold}
        table = pd.DataFrame(where | columns)
        if record.weights is not None:
            table["weight"] = record.weights
        return table


Values: TypeAlias = ArrayLike | Run
