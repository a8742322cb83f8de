"""Brightspace's grade export.

    OrgDefinedId, Username, [Last Name, First Name, Email],
    Title Points Grade <Numeric MaxPoints:100 Weight:10>, …, End-of-Line Indicator

Each id has a # in front, and each row ends with one.
"""

import re

from tools.course.classlist.columns import CALCULATED, NOT_POINTS, Column, choose
from tools.course.classlist.headings import first_headed, id_columns, name_columns, values
from tools.course.classlist.layout import Layout, Platform, Request
from tools.course.classlist.numbers import decimal_mark, number
from tools.course.errors import GradingError
from tools.course.spreadsheet.table import TableRow

ITEM = re.compile(
    r"""(?six) (?P<name>.+?) [\s_]+
    (?P<kind> points[\s_]grade | weighted\ grade | (?:grade|scheme)\ symbol | text\ grade
        | (?:subtotal\ )? (?:numerator|denominator) )
    \s* (?: < \s* (?P<type>[^\s>]*) (?P<details>.*) > )?"""
)
MAXIMUM = re.compile(r"(?i)MaxPoints:\s*(\d[\d.,]*)")
AGAIN = 'Export the grades again, in English, with "Both" as the key field.'


def layout(header: TableRow, rows: list[TableRow], request: Request) -> Layout | None:
    items = {at: m for at, text in enumerate(header.texts) if (m := ITEM.fullmatch(text))}
    ended = first_headed(header, "endoflineindicator") is not None
    if not ended:
        last = header.width - 1
        marked = header[last] != "#" and set(values(rows, last)) == {"#"}
        if marked or any(item["type"] for item in items.values()):
            raise GradingError(f'Brightspace needs its "End-of-Line Indicator". {AGAIN}')
        return None
    if first_headed(header, "orgdefinedid|username") is None:
        raise GradingError(f'Brightspace needs its "OrgDefinedId" or "Username". {AGAIN}')
    ids = id_columns(header)
    # A line of totals or a remark has no #.
    exported = [row for row in rows if any(text.startswith("#") for text in row.texts)]
    students = [row for row in exported if any(row[at].strip("#") for at in ids)]
    decimal = decimal_mark(row[at] for row in students for at in items)
    columns = [_column(at, item, decimal) for at, item in items.items()]
    column = choose(columns, header, students, column=request.column, title=request.title)
    return Layout(Platform.BRIGHTSPACE, header, students, name_columns(header), ids, column)


def _column(index: int, item: re.Match[str], decimal: str) -> Column:
    kind, grade_type = item["kind"].casefold(), (item["type"] or "numeric").casefold()
    refusal = ""
    if kind.endswith("ator") or grade_type in ("calculated", "formula"):
        refusal = CALCULATED
    elif grade_type != "numeric" or kind in ("grade symbol", "text grade"):
        refusal = NOT_POINTS
    elif not kind.startswith("points"):
        refusal = 'does not hold points. Export the grades again with "Points grade" ticked'
    maximum = MAXIMUM.search(item["details"] or "")
    return Column(index, item["name"], maximum and number(maximum[1]), decimal, refusal)
