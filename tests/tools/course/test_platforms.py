"""Names that can be read in more than one way."""

from pathlib import PurePosixPath

import pytest

from tools.course.exercises import assignments
from tools.course.notes import Kind, Note
from tools.course.submissions.names import senders

ATTEMPT = "_attempt_2026-10-01-12-30-00"


def sent_by(*paths, contents=None):
    contents = {PurePosixPath(path): data for path, data in (contents or {}).items()}
    return list(senders(map(PurePosixPath, paths), assignments(), contents).values())


def who(*paths, **options):
    return [(s.student.name, s.student.id) for s in sent_by(*paths, **options)]


@pytest.mark.parametrize(
    "stem",
    [
        *("03_repetition_spread", "03 Repetition Spread", "03RepetitionSpread"),
        *("repetition-spread", "3_repetition_spread", "03-repetition-spread 2"),
        *("03_repetition_spread_solved", "notebook", "my answers", "Lab3"),
    ],
)
def test_a_name_for_the_work_names_nobody_however_it_is_spelt(stem):
    first, second = sent_by(f"{stem}.ipynb", f"{stem} (1).ipynb")
    assert first.student.key != second.student.key
    assert first.notes == second.notes == (Note(Kind.UNKNOWN_SENDER),)


@pytest.mark.parametrize(
    ("path", "name", "number"),
    [
        ("student-a_03_repetition_spread.ipynb", "student-a", ""),
        ("03_repetition_spread_20261234.ipynb", "20261234", ""),
        ("capstone_12/answers.ipynb", "12", ""),
        ("My.ipynb", "My", ""),
        ("hw_3_20261234_ann.ipynb", "20261234_ann", ""),
        ("team_101_1234_567890_x.ipynb", "team_101", "1234"),
        ("team_7_LATE_1234_567890_x.ipynb", "team_7", "1234"),
        ("red_team_1234_567890_x.ipynb", "red_team", "1234"),
        ("astudent_42_567890_x.ipynb", "astudent", "42"),
        ("astudent_1234_567890_03_repetition_spread.ipynb", "astudent", "1234"),
        ("astudent_1234_567890_2026_x.ipynb", "astudent", "1234"),
        ("astudent_LATE_1234_567890_20261234_x.ipynb", "astudent", "1234"),
        (f"HW_3_student-a{ATTEMPT}_x.ipynb", "student-a", ""),
        (f"Problem_Set_3_student_a{ATTEMPT}_x.ipynb", "student_a", ""),
        (f"HW_3_20261234{ATTEMPT}_x.ipynb", "20261234", ""),
        ("13394-80551 - Student A - Mar 29, 2026 1205 PM/x.ipynb", "Student A", "13394"),
        ("13394-80551 - A - B - Mar 29, 2026 1205 PM - x - y.ipynb", "A - B", "13394"),
        ("1-2 - Student A - Mar 29, 2026 1205 PM/a_123_4567_x.ipynb", "Student A", "1"),
    ],
)
def test_the_student_is_told_from_the_title_and_the_files_own_name(path, name, number):
    assert who(path) == [(name, number)]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("LATE_anon_Zk91p_567891_x.ipynb", "anon_Zk91p_567999_x.ipynb"),
        ("astudent_42_567890_x.ipynb", "astudent_42_567999_x-1.ipynb"),
        *[
            (f"13394-80551 - A - {first}/z.ipynb", f"13394-80551 - A - {second}/b.ipynb")
            for first, second in [
                ("Mar 29, 2026 1205 PM", "Mar 29, 2026 105 PM"),
                ("Mar 29, 2026 1205 AM", "Mar 29, 2026 111 AM"),
                ("Mar 29, 2026 1159 PM", "Apr 2, 2026 900 AM"),
                ("31 December 2026 2359", "1 January 2027 0001"),
            ]
        ],
    ],
)
def test_two_attempts_are_one_students_and_in_order(earlier, later):
    first, second, _ = sent_by(earlier, later, "bstudent_1234_567000_x.ipynb")
    assert first.student == second.student
    assert first.attempt < second.attempt


@pytest.mark.parametrize(
    "paths",
    [
        ["anon_Zk91p_567891_x.ipynb", "anon_zk91p_567999_x.ipynb"],
        ["team_101_1234_567890_x.ipynb", "team_101_1235_567891_x.ipynb"],
        ["ps_3_20261234_ann.ipynb", "ps_3_20265678_bob.ipynb"],
        ["ann/ps_3_2026_x.ipynb", "bob/ps_3_2026_x.ipynb"],
        ["stats_1_2026_fall/ann.ipynb", "stats_1_2026_fall/bob.ipynb"],
        [f"{n}-80551 - Student A - Mar 29, 2026 1205 PM/x.ipynb" for n in (1, 2)],
        [f"Student A_{n}_assignsubmission_file_/x.ipynb" for n in (1, 2)],
    ],
)
def test_two_students_are_not_made_one(paths):
    first, second = sent_by(*paths)
    assert first.student.key != second.student.key


def test_the_rest_of_a_canvas_download_settles_an_id_and_otherwise_it_is_noted():
    path = "astudent_1234_567890_20261234_x.ipynb"
    assert Note(Kind.OTHER_READING, {"id": "1234"}) in sent_by(path)[0].notes
    settled, _ = sent_by(path, "bstudent_1235_567001_x.ipynb")
    assert (settled.student.id, settled.notes) == ("1234", ())


def test_blackboards_receipt_settles_a_username_and_otherwise_it_is_noted():
    paths = [f"Cross_Validation_van_a{ATTEMPT}_x.ipynb", f"Cross_Validation_b{ATTEMPT}_x.ipynb"]
    assert who(*paths) == [("van_a", ""), ("b", "")]
    assert sent_by(paths[0])[0].notes[0].kind == Kind.UNCLEAR_TITLE
    receipt = {f"Cross_Validation_van_a{ATTEMPT}.txt": b"Name: A (Al) van A (van_a)\r\nAss"}
    settled, _ = sent_by(paths[0], *receipt, contents=receipt)
    assert (settled.student.name, settled.notes) == ("van_a", ())


def test_a_date_in_another_language_keeps_the_student_and_is_noted():
    (sender,) = sent_by("13394-80551 - Student A - 29 mars 2026 1205/x.ipynb")
    assert (sender.student.name, sender.student.id) == ("Student A", "13394")
    assert sender.notes == (Note(Kind.UNREAD_DATE, {"date": "29 mars 2026 1205"}),)
