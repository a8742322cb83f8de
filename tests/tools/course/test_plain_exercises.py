"""A student may hand in the plain notebook of a set of exercises."""

import pytest

from tests.tools.course import classroom as c
from tests.tools.course.classroom import grade
from tools.course.exercise_sets import assignments
from tools.course.submissions.cells import read_cells
from tools.course.submissions.repair import repair
from tools.notebooks import ROOT, read


def plain(name=c.THREE):
    return read(ROOT / "notebooks" / f"{name}-exercises.ipynb")


def repaired(notebook, name=c.THREE):
    return repair(read_cells(c.as_bytes(notebook)), c.released(name))


@pytest.mark.parametrize("name", assignments())
def test_it_is_marked_as_the_handed_out_notebook_would_be(name):
    assert repaired(plain(name), name).blank
    found = repaired(c.solved(name, plain(name)), name)
    assert (found.notes, found.queries) == ([], {})
    assert found.notebook == repaired(c.solved(name), name).notebook


def test_an_answer_typed_below_its_question_is_found():
    notebook = plain()
    c.cell(notebook, "review-task").source += "\nIt measures the partitions."
    assert c.cell(repaired(notebook).notebook, "review").source == "It measures the partitions."


def test_it_is_graded_though_it_was_saved_on_colab(tmp_path):
    notebook = c.filled(plain(), sd=c.WRONG_SD)
    install = c.cell(notebook, "colab")
    install.source = install.source.replace('SITE = ""', 'SITE = "file:///my/copy/"')
    for cell in notebook.cells:
        cell.metadata.id = cell.pop("id")  # where Colab keeps it
    grade(
        c.send(tmp_path / "sent", {f"ann/{c.THREE}-exercises.ipynb": notebook}),
        tmp_path / "out",
    )
    assert c.scores(c.row_of(tmp_path / "out", "ann")) == ["0", "3", "3", "awaiting"]
    assert "install_foldwise" not in c.page(tmp_path / "out", "ann").get_text()
