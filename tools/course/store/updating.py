"""Have the submissions that need it marked, and keep the results."""

from collections.abc import Callable, Collection, Iterator

from nbformat import NotebookNode
from nbgrader.api import Gradebook

from tools.course.marking.doubts import queries
from tools.course.marking.edition import Edition
from tools.course.marking.marker import Job, Marked, mark_all
from tools.course.marking.models import Models
from tools.course.notes import Kind, Note
from tools.course.sandbox.confinement import Limits, Sandbox
from tools.course.store import gradebook
from tools.course.store.course import Course
from tools.course.store.editions import Editions
from tools.course.store.marked_notebook import as_notebook
from tools.course.store.marks import Mark, coded_marks
from tools.course.store.records import Record
from tools.course.submissions.cells import read_cells
from tools.course.submissions.repair import Repaired, repair


class Updater:
    def __init__(
        self,
        course: Course,
        editions: Editions,
        sandbox: Sandbox,
        limits: Limits,
        progress: Callable[[str], None],
    ) -> None:
        self._course = course
        self._editions = editions
        self._sandbox = sandbox
        self._limits = limits
        self._progress = progress
        self.models = Models(sandbox, limits)

    def adopt(self, names: Collection[str], *, replace_kept: bool) -> None:
        """Keep today's solutions for the chapters that have none, or for all of these."""
        editions = self._editions
        if replace_kept:
            new = [name for name in names if not editions.is_current(name)]
        else:
            new = [name for name in names if name not in editions.versions]
        if new:
            self.models.prove([editions.current(name) for name in new])
            editions.keep_current(new)

    def run(self, names: Collection[str], *, force: bool) -> None:
        """Mark every record of these chapters that is not up to date."""
        versions = self._editions.versions
        due = [
            record
            for record in self.current_records(names)
            if force or record.version != versions[record.assignment]
        ]
        chapters = {record.assignment for record in due}
        editions = {name: self._editions.kept(name) for name in chapters}
        blanks = {name: self._editions.kept_blank(name) for name in chapters}
        self.models.prove_kept(list(editions.values()), self._editions.corrected)
        with gradebook.open_gradebook(self._course) as book:
            for record, repaired, marked in self.mark(due, editions, blanks):
                self._save(book, record, repaired, marked)

    def current_records(self, names: Collection[str]) -> list[Record]:
        records = self._course.records()
        return [r for r in records if r.assignment in names and not r.superseded]

    def mark(
        self,
        records: list[Record],
        editions: dict[str, Edition],
        blanks: dict[str, NotebookNode],
    ) -> Iterator[tuple[Record, Repaired, Marked | Note]]:
        ready = []
        jobs = []
        for record in records:
            name = record.assignment
            try:
                repaired = repair(read_cells(self._course.submitted(record)), blanks[name])
                own_files = self._course.own_files(record)
            except Exception as error:
                self._save_failure(record, Note(Kind.GRADING_FAILED, {"error": repr(error)}))
                continue
            ready.append((record, repaired))
            jobs.append(Job(repaired.notebook, editions[name], own_files))
        results = mark_all(jobs, self._sandbox, self._limits)
        for index, marked in enumerate(results):
            record, repaired = ready[index]
            yield record, repaired, marked
            self._progress(f"{index + 1}/{len(ready)} {record.assignment} {record.key}")

    def _save(
        self, book: Gradebook, record: Record, repaired: Repaired, marked: Marked | Note
    ) -> None:
        if isinstance(marked, Note):
            self._save_failure(record, marked)
            return
        # A record has a version only for as long as its files stay the same.
        before = coded_marks(self._course, record) if record.version else []
        try:
            gradebook.save_grades(self._course, book, record, as_notebook(marked))
        # Whatever went wrong, it gets a row, and the other submissions go on.
        except Exception as error:
            book.db.rollback()
            self._save_failure(record, Note(Kind.GRADING_FAILED, {"error": repr(error)}))
            return
        before = [mark for mark in before if mark.question.cell not in record.credited]
        moved = _moved(before, coded_marks(self._course, record)) if before else []
        record.version = self._editions.versions[record.assignment]
        record.blank = repaired.blank
        record.notes = marked.mishaps() + repaired.notes + moved
        record.queries = queries(marked, repaired.passed_at_home) | repaired.queries
        record.correction = None
        self._course.save_record(record)

    def _save_failure(self, record: Record, note: Note) -> None:
        record.version = ""
        record.notes = [note]
        self._course.save_record(record)


def _moved(before: list[Mark], after: list[Mark]) -> list[Note]:
    old = {mark.question.cell: mark.automatic for mark in before}
    return [
        Note(
            Kind.MARK_MOVED,
            {"old": old[mark.question.cell], "new": mark.automatic},
            question=mark.question.label,
        )
        for mark in after
        if old.get(mark.question.cell) not in (None, mark.automatic)
    ]
