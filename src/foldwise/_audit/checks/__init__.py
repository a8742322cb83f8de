"""What a colleague would point out about an audit. It is advice: the figures hold.

A check is a function of the `Evidence` that yields a `Caution` if it finds something. Its
thresholds and its words stand beside it. To add one, write it and list it in `CHECKS`.
"""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from foldwise._advice import Caution
from foldwise._audit.checks import data, gain, losses, model, places, sample, structure
from foldwise._audit.checks.evidence import Evidence

Check: TypeAlias = Callable[[Evidence], Iterable[Caution]]

# A report lists its warnings in this order.
CHECKS: tuple[Check, ...] = (
    model.other_scoring,
    data.found_while_reading,
    gain.no_gain,
    model.found_while_fitting,
    sample.single_rows,
    sample.rare_classes,
    losses.one_row,
    places.small_squares,
    structure.groups_ignored,
    structure.times_ignored,
    structure.newcomers,
    structure.places_ignored,
    data.identifies_new,
    data.identifies_known,
    losses.degenerate,
)


def run_checks(evidence: Evidence) -> tuple[Caution, ...]:
    """Every check's cautions. One that was raised twice is given once."""
    found = (caution for check in CHECKS for caution in check(evidence))
    return tuple(dict.fromkeys(found))
