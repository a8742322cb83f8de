"""A figure's influence values, gathered over the design's independent units."""

import math
from dataclasses import dataclass

import numpy as np

from foldwise._audit.designs.base import Design, HeldOut, ThinnedRun
from foldwise._audit.estimates.reader import Reader
from foldwise._audit.estimates.reading import Reading
from foldwise._audit.fits import Fits
from foldwise._inference.learning_curve import most_instability
from foldwise._inference.spread import Conditions, Scores


@dataclass(frozen=True, kw_only=True)
class Readings:
    """A model's figure on the matching split, and what thinning its training sets did."""

    whole: Reading
    first_repeat: Reading
    thinned: Reading | None
    """None if the model was not, or could not be, fitted and scored on fewer rows."""
    kept: float

    @property
    def was_thinned(self) -> bool:
        """False also for a baseline whose first repeat stands for its thinned run."""
        return self.thinned is not None and self.thinned is not self.first_repeat


def read_model(fits: Fits, reader: Reader) -> Readings:
    whole = reader.read(fits.matching)
    if fits.reduced is None:
        return Readings(whole=whole, first_repeat=whole, thinned=None, kept=1.0)
    first_repeat = _first_repeat(whole, reader)
    thinned = reader.read(fits.reduced.record)
    is_defined = math.isfinite(thinned.value) and math.isfinite(first_repeat.value)
    return Readings(
        whole=whole,
        first_repeat=first_repeat,
        thinned=thinned if is_defined else None,
        kept=fits.reduced.kept,
    )


def read_baseline(fits: Fits, reader: Reader, model: Readings) -> Readings:
    """One that was not fitted to fewer rows, such as a constant, is taken to be stable."""
    whole = reader.read(fits.baseline)
    if fits.reduced is None or model.thinned is None:
        return Readings(whole=whole, first_repeat=whole, thinned=None, kept=model.kept)
    first_repeat = _first_repeat(whole, reader)
    thinned = first_repeat
    if fits.reduced.baseline is not None:
        refitted = reader.read(fits.reduced.baseline)
        thinned = refitted if math.isfinite(refitted.value) else first_repeat
    return Readings(whole=whole, first_repeat=first_repeat, thinned=thinned, kept=model.kept)


def conditions_of(model: Reading, fits: Fits, design: Design, level: float) -> Conditions:
    limit = most_instability(rows=len(fits.matching.y), columns=fits.columns)
    return Conditions(
        level=level,
        in_steps=model.in_steps,
        # The rows of a finished model shared no fit.
        most_instability=limit if design.refits else 0.0,
        drifts=fits.random is not fits.matching and design.drifts(fits.random, level),
    )


def gather(readings: Readings, design: Design, conditions: Conditions) -> Scores:
    thinning = None
    if readings.thinned is not None:
        thinning = ThinnedRun(
            whole=_held_out(readings.first_repeat),
            thinned=_held_out(readings.thinned),
            kept=readings.kept,
        )
    sources = design.sources(_held_out(readings.whole, thinning))
    return Scores(sources=tuple(sources), conditions=conditions)


def _held_out(reading: Reading, thinning: ThinnedRun | None = None) -> HeldOut:
    return HeldOut(
        record=reading.record,
        weights=reading.weights,
        influence=reading.influence,
        thinning=thinning,
    )


def _first_repeat(whole: Reading, reader: Reader) -> Reading:
    record = whole.record
    if len(record.test_sizes) == 1:
        return whole
    return reader.read(record.take(np.arange(record.test_sizes[0].sum())))
