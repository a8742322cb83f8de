"""Choose the column that the marks go into."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tools.course.classlist.folding import lower, words
from tools.course.classlist.headings import values
from tools.course.errors import GradingError
from tools.course.spreadsheet import read_number
from tools.course.spreadsheet.table import TableRow

COLUMN_OPTION = '--column, or column = "..." in the assignment file'
CALCULATED = f"is worked out by the platform. Name another with {COLUMN_OPTION}"
NOT_POINTS = (
    "is marked on a scale, by letter or as pass or fail, and the grader gives points. "
    "Set the assignment to points, and export the list again"
)
NO_POINTS = "is out of 0. Give the assignment its points, and export the list again"
SYMBOL = re.compile(r"(?i)[A-F][+-]?|(in)?complete|pass|fail")


@dataclass(frozen=True)
class Column:
    index: int
    name: str  # without the platform's suffixes
    maximum: float | None = None
    decimal: str = "."
    zero: str = "0"  # as the importer needs it written
    refusal: str = ""  # why it cannot take marks
    calculated: bool = False
    new: bool = False


def choose(
    columns: list[Column],
    header: TableRow,
    students: list[TableRow],
    *,
    column: str,
    title: str,
) -> Column:
    """The one that `column` names, or else `title`, or else the only one, if it is empty."""
    wanted = column or title
    gradable = [each for each in columns if not _refusal(each, students)]
    named = _named(columns, header, wanted)
    named_and_gradable = [each for each in named if each in gradable]
    if len(named_and_gradable) > 1:
        headings = _quoted(header[each.index] for each in named_and_gradable)
        raise GradingError(
            f'More than one column is called "{wanted}". '
            f"Name one in full with {COLUMN_OPTION}: {headings}."
        )
    if named_and_gradable:
        return named_and_gradable[0]
    if named:
        raise _refused(named[0], students)
    if not gradable:
        raise _none_gradable(columns, students)

    choices = _quoted(each.name for each in gradable)
    if column or len(gradable) > 1:
        missing = f'No column is called "{wanted}". ' if wanted else ""
        raise GradingError(f"{missing}Say which to fill with {COLUMN_OPTION}: {choices}.")
    (only,) = gradable
    if any(read_number(text) is not None for text in values(students, only.index)):
        raise GradingError(
            f"Its one column for marks, {choices}, already has some, which may be another "
            f"assignment's. To replace them, name it with {COLUMN_OPTION}."
        )
    return only


def check_takes_points(column: Column, students: list[TableRow]) -> None:
    if _refusal(column, students):
        raise _refused(column, students)


def _refusal(column: Column, students: list[TableRow]) -> str:
    if column.calculated:
        return CALCULATED
    if column.refusal:
        return column.refusal
    if any(SYMBOL.fullmatch(text) for text in values(students, column.index)):
        return NOT_POINTS
    return NO_POINTS if column.maximum == 0 else ""


def _refused(column: Column, students: list[TableRow]) -> GradingError:
    return GradingError(f'The column "{column.name}" {_refusal(column, students)}.')


def _none_gradable(columns: list[Column], students: list[TableRow]) -> GradingError:
    for column in columns:
        if not column.calculated:
            return _refused(column, students)
    return GradingError(
        "It has no column that takes points. Create the assignment on the platform, "
        "and export the list again with its column."
    )


def _named(columns: list[Column], header: TableRow, text: str) -> list[Column]:
    """Punctuation counts only where it tells two columns apart."""
    for fold in (lower, words):
        found = [c for c in columns if fold(text) in (fold(c.name), fold(header[c.index]))]
        if found and fold(text):
            return found
    return []


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
