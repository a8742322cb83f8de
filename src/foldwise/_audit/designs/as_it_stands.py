"""A finished model on rows that it has not seen: no split, and a variance over their units."""

from dataclasses import replace

import numpy as np
import pandas as pd

from foldwise._audit import words
from foldwise._audit.copies import Copies
from foldwise._audit.designs.base import CHOOSE_ANOTHER_QUESTION, Unit, Wording
from foldwise._audit.designs.blocked import Blocked
from foldwise._audit.designs.future import NO_NEW_REGIME
from foldwise._audit.designs.ground import ground_of
from foldwise._audit.designs.new_squares import side_of_squares
from foldwise._audit.spec import Question, Spec
from foldwise._input.arguments import Positions
from foldwise._input.table import Table
from foldwise._splitters.space import square_of


class AsItStands(Blocked):
    """Every row is tested once, and nothing is fitted."""

    def __init__(self, table: Table, spec: Spec, copies: Copies | None) -> None:
        _refuse_options_of_splits(spec)
        self.table = table
        self.question = spec.question
        super().__init__(_blocks(table, spec, copies), refits=False)
        for unit, number in self.units.items():
            if number < 2:
                raise ValueError(
                    f"An interval needs at least two {unit.value}, and the table has one. "
                    f"Check the columns that you named, or {CHOOSE_ANOTHER_QUESTION}."
                )

    def wording(self, *, tested_rows: int, stratified: bool) -> Wording:
        plain = super().wording(tested_rows=tested_rows, stratified=stratified)
        procedure = f"scoring it as it stands on {tested_rows:,} rows that it had not seen"
        counts = [f"{n:,} {unit.value}" for unit, n in self.units.items() if unit != Unit.ROWS]
        if counts:
            procedure += f", from {' and '.join(counts)}"
        limits = plain.limits
        if self.question.looks_ahead:
            limits += f" It is for those times taken together. {NO_NEW_REGIME}"
        if self.question is Question.NEW_PLACES:
            limits += " It does not hold for another region."
        return replace(
            plain,
            split="Unseen rows",
            model="the model as it stands",
            rows=self._rows_met(),
            procedure=procedure,
            limits=limits,
        )

    def _rows_met(self) -> str:
        table = self.table
        rows = "rows like these"
        if self.question is Question.NEW_PLACES:
            rows = "places like these, within the same area"
        elif table.groups is not None and Unit.GROUPS in self.units:
            rows = f"groups (“{table.groups.name}”) like these"
        if table.times is not None and self.question.looks_ahead:
            first = words.time(table.times.iloc[0])
            last = words.time(table.times.iloc[-1])
            rows += f", at times like those from {first} to {last}"
        return rows


def _blocks(table: Table, spec: Spec, copies: Copies | None) -> dict[Unit, Positions]:
    """Each row's unit, for each kind of unit that would differ in another such table."""
    blocks = {}
    # In the future of the same groups, the groups are not a sample.
    if table.groups is not None and spec.question is not Question.FUTURE:
        blocks[Unit.GROUPS] = table.groups.to_numpy()
    if table.times is not None and spec.question.looks_ahead:
        blocks[Unit.TIMES], _ = pd.factorize(table.times, sort=True)
    if table.coords is not None and spec.question is Question.NEW_PLACES:
        ground = ground_of(table.coords)
        points = ground.on_map(table.coords.to_numpy())
        centred = points - np.median(points, axis=0)
        side = side_of_squares(centred, spec.block_size, ground)
        squares = square_of(centred + side / 2, side)
        blocks[Unit.SQUARES] = np.unique(squares, return_inverse=True)[1]
    if not blocks:
        blocks[Unit.ROWS] = copies.original_of_row if copies else np.arange(len(table.y))
    return blocks


def _refuse_options_of_splits(spec: Spec) -> None:
    options = {
        "horizon": spec.horizon,
        "gap": spec.gap,
        "periods": spec.periods,
        "at": spec.at,
        "buffer": spec.buffer,
    }
    for name, value in options.items():
        if value is not None:
            raise ValueError(
                f"With unseen=True a fitted model is scored on every row, so there is no split "
                f"for {name} to shape. Leave it out, and pass only the rows to be scored."
            )
