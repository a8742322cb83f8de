"""What a chapter's exercises look like, and how to recognise them in a student's cells."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import utils

from tools.course.cases import CHECK_CELL
from tools.course.digests import digest
from tools.course.exercises import assignments
from tools.notebooks import COLAB_CELL, read

SET_UP = ("title", COLAB_CELL, "setup")
DEFINITION = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
HEADING = re.compile(r"^#{1,2} +(.*\S)", re.MULTILINE)


@dataclass(frozen=True)
class Question:
    label: str  # Q1, Q2, ...
    cell: str  # the cell that carries the points
    answers: tuple[str, ...]  # the cells that the student fills in
    points: float
    written: bool

    @property
    def case(self) -> bool:
        """Is it the student's own case, which is marked from its report and never run?"""
        return self.cell == CHECK_CELL


def grade_id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def questions(notebook: NotebookNode) -> list[Question]:
    found: list[Question] = []
    answers = []
    for cell in notebook.cells:
        if utils.is_solution(cell):
            answers.append(grade_id(cell))
        if utils.is_grade(cell) or utils.is_task(cell):
            written = utils.is_solution(cell) or utils.is_task(cell)
            points = float(cell.metadata.nbgrader.points)
            label = f"Q{len(found) + 1}"
            found.append(Question(label, grade_id(cell), tuple(answers), points, written))
            answers = []
    return found


def sections(notebook: NotebookNode) -> list[str]:
    """For each cell, the label of its question, or nothing if it comes before them all."""
    ids = [grade_id(cell) for cell in notebook.cells]
    labels, after = [""] * len(ids), 0
    for question in questions(notebook):
        first = ids.index((*question.answers, question.cell)[0])
        headed = [index for index in range(after, first) if _opens(notebook.cells[index])]
        start = headed[-1] if headed else after or first
        labels[start:] = [question.label] * (len(ids) - start)
        after = ids.index(question.cell) + 1
    return labels


def _opens(cell: NotebookNode) -> bool:
    given = cell.cell_type == "markdown" and not is_added(cell)
    return given and bool(re.search(r"(?m)^## ", cell.source))


def is_added(cell: NotebookNode) -> bool:
    return cell.id.startswith("added-")


def only(notebook: NotebookNode, labels: Collection[str]) -> list[NotebookNode]:
    """The cells of these questions, those that all share, and any that a student added."""
    # A case has its own story, so on its own it needs nothing but the set-up.
    alone = all(q.case for q in questions(notebook) if q.label in labels)
    return [
        cell
        for cell, label in zip(notebook.cells, sections(notebook), strict=True)
        if is_added(cell) or (label in labels if label else not alone or cell.id in SET_UP)
    ]


def answer(notebook: NotebookNode, question: Question) -> str:
    """What the student wrote, with a fingerprint standing for each pasted picture."""
    cells = [cell for cell in notebook.cells if grade_id(cell) in question.answers]
    pictures = [
        f"[picture {digest(str(picture))}: see the feedback page]"
        for cell in cells
        for picture in cell.get("attachments", {}).values()
    ]
    return "\n\n".join([cell.source.strip() for cell in cells] + pictures)


def signs(cells: list[NotebookNode]) -> set[str]:
    """Several kinds of sign, since an editor may strip any one of them."""
    found = set()
    for cell in cells:
        if name := grade_id(cell):
            found.add(f"id {name}")
        pattern = DEFINITION if cell.cell_type == "code" else HEADING
        found.update(pattern.findall(cell.source))
    return found


class Catalogue:
    """Every set of exercises in a folder of solutions."""

    def __init__(self, source: Path) -> None:
        self.names = assignments(source)
        every = {
            name: signs(read(source / name / f"{name}.ipynb").cells) for name in self.names
        }
        counts = Counter(sign for found in every.values() for sign in found)
        self._signs = {name: {s for s in every[name] if counts[s] == 1} for name in every}

    def recognise(self, cells: list[NotebookNode]) -> list[str]:
        """The sets that these cells come from, likeliest first. One sign may be chance."""
        seen = signs(cells)
        scores = Counter({name: len(seen & own) for name, own in self._signs.items()})
        return [name for name, score in scores.most_common() if score >= 2]

    def part(self, cells: list[NotebookNode], name: str) -> list[NotebookNode]:
        """Of chapters pasted into one notebook, the cells that are under no other's heading."""
        kept, inside = [], True
        for cell in cells:
            seen = signs([cell]) if cell.cell_type == "markdown" else set()
            headings = {sign for sign in seen if not sign.startswith("id ")}
            owners = {each for each, own in self._signs.items() if headings & own}
            inside = name in owners if owners else inside
            kept += [cell] * inside
        return kept
