"""Canvas's gradebook export.

    Student or LastName and FirstName, ID, [SIS User ID], SIS Login ID, …, Section,
    [notes], Title (assignment id), …, totals

Under the header come a row of posting policies, at times, and a row of points possible.
"""

import re

from tools.course.classlist.columns import CALCULATED, Column, choose
from tools.course.classlist.folding import squeezed
from tools.course.classlist.headings import (
    NUMBER,
    first_headed,
    id_columns,
    id_like,
    name_columns,
)
from tools.course.classlist.layout import Layout, Platform, Request
from tools.course.classlist.numbers import decimal_mark, number
from tools.course.errors import GradingError
from tools.course.spreadsheet.table import TableRow

ASSIGNMENT = re.compile(r"(?s)(?P<name>.+?)\s*\(\d+\)")
TOTAL = re.compile(r"(?i)(current|final|override) (score|points|grade)( \(.*\))?$")
GENERATED_LOGIN = re.compile(r"[0-9a-f]{40}")
LOCKED = {"EX": "excused", "N/A": "not assigned, or still anonymous"}


def layout(header: TableRow, rows: list[TableRow], request: Request) -> Layout | None:
    key = first_headed(header, "id")
    assignments = {at: m for at, t in enumerate(header.texts) if (m := ASSIGNMENT.fullmatch(t))}
    points = next((row for row in rows if _is_points(row, key, list(assignments))), None)
    english = first_headed(header, "sisloginid") is not None
    # In any language, the login and the section come between the id and the assignments.
    shaped = key and min(assignments, default=0) > key + 2 and points in rows[:2]
    if not (shaped or (english and (assignments or points))):
        return None
    if key is None:
        raise GradingError('Canvas needs its "ID" column. Export the gradebook again.')

    students = [row for row in rows if row[key]]
    names, ids = name_columns(header) or list(range(key)), id_columns(header)
    if not english:
        ids = id_like(students, range(key + 1, min(key + 3, *assignments))) + ids
    test = _test_student(header, students, names)
    students = [row for row in students if row not in test]

    usual = "," if request.delimiter == ";" else "."
    decimal = decimal_mark(points.texts if points else [], usual)
    columns = []
    for at, heading in enumerate(header.texts):
        possible = points[at] if points else ""
        maximum = number(possible, grouped=True)
        name = assignments[at]["name"] if at in assignments else heading
        if maximum is None and (TOTAL.search(heading) or (possible and at not in names)):
            columns.append(Column(at, name, refusal=CALCULATED))
        elif at in assignments or maximum is not None:
            columns.append(Column(at, name, maximum, decimal))
    column = choose(columns, header, students, column=request.column, title=request.title)
    cells = {row.number: row[column.index].upper() for row in students}
    return Layout(
        Platform.CANVAS,
        header,
        students,
        names,
        ids,
        column,
        keys={row.number: row[key] for row in students},
        locked={line: LOCKED[cell] for line, cell in cells.items() if cell in LOCKED},
    )


def _is_points(row: TableRow, key: int | None, assignments: list[int]) -> bool:
    if key is None or row[key]:
        return False
    return "pointspossible" in map(squeezed, row.cells) or any(
        number(row[at]) is not None for at in assignments
    )


def _test_student(
    header: TableRow, students: list[TableRow], names: list[int]
) -> list[TableRow]:
    """It has no student number. Its name may be translated, and its login is generated."""
    student_number = first_headed(header, NUMBER)
    unnumbered = [row for row in students if not row[student_number]]
    generated = [row for row in students if any(map(GENERATED_LOGIN.fullmatch, row.texts))]
    return [
        row
        for row in unnumbered
        if generated == [row]
        or squeezed("".join(row[at] for at in names)) in ("teststudent", "studenttest")
    ]
