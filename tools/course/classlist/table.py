"""A delimited file, written back byte for byte apart from the cells that are replaced."""

import csv
import io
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
class Row:
    line: int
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
    def width(self) -> int:
        """Without any empty cells at the end."""
        return max((at + 1 for at, text in enumerate(self.texts) if text), default=0)


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    delimiter: str
    encoding: str
    byte_order_mark: bytes

    def with_column(self, column: int, texts: Mapping[int, str]) -> bytes:
        """The file with new cells in one column. `texts` are by line."""
        text = "".join(
            self._replace(row, column, texts[row.line]) if row.line in texts else row.source
            for row in self.rows
        )
        return self.byte_order_mark + text.encode(self.encoding, errors="replace")

    def _replace(self, row: Row, column: int, text: str) -> str:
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


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    done = 0
    try:
        for cells in reader:
            yield Row(done + 1, tuple(cells), "".join(lines[done : reader.line_num]))
            done = reader.line_num
    except csv.Error as error:
        if strict:
            raise GradingError(
                f"Line {done + 1} cannot be read ({error}). Check its quotation marks. {SAVE}"
            ) from None
