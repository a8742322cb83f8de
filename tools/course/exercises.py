"""Generate exercises/ from solutions/ with nbgrader. Run by `make exercises`."""

import logging
import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import compute_checksum
from traitlets.config import PyFileConfigLoader

from tools.course.cases import CHECK_CELL, TOOLS_CELL
from tools.course.check_text import enclosed
from tools.course.errors import GradingError
from tools.course.exercise_sets import SOURCE, assignments, data_files, notebook_path
from tools.course.questions import is_check
from tools.notebooks import ROOT, read
from tools.writing import write_whole

CASE_TOOLS = ["my_case", "check_report"]
LOCAL_LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\(\.\./[^)\s]*\)")


def unlink(markdown: str) -> str:
    """Turn links to the rest of the repository into words, for use away from it."""

    def words(link: re.Match[str]) -> str:
        text = link[1]
        return f"{text} of the book" if re.fullmatch(r"[Cc]hapter \d+", text) else text

    return LOCAL_LINK.sub(words, markdown)


def generate(
    destination: Path,
    names: Iterable[str] | None = None,
    *,
    source: Path = SOURCE,
    db_url: str | None = None,
) -> None:
    """Write the student notebooks, leaving any other file in `destination` alone.

    With `db_url`, nbgrader also records their cells in that gradebook.
    """
    names = assignments(source) if names is None else list(names)
    # nbgrader empties the folders that it writes to, and a student's copy may be in one.
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)
        for name in names:
            copy = notebook_path(course / "solutions", name)
            write_whole(copy, notebook_path(source, name).read_bytes())
            for file, content in data_files(source / name).items():
                write_whole(copy.parent / file, content)
        _remove_answers(course, db_url)
        for name in names:
            _finish(notebook_path(course / "exercises", name))
        shutil.copytree(course / "exercises", destination, dirs_exist_ok=True)


def _remove_answers(course: Path, db_url: str | None) -> None:
    """As `nbgrader generate_assignment` does, without the seconds that it takes to start."""
    config = PyFileConfigLoader("nbgrader_config.py", path=str(ROOT)).load_config()
    if db_url:
        config.CourseDirectory.db_url = db_url
    else:
        config.GenerateAssignment.no_database = True
        config.SaveCells.enabled = False
    folders = CourseDirectory(config=config, root=str(course), assignment_id="[0-9]*")
    try:
        GenerateAssignment(folders, config=config, log=logging.getLogger(__name__)).start()
    except NbGraderException:
        raise GradingError(
            "nbgrader could not make the exercises from solutions/. Its reason is above."
        ) from None


def _finish(path: Path) -> None:
    """Enclose each check, and remove the pictures that went with a model answer."""
    notebook = read(path)
    for cell in notebook.cells:
        if cell.id == TOOLS_CELL:
            title, _, code = cell.source.partition("\n")
            cell.source = f"{title}\n{enclosed(code, exports=CASE_TOOLS)}"
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
        elif is_check(cell) and cell.id != CHECK_CELL:
            cell.source = enclosed(cell.source)
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
        if "attachments" in cell and cell.metadata.get("nbgrader", {}).get("solution"):
            shown = unquote(cell.source)
            cell.attachments = {
                name: picture
                for name, picture in cell.attachments.items()
                if f"attachment:{name}" in shown
            }
    nbformat.write(notebook, path)


if __name__ == "__main__":
    generate(ROOT / "exercises")
