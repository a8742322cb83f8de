"""A result as a Matplotlib figure."""

from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from sklearn.calibration import CalibrationDisplay
from sklearn.metrics import PrecisionRecallDisplay, RocCurveDisplay

from foldwise._audit import words
from foldwise._audit.description import Description
from foldwise._audit.estimates.figures import Estimates
from foldwise._engine.record import Record
from foldwise._inference.interval import Interval
from foldwise._input.arguments import one_of
from foldwise._scoring.binding import bind_metric
from foldwise._scoring.measure import Output
from foldwise.plots._theme import MATCHING, MUTED, RANDOM, axes

_THRESHOLD_CURVES = {"roc": RocCurveDisplay, "precision_recall": PrecisionRecallDisplay}
_CALIBRATION_BINS = 5


def plot_estimates(estimates: Estimates, description: Description, ax: Axes | None) -> Axes:
    """Random folds, the matching split and the baseline, each on its own line."""
    ax = axes(ax, height=2.2)
    names = []
    if description.refits:
        ax.plot(estimates.naive, 0, RANDOM.marker, color=RANDOM.color)
        names.append("Random CV")
    _draw_interval(ax, estimates.matching, line=len(names), color=MATCHING.color)
    names.append(f"{description.design.split},\n{words.level(estimates.matching)}")
    ax.plot(estimates.baseline, len(names), "D", color=MUTED)
    names.append("Baseline")
    ax.update_datalim([(0, 0)])
    ax.autoscale_view()
    _name_lines(ax, names, description.measure)
    return ax


def plot_ranking(
    winner: Interval, models: Mapping[Any, Interval], measure: str, ax: Axes | None
) -> Axes:
    """The winner's corrected interval, above each model's own."""
    ax = axes(ax, height=1.3 + 0.3 * len(models))
    _draw_interval(ax, winner, line=0, color=MATCHING.color)
    for line, interval in enumerate(models.values(), start=1):
        _draw_interval(ax, interval, line=line, color=MUTED)
    _name_lines(ax, ["The winner, less its luck", *map(str, models)], measure)
    return ax


def plot_curve(record: Record, curve: str, positive: Any, ax: Axes | None) -> Axes:
    """One of scikit-learn's curves, of the held-out scores for the `positive` class."""
    # Every curve reads what the AUC reads: the classes, and a score for each row.
    auc = bind_metric("auc", y=record.y, output=record.output, positive=positive)
    if auc.positive is None:
        raise ValueError(
            "A curve sets one class against the rest. Audit with metric='auc', and name that "
            "class as positive."
        )
    rows = record.metric_inputs(auc)
    if one_of("curve", curve, (*_THRESHOLD_CURVES, "calibration")) in _THRESHOLD_CURVES:
        ax = axes(ax)
        _THRESHOLD_CURVES[curve].from_predictions(
            rows.y, rows.predictions, sample_weight=rows.weights, name="Held out", ax=ax
        )
        return ax
    if record.output is Output.MARGINS:
        raise ValueError("A calibration curve needs a classifier with predict_proba.")
    if rows.weights is not None:
        raise ValueError("scikit-learn's calibration curve takes no weights. Leave them out.")
    ax = axes(ax)
    chances = rows.predictions.clip(0, 1)  # A regressor's may stray.
    CalibrationDisplay.from_predictions(
        rows.y, chances, strategy="quantile", n_bins=_CALIBRATION_BINS, name="Held out", ax=ax
    )
    return ax


def _draw_interval(ax: Axes, interval: words.AnyInterval, *, line: int, color: str) -> None:
    ax.plot(interval.estimate, line, MATCHING.marker, color=color)
    ax.hlines(line, interval.low, interval.high, color=color)


def _name_lines(ax: Axes, names: list[str], measure: str) -> None:
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set(ylim=(len(names) - 0.4, -0.6), xlabel=words.heading(measure))
