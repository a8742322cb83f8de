"""Read a class list, and give it back with the marks filled in."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path

from tools.course.classlist import blackboard, brightspace, canvas, matching, moodle, plain
from tools.course.classlist.layout import Layout, Platform, Request
from tools.course.classlist.matching import Doubt
from tools.course.classlist.members import Member, Roll
from tools.course.classlist.numbers import scaled, written
from tools.course.errors import GradingError
from tools.course.spreadsheet import as_text
from tools.course.spreadsheet.table import DELIMITERS, EMPTY, Table, read_table
from tools.course.submissions.names import Student

# How far down a header is looked for, under a title that someone has added.
HEADER_ROWS = 10
# The delimiters that each importer reads.
IMPORTED = {
    Platform.MOODLE: ",",
    Platform.CANVAS: ",;",
    Platform.BLACKBOARD: ",\t",
    Platform.BRIGHTSPACE: ",\t",
}


class ClassList:
    def __init__(self, table: Table, layout: Layout, maximum: float | None) -> None:
        self._table, self._layout, self._roll = table, layout, Roll(layout)
        self._maximum = layout.column.maximum or maximum
        self.platform: str = layout.platform.value
        self.members: list[Member] = list(self._roll.lines)
        self.drafts: set[Member] = set()
        # Those whose cell is never filled, and why.
        self.locked: dict[Member, str] = {
            member: layout.locked[member.row]
            for member in self.members
            if member.row in layout.locked
        }

    def match(self, senders: Iterable[Student]) -> dict[Student, tuple[Member, ...] | Doubt]:
        """Give all of an assignment's senders at once: one can cast doubt on another."""
        return matching.match(senders, self._roll, self._layout.platform)

    def find(self, text: str) -> Member | None:
        found = self._roll.called(text)
        return found[0] if len(found) == 1 else None

    def filled(self, marks: Mapping[Member, tuple[float, float]]) -> bytes:
        """The file to upload. Each mark is a total, and what that is out of."""
        column, header = self._layout.column, self._layout.header
        cells = {}
        if column.new:
            cells = {row.number: "" for row in self._layout.students}
            cells |= {header.number: as_text(column.name)} if header else {}
        for member, (total, out_of) in marks.items():
            if member not in self.locked:
                text = written(scaled(total, out_of, self._maximum), column.decimal)
                cells |= dict.fromkeys(self._roll.lines[member], text)
        return self._table.with_column(column.index, cells)

    def describe(self, out_of: float) -> str:
        layout, column = self._layout, self._layout.column
        kind = "a plain list" if layout.platform == Platform.PLAIN else f"from {self.platform}"
        place = f'a new column "{column.name}"' if column.new else f'the column "{column.name}"'
        scale = f"out of {written(out_of)}"
        if self._maximum not in (None, out_of):
            scale = f"scaled from {written(out_of)} to be out of {written(self._maximum)}"
        where = place if layout.header else "a new last column"
        clauses = [f"The class list is {kind}, and the marks go in {where}, {scale}"]
        if self.locked:
            who = "; ".join(f"{member.name}: {why}" for member, why in self.locked.items())
            clauses.append(f"some cells are left as they are ({who})")
        if obstacle := self._obstacle():
            clauses.append(obstacle)
        return "; ".join(clauses) + "."

    def _obstacle(self) -> str:
        """What, in the way that the list was saved, would stop the platform's importer."""
        layout, delimiter = self._layout, self._table.delimiter
        if layout.platform == Platform.PLAIN or layout.header is None:
            return ""
        if any(row.width for row in self._table.rows if row.number < layout.header.number):
            return "delete the lines above the header before you upload it"
        if delimiter not in IMPORTED[layout.platform]:
            return (
                f"{self.platform} does not import {DELIMITERS[delimiter]}, "
                "so give its export as it was downloaded"
            )
        return ""


def read_class_list(
    path: Path, *, title: str = "", column: str = "", maximum: float | None = None
) -> ClassList:
    """`column`, or else `title`, says where marks go. A file's own maximum comes first."""
    if maximum is not None and not 0 < maximum < math.inf:
        raise GradingError(f"The maximum must be a number above 0, and not {maximum:g}.")
    try:
        table = read_table(path.read_bytes())
        request = Request(title.strip(), column.strip(), table.delimiter)
        return ClassList(table, _layout(table, request), maximum)
    except OSError as error:
        raise GradingError(f"The class list {path} cannot be read: {error.strerror}.") from None
    except GradingError as error:
        raise GradingError(f"The class list {path} cannot be used. {error}") from None


def _layout(table: Table, request: Request) -> Layout:
    rows = [row for row in table.rows if row.width]
    if not rows:
        raise GradingError(EMPTY)
    layouts = (
        platform.layout(header, plain.below(header, rows), request)
        for header in rows[:HEADER_ROWS]
        if header.width > 1
        for platform in (blackboard, canvas, brightspace, moodle)
    )
    layout = next(filter(None, layouts), None) or plain.layout(rows, request)
    if not layout.students:
        raise GradingError("It has no students. Clear any filter, and export it again.")
    for row in layout.students:
        if layout.header and row.width > len(layout.header.cells):
            raise GradingError(
                f"Line {row.number} has more cells than the header. Put quotation marks round "
                f"any cell with {DELIMITERS[table.delimiter]} in it, or head every column."
            )
    return layout
