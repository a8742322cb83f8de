"""The solutions by which a folder's work is judged.

A folder keeps those that it first graded a chapter with, so that neither an edit nor an update
of the book moves a mark that was earned. What has changed since is the corrected edition.
"""

import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from nbformat import NotebookNode

from tools.course.digests import digest
from tools.course.exercise_sets import notebook_path
from tools.course.exercises import generate
from tools.course.marking.edition import Edition
from tools.course.store import gradebook
from tools.course.store.course import Course
from tools.notebooks import read
from tools.writing import write_whole


class Editions:
    def __init__(self, course: Course, source: Path) -> None:
        self._course = course
        self._source = source
        # For each chapter that is kept, what a record's `version` must be to be up to date.
        self.versions: dict[str, str] = course.load("versions")

    def kept(self, name: str) -> Edition:
        solution = read(self._course.path("solutions", name))
        return Edition(name, solution, self._course.path("exercises", name).parent)

    def kept_blank(self, name: str) -> NotebookNode:
        return read(self._course.path("exercises", name))

    def current(self, name: str) -> Edition:
        return Edition(name, read(notebook_path(self._source, name)), self._source / name)

    def current_blank(self, name: str) -> NotebookNode:
        with tempfile.TemporaryDirectory() as folder:
            generate(Path(folder), [name], source=self._source)
            return read(notebook_path(Path(folder), name))

    def corrected(self, name: str) -> Edition | None:
        """The current edition, if it could decide otherwise than the one that is kept."""
        if not notebook_path(self._source, name).exists():
            return None
        current = self.current(name)
        return None if current.fingerprint() == self.kept(name).fingerprint() else current

    def is_current(self, name: str) -> bool:
        """Is the kept edition the current one, to the letter?"""
        return self.versions.get(name) == self._current_version(name)

    def keep_current(self, names: Iterable[str]) -> None:
        """Judge these chapters by today's solutions from now on. Manual marks stay."""
        names = list(names)
        for name in names:
            gradebook.reshape(self._course, name, self.current(name).solution)
            # Until this is done, the chapter has no edition to be half kept.
            self.versions.pop(name, None)
            self._course.store("versions", self.versions)
            shutil.rmtree(self._course.path("exercises", name).parent, ignore_errors=True)
            solution = notebook_path(self._source, name).read_bytes()
            write_whole(self._course.path("solutions", name), solution)
        address = gradebook.address(self._course)
        generate(self._course.root / "exercises", names, source=self._source, db_url=address)
        self.versions |= {name: self._current_version(name) for name in names}
        self._course.store("versions", self.versions)

    def _current_version(self, name: str) -> str:
        notebook = notebook_path(self._source, name).read_bytes()
        return digest(notebook, self.current(name).fingerprint())
