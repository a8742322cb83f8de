"""Put a student's work into a clean copy of the exercises.

nbgrader needs every cell present once, in order, with its metadata. So the notebook that is
graded is always the released one, with the student's answers and added cells moved into it.
"""

import copy
import re
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader import utils

from tools.course.cases import REPORT_CELL
from tools.course.cases.notebook.cell import read_report
from tools.course.questions import (
    DEFINITION,
    HEADING,
    grade_id,
    is_added,
    questions,
    sections,
)
from tools.notebooks import END_OF_GIVEN, FILES_CELL

REWORDED = "has been changed since this notebook was handed out."
REDEFINED = "is defined again below its check, and that version was not graded."
STRAY = "is blank, but text added elsewhere may be its answer: see the feedback page."
ABSENT = "is not in this notebook at all. Was it handed out?"
QUOTED = re.compile(r"""(?s)("{3}|'{3})(.*?)\1""")
PROSE = 8  # Fewer words than this are a name or a heading.


@dataclass(frozen=True)
class Repaired:
    notebook: NotebookNode
    notes: list[str]
    blank: bool
    queries: dict[str, str]
    """By question, a reason to look before letting it lose marks."""


def repair(cells: list[NotebookNode], released: NotebookNode) -> Repaired:
    notebook = copy.deepcopy(released)
    slots = notebook.cells
    labels = {key: q.label for q in questions(released) for key in (q.cell, *q.answers)}
    sent = _match([cell for cell in cells if cell.id != FILES_CELL], slots)
    notes = _tampering(sent, slots, labels)
    queries = dict.fromkeys(_reworded(sent, slots, labels), REWORDED)
    _separate_additions(sent, slots)
    placed = sections(released)
    present = {placed[item.slot] for item in sent if item.slot is not None}

    unanswered, unwritten = [], []
    answer_slots = [index for index, slot in enumerate(slots) if utils.is_solution(slot)]
    for index in answer_slots:
        slot = slots[index]
        label = labels.get(grade_id(slot), grade_id(slot))
        copies = [item for item in sent if item.slot == index]
        fill = _fill_code if slot.cell_type == "code" else _fill_written
        fill = _fill_report if grade_id(slot) == REPORT_CELL else fill
        if not fill(sent, slots, index):
            unanswered.append(label)
            unwritten += [label] * (slot.cell_type != "code")
            notes.append(f"{label}: {'not answered' if copies else 'answer cell deleted'}.")
        elif len(copies) > 1:
            notes.append(f"{label}: the answer cell was copied.")
        if _is_redefined(sent, index):
            queries[label] = REDEFINED

    queries |= {label: ABSENT for label in unanswered if label not in present}
    # A case is marked from its report alone, and gets its notes then.
    cases = tuple(f"{q.label}:" for q in questions(released) if q.case)
    notes = [note for note in notes if not note.startswith(cases)]
    notebook.cells = _with_additions(sent, slots)
    added = [cell for cell in notebook.cells if is_added(cell)]
    if any(
        cell.cell_type == "markdown" and len(cell.source.split()) >= PROSE for cell in added
    ):
        queries |= dict.fromkeys(unwritten, STRAY)
    return Repaired(notebook, notes, len(unanswered) == len(answer_slots), queries)


@dataclass(eq=False)
class _Sent:
    """A submitted cell, and the position of the released cell that it stands for, if any."""

    cell: NotebookNode
    slot: int | None
    used: bool = False


def _match(cells: list[NotebookNode], slots: list[NotebookNode]) -> list[_Sent]:
    """Match by nbgrader's id, else by Jupyter's, else by a given cell's text or heading."""

    def keys(cell: NotebookNode) -> list[tuple[str, str | None]]:
        heading = cell.cell_type == "markdown" and HEADING.match(cell.source)
        text = heading[1] if heading else _bare(cell.source)
        return [("grade", grade_id(cell)), ("id", cell.id), (cell.cell_type, text)]

    known = {}
    for index, slot in enumerate(slots):
        # Every written answer starts as the same words, which therefore identify none.
        own = keys(slot)[:2] if utils.is_solution(slot) else keys(slot)
        known |= {key: index for key in own if key[1]}
    return [
        _Sent(cell, next((known[key] for key in keys(cell) if key in known), None))
        for cell in cells
        if cell.source.strip() or grade_id(cell)
    ]


def _bare(source: str) -> str:
    return "".join(source.split())


def _untouched(cell: NotebookNode, slot: NotebookNode) -> bool:
    """Is it as released? Its own checksum vouches for a cell from an earlier release."""
    if _bare(cell.source) == _bare(slot.source):
        return True
    grading = cell.metadata.get("nbgrader", {})
    try:
        return grading["checksum"] == utils.compute_checksum(cell)
    except (KeyError, TypeError, ValueError):
        return False


def _tampering(sent: list[_Sent], slots: list[NotebookNode], labels: dict) -> list[str]:
    notes = []
    for index, slot in enumerate(slots):
        if utils.is_grade(slot) and not utils.is_solution(slot):
            copies = [item.cell for item in sent if item.slot == index]
            if not any(_untouched(cell, slot) for cell in copies):
                change = "edited" if copies else "missing"
                notes.append(f"{labels[grade_id(slot)]}: the check was {change}, and restored.")
    if any(re.search("### BEGIN (SOLUTION|HIDDEN)", item.cell.source) for item in sent):
        notes.append("It holds the markers of the published solutions.")
    return notes


def _reworded(sent: list[_Sent], slots: list[NotebookNode], labels: dict) -> list[str]:
    """The questions whose answer cell or check was released to this student in another form."""

    def checksum(cell: NotebookNode) -> str | None:
        return cell.metadata.get("nbgrader", {}).get("checksum")

    return [
        labels[grade_id(slot)]
        for item in sent
        if item.slot is not None and grade_id(slot := slots[item.slot]) in labels
        if checksum(item.cell) not in (None, checksum(slot))
    ]


def _is_redefined(sent: list[_Sent], index: int) -> bool:
    """Does an added cell, after the answer that is graded, define the same thing otherwise?"""
    graded = next((item for item in sent if item.slot == index and not item.used), None)
    if graded is None:
        return False
    names = set(DEFINITION.findall(graded.cell.source))
    return any(
        item.slot is None
        and not item.used
        and names & set(DEFINITION.findall(item.cell.source))
        and _bare(item.cell.source) != _bare(graded.cell.source)
        for item in sent[sent.index(graded) :]
    )


def _separate_additions(sent: list[_Sent], slots: list[NotebookNode]) -> None:
    """Treat what was typed into a cell that is about to be restored as an added cell."""
    for item in list(sent):
        if item.slot is None or utils.is_solution(slot := slots[item.slot]):
            continue
        cell = item.cell
        if _untouched(cell, slot):
            continue
        if cell.cell_type == "code" and not utils.is_grade(slot):
            sent.insert(sent.index(item), _Sent(cell, None))  # an extra import, say
        elif cell.cell_type == "markdown" and (typed := _typed_below(cell, slot)):
            below = new_markdown_cell(typed)
            below.attachments = cell.attachments
            sent.insert(sent.index(item) + 1, _Sent(below, None))


def _typed_below(cell: NotebookNode, slot: NotebookNode) -> str:
    """A plain notebook spells the given text otherwise, and marks where it ends."""
    given = END_OF_GIVEN if END_OF_GIVEN in cell.source else slot.source
    return cell.source.partition(given)[2].strip() if given else cell.source.strip()


def _fill_code(sent: list[_Sent], slots: list[NotebookNode], index: int) -> bool:
    """Take the version that the student's own check saw last. Others stay as added cells."""
    slot = slots[index]
    wanted = set(DEFINITION.findall(slot.source))
    own = [item for item in sent if item.slot == index]
    elsewhere = [
        item
        for item in sent
        if (item.slot is None or not utils.is_solution(slots[item.slot]))
        and item.cell.cell_type == "code"
        and wanted & set(DEFINITION.findall(item.cell.source))
    ]
    versions = []
    for item in sorted(own + elsewhere, key=sent.index):
        if _untouched(item.cell, slot) or not item.cell.source.strip():
            item.used = True
        else:
            versions.append(item)
    if not versions:
        return False
    check = next((i for i in range(index, len(slots)) if utils.is_grade(slots[i])), index)
    checked_at = max(
        (i for i, item in enumerate(sent) if item.slot == check), default=len(sent)
    )
    defining = [
        v for v in versions if wanted & set(DEFINITION.findall(v.cell.source))
    ] or versions
    chosen = ([item for item in defining if sent.index(item) <= checked_at] or defining)[-1]
    for item in own:
        item.slot = None
    chosen.slot = index
    slot.source = chosen.cell.source
    if utils.is_grade(slot) or not any(
        item.slot == check for item in sent[: sent.index(chosen)]
    ):
        return True
    # A check that was moved above its answer says nothing about what must precede it.
    sent[:] = [item for item in sent if item.slot != check]
    return True


def _fill_report(sent: list[_Sent], slots: list[NotebookNode], index: int) -> bool:
    """Take the last report, from any cell. A typed one for their own case comes first."""
    slot, found = slots[index], []
    names = set(read_report(slot.source))
    for item in sent:
        quoted = [text for _, text in QUOTED.findall(item.cell.source)]
        for text in quoted or [item.cell.source] * (item.slot == index):
            lines = read_report(text)
            if len(names & set(lines)) > len(names) / 2 and any(lines.values()):
                own = lines.get("id") not in (None, "", "practice")
                found.append(("{" not in text, own, len(found), text))
    if found:
        slot.source = f'report = """\n{max(found)[-1].strip()}\n"""'
    return bool(found)


def _fill_written(sent: list[_Sent], slots: list[NotebookNode], index: int) -> bool:
    """Join every copy of the answer with the text added under it, or under its question."""
    slot = slots[index]
    own, beside, previous = [], [], None
    for item in sent:
        if item.slot == index:
            own.append(item)
        elif item.slot is None and previous in (index - 1, index):
            beside.append(item)
        previous = previous if item.slot is None else item.slot

    text = own + [item for item in beside if item.cell.cell_type == "markdown"]
    for item in text:
        item.used = True
    written = [
        item.cell
        for item in sorted(text, key=sent.index)
        if item.cell.source.strip() and not _untouched(item.cell, slot)
    ]
    # With no prose at all, the answer may be in the comments of a code cell.
    code = [f"```\n{item.cell.source}\n```" for item in beside if item.cell.cell_type == "code"]
    parts = [cell.source.strip() for cell in written] or code
    if parts:
        slot.source = "\n\n".join(dict.fromkeys(parts))
        slot.attachments = {k: v for cell in written for k, v in cell.attachments.items()}
    return bool(parts)


def _with_additions(sent: list[_Sent], slots: list[NotebookNode]) -> list[NotebookNode]:
    """Each added cell runs before all the released cells that followed it when it was sent."""
    first_answer = next(i for i, slot in enumerate(slots) if utils.is_solution(slot))
    before: list[list[NotebookNode]] = [[] for _ in range(len(slots) + 1)]
    earliest = 1 + max((item.slot for item in sent if item.slot is not None), default=-1)
    seen_answer = [item.slot is not None and item.slot >= first_answer for item in sent]
    for position, item in reversed(list(enumerate(sent))):
        if item.slot is not None:
            # A set-up cell that was moved down must still run ahead of the student's code.
            moved_down = item.slot < first_answer and any(seen_answer[:position])
            earliest = min(earliest, first_answer if moved_down else item.slot)
        elif not item.used:
            if item.cell.cell_type == "code":
                added = new_code_cell(item.cell.source)
            else:
                added = new_markdown_cell(item.cell.source, attachments=item.cell.attachments)
            added.id = f"added-{position}"
            before[earliest].insert(0, added)
    cells = [
        cell for added, slot in zip(before, slots, strict=False) for cell in (*added, slot)
    ]
    return cells + before[-1]
