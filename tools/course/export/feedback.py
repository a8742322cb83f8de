"""nbgrader's feedback page, made self-contained, inert and silent about the hidden checks."""

import html
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from nbgrader import utils
from nbgrader.preprocessors import ClearHiddenTests, GetGrades
from pygments.formatters import HtmlFormatter

from tools.course.cases import TOOLS_CELL, WORK_CELL
from tools.course.digests import digest
from tools.course.exercises import unlink
from tools.course.export.formulas import formula
from tools.course.export.shrink import MAX_PAGE, shrink, size
from tools.course.markdown import escape
from tools.course.marking.execute import QUIET
from tools.course.questions import grade_id, only
from tools.course.store.course import Course, Mark, write_whole
from tools.course.store.records import Record
from tools.notebooks import COLAB_CELL, read

FORMGRADER = Path(str(files("nbgrader"))) / "server_extensions/formgrader"
TEMPLATE = Path(__file__).with_name("page.html.j2")
FAILED_HIDDEN = "Your answer passed the check that you could see, but failed on other inputs."


def page_name(record: Record) -> str:
    return f"{record.assignment}/{record.key}.html"


def write_feedback(folder: Path, course: Course, *, show_hidden: bool) -> list[str]:
    """Write the pages that are missing or out of date. Returns what went wrong."""
    written, failures = course.load("feedback"), []
    exporter = _exporter()
    with course.gradebook() as book:
        for record in course.records().values():
            name, page = page_name(record), folder / page_name(record)
            marks = course.marks(book, record)
            if not (record.version and marks):
                page.unlink(missing_ok=True)
                continue
            path = course.path("autograded", record.assignment, record.key)
            shown = [(m.question.label, m.grade.score, m.remark, m.doubt) for m in marks]
            state = digest(
                path.read_bytes(),
                TEMPLATE.read_bytes(),
                str([record.student, record.case_feedback, shown, show_hidden]),
            )
            if page.exists() and written.get(name) == state:
                continue
            try:
                notebook, resources = _prepare(read(path), course, record, marks)
                if not show_hidden:
                    _hide_checks(notebook)
                text = shrink(exporter.from_notebook_node(notebook, resources)[0])
            # Whatever one student's text does to the renderer, the others get their pages.
            except Exception as error:
                page.unlink(missing_ok=True)
                failures.append(f"No feedback page for {record.student}: {error!r}")
                continue
            write_whole(page, text)
            if size(text) >= MAX_PAGE:
                failures.append(
                    f"The feedback page for {record.student} takes {size(text) // 1000} KB, "
                    "since answers and pasted pictures are never left out."
                )
            written[name] = state
    course.store("feedback", written)
    return failures


def _prepare(
    notebook: NotebookNode, course: Course, record: Record, marks: list[Mark]
) -> tuple[NotebookNode, dict[str, Any]]:
    resources = course.resources(record.assignment, record.key)
    notebook.cells = only(notebook, [mark.question.label for mark in marks])
    GetGrades(log=QUIET).preprocess(notebook, resources)
    resources["nbgrader"]["score"] = sum(mark.grade.score for mark in marks)
    resources["nbgrader"]["max_score"] = sum(mark.question.points for mark in marks)
    doubts = " ".join(mark.doubt for mark in marks if mark.doubt)
    title = f"{record.student}: {record.assignment}" + ", provisional" * bool(doubts)
    resources["nbgrader"]["notebook"] = html.escape(title)
    resources["highlighting"] = "\n".join(HtmlFormatter().get_token_style_defs(".highlight"))
    notebook.cells = [cell for cell in notebook.cells if not _is_plumbing(cell)]
    awaited = {mark.question.cell for mark in marks if mark.awaited}
    for cell in notebook.cells:
        if grade_id(cell) in awaited:
            grading = cell.metadata.nbgrader
            grading.comment = f"**Not marked yet.** {grading.get('comment') or ''}"
        elif cell.cell_type == "markdown":
            cell.source = unlink(cell.source)
    for mark in marks:
        if mark.question.case:
            (check,) = (cell for cell in notebook.cells if grade_id(cell) == mark.question.cell)
            check.cell_type, check.source = "markdown", record.case_feedback
            del check["outputs"], check["execution_count"]
    if doubts:
        notebook.cells.insert(
            0, new_markdown_cell(f"**This score is provisional.** {escape(doubts)}")
        )
    return notebook, resources


def _is_plumbing(cell: NotebookNode) -> bool:
    """A download's first two cells are not those released, so they were kept as added."""
    given = cell.id in (COLAB_CELL, TOOLS_CELL, WORK_CELL)
    return given or cell.source.startswith(("# @title Run this first", "# @title Run this too"))


def _hide_checks(notebook: NotebookNode) -> None:
    """Their source, what was printed while they ran, and tracebacks, which quote both."""
    ClearHiddenTests(log=QUIET).preprocess(notebook, {})
    for cell in notebook.cells:
        failed = utils.has_failed(cell)
        if "visible" in cell.metadata:
            failure = new_output("error", ename="Hidden check", evalue=FAILED_HIDDEN)
            cell.outputs = cell.metadata.pop("visible") + [failure] * failed
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                output.traceback = [f"{output.ename}: {output.evalue}"]


class _Renderer(IPythonRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Show a pasted picture, and only name any other."""
        pasted = self.attachments.get(url.removeprefix("attachment:"))
        if pasted or url.startswith("data:image/"):
            return super().image(text, url, title)
        return html.escape(f"[picture not included: {url}]")

    def inline_math(self, body: str) -> str:
        return formula(body, block=False)

    def block_math(self, body: str) -> str:
        return formula(body, block=True)

    def latex_environment(self, name: str, body: str) -> str:
        return formula(rf"\begin{{{name}}}{body}\end{{{name}}}", block=True)


@pass_context
def _markdown(context: Any, source: str) -> str:
    """Unlike nbconvert's own filter, this shows HTML as text."""
    renderer = _Renderer(
        escape=True,
        allow_harmful_protocols=None,
        exclude_anchor_links=True,
        attachments=context.get("cell", {}).get("attachments", {}),
    )
    return MarkdownWithMath(renderer=renderer).render(source)


class _Exporter(HTMLExporter):
    def default_filters(self) -> Iterator[tuple[str, Any]]:
        yield from super().default_filters()
        yield "markdown2html", _markdown


def _exporter() -> HTMLExporter:
    return _Exporter(
        template_name="feedback",
        template_file=TEMPLATE.name,
        extra_template_basedirs=[str(FORMGRADER / "templates")],
        extra_template_paths=[str(TEMPLATE.parent)],
        log=QUIET,
    )
