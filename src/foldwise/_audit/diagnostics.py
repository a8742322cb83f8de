"""The numbers behind a report's plots of its held-out predictions."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise._audit.breakdown import Divider
from foldwise._audit.estimates.reading import entries_of_each
from foldwise._audit.fits import ReducedFits
from foldwise._audit.scoring import Scoring
from foldwise._audit.workings import Workings
from foldwise._engine.record import Record
from foldwise._input.arguments import Array, Floats, Positions
from foldwise._scoring.binding import DEFAULT_THRESHOLD, MetricInputs, bind_metric
from foldwise._scoring.losses import ZERO_ONE
from foldwise._scoring.measure import Needs, Output

_CALIBRATION_BINS = 5
_RESIDUAL_BINS = 10


def residuals(workings: Workings) -> pd.DataFrame:
    """Each tested row's `prediction`, and its `residual`: the target minus that."""
    record = workings.fits.matching
    if record.output is not Output.NUMBERS:
        raise ValueError(
            "Residuals need a predicted quantity. For classes, use curve='confusion' or "
            "curve='calibration'."
        )
    once = _each_row_once(record)
    predictions = record.predictions[once].astype(float)
    return pd.DataFrame(
        {
            "prediction": predictions,
            "residual": record.y[record.tested[once]] - predictions,
            "weight": 1.0 if record.weights is None else record.weights[once],
        }
    )


def mean_residuals(rows: pd.DataFrame) -> pd.DataFrame:
    """The weighted means of some `residuals`, in bins of equal count along the predictions."""
    rows = rows[rows.weight > 0]
    bins = _bins(rows.prediction.to_numpy(), _RESIDUAL_BINS)
    totals = rows[["prediction", "residual"]].mul(rows.weight, axis=0).groupby(bins).sum()
    return totals.div(rows.weight.groupby(bins).sum(), axis=0)


def confusion(workings: Workings) -> pd.DataFrame:
    """The tested rows, or their weight, by true class down and predicted class across."""
    record = workings.fits.matching
    once = _each_row_once(record)
    predicted = _predicted_classes(workings)[once]
    observed = record.y[record.tested[once]]
    classes = pd.Index(np.unique(record.y)).union(pd.Index(np.unique(predicted)))
    counts = np.zeros((len(classes), len(classes)))
    cells = classes.get_indexer(pd.Index(observed)), classes.get_indexer(pd.Index(predicted))
    np.add.at(counts, cells, 1 if record.weights is None else record.weights[once])
    return pd.DataFrame(counts, index=classes, columns=classes)


def with_scores(workings: Workings) -> Record:
    """The held-out predictions, with any scores that the reported figure had no use for."""
    record = workings.fits.matching
    if record.output is not Output.LABELS:
        return record
    fitted = workings.source or workings
    return (fitted.with_probabilities or fitted.fits).matching


def scores(record: Record, positive: Any) -> dict[Any, MetricInputs]:
    """What every curve reads, as the AUC does: a class and a score for each row.

    They are for the `positive` class or, if none of three or more is named, for each in turn.
    """
    if record.output is Output.LABELS:
        raise ValueError(
            "A curve needs scores, and this audit kept only classes. Audit a model that has "
            "predict_proba or, for two classes, decision_function, with metric='auc'."
        )
    if record.output is Output.NUMBERS and len(np.unique(record.y)) != 2:
        raise ValueError("This curve needs classes. For a quantity, use curve='residuals'.")
    labels = [positive]
    if positive is None and record.output is Output.CLASS_PROBABILITIES:
        labels = np.unique(record.y[record.tested]).tolist()
    aucs = (bind_metric("auc", y=record.y, output=record.output, positive=c) for c in labels)
    return {auc.positive: record.metric_inputs(auc) for auc in aucs}


def calibration(workings: Workings) -> dict[Any, pd.DataFrame]:
    """For each class of `scores`, and bins of equal count: its `probability` and its `share`.

    The share has an interval, from `low` to `high`, over the audit's own independent units.
    """
    record = with_scores(workings)
    if record.output in (Output.LABELS, Output.MARGINS):
        raise ValueError(
            "A calibration curve needs probabilities, and this audit kept none. Audit a "
            "classifier that has predict_proba, with loss='brier'."
        )
    by_class = scores(record, workings.positive)
    return {label: _calibration(rows, record, workings) for label, rows in by_class.items()}


def _calibration(rows: MetricInputs, record: Record, workings: Workings) -> pd.DataFrame:
    chances = rows.predictions.clip(0, 1)  # A regressor's may stray.

    # A share of positives is a mean of zeros and ones, as an error rate is. No fit changes it.
    outcomes = replace(record, losses=rows.y.astype(float))
    first_repeat = outcomes.take(np.arange(record.test_sizes[0].sum()))
    unchanged = ReducedFits(record=first_repeat, kept=1 / 2)
    divider = Divider(
        replace(workings.fits, matching=outcomes, baseline=outcomes, reduced=unchanged),
        Scoring(loss=replace(ZERO_ONE, by_guessing=None), metric=None),
        workings.setting,
    )
    weights = np.ones(len(chances)) if record.weights is None else record.weights
    lines = []
    for entries in entries_of_each(_bins(chances, _CALIBRATION_BINS)):
        if weights[entries].any():
            part = divider.part(entries)
            mean = np.average(chances[entries], weights=weights[entries])
            lines.append(
                {
                    "probability": mean,
                    "share": part.estimate,
                    "low": part.low,
                    "high": part.high,
                }
            )
    return pd.DataFrame(lines)


def _predicted_classes(workings: Workings) -> Array:
    """The model's own answers, unless the audit cuts its scores at a threshold."""
    record = workings.fits.matching
    spec = workings.setting.spec
    metric = workings.scoring.metric
    classes = np.unique(record.y)
    cuts_numbers = metric is not None and metric.metric.needs in (Needs.CLASSES, Needs.SCORES)
    if record.output is Output.NUMBERS and not cuts_numbers:
        raise ValueError(
            "A confusion matrix needs predicted classes. For a quantity, use curve='residuals'."
        )
    is_cut = record.output is Output.NUMBERS or spec.threshold != DEFAULT_THRESHOLD
    if metric is not None and metric.cuts(record.outputs):
        is_cut = True
    if len(classes) != 2 or not is_cut:
        return record.outputs.predicted(tuple(classes.tolist()))
    detector = bind_metric(
        "sensitivity",
        y=record.y,
        output=record.output,
        positive=workings.positive,
        threshold=spec.threshold,
    )
    is_detected = record.metric_inputs(detector).predictions == 1
    place = classes.tolist().index(detector.positive)
    return np.asarray(np.where(is_detected, classes[place], classes[1 - place]))


def _each_row_once(record: Record) -> Positions:
    """The position of each tested row's first loss."""
    _, first = np.unique(record.tested, return_index=True)
    return first


def _bins(values: Floats, number: int) -> Positions:
    """Each value's bin, among bins of equal count. Equal values share one."""
    edges = np.quantile(values, np.linspace(0, 1, number + 1)[1:-1])
    return np.asarray(np.searchsorted(edges, values))
