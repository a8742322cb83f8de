"""The record that tells whether notebooks/ is stale."""

import pytest

from tools.book.plain import manifest
from tools.book.plain.files import UNPACK

MODULE = 'def f(a=1):\n    """Half."""\n    return a / 2\n'


@pytest.fixture
def recorded(project):
    project.write("book/01-a.ipynb", "{}\n")
    project.write("src/foldwise/half.py", MODULE)
    project.write("studies/a.csv", "1")
    project.write("notebooks/01-a.ipynb", "{}")
    manifest.write(project.root, project.root / "notebooks", ["studies/a.csv"])
    return project


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("book/01-a.ipynb", "[]"),
        ("book/02-new.ipynb", "{}"),
        ("book/references.bib", "@misc{a}"),
        ("exercises/01-a/01-a.ipynb", "{}"),
        ("_toc.yml", ""),
        ("studies/a.csv", "2"),
        ("src/foldwise/half.py", MODULE.replace("Half", "Halve")),
        ("src/foldwise/half.py", MODULE.replace("a=1", "a=2")),
        ("tools/book/plain/markdown.py", ""),
        ("tools/book/plain/cells/unpack.py", UNPACK.read_text("utf-8") + "# A comment\n"),
        ("notebooks/01-a.ipynb", "[]"),
    ],
)
def test_a_change_is_named(recorded, name, text):
    recorded.write(name, text)
    assert manifest.changes(recorded.root) == [name]


@pytest.mark.parametrize("name", ["book/01-a.ipynb", "notebooks/01-a.ipynb"])
def test_a_removal_is_named(recorded, name):
    (recorded.root / name).unlink()
    assert manifest.changes(recorded.root) == [name]


def test_what_no_notebook_shows_may_change(recorded):
    (recorded.root / "book/01-a.ipynb").write_bytes(b"{}\r\n")
    recorded.write("src/foldwise/half.py", MODULE.replace("/ 2", "* 0.5"))
    converter = "tools/book/plain/markdown.py"
    recorded.write(converter, recorded.read(converter) + "# A comment\n")
    for name in ["book/teaching.md", "book/.ipynb_checkpoints/a.ipynb", "notebooks/mine.ipynb"]:
        recorded.write(name, "new")
    assert manifest.changes(recorded.root) == []


def test_an_unreadable_record_counts_as_stale(recorded):
    recorded.write(f"notebooks/{manifest.NAME}", "<<<<<<< HEAD")
    assert "book/01-a.ipynb" in manifest.changes(recorded.root)
