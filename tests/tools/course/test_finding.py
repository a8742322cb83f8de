"""Who sent what, worked out without running anything."""

import io
import unicodedata
import zipfile
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tools.course import classroom as c
from tools.course.exercises import SOURCE, assignments
from tools.course.questions import Catalogue
from tools.course.spreadsheet import as_text, from_text, write_csv
from tools.course.submissions.collect import collect, read_cells
from tools.course.submissions.names import Student, senders
from tools.notebooks import CHAPTERS

FILE = f"{c.THREE}.ipynb"


@pytest.fixture(scope="module")
def catalogue():
    return Catalogue(SOURCE)


def sent_by(*paths):
    return list(senders(map(PurePosixPath, paths), assignments()).values())


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, c.as_bytes(content))
    return data.getvalue()


@pytest.mark.parametrize(
    ("path", "name", "number"),
    [
        (f"Étudiant A_4021_assignsubmission_file_/{FILE}", "Étudiant A", ""),
        (f"Course-Week 3-9/Student A_7_assignsubmission_file/{FILE}", "Student A", ""),
        (f"Student A_4021_assignsubmission_file_{FILE}", "Student A", ""),
        (f"astudent_1234_567890_{c.THREE}-1.ipynb", "astudent", "1234"),
        (f"astudent_LATE_1234_567890_{FILE}", "astudent", "1234"),
        (f"Week 3_student_a_attempt_2026-10-01-12-30-00_{FILE}", "student_a", ""),
        (f"student-a/exercises-03/exercises/{c.THREE}/{FILE}", "student-a", ""),
        ("student-a/my answers.ipynb", "student-a", ""),
        ("week 3/student-a.ipynb", "student-a", ""),
        ("Late work/student-a.ipynb", "student-a", ""),
        ("late/student-a_LATE.ipynb", "student-a", ""),
        ("latexa.ipynb", "latexa", ""),
        (f"{c.THREE}_student-a.ipynb.txt", "student-a", ""),
        (f"student-a_{c.THREE}-exercises.ipynb", "student-a", ""),
        ("student-a_hw3.json", "student-a", ""),
        ("Student A (2).IPYNB", "Student A", ""),
        ("student-a-Copy1.ipynb", "student-a", ""),
        ("Copy of student-a_final_v2.ipynb", "student-a", ""),
        ("student-1.ipynb", "student-1", ""),
        ("00123/work.ipynb", "00123", ""),
        ("-student.a.ipynb", "-student.a", ""),
        (unicodedata.normalize("NFD", "Élève B.ipynb"), "Élève B", ""),
    ],
)
def test_the_student_is_read_from_the_path(path, name, number):
    student = sent_by(path)[0].student
    assert (student.name, student.id) == (name, number)


def test_a_folder_round_the_whole_class_is_not_a_student():
    found = sent_by("download/student-a.ipynb", f"download/student-b/{FILE}", "download/c.pdf")
    assert [sender.student.name for sender in found] == ["student-a", "student-b", "c"]


def test_files_with_no_name_in_them_are_kept_apart_and_say_so():
    first, second = sent_by(FILE, f"{c.THREE} (1).ipynb")
    assert first.student.key != second.student.key
    assert "who sent it" in first.note


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("a.ipynb", "a (1).ipynb"),
        ("a (2).ipynb", "a (10).ipynb"),
        ("a_123_999_z.ipynb", "a_LATE_123_1000_b.ipynb"),
        ("T_a_attempt_2026-09-30-23-00-00_z.ipynb", "T_a_attempt_2026-10-01-01-00-00_b.ipynb"),
    ],
)
def test_attempts_are_ordered(earlier, later):
    first, second = sent_by(earlier, later)
    assert first.student == second.student
    assert first.attempt < second.attempt


def test_only_letter_case_and_spacing_make_two_names_one():
    assert Student("Student  A").key == Student("student a").key == Student("student_a").key
    different = [("Élève", ""), ("Eleve", ""), ("Eleve", "2"), ("学生甲", ""), ("学生乙", "")]
    assert len({Student(*fields).key for fields in different}) == len(different)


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
    assert (problem.student, submission.student.name) == ("a", "b")
    assert cause in problem.cause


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
    assert "notes.pdf" in found[0].notes[0]


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+a", "-a", "@a", " =a", "\t=a", "007", "1e5", "3-4", "mar01", "TRUE", "9" * 16],
)
def test_what_a_spreadsheet_would_convert_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


@pytest.mark.parametrize("name", ["Élève A", "may", "student-1", "4021", "03-a.ipynb", "'t A"])
def test_other_names_are_left_alone(name):
    assert as_text(name) == name


@given(st.text("'=+-@ \n\",;0é1a", max_size=6))
def test_text_survives_the_sheet(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "text.csv"
    write_csv(path, ["text"], [{"text": text}])
    (row,) = c.table(path)
    assert not row["text"].lstrip().startswith(tuple("=+-@"))
    assert from_text(row["text"]) == text
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
