"""A page for each student and chapter, which is silent about the hidden checks."""

import html
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from nbgrader import utils
from nbgrader.preprocessors import GetGrades
from pygments.formatters import HtmlFormatter

from tools.course.cases import TOOLS_CELL, WORK_CELL
from tools.course.cases.bank import Bank
from tools.course.check_text import visible_part
from tools.course.digests import digest
from tools.course.exercises import unlink
from tools.course.export import english
from tools.course.export.case_feedback import case_feedback
from tools.course.export.page import TEMPLATE, exporter
from tools.course.export.rows import page_name
from tools.course.export.shrink import MAX_PAGE, shrink, size
from tools.course.markdown import escape
from tools.course.questions import grade_id, is_check, only
from tools.course.store import gradebook
from tools.course.store.course import Course
from tools.course.store.marked_notebook import limit_passed
from tools.course.store.marks import Graded
from tools.notebooks import COLAB_CELL, read
from tools.writing import write_whole

FAILED_HIDDEN = "Your answer passed the check that you could see, but failed on other inputs."
CREDITED = "This check has since been corrected, and your answer passes it."


def write_pages(
    course: Course, graded: list[Graded], banks: dict[str, Bank], *, show_hidden: bool
) -> list[str]:
    """Write the pages that are missing or out of date. Returns what went wrong."""
    written = course.load("feedback")
    failures = []
    renderer = exporter()
    for each in graded:
        record = each.record
        name = page_name(record)
        page = course.root.parent / name
        if not (record.version and each.counted):
            page.unlink(missing_ok=True)
            continue
        case = case_feedback(each.case, banks[record.assignment]) if each.case else ""
        state = _state(course, each, case, show_hidden)
        if page.exists() and written.get(name) == state:
            continue
        try:
            notebook, resources = _prepare(course, each, case, show_hidden)
            text = shrink(renderer.from_notebook_node(notebook, resources)[0])
        # Whatever one student's text does to the renderer, the others get their pages.
        except Exception as error:
            page.unlink(missing_ok=True)
            failures.append(f"No feedback page for {record.sender.name}: {error!r}")
            continue
        write_whole(page, text)
        written[name] = state
        if size(text) >= MAX_PAGE:
            failures.append(
                f"The feedback page for {record.sender.name} takes {size(text) // 1000} KB, "
                "since answers and pasted pictures are never left out."
            )
    course.store("feedback", written)
    return failures


def _state(course: Course, graded: Graded, case: str, show_hidden: bool) -> str:
    """A fingerprint of all that a page is made from."""
    record = graded.record
    notebook = course.path("autograded", record.assignment, record.key).read_bytes()
    marks = [(m.question.label, float(m.score), m.comment, m.doubt) for m in graded.counted]
    rest = [record.sender.name, record.credited, case, marks, show_hidden]
    return digest(notebook, TEMPLATE.read_bytes(), str(rest))


def _prepare(
    course: Course, graded: Graded, case: str, show_hidden: bool
) -> tuple[NotebookNode, dict[str, Any]]:
    """The notebook and nbgrader's resources, as its template takes them."""
    record = graded.record
    marks = graded.counted
    notebook = read(course.path("autograded", record.assignment, record.key))
    cells = only(notebook, [mark.question.label for mark in marks])
    notebook.cells = [cell for cell in cells if not _is_plumbing(cell)]
    resources = gradebook.resources(course, record)
    GetGrades(log=gradebook.QUIET).preprocess(notebook, resources)

    awaited = {mark.question.cell for mark in marks if mark.awaited}
    cases = {mark.question.cell for mark in marks if mark.question.case}
    for cell in notebook.cells:
        if grade_id(cell) in awaited:
            grading = cell.metadata.nbgrader
            grading.comment = f"**Not marked yet.** {grading.get('comment') or ''}"
        elif grade_id(cell) in cases:
            _replace_by_prose(cell, case)
        elif grade_id(cell) in record.credited:
            _replace_by_prose(cell, CREDITED)
        elif cell.cell_type == "markdown":
            cell.source = unlink(cell.source)
        else:
            _word_limit(cell)
            if not show_hidden:
                _hide_checks(cell)

    title = f"{record.sender.name}: {record.assignment}"
    if doubts := [english.for_student(mark.doubt) for mark in marks if mark.doubt]:
        title += ", provisional"
        warning = f"**This score is provisional.** {escape(' '.join(doubts))}"
        notebook.cells.insert(0, new_markdown_cell(warning))
    resources["nbgrader"]["notebook"] = html.escape(title)
    resources["nbgrader"]["score"] = float(sum(mark.score for mark in marks))
    resources["nbgrader"]["max_score"] = sum(mark.question.points for mark in marks)
    resources["highlighting"] = "\n".join(HtmlFormatter().get_token_style_defs(".highlight"))
    return notebook, resources


def _is_plumbing(cell: NotebookNode) -> bool:
    """A download's first two cells are not those released, so they were kept as added."""
    given = cell.id in (COLAB_CELL, TOOLS_CELL, WORK_CELL)
    return given or cell.source.startswith(("# @title Run this first", "# @title Run this too"))


def _replace_by_prose(cell: NotebookNode, text: str) -> None:
    cell.cell_type = "markdown"
    cell.source = text
    del cell["outputs"]
    del cell["execution_count"]


def _word_limit(cell: NotebookNode) -> None:
    if note := limit_passed(cell):
        error = cell.outputs[-1]
        error.evalue = english.sentence(note)
        error.traceback = [error.evalue]


def _hide_checks(cell: NotebookNode) -> None:
    """Their source, what was printed while they ran, and tracebacks, which quote both."""
    if is_check(cell):
        cell.source = visible_part(cell.source)
    if "visible" in cell.metadata:
        failed = utils.has_failed(cell)
        cell.outputs = cell.metadata.pop("visible")
        if failed:
            cell.outputs.append(new_output("error", ename="Hidden check", evalue=FAILED_HIDDEN))
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            output.traceback = [f"{output.ename}: {output.evalue}"]
