"""Put a student's work into a clean copy of the exercises.

The notebook that is graded is always the released one, with the student's answers and added
cells moved into it. So every cell is there once, in order, with its metadata.
"""

import copy
import re
from dataclasses import dataclass

from nbformat import NotebookNode
from nbgrader import utils

from tools.course.cases import REPORT_CELL
from tools.course.check_text import same_code
from tools.course.notes import Kind, Note
from tools.course.questions import (
    grade_id,
    is_added,
    is_check,
    labels_by_cell,
    questions,
    sections,
)
from tools.course.submissions.answers import defined, fill, report_query
from tools.course.submissions.placing import (
    Sent,
    is_untouched,
    place,
    separate_additions,
    with_additions,
    without_spaces,
)
from tools.notebooks import FILES_CELL

PROSE = 8  # Fewer words than this are a name or a heading.


@dataclass(frozen=True)
class Repaired:
    notebook: NotebookNode
    notes: list[Note]
    blank: bool
    queries: dict[str, Note]  # by question, a reason to look before letting it lose marks
    passed_at_home: set[str]  # the questions whose check was saved with a pass


def repair(cells: list[NotebookNode], released: NotebookNode) -> Repaired:
    notebook = copy.deepcopy(released)
    slots = notebook.cells
    labels = labels_by_cell(released)
    sent = place([cell for cell in cells if cell.id != FILES_CELL], slots)
    notes = _tampering(sent, slots, labels)
    queries = dict.fromkeys(_reworded(sent, slots, labels), Kind.REWORDED)
    passed_at_home = {
        labels[grade_id(slots[item.slot])]
        for item in sent
        if item.slot is not None and is_check(slots[item.slot])
        if item.cell.metadata.get("ran_clean")
    }
    separate_additions(sent, slots)
    section_of = sections(released)
    present = {section_of[item.slot] for item in sent if item.slot is not None}

    blank = True
    unwritten = []
    for index, slot in enumerate(slots):
        if not utils.is_solution(slot):
            continue
        label = labels.get(grade_id(slot), grade_id(slot))
        copies = sum(item.slot == index for item in sent)
        if grade_id(slot) == REPORT_CELL and (query := report_query(sent, slots, index)):
            queries[label] = query
        if fill(sent, slots, index):
            blank = False
            if copies > 1:
                notes.append(Note(Kind.ANSWER_COPIED, question=label))
        else:
            kind = Kind.UNANSWERED if copies else Kind.ANSWER_DELETED
            notes.append(Note(kind, question=label))
            if label not in present:
                queries[label] = Kind.ABSENT
            if slot.cell_type != "code":
                unwritten.append(label)
        if _is_redefined(sent, index):
            queries[label] = Kind.REDEFINED

    notebook.cells = with_additions(sent, slots)
    if any(map(_is_added_prose, notebook.cells)):
        queries |= dict.fromkeys(unwritten, Kind.STRAY_TEXT)
    # A case is marked from its report alone, and gets its notes then.
    cases = {question.label for question in questions(released) if question.case}
    return Repaired(
        notebook=notebook,
        notes=[note for note in notes if note.question not in cases],
        blank=blank,
        passed_at_home=passed_at_home,
        queries={label: Note(kind, question=label) for label, kind in queries.items()},
    )


def _is_added_prose(cell: NotebookNode) -> bool:
    return is_added(cell) and cell.cell_type == "markdown" and len(cell.source.split()) >= PROSE


def _tampering(
    sent: list[Sent], slots: list[NotebookNode], labels: dict[str, str]
) -> list[Note]:
    notes = []
    for index, slot in enumerate(slots):
        copies = [item.cell for item in sent if item.slot == index]
        if is_check(slot) and not any(is_untouched(cell, slot) for cell in copies):
            kind = Kind.CHECK_EDITED if copies else Kind.CHECK_MISSING
            notes.append(Note(kind, question=labels[grade_id(slot)]))
    if any(re.search("### BEGIN (SOLUTION|HIDDEN)", item.cell.source) for item in sent):
        notes.append(Note(Kind.SOLUTION_MARKERS))
    return notes


def _reworded(sent: list[Sent], slots: list[NotebookNode], labels: dict[str, str]) -> list[str]:
    """The questions whose answer cell or check was released to this student in another form."""

    def checksum(cell: NotebookNode) -> str | None:
        return cell.metadata.get("nbgrader", {}).get("checksum")

    found = []
    for item in sent:
        if item.slot is None or grade_id(slots[item.slot]) not in labels:
            continue
        slot = slots[item.slot]
        same_checksum = checksum(item.cell) in (None, checksum(slot))
        same_check = is_check(slot) and same_code(item.cell.source, slot.source)
        if not same_checksum and not same_check:
            found.append(labels[grade_id(slot)])
    return found


def _is_redefined(sent: list[Sent], index: int) -> bool:
    """Does an added cell, after the answer that is graded, define the same thing otherwise?"""
    graded = next((item for item in sent if item.slot == index and not item.used), None)
    if graded is None:
        return False
    return any(
        item.slot is None
        and not item.used
        and defined(graded.cell) & defined(item.cell)
        and without_spaces(item.cell.source) != without_spaces(graded.cell.source)
        for item in sent[sent.index(graded) :]
    )
