"""Names that can be read in more than one way."""

from pathlib import PurePosixPath

import pytest

from tools.course.exercise_sets import assignments
from tools.course.notes import Kind, Note
from tools.course.submissions.names import Student, senders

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


@pytest.mark.parametrize(
    "prefix",
    [
        "Student A_4021_assignsubmission_file_/",
        "Student A_4021_assignsubmission_file/",
        "Student A_4021_assignsubmission_file_",
        "Default group_assignsubmission_file/",
        "astudent_12_3456_",
        "astudent_LATE_1234_567890_",
        "LATE_anon_Zk91p_567891_",
        f"Week 3_student-a{ATTEMPT}_",
        "13394-80551 - Student A - Mar 29, 2026 1205 PM/",
        "13394-80551 - Student A - Mar 29, 2026 1205 PM - ",
    ],
)
@pytest.mark.parametrize("folder", ["", "download/"])
def test_a_files_own_path_is_what_the_student_called_it(folder, prefix):
    own = ["work.ipynb", "_helper.py", "2026_data.csv", "all.zip/data/x.csv"]
    found = sent_by(*(folder + prefix + name for name in own))
    assert [str(sender.own_path) for sender in found] == own
    assert len({sender.student for sender in found}) == 1


def test_a_module_that_was_sent_to_canvas_again_keeps_its_name():
    (sender,) = sent_by("astudent_1234_567890_helper-2.py")
    assert str(sender.own_path) == "helper.py"


LABELS = [
    "Student {}_402{}_assignsubmission_file/",
    "student{}_123{}_567890_x.zip/",
    "student{}_123{}_567890_",
    f"Week 3_student-{{}}{{}}{ATTEMPT}_",
    "{1}-80551 - Student {0} - Mar 29, 2026 1205 PM/",
]


@pytest.mark.parametrize("outer", LABELS)
@pytest.mark.parametrize("inner", LABELS)
def test_a_file_named_like_a_classmates_is_still_its_senders(outer, inner):
    own = outer.format("A", 1)
    notebook, imitation = sent_by(f"{own}work.ipynb", own + inner.format("B", 2) + "helper.py")
    assert imitation.student == notebook.student


def test_a_folder_named_like_canvass_does_not_take_another_platforms_download():
    paths = [f"{n}-80551 - Student {n} - Mar 29, 2026 1205 PM/x.ipynb" for n in (1, 2)]
    *found, _ = who(*(f"STAT_101_2026_autumn/{path}" for path in [*paths, "index.html"]))
    assert found == [("Student 1", "1"), ("Student 2", "2")]


@pytest.mark.parametrize("word", ["attempt", "poging", "Versuch", "tentative", "尝试"])
def test_blackboards_names_are_read_in_any_language(word):
    stem = f"Week 3_student-a_{word}_2026-10-01-12-30-00"
    notebook, receipt = sent_by(f"{stem}_x.ipynb", f"{stem}.txt")
    assert notebook.student == receipt.student == Student("student-a")
    assert (notebook.receipt, receipt.receipt) == (False, True)


def test_a_students_own_timestamp_is_not_blackboards():
    (sender,) = sent_by("student_a_saved_2026-10-01-12-30-00.ipynb")
    assert not sender.labelled


@pytest.mark.parametrize(
    "form",
    [
        "Student A - 05 March 2026 612 PM/",
        "Student A- Mar 5, 2026 612 PM - ",
        "Mar 5, 2026 612 PM - Student A/",
        "Mar 5, 2026 612 PM - Student A - ",
        "Student A - 2026-03-05 1812/",
        "Student A - 5 March, 2026 18_12 (1)/",
        "Student A - Mar 5, 2026 612 p.m..zip/",
    ],
)
def test_brightspaces_names_are_read_by_their_shape(form):
    (sender,) = sent_by(f"13394-80551 - {form}x.ipynb")
    assert sender.student == Student("Student A", "13394")
    assert (sender.attempt[0], str(sender.own_path)) == (2026_03_05_1812, "x.ipynb")


def test_a_student_number_is_not_taken_for_brightspaces_date():
    path = "13394-80551 - 20261234 Student - 05 March 2026 612 PM/x.ipynb"
    assert who(path) == [("20261234 Student", "13394")]


def test_a_date_that_could_be_either_way_round_is_noted():
    (sender,) = sent_by("13394-80551 - Student A - 05-03-2026 1812/x.ipynb")
    assert [note.kind for note in sender.notes] == [Kind.UNREAD_DATE]


@pytest.mark.parametrize(
    ("path", "anonymous"),
    [
        ("Participant_12_assignsubmission_file/x.ipynb", True),
        ("Teilnehmerin_12_assignsubmission_file/x.ipynb", True),
        ("anon_Zk91p_567891_x.ipynb", True),
        ("Student A_12_assignsubmission_file/x.ipynb", False),
        ("Participant.ipynb", False),
        ("anon_.ipynb", False),
    ],
)
def test_only_a_platform_makes_a_sender_anonymous(path, anonymous):
    assert sent_by(path)[0].student.anonymous == anonymous
