"""Take figures, tables, code and numbers from the cells of a chapter."""

import base64
import difflib
import re
from dataclasses import dataclass
from itertools import accumulate

from lxml import html
from nbformat import NotebookNode

from tools.slides.text import SlideError

# [[cell-id: some words]] stands for the number after those words in the cell's output.
QUOTED_NUMBER = re.compile(r"\[\[([\w-]+): *(.+?)\]\]")
NUMBER = r"[-−+]?\d+(?:,\d{3})*(?:\.\d+)?%?"


@dataclass(frozen=True)
class Figure:
    png: bytes
    alt: str
    caption: str
    position: int  # among the chapter's figures, from 1


def find(notebook: NotebookNode, cell_id: str, kind: str = "cell") -> NotebookNode:
    """The code cell with this id. If `kind` is "figure", it must be a captioned figure."""
    cells = _figures(notebook) if kind == "figure" else notebook.cells
    by_id = {cell.id: cell for cell in cells if cell.cell_type == "code"}
    if cell_id not in by_id:
        what = "figure" if kind == "figure" else "code cell"
        nearest = ", ".join(difflib.get_close_matches(cell_id, by_id, cutoff=0)) or "none"
        raise SlideError(f"The chapter has no {what} '{cell_id}'. The nearest are: {nearest}.")
    return by_id[cell_id]


def figure(notebook: NotebookNode, cell_id: str) -> Figure:
    cell = find(notebook, cell_id, "figure")
    caption = cell.metadata.mystnb.figure.get("caption", "")
    return Figure(
        png=base64.b64decode(_output(cell, "image/png", "picture")),
        alt=cell.metadata.mystnb.get("image", {}).get("alt", caption),
        caption=caption,
        position=_figures(notebook).index(cell) + 1,
    )


def table(notebook: NotebookNode, cell_id: str) -> list[list[str]]:
    """A DataFrame as it is displayed. A label that spans rows or columns is given once."""
    page = html.fromstring(_output(find(notebook, cell_id), "text/html", "table"))
    grid: dict[tuple[int, int], str] = {}
    for row, line in enumerate(page.iter("tr")):
        column = 0
        for entry in line:
            while (row, column) in grid:
                column += 1
            for down in range(int(entry.get("rowspan", 1))):
                for across in range(int(entry.get("colspan", 1))):
                    grid[row + down, column + across] = ""
            grid[row, column] = entry.text_content().strip()
    if not grid:
        raise SlideError(f"The cell '{cell_id}' shows no table.")
    last_row, last_column = max(grid)
    return [[grid[i, j] for j in range(last_column + 1)] for i in range(last_row + 1)]


def labelled_rows(rows: list[list[str]], labels: list[str]) -> list[list[str]]:
    """The header, and the rows whose labels start with one of `labels`, in that order."""
    if not labels:
        return rows
    spanning = list(accumulate((row[0] for row in rows), lambda above, own: own or above))
    kept = [rows[0]]
    for label in labels:
        found = [i for i in range(1, len(rows)) if spanning[i].startswith(label)]
        if not found:
            raise SlideError(f"No row of the table starts with '{label}'.")
        kept += [rows[i] for i in found]
    return kept


def code(notebook: NotebookNode, cell_id: str) -> tuple[list[str], list[str]]:
    """The lines of a cell, and the lines that it prints."""
    cell = find(notebook, cell_id)
    printed = "".join(output.get("text", "") for output in cell.outputs)
    return cell.source.splitlines(), printed.splitlines()


def quotation(notebook: NotebookNode, cell_id: str) -> list[str]:
    """The paragraphs of the block quotation in a cell's Markdown output."""
    markdown = _output(find(notebook, cell_id), "text/markdown", "quotation")
    quoted = "\n".join(re.findall(r"^> ?(.*)", markdown, re.MULTILINE))
    if not quoted:
        raise SlideError(f"The cell '{cell_id}' shows no quotation.")
    return [" ".join(paragraph.split()) for paragraph in quoted.split("\n\n")]


def with_numbers(notebook: NotebookNode, line: str) -> str:
    """Fill in each quoted number, with its Monte Carlo error if it has one."""

    def number(match: re.Match[str]) -> str:
        cell_id, words = match.groups()
        text = " ".join(_text(find(notebook, cell_id)).replace("**", "").split())
        found = re.findall(rf"{re.escape(words.strip())} ?({NUMBER}(?: ± {NUMBER})?)", text)
        if len(found) != 1:
            raise SlideError(
                f"'{words}' must come just before a number once in the output of '{cell_id}', "
                f"and does so {len(found)} times. The output is: {text}"
            )
        return found[0].replace("-", "−")

    return QUOTED_NUMBER.sub(number, line)


def _figures(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if "figure" in cell.metadata.get("mystnb", {})]


def _output(cell: NotebookNode, mime_type: str, what: str) -> str:
    for output in cell.outputs:
        if mime_type in output.get("data", {}):
            return output.data[mime_type]
    raise SlideError(f"The cell '{cell.id}' shows no {what}.")


def _text(cell: NotebookNode) -> str:
    return "\n".join(
        output.data.get("text/markdown", output.data.get("text/plain", ""))
        if "data" in output
        else output.get("text", "").rstrip()
        for output in cell.outputs
    )
