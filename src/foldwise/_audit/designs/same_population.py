"""New rows from the same population: shuffled folds, and a variance over rows."""

import numpy as np

from foldwise._audit.designs.base import (
    Design,
    HeldOut,
    Unit,
    Wording,
    count_folds,
    name_of_folds,
    variance_over_units,
)
from foldwise._inference.audit_variances import Deviations
from foldwise._input.table import Table


class SamePopulation(Design):
    # A second shuffle steadies the estimate. It adds no data, so rows still count once.
    repeats = 2

    def __init__(self, table: Table) -> None:
        self.n_rows = len(table.y)
        self.cv = count_folds(self.n_rows, unit="row")
        self.units = {Unit.ROWS: self.n_rows}

    def variance_parts(self, held_out: HeldOut) -> list[Deviations]:
        return [variance_over_units(held_out, np.arange(self.n_rows))]

    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        folds = name_of_folds(self.cv, stratified=stratified)
        return Wording(
            split="Random folds",
            method="t over rows",
            rows="new rows from the same population",
            procedure=f"{self.repeats} repeats of {folds} on {self.n_rows:,} rows",
            limits=(
                "The interval allows for the sampling of rows, and assumes that they are "
                "independent."
            ),
        )
