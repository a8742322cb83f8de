"""For the future of the same groups: the last known value, as a rival to the best constant."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from foldwise._audit.baselines import Baseline
from foldwise._audit.estimates.reader import Reader, reader_for
from foldwise._audit.fits import BaselineRuns, Fits, rerun_baseline
from foldwise._audit.repeaters import LastClass, LastQuantity
from foldwise._audit.spec import Question
from foldwise._audit.workings import Workings
from foldwise._engine.record import Record
from foldwise._input.arguments import Flags, Positions
from foldwise._input.estimators import is_classification
from foldwise._input.table import Table
from foldwise._scoring.measure import Needs

# A gain on a smaller share of the rows would say too little of the model.
_LEAST_COMPARED = 0.25


@dataclass(frozen=True, kw_only=True)
class _Series:
    """The rows that follow one thing over time."""

    of_row: Positions
    whose: str = "the"
    of_what: str = ""
    """These two stand before and after "last known value", in a baseline's name."""


def with_harder_baseline(workings: Workings, shared: BaselineRuns) -> Workings:
    """Put the last known value in place of the default constant, if it scores better."""
    setting = workings.setting
    if setting.spec.question is not Question.FUTURE or setting.spec.baseline is not None:
        return workings
    assert setting.table.times is not None
    times, _ = pd.factorize(setting.table.times, sort=True)

    contestants = [workings]
    for series in _series_in(setting.table, times):
        rival = _against_last_known(series, times, workings, shared)
        if rival.fits.compared is None or rival.fits.compared.mean() >= _LEAST_COMPARED:
            contestants.append(rival)
    reader = reader_for(workings.fits.matching, workings.scoring, setting.design)
    if setting.design.refits:
        return min(contestants, key=lambda each: _cost(each.fits.baseline, reader))
    # These meet the model on different rows, so the hardest is the one that it gains least on.
    return min(contestants, key=lambda each: _gain(each.fits, reader))


def _gain(fits: Fits, reader: Reader) -> float:
    of_baseline = _cost(fits.where_compared(fits.baseline), reader)
    if math.isinf(of_baseline):
        return math.inf
    return of_baseline - _cost(fits.where_compared(fits.matching), reader)


def _series_in(table: Table, times: Positions) -> Iterator[_Series]:
    """The groups or, if none are named, the whole table and any feature that stands for them.

    Such a feature has no value twice at one time, and most of its rows repeat an earlier value.
    Of several, the one with the fewest values is taken.
    """
    if table.groups is not None:
        yield _Series(of_row=table.groups.to_numpy(), whose="each group’s")
        return
    yield _Series(of_row=np.zeros_like(times))
    if not _has_repeats(times):
        return
    candidates = []
    for name, feature in table.X.items():
        codes, values = pd.factorize(feature, use_na_sentinel=False)
        if 2 * len(values) <= len(codes) and not _has_repeats(_visits(codes, times)):
            candidates.append(_Series(of_row=codes, of_what=f" of each “{name}”"))
    if candidates:
        yield min(candidates, key=lambda series: series.of_row.max())


def _against_last_known(
    series: _Series, times: Positions, workings: Workings, shared: BaselineRuns
) -> Workings:
    """The same audit, with each series' last known value as its baseline.

    A finished model has no training rows here, so its rival repeats the previous time. The
    table does not say what came before a first row, so the two are not compared on that.
    """
    setting = workings.setting
    table = setting.table
    if setting.design.refits:
        when = "last known"
        filed_under, looks_up = series.of_row, series.of_row
        compared = None
    else:
        when = "previous"
        filed_under, looks_up, compared = _own_and_previous(series.of_row, times, table)
    features = pd.DataFrame(
        {"filed_under": filed_under, "time": times, "looks_up": looks_up}, index=table.y.index
    )

    of_classes = _of_classes(workings)
    if _has_repeats(_visits(series.of_row, times)):
        what = f"{'classes' if of_classes else 'mean'} at the {when} time"
    else:
        what = f"{when} {'class' if of_classes else 'value'}"
    kind = LastClass if of_classes else LastQuantity
    n_keys = int(max(filed_under.max(), looks_up.max())) + 1
    rival = Baseline(
        estimator=kind(workings.baseline.estimator, n_keys=n_keys),
        name=f"repeating {series.whose} {what}{series.of_what}",
        features=lambda tested: features,
    )
    record = rerun_baseline(rival, workings.scoring.loss, workings.fits, setting, shared)
    fits = replace(workings.fits, baseline=record, compared=compared)
    return replace(workings, baseline=rival, fits=fits)


def _own_and_previous(
    series: Positions, times: Positions, table: Table
) -> tuple[Positions, Positions, Flags]:
    """Keys for each row's visit and for the one before, and whether there is one before."""
    visits = _visits(series, times)
    counts = slice(None) if table.weights is None else table.weights.to_numpy() > 0
    known, first_rows = np.unique(visits[counts], return_index=True)
    series_of_visit = series[counts][first_rows]
    own = known.searchsorted(visits)
    has_previous = (own > 0) & (series_of_visit[own - 1] == series)
    unused_key = len(known)
    return own, np.where(has_previous, own - 1, unused_key), has_previous


def _visits(series: Positions, times: Positions) -> Positions:
    """A visit is one time of one series. They are numbered by series, and then by time."""
    return np.asarray(series * (times.max() + 1) + times)


def _has_repeats(numbers: Positions) -> bool:
    return bool(pd.Index(numbers).has_duplicates)


def _of_classes(workings: Workings) -> bool:
    needs = workings.scoring.loss.needs
    if needs is not Needs.ANYTHING:
        return needs is not Needs.NUMBERS
    is_numeric = pd.api.types.is_numeric_dtype(workings.setting.table.y)
    return is_classification(workings.estimator) or not is_numeric


def _cost(record: Record, reader: Reader) -> float:
    """The figure, with its sign chosen so that lower is better. Infinity if it has none."""
    scoring = reader.scoring
    if scoring.metric is None and (record.losses >= scoring.loss.clipped_at).any():
        return math.inf
    try:
        reading = reader.read(record)
        cost = reading.value if reading.lower_is_better() else -reading.value
    except (ArithmeticError, ValueError):  # As a deviance refuses a prediction of zero.
        return math.inf
    return cost if math.isfinite(cost) else math.inf
