"""Blackboard's Grade Center or Ultra gradebook download.

    Last Name, First Name, Username, Student ID, Last Access, Availability,
    Title [Total Pts: 100 Score] |column id, Total [Total Pts: up to 100 Score] |column id

The words are in the user's language. The importer goes by the username and the column id.
"""

import re

from tools.course.classlist.columns import CALCULATED, Column, choose
from tools.course.classlist.folding import squeezed
from tools.course.classlist.headings import (
    USERNAME,
    first_headed,
    headed,
    id_columns,
    name_columns,
)
from tools.course.classlist.layout import Layout, Platform, Request
from tools.course.classlist.numbers import decimal_mark, number
from tools.course.errors import GradingError
from tools.course.spreadsheet.table import TableRow

ITEM = re.compile(
    r"""(?sx) (?P<name>.+?) \s*
    (?: \[ (?P<label>[^\[\]:]+) : \s* (?P<up_to>[^\d\[\]]*)
        (?P<maximum>\d(?:[\d.,\s]*\d)?) \s* (?P<display>[^\[\]]*) \] )?
    \s* \| \s* \d+"""
)
TOTALS = {"total", "weightedtotal", "overallgrade", "overallmark"}
# Letters, text, percentages and complete/incomplete, in the commoner languages.
NOT_SCORE = re.compile(r"(?i)let+e?r|buchstabe|te(x|ks)t|p(er|or|our|ro)[cz]ent|/")


def layout(header: TableRow, rows: list[TableRow], request: Request) -> Layout | None:
    items = {at: m for at, text in enumerate(header.texts) if (m := ITEM.fullmatch(text))}
    if not items and len(headed(header, "username|lastaccess|availability")) < 3:
        return None
    key, names, ids = first_headed(header, USERNAME), name_columns(header), id_columns(header)
    english = any(squeezed(item["label"] or "") == "totalpts" for item in items.values())
    if not english and min(items, default=0) >= 4 and key in (None, 2):
        key, names, ids = 2, [1, 0], [3, 2]
    if key is None:
        raise GradingError('Blackboard needs its "Username" column. Download the list again.')
    students = [row for row in rows if row[key] and "_previewuser" not in row[key].casefold()]
    decimal = decimal_mark(row[at] for row in students for at in items)
    columns = [_column(at, item, decimal, english=english) for at, item in items.items()]
    column = choose(columns, header, students, column=request.column, title=request.title)
    keys = {row.number: row[key] for row in students}
    return Layout(Platform.BLACKBOARD, header, students, names, ids, column, keys)


def _column(index: int, item: re.Match[str], decimal: str, *, english: bool) -> Column:
    display, refusal = (item["display"] or "").strip(), ""
    if item["up_to"] or squeezed(item["name"]) in TOTALS:
        refusal = CALCULATED
    elif NOT_SCORE.search(display) or (english and squeezed(display) not in ("", "score")):
        refusal = (
            f'is shown as "{display}", and the grader gives points. '
            "Set it to show a score or points, and download the list again"
        )
    maximum = number(item["maximum"] or "", grouped=True)
    return Column(index, item["name"], maximum, decimal, refusal)
