"""The marks and comments, in nbgrader's database, with each graded notebook beside them."""

import logging
import os
import sysconfig
from collections.abc import Mapping
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Comment, Grade, Gradebook, MissingEntry
from sqlalchemy import URL

from tools.course.errors import GradingError
from tools.course.questions import answer, grade_id, questions
from tools.course.store.course import Course
from tools.course.store.records import Record
from tools.notebooks import read
from tools.writing import write_whole

COURSE_ID = "what-cv-measures"
NO_ANSWER = "No response."  # as nbgrader's own tools write it
QUIET = logging.getLogger(__name__)
QUIET.disabled = True  # What nbgrader would log becomes a note in the marks.


def address(course: Course) -> str:
    return URL.create("sqlite", database=str(course.root / "gradebook.db")).render_as_string()


def open_gradebook(course: Course) -> Gradebook:
    """It is made if there is none. Each one compiles its SQL afresh, so keep it for a loop."""
    # nbgrader runs `alembic` to make one, and .venv may not be activated.
    if (scripts := sysconfig.get_path("scripts")) not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    return Gradebook(address(course), COURSE_ID)


def find_grade(book: Gradebook, record: Record, cell: str) -> Grade:
    return book.find_grade(cell, record.assignment, record.assignment, record.key)


def find_comment(book: Gradebook, record: Record, cell: str) -> Comment:
    return book.find_comment(cell, record.assignment, record.assignment, record.key)


def save_grades(
    course: Course, book: Gradebook, record: Record, notebook: NotebookNode
) -> None:
    """Score a marked notebook. A manual mark stays, flagged if its answer has changed."""
    path = course.path("autograded", record.assignment, record.key)
    before = read(path) if path.exists() else None
    unchanged = {
        question.cell
        for question in questions(notebook)
        if before and answer(before, question) == answer(notebook, question)
    }
    book.update_or_create_student(record.key)
    with book.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-built rows
        book.update_or_create_submission(record.assignment, record.key)
    for cell in filter(utils.is_grade, notebook.cells):
        grade = find_grade(book, record, grade_id(cell))
        grade.auto_score, _ = utils.determine_grade(cell, QUIET)
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif grade_id(cell) not in unchanged:
            grade.needs_manual_grade = True
    for cell in filter(utils.is_solution, notebook.cells):
        is_blank = cell.metadata.nbgrader.get("checksum") == utils.compute_checksum(cell)
        comment = find_comment(book, record, grade_id(cell))
        comment.auto_comment = NO_ANSWER if is_blank else None
    book.db.commit()
    write_whole(path, nbformat.writes(notebook))


def set_automatic(book: Gradebook, record: Record, scores: Mapping[str, float]) -> None:
    """`scores` are by the ids of their checks."""
    for cell, score in scores.items():
        find_grade(book, record, cell).auto_score = score
    book.db.commit()


def reshape(course: Course, name: str, solution: NotebookNode) -> None:
    """Add and remove cells, which nbgrader refuses to do once it has submissions."""
    cells = {grade_id(cell): cell for cell in solution.cells if grade_id(cell)}
    graded = {key for key, cell in cells.items() if utils.is_grade(cell)}
    answers = {key for key, cell in cells.items() if utils.is_solution(cell)}
    sources = graded | answers | {key for key in cells if utils.is_locked(cells[key])}
    with open_gradebook(course) as book:
        try:
            stored = book.find_notebook(name, name)
        except MissingEntry:
            return
        gone = [cell for cell in stored.grade_cells if cell.name not in graded]
        gone += [cell for cell in stored.solution_cells if cell.name not in answers]
        for cell in gone:
            _check_unmarked(cell, name)
        for cell in gone:
            for row in [*cell.grades, *cell.comments, cell]:
                book.db.delete(row)
        for cell in stored.source_cells:
            if cell.name not in sources:
                book.db.delete(cell)

        for key in sources - {cell.name for cell in stored.source_cells}:
            book.add_source_cell(key, name, name, cell_type=cells[key].cell_type)
        for key in graded - {cell.name for cell in stored.grade_cells}:
            kind = cells[key].cell_type
            cell = book.add_grade_cell(key, name, name, max_score=0, cell_type=kind)
            book.db.add_all([Grade(cell=cell, notebook=each) for each in stored.submissions])
        for key in answers - {cell.name for cell in stored.solution_cells}:
            cell = book.add_solution_cell(key, name, name)
            book.db.add_all([Comment(cell=cell, notebook=each) for each in stored.submissions])
        book.db.commit()


def _check_unmarked(cell: Any, name: str) -> None:
    given = [grade.manual_score for grade in cell.grades]
    given += [comment.manual_comment for comment in cell.comments]
    if any(entry is not None for entry in given):
        raise GradingError(
            f"The cell {cell.name!r} has gone from the solutions of {name}, but you have "
            "marked it. Put it back, or empty its marks and comments in manual.csv, or grade "
            "into a new folder."
        )
