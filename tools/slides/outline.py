"""Read an outline from slides/, whose README describes the format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from tools import notebooks
from tools.slides import cells
from tools.slides.text import SlideError

BOOK = notebooks.ROOT / "book"
STARTS = {"#": "cover", "chapter:": "chapter", "##": "point", "??": "question"}
FROM_CELLS = ("figure", "table", "code", "quote")
KEYWORDS = ("chapter", *FROM_CELLS, "formula", "notes")


@dataclass
class Slide:
    kind: str
    title: str
    place: str  # the file and line, for error messages
    chapter: Path | None
    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What is shown beside the lines. Its content is typed lines, or else a cell's id, which
    # for a table may be followed by the labels of the rows to keep.
    exhibit: str = ""
    content: list[str] = field(default_factory=list)


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Put the place in front of any `SlideError`."""
    try:
        yield
    except SlideError as error:
        raise SlideError(f"{place}: {error}") from None


def read(path: Path) -> list[Slide]:
    """The slides of an outline, after checking that the cells that they name exist."""
    slides: list[Slide] = []
    chapter = None
    notebook = None
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), start=1):
        if not (line := line.strip()):
            continue
        place = f"{path.parent.name}/{path.name}, line {number}"
        mark, _, rest = line.partition(" ")
        with blaming(place):
            is_title = mark == "#"
            is_first = not slides
            if is_title != is_first:
                raise SlideError("An outline has one '# Title' line, and it comes first.")
            if mark.lower() == "chapter:":
                chapter = BOOK / f"{rest.strip().removesuffix('.ipynb')}.ipynb"
                if not chapter.is_file():
                    raise SlideError(f"There is no chapter book/{chapter.name}.")
                notebook = notebooks.read(chapter)
                rest = _title(notebook) or chapter.stem
            if mark.lower() in STARTS:
                kind = STARTS[mark.lower()]
                slides.append(
                    Slide(kind=kind, title=rest.strip(), place=place, chapter=chapter)
                )
            else:
                _add_line(slides[-1], line, notebook)
            for cell_id, _ in cells.QUOTED_NUMBER.findall(line):
                _check_cell_exists(notebook, cell_id, "number")
    if not slides:
        raise SlideError(f"{path.parent.name}/{path.name} is empty.")
    return slides


def _title(notebook: NotebookNode) -> str:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", prose, re.MULTILINE)
    return heading[1] if heading else ""


def _add_line(slide: Slide, line: str, notebook: NotebookNode | None) -> None:
    word, colon, rest = line.partition(":")
    word = word.strip()
    rest = rest.strip()
    keyword = word.lower() if colon else ""
    if line.startswith("|"):
        if line.strip("|-: "):  # Markdown's rule under the header says nothing.
            _add_exhibit(slide, "grid", line)
    elif keyword == "notes":
        slide.notes.append(rest)
    elif keyword == "formula":
        _add_exhibit(slide, keyword, rest)
    elif keyword in FROM_CELLS:
        cell_id, *labels = map(str.strip, rest.split("|")) if keyword == "table" else [rest]
        _check_cell_exists(notebook, cell_id, keyword)
        _add_exhibit(slide, keyword, cell_id)
        slide.content += labels
    elif colon and word.isalpha() and word.islower():
        raise SlideError(f"'{line}' starts with none of these: {': '.join(KEYWORDS)}:")
    else:
        slide.lines.append(line)


def _add_exhibit(slide: Slide, exhibit: str, content: str) -> None:
    if slide.kind != "point":
        raise SlideError("Only a slide that starts with '##' can show more than text.")
    if slide.exhibit and (slide.exhibit != exhibit or exhibit in FROM_CELLS):
        raise SlideError("A slide has room for one figure, table, listing or set of formulas.")
    slide.exhibit = exhibit
    slide.content.append(content)


def _check_cell_exists(notebook: NotebookNode | None, cell_id: str, kind: str) -> None:
    if notebook is None:
        raise SlideError(f"A 'chapter:' line must come first, to say where '{cell_id}' is.")
    cells.find(notebook, cell_id, kind)
