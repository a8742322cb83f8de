"""A variance over units that are given for each row, and owe nothing to any split."""

from dataclasses import replace

import numpy as np

from foldwise._audit.designs.base import (
    Design,
    HeldOut,
    Unit,
    Wording,
    variance_over_batches,
    variance_over_units,
)
from foldwise._inference.audit_variances import Deviations
from foldwise._input.arguments import Positions


class Blocked(Design):
    """`blocks` holds each row's unit, for each kind of unit. Times are given by their ranks."""

    cv = None

    def __init__(self, blocks: dict[Unit, Positions], *, refits: bool) -> None:
        self.blocks = blocks
        self.refits = refits
        self.units = {unit: len(np.unique(codes)) for unit, codes in blocks.items()}
        self.whole_groups = blocks.get(Unit.GROUPS, blocks.get(Unit.ROWS))

    def variance_parts(self, held_out: HeldOut) -> list[Deviations]:
        if not self.refits:  # The rows shared no fit, so no variance is widened for one.
            held_out = replace(held_out, instability=0)
        parts = []
        for unit, codes in self.blocks.items():
            if unit is Unit.TIMES:
                parts.append(variance_over_batches(held_out, codes[held_out.record.tested]))
            else:
                parts.append(variance_over_units(held_out, codes))
        return parts

    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        names = ["batches of time" if unit is Unit.TIMES else unit.value for unit in self.units]
        over = " and ".join(names)
        return Wording(
            split="Given rows",
            method=f"t over {over}",
            rows="rows like these",
            procedure=f"scoring {tested_rows:,} rows",
            limits=f"The interval allows for variation between {over}.",
        )
