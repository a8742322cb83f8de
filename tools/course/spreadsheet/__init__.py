"""CSV files that people open in a spreadsheet: class lists, and the grader's own sheets.

`table` splits any such file into rows, and `numbers` reads what a cell holds. `writing` and
`reading` are for the grader's own sheets.
"""

from tools.course.spreadsheet.numbers import read_number
from tools.course.spreadsheet.reading import SheetRow, read_csv
from tools.course.spreadsheet.writing import Row, as_text, from_text, write_csv

__all__ = ["Row", "SheetRow", "as_text", "from_text", "read_csv", "read_number", "write_csv"]
