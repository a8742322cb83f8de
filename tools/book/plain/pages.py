"""Cut the resolved pages into the cells of their notebooks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from sphinx import addnodes
from sphinx.application import Sphinx

from tools.notebooks import read

# The pages that have a plain notebook: the notebooks, and the pages for looking things up.
PAGES = [
    "*.ipynb",
    "book/bibliography.md",
    "book/exercises.md",
    "book/foldwise.md",
    "book/glossary.md",
    "book/notation.md",
    "book/reference*",
]
MARK = "plain-cell "
ENTRIES = (nodes.definition_list_item, nodes.citation, addnodes.desc)


def mark_cells(app: Sphinx, docname: str, source: list[str]) -> None:
    """Begin each Markdown cell with a comment, since MyST-NB keeps no trace of their bounds."""
    if app.builder.format != "html" or not _is_notebook(app, docname):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = f"% {MARK}{cell.id}\n\n{cell.source}"
    source[0] = nbformat.writes(notebook)


def unmarked(source: str) -> str:
    return re.sub(rf"\A% {MARK}.*\n\n", "", source)


@dataclass(frozen=True)
class Page:
    name: str
    notebook: NotebookNode
    """As Sphinx parsed it. A Markdown page is given an empty cell for each of its parts."""
    parts: dict[str, list[nodes.Element]]
    """What became of each cell, by its id."""
    anchors: dict[str, str]
    """The id of the cell that holds each target of a link."""


def has_notebook(app: Sphinx, name: str) -> bool:
    source = Path(app.env.doc2path(name, False)).as_posix()
    return name in app.env.found_docs and any(fnmatch(source, pattern) for pattern in PAGES)


def load(app: Sphinx) -> dict[str, Page]:
    names = (name for name in sorted(app.env.found_docs) if has_notebook(app, name))
    return {name: _load(app, name) for name in names}


def _load(app: Sphinx, name: str) -> Page:
    blocks = list(_blocks(app.env.get_and_resolve_doctree(name, app.builder)))
    parts: dict[str, list[nodes.Element]] = {}
    if _is_notebook(app, name):
        notebook = read(Path(app.env.mystnb_config.output_folder, f"{name}.ipynb"))
        current = notebook.cells[0].id
        for block in blocks:
            if isinstance(block, nodes.comment) and block.astext().strip().startswith(MARK):
                current = block.astext().split()[1]
            elif block.get("nb_element") == "cell_code":
                parts[notebook.cells[block["cell_index"]].id] = [block]
            else:
                parts.setdefault(current, []).append(block)
    else:
        current = "top"
        after_entry = False
        for block in blocks:
            if after_entry or isinstance(block, (nodes.title, *ENTRIES)):
                current = _new_id(block, parts)
            parts.setdefault(current, []).append(block)
            after_entry = isinstance(block, ENTRIES)
        notebook = new_notebook(cells=[new_markdown_cell(id=key) for key in parts])
    anchors = {key: cell for cell, found in parts.items() for key in _anchors(found)}
    return Page(name=name, notebook=notebook, parts=parts, anchors=anchors)


def _is_notebook(app: Sphinx, name: str) -> bool:
    return Path(app.env.doc2path(name)).suffix == ".ipynb"


def _blocks(parent: nodes.Element) -> Iterator[nodes.Element]:
    """The page's blocks in order. Each term and each cited work is one, for links to find."""
    for node in parent.children:
        lists = "glossary" in node["classes"] or node.next_node(nodes.citation)
        if lists or isinstance(node, nodes.section | addnodes.glossary):
            yield from _blocks(node)
        elif not isinstance(node, addnodes.index):
            yield node


def _anchors(blocks: list[nodes.Element]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, nodes.title):
            yield from block.parent["ids"]
        for node in block.findall(nodes.Element):
            yield from node["ids"]


def _new_id(block: nodes.Element, taken: dict[str, list[nodes.Element]]) -> str:
    stem = re.sub(r"[^A-Za-z0-9_-]", "-", next(_anchors([block]), "text"))[:58]
    return f"{stem}-{len(taken)}" if stem in taken else stem
