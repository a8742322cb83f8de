"""A question's Markdown as HTML. Any HTML in it stays text."""

import html
import re
from collections.abc import Callable
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tools.course.export.formulas import TexError, mathml
from tools.course.quiz import QuizError


class Renderer:
    def __init__(self, mathematics: Callable[[str, bool], str]) -> None:
        def rule(_: Any, tokens: Any, index: int, *__: Any) -> str:
            token = tokens[index]
            drawn = mathematics(" ".join(token.content.split()), token.type != "math_inline")
            return f"<p>{drawn}</p>\n" if token.block else drawn

        # A picture would be a second file, which no export carries.
        self.parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
        self.parser.enable("smartquotes").disable("image")
        self.parser.use(dollarmath_plugin, allow_labels=False, double_inline=True)
        for kind in ("math_inline", "math_inline_double", "math_block"):
            self.parser.add_render_rule(kind, rule)

    def block(self, text: str) -> Markup:
        return Markup(self.parser.render(text).strip())

    def line(self, text: str) -> Markup:
        return Markup(self.parser.renderInline(" ".join(text.split())))


def _mathml(tex: str, display: bool) -> str:
    try:
        return mathml(tex, block=display)
    except TexError:
        raise QuizError(f"the mathematics ${tex}$ cannot be drawn.") from None


def _tex(tex: str, display: bool) -> str:
    escaped = html.escape(tex, quote=False)
    return rf"\(\displaystyle {escaped}\)" if display else rf"\({escaped}\)"


# A browser draws MathML by itself. Moodle and Canvas both hand \(...\) to MathJax.
FOR_BROWSERS = Renderer(_mathml)
FOR_PLATFORMS = Renderer(_tex)


def check(text: str) -> None:
    """Raise `QuizError` if the text would not come out as its author meant."""
    if len(re.findall(r"(?<!\\)\$", re.sub(r"`[^`]*`", "", text))) % 2:
        raise QuizError(r"a $ has no partner. For a dollar sign, write \$.")
    FOR_BROWSERS.block(text)
