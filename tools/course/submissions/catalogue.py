"""Recognise a chapter's exercises in a student's cells."""

import re
from collections import Counter
from pathlib import Path

from nbformat import NotebookNode

from tools.course.exercise_sets import assignments, notebook_path
from tools.course.questions import grade_id
from tools.notebooks import read

DEFINITION = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
HEADING = re.compile(r"^#{1,2} +(.*\S)", re.MULTILINE)

Sign = tuple[str, str]  # its kind, and its text


class Catalogue:
    """Every set of exercises in a folder of solutions."""

    def __init__(self, source: Path) -> None:
        self.names = assignments(source)
        every = {name: _signs(read(notebook_path(source, name)).cells) for name in self.names}
        counts = Counter(sign for signs in every.values() for sign in signs)
        self._own_signs = {
            name: {sign for sign in signs if counts[sign] == 1} for name, signs in every.items()
        }

    def recognise(self, cells: list[NotebookNode]) -> list[str]:
        """The sets that these cells come from, likeliest first. One sign may be chance."""
        seen = _signs(cells)
        scores = Counter({name: len(seen & own) for name, own in self._own_signs.items()})
        return [name for name, score in scores.most_common() if score >= 2]

    def part(self, cells: list[NotebookNode], name: str) -> list[NotebookNode]:
        """Of chapters pasted into one notebook, the cells that are under no other's heading."""
        kept = []
        inside = True
        for cell in cells:
            headings = {(kind, text) for kind, text in _signs([cell]) if kind == "heading"}
            if owners := {each for each, own in self._own_signs.items() if headings & own}:
                inside = name in owners
            if inside:
                kept.append(cell)
        return kept


def _signs(cells: list[NotebookNode]) -> set[Sign]:
    """Several kinds of sign, since an editor may strip any one of them."""
    found = set()
    for cell in cells:
        if name := grade_id(cell):
            found.add(("id", name))
        if cell.cell_type == "code":
            found.update(("definition", text) for text in DEFINITION.findall(cell.source))
        else:
            found.update(("heading", text) for text in HEADING.findall(cell.source))
    return found
