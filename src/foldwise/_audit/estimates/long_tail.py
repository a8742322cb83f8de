"""The allowance for errors that are too rare to be in the sample, under a loss or a metric."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from foldwise._audit.designs.base import HeldOut
from foldwise._audit.estimates.figures import Allowance, Reason
from foldwise._audit.estimates.findings import Findings
from foldwise._audit.estimates.reading import MeanLoss, PooledMetric, Reading, weights_of
from foldwise._engine.record import Record
from foldwise._inference.influence import MOST_BUNDLES, ByRow
from foldwise._inference.over_units import OverUnits
from foldwise._inference.tails import fit_tail, hill_index
from foldwise._input.arguments import Floats
from foldwise._scoring.influence import of_mean
from foldwise._scoring.measure import Output

# An RMSE grows by this share when the missing squared error equals all that was seen.
_RISE_OF_AN_RMSE = math.sqrt(2) - 1


@dataclass(frozen=True, kw_only=True)
class MissingLoss:
    """What rarer rows or units than any in the sample may add to a mean loss."""

    amount: float
    reason: Reason
    is_unbounded: bool


def long_tail(findings: Findings) -> Iterator[Allowance]:
    """Move the worse end by as much as the missing errors would move the figure."""
    model = findings.model.whole
    if not _can_have_a_tail(model):
        return
    if isinstance(model, MeanLoss):
        yield from _of_a_loss(model, findings)
    elif model.rows.metric.is_worst_case:
        yield from _of_the_largest_error(findings)
    else:
        yield from _of_squared_errors(model, findings)
        yield from _of_own_values(model, findings)


def feels_rare_errors(reading: Reading) -> bool:
    """Whether one larger error would worsen it, as it would a mean and not a median."""
    if not _can_have_a_tail(reading):
        return False
    if isinstance(reading, MeanLoss):
        return True
    return _worsening(reading, float(_squared_errors(reading).mean())) > 0


def _can_have_a_tail(reading: Reading) -> bool:
    """Whether it measures the errors in a quantity, to which nothing sets a limit."""
    record = reading.record
    if record.output is not Output.NUMBERS or len(pd.unique(record.y)) <= 2:
        return False
    if isinstance(reading, MeanLoss):
        return reading.bounds.low == 0
    return not reading.rows.metric.needs_classes


def _of_a_loss(model: MeanLoss, findings: Findings) -> Iterator[Allowance]:
    missing = _missing_loss(model.record, findings)
    if missing.amount:
        reach = _rise_from(findings.interval.high, missing.amount, model.power)
        yield _allowance(missing, math.inf if missing.is_unbounded else reach, findings)


def _of_the_largest_error(findings: Findings) -> Iterator[Allowance]:
    """It grows with the number of rows, and so does the baseline's, so the gain has no ends.

    The time ahead, or some given places, may also hold fewer rows than were tested.
    """
    yield Allowance(reason=Reason.WORST_CASE, is_better=False, reach=math.inf, of_gain=math.inf)
    of_some_rows = findings.design.period_starts is not None or any(
        math.isfinite(source.targets) for source in findings.over_units
    )
    reach = math.inf if of_some_rows else 0.0
    yield Allowance(reason=Reason.FEWER_ROWS, is_better=True, reach=reach, of_gain=math.inf)


def _of_squared_errors(model: PooledMetric, findings: Findings) -> Iterator[Allowance]:
    """A metric that bears large errors better than an RMSE does keeps a finite end."""
    missing = _missing_loss(replace(model.record, losses=_squared_errors(model)), findings)
    if missing.amount:
        rise = _worsening(model, missing.amount)
        shortfall = findings.scale.shortfall(model.value)
        size = shortfall if math.isfinite(shortfall) else abs(model.value)
        is_open = missing.is_unbounded and rise > _RISE_OF_AN_RMSE * size
        yield _allowance(missing, math.inf if is_open else rise, findings)


def _of_own_values(model: PooledMetric, findings: Findings) -> Iterator[Allowance]:
    """An error may be large by the metric alone, as a percentage of a small target is.

    If the metric is a mean of losses, resampling gives back their mean in each bundle.
    """
    if not (findings.scale.lower_is_better and model.value > 0):
        return
    counted = model.weights > 0
    rows, _ = pd.factorize(model.record.tested[counted])
    bundles = np.zeros(len(counted), dtype=np.intp)
    bundles[counted] = rows % MOST_BUNDLES
    shares = np.bincount(bundles, model.weights) / model.weights.sum()
    values = model.value + model.influence.totals(bundles) / shares
    if not np.isfinite(values).all():
        return
    tail = fit_tail(values, findings.interval.level)
    if tail.unseen:
        reach = math.inf if tail.is_unbounded else tail.unseen
        yield Allowance(reason=Reason.LONG_TAIL, is_better=False, reach=reach, of_gain=0.0)


def _allowance(missing: MissingLoss, reach: float, findings: Findings) -> Allowance:
    """The same rare rows would cost the baseline too, so the gain moves less."""
    of_model = _worsening(findings.model.whole, missing.amount)
    of_baseline = _worsening(findings.baseline.whole, missing.amount)
    of_gain = max(0.0, of_model - of_baseline)
    return Allowance(reason=missing.reason, is_better=False, reach=reach, of_gain=of_gain)


def _missing_loss(record: Record, findings: Findings) -> MissingLoss:
    """Fit a tail to the rows' losses, and to any units', and keep the heavier."""
    level = findings.interval.level
    weights = weights_of(record)
    row_weights = np.bincount(record.tested, weights).astype(float)
    is_counted = row_weights > 0
    totals = np.bincount(record.tested, record.losses * weights)[is_counted].astype(float)
    of_rows = fit_tail(totals * len(totals) / weights.sum(), level)

    influence = ByRow(of_mean(record.losses, weights))
    held_out = HeldOut(record=record, weights=weights, influence=influence)
    of_units = [
        fit_tail(record.risk + source.units.deletions * (len(source.units) - 1), level)
        for source in findings.design.sources(held_out)
        if isinstance(source, OverUnits)
    ]
    amount = max(tail.unseen for tail in (of_rows, *of_units))
    # The rows are named as the cause if they account for most of it.
    reason = Reason.UNEVEN_UNITS
    if of_rows.is_unbounded or of_rows.unseen > amount / 2:
        reason = _cause_among_rows(totals, row_weights[is_counted])
    return MissingLoss(amount=amount, reason=reason, is_unbounded=of_rows.is_unbounded)


def _cause_among_rows(weighted_losses: Floats, weights: Floats) -> Reason:
    """Whichever of the losses and their weights has the longer tail."""
    if hill_index(weights) > hill_index(weighted_losses / weights):
        return Reason.UNEVEN_WEIGHTS
    return Reason.LONG_TAIL


def _worsening(reading: Reading, missing: float) -> float:
    """How much worse the figure would be with that much more mean loss, or squared error."""
    if isinstance(reading, MeanLoss):
        return _rise_from(reading.value, missing, reading.power)
    try:
        change = _with_a_larger_error(reading, missing).value - reading.value
    except Exception:  # The metric takes no such value, so none can be missing.
        return 0.0
    if not math.isfinite(change):
        return 0.0
    return max(0.0, change if reading.lower_is_better() else -change)


def _rise_from(figure: float, missing: float, power: int) -> float:
    """For a figure that is a mean loss, or its root."""
    return missing if power == 1 else math.hypot(figure, math.sqrt(missing)) - figure


def _with_a_larger_error(reading: PooledMetric, missing: float) -> PooledMetric:
    """Stretch the largest error, until the mean squared error has risen by `missing`.

    Of its target and its prediction, the one that is farther from zero moves. So neither
    changes sign, and a metric of positive quantities stays defined.
    """
    shares = reading.weights / reading.weights.sum()
    squares = _squared_errors(reading)
    largest = np.argmax(shares * squares)
    stretch = math.sqrt(squares[largest] + missing / shares[largest])
    stretch -= math.sqrt(squares[largest])

    y = reading.rows.y.astype(float)
    predictions = reading.rows.predictions.astype(float)
    moved = y if abs(y[largest]) >= abs(predictions[largest]) else predictions
    moved[largest] += math.copysign(stretch, moved[largest])
    return replace(reading, rows=replace(reading.rows, y=y, predictions=predictions))


def _squared_errors(reading: PooledMetric) -> Floats:
    errors: Floats = reading.rows.y.astype(float) - reading.rows.predictions
    return errors**2
