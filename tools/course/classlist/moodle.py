"""Moodle's grading worksheet, after its mod/assign/gradingtable.php and feedback/offline.

    Identifier, [Full name, ids…], Status, [Group], [Marker], Grade, Maximum grade or Scale,
    [Workflow state], Grade can be changed, Last modified (submission), […],
    Last modified (grade), [Feedback comments]

The headings are in the user's language, and the order is the same in all. The importer skips
a row whose grade changed after its "Last modified (grade)". That protects any mark that was
typed in Moodle since the download, so the cell is left as it is.
"""

import re
from dataclasses import dataclass
from datetime import datetime

from tools.course.classlist.columns import NOT_POINTS, Column, check_takes_points
from tools.course.classlist.folding import lower, squeezed
from tools.course.classlist.headings import (
    first_headed,
    headed,
    id_columns,
    id_like,
    name_columns,
    values,
)
from tools.course.classlist.layout import Layout, Request, Worksheet
from tools.course.classlist.marks import decimal_mark
from tools.course.errors import GradingError
from tools.course.origin import Platform
from tools.course.spreadsheet import read_number
from tools.course.spreadsheet.table import TableRow
from tools.course.times import read_time

PARTICIPANT = re.compile(r"(?P<word>[^\W\d][^\d@]{2,}?)\s*(?P<number>\d+)")
DASH = re.compile("'?-")
TIME_OR_DASH = re.compile(DASH.pattern + r"|.*\d{4}.*\d[:.]\d\d.*")
NO = {"no", "nein", "non", "nee", "nao", "nej", "nei", "nie", "ne", "ei", "нет"}
STATUS = "status|statut|estado|stato|estat|stav|tila|статус"
COMMENTS = ".*([ck]omm?ent|opmerking|комментари).*"
# A status is a list of phrases. The first has brackets only in "Draft (not submitted)".
BETWEEN_PHRASES = " - "
DRAFT = re.compile(r".+\(.+\)")
# The importer takes a grade of exactly 0, however it is written, for no grade. Moodle stores
# five decimals, so it stores this as 0.
ZERO = "0.000001"
AGAIN = "Download the grading worksheet again, and give it as it is."


@dataclass(frozen=True)
class _Places:
    """The worksheet's columns."""

    identifier: int
    names: list[int]
    ids: list[int]
    status: int | None
    groups: list[int]  # in a language that is not known, all that could be the group
    grade: int
    maximum: int | None
    changeable: int | None
    last_graded: int | None
    last_sent: int | None
    due: int | None  # It is there only if some student or group has another deadline.


def layout(header: TableRow, rows: list[TableRow], request: Request) -> Layout | None:
    english = bool(headed(header, "lastmodifiedgrade|gradecanbechanged"))
    identifier = _required(header, "Identifier") if english else _find_identifier(header, rows)
    if identifier is None:
        return None
    students = [row for row in rows if PARTICIPANT.fullmatch(row[identifier])]
    if not students:
        raise GradingError(f"It has no students. Clear any filter. {AGAIN}")
    if english:
        places = _places_by_heading(header, identifier)
    else:
        places = _places_by_order(header, students, identifier)
    column = _column(header, students, places, english=english)
    check_takes_points(column, students)
    return Layout(
        platform=Platform.MOODLE,
        header=header,
        students=students,
        names=places.names,
        ids=[at for at in places.ids if at != identifier],
        column=column,
        keys={row.number: PARTICIPANT.fullmatch(row[identifier])["number"] for row in students},
        locked={row.number: "locked" for row in students if _is_no(row[places.changeable])},
        worksheet=_worksheet(students, places, english=english),
        comments=_comments(header, places),
    )


def _comments(header: TableRow, places: _Places) -> int | None:
    """The students' own "Submission comments" come earlier."""
    after = places.last_graded or header.width
    later = [at for at in headed(header, COMMENTS) if at > after]
    return next(iter(headed(header, "feedbackcomments") + later), None)


def _required(header: TableRow, heading: str) -> int:
    column = first_headed(header, squeezed(heading))
    if column is None:
        raise GradingError(f'Moodle needs its "{heading}" column. {AGAIN}')
    return column


def _places_by_heading(header: TableRow, identifier: int) -> _Places:
    return _Places(
        identifier=identifier,
        names=name_columns(header),
        ids=id_columns(header),
        status=first_headed(header, "status"),
        groups=headed(header, "group"),
        grade=_required(header, "Grade"),
        maximum=first_headed(header, "maximumgrade|scale"),
        changeable=first_headed(header, "gradecanbechanged"),
        last_graded=_required(header, "Last modified (grade)"),
        last_sent=first_headed(header, "lastmodifiedsubmission"),
        due=first_headed(header, "duedate"),
    )


def _places_by_order(header: TableRow, students: list[TableRow], identifier: int) -> _Places:
    maximum = _find_maximum(header, students, identifier)
    grade = maximum - 1
    # An anonymous worksheet has only the status here, and at most a group and a marker.
    between = list(range(identifier + 1, grade))
    status = first_headed(header, STATUS)
    before_status = between[:-1] if status is None else list(range(identifier + 1, status))
    ids = id_columns(header)
    ids += [at for at in id_like(students, before_status[1:]) if at not in ids]
    names = name_columns(header)
    if not names and before_status and _are_names(values(students, between[0]), students):
        names = [between[0]]
    others = [at for at in between if at not in names + ids]
    if status is None:
        status = next(iter(others), None)
    saying_no = [
        at for at in (maximum + 1, maximum + 2) if any(map(_is_no, values(students, at)))
    ]
    times = [at for at in range(maximum, header.width) if _are_times(students, at)]
    return _Places(
        identifier=identifier,
        names=names,
        ids=ids,
        status=status,
        groups=[at for at in others if at > status],
        grade=grade,
        maximum=maximum,
        changeable=next(iter(saying_no), None),
        last_graded=max(times, default=None),
        last_sent=times[-2] if len(times) > 1 else None,
        due=None,
    )


def _find_identifier(header: TableRow, rows: list[TableRow]) -> int | None:
    """The column of participants, if the other columns show the list to be Moodle's."""
    rows = [row for row in rows if row.width > 2]
    columns = range(header.width)
    if not rows or header.width < 6 or any(map(TIME_OR_DASH.fullmatch, header.texts)):
        return None
    # A plain list may have such ids and times too, but hardly a maximum as well.
    has_times = any(_are_times(rows, at) for at in columns)
    has_maximum = any(_is_maximum(rows, at) for at in columns)
    if not (has_times and has_maximum):
        return None
    for at in columns:
        participants = [PARTICIPANT.fullmatch(row[at]) for row in rows]
        if all(participants) and len({each["word"] for each in participants}) == 1:
            return at
    return None


def _find_maximum(header: TableRow, students: list[TableRow], identifier: int) -> int:
    """The last column that fits, since every student may have the same grade."""
    for at in reversed(range(identifier + 3, header.width - 2)):
        if _is_maximum(students, at) and all(row[at + 1] for row in students):
            grades = [read_number(text) for text in values(students, at - 1)]
            if _is_scale(students[0][at]) or None not in grades:
                return at
    raise GradingError(f"Moodle's grade and maximum are not in their places. {AGAIN}")


def _is_maximum(rows: list[TableRow], column: int) -> bool:
    """Has every row the same number, or the same scale?"""
    first = rows[0][column]
    is_shared = all(row[column] == first for row in rows)
    return is_shared and (read_number(first) is not None or _is_scale(first))


def _is_scale(text: str) -> bool:
    """A scale has a line for each of its steps."""
    return "\n" in text


def _are_times(rows: list[TableRow], column: int) -> bool:
    return all(TIME_OR_DASH.fullmatch(row[column]) for row in rows)


def _are_names(texts: list[str], students: list[TableRow]) -> bool:
    """And not statuses, which are alike unless they say how late the work was."""
    if any(BETWEEN_PHRASES in text for text in texts):
        return False
    return len(set(texts)) > len(students) * 0.7


def _is_no(text: str) -> bool:
    return squeezed(text) in NO


def _column(
    header: TableRow, students: list[TableRow], places: _Places, *, english: bool
) -> Column:
    name = header[places.grade]
    texts = values(students, places.maximum)
    if squeezed(header[places.maximum]) == "scale" or any(map(_is_scale, texts)):
        return Column(index=places.grade, name=name, refusal=NOT_POINTS)
    maxima = {read_number(text) for text in texts}
    if None in maxima or len(maxima) > 1:
        found = ", ".join(sorted(set(texts)))
        raise GradingError(
            f'"{header[places.maximum]}" must be one number, but has {found}. {AGAIN}'
        )
    return Column(
        index=places.grade,
        name=name,
        maximum=next(iter(maxima), None),
        # Moodle reads a point in every language, and a comma only in one that writes it.
        decimal="." if english else decimal_mark(texts),
        zero=ZERO,
    )


def _worksheet(students: list[TableRow], places: _Places, *, english: bool) -> Worksheet:
    return Worksheet(
        english=english,
        participant_word=PARTICIPANT.fullmatch(students[0][places.identifier])["word"],
        identifiers={row.number: row[places.identifier] for row in students},
        groups={row.number: [row[at] for at in places.groups] for row in students},
        drafts={row.number for row in students if _is_draft(row[places.status])},
        unsent={row.number for row in students if DASH.fullmatch(row[places.last_sent])},
        last_graded={row.number: row[places.last_graded] for row in students},
        sent={row.number: read_time(row[places.last_sent]) for row in students},
        extensions={row.number: _extension(row, places) for row in students},
    )


def _extension(row: TableRow, places: _Places) -> datetime | None:
    """Of the phrases of a status, only "Extension granted until: …" has a date."""
    texts = [*row[places.status].split(BETWEEN_PHRASES), row[places.due]]
    return max(filter(None, map(read_time, texts)), default=None)


def _is_draft(status: str) -> bool:
    first_phrase = status.partition(BETWEEN_PHRASES)[0]
    return bool(DRAFT.fullmatch(lower(first_phrase)))
