"""Turn a line of Markdown with simple formulas into runs of styled text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html.entities import html5
from itertools import groupby

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

MARKDOWN = MarkdownIt("commonmark", {"html": False, "typographer": True})
MARKDOWN.enable("smartquotes").use(dollarmath_plugin).use(myst_role_plugin)
NO_BREAK = "\N{NO-BREAK SPACE}"
TOKEN = re.compile(r"\\(?:text|mathrm|operatorname)\{[^{}]*\}|\\[A-Za-z]+|\\?.")
# HTML has TeX's names for the Greek letters and for these signs.
SIGNS = {"approx", "ge", "le", "ne", "pm", "times"}
OTHER_COMMANDS = {"sqrt": "√", "dots": "…", "mid": "|", "to": "→", "%": "%", ",": " "}
ACCENTS = {r"\bar": "\N{COMBINING MACRON}", r"\hat": "\N{COMBINING CIRCUMFLEX ACCENT}"}


class SlideError(Exception):
    """Something in an outline cannot be put on a slide."""


@dataclass(frozen=True)
class Run:
    text: str
    bold: bool = False
    italic: bool = False
    face: str = ""  # "code" or "maths", if it is not prose
    script: str = ""  # "_" for a subscript, "^" for a superscript


def runs(line: str) -> list[Run]:
    """The pieces of a line, with neighbours of one style joined. A link keeps its words."""
    pieces = []
    style = Run("")
    for token in MARKDOWN.parseInline(line)[0].children or []:
        if token.type in ("strong_open", "strong_close"):
            style = replace(style, bold=token.nesting > 0)
        elif token.type in ("em_open", "em_close"):
            style = replace(style, italic=token.nesting > 0)
        elif token.type == "math_inline":
            pieces += _formula(token.content, replace(style, face="maths"))
        elif token.type == "myst_role":
            raise SlideError(f"A slide cannot show the role {{{token.meta['name']}}}.")
        elif token.content:
            text = token.content.replace(" ± ", f"{NO_BREAK}±{NO_BREAK}")
            face = "code" if token.type == "code_inline" else ""
            pieces.append(replace(style, text=text, face=face))
    return [
        replace(style, text="".join(piece.text for piece in group))
        for style, group in groupby(pieces, lambda piece: replace(piece, text=""))
    ]


def _formula(source: str, style: Run) -> list[Run]:
    if source.count("{") != source.count("}"):
        raise SlideError(f"The braces in ${source}$ do not pair up.")
    return list(_group(iter(TOKEN.findall(source)), style))


def _group(tokens: Iterator[str], style: Run) -> Iterator[Run]:
    """Everything up to the closing brace."""
    for token in tokens:
        if token == "}":
            return
        yield from _atom(token, tokens, style)


def _atom(token: str, tokens: Iterator[str], style: Run) -> list[Run]:
    if token == "{":
        return list(_group(tokens, style))
    if token in ("_", "^", *ACCENTS):
        following = next((later for later in tokens if later != " "), "}")
        if following == "}":
            raise SlideError(f"Nothing follows {token} in a formula.")
        if token in ACCENTS:
            letters = _atom(following, tokens, style)
            return [replace(run, text=run.text + ACCENTS[token]) for run in letters]
        if style.script:
            raise SlideError("A slide has only one level of subscripts and superscripts.")
        return _atom(following, tokens, replace(style, script=token))
    if "{" in token[2:]:  # \text{…} and its like
        return [replace(style, text=token[token.index("{") + 1 : -1], italic=False)]
    text = _command(token[1:]) if token[0] == "\\" else token
    text = text.replace("-", "−").replace(" ", NO_BREAK)
    # As in TeX, letters lean, except for Greek capitals.
    return [replace(style, text=text, italic=text.islower() or "A" <= text <= "Z")]


def _command(name: str) -> str:
    if name in OTHER_COMMANDS:
        return OTHER_COMMANDS[name]
    sign = html5.get(f"{name};", " ")[0]
    if name in SIGNS or "GREEK" in unicodedata.name(sign, ""):
        return sign
    raise SlideError(f"A slide cannot show \\{name}. Type the sign itself, in Unicode.")
