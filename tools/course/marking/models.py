"""Run the model solutions first, or a slip or a missing library would fail the whole class."""

from collections.abc import Callable, Collection
from dataclasses import replace

from tools.course.marking.edition import Edition
from tools.course.marking.marker import Job, Marked, mark_all
from tools.course.notes import Note
from tools.course.questions import grade_id
from tools.course.sandbox.confinement import Limits, Sandbox


class ModelFails(Exception):
    """An edition's model solution fails its own checks, or cannot be run."""

    def __init__(self, name: str, cause: Note, *, is_kept: bool) -> None:
        self.name = name
        self.cause = cause
        self.is_kept = is_kept  # Is it a marks folder's own copy, and not today's?


class Models:
    """Each edition's model is run at most once."""

    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self._sandbox = sandbox
        self._limits = limits
        self._results: dict[str, Marked | Note] = {}  # by fingerprint

    def prove(self, editions: list[Edition]) -> None:
        for edition, result in zip(editions, self._run(editions), strict=True):
            if cause := _first_failure(result):
                raise ModelFails(edition.name, cause, is_kept=False)

    def prove_kept(
        self, editions: list[Edition], corrected: Callable[[str], Edition | None]
    ) -> None:
        """An update of the package can break an old check. The corrected one then stands in."""
        for edition, result in zip(editions, self._run(editions), strict=True):
            if not _first_failure(result):
                continue
            stand_ins: set[str] = set()
            if current := corrected(edition.name):
                self.prove([current])
                stand_ins = self._results[current.fingerprint()].passed
            if cause := _first_failure(result, excused=stand_ins):
                raise ModelFails(edition.name, cause, is_kept=current is not None)

    def _run(self, editions: list[Edition]) -> list[Marked | Note]:
        new = [each for each in editions if each.fingerprint() not in self._results]
        results = mark_all(
            [Job(each.solution, each) for each in new], self._sandbox, self._limits
        )
        for edition, result in zip(new, results, strict=True):
            self._results[edition.fingerprint()] = result
        return [self._results[each.fingerprint()] for each in editions]


def _first_failure(result: Marked | Note, excused: Collection[str] = ()) -> Note | None:
    if isinstance(result, Note):
        return result
    for position, outcome in result.failures.items():
        cell = result.notebook.cells[position]
        if grade_id(cell) not in excused:
            return replace(outcome.cause, cell=cell.id)
    return None
