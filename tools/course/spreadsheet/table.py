"""A delimited file, written back byte for byte apart from the cells that are replaced."""

import csv
import io
import re
import string
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bs4 import UnicodeDammit

from tools.course.errors import GradingError

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
EMPTY = "It is empty. Export it again."
SAVE = 'Save it as "CSV UTF-8", or export it again.'


@dataclass(frozen=True)
class TableRow:
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]
    source: str  # with its quotes and its line ending

    def __getitem__(self, column: int | None) -> str:
        """The trimmed cell, which is empty if there is no such column."""
        if column is None or column >= len(self.cells):
            return ""
        return self.cells[column].strip()

    @property
    def texts(self) -> list[str]:
        return [cell.strip() for cell in self.cells]

    @property
    def is_empty(self) -> bool:
        return not any(self.texts)

    @property
    def width(self) -> int:
        """Without any empty cells at the end."""
        return max((at + 1 for at, text in enumerate(self.texts) if text), default=0)


@dataclass(frozen=True)
class Table:
    rows: list[TableRow]
    delimiter: str
    encoding: str
    byte_order_mark: bytes

    def with_column(self, column: int, texts: Mapping[int, str]) -> bytes:
        """The file with new cells in one column. `texts` are by line."""
        text = "".join(
            self._replace(row, column, texts[row.number]) if row.number in texts else row.source
            for row in self.rows
        )
        return self.byte_order_mark + text.encode(self.encoding, errors="replace")

    def _replace(self, row: TableRow, column: int, text: str) -> str:
        body = row.source.rstrip("\r\n")
        # A cell is one piece of the line, and one more for each delimiter quoted inside it.
        pieces = iter(body.split(self.delimiter))
        cells = [
            self.delimiter.join(next(pieces) for _ in range(cell.count(self.delimiter) + 1))
            for cell in row.cells
        ]
        all_quoted = all(cell.startswith('"') for cell in cells if cell)
        cells += [""] * (column + 1 - len(cells))
        needs_quotes = set(text) & {self.delimiter, '"', "\r", "\n"}
        if needs_quotes or cells[column].startswith('"') or (text and all_quoted):
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = text
        return self.delimiter.join(cells) + row.source[len(body) :]


def read_table(data: bytes) -> Table:
    if not data:
        raise GradingError(EMPTY)
    if data.startswith(WORKBOOKS):
        raise GradingError(f"It is a workbook or a zip, and not a CSV file. {SAVE}")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if "\0" in text or text.startswith("%PDF") or decoded.contains_replacement_characters:
        raise GradingError(f"It is not text in a known encoding. {SAVE}")
    delimiter = max(DELIMITERS, key=lambda each: _regularity(text, each))
    mark = data.removesuffix(decoded.markup)
    return Table(list(_rows(text, delimiter, strict=True)), delimiter, encoding, mark)


def _regularity(text: str, delimiter: str) -> tuple[int, int, bool]:
    """How many rows it splits alike, and into how many cells. A single column gets commas."""
    widths = Counter(len(row.cells) for row in _rows(text, delimiter, strict=False))
    split = [(count, width, False) for width, count in widths.items() if width > 1]
    return max(split, default=(0, 0, delimiter == ","))


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[TableRow]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    lines_read = 0
    number = 1
    try:
        for cells in reader:
            source = "".join(lines[lines_read : reader.line_num])
            yield TableRow(number=number, cells=tuple(cells), source=source)
            lines_read = reader.line_num
            number += 1
    except csv.Error:
        if strict:
            column = _first_malformed_column("".join(lines[lines_read:]), delimiter)
            raise GradingError(
                f"Row {number} has a stray quotation mark in column {column_letter(column)}. "
                "Take it out."
            ) from None


def _first_malformed_column(text: str, delimiter: str) -> int:
    """Of the row that `text` begins with."""
    whole_cell = re.compile(rf' *(?:"(?:[^"]|"")*"|(?![ "])[^{delimiter}\r\n]*)[{delimiter}]')
    column = 0
    position = 0
    while cell := whole_cell.match(text, position):
        column += 1
        position = cell.end()
    return column


def column_letter(column: int) -> str:
    """As a spreadsheet shows it: A for 0, and AA for 26."""
    rounds, place = divmod(column, 26)
    prefix = column_letter(rounds - 1) if rounds else ""
    return prefix + string.ascii_uppercase[place]
