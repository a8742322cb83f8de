"""Put each practice case, and the code that opens it, in solutions/."""

import sys
from pathlib import Path

import nbformat

from tools.course.cases import TOOLS_CELL
from tools.course.cases.bank import Bank, practice_file
from tools.course.cases.notebook import cell
from tools.course.exercise_sets import SOURCE, assignments
from tools.notebooks import read


def tools_source(name: str) -> str:
    code = Path(cell.__file__).read_text("utf-8")
    return code.replace(cell.CASES, practice_file(name)).rstrip()


def update(name: str) -> None:
    path = SOURCE / name / f"{name}.ipynb"
    notebook = read(path)
    for found in notebook.cells:
        if found.id == TOOLS_CELL:
            found.source = tools_source(name)
            nbformat.write(notebook, path)
            path.with_name(practice_file(name)).write_bytes(Bank(name).text().encode())


if __name__ == "__main__":
    for name in sys.argv[1:] or assignments():
        update(name)
