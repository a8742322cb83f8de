"""Reasons to look at a failed check before it costs its marks.

Each rule takes the position of the check, and returns the position of the cell to blame.
"""

from collections.abc import Collection

from nbformat import NotebookNode
from nbgrader import utils

from tools.course.marking.dependencies import names, needed
from tools.course.marking.execute import Step
from tools.course.marking.marker import Marked
from tools.course.notes import Kind, Note
from tools.course.questions import grade_id, is_added, is_check, labels_by_cell


def queries(marked: Marked, passed_at_home: Collection[str]) -> dict[str, Note]:
    """By question. `passed_at_home` are those whose check was saved with a pass."""
    labels = labels_by_cell(marked.notebook)
    found = {}
    for position in marked.failures:
        cell = marked.notebook.cells[position]
        if not is_check(cell):
            continue
        label = labels[grade_id(cell)]
        verdicts = (rule(marked, position) for rule in RULES)
        blamed = next((verdict for verdict in verdicts if verdict is not None), None)
        if blamed is not None:
            found[label] = Note(Kind.HINDERED, question=label, cause=marked.cause(blamed))
        elif label in passed_at_home and marked.outcomes[Step(position)].failure:
            found[label] = Note(
                Kind.PASSED_AT_HOME, question=label, cause=marked.cause(position)
            )
    return found


def _the_check_was_hindered(marked: Marked, check: int) -> int | None:
    return check if marked.failures[check].hindered else None


def _a_cell_that_it_needs_was_hindered(marked: Marked, check: int) -> int | None:
    cells = marked.notebook.cells
    sources = [_student_code(cell) for cell in cells[:check]]
    for position in needed(sources, names(cells[check].source).used):
        if position in marked.failures and marked.failures[position].hindered:
            return position
    return None


def _a_cell_stopped_short_of_a_name(marked: Marked, check: int) -> int | None:
    """Not for a syntax error, which is one on any machine."""
    if not marked.failures[check].raised("NameError"):
        return None
    stopped = [
        position
        for position, outcome in marked.failures.items()
        if position < check
        and not is_check(marked.notebook.cells[position])
        and not outcome.raised("SyntaxError")
    ]
    return max(stopped, default=None)


def _a_name_is_defined_too_late(marked: Marked, check: int) -> int | None:
    """The student may have run their cells in another order, or used a check's variable."""
    outcome = marked.failures[check]
    if not outcome.raised("NameError"):
        return None
    for cell in marked.notebook.cells[check:]:
        defined = names(cell.source).assigned | names(cell.source).imported
        if cell.cell_type == "code" and outcome.failure.missing in defined:
            return check
    return None


def _student_code(cell: NotebookNode) -> str:
    is_own = is_added(cell) or utils.is_solution(cell)
    return cell.source if is_own and cell.cell_type == "code" else ""


RULES = [
    _the_check_was_hindered,
    _a_cell_that_it_needs_was_hindered,
    _a_cell_stopped_short_of_a_name,
    _a_name_is_defined_too_late,
]
