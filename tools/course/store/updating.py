"""Have the submissions that need it marked, and keep the results."""

from collections.abc import Callable, Collection, Iterator

from nbformat import NotebookNode

from tools.course.marking.edition import Edition
from tools.course.marking.marker import Job, Marked, mark_all
from tools.course.marking.models import Models
from tools.course.notes import Kind, Note
from tools.course.questions import questions
from tools.course.sandbox.confinement import Limits, Sandbox
from tools.course.store import gradebook
from tools.course.store.course import Course
from tools.course.store.editions import Editions
from tools.course.store.marked_notebook import as_notebook
from tools.course.store.marks import Mark, read_marks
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
        self._models = Models(sandbox, limits)

    def adopt(self, names: Collection[str], *, replace_kept: bool) -> None:
        """Keep today's solutions for the chapters that have none, or for all of these."""
        editions = self._editions
        if replace_kept:
            new = [name for name in names if not editions.is_current(name)]
        else:
            new = [name for name in names if name not in editions.versions]
        if new:
            self._models.prove([editions.current(name) for name in new])
            editions.keep_current(new)

    def run(self, names: Collection[str], *, force: bool) -> None:
        """Mark every record of these chapters that is not up to date."""
        versions = self._editions.versions
        due = [
            record
            for record in self._current_records(names)
            if force or record.version != versions[record.assignment]
        ]
        chapters = {record.assignment for record in due}
        editions = {name: self._editions.kept(name) for name in chapters}
        blanks = {name: self._editions.kept_blank(name) for name in chapters}
        self._models.prove_kept(list(editions.values()), self._editions.corrected)
        for record, repaired, marked in self._mark(due, editions, blanks):
            self._save(record, repaired, marked)

    def apply_corrections(self, names: Collection[str]) -> list[str]:
        """Give the marks of a check that failed as handed out, and passes as it now stands.

        Returns the chapters that have been corrected.
        """
        found = {name: self._editions.corrected(name) for name in names}
        editions = {name: edition for name, edition in found.items() if edition}
        fingerprints = {name: edition.fingerprint() for name, edition in editions.items()}
        due = []
        for record in self._current_records(names):
            if not record.version or record.correction == fingerprints.get(
                record.assignment, ""
            ):
                continue
            if record.assignment in editions and self._failed_checks(record):
                due.append(record)
            else:
                self._credit(record, set(), fingerprints.get(record.assignment, ""))

        chapters = {record.assignment for record in due}
        self._models.prove([editions[name] for name in chapters])
        blanks = {name: self._editions.current_blank(name) for name in chapters}
        for record, _, marked in self._mark(due, editions, blanks):
            if isinstance(marked, Marked):
                self._credit(record, marked.passed, fingerprints[record.assignment])
        return sorted(editions)

    def _current_records(self, names: Collection[str]) -> list[Record]:
        records = self._course.records()
        return [r for r in records if r.assignment in names and not r.superseded]

    def _mark(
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

    def _save(self, record: Record, repaired: Repaired, marked: Marked | Note) -> None:
        if isinstance(marked, Note):
            self._save_failure(record, marked)
            return
        # A record has a version only for as long as its files stay the same.
        before = self._marks(record) if record.version else []
        try:
            gradebook.save_grades(self._course, record, as_notebook(marked))
        # Whatever went wrong, it gets a row, and the other submissions go on.
        except Exception as error:
            self._save_failure(record, Note(Kind.GRADING_FAILED, {"error": repr(error)}))
            return
        before = [mark for mark in before if mark.question.cell not in record.credited]
        moved = _moved(before, self._marks(record)) if before else []
        record.version = self._editions.versions[record.assignment]
        record.blank = repaired.blank
        record.notes = marked.mishaps() + repaired.notes + moved
        record.queries = marked.queries() | repaired.queries
        record.correction = ""
        record.credited = []
        self._course.save_record(record)

    def _save_failure(self, record: Record, note: Note) -> None:
        record.version = ""
        record.notes = [note]
        self._course.save_record(record)

    def _marks(self, record: Record) -> list[Mark]:
        with gradebook.open_gradebook(self._course) as book:
            marks = read_marks(self._course, book, record)
        return [mark for mark in marks if mark.question.coded]

    def _failed_checks(self, record: Record) -> set[str]:
        """Those that it fails as they were handed out."""
        failed = {mark.question.cell for mark in self._marks(record) if not mark.automatic}
        return failed | set(record.credited)

    def _credit(self, record: Record, passed: set[str], correction: str) -> None:
        """`passed` are the checks that it passes in the edition of that fingerprint."""
        failed = self._failed_checks(record)
        scores = {
            question.cell: question.points if question.cell in passed else 0
            for question in questions(self._editions.kept(record.assignment).solution)
            if question.cell in failed
        }
        # Recorded first, so that a credit that an interruption leaves can still be withdrawn.
        record.credited = sorted({*record.credited, *(failed & passed)})
        self._course.save_record(record)
        with gradebook.open_gradebook(self._course) as book:
            gradebook.set_automatic(book, record, scores)
        record.credited = sorted(failed & passed)
        record.correction = correction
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
