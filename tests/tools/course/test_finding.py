"""What was sent, worked out without running anything."""

import io
import zipfile

import pytest

from tests.tools.course import classroom as c
from tools.course.exercise_sets import SOURCE, assignments
from tools.course.export.english import paragraph
from tools.course.submissions.catalogue import Catalogue
from tools.course.submissions.cells import read_cells
from tools.course.submissions.collect import collect
from tools.notebooks import CHAPTERS

FILE = f"{c.THREE}.ipynb"


@pytest.fixture(scope="module")
def catalogue():
    return Catalogue(SOURCE)


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, c.as_bytes(content))
    return data.getvalue()


@pytest.mark.parametrize("name", assignments())
def test_a_chapter_is_recognised_from_its_cells_with_or_without_metadata(catalogue, name):
    for notebook in (c.solved(name), c.stripped(c.solved(name))):
        assert catalogue.recognise(read_cells(c.as_bytes(notebook))) == [name]


def test_the_books_own_chapters_are_not_taken_for_exercises(catalogue):
    assert not any(catalogue.recognise(read_cells(path.read_bytes())) for path in CHAPTERS)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", b"", "file is empty"),
        ("a.ipynb", b'{"cells": [{"cell', "corrupt"),
        ("a.ipynb", b"%PDF-1.7 \xff\xfe\x80", "corrupt"),
        ("a.ipynb.txt", b"<html></html>", "corrupt"),
        ("a.ipynb", [1, 2], "does not hold a notebook's cells"),
        ("a.ipynb", {"cells": [None]}, "does not hold a notebook's cells"),
        ("a.ipynb", {"cells": []}, "notebook is empty"),
        ("a.ipynb", {"cells": [{"cell_type": "code", "source": "1"}]}, "none of the book's"),
        ("a.pdf", b"%PDF", "Ask for the .ipynb file"),
        ("a/answers.py", b"pass", "Ask for the .ipynb file"),
        ("a.zip", b"PK", "cannot be opened"),
        ("a.zip", zipped({}), "zip is empty"),
        (f"a/.ipynb_checkpoints/{FILE}", b"{}", "folder is empty"),
    ],
)
def test_what_cannot_be_graded_is_named_with_its_cause(
    tmp_path, catalogue, name, content, cause
):
    c.send(tmp_path, {name: content, "b.ipynb": c.filled()})
    (submission,), (problem,) = collect(tmp_path, catalogue)
    assert (problem.student.name, submission.student.name) == ("a", "b")
    assert cause in paragraph(problem.notes)


@pytest.mark.parametrize("packed", [False, True])
def test_a_platforms_download_gives_one_submission_each(tmp_path, catalogue, packed):
    notebook = c.as_bytes(c.filled())
    files = {
        "Student A_1_assignsubmission_file_/work.ipynb.txt": b"\xef\xbb\xbf" + notebook,
        "Student A_1_assignsubmission_file_/.ipynb_checkpoints/w-checkpoint.ipynb": notebook,
        "Student A_1_assignsubmission_file_/notes.pdf": b"%PDF",
        "Student A_2_assignsubmission_file_/work.json": notebook,
        "Student A_2_assignsubmission_file_/other.ipynb": c.released("04-fold-formula"),
        "T_b_attempt_2026-10-01-12-30-00.txt": b"Name: Student B",
        "T_b_attempt_2026-10-01-12-30-00_all.zip": zipped(
            {f"x/{FILE}": notebook, "x/README.md": b"", f"__MACOSX/x/._{FILE}": b"\0"}
        ),
        "__MACOSX/._work.ipynb": b"\0",
        ".DS_Store": b"\0",
    }
    c.send(tmp_path, {"download.zip": zipped(files)} if packed else files)
    found, problems = collect(tmp_path / "download.zip" if packed else tmp_path, catalogue)
    assert problems == []
    assert [
        (s.student.name, s.student.reference, s.assignment[:2], len(s.notes)) for s in found
    ] == [
        ("Student A", "1", "03", 1),
        ("Student A", "2", "04", 0),
        ("Student A", "2", "03", 0),
        ("b", "", "03", 0),
    ]
    assert "notes.pdf" in paragraph(found[0].notes)
