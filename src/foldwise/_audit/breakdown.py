"""An audit's figures for each part of its tested rows, from the fits that it already made."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from foldwise._audit.designs.base import Design, TooFewUnits, Unit, period_of_loss
from foldwise._audit.designs.blocked import Blocked
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.estimates.reader import reader_for
from foldwise._audit.estimates.reading import entries_of_each, weights_of
from foldwise._audit.estimates.steps import estimate
from foldwise._audit.fits import Fits, ReducedFits
from foldwise._audit.scoring import Scoring
from foldwise._audit.setting import Setting
from foldwise._audit.workings import Workings
from foldwise._engine.record import Record
from foldwise._input.arguments import Column, Positions


@dataclass(frozen=True, kw_only=True)
class Part:
    """A row of `Report.by`, whose docstring explains the fields."""

    rows: int
    estimate: float
    low: float = math.nan
    high: float = math.nan
    share: float
    baseline: float
    gain: float = math.nan
    gain_low: float = math.nan
    gain_high: float = math.nan
    method: str = ""


def break_down(workings: Workings, column: "Hashable | Column | None") -> pd.DataFrame:
    """A row for each value of the column that was tested or, with none, for each period."""
    labels = _label_of_loss(workings, column)
    codes, values = pd.factorize(labels, sort=True, use_na_sentinel=False)
    divider = Divider(workings.fits, workings.scoring, workings.setting)
    parts = [asdict(divider.part(entries)) for entries in entries_of_each(codes)]
    return pd.DataFrame(parts, index=pd.Index(values, name=labels.name))


def _label_of_loss(workings: Workings, column: "Hashable | Column | None") -> pd.Index:
    record = workings.fits.matching
    setting = workings.setting
    if isinstance(column, pd.Series):
        labels = _aligned(column, setting.frame.index).iloc[setting.table.positions.to_numpy()]
        return pd.Index(labels.iloc[record.tested])
    if column is not None:
        return pd.Index(setting.column("by", column).iloc[record.tested])
    starts = setting.design.period_starts
    if starts is None:
        raise ValueError(
            "Only a walk forward has test periods. Pass a column, as in report.by('city')."
        )
    periods: pd.Index = starts[period_of_loss(record, len(starts))].rename("period")
    return periods


def _aligned(labels: Column, index: pd.Index) -> Column:
    """A label for each row of the caller's table, found by the row's index."""
    if labels.index.equals(index):
        return labels
    if not (labels.index.is_unique and index.is_unique and index.isin(labels.index).all()):
        raise ValueError(
            "A Series for by must hold each index label of the audited table, once. Make it "
            "from that table's columns, as in pd.qcut(frame['age'], 4)."
        )
    return labels.reindex(index)


class Divider:
    """Gives any part of the held-out losses the interval that the whole of them got."""

    def __init__(self, fits: Fits, scoring: Scoring, setting: Setting) -> None:
        self.fits = fits
        self.scoring = scoring
        self.setting = setting
        self._split_numbers = fits.matching.split_numbers
        self._reader = reader_for(fits.matching, scoring, setting.design)

    def part(self, entries: Positions) -> Part:
        """The figures for these positions in the record of the matching split."""
        model = self._take(self.fits.matching, entries)
        baseline = self._take(self.fits.baseline, entries)
        rows = len(np.unique(model.tested))
        if model.weights is not None and not model.weights.any():
            return Part(rows=rows, estimate=math.nan, share=0.0, baseline=math.nan)
        bare = Part(
            rows=rows,
            estimate=self._reader.figure(model),
            share=self._share(model),
            baseline=self._reader.figure(self.fits.where_compared(baseline)),
        )
        if self._lacks_a_class(model):
            return replace(bare, estimate=math.nan, baseline=math.nan)
        if self._lacks_predicted_positives(model):
            return replace(bare, estimate=math.nan)
        fits = replace(
            self.fits,
            matching=model,
            random=model,
            baseline=baseline,
            reduced=self._take_reduced(entries),
        )
        for design in self._designs():
            try:
                setting = replace(self.setting, design=design)
                estimates = estimate(fits, self.scoring, setting, self._reader)
            except TooFewUnits:
                continue
            except ValueError:  # The metric is undefined on these rows, or on most of them.
                break
            # A metric that no row can move, as on one class alone, is not thereby known.
            has_width = estimates.matching.low < estimates.matching.high
            if self.scoring.metric is not None and not has_width:
                break
            wording = design.wording(tested_rows=rows, stratified=setting.stratified)
            return _with_intervals(bare, estimates, wording.method)
        return bare

    def _designs(self) -> Iterator[Design]:
        """The audit's own and then, for a part within one of its units, finer ones."""
        yield self.setting.design
        yield from self._finer_designs

    @cached_property
    def _finer_designs(self) -> list[Design]:
        table = self.setting.table
        copies = self.setting.copies
        blocks: dict[Unit, Positions] = {}
        if table.groups is not None:
            blocks[Unit.GROUPS] = table.groups.to_numpy()
        if table.times is not None:
            blocks[Unit.TIMES], _ = pd.factorize(table.times, sort=True)
        blocks[Unit.ROWS] = copies.original_of_row if copies else np.arange(len(table.y))
        refits = self.setting.design.refits
        return [Blocked({unit: codes}, refits=refits) for unit, codes in blocks.items()]

    def _take(self, record: Record, entries: Positions) -> Record:
        sizes = np.bincount(self._split_numbers[entries], minlength=record.test_sizes.size)
        return replace(record.take(entries), test_sizes=sizes.reshape(record.test_sizes.shape))

    def _take_reduced(self, entries: Positions) -> ReducedFits | None:
        """The thinned run repeats the first of the matching split's, in the same order."""
        reduced = self.fits.reduced
        if reduced is None:
            return None
        own = entries[entries < len(reduced.record.tested)]
        return reduced.changed(lambda record: record.take(own)) if len(own) else None

    def _lacks_a_class(self, record: Record) -> bool:
        """A balanced accuracy of negatives alone would mark the part as the best."""
        metric = self.scoring.metric
        if metric is None or metric.metric.fewest_classes == 1:
            return False
        return _count_classes(record) < min(metric.metric.fewest_classes, self._whole_classes)

    @cached_property
    def _whole_classes(self) -> int:
        return _count_classes(self.fits.matching)

    def _lacks_predicted_positives(self, record: Record) -> bool:
        """A precision is then 0/0, and a zero would mark the part as the worst."""
        metric = self.scoring.metric
        return metric is not None and record.metric_inputs(metric).lacks_predicted_positives

    def _share(self, record: Record) -> float:
        """A metric is not a sum over rows, so no part has a share of it."""
        if self.scoring.metric is not None or not self._whole_loss:
            return math.nan
        return _total_loss(record) / self._whole_loss

    @cached_property
    def _whole_loss(self) -> float:
        return _total_loss(self.fits.matching)


def _count_classes(record: Record) -> int:
    return len(pd.unique(record.y[record.tested[weights_of(record) > 0]]))


def _total_loss(record: Record) -> float:
    weights = 1 if record.weights is None else record.weights
    return float(np.sum(record.losses * weights))


def _with_intervals(bare: Part, estimates: Estimates, method: str) -> Part:
    return replace(
        bare,
        low=estimates.matching.low,
        high=estimates.matching.high,
        gain=estimates.gain.estimate,
        gain_low=estimates.gain.low,
        gain_high=estimates.gain.high,
        method=method,
    )
