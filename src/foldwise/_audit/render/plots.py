"""A result as a Matplotlib figure."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.metrics import PrecisionRecallDisplay, RocCurveDisplay

from foldwise._audit import words
from foldwise._audit.description import Description
from foldwise._audit.estimates.figures import Estimates
from foldwise._inference.interval import Interval
from foldwise._scoring.binding import MetricInputs
from foldwise.plots._theme import MATCHING, MUTED, RANDOM, TRUTH, axes

_THRESHOLD_CURVES = {
    "roc": (RocCurveDisplay, "False positive rate", "True positive rate"),
    "precision_recall": (PrecisionRecallDisplay, "Recall", "Precision"),
}
# Beyond these, dots are drawn faintly and cells are left without their counts.
_MOST_SOLID_DOTS = 300
_MOST_COUNTED_CLASSES = 12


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
    _name_lines(ax, ["The winner, corrected", *map(str, models)], measure)
    return ax


def plot_curve(by_class: Mapping[Any, MetricInputs], curve: str, ax: Axes | None) -> Axes:
    """One of scikit-learn's curves, of the held-out scores for each class against the rest."""
    ax = axes(ax)
    display, across, up = _THRESHOLD_CURVES[curve]
    for label, rows in by_class.items():
        display.from_predictions(
            rows.y, rows.predictions, sample_weight=rows.weights, name=_held_out(label), ax=ax
        )
    ax.set(xlabel=across, ylabel=up)  # scikit-learn's own would call every positive class 1.
    _plain_legend(ax)
    return ax


def plot_calibration(by_class: Mapping[Any, pd.DataFrame], level: str, ax: Axes | None) -> Axes:
    """Each bin's share of a class against its mean probability, inside its band."""
    ax = axes(ax)
    # The axes fit the scores of these curves, and of any that is already drawn on them.
    every_bin = pd.concat(by_class.values())
    reach = min(1.0, 1.05 * every_bin[["probability", "share", "high"]].max().max())
    if ax.lines:
        reach = max(reach, ax.get_xlim()[1])
    else:
        ax.plot([0, 1], [0, 1], ":", color=TRUTH.color, label="Perfectly calibrated")
    for label, bins in by_class.items():
        band = ax.fill_between(
            bins.probability,
            bins.low,
            bins.high,
            color=MUTED,
            alpha=0.3,
            linewidth=0,
            label=None if ax.collections else level,
        )
        (line,) = ax.plot(
            bins.probability, bins.share, marker=MATCHING.marker, label=_held_out(label)
        )
        if len(by_class) > 1:
            band.set(color=line.get_color(), alpha=0.15)
    ax.set(xlim=(0, reach), ylim=(0, reach))
    ax.set(xlabel="Mean predicted probability", ylabel="Share of positives")
    _plain_legend(ax)
    return ax


def plot_residuals(
    rows: pd.DataFrame, means: pd.DataFrame, target: str, ax: Axes | None
) -> Axes:
    """Each row's residual against its prediction, and the mean residual along the way."""
    ax = axes(ax)
    opacity = np.clip(_MOST_SOLID_DOTS / len(rows), 0.15, 0.6)
    ax.scatter(rows.prediction, rows.residual, s=8, color=MUTED, alpha=opacity, linewidths=0)
    ax.axhline(0, color=TRUTH.color, linestyle=":", linewidth=1)
    ax.plot(
        means.prediction,
        means.residual,
        marker=MATCHING.marker,
        color=MATCHING.color,
        label="Mean residual",
    )
    ax.set_xlabel(f"Held-out prediction of “{target}”", parse_math=False)
    ax.set_ylabel("Observed minus predicted")
    ax.legend()
    return ax


def plot_confusion(counts: pd.DataFrame, ax: Axes | None) -> Axes:
    """A cell is shaded by its share of the true class, so that a rare class stays visible."""
    ax = axes(ax)
    shares = counts.div(counts.sum(axis=1), axis=0).fillna(0).to_numpy()
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    names = [str(name) for name in counts.index]
    is_crowded = len(names) > _MOST_COUNTED_CLASSES
    ax.set_xticks(range(len(names)), names, parse_math=False, rotation=90 if is_crowded else 0)
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set(xlabel="Predicted class", ylabel="True class")
    if not is_crowded:
        for (down, across), count in np.ndenumerate(counts.to_numpy()):
            text = f"{count:,.0f}" if count >= 100 else f"{count:.3g}"
            colour = "white" if shares[down, across] > 0.5 else TRUTH.color
            ax.text(across, down, text, ha="center", va="center", color=colour)
    return ax


def _held_out(label: Any) -> str:
    return f"Held out, class “{label}”"


def _plain_legend(ax: Axes) -> None:
    """A class such as "$5 to $9" is not a formula."""
    for text in ax.legend().get_texts():
        text.set_parse_math(False)


def _draw_interval(ax: Axes, interval: words.AnyInterval, *, line: int, color: str) -> None:
    ax.plot(interval.estimate, line, MATCHING.marker, color=color)
    ends = []
    for end, arrow in ((interval.low, "<"), (interval.high, ">")):
        if np.isinf(end):  # An open end is an arrow, some way beyond the estimate.
            end = interval.estimate + np.sign(end) * (abs(interval.estimate) or 1)
            ax.plot(end, line, arrow, color=color)
        ends.append(end)
    ax.hlines(line, min(ends), max(ends), color=color)


def _name_lines(ax: Axes, names: list[str], measure: str) -> None:
    ax.set_yticks(range(len(names)), names, parse_math=False)
    ax.set(ylim=(len(names) - 0.4, -0.6), xlabel=words.heading(measure))
