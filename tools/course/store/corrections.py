"""Give the marks of a check that fails as it was handed out, and passes as it now stands.

That holds only for a mended check. If the question itself has changed, the new check could
pass an answer that is wrong for the old one, so the mark is only held for a look.
"""

from collections.abc import Collection

from nbformat import NotebookNode

from tools.course.marking.marker import Marked
from tools.course.questions import is_check, questions, sections
from tools.course.store import gradebook
from tools.course.store.course import Course
from tools.course.store.editions import Editions
from tools.course.store.marks import coded_marks
from tools.course.store.records import Correction, Record
from tools.course.store.updating import Updater


def apply_corrections(
    course: Course, editions: Editions, updater: Updater, names: Collection[str]
) -> list[str]:
    """Returns the chapters whose solutions have changed since they were kept."""
    changed = []
    for name in names:
        records = [record for record in updater.current_records([name]) if record.version]
        edition = editions.corrected(name)
        if edition is None:
            for record in records:
                if record.correction:
                    _record(course, record, None)
            continue

        changed.append(name)
        fingerprint = edition.fingerprint()
        due = [
            record
            for record in records
            if record.correction is None or record.correction.fingerprint != fingerprint
            if _failed_checks(course, record)
        ]
        if not due:
            continue
        updater.models.prove([edition])
        blank = editions.current_blank(name)
        same = _same_questions(editions.kept_blank(name), blank)
        for record, _, marked in updater.mark(due, {name: edition}, {name: blank}):
            if isinstance(marked, Marked):
                passed = marked.passed & _failed_checks(course, record)
                correction = Correction(
                    fingerprint=fingerprint,
                    credited=sorted(passed & same),
                    doubtful=sorted(passed - same),
                )
                _record(course, record, correction)
    return changed


def _same_questions(old: NotebookNode, new: NotebookNode) -> set[str]:
    """The checks of the questions that two blank notebooks ask in the same words."""
    asked = _asked(new)
    return {check for check, words in _asked(old).items() if asked.get(check) == words}


def _asked(blank: NotebookNode) -> dict[str, list[str]]:
    """By check, the words of its question's other cells."""
    placed = list(zip(blank.cells, sections(blank), strict=True))
    return {
        question.cell: [
            word
            for cell, label in placed
            if label == question.label and not is_check(cell)
            for word in cell.source.split()
        ]
        for question in questions(blank)
    }


def _failed_checks(course: Course, record: Record) -> set[str]:
    """Those that it fails as they were handed out."""
    failed = {mark.question.cell for mark in coded_marks(course, record) if not mark.automatic}
    return failed | set(record.credited)


def _record(course: Course, record: Record, correction: Correction | None) -> None:
    credited = correction.credited if correction else []
    touched = {*record.credited, *credited}
    scores = {
        mark.question.cell: mark.question.points if mark.question.cell in credited else 0
        for mark in coded_marks(course, record)
        if mark.question.cell in touched
    }
    # If the run stops in between, the next finds no edition's fingerprint, and tries again.
    record.correction = Correction(fingerprint="", credited=sorted(touched))
    course.save_record(record)
    with gradebook.open_gradebook(course) as book:
        gradebook.set_automatic(book, record, scores)
    record.correction = correction
    course.save_record(record)
