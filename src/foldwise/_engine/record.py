"""The arrays behind a `Run`, from which every interval and comparison is computed."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from foldwise._input.arguments import Array, Floats, Positions
from foldwise._scoring.binding import BoundMetric, MetricInputs
from foldwise._scoring.fingerprint import LossFingerprint
from foldwise._scoring.measure import Output
from foldwise._scoring.outputs import Outputs


@dataclass(frozen=True, kw_only=True, eq=False)
class Record:
    """A run's held-out losses, split after split, and the row behind each."""

    # An entry for each held-out loss.
    tested: Positions  # The position of the loss's row in the data.
    predictions: Array
    losses: Floats
    weights: Floats | None
    # Beside probabilities: the model's own classes, if they are not always the likeliest.
    answers: Array | None = None
    # The margins, or the probabilities of three or more classes, as `output` says.
    scores: Floats | None = None

    # An entry for each split, with shape (repeats, folds).
    train_sizes: Positions
    test_sizes: Positions

    # An entry for each row of the data, tested or not.
    y: Array
    index: pd.Index | None  # The caller's row labels, if there were any.

    output: Output  # The kind of prediction.
    has_structure: (
        bool  # Whether the rows had groups, times or places, and so may be dependent.
    )
    loss_fingerprint: LossFingerprint | None

    @cached_property
    def risk(self) -> float:
        """The mean loss, with any weights."""
        return float(np.average(self.losses, weights=self.weights))

    @property
    def split_numbers(self) -> Positions:
        """The number of each loss's split, counted across repeats."""
        return np.arange(self.test_sizes.size).repeat(self.test_sizes.ravel())

    @property
    def row_labels(self) -> Any:
        """The caller's label for each loss's row, or else its position."""
        if self.index is None:
            return self.tested
        return self.index.to_flat_index().take(self.tested)

    @property
    def most_tests_of_a_row(self) -> int:
        """The most losses that any one row has."""
        return int(np.bincount(self.tested).max())

    @property
    def linearised_losses(self) -> Floats:
        """The losses, with any weights folded in: ``risk + (loss − risk) · w / mean(w)``.

        Their plain mean is the risk and, to first order, varies as the weighted mean does. So a
        formula for unweighted losses can be applied to these.
        """
        if self.weights is None:
            return self.losses
        relative_weights: Floats = self.weights / self.weights.mean()
        return self.risk + (self.losses - self.risk) * relative_weights

    @cached_property
    def split_totals(self) -> Floats:
        """The weighted sum of each split's losses, with shape (repeats, folds)."""
        if self.weights is None:
            return self._sum_by_split(self.losses)
        return self._sum_by_split(self.losses * self.weights)

    @property
    def split_weights(self) -> Floats | Positions:
        """The total weight of each split's test rows. Without weights, that is their number."""
        if self.weights is None:
            return self.test_sizes
        return self._sum_by_split(self.weights)

    @property
    def outputs(self) -> Outputs:
        """All that the model gave for the held-out rows."""
        return Outputs(
            kind=self.output,
            predictions=self.predictions,
            answers=self.answers,
            scores=self.scores,
        )

    def take(self, entries: Positions) -> Self:
        """The record with these of its held-out losses. The splits' sizes stay as they are."""
        return replace(
            self,
            tested=self.tested[entries],
            predictions=self.predictions[entries],
            losses=self.losses[entries],
            weights=None if self.weights is None else self.weights[entries],
            answers=None if self.answers is None else self.answers[entries],
            scores=None if self.scores is None else self.scores[entries],
        )

    def with_mean_scores(self) -> Self:
        """The record of a model that gives every row this one's mean score."""
        if self.scores is not None:
            means = np.broadcast_to(self.scores.mean(axis=0), self.scores.shape)
            return replace(self, scores=means)
        return replace(self, predictions=np.full(len(self.tested), self.predictions.mean()))

    def metric_inputs(self, metric: BoundMetric) -> MetricInputs:
        """The held-out rows, ready to be scored by a metric."""
        return metric.inputs(self.y[self.tested], self.outputs, self.weights)

    def codes_of_tested(self, codes: Positions) -> Positions:
        """Give each loss its row's code, renumbered from zero in the same order."""
        renumbered, _ = pd.factorize(codes[self.tested], sort=True)
        return renumbered

    def _sum_by_split(self, values: Floats) -> Floats:
        sizes = self.test_sizes.ravel()
        starts = sizes.cumsum() - sizes
        return np.add.reduceat(values, starts).reshape(self.test_sizes.shape)
