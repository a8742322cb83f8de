"""Mark the coded questions of a notebook, for many students at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import joblib
from nbformat import NotebookNode

from tools.course.marking.edition import Edition
from tools.course.marking.execute import Step, execute
from tools.course.marking.outcome import Outcome
from tools.course.notes import ADDED_CELL, Kind, Note
from tools.course.questions import grade_id, is_added, is_check, labels_by_cell
from tools.course.sandbox.confinement import Limits, Sandbox

MAX_WORKERS = 4


@dataclass(frozen=True)
class Job:
    notebook: NotebookNode  # repaired, or else the model solution
    edition: Edition
    own_files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Marked:
    notebook: NotebookNode  # with the checks in full
    outcomes: dict[Step, Outcome]

    def last_outcome(self, position: int) -> Outcome:
        """Of a check, that of its hidden part if it came so far."""
        return self.outcomes.get(Step(position, hidden=True), self.outcomes[Step(position)])

    @property
    def failures(self) -> dict[int, Outcome]:
        """By the positions of their cells."""
        positions = sorted({step.position for step in self.outcomes})
        outcomes = {position: self.last_outcome(position) for position in positions}
        return {position: outcome for position, outcome in outcomes.items() if outcome.failure}

    @property
    def passed(self) -> set[str]:
        """The ids of the checks that ran to their end."""
        positions = {step.position for step in self.outcomes} - set(self.failures)
        cells = [self.notebook.cells[position] for position in positions]
        return {grade_id(cell) for cell in cells if is_check(cell)}

    def mishaps(self) -> list[Note]:
        """A note for each failure that is more than a wrong or missing answer."""
        notes = []
        for position, outcome in self.failures.items():
            is_verdict = outcome.raised("AssertionError") or outcome.raised(
                "NotImplementedError"
            )
            if outcome.hindered or not (is_verdict and is_check(self.notebook.cells[position])):
                notes.append(self.cause(position))
        return notes

    def cause(self, position: int) -> Note:
        """The failure of a cell, with its question or else the cell named."""
        cell = self.notebook.cells[position]
        note = self.failures[position].cause
        if label := labels_by_cell(self.notebook).get(grade_id(cell)):
            return replace(note, question=label)
        return replace(note, cell=ADDED_CELL if is_added(cell) else cell.id)


def mark_all(jobs: Sequence[Job], sandbox: Sandbox, limits: Limits) -> Iterator[Marked | Note]:
    """Side by side, and in the order given. A note says why a job could not be done."""
    workers = min(len(jobs), joblib.cpu_count(), MAX_WORKERS)
    if not workers:
        return iter(())
    parallel = joblib.Parallel(workers, batch_size=1, return_as="generator")
    return parallel(joblib.delayed(_mark)(job, sandbox, limits) for job in jobs)


def _mark(job: Job, sandbox: Sandbox, limits: Limits) -> Marked | Note:
    checks = {grade_id(cell): cell for cell in job.edition.solution.cells if is_check(cell)}
    for cell in filter(is_check, job.notebook.cells):
        cell.source = checks[grade_id(cell)].source
    try:
        outcomes = execute(job.notebook, job.edition, job.own_files, sandbox, limits)
    # Whatever went wrong, it gets a row, and the other submissions go on.
    except Exception as error:
        return Note(Kind.GRADING_FAILED, {"error": repr(error)})
    return Marked(job.notebook, outcomes)
