"""nbgrader's feedback page, made self-contained and inert."""

import html
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from tools.course.export.formulas import formula
from tools.course.store.gradebook import QUIET

FORMGRADER = Path(str(files("nbgrader"))) / "server_extensions/formgrader"
TEMPLATE = Path(__file__).with_name("page.html.j2")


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


def exporter() -> HTMLExporter:
    return _Exporter(
        template_name="feedback",
        template_file=TEMPLATE.name,
        extra_template_basedirs=[str(FORMGRADER / "templates")],
        extra_template_paths=[str(TEMPLATE.parent)],
        log=QUIET,
    )
