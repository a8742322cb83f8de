"""Read the files that were sent, and sort them into submissions and problems."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from tools.course.questions import Catalogue
from tools.course.submissions.files import File, find_files
from tools.course.submissions.names import Student, senders

# What a hand-out or a platform's download brings with it.
PACKAGING = re.compile(
    r"(^|/)(src/foldwise/.*|README\.md|LICENSE|pyproject\.toml|(requirements|constraints)\.txt)$"
    r"|_attempt_[\d-]+\.txt$|^index\.html$|\bcase-\d\d[\da-f-]*\.json$"
)
NOT_READ = "not read"  # the status of other files that came with a notebook


@dataclass
class Submission:
    student: Student
    assignment: str
    file: str
    data: bytes
    order: tuple[tuple[int, ...], ...] = ()  # larger is later
    notes: list[str] = field(default_factory=list)
    late: bool = False
    labelled: bool = False  # by a platform


@dataclass(frozen=True)
class Problem:
    """A file that gets a row and no marks."""

    student: str
    id: str
    file: str
    cause: str
    status: str = "not graded"
    assignment: str = ""
    reference: str = ""

    @classmethod
    def of(cls, student: Student, file: str, cause: str, **rest: str) -> "Problem":
        return cls(student.name, student.id, file, cause, reference=student.reference, **rest)


def read_cells(data: bytes) -> list[NotebookNode]:
    """A notebook's cells, without outputs or tags. Raises ValueError if it has none.

    nbformat would refuse many a notebook whose answers can be read perfectly well.
    """
    if not data.strip():
        raise ValueError("The file is empty.")
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"The file is corrupt, or not a notebook ({error}).") from None
    try:
        cells = [_cell(cell) for cell in notebook["cells"]]
    except (AttributeError, KeyError, TypeError):
        raise ValueError("The file is JSON, but does not hold a notebook's cells.") from None
    if not any(cell.source.strip() for cell in cells):
        raise ValueError("The notebook is empty.")
    return cells


def _cell(saved: dict[str, Any]) -> NotebookNode:
    metadata = saved.get("metadata") or {}
    grading = metadata.get("nbgrader") or {}
    source = "".join(saved.get("source") or "").replace("\r\n", "\n")
    return from_dict(
        {
            "cell_type": "code" if saved["cell_type"] == "code" else "markdown",
            "id": str(saved.get("id") or metadata.get("id")),
            "source": source.encode(errors="replace").decode(),
            "metadata": {"nbgrader": grading}
            if isinstance(grading.get("grade_id"), str)
            else {},
            "attachments": {
                name: {kind: "".join(data) for kind, data in picture.items()}
                for name, picture in (saved.get("attachments") or {}).items()
            },
        }
    )


def collect(
    root: Path,
    catalogue: Catalogue,
    *,
    chapters: Collection[str] = (),
    ignore: Collection[Path] = (),
) -> tuple[list[Submission], list[Problem]]:
    """Every recognised notebook, and a problem for whatever else needs explaining.

    With the `chapters` that make up one total, every other file is listed as a problem.
    """
    files = [file for file in find_files(root) if root / file.path not in ignore]
    contents = {file.path: file.data for file in files if file.data}
    sent_by = senders([file.path for file in files], catalogue.names, contents)
    submissions, problems = [], []
    others = defaultdict(list)
    for file in files:
        sender, path = sent_by[file.path], str(file.path)
        student = sender.student
        try:
            parts, unread = _parts(file, catalogue, chapters)
        except ValueError as error:
            if file.problem or "ipynb" in file.path.name.lower():
                problems.append(Problem.of(student, path, str(error)))
            else:
                others[student.key].append((student, path))
            continue
        notes = [sender.note] if sender.note else []
        notes += [f"It also holds cells of {name}, which was not graded." for name in unread]
        order = (sender.attempt, file.modified)
        submissions += [
            Submission(student, name, path, data, order, [*notes], sender.late, sender.labelled)
            for name, data in parts.items()
        ]

    for key, sent in others.items():
        student = sent[0][0]
        paths = [path for _, path in sent if not PACKAGING.search(path)]
        theirs = [submission for submission in submissions if submission.student.key == key]
        for submission in theirs if paths else []:
            submission.notes.append(f"Also sent, and not read: {_list(paths)}.")
        if theirs and paths and chapters:
            problems.append(Problem.of(student, _list(paths), "", status=NOT_READ))
        reported = any(Student(p.student, p.id, p.reference).key == key for p in problems)
        if not theirs and (paths or not reported) and sent[0][1] != "index.html":
            cause = "No notebook of exercises was sent. Ask for the .ipynb file."
            listed = _list(paths or [sent[0][1]])
            problems.append(Problem.of(student, listed, cause))
    return submissions, problems


def _parts(
    file: File, catalogue: Catalogue, chapters: Collection[str]
) -> tuple[dict[str, bytes], list[str]]:
    """A notebook for each chapter to be graded, and the chapters that are passed over."""
    if file.data is None:
        raise ValueError(file.problem or "The file is not a notebook.")
    cells = read_cells(file.data)
    if not (names := catalogue.recognise(cells)):
        raise ValueError("The notebook holds none of the book's exercises.")
    if chapters and not set(names) & set(chapters):
        raise ValueError(f"The notebook is {names[0]}, which is not set.")
    if not chapters or len(names) == 1:
        return {names[0]: file.data}, names[1:]
    parts = {name: catalogue.part(cells, name) for name in names if name in chapters}
    return {name: json.dumps({"cells": part}).encode() for name, part in parts.items()}, []


def _list(paths: list[str]) -> str:
    return ", ".join(paths[:3]) + f" and {len(paths) - 3} more" * (len(paths) > 3)
