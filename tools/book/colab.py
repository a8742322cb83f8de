"""The first code cell of each notebook, which installs `foldwise`. Run by `make colab`.

Colab opens a committed notebook without the rest of the repository, so the cell itself must
name the site and the repository. This command writes them into the chapters and solutions,
and the exercises and the plain notebooks take them from there.
"""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.book import repository, wheel
from tools.notebooks import CHAPTERS, COLAB_CELL, SOLUTIONS, code_cells, read, write

INSTALL = Path(__file__).parent / "plain" / "cells" / "install.py"


@dataclass(frozen=True)
class Sources:
    """Where the package can be had. Any of them may be unknown."""

    site: str = ""
    url: str = ""
    branch: str = ""


def cell(sources: Sources) -> NotebookNode:
    """The cell, as if it had been run where `foldwise` is installed."""
    git = f"git+{sources.url}@{sources.branch}" if sources.url else ""
    code = INSTALL.read_text("utf-8").rstrip()
    for name, value in {"SITE": sources.site, "REPOSITORY": git, "WHEEL": wheel.name()}.items():
        code = code.replace(f'{name} = ""', f"{name} = {json.dumps(value)}", 1)
    metadata = {"cellView": "form", "jupyter": {"source_hidden": True}, "tags": ["remove-cell"]}
    return nbformat.v4.new_code_cell(code, id=COLAB_CELL, metadata=metadata, execution_count=1)


def update(path: Path, sources: Sources) -> None:
    """Put the cell after the title, and record what it was made from."""
    notebook = read(path)
    notebook.cells = [cell for cell in notebook.cells if cell.id != COLAB_CELL]
    first = cell(sources)
    first.metadata.sources = asdict(sources)
    notebook.cells.insert(1 if notebook.cells[0].cell_type == "markdown" else 0, first)
    renumber(notebook)
    write(notebook, path)


def update_as_recorded(paths: Iterable[Path]) -> None:
    """Give today's cell, with the addresses that the chapters hold, to those that lack it."""
    sources = recorded()
    wanted = cell(sources).source
    for path in paths:
        if [each.source for each in read(path).cells if each.id == COLAB_CELL] != [wanted]:
            update(path, sources)


def recorded() -> Sources:
    """What this command last wrote, which is the same in every clone."""
    cells = (cell for path in CHAPTERS for cell in read(path).cells if cell.id == COLAB_CELL)
    return next((Sources(**cell.metadata.get("sources", {})) for cell in cells), Sources())


def renumber(notebook: NotebookNode) -> None:
    for count, cell in enumerate(code_cells(notebook), start=1):
        for item in [cell, *cell.outputs]:
            # A cell that was never run must not come to look as if it had been.
            if item.get("execution_count"):
                item.execution_count = count


def main() -> None:
    url = repository.url()
    sources = Sources(
        site=repository.site(url), url=url, branch=repository.branch() if url else ""
    )
    for path in CHAPTERS + SOLUTIONS:
        update(path, sources)
    if sources.site:
        print(f"On Colab the notebooks now install the wheel that {sources.site} carries.")
    if url:
        print(f"Without a wheel they install {url}, at {sources.branch}.")
    else:
        print("There is no public git remote, and BOOK_REPO_URL is not set.")
    if not (url or sources.site):
        print("On Colab the committed notebooks will stop, and ask for the wheel.")


if __name__ == "__main__":
    main()
