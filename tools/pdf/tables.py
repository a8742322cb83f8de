"""A Sphinx extension that typesets data frames as tables, and fits tables to the page."""

import re
import textwrap
from typing import Any

import numpy as np
from bs4 import BeautifulSoup, Tag
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.texescape import escape

# In points. The letter is one of code, or a wide one of prose.
PAGE_WIDTH = 444
LETTER = 5.5
PADDING = 13
# In characters.
HEADING_WIDTH = 14
CELL_WIDTH = 36


def grid(rows: list[Tag]) -> list[list[tuple[Tag | None, int]]]:
    """Each row's cells and their widths in columns, with None under a cell that spans rows."""
    covered: set[tuple[int, int]] = set()
    lines = []
    for i, row in enumerate(rows):
        line = []
        column = 0
        for cell in row.find_all(["th", "td"]):
            while (i, column) in covered:
                line.append((None, 1))
                column += 1
            covered |= {(i + down, column) for down in range(1, int(cell.get("rowspan", 1)))}
            line.append((cell, int(cell.get("colspan", 1))))
            column += line[-1][1]
        lines.append(line)
    return lines


def typeset(cell: Tag | None, columns: int, *, heading: bool, label: bool) -> str:
    text = cell.get_text().strip() if cell else ""
    width = HEADING_WIDTH * columns if heading else CELL_WIDTH
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    if label:
        align = "l"
    elif columns > 1:
        align = "c"
    else:
        align = "r"
    # The braces keep a leading [ or * from being read as an argument of \\.
    stack = r"\\".join(f"{{{escape(line, 'xelatex')}}}" for line in lines)
    box = rf"\stacked{{{'b' if heading else 't'}}}{{{align}}}{{{stack}}}"
    return rf"\multicolumn{{{columns}}}{{{align}}}{{{box}}}"


def frame_to_latex(table: Tag) -> str:
    head = grid(table.select("thead tr"))
    body = grid(table.select("tbody tr"))
    labels = len(table.select("tbody tr:first-child th"))

    def block(lines: list[list[tuple[Tag | None, int]]], *, heading: bool) -> str:
        return "".join(
            " & ".join(
                typeset(cell, columns, heading=heading, label=i < labels)
                for i, (cell, columns) in enumerate(line)
            )
            + "\\\\\n"
            for line in lines
        )

    count = sum(columns for _, columns in (head or body)[0])
    return (
        rf"\dataframe{{{count}}}{{{block(head, heading=True)}}}{{{block(body, heading=False)}}}"
    )


def text_widths(cell: nodes.entry) -> tuple[float, float]:
    """Roughly the width of a cell's longest word, and of all of it on one line."""
    longest = 0.0
    whole = 0.0
    for text in cell.findall(nodes.Text):
        # A formula is much shorter than its source.
        letter = LETTER * (0.3 if isinstance(text.parent, nodes.math) else 1)
        words = re.findall(r"[^\s.]+\.?", text)  # Sphinx may break code after a dot
        longest = max([longest, *(letter * len(word) for word in words)])
        whole += letter * len(text)
    return longest + PADDING, whole + PADDING


class Tables(SphinxPostTransform):
    default_priority = 3  # before MyST-NB chooses among an output's formats
    formats = ("latex",)

    def run(self, **_: Any) -> None:
        for output in list(self.document.findall(nodes.container)):
            if output.get("mime_type") == "text/html":
                self.offer_latex(output)
        for table in self.document.findall(nodes.table):
            self.fit(table)

    def offer_latex(self, output: nodes.container) -> None:
        """Typeset HTML that holds data frames, with its words. A picture takes precedence."""
        page = BeautifulSoup(output.astext(), "html.parser")
        if not page.select("table.dataframe"):
            return
        output["mime_type"] = "text/latex"
        output.clear()
        for tag in page.select("table.dataframe, p, li:not(:has(p))"):
            if tag.name == "table":
                output += nodes.raw("", frame_to_latex(tag), format="latex")
            else:
                bullet = "• " if tag.name == "li" else ""
                output += nodes.paragraph("", bullet + tag.get_text())

    def fit(self, table: nodes.table) -> None:
        """Share the width among the columns of a wide table, and let a long one break."""
        rows = [[text_widths(cell) for cell in row] for row in table.findall(nodes.row)]
        least, most = np.max(rows, axis=0).T
        if most.sum() > PAGE_WIDTH:
            # Every column holds its longest word. The rest goes to those that must wrap.
            wanted = (most - least + 1) ** 0.7
            widths = least + max(PAGE_WIDTH - least.sum(), 0) * wanted / wanted.sum()
            table["classes"] = ["colwidths-given"]
            for spec, width in zip(table.findall(nodes.colspec), widths, strict=True):
                spec["colwidth"] = round(width)
        if len(rows) > 10 or np.sum(rows, axis=(0, 1))[1] > 12 * PAGE_WIDTH:
            table["classes"].append("longtable")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_post_transform(Tables)
    return {"parallel_read_safe": True}
