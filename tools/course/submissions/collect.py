"""Sort the files that were sent into submissions and problems."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tools.course.notes import Kind, Note, Status
from tools.course.submissions.catalogue import Catalogue
from tools.course.submissions.cells import NotGradable, read_cells
from tools.course.submissions.files import File, find_files
from tools.course.submissions.names import Sender, Student, senders

# What a hand-out or a platform's download brings with it.
PACKAGING = re.compile(
    r"(^|/)(src/foldwise/.*|README\.md|LICENSE|pyproject\.toml|(requirements|constraints)\.txt)$"
    r"|^index\.html$|\bcase-\d\d[\da-f-]*\.json$"
)
# Of the files that are put beside one notebook.
MAX_OWN_FILES = 200
MAX_OWN_BYTES = 50_000_000


@dataclass
class Submission:
    """One student's notebook for one chapter."""

    sender: Sender
    assignment: str
    file: str
    data: bytes
    modified: tuple[int, ...]
    notes: list[Note]
    own_files: dict[str, bytes] = field(default_factory=dict)  # by their paths from it

    @property
    def student(self) -> Student:
        return self.sender.student

    @property
    def order(self) -> tuple[tuple[int, ...], ...]:
        """Larger is later."""
        return (self.sender.attempt, self.modified)


@dataclass(frozen=True)
class Problem:
    """A file that gets a row and no marks."""

    student: Student
    file: str
    notes: list[Note]
    status: Status = Status.NOT_GRADED
    assignment: str = ""


@dataclass(frozen=True)
class _Other:
    """A file that is not a notebook, and does not claim to be."""

    file: File
    sender: Sender

    @property
    def path(self) -> str:
        return str(self.file.path)

    @property
    def is_packaging(self) -> bool:
        return self.sender.receipt or bool(PACKAGING.search(self.path))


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
    submissions = []
    problems = []
    others = defaultdict(list)
    for file in files:
        sender = sent_by[file.path]
        try:
            submissions += _submissions(file, sender, catalogue, chapters)
        except NotGradable as error:
            if file.problem or file.is_called_notebook:
                problems.append(Problem(sender.student, str(file.path), [error.cause]))
            else:
                others[sender.student.key].append(_Other(file, sender))

    reported = {problem.student.key for problem in problems}
    for key, sent in others.items():
        student = sent[0].sender.student
        extras = [other for other in sent if not other.is_packaging]
        notebooks = [each for each in submissions if each.student.key == key]
        for submission in notebooks:
            _add_own_files(submission, extras)
        if notebooks and extras and chapters:
            problems.append(Problem(student, _listed(extras), [], Status.NOT_READ))
        needs_a_row = bool(extras) or key not in reported
        if not notebooks and needs_a_row and sent[0].path != "index.html":
            listed = _listed(extras or sent[:1])
            problems.append(Problem(student, listed, [Note(Kind.NO_NOTEBOOK)]))
    return submissions, problems


def _submissions(
    file: File, sender: Sender, catalogue: Catalogue, chapters: Collection[str]
) -> list[Submission]:
    """One for each of the file's chapters that is to be graded."""
    if file.data is None:
        raise NotGradable(file.problem or Note(Kind.NO_NOTEBOOK))
    cells = read_cells(file.data)
    names = catalogue.recognise(cells)
    if not names:
        raise NotGradable(Note(Kind.NO_EXERCISES))
    if chapters and not set(names) & set(chapters):
        raise NotGradable(Note(Kind.CHAPTER_NOT_SET, {"chapter": names[0]}))

    notes = list(sender.notes)
    if chapters and len(names) > 1:
        parts = {
            name: json.dumps({"cells": catalogue.part(cells, name)}).encode()
            for name in names
            if name in chapters
        }
    else:
        parts = {names[0]: file.data}
        notes += [Note(Kind.OTHER_CHAPTER, {"chapter": name}) for name in names[1:]]
    return [
        Submission(
            sender=sender,
            assignment=name,
            file=str(file.path),
            data=data,
            modified=file.modified,
            notes=list(notes),
        )
        for name, data in parts.items()
    ]


def _add_own_files(submission: Submission, extras: list[_Other]) -> None:
    """Give a notebook the modules and data that its sender put in its folder, or below."""
    folder = submission.sender.own_path.parent
    attempt = submission.sender.attempt

    def closeness(other: _Other) -> tuple:
        """Of two files with one name, that of the same attempt, or else the later."""
        return (other.sender.attempt == attempt, other.sender.attempt)

    beside = []
    unread = []
    room = MAX_OWN_BYTES
    for other in sorted(extras, key=closeness, reverse=True):
        data = other.file.data
        name = _path_from(folder, other.sender.own_path)
        fits = data is not None and len(data) <= room and len(beside) < MAX_OWN_FILES
        if fits and name and name not in submission.own_files:
            submission.own_files[name] = data
            room -= len(data)
            beside.append(other)
        else:
            unread.append(other)
    if beside:
        submission.notes.append(Note(Kind.OWN_FILES, {"files": _listed(beside)}))
    if unread:
        submission.notes.append(Note(Kind.UNREAD_FILES, {"files": _listed(unread)}))


def _path_from(folder: PurePosixPath, path: PurePosixPath) -> str:
    """Empty if the path is not under the folder."""
    return str(path.relative_to(folder)) if folder in path.parents else ""


def _listed(others: list[_Other]) -> str:
    first = ", ".join(other.path for other in others[:3])
    return f"{first} and {len(others) - 3} more" if len(others) > 3 else first
