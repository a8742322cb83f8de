"""A class list that has been read, and the file to upload that is made from it."""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

from tools.course.classlist import belonging, corrections, matching
from tools.course.classlist.corrections import History
from tools.course.classlist.layout import Layout
from tools.course.classlist.marks import scaled, written
from tools.course.classlist.matching import Doubt
from tools.course.classlist.members import Member, Roll
from tools.course.origin import Platform
from tools.course.spreadsheet import as_text
from tools.course.spreadsheet.table import DELIMITERS, Table
from tools.course.submissions.names import Student

# The delimiters that each importer reads.
IMPORTED = {
    Platform.MOODLE: ",",
    Platform.CANVAS: ",;",
    Platform.BLACKBOARD: ",\t",
    Platform.BRIGHTSPACE: ",\t",
}

# Each is a total, and what that is out of.
Marks = Mapping[Member, tuple[float, float]]


class ClassList:
    def __init__(self, table: Table, layout: Layout, maximum: float | None) -> None:
        self._table = table
        self._layout = layout
        self._roll = Roll(layout)
        self.platform = layout.platform
        self.maximum = maximum
        self.takes_excusals = bool(layout.excused)
        self.members: list[Member] = list(self._roll.rows)
        # Those whose cell is never filled, and why.
        self.locked: dict[Member, str] = {
            member: layout.locked[member.row]
            for member in self.members
            if member.row in layout.locked
        }
        # Those who uploaded work and never submitted it. Moodle's download holds it even so.
        draft_rows = layout.worksheet.drafts if layout.worksheet else set()
        self.drafts: set[Member] = {each for each in self.members if each.row in draft_rows}

    def match(self, senders: Iterable[Student]) -> dict[Student, tuple[Member, ...] | Doubt]:
        """One member for each sender, or all of a Moodle group's.

        Give all of an assignment's senders at once: one can cast doubt on another.
        """
        return matching.match(senders, self._roll, self._layout)

    def check_belongs(self, download: belonging.Download, name: str) -> str:
        """Refuse another assignment's worksheet. Returns any doubt that is left, or ""."""
        worksheet = self._layout.worksheet
        return belonging.check(download, name, self._roll, worksheet) if worksheet else ""

    def find(self, text: str) -> Member | None:
        found = self._roll.called(text)
        return found[0] if len(found) == 1 else None

    def find_all(self, text: str) -> tuple[Member, ...]:
        """One student, or several with semicolons or commas between. Empty unless all fit."""
        for parts in ([text], text.split(";"), text.split(",")):
            found = [self.find(part.strip()) for part in parts if part.strip()]
            if found and all(found):
                return tuple(dict.fromkeys(found))
        return ()

    def has_name(self, name: str) -> bool:
        return bool(self._roll.named(name))

    def sent(self, member: Member) -> datetime | None:
        """When their work came in, if the list says."""
        worksheet = self._layout.worksheet
        return worksheet.sent[member.row] if worksheet else None

    def extension(self, member: Member) -> datetime | None:
        """A deadline of their own, if the list says."""
        worksheet = self._layout.worksheet
        return worksheet.extensions[member.row] if worksheet else None

    def comment(self, member: Member) -> str:
        """The feedback that the platform already holds."""
        return self._table.rows[member.row - 1][self._layout.comments]

    def filled(
        self,
        marks: Marks,
        comments: Mapping[Member, str] | None = None,
        excused: Collection[Member] = (),
    ) -> bytes:
        """The file to upload, with the comments and excusals if the platform takes them."""
        column = self._layout.column
        cells = self._empty_cells() if column.new else {}
        for member, mark in self._scaled(marks).items():
            for row in self._roll.rows[member]:
                cells[row] = written(mark, column.decimal) if mark else column.zero
        if self.takes_excusals:
            cells |= self._by_row(dict.fromkeys(excused, self._layout.excused))
        table = self._table.with_column(column.index, cells)
        if comments and self._layout.comments is not None:
            table = table.with_column(self._layout.comments, self._by_row(comments))
        if extract := self._layout.extract:
            table = table.extract({*extract.rows, *cells}, extract.columns)
        return table.to_bytes()

    def upload_history(self, marks: Marks, earlier: History) -> History:
        """What to store, as JSON, whenever `filled` is written. It starts as `{}`."""
        return corrections.extended(earlier, self._scaled(marks), self._layout)

    def upload_advice(self, marks: Marks, history: History) -> str:
        """What to do if the platform would skip any of these marks, and otherwise ""."""
        return corrections.advice(history, self._scaled(marks), self._layout)

    def describe(self, out_of: float) -> str:
        is_plain = self._layout.platform == Platform.PLAIN
        kind = "a plain list" if is_plain else f"from {self.platform}"
        scale = f"out of {written(out_of)}"
        if self.maximum not in (None, out_of):
            scale = f"scaled from {written(out_of)} to be out of {written(self.maximum)}"
        clauses = [f"The class list is {kind}, and the marks go in {self._place()}, {scale}"]
        if self.locked:
            who = "; ".join(f"{member.name}: {why}" for member, why in self.locked.items())
            clauses.append(f"some cells are left as they are ({who})")
        if not is_plain:
            clauses += self._obstacles()
        return "; ".join(clauses) + "."

    def _scaled(self, marks: Marks) -> dict[Member, float]:
        return {
            member: scaled(total, out_of, self.maximum)
            for member, (total, out_of) in marks.items()
            if member not in self.locked
        }

    def _by_row(self, texts: Mapping[Member, str]) -> dict[int, str]:
        return {
            row: text
            for member, text in texts.items()
            if member not in self.locked
            for row in self._roll.rows[member]
        }

    def _empty_cells(self) -> dict[int, str]:
        """Of a new column, by row."""
        cells = {row.number: "" for row in self._layout.students}
        if self._layout.header:
            cells[self._layout.header.number] = as_text(self._layout.column.name)
        return cells

    def _place(self) -> str:
        column = self._layout.column
        if self._layout.header is None:
            return "a new last column"
        return f'a new column "{column.name}"' if column.new else f'the column "{column.name}"'

    def _obstacles(self) -> list[str]:
        """What, in the way that the list was saved, would stop the platform's importer."""
        obstacles = []
        above_header = self._table.rows[: self._layout.header.number - 1]
        if not self._layout.extract and any(not row.is_empty for row in above_header):
            obstacles.append("delete the rows above the header before you upload it")
        delimiter = self._table.delimiter
        if delimiter not in IMPORTED[self._layout.platform]:
            obstacles.append(
                f"{self.platform} does not import {DELIMITERS[delimiter]}, "
                "so give its export as it was downloaded"
            )
        return obstacles
