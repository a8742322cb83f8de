"""What a careful colleague would point out about an audit. `_advice` puts it into words."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.frozen import FrozenEstimator

from foldwise._advice import Caution, caution
from foldwise._audit import words
from foldwise._audit.figures import Figures, scarcest
from foldwise._audit.periods import BATCHES
from foldwise._audit.questions import Design
from foldwise._audit.runs import Runs, last_known
from foldwise._audit.sentences import Description
from foldwise._engine.record import Record
from foldwise._engine.search_cautions import other_scorings
from foldwise._input.arguments import Positions
from foldwise._input.columns import is_blank, is_text
from foldwise._input.estimators import is_classification, parameters
from foldwise._input.structure import in_degrees
from foldwise._input.table import Table
from foldwise._scoring.losses import LOSSES
from foldwise.intervals._means import is_constant, pool

# With fewer than this the interval is rough. With more it may still be: see the other cautions.
_ENOUGH = {"rows": 200, "groups": 30, "squares": 20, "clusters": 15, "test periods": BATCHES}
_ENOUGH_TESTED = 100
# Thinning the training sets should not change the mean loss by this factor.
_STEEP = 4
# With about as many features as rows, an unstable learner's curve has a peak.
_UNSTABLE = 0.15
_MISMATCH = 1.5
_SINGLE = 0.9
# The skewness of an exponential distribution, for which the interval still holds.
_SKEW = 2
_EFFECTIVE_GROUPS = 10
_RARE, _POSITIVES = 5, 20
_NEWCOMERS = 0.25
_ROWS_PER_SQUARE = 2
_TREND_BLOCKS = 20
_TREND_P = 0.02
# Normal errors with autocorrelation 0.5, the most that the interval is good for, give their
# squares 0.25. The margin above that is for sampling error.
_PERSISTENCE = 0.45
# A persistent series is long enough if it is worth this many independent times.
_EFFECTIVE_TIMES = 45
_MIN_SERIES = 30
# Features identify the groups if they take this many distinct values for each group.
_IDENTIFYING = 0.9
# A feature that varies within fewer than this share of the groups is a trait of the group.
_SLIPS = 0.1
# Equal rows are natural, unless a row expects fewer matches than this by chance.
_BY_CHANCE = 0.05


def cautions(
    table: Table, design: Design, runs: Runs, figures: Figures, said: Description, models: Any
) -> Iterator[Caution]:
    """The `models` are the estimator and any baseline of the caller's."""
    record, loss = runs.matching.record, runs.matching.loss
    predict, interval, metric = said.predict, figures.interval, said.scored_by
    for role, model in zip(["model", "baseline"], models, strict=False):
        if any(isinstance(p, FrozenEstimator) for p in (model, *parameters(model).values())):
            yield caution("frozen", role=role)
        if measure := metric.metric if metric else LOSSES.get(loss):
            yield from other_scorings(model, measure)
    yield from table.cautions
    if figures.gain.low <= 0:
        how = "is worse" if figures.gain.high < 0 else "may be no better"
        yield caution("no_gain", how=how, baseline=said.baseline, metric=said.metric)
    rivalled = (
        predict == "future"
        and loss in ("squared", "absolute")
        and len(models) == 1
        and not metric
    )
    if rivalled and (score := last_known(table, design, record, loss)) < interval.estimate:
        yield caution("last_known", figure=words.figure(score, interval, said.metric))
    yield from _learning_curve(table, runs, figures)
    for units, number in design.units.items():
        if number < _ENOUGH[units]:
            yield caution("few_units", number=number, units=units, enough=_ENOUGH[units])
    if (
        metric
        and metric.metric.compares_two_classes
        and (few := scarcest(record, design, metric))[0] < _POSITIVES
    ):
        facts = {"units": "rows" if design.whole is None else "groups", "metric": said.metric}
        yield caution("few_positives", few=few, enough=_POSITIVES, **facts)
    yield from runs.cautions
    yield from _thin_evidence(table, record, predict, models[0])
    yield from _extreme_losses(table, record, loss)
    yield from _on_the_map(table, design, predict)
    yield from _unused_structure(table, record, predict)
    yield from _over_time(table, record, runs)
    yield from _repeats(table, predict)
    if interval.note:
        yield caution("degenerate", note=interval.note)


def _learning_curve(table: Table, runs: Runs, figures: Figures) -> Iterator[Caution]:
    if runs.thinned is None:
        return
    rows, features = table.X.shape
    if (
        runs.thinned.train_sizes.min() <= features <= 2 * rows
        and figures.instability > _UNSTABLE
    ):
        yield caution("wide_table", features=features, rows=rows)
    elif figures.thinning > _STEEP:
        yield caution("steep_curve", fewer=1 - runs.kept, ratio=figures.thinning)


def _thin_evidence(table: Table, record: Record, predict: str, model: Any) -> Iterator[Caution]:
    rows, tested = len(table.y), len(record.losses)
    if tested < min(_ENOUGH_TESTED, rows / 4):
        yield caution("few_tested", tested=tested, rows=rows)
    if table.groups is not None and predict.endswith("new_groups"):
        shares = table.groups.value_counts(normalize=True)
        if 1 / (shares**2).sum() < min(_EFFECTIVE_GROUPS, len(shares) / 2):
            yield caution("unequal_groups", share=shares.max())
        if (single := np.mean(table.groups.value_counts() == 1)) > _SINGLE:
            yield caution("single_rows", share=single, name=table.groups.name)
    counts = table.y.value_counts() if is_classification(model) else pd.Series()
    if rare := sorted(map(str, counts.index[counts.between(1, _RARE - 1)])):
        yield caution("rare_classes", number=len(rare), label=rare[0], enough=_RARE)
    if record.weights is not None:
        weights = np.bincount(record.tested, record.weights)
        effective = weights.sum() ** 2 / (weights @ weights)
        if effective < min(_ENOUGH_TESTED, np.count_nonzero(weights) / 2):
            yield caution("unequal_weights", effective=effective)


def _extreme_losses(table: Table, record: Record, loss: str) -> Iterator[Caution]:
    if loss == "log" and (ruled_out := record.losses >= -math.log(np.finfo(float).eps)).any():
        yield caution("ruled_out", rows=len(np.unique(record.tested[ruled_out])))
    weights = 1 if record.weights is None else record.weights
    totals = np.bincount(record.tested, np.abs(record.losses) * weights)
    enough = len(np.unique(record.tested)) >= _MIN_SERIES
    if enough and loss != "zero_one" and totals.max() > totals.sum() / 2:
        label = table.y.index[int(totals.argmax())]
        yield caution("one_row", label=label, share=totals.max() / totals.sum())
    if loss == "squared" and totals.sum() ** 2 < _ENOUGH["rows"] * (totals @ totals):
        errors = table.y.to_numpy(float)[record.tested] - record.predictions
        if not is_constant(errors) and abs(skew := stats.skew(errors)) > _SKEW:
            yield caution("long_tail", skew=skew)


def _on_the_map(table: Table, design: Design, predict: str) -> Iterator[Caution]:
    if table.coords is None or predict != "new_places":
        return
    if in_degrees(table.coords):
        yield caution("degrees")
    if match := design.match:
        if max(match.found, match.wanted) > _MISMATCH * min(match.found, match.wanted):
            facts = {"wanted": words.length(match.wanted), "found": words.length(match.found)}
            direction = "low" if match.found < match.wanted else "high"
            yield caution("unmatched_places", **facts, direction=direction)
        return
    yield caution("no_places")
    sites = len(table.coords.drop_duplicates())
    if sites < _ROWS_PER_SQUARE * design.units["squares"] and not design.cv.buffer:
        yield caution("small_squares")


def _unused_structure(table: Table, record: Record, predict: str) -> Iterator[Caution]:
    groups, times = table.groups, table.times
    if groups is not None and predict in ("same_population", "new_places"):
        yield caution("groups_ignored", name=groups.name)
    if times is not None and not predict.startswith("future"):
        forward = "future_new_groups" if predict == "new_groups" else "future"
        yield caution("times_ignored", name=times.name, predict=forward)
    if groups is not None and times is not None and predict == "future":
        arrives = times.groupby(groups.to_numpy()).transform("min").iloc[record.tested]
        begins = times.iloc[record.tested].groupby(record.split_numbers).transform("min")
        if (new := np.mean(arrives.array >= begins.array)) > _NEWCOMERS:
            yield caution("newcomers", share=new)
    if table.coords is not None and predict != "new_places":
        yield caution("places_ignored")


def _over_time(table: Table, record: Record, runs: Runs) -> Iterator[Caution]:
    if table.times is None:
        return
    times = pd.factorize(table.times, sort=True)[0]
    if direction := _trend(record, times):
        yield caution("trend", direction="rise" if direction > 0 else "fall")
    elif _trend(runs.shuffled, times, power=2) > 0:
        yield caution("drift")
    elif _trend(runs.baseline, times):
        yield caution("baseline_trend")
    series = pool(record.linearised_losses, record.codes_of_tested(times)) - record.risk
    if len(series) >= _MIN_SERIES and not is_constant(series, record.risk):
        r = series[1:] @ series[:-1] / (series @ series)
        if r > _PERSISTENCE and len(series) * (1 - r) / (1 + r) < _EFFECTIVE_TIMES:
            yield caution("persistence", correlation=r)


def _trend(record: Record, times: Positions, power: int = 1) -> float:
    """The slope of the losses on a power of the time from the middle, or 0 if it is unclear."""
    ranks = record.codes_of_tested(times)
    blocks = min(ranks.max() + 1, _TREND_BLOCKS)
    means = (
        pd.Series(record.linearised_losses).groupby(ranks * blocks // (ranks.max() + 1)).mean()
    )
    if blocks < 4 or is_constant(np.asarray(means)):
        return 0
    line = stats.linregress(np.linspace(-1, 1, blocks) ** power, means)
    return float(line.slope) if line.pvalue < _TREND_P else 0


def _repeats(table: Table, predict: str) -> Iterator[Caution]:
    """Features that identify a group, and rows that are copies."""
    X, traits = table.X, pd.DataFrame()
    if table.groups is not None and not table.groups.is_unique:
        traits = _traits(X, table.groups.to_numpy())
        if len(traits.drop_duplicates()) >= (enough := _IDENTIFYING * table.groups.nunique()):
            alone = traits.columns[traits.nunique() >= enough]
            kind = "identifies_new" if predict.endswith("new_groups") else "identifies_known"
            names = alone if len(alone) else traits.columns
            yield caution(kind, features=names, each=len(alone) > 0, group=table.groups.name)
    numbers = pd.concat([X.select_dtypes("number"), table.y], axis=1)
    if (copies := numbers.duplicated().sum()) > len(X) / 4:
        # The chance that two rows agree in a column. Columns may depend on one another, as
        # dummies do, so only the most varied few are multiplied.
        varying = (column for name, column in numbers.items() if name not in traits.columns)
        shares = (column.value_counts(normalize=True, dropna=False) for column in varying)
        agree = sorted(each @ each for each in shares)
        if len(X) * math.prod(agree[:3]) < _BY_CHANCE:
            yield caution("copies", rows=copies)


def _traits(X: pd.DataFrame, groups: Positions) -> pd.DataFrame:
    """Each group's value of the features that, but for blanks and slips, never vary in one."""
    traits = {}
    for name, feature in X.items():
        known = ~is_blank(feature)
        values = pd.factorize(feature.astype(str) if is_text(feature) else feature)[0][known]
        owners, first = groups[known], np.full(groups.max() + 1, -1)
        present, rows, sizes = np.unique(owners, return_index=True, return_counts=True)
        first[present] = values[rows]
        mixed = len(np.unique(owners[values != first[owners]]))
        if mixed < _SLIPS * (sizes > 1).sum() and np.ptp(values[rows]):
            traits[name] = pd.Series(values[rows], present)
    return pd.DataFrame(traits)
