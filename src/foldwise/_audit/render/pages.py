"""A result as HTML, for a notebook. It takes the plots' colours, and so loads Matplotlib."""

import html
import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldwise._audit import words
from foldwise._audit.description import Description
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.render.sentences import audit_sentence
from foldwise.plots._theme import MATCHING, RANDOM

# Where the picture's axis begins and how long it is, in the units of its view box.
_AXIS_START = 20
_AXIS_LENGTH = 320


def audit_page(estimates: Estimates, description: Description, warnings: Sequence[str]) -> str:
    """A table of the figures, a picture of them, the sentence and the warnings."""
    interval = estimates.matching
    gain = estimates.gain
    style = description.style_beside(interval)
    table = pd.DataFrame(
        [
            [style.figure(estimates.naive), "", _percentage(estimates.optimism)],
            [style.figure(interval.estimate), style.ends(interval), ""],
            [style.figure(estimates.baseline), "", ""],
            [style.gain(gain), style.gain_ends(gain), ""],
        ],
        index=["Random CV", description.design.split, "Baseline", "Gain"],
        columns=[words.heading(description.measure), words.level(interval), "Optimism"],
    )
    if not description.refits:
        table = table.drop(index="Random CV", columns="Optimism")
    if math.isnan(estimates.baseline):
        table = table.drop(index=["Baseline", "Gain"])
    figures = table.to_html(border=0) + _picture(estimates, description)
    return _page(figures, audit_sentence(estimates, description), warnings)


def ranking_page(
    *,
    lines: pd.DataFrame,
    style: words.FigureStyle,
    measure: str,
    sentence: str,
    warnings: Sequence[str],
) -> str:
    """A table with a line for each model, best first, then the sentence and the warnings."""
    text = lines.select_dtypes(float).map(style.figure)
    behind = text.difference + " (" + text.difference_low + " to " + text.difference_high + ")"
    table = pd.DataFrame(
        {
            words.heading(measure): text.estimate,
            words.level(style.beside): text.low + " to " + text.high,
            "Behind": ["", *behind.iloc[1:]],
        }
    )
    return _page(table.to_html(border=0), sentence, warnings)


def _percentage(share: float) -> str:
    return "" if math.isnan(share) else f"{share:z.0%}".replace("-", "−")


def _page(figures: str, sentence: str, warnings: Sequence[str]) -> str:
    body = f"{figures}<p>{html.escape(sentence)}</p>"
    if warnings:
        items = "".join(f"<li>{html.escape(warning)}</li>" for warning in warnings)
        body += f"<p><strong>Take care</strong></p><ul>{items}</ul>"
    # Jupyter would typeset whatever lies between two dollar signs in one run of text.
    body = body.replace("$", "<span>$</span>")
    return f'<div class="foldwise-audit tex2jax_ignore mathjax_ignore">{body}</div>'


def _picture(estimates: Estimates, description: Description) -> str:
    """A small SVG. Unlike Matplotlib's it is the same everywhere, and suits dark pages."""
    interval = estimates.matching
    shown = [0, estimates.naive, interval.low, interval.high, estimates.baseline]
    # An open end runs to the edge of the picture, some way beyond the estimate.
    beyond = abs(interval.estimate)
    shown = list(
        np.nan_to_num(
            shown, neginf=interval.estimate - beyond, posinf=interval.estimate + beyond
        )
    )
    least = min(shown)
    extent = (max(shown) - least) or 1

    def x(value: float) -> int:
        return round(
            _AXIS_START + _AXIS_LENGTH * float(np.clip((value - least) / extent, 0, 1))
        )

    end = _AXIS_START + _AXIS_LENGTH
    summary = f"Random CV, the matching split’s {words.level(interval)} and the baseline"
    random_mark = f'<circle cx="{x(estimates.naive)}" cy="28" r="5" fill="{RANDOM.color}"/>'
    random_label = _label(x(estimates.naive), 17, "Random CV")
    if not description.refits:
        summary = f"The model’s {words.level(interval)} and the baseline"
        random_mark = random_label = ""
    baseline_mark = baseline_label = ""
    if not math.isnan(estimates.baseline):
        baseline_mark = (
            f'<path d="M{x(estimates.baseline)} 98l6 6l-6 6l-6 -6z" '
            'fill="currentColor" opacity="0.6"/>'
        )
        baseline_label = _label(x(estimates.baseline), 92, "Baseline")
    parts = [
        f'<svg role="img" aria-label="{summary}" viewBox="0 0 360 142" width="432" '
        'style="display: block; margin: 1em auto; max-width: 100%" '
        'font-size="12" fill="currentColor">',
        f'<path d="M{_AXIS_START} 122H{end}M{x(0)} 122v5M{end} 122v5" '
        'stroke="currentColor" opacity="0.6"/>',
        random_mark,
        f'<path d="M{x(interval.low)} 66H{x(interval.high)}" '
        f'stroke="{MATCHING.color}" stroke-width="3"/>',
        _arrowhead(_AXIS_START, -1) if math.isinf(interval.low) else "",
        _arrowhead(end, 1) if math.isinf(interval.high) else "",
        f'<rect x="{x(interval.estimate) - 5}" y="61" width="10" height="10" '
        f'fill="{MATCHING.color}"/>',
        baseline_mark,
        random_label,
        _label(x(interval.estimate), 54, description.design.split),
        baseline_label,
        _label(x(0), 139, "0"),
        _label(end, 139, description.style_beside(interval).figure(least + extent)),
        "</svg>",
    ]
    return "".join(parts)


def _arrowhead(x: int, direction: int) -> str:
    """The mark of an open end."""
    return (
        f'<path d="M{x} 60l{10 * direction} 6l{-10 * direction} 6z" fill="{MATCHING.color}"/>'
    )


def _label(x: int, y: int, text: str) -> str:
    """Text that stays inside the picture, however near to an edge it points."""
    if x < 90:
        anchor = "start"
    elif x > 270:
        anchor = "end"
    else:
        anchor = "middle"
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>'
