"""`make refresh` redoes what a change has made stale, and nothing else."""

import re
import shutil

import nbformat
import pytest

from tools.book import executed as store
from tools.notebooks import read

# Each path is in two parts, or the plain notebooks would carry that file, and depend on it.
COUNT = "open('../' + 'runs', 'a').write('{}');"
MODULE = 'def half(x=4):\n    """Hlaf."""\n    return x / 2\n'
USES_MODULE = "import runpy; runpy.run_path('../' + 'src/foldwise/half.py')['half']()"
PICTURE = """
import PIL.Image
PIL.Image.new("L", (9, 9), int(open("../" + "shade").read()))
"""
# The tiny book has no cases or studies. These stand in for their commands, and log each call.
LOGS_ITS_CALL = "import sys; print(*sys.argv[1:], file=open('calls', 'a'))"


def fill(project):
    project.write("src/foldwise/half.py", MODULE)
    project.write("studies/__main__.py", LOGS_ITS_CALL)
    project.write("tools/course/cases/__main__.py", "")
    project.notebook("book/01-a.ipynb", "# A", COUNT.format("a"), USES_MODULE)
    project.notebook("book/02-b.ipynb", "# B", COUNT.format("b"))
    return project


@pytest.fixture
def book(project):
    """Two chapters, of which no copies are made for students."""
    project.write("tools/course/exercises.py", "generate = None")
    project.write("tools/book/plain/__main__.py", "")
    return fill(project)


def refresh(book, *notebooks):
    """Which chapters ran, and what else was made."""
    book.write("runs", "")
    result = book.tool("refresh", *notebooks)
    assert result.returncode == 0, result.stdout
    return "".join(sorted(book.read("runs"))), re.findall(r"Refreshing (.+)", result.stdout)


def shown(book, name):
    return read(book.root / name).cells[-1].outputs[0].data


def edit(book, name, old, new):
    assert old in book.read(name)
    book.write(name, book.read(name).replace(old, new))


def test_each_change_costs_only_what_it_makes_stale(course):
    book = fill(course)
    everything = ["the practice cases", "the stored studies", "exercises/", "notebooks/"]
    assert refresh(book) == ("ab", everything)
    assert book.read("calls") == "--stale coverage\n--stale claims\n"

    shutil.rmtree(book.root / "_build")  # As in a fresh clone.
    assert refresh(book) == ("", [])

    edit(book, "src/foldwise/half.py", "Hlaf", "Half")
    assert refresh(book) == ("", ["notebooks/"])

    edit(book, "src/foldwise/half.py", "x=4", "x=6")
    assert refresh(book) == ("ab", ["the practice cases", "the stored studies", "notebooks/"])
    assert shown(book, "notebooks/01-a.ipynb")["text/plain"] == "3.0"

    notebook = read(book.root / "book/01-a.ipynb")
    notebook.cells[-1].outputs = []
    nbformat.write(notebook, book.root / "book/01-a.ipynb")
    assert refresh(book) == ("", [])
    assert shown(book, "book/01-a.ipynb")["text/plain"] == "3.0"


def test_after_a_failure_only_the_notebook_that_failed_runs_again(book):
    edit(book, "src/foldwise/half.py", "x / 2", "x / 0")
    result = book.tool("refresh")
    assert result.returncode != 0
    assert "01-a.ipynb failed" in result.stdout
    edit(book, "book/01-a.ipynb", "['half']()", "['half'].__name__")
    book.write(".refreshed.json", "<<<<<<< HEAD")
    ran, _ = refresh(book)
    assert ran == "a"


def test_a_named_notebook_always_runs_and_only_a_changed_picture_is_rewritten(
    book, monkeypatch
):
    def picture(shade):
        book.write("shade", str(shade))
        ran, _ = refresh(book, "book/01-a.ipynb")
        assert ran == "a"
        return shown(book, "book/01-a.ipynb")["image/png"]

    path = book.notebook("book/01-a.ipynb", "# Title", COUNT.format("a"), PICTURE)
    first, nearly, other = map(picture, (100, 103, 200))
    assert first == nearly != other
    assert not (book.root / "calls").exists()

    monkeypatch.setattr(store, "ROOT", book.root)
    monkeypatch.setattr(store, "STORE", book.root / "_build" / "executed")
    assert store.executed([path])[0].cells[-1].outputs[0].data["image/png"] == other
    assert book.read("runs") == "a"


def test_a_name_that_is_no_notebook_is_refused(project):
    result = project.tool("refresh", "book/99-absent.ipynb")
    assert result.returncode == 2
    assert "99-absent.ipynb is not a notebook" in result.stdout
