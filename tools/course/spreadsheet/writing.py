"""CSV that a spreadsheet opens with its accents intact and its text as text."""

import csv
import io
import re
from pathlib import Path

from tools.course.errors import GradingError
from tools.writing import write_whole

# What a spreadsheet would run as a formula, or turn into a number, date or truth value.
CONVERTED = re.compile(
    r"""(?ix) '*\s* (?: [=+\-@\t\r]
        | (?![1-9]\d{0,10}\Z) [\d.(] [\d\s.,:/%e+()-]* \Z
        | (?:true|false) \Z
        | (?:\d+[ /-]?)? (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)
          (?:[ /-]?\d+|(?<=\d...)|(?<=\d....)) \Z )"""
)

Row = dict[str, str | float | None]


def as_text(text: str) -> str:
    return f"'{text}" if CONVERTED.match(text) else text


def from_text(text: str) -> str:
    return text[1:] if text.startswith("'") and CONVERTED.match(text[1:]) else text


def _shown(value: str | float | None) -> str:
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None else f"{value:.10g}"


def write_csv(path: Path, columns: list[str], rows: list[Row]) -> None:
    text = io.StringIO()
    # Quoted throughout, so that a spreadsheet that splits at semicolons cannot split a name.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    csv.writer(text).writerow(columns)
    writer.writerows([_shown(row.get(column)) for column in columns] for row in rows)
    try:
        # Without the byte-order mark, Excel garbles accents.
        write_whole(path, text.getvalue().encode("utf-8-sig", "replace"))
    except PermissionError:
        raise GradingError(f"Close {path} in your spreadsheet, and grade again.") from None
