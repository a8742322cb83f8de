"""A report or a ranking as a Matplotlib figure, and as HTML."""

import html
import math
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from sklearn.calibration import CalibrationDisplay
from sklearn.metrics import PrecisionRecallDisplay, RocCurveDisplay

from foldwise._audit import words
from foldwise._audit.report import Ranking, Report
from foldwise._input.arguments import one_of
from foldwise._scoring.binding import BoundMetric, bind_metric
from foldwise.intervals import Interval
from foldwise.plots._theme import MATCHING, MUTED, RANDOM, axes

_CURVES = {"roc": RocCurveDisplay, "precision_recall": PrecisionRecallDisplay}


def plot(report: Report, ax: Axes | None) -> Axes:
    ax, interval = axes(ax, height=2.2), report.interval
    ax.plot(report.naive, 0, RANDOM.marker, color=RANDOM.color)
    _draw(ax, interval, 1, MATCHING.color)
    ax.plot(report.baseline, 2, "D", color=MUTED)
    ax.update_datalim([(0, 0)])
    ax.autoscale_view()
    matching = f"{report.split},\n{words.level(interval)}"
    return _named(ax, ["Random CV", matching, "Baseline"], report.metric)


def plot_ranking(ranking: Ranking, ax: Axes | None) -> Axes:
    ax, reports = axes(ax, height=1.3 + 0.3 * len(ranking.reports)), ranking.reports
    _draw(ax, ranking.interval, 0, MATCHING.color)
    for place, report in enumerate(reports.values(), 1):
        _draw(ax, report.interval, place, MUTED)
    return _named(ax, ["The winner, less its luck", *map(str, reports)], report.metric)


def _draw(ax: Axes, interval: Interval, place: int, color: str) -> None:
    ax.plot(interval.estimate, place, MATCHING.marker, color=color)
    ax.hlines(place, interval.low, interval.high, color=color)


def _named(ax: Axes, lines: list[str], metric: str) -> Axes:
    ax.set_yticks(range(len(lines)), lines, parse_math=False)
    ax.set(ylim=(len(lines) - 0.4, -0.6), xlabel=_heading(metric))
    return ax


def curve(report: Report, kind: str, metric: BoundMetric | None, ax: Axes | None) -> Axes:
    record, positive = report.run.record, metric.positive if metric else None
    inputs = record.metric_inputs(
        bind_metric("auc", y=record.y, output=record.output, positive=positive)
    )
    y, scores, weights = inputs.y, inputs.predictions, inputs.weights
    options: dict[str, Any] = {"name": "Held out", "ax": (ax := axes(ax))}
    if one_of("curve", kind, (*_CURVES, "calibration")) in _CURVES:
        _CURVES[kind].from_predictions(y, scores, sample_weight=weights, **options)
    elif weights is None:
        chances = scores.clip(0, 1)  # A regressor's may stray.
        options |= {"strategy": "quantile", "n_bins": 5}
        CalibrationDisplay.from_predictions(y, chances, **options)
    else:
        raise ValueError("scikit-learn's calibration curve takes no weights. Leave them out.")
    return ax


def page(report: Report) -> str:
    interval, metric = report.interval, report.metric
    figure = partial(words.figure, interval=interval, metric=metric)
    optimism = "" if math.isnan(report.optimism) else f"{report.optimism:z.0%}"
    lines = [
        [figure(report.naive), "", optimism.replace("-", "−")],
        [figure(report.estimate), words.ends(interval, metric), ""],
        [figure(report.baseline), "", ""],
        [*words.gain(report.gain, interval, metric), ""],
    ]
    columns = [_heading(metric), words.level(interval), "Optimism"]
    table = pd.DataFrame(lines, ["Random CV", report.split, "Baseline", "Gain"], columns)
    return _page(table, _picture(report), report)


def ranking_page(ranking: Ranking) -> str:
    best, lines = ranking.reports[ranking.best], ranking.to_frame().iloc[: len(ranking.reports)]
    figure = partial(words.figure, interval=best.interval, metric=best.metric)
    text = lines.select_dtypes(float).map(figure)
    ends = text.low + " to " + text.high
    behind = text.difference + " (" + text.difference_low + " to " + text.difference_high + ")"
    columns = {_heading(best.metric): text.estimate, words.level(best.interval): ends}
    return _page(pd.DataFrame(columns).assign(Behind=["", *behind.iloc[1:]]), "", ranking)


def _page(table: pd.DataFrame, picture: str, result: Report | Ranking) -> str:
    items = "".join(f"<li>{html.escape(warning)}</li>" for warning in result.warnings)
    # Jupyter would typeset whatever lies between two dollar signs in one run of text.
    return (
        '<div class="foldwise-audit tex2jax_ignore mathjax_ignore">'
        f"{table.to_html(border=0)}{picture}<p>{html.escape(result.sentence)}</p>"
        + (f"<p><strong>Take care</strong></p><ul>{items}</ul>" if items else "")
        + "</div>"
    ).replace("$", "<span>$</span>")


def _picture(report: Report) -> str:
    """A small SVG. Unlike Matplotlib's it is the same everywhere, and suits dark pages."""
    interval = report.interval
    ends = [0, report.naive, interval.low, interval.high, report.baseline]
    left, span = min(ends), (max(ends) - min(ends)) or 1
    zero, naive, low, high, baseline, estimate = (
        round(20 + 320 * (value - left) / span) for value in [*ends, report.estimate]
    )

    def label(x: int, y: int, text: str) -> str:
        anchor = "start" if x < 90 else "end" if x > 270 else "middle"
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'

    description = f"Random CV, the matching split’s {words.level(interval)} and the baseline"
    return (
        f'<svg role="img" aria-label="{description}" viewBox="0 0 360 142" width="432" '
        'style="display: block; margin: 1em auto; max-width: 100%" '
        'font-size="12" fill="currentColor">'
        f'<path d="M20 122H340M{zero} 122v5M340 122v5" stroke="currentColor" opacity="0.6"/>'
        f'<circle cx="{naive}" cy="28" r="5" fill="{RANDOM.color}"/>'
        f'<path d="M{low} 66H{high}" stroke="{MATCHING.color}" stroke-width="3"/>'
        f'<rect x="{estimate - 5}" y="61" width="10" height="10" fill="{MATCHING.color}"/>'
        f'<path d="M{baseline} 98l6 6l-6 6l-6 -6z" fill="currentColor" opacity="0.6"/>'
        + label(naive, 17, "Random CV")
        + label(estimate, 54, report.split)
        + label(baseline, 92, "Baseline")
        + label(zero, 139, "0")
        + label(340, 139, words.figure(left + span, interval, report.metric))
        + "</svg>"
    )


def _heading(metric: str) -> str:
    return metric[0].upper() + metric[1:]
