"""What a report says of its question, its design and its result. No figure is computed here."""

import re
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from foldwise._advice import listed
from foldwise._audit import words
from foldwise._audit.figures import Figures
from foldwise._audit.periods import RecentWalk, Walk
from foldwise._audit.questions import Design
from foldwise._audit.runs import Runs
from foldwise._input.spans import read_span
from foldwise._input.table import Table
from foldwise._scoring.binding import BoundMetric
from foldwise._scoring.losses import LOSSES
from foldwise._splitters.space import SpatialBlocks
from foldwise.intervals import Interval

_LEAD = "predicting up to {} ahead of its training rows, given each row’s features"
_NO_REGIME = "No interval covers a future regime that is unlike them."
# For each question: the split, the interval, the rows to be met, the procedure and its limits.
_TEMPLATES = {
    "same_population": (
        "Random folds",
        "t over rows",
        "new rows from the same population",
        "{repeats} repeats of {cv}-fold cross-validation on {rows:,} rows",
        "The interval allows for the sampling of rows, and assumes that they are independent.",
    ),
    "new_groups": (
        "Grouped folds",
        "t over groups",
        "new groups (“{group}”)",
        "{cv}-fold cross-validation that held out whole groups, on {rows:,} rows from "
        "{groups:,} groups",
        "The interval allows for the sampling of groups, and assumes that new ones are alike.",
    ),
    "future": (
        "Walk-forward",
        "t over batches of time",
        "{known}{ahead}",
        "{walk}, {lead}, tested on {tested:,} of the {rows:,} rows",
        "The interval is for the average over such periods, and allows for variation between "
        f"them. {_NO_REGIME}",
    ),
    "future_new_groups": (
        "Grouped walk-forward",
        "t over groups and batches of time",
        "new groups (“{group}”) over {ahead}",
        "{walk} that also held out whole groups, {lead}, tested on {tested:,} of the "
        "{rows:,} rows from {groups:,} groups",
        "The interval allows for the sampling of groups and for variation between those "
        f"periods. {_NO_REGIME}",
    ),
    "new_places": (
        "Spatial blocks",
        "corrected t over blocked folds",
        "unsampled squares of side {side} among the sampled ones",
        "{cv.n_splits}-fold cross-validation that held out whole squares{buffer}, on {rows:,} "
        "rows in about {squares:,} squares, averaged over {cv.n_repeats} positions of the grid",
        "The interval allows for variation between squares. It is a rough guide, which covers "
        "less often than it claims, and does not hold for places much nearer to the sample "
        "than that or much farther from it.",
    ),
    "at": (
        "Distance-matched folds",
        "corrected t over distance-matched folds",
        "the {places} given",
        "{cv.n_splits}-fold cross-validation on {rows:,} rows, which held out {pieces} to "
        "match those places’ distances from the sample (a mean of {found} against {wanted})",
        "The interval allows for variation between parts of the map, and assumes that those "
        "places are like the sampled ones.",
    ),
}


@dataclass(frozen=True)
class Description:
    predict: str
    target: str
    metric: str
    detail: str
    scored_by: BoundMetric | None
    baseline: str
    split: str
    method: str
    rows: str
    procedure: str
    limits: str

    def label(self, figures: Figures) -> Figures:
        """Name the intervals' targets and methods."""
        aim = f"{self.metric} of the model fitted to all the rows, on {self.rows}"
        sides = [f"the baseline’s {self.metric}", f"the {aim}"][:: figures.sign]
        own, target, method = figures.interval, " minus ".join(sides), self.method
        own = replace(own, target=f"the {aim}", method=method + own.method)
        gain = replace(figures.gain, target=target, method=f"paired {method}")
        return replace(figures, interval=own, gain=gain)

    def sentence(self, figures: Figures, optimism: float) -> str:
        interval, metric = figures.interval, self.metric
        shown = (interval.estimate, figures.naive, figures.baseline)
        estimate, random, baseline = (words.figure(x, interval, metric) for x in shown)
        gain, ends = words.gain(figures.gain, interval, metric)
        text = (
            f"For {self.rows}, the model’s {metric} in predicting “{self.target}”"
            f"{self.detail} is estimated at {estimate} ({words.level(interval)} "
            f"{words.ends(interval, metric)}), by {self.procedure}. The baseline, "
            f"{self.baseline}, scores {baseline}, so the model’s gain is {gain} "
            f"({words.level(interval)} {ends}). {self.limits}"
        )
        if figures.stretched:
            text += (
                " The model is still improving with more rows, so the interval reaches lower "
                "to allow for the final fit’s having them all."
            )
        if self.split == "Random folds":
            return text
        side = "lower" if figures.sign * optimism > 0 else "higher"
        gap = f", which is {abs(optimism):.0%} {side}"
        same = ", on the same tested rows" * self.predict.startswith("future")
        return f"{text} Random folds give {random}{gap * (abs(optimism) >= 0.005)}{same}."

    def verdict(self, names: Any, rivals: list[Any], own: Interval, fair: Interval) -> str:
        """A ranking's sentence. The `rivals` may be as good as the first of the `names`."""
        raw, expected = (words.figure(x.estimate, own, self.metric) for x in (own, fair))
        lead = "It is clearly ahead" if names[1:] else "It had no rival"
        lead = f"The data cannot tell it apart from {listed(rivals)}" if rivals else lead
        return (
            f"For {self.rows}, “{names[0]}” has the best {self.metric} in predicting "
            f"“{self.target}”{self.detail.rstrip(',')}: {raw}, by {self.procedure}. Allowing "
            f"for its having been chosen from {len(names)}, expect {expected} "
            f"({words.level(fair)} {words.ends(fair, self.metric)}). {lead}. {self.limits}"
        )


def describe(
    predict: str,
    table: Table,
    design: Design,
    runs: Runs,
    baseline: str,
    metric: BoundMetric | None,
) -> Description:
    cv, match = design.cv, design.match
    facts: dict[str, Any] = design.units | {"rows": len(table.y), "repeats": design.repeats}
    facts |= {"cv": cv, "known": "", "tested": len(runs.baseline.tested)}
    if table.groups is not None:
        name, groups = table.groups.name, table.groups.nunique()
        facts |= {"group": name, "groups": groups, "known": f"the same groups (“{name}”) over "}
    if isinstance(cv, RecentWalk):
        facts |= {"ahead": f"the next {_ahead(cv.walk)}", "walk": _walk(cv.walk)}
        facts["lead"] = _LEAD.format(_duration(cv.walk.lead))
    if isinstance(cv, SpatialBlocks):
        buffer = f" and a buffer of {cv.buffer:,.15g}" if cv.buffer else ""
        facts |= {"side": words.length(cv.size), "buffer": buffer}
    if match:
        facts["places"] = f"{match.places:,} places" if match.places > 1 else "one place"
        facts["pieces"] = f"{match.pieces:,} clusters" if "clusters" in design.units else "rows"
        facts |= {"found": words.length(match.found), "wanted": words.length(match.wanted)}
    if design.stratified and isinstance(cv, int):
        facts["cv"] = f"stratified {cv}"
    detail = "" if table.weights is None else f", weighted by “{table.weights.name}”,"
    if metric and metric.positive is not None:
        cut = metric.uses_threshold
        threshold = f", threshold {metric.threshold:g}" * cut
        detail = f" (positive class “{metric.positive}”{threshold}){detail}"
    name = LOSSES[runs.matching.loss].label if runs.matching.loss in LOSSES else "mean loss"
    name = metric.metric.label if metric else name
    said = (template.format_map(facts) for template in _TEMPLATES["at" if match else predict])
    return Description(predict, str(table.y.name), name, detail, metric, baseline, *said)


def _ahead(walk: Walk) -> str:
    if walk.times_ahead:
        return "time point" if walk.times_ahead == 1 else f"{walk.times_ahead:,} time points"
    if isinstance(read_span("horizon", walk.horizon), Real):
        return "unit of time" if walk.horizon == 1 else f"{walk.horizon} units of time"
    return re.sub(r"^1 (?=\D+$)(?!×)", "", words.span(walk.horizon))


def _duration(span: Any) -> str:
    if isinstance(span, Real):
        return f"{float(span):,.10g} unit{'s' * bool(span != 1)} of time"
    return words.span(span)


def _walk(walk: Walk) -> str:
    tested = len(walk.periods)
    first, last = map(words.time, walk.line.times[[walk.first, -1]])
    among = "many" if walk.found is None else f"{walk.found:,}"
    number = f"{tested:,}" if walk.found == tested else f"a sample of {tested:,} of the {among}"
    gap = "" if walk.gap is None else f" with a gap of {words.span(walk.gap)}"
    return f"walk-forward validation over {number} periods from {first} to {last}{gap}"
