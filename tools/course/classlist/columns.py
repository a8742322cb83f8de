"""Choose the column that the marks go into."""

import re
from dataclasses import dataclass

from tools.course.classlist.folding import lower, words
from tools.course.classlist.headings import values
from tools.course.classlist.numbers import number
from tools.course.errors import GradingError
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
    refusal: str = ""  # why it cannot take marks
    new: bool = False


def choose(
    columns: list[Column],
    header: TableRow,
    students: list[TableRow],
    *,
    column: str,
    title: str,
) -> Column:
    gradable = [each for each in columns if not _refusal(each, students)]
    named = _named(columns, header, column or title)
    found = [each for each in named if each in gradable] or named[:1]
    if len(found) == 1:
        return checked(found[0], students)
    if found:
        raise GradingError(
            f'More than one column is called "{column or title}". '
            f"Name one with {COLUMN_OPTION}: {_listed([header[c.index] for c in found])}."
        )
    choices = _listed([each.name for each in gradable])
    if not gradable:
        for each in columns:
            if each.refusal != CALCULATED:
                checked(each, students)
        raise GradingError(
            "It has no column that takes points. Create the assignment on the platform, "
            "and export the list again with its column."
        )
    if column or len(gradable) > 1:
        missing = f'No column is called "{column or title}". ' if column or title else ""
        raise GradingError(f"{missing}Say which to fill with {COLUMN_OPTION}: {choices}.")
    if any(number(text) is not None for text in values(students, gradable[0].index)):
        raise GradingError(
            f"Its one column for marks, {choices}, already has some, which may be another "
            f"assignment's. To replace them, name it with {COLUMN_OPTION}."
        )
    return gradable[0]


def checked(column: Column, students: list[TableRow]) -> Column:
    if refusal := _refusal(column, students):
        raise GradingError(f'The column "{column.name}" {refusal}.')
    return column


def _refusal(column: Column, students: list[TableRow]) -> str:
    if column.refusal:
        return column.refusal
    if any(SYMBOL.fullmatch(text) for text in values(students, column.index)):
        return NOT_POINTS
    return NO_POINTS if column.maximum == 0 else ""


def _named(columns: list[Column], header: TableRow, text: str) -> list[Column]:
    """Punctuation counts only where it tells two columns apart."""
    for fold in (lower, words):
        found = [c for c in columns if fold(text) in (fold(c.name), fold(header[c.index]))]
        if found and fold(text):
            return found
    return []


def _listed(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
