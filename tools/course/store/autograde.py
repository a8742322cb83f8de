"""Decide which submissions need running, run them side by side, and store the results."""

from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, replace
from pathlib import Path, PurePosixPath

from joblib import cpu_count
from nbformat import NotebookNode
from nbgrader import utils

from tools.course.digests import digest
from tools.course.errors import GradingError
from tools.course.marking.execute import execute
from tools.course.marking.own_case import set_aside
from tools.course.questions import grade_id, is_added, questions
from tools.course.store.course import Course, version
from tools.course.store.records import Record, free_key, reconcile
from tools.course.submissions.collect import Problem, Submission, read_cells
from tools.course.submissions.names import senders
from tools.course.submissions.repair import Repaired, repair
from tools.notebooks import read

MAX_WORKERS = 4
GONE = "The file is no longer among the submissions, so these marks are for the stored copy."
EXPLAINED = {"CellTimeoutError", "KernelStopped"}


class Autograder:
    def __init__(self, course: Course, source: Path, folder: Path, timeout: int) -> None:
        self.course, self.source, self.timeout = course, source, timeout
        self.folder = str(folder)
        self.versions: dict[str, str] = course.load("versions")
        self.names: list[str] = []

    def prepare(self, names: list[str]) -> None:
        """Take in new or corrected solutions, once they have passed their own checks."""
        self.names = names
        current = {name: version(self.source / name) for name in names}
        changed = [name for name in names if self.versions.get(name) != current[name]]
        for name in changed:
            # Otherwise a slip, or a missing library, would give the whole class zero.
            model = read(self.source / name / f"{name}.ipynb")
            with ThreadPoolExecutor(1) as pool:  # `execute` closes its thread's event loop
                run = pool.submit(execute, model, self.source / name, self.timeout)
            for cell in run.result().cells:
                if error := _error(cell):
                    hint = " Allow longer with --timeout." * ("Timed out" in error.evalue)
                    raise GradingError(
                        f"The model solution of {name} fails in its cell {cell.id!r}, so "
                        f"nothing was graded. {error.ename}: {error.evalue}{hint}"
                    )
        if changed:
            self.course.release(changed, self.source)
            self.versions |= current
            self.course.store("versions", self.versions)

    def run(
        self,
        submissions: list[Submission],
        problems: list[Problem],
        *,
        force: bool,
        progress: Callable[[str], None],
    ) -> None:
        """Bring every record of the prepared chapters up to date."""
        records = list(self.course.records().values())
        reconcile(records, submissions)
        retired = [record for record in records if record.superseded]
        stored = {(r.sender.key, r.assignment): r for r in records if not r.superseded}
        for record in [*stored.values(), *retired]:
            self.course.save_record(record)
        chosen, superseded = self._choose(submissions, stored)
        listed = {(record.file, record.assignment) for record in retired}
        superseded = [p for p in superseded if (p.file, p.assignment) not in listed]
        rows = [asdict(problem) for problem in problems + superseded]
        self.course.store("problems", self.course.load("problems") | {self.folder: rows})

        due = []
        for ids in sorted(chosen.keys() | stored.keys()):
            record = self._receive(chosen.get(ids), stored.get(ids), records)
            outdated = force or record.version != self.versions[record.assignment]
            if outdated and record.assignment in self.names:
                due.append(record)

        pool = ThreadPoolExecutor(min(cpu_count(), MAX_WORKERS))
        try:
            # Only the kernels run side by side. The gradebook is used from this thread alone.
            started = [(record, *self._start(record, pool)) for record in due]
            for count, (record, repaired, running) in enumerate(started, start=1):
                self._finish(record, repaired, running)
                progress(f"{count}/{len(due)} {record.assignment} {record.key}")
        finally:
            pool.shutdown(cancel_futures=True)

    def _repair(self, data: bytes, name: str) -> Repaired:
        return repair(read_cells(data), read(self.course.path("exercises", name)))

    def _choose(
        self, submissions: list[Submission], stored: dict[tuple[str, str], Record]
    ) -> tuple[dict[tuple[str, str], Submission], list[Problem]]:
        """For each student and chapter, the latest notebook that has any answers."""
        attempts = defaultdict(list)
        for submission in submissions:
            attempts[submission.student.key, submission.assignment].append(submission)
        chosen, superseded = {}, []
        for ids, sent in attempts.items():
            if len(sent) > 1:
                sent.sort(key=lambda s: (not self._repair(s.data, s.assignment).blank, s.order))
            latest, old = sent[-1], stored.get(ids)
            if old and self._prevails(old, latest):
                winner, file_digest = str(Path(old.folder, old.file)), old.file_digest
            else:
                chosen[ids] = sent.pop()
                winner, file_digest = latest.file, digest(latest.data)
                if sent:
                    latest.notes.append(f"Sent {len(sent) + 1} times.")
                if not latest.late and any(other.late for other in sent):
                    latest.notes.append("The platform marked another of them late.")
            for other in sent:
                same = "The same as" if digest(other.data) == file_digest else "Differs from"
                cause = f"Sent more than once. {same} {winner}, which was graded."
                if same == "Differs from" and not other.labelled:
                    cause += " If another student sent it, give it a top folder of their name."
                cause += " The platform marked it late." * other.late
                superseded.append(
                    Problem.of(
                        other.student, other.file, cause, status="superseded", assignment=ids[1]
                    )
                )
        return chosen, superseded

    def _prevails(self, old: Record, new: Submission) -> bool:
        """Neither a blank copy nor an earlier one, from another folder, undoes a stored one."""
        (stored,) = senders([PurePosixPath(old.file)], []).values()
        earlier = not old.blank and 0 < new.order[0][0] < stored.attempt[0]
        if old.folder != self.folder and (earlier or digest(new.data) in old.replaced):
            return True
        changed = old.file_digest != digest(new.data)
        return changed and not old.blank and self._repair(new.data, new.assignment).blank

    def _receive(
        self, new: Submission | None, old: Record | None, records: list[Record]
    ) -> Record:
        """Store a copy of the submission, so that it can be graded again without its folder."""
        if new is None:
            record = old
            if old.folder == self.folder and GONE not in old.file_notes:
                old.file_notes.append(GONE)
        else:
            who = (new.student.name, new.student.id, new.assignment)
            where = (self.folder, new.file, digest(new.data))
            record = Record(
                *who,
                *where,
                [],
                "",
                False,
                new.notes,
                ["Grading was interrupted."],
                reference=new.student.reference,
                key=old.key if old else free_key(new, records),
            )
            if old and old.file_digest == record.file_digest:
                record = replace(old, folder=self.folder, file=new.file, file_notes=new.notes)
            elif old:
                record.replaced = [*old.replaced, old.file_digest]
            path = self.course.path("submitted", record.assignment, record.key)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(new.data)
        self.course.save_record(record)
        return record

    def _start(
        self, record: Record, pool: ThreadPoolExecutor
    ) -> tuple[Repaired | None, Future]:
        name = record.assignment
        try:
            data = self.course.path("submitted", name, record.key).read_bytes()
            repaired = self._repair(data, name)
            notebook = set_aside(self.course.restore_checks(repaired.notebook, name))
        except Exception as error:
            failed: Future = Future()
            failed.set_exception(error)
            return None, failed
        files = self.course.path("exercises", name).parent
        return repaired, pool.submit(execute, notebook, files, self.timeout)

    def _finish(self, record: Record, repaired: Repaired | None, running: Future) -> None:
        try:
            notebook = running.result()
            # A record keeps its version only for as long as its file stays the same.
            before = self._automatic(record) if record.version else {}
            self.course.save_grades(notebook, record.assignment, record.key)
        # Whatever went wrong, it gets a row, and the other submissions go on.
        except Exception as error:
            record.version, record.notes = "", [f"Grading failed: {error!r}"]
        else:
            record.version, record.blank = self.versions[record.assignment], repaired.blank
            record.notes, record.queries = _mishaps(notebook) + repaired.notes, repaired.queries
            record.notes += [
                f"{label}: the automatic mark went from {old:g} to {new:g} on regrading."
                for label, new in self._automatic(record).items()
                if (old := before.get(label, new)) != new
            ]
        self.course.save_record(record)

    def _automatic(self, record: Record) -> dict[str, float]:
        with self.course.gradebook() as book:
            marks = self.course.all_marks(book, record)
            scores = {
                m.question.label: m.grade.auto_score for m in marks if not m.question.case
            }
        return {label: score for label, score in scores.items() if score is not None}


def _error(cell: NotebookNode) -> NotebookNode | None:
    """The last error, since a timeout follows the interruption that it caused."""
    errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
    return errors[-1] if errors else None


def _mishaps(notebook: NotebookNode) -> list[str]:
    """A note for each error that is more than a wrong or missing answer."""
    labels = {key: q.label for q in questions(notebook) for key in (q.cell, *q.answers)}
    notes = []
    for cell in notebook.cells:
        error = _error(cell)
        verdicts = {"AssertionError", "NotImplementedError"} if utils.is_grade(cell) else ()
        if error is None or error.ename in verdicts:
            continue
        if error.ename in EXPLAINED:
            cause = error.evalue
        elif error.ename == "StdinNotImplementedError":
            cause = "The code waits for input(), which nobody answers."
        else:
            cause = f"{error.ename}: {' '.join(error.evalue.split())[:120]}".rstrip(":. ") + "."
        other = "An added cell" if is_added(cell) else f"The cell {cell.id!r}"
        notes.append(f"{labels.get(grade_id(cell), other)}: {cause}")
    return list(dict.fromkeys(notes))
