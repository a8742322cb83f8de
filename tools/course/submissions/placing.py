"""Which of the released cells, or slots, each submitted cell stands for."""

from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader import utils

from tools.course.questions import ADDED_PREFIX, grade_id
from tools.course.submissions.catalogue import HEADING
from tools.notebooks import END_OF_GIVEN


@dataclass(eq=False)
class Sent:
    """A submitted cell."""

    cell: NotebookNode
    slot: int | None  # the position of the released cell that it stands for
    used: bool = False  # Its text is in an answer already, or is not wanted.


def place(cells: list[NotebookNode], slots: list[NotebookNode]) -> list[Sent]:
    """Match by nbgrader's id, else by Jupyter's, else by a given cell's text or heading."""
    known = {}
    for index, slot in enumerate(slots):
        # Every written answer starts as the same words, which therefore identify none.
        own = _ids(slot) if utils.is_solution(slot) else [*_ids(slot), _wording(slot)]
        known |= {(kind, text): index for kind, text in own if text}

    placed = []
    for cell in cells:
        if cell.source.strip() or grade_id(cell):
            found = [known[key] for key in [*_ids(cell), _wording(cell)] if key in known]
            placed.append(Sent(cell, found[0] if found else None))
    return placed


def _ids(cell: NotebookNode) -> list[tuple[str, str | None]]:
    return [("nbgrader", grade_id(cell)), ("jupyter", cell.id)]


def _wording(cell: NotebookNode) -> tuple[str, str]:
    heading = HEADING.match(cell.source) if cell.cell_type == "markdown" else None
    return (cell.cell_type, heading[1] if heading else without_spaces(cell.source))


def without_spaces(source: str) -> str:
    return "".join(source.split())


def is_untouched(cell: NotebookNode, slot: NotebookNode) -> bool:
    """Is it as released? Its own checksum vouches for a cell from an earlier release."""
    if without_spaces(cell.source) == without_spaces(slot.source):
        return True
    try:
        return cell.metadata["nbgrader"]["checksum"] == utils.compute_checksum(cell)
    except (KeyError, TypeError, ValueError):
        return False


def separate_additions(sent: list[Sent], slots: list[NotebookNode]) -> None:
    """Treat what was typed into a cell that is about to be restored as an added cell."""
    for item in list(sent):
        if item.slot is None:
            continue
        cell = item.cell
        slot = slots[item.slot]
        if utils.is_solution(slot) or is_untouched(cell, slot):
            continue
        if cell.cell_type == "code" and not utils.is_grade(slot):
            sent.insert(sent.index(item), Sent(cell, None))  # an extra import, say
        elif cell.cell_type == "markdown" and (typed := _typed_below(cell, slot)):
            below = new_markdown_cell(typed)
            below.attachments = cell.attachments
            sent.insert(sent.index(item) + 1, Sent(below, None))


def _typed_below(cell: NotebookNode, slot: NotebookNode) -> str:
    """A plain notebook spells the given text otherwise, and marks where it ends."""
    given = END_OF_GIVEN if END_OF_GIVEN in cell.source else slot.source
    return cell.source.partition(given)[2].strip() if given else cell.source.strip()


def with_additions(sent: list[Sent], slots: list[NotebookNode]) -> list[NotebookNode]:
    """Each added cell runs before all the released cells that followed it when it was sent."""
    first_answer = next(index for index, slot in enumerate(slots) if utils.is_solution(slot))
    is_past_set_up = [item.slot is not None and item.slot >= first_answer for item in sent]
    added_before: list[list[NotebookNode]] = [[] for _ in range(len(slots) + 1)]
    next_slot = 1 + max((item.slot for item in sent if item.slot is not None), default=-1)
    for position, item in reversed(list(enumerate(sent))):
        if item.slot is not None:
            # A set-up cell that was moved down must still run ahead of the student's code.
            moved_down = item.slot < first_answer and any(is_past_set_up[:position])
            next_slot = min(next_slot, first_answer if moved_down else item.slot)
        elif not item.used:
            added_before[next_slot].insert(0, _added(item.cell, position))

    cells = []
    for index, slot in enumerate(slots):
        cells += [*added_before[index], slot]
    return cells + added_before[-1]


def _added(cell: NotebookNode, position: int) -> NotebookNode:
    if cell.cell_type == "code":
        added = new_code_cell(cell.source)
    else:
        added = new_markdown_cell(cell.source, attachments=cell.attachments)
    added.id = f"{ADDED_PREFIX}{position}"
    return added
