"""Moodle's grading worksheet, which belongs to one assignment.

    Identifier, [Full name, ids…], Status, [Group], [Marker], Grade, Maximum grade or Scale,
    [Workflow state], Grade can be changed, […], Last modified (grade), [Feedback comments]

The headings are in the user's language, and the order is the same in all. The importer skips
a row whose grade changed after its "Last modified (grade)", so that cell is left as it is.
"""

import re

from tools.course.classlist.columns import NOT_POINTS, Column, checked
from tools.course.classlist.folding import squeezed
from tools.course.classlist.headings import (
    first_headed,
    id_columns,
    id_like,
    name_columns,
    values,
)
from tools.course.classlist.layout import Layout, Platform, Request
from tools.course.classlist.numbers import decimal_mark, number
from tools.course.errors import GradingError
from tools.course.spreadsheet.table import TableRow

PARTICIPANT = re.compile(r"(?P<word>[^\W\d][^\d@]{2,}?)\s*(?P<number>\d+)")
MODIFIED = re.compile(r"'?-|.*\d{4}.*\d[:.]\d\d.*")
NO = {"no", "nein", "non", "nee", "nao", "nej", "nei", "nie", "ne", "ei", "нет"}
AGAIN = "Download the grading worksheet again, and give it as it is."


def layout(header: TableRow, rows: list[TableRow], request: Request) -> Layout | None:
    english = first_headed(header, "lastmodifiedgrade|gradecanbechanged") is not None
    identifier = first_headed(header, "identifier") if english else _identifier(header, rows)
    if identifier is None:
        if english:
            raise GradingError(f'Moodle needs its "Identifier" column. {AGAIN}')
        return None
    found = {row: m for row in rows if (m := PARTICIPANT.fullmatch(row[identifier]))}
    students = list(found)
    grade, limit = first_headed(header, "grade"), first_headed(header, "maximumgrade|scale")
    if grade is None or not english:
        limit = _limit(header, students, identifier)
        if limit is None:
            raise GradingError(f"Moodle's grade and maximum are not in their places. {AGAIN}")
        grade = limit - 1
    if english and first_headed(header, "lastmodifiedgrade") is None:
        raise GradingError(f'Moodle needs its "Last modified (grade)" column. {AGAIN}')

    names, ids = name_columns(header), id_columns(header)
    changeable = first_headed(header, "gradecanbechanged")
    if not english:
        # Between these an anonymous worksheet has the status, and at most a group and a marker.
        between = range(identifier + 1, grade)
        ids += [at for at in id_like(students, between[1:-1]) if at not in ids]
        if not names and (set(ids) & set(between) or _all_differ(students, between)):
            names = [between[0]]
        changeable = next(
            (at for at in (grade + 2, grade + 3) if any(_is_no(row[at]) for row in students)),
            None,
        )
    return Layout(
        Platform.MOODLE,
        header,
        students,
        names,
        [at for at in ids if at != identifier],
        checked(_column(header, students, grade, limit, english=english), students),
        keys={row.number: match["number"] for row, match in found.items()},
        aliases={row.number: row[identifier] for row in students},
        locked={row.number: "locked" for row in students if _is_no(row[changeable])},
    )


def _identifier(header: TableRow, rows: list[TableRow]) -> int | None:
    """The column of participants, if a column of modification times shows it to be Moodle's."""
    rows = [row for row in rows if row.width > 2 and row.texts != header.texts]
    columns = range(header.width)
    if not rows or header.width < 6 or any(map(MODIFIED.fullmatch, header.texts)):
        return None
    if not any(all(MODIFIED.fullmatch(row[at]) for row in rows) for at in columns):
        return None
    for at in columns:
        found = [PARTICIPANT.fullmatch(row[at]) for row in rows]
        words = {match["word"] if match else "" for match in found}
        if len(words) == 1 and "" not in words:
            # A plain list may have such ids and times too, but hardly a maximum as well.
            return at if any(_is_limit(rows, other) for other in columns) else None
    return None


def _is_limit(rows: list[TableRow], column: int) -> bool:
    """Has every row the same maximum, or the same scale with a line for each of its steps?"""
    found = {row[column] for row in rows}
    return len(found) == 1 and all(number(text) is not None or "\n" in text for text in found)


def _limit(header: TableRow, students: list[TableRow], identifier: int) -> int | None:
    """The last that fits, since every student may have the same grade."""
    for at in reversed(range(identifier + 3, header.width - 2)):
        if _is_limit(students, at) and all(row[at + 1] for row in students):
            grades = values(students, at - 1)
            if "\n" in students[0][at] or all(number(text) is not None for text in grades):
                return at
    return None


def _column(
    header: TableRow, students: list[TableRow], grade: int, limit: int | None, *, english: bool
) -> Column:
    limits = values(students, limit)
    maxima = {number(text) for text in limits}
    if squeezed(header[limit]) == "scale" or any("\n" in text for text in limits):
        return Column(grade, header[grade], refusal=NOT_POINTS)
    if None in maxima or len(maxima) > 1:
        found = ", ".join(sorted(set(limits)))
        raise GradingError(f'"{header[limit]}" must be one number, but has {found}. {AGAIN}')
    # Moodle reads a point in every language, and a comma only in one that writes it.
    decimal = "." if english else decimal_mark(limits)
    return Column(grade, header[grade], next(iter(maxima), None), decimal)


def _all_differ(students: list[TableRow], between: range) -> bool:
    """Is the first of these columns followed by another, and varied enough to be names?"""
    return len(between) > 1 and len(set(values(students, between[0]))) > len(students) * 0.7


def _is_no(text: str) -> bool:
    return squeezed(text) in NO
