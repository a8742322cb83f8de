"""Write the nodes of a resolved page as Markdown that any notebook viewer can show."""

import base64
import html
import mimetypes
import re
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.environment import BuildEnvironment

# Brackets are left alone, since MathJax takes \[ for the start of a formula.
SPECIAL = re.compile(r"[\\`*$~]|(?<![^\W_])_|_(?![^\W_])")
# What would make a paragraph a heading, a list or a quotation.
FALSE_START = re.compile(r"^(\d+(?=[.)] )|(?=#+ |[-+] |>))")
SCRIPT = re.compile(r"<script\b.*?</script>", re.DOTALL)
UNSEEN = {"comment", "index", "substitution_definition", "tabular_col_spec"}
MARKS = {
    "emphasis": ("*", "*"),
    "footnote_reference": ("<sup>", "</sup>"),
    "literal_emphasis": ("*", "*"),
    "literal_strong": ("**", "**"),
    "subscript": ("<sub>", "</sub>"),
    "superscript": ("<sup>", "</sup>"),
    "title_reference": ("*", "*"),
}
RULES = {"text-center": ":-:", "text-right": "--:", "text-left": ":--"}


def escape(text: str) -> str:
    text = re.sub(r"&(?=#?\w+;)", "&amp;", text.replace("\n", " "))
    text = re.sub(r"<(?=\S)", "&lt;", SPECIAL.sub(r"\\\g<0>", text))
    # MathJax pairs no dollar signs across elements.
    return text.replace("](", "]&#40;").replace(r"\$", r"<span>\$</span>")


def folded(summary: str, body: str) -> str:
    return f"<details>\n<summary>{html.escape(summary)}</summary>\n\n{body}\n\n</details>"


def _quoted(*blocks: str) -> str:
    lines = "\n\n".join(filter(None, blocks)).split("\n")
    return "\n".join(f"> {line}".rstrip() for line in lines)


def _one_line(tex: str) -> str:
    """Viewers cut out a formula first, and would take a quotation's > for part of it."""
    return " ".join(re.sub(r"(?<!\\)%.*", "", tex).split())


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


class Writer:
    """Each method named `_block_x` or `_inline_x` writes the nodes of class `x`.

    Any other node, such as a card or a tab, loses its layout and keeps its contents.
    """

    def __init__(
        self, env: BuildEnvironment, page: str, address: Callable[[nodes.Element], str]
    ) -> None:
        self.env = env
        self.page = page
        self.address = address

    def blocks(self, children: Iterable[nodes.Node]) -> str:
        return "\n\n".join(filter(None, map(self.block, children)))

    def block(self, node: nodes.Node) -> str:
        kind = type(node).__name__
        if kind in UNSEEN:
            return ""
        if method := getattr(self, f"_block_{kind}", None):
            return method(node)
        if isinstance(node, nodes.Admonition):
            return self._box(node)
        if isinstance(node, nodes.Text | nodes.Inline):
            return self.inline(node)
        # Sphinx wraps a table of contents, which is a list, in a paragraph.
        if isinstance(node, nodes.TextElement) and not node.get("toctree"):
            return FALSE_START.sub(r"\1\\", self.phrase(node).strip(), count=1)
        return self.blocks(node.children)

    def phrase(self, node: nodes.Element) -> str:
        return "".join(map(self.inline, node.children))

    def inline(self, node: nodes.Node) -> str:
        kind = type(node).__name__
        if isinstance(node, nodes.Text):
            return escape(node.astext())
        if kind in UNSEEN:
            return ""
        if kind in MARKS:
            return self.phrase(node).join(MARKS[kind])
        if method := getattr(self, f"_inline_{kind}", None):
            return method(node)
        if isinstance(node, nodes.reference | addnodes.download_reference):
            return self._link(node)
        return self.phrase(node)

    def number(self, node: nodes.Element, kind: str) -> str:
        numbers = self.env.toc_fignumbers.get(self.page, {}).get(kind, {})
        return ".".join(map(str, numbers.get(next(iter(node["ids"]), ""), ())))

    def caption(self, node: nodes.Element, kind: str, words: nodes.Element) -> str:
        number = self.number(node, kind)
        label = f"**{self.env.config.numfig_format[kind] % number}** " if number else ""
        return label + self.phrase(words)

    def _link(self, node: nodes.Element) -> str:
        words = self.phrase(node)
        # A definition list or a table of contents may hold a link around a link.
        address = "" if node.next_node(nodes.reference) else self.address(node)
        return f"[{words}]({address})" if address else words

    def _inline_literal(self, node: nodes.Element) -> str:
        if node.next_node(nodes.reference):
            return self.phrase(node)
        text = node.astext().replace("\n", " ")
        fence = _fence(text, 1)
        return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"

    def _inline_strong(self, node: nodes.Element) -> str:
        # Unless it is code, a parameter such as `**specs` looks like markup that has failed.
        is_starred = node.astext().startswith("*")
        words = self._inline_literal(node) if is_starred else self.phrase(node)
        return f"**{words}**"

    def _inline_math(self, node: nodes.Element) -> str:
        tex = _one_line(node.astext())
        # In a table, a bar would end the column.
        return "$" + tex.replace(r"\|", r"\Vert{}").replace("|", r"\vert{}") + "$"

    def _inline_raw(self, node: nodes.Element) -> str:
        # No viewer runs a script in a Markdown cell, and some would print it.
        return SCRIPT.sub("", node.astext()).strip() if "html" in node["format"] else ""

    _block_raw = _inline_raw

    def _inline_classifier(self, node: nodes.Element) -> str:
        return f" : {self.phrase(node)}"

    def _inline_image(self, node: nodes.Element) -> str:
        address = node["uri"]
        file = Path(self.env.srcdir, node["uri"])
        if "?" not in node["candidates"]:  # Sphinx's mark for a picture on another site
            kind, _ = mimetypes.guess_type(file)
            address = f"data:{kind};base64,{base64.b64encode(file.read_bytes()).decode()}"
        return f"![{escape(node.get('alt', ''))}]({address})"

    def _block_caption(self, node: nodes.Element) -> str:
        return self.caption(node.parent, "figure", node)

    def _block_footnote(self, node: nodes.Element) -> str:
        label, *text = node.children
        return f"<sup>{label.astext()}</sup> {self.blocks(text)}"

    def _block_title(self, node: nodes.Element) -> str:
        depth = 0
        section = node.parent
        while isinstance(section, nodes.section):
            depth += 1
            section = section.parent
        if depth == 0:
            return self._block_rubric(node)
        number = self.env.toc_secnumbers.get(self.page, {}).get("") if depth == 1 else None
        label = "".join(f"{part}." for part in number or ())
        return " ".join(filter(None, ["#" * depth, label, self.phrase(node)]))

    def _block_rubric(self, node: nodes.Element) -> str:
        return f"**{self.phrase(node).replace('**', '').strip()}**"

    _block_field_name = _block_rubric

    def _block_transition(self, node: nodes.Element) -> str:
        return "---"

    def _block_math_block(self, node: nodes.Element) -> str:
        tex = _one_line(node.astext())
        if node.get("number"):
            tex += rf" \tag{{{self.number(node, 'displaymath') or node['number']}}}"
        return f"$${tex}$$"

    def _block_literal_block(self, node: nodes.Element) -> str:
        fence = _fence(node.astext(), 3)
        language = node.get("language", "python").replace("default", "python")
        return f"{fence}{language}\n{node.astext().rstrip()}\n{fence}"

    _block_doctest_block = _block_literal_block

    def _block_desc_signature(self, node: nodes.Element) -> str:
        return f"```python\n{node.astext().strip()}\n```"

    def _block_block_quote(self, node: nodes.Element) -> str:
        return _quoted(self.blocks(node.children))

    def _block_bullet_list(self, node: nodes.Element) -> str:
        items = []
        for number, item in enumerate(node.children, start=node.get("start", 1)):
            marker = "- " if isinstance(node, nodes.bullet_list) else f"{number}. "
            text = textwrap.indent(self.block(item), " " * len(marker))
            items.append(marker + text.lstrip())
        return ("\n\n" if any("\n" in item for item in items) else "\n").join(items)

    _block_enumerated_list = _block_bullet_list

    def _block_definition_list_item(self, node: nodes.Element) -> str:
        *names, definition = node.children
        head = "".join(
            f", {self._block_rubric(name)}"
            if isinstance(name, nodes.term)
            else self.inline(name)
            for name in names
        )
        return f"{head.removeprefix(', ')}\n\n{self.block(definition)}".strip()

    def _block_table(self, node: nodes.Element) -> str:
        def line(entries: Iterable[str]) -> str:
            return f"| {' | '.join(entries)} |"

        def text(entry: nodes.Element) -> str:
            return self.blocks(entry.children).replace("|", r"\|").replace("\n\n", "<br>")

        rows = list(node.findall(nodes.row))
        lines = [line(map(text, row.children)) for row in rows]
        if not node.next_node(nodes.thead):
            lines.insert(0, line("" for _ in rows[0].children))
        aligned = (next(iter(entry["classes"][-1:]), "") for entry in rows[-1].children)
        lines.insert(1, line(RULES.get(name, "---") for name in aligned))
        if isinstance(node[0], nodes.title):
            lines.insert(0, self.caption(node, "table", node[0]) + "\n")
        return "\n".join(lines)

    def _block_dropdown_main(self, node: nodes.Element) -> str:
        title, body = node.children
        words = title.next_node(lambda part: "sd-summary-text" in _classes(part))
        return folded(words.astext(), self.block(body))

    def _block_citation(self, node: nodes.Element) -> str:
        return self.blocks(part for part in node.children if not isinstance(part, nodes.label))

    def _block_proof_node(self, node: nodes.Element) -> str:
        body = self.blocks(node[0].children).removeprefix("Proof.").lstrip(" ")
        return _quoted(f"*Proof.* {body}")

    def _box(self, node: nodes.Element) -> str:
        """An admonition or a theorem."""
        if not isinstance(node[0], nodes.title):
            return _quoted(f"**{type(node).__name__.title()}**", self.blocks(node.children))
        title = self.phrase(node[0])
        if "realtype" in node:
            title = (
                f"{node['realtype'].title()} {self.number(node, node['countertype'])} {title}"
            )
        return _quoted(f"**{' '.join(title.split())}**", self.blocks(node.children[1:]))


def _classes(node: nodes.Node) -> list[str]:
    return node["classes"] if isinstance(node, nodes.Element) else []
