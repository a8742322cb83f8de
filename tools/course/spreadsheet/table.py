"""A delimited file, written back byte for byte apart from the cells that are replaced."""

import csv
import io
import re
import string
from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from bs4 import UnicodeDammit

from tools.course.errors import GradingError

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
QUOTED_CELL = r'"(?:[^"]|"")*+"'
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
    def ending(self) -> str:
        return self.source[len(self.source.rstrip("\r\n")) :]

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

    def with_column(self, column: int, texts: Mapping[int, str]) -> "Table":
        """With new cells in one column. `texts` are by row number."""
        rows = [
            self._with_cell(row, column, texts[row.number]) if row.number in texts else row
            for row in self.rows
        ]
        return replace(self, rows=rows)

    def extract(self, row_numbers: Container[int], columns: list[int]) -> "Table":
        rows = []
        for row in self.rows:
            if row.number in row_numbers:
                cells = self._written_cells(row, at_least=max(columns) + 1)
                rows.append(self._rewritten(row, [cells[column] for column in columns]))
        return replace(self, rows=rows)

    def to_bytes(self) -> bytes:
        text = "".join(row.source for row in self.rows)
        return self.byte_order_mark + text.encode(self.encoding, errors="replace")

    def _with_cell(self, row: TableRow, column: int, text: str) -> TableRow:
        cells = self._written_cells(row, at_least=column + 1)
        is_needed = bool(set(text) & {self.delimiter, '"', "\r", "\n"})
        is_the_style = text and all(cell.startswith('"') for cell in cells if cell)
        if is_needed or is_the_style or cells[column].startswith('"'):
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = text
        return self._rewritten(row, cells)

    def _written_cells(self, row: TableRow, at_least: int) -> list[str]:
        """As they stand in the file, with their quotes, and padded with empty ones."""
        pieces = iter(row.source.removesuffix(row.ending).split(self.delimiter))
        # A cell is one piece of the line, and one more for each delimiter quoted inside it.
        cells = [
            self.delimiter.join(islice(pieces, cell.count(self.delimiter) + 1))
            for cell in row.cells
        ]
        return cells + [""] * (at_least - len(cells))

    def _rewritten(self, row: TableRow, written_cells: list[str]) -> TableRow:
        source = self.delimiter.join(written_cells) + row.ending
        cells = next(_reader([source], self.delimiter, strict=True))
        return TableRow(number=row.number, cells=tuple(cells), source=source)


def read_table(data: bytes, headings: Collection[str] = ()) -> Table:
    """Any `headings` that it is known to have, in lower case, settle its delimiter."""
    if data.startswith(WORKBOOKS):
        raise GradingError(f"It is a workbook or a zip, and not a CSV file. {SAVE}")
    if not data:
        raise GradingError(EMPTY)
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup
    if "\0" in text or text.startswith("%PDF") or decoded.contains_replacement_characters:
        raise GradingError(f"It is not text in a known encoding. {SAVE}")
    if not text.strip():
        raise GradingError(EMPTY)
    delimiter = _delimiter(text, headings)
    return Table(
        rows=list(_rows(text, delimiter, strict=True)),
        delimiter=delimiter,
        encoding=decoded.original_encoding,
        byte_order_mark=data.removesuffix(decoded.markup),
    )


def _delimiter(text: str, headings: Collection[str]) -> str:
    """The one that splits most rows alike. `csv.Sniffer` fails on a title or one column."""
    if headings:
        # The header alone decides, since a cell may hold many lines of a student's code.
        lines = text.lower().splitlines()
        text = max(lines, key=lambda line: sum(heading in line for heading in headings))
    fitting = [each for each in DELIMITERS if _quotes_fit(text, each)] or list(DELIMITERS)
    regularity = {each: _regularity(text, each) for each in fitting}
    best = max(fitting, key=regularity.get)
    is_one_column = regularity[best] == (0, 0)
    return "," if is_one_column else best


def _quotes_fit(text: str, delimiter: str) -> bool:
    """Is every quotation mark part of a quoted cell?"""
    cell = rf'(?: *{QUOTED_CELL}|[^"{delimiter}\r\n]*+)'
    return bool(re.fullmatch(rf"(?:{cell}[{delimiter}\r\n])*+{cell}", text))


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many rows it splits alike, and into how many cells."""
    widths = Counter(len(row.cells) for row in _rows(text, delimiter, strict=False))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _reader(lines: list[str], delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[TableRow]:
    lines = io.StringIO(text, newline="").readlines()
    reader = _reader(lines, delimiter, strict=strict)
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
    whole_cell = re.compile(rf' *(?:{QUOTED_CELL}|(?![ "])[^{delimiter}\r\n]*)[{delimiter}]')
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
