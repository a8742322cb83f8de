"""The stored results: nbgrader's gradebook and folders, and a record of each submission."""

import json
import os
import shutil
import sysconfig
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Comment, Grade, Gradebook, MissingEntry
from nbgrader.preprocessors import OverwriteCells, SaveAutoGrades
from sqlalchemy import URL

from tools.course.digests import digest
from tools.course.errors import GradingError
from tools.course.exercises import generate
from tools.course.marking.execute import QUIET
from tools.course.questions import Question, answer, grade_id, questions
from tools.course.store.records import Record, reread
from tools.notebooks import read

COURSE_ID = "what-cv-measures"
# Of the marks folder. Raise it, and migrate in `Course.create`, if what is stored changes.
FORMAT = 3


def write_whole(path: Path, text: str | bytes, encoding: str = "utf-8") -> None:
    """Replace a file in one step, so that an interruption leaves the old one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(text if isinstance(text, bytes) else text.encode(encoding, "replace"))
    draft.replace(path)


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.db_url = URL.create(
            "sqlite", database=str(root / "gradebook.db")
        ).render_as_string()

    def check_format(self) -> int:
        found = self.load("format").get("version", 1)
        if found > FORMAT:
            raise GradingError(
                f"{self.root.parent} was written by a later edition. Update the book."
            )
        return found

    def create(self) -> None:
        """Make the gradebook, if there is none. Format 3 only adds to format 2."""
        if self.check_format() < 2:
            for record in reread(list(self.records().values())):
                self.save_record(record)
        self.store("format", {"version": FORMAT})
        # nbgrader runs `alembic` to do so, and .venv may not be activated.
        if (scripts := sysconfig.get_path("scripts")) not in os.get_exec_path():
            os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
        self.gradebook().close()

    def gradebook(self) -> Gradebook:
        return Gradebook(self.db_url, COURSE_ID)

    def path(self, step: str, name: str, key: str = "") -> Path:
        return self.root / step / key / name / f"{name}.ipynb"

    def load(self, name: str) -> dict[str, Any]:
        path = self.root / f"{name}.json"
        return json.loads(path.read_text("utf-8")) if path.exists() else {}

    def store(self, name: str, value: dict[str, Any]) -> None:
        write_whole(self.root / f"{name}.json", json.dumps(value, indent=1))

    def records(self) -> dict[tuple[str, str], Record]:
        paths = sorted(self.root.glob("submitted/*/*/record.json"))
        records = [Record(**json.loads(path.read_text("utf-8"))) for path in paths]
        records.sort(key=lambda record: (record.assignment, record.key))
        return {(record.key, record.assignment): record for record in records}

    def save_record(self, record: Record) -> None:
        self.store(f"submitted/{record.key}/{record.assignment}/record", asdict(record))

    def release(self, names: list[str], source: Path) -> None:
        """Record these solutions in the gradebook, keeping the marks that it has."""
        for name in names:
            solution = source / name / f"{name}.ipynb"
            self._reshape(name, read(solution))
            shutil.rmtree(self.path("exercises", name).parent, ignore_errors=True)
            write_whole(self.path("solutions", name), solution.read_text("utf-8"))
        generate(self.root / "exercises", names, source=source, db_url=self.db_url)

    def _reshape(self, name: str, solution: NotebookNode) -> None:
        """Add and remove cells, which nbgrader refuses to do once it has submissions."""
        cells = {grade_id(cell): cell for cell in solution.cells if grade_id(cell)}
        graded = {key for key, cell in cells.items() if utils.is_grade(cell)}
        answers = {key for key, cell in cells.items() if utils.is_solution(cell)}
        sources = graded | answers | {key for key in cells if utils.is_locked(cells[key])}
        with self.gradebook() as book:
            try:
                stored = book.find_notebook(name, name)
            except MissingEntry:
                return
            gone = [cell for cell in stored.grade_cells if cell.name not in graded]
            gone += [cell for cell in stored.solution_cells if cell.name not in answers]
            for cell in gone:
                given = [grade.manual_score for grade in cell.grades]
                given += [comment.manual_comment for comment in cell.comments]
                if any(entry is not None for entry in given):
                    raise GradingError(
                        f"The cell {cell.name!r} has gone from the solutions of {name}, but "
                        "you have marked it. Put it back, or empty its marks and comments in "
                        "manual.csv, or grade into a new folder."
                    )
            for row in [row for cell in gone for row in (*cell.grades, *cell.comments, cell)]:
                book.db.delete(row)
            for cell in stored.source_cells:
                if cell.name not in sources:
                    book.db.delete(cell)
            for key in sources - {cell.name for cell in stored.source_cells}:
                book.add_source_cell(key, name, name, cell_type=cells[key].cell_type)
            for key in graded - {cell.name for cell in stored.grade_cells}:
                kind = cells[key].cell_type
                cell = book.add_grade_cell(key, name, name, max_score=0, cell_type=kind)
                book.db.add_all([Grade(cell=cell, notebook=nb) for nb in stored.submissions])
            for key in answers - {cell.name for cell in stored.solution_cells}:
                cell = book.add_solution_cell(key, name, name)
                book.db.add_all([Comment(cell=cell, notebook=nb) for nb in stored.submissions])
            book.db.commit()

    def resources(self, name: str, key: str = "") -> dict[str, Any]:
        """How nbgrader's preprocessors are told which submission they are working on."""
        ids = {"assignment": name, "notebook": name, "student": key, "db_url": self.db_url}
        return {"nbgrader": ids}

    def restore_checks(self, notebook: NotebookNode, name: str) -> NotebookNode:
        """Put the full checks, with their hidden parts, in place of the released ones."""
        return OverwriteCells(log=QUIET).preprocess(notebook, self.resources(name))[0]

    def save_grades(self, notebook: NotebookNode, name: str, key: str) -> None:
        """Score an executed notebook. A manual mark stays, flagged if its answer changed."""
        path = self.path("autograded", name, key)
        before = read(path) if path.exists() else None
        with self.gradebook() as book:
            book.update_or_create_student(key)
            with book.db.no_autoflush:  # or SQLAlchemy warns of nbgrader's half-built rows
                book.update_or_create_submission(name, key)
            unchanged = [
                book.find_grade(question.cell, name, name, key)
                for question in questions(notebook)
                if before and answer(before, question) == answer(notebook, question)
            ]
            settled = [grade for grade in unchanged if is_settled(grade)]
            # nbgrader flags every manual mark each time it grades.
            SaveAutoGrades(log=QUIET).preprocess(notebook, self.resources(name, key))
            book.db.expire_all()
            for grade in settled:
                grade.needs_manual_grade = False
            book.db.commit()
        write_whole(path, nbformat.writes(notebook))

    def marks(self, book: Gradebook, record: Record) -> list["Mark"]:
        """The questions that count. Every question is graded, so what is set may change."""
        return [mark for mark in self.all_marks(book, record) if mark.counts]

    def all_marks(self, book: Gradebook, record: Record) -> list["Mark"]:
        """The state of each question, or nothing if the submission has never been run."""
        name, key = record.assignment, record.key
        if not (path := self.path("autograded", name, key)).exists():
            return []
        notebook = read(path)
        stored = book.find_submission_notebook(name, name, key)
        grades = {grade.name: grade for grade in stored.grades}
        comments = {comment.name: comment for comment in stored.comments}
        assigned = self.load("assignment").get("labels")
        return [
            Mark(
                q,
                answer(notebook, q),
                grades[q.cell],
                comments.get((q.cell, *q.answers)[-1]),
                record.queries.get(q.label, ""),
                q.label in assigned.get(name, []) if assigned else not q.case,
            )
            for q in questions(notebook)
            if q.cell in grades
        ]


def is_settled(grade: Grade) -> bool:
    return grade.manual_score is not None and not grade.needs_manual_grade


@dataclass(frozen=True)
class Mark:
    question: Question
    answer: str
    grade: Grade
    comment: Comment | None
    query: str
    counts: bool

    @property
    def awaited(self) -> bool:
        return self.grade.manual_score is None and self.grade.auto_score is None

    @property
    def stale(self) -> bool:
        """Was the manual mark given to an earlier answer?"""
        return self.grade.manual_score is not None and self.grade.needs_manual_grade

    @property
    def remark(self) -> str:
        return (self.comment and self.comment.manual_comment) or ""

    @property
    def doubt(self) -> str:
        """Why the mark is not final, if it is not."""
        label = self.question.label
        if self.awaited:
            return f"{label} awaits a mark."
        if self.stale:
            return f"{label} has changed since it was marked."
        if (self.grade.manual_score or 0) > self.question.points:
            return f"{label} is now worth less than its mark."
        lost = self.grade.manual_score is None and self.grade.score < self.question.points
        if self.query and lost:
            return f"{label} {self.query}"
        return ""


def version(folder: Path) -> str:
    """A fingerprint of a chapter's solutions and data files."""
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    kept = [path for path in files if ".ipynb_checkpoints" not in path.parts]
    return digest(*(path.read_bytes() for path in kept))
