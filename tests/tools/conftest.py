"""A tiny book with the real one's configuration and tools, to try the builds on."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.tools import tiny_course
from tools.notebooks import METADATA, ROOT

TOC = "format: jb-book\nroot: book/index\nchapters:\n  - glob: book/0*\n"
PYPROJECT = """\
[project]
name = "foldwise"
version = "0.1.0"
urls = {Source = "https://github.com/some-one/course"}
"""


class Project:
    def __init__(self, root):
        self.root = root
        shutil.copytree(ROOT / "tools", root / "tools")
        shutil.copy(ROOT / "_config.yml", root)
        self.write("pyproject.toml", PYPROJECT)
        self.write("src/foldwise/__init__.py", 'NAME = "tiny"\n')
        self.write("_toc.yml", TOC)
        self.write("book/index.md", "# A tiny book\n")
        self.write("book/references.bib", "")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return path

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def notebook(self, name, prose, *code):
        cells = [new_markdown_cell(prose), *map(new_code_cell, code)]
        return self.write(name, nbformat.writes(new_notebook(cells=cells, metadata=METADATA)))

    def run(self, *command, **variables):
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("BOOK_", "GIT_"))
        }
        return subprocess.run(
            command,
            cwd=self.root,
            env=inherited | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def python(self, code, folder, interpreter=sys.executable, **variables):
        """What some code prints, when it is run in another folder."""
        start = f"import os; os.chdir({str(folder)!r})\n"
        return self.run(interpreter, "-c", start + code, **variables).stdout

    def tool(self, name, *arguments, **variables):
        return self.run(sys.executable, "-m", f"tools.{name}", *arguments, **variables)

    def build(self, **variables):
        command = shutil.which("jupyter-book", path=Path(sys.executable).parent)
        return self.run(command, "build", ".", "-W", "-n", "--keep-going", **variables)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "a course")


@pytest.fixture
def course(project):
    return tiny_course.fill(project)
