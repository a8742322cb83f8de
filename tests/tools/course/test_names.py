"""Who sent a file, from its path."""

import json
import unicodedata
from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.course.exercise_sets import SOURCE, assignments
from tools.course.notes import Kind, Note
from tools.course.submissions.names import Student, senders

THREE = "03-repetition-spread"
FILE = f"{THREE}.ipynb"
UNKNOWN = (Note(Kind.UNKNOWN_SENDER),)


def sent_by(*paths):
    return list(senders(map(PurePosixPath, paths), assignments()).values())


def holding(chapters):
    """The senders of notebooks that hold these chapters, by path."""
    contents = {}
    for path, number in chapters.items():
        name = assignments()[number - 1]
        notebook = json.loads((SOURCE / name / f"{name}.ipynb").read_bytes())
        notebook["metadata"]["path"] = path
        contents[PurePosixPath(path)] = json.dumps(notebook).encode()
    return list(senders(contents, assignments(), contents).values())


@pytest.mark.parametrize(
    ("path", "name", "number"),
    [
        (f"Étudiant A_4021_assignsubmission_file_/{FILE}", "Étudiant A", ""),
        (f"Course-Week 3-9/Student A_7_assignsubmission_file/{FILE}", "Student A", ""),
        (f"Student A_4021_assignsubmission_file_{FILE}", "Student A", ""),
        (f"astudent_1234_567890_{THREE}-1.ipynb", "astudent", "1234"),
        (f"astudent_LATE_1234_567890_{FILE}", "astudent", "1234"),
        (f"Week 3_student_a_attempt_2026-10-01-12-30-00_{FILE}", "student_a", ""),
        (f"student-a/exercises-03/exercises/{THREE}/{FILE}", "student-a", ""),
        ("student-a/my answers.ipynb", "student-a", ""),
        ("week 3/student-a.ipynb", "student-a", ""),
        ("Late work/student-a.ipynb", "student-a", ""),
        ("late/student-a_LATE.ipynb", "student-a", ""),
        ("latexa.ipynb", "latexa", ""),
        (f"{THREE}_student-a.ipynb.txt", "student-a", ""),
        (f"student-a_{THREE}-exercises.ipynb", "student-a", ""),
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
    first, second = sent_by(FILE, f"{THREE} (1).ipynb")
    assert first.student.key != second.student.key
    assert first.notes == UNKNOWN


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


def test_a_key_is_what_marks_folders_have_stored():
    assert Student("Élève_A", "", "12").key == "eleve-a-9b22fc9d9f"


@pytest.mark.parametrize(
    "form",
    [
        *("Copy of {}", "Copy_of_{}", "Copy_of_Copy_of_{}", "Copy-of-{}", "{}-checkpoint"),
        *("Copia_de_{}", "Cópia de {}", "Kopie_von_{}", "Copie_de_{}", "Kopie van {}"),
        *("{} - Kopie", "{} - copia (2)", "{}_のコピー", "“{}”的副本", "{}의_사본"),
    ],
)
def test_what_a_program_adds_to_a_copys_name_names_nobody(form):
    name = form.format("03_repetition_spread")
    first, second = sent_by(f"{name}.ipynb", f"{name} (1).ipynb")
    assert first.student.key != second.student.key
    assert first.notes == second.notes == UNKNOWN
    (named,) = sent_by(form.format("student-a") + ".ipynb")
    assert named.student.name == "student-a"


def test_a_students_name_may_stand_before_a_copys():
    (sender,) = sent_by("student-a_Copy_of_03_repetition_spread.ipynb")
    assert sender.student.name == "student-a"


@pytest.mark.parametrize(
    "form",
    [
        "student-a/{:02}.ipynb",
        "student-a/part{}.ipynb",
        "{:02}_student-a.ipynb",
        "student-a/{}.ipynb",
    ],
)
def test_one_students_chapters_are_one_students(form):
    chapters = {form.format(number): number for number in (1, 2, 3, 4)}
    for found in (holding(chapters), sent_by(*chapters)):
        assert {sender.student for sender in found} == {Student("student-a")}


def test_numbered_chapters_with_no_name_are_one_unknown_senders():
    found = holding({f"0{number}.ipynb": number for number in (1, 2, 3, 4)})
    assert len({sender.student for sender in found}) == 1
    assert all(sender.notes == UNKNOWN for sender in found)


def test_two_copies_of_a_numbered_chapter_are_two_unknown_senders():
    first, second = holding({"03.ipynb": 3, "03 (1).ipynb": 3})
    assert first.student.key != second.student.key
    assert first.notes == second.notes == UNKNOWN


@settings(max_examples=20, derandomize=True)
@given(
    numbers=st.sets(st.integers(1, 30), min_size=2, max_size=5),
    chapter=st.integers(1, 20),
    folder=st.sampled_from(["", "download/"]),
)
def test_numbered_students_stay_apart(numbers, chapter, folder):
    found = holding({f"{folder}{number:02}.ipynb": chapter for number in numbers})
    assert [sender.student.name for sender in found] == [f"{number:02}" for number in numbers]


def test_a_loose_file_is_not_given_to_a_notebooks_sender():
    *notebooks, helper = sent_by("student-a.ipynb", "01.ipynb", "02.ipynb", "helper.py")
    assert helper.student not in {sender.student for sender in notebooks}
