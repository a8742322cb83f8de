"""Whether a worksheet is that of the work, with the stand-in's importer as the truth."""

from dataclasses import replace
from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tools.course.classlist.grading import matched_marks
from tests.tools.course.classlist.platforms import Canvas, Group, Moodle, people
from tools.course.classlist import Download
from tools.course.classlist.belonging import UNCHECKED
from tools.course.errors import GradingError
from tools.course.submissions.names import senders

A, B, C, D = CLASS = people(4)
GROUPS = {A: Group("Red", 7), B: Group("Red", 7), C: Group("Blue", 8), D: Group("Gold", 9)}


def download(moodle, sent, *names):
    paths = [PurePosixPath(moodle.path(person)) for person in sent]
    students = [sender.student for sender in senders(paths, []).values()]
    return Download(senders=students, names=names)


@settings(max_examples=60, derandomize=True)
@given(
    sent=st.lists(st.sampled_from(CLASS), min_size=1, unique=True),
    numbers=st.permutations(range(5021, 5025)),
    moodle=st.builds(
        Moodle, german=st.booleans(), blind=st.booleans(), groups=st.sampled_from([{}, GROUPS])
    ),
)
def test_a_worksheet_is_taken_only_if_its_marks_would_arrive(read, sent, numbers, moodle):
    work = download(moodle, sent, "ST301-Week 3-8812.zip")
    right = read(moodle.export(CLASS))
    assert right.check_belongs(work, "Grades-ST301-Week 3-8812.csv") == ""
    upload = right.filled(matched_marks(right, moodle, dict.fromkeys(sent, 8)))
    assert set(moodle.imported(upload, CLASS)) >= set(sent)

    other = replace(moodle, numbers=dict(zip(CLASS, numbers, strict=True)))
    wrong = read(other.export(CLASS))
    assert moodle.imported(wrong.filled(dict.fromkeys(wrong.members, (8, 8))), CLASS) == {}
    with pytest.raises(GradingError, match="is not the worksheet of this work"):
        wrong.check_belongs(work, "Grades-ST301-Week 2-8790.csv")


def test_numbers_that_are_other_students_are_refused(read):
    shifted = {person: CLASS[at - 1].participant for at, person in enumerate(CLASS)}
    class_list = read(Moodle(numbers=shifted).export(CLASS))
    with pytest.raises(GradingError, match="Student A with the number 4021"):
        class_list.check_belongs(download(Moodle(), CLASS), "class.csv")


def test_one_number_that_agrees_outweighs_a_filter_an_old_status_and_any_file_name(read):
    class_list = read(Moodle(absent=[B]).export([B]))
    work = download(Moodle(), CLASS, "ST301-Week 3-8812.zip")
    assert class_list.check_belongs(work, "Grades-ST301-Week 2-8790.csv") == ""


@pytest.mark.parametrize(
    "name",
    [
        "ST301-Week 3-8812",
        "ST301-Week 3-8812 (1).zip",
        "ST301-Week 3-8812(2).zip",
        "ST301-Week 3-8812-2.zip",
        "ST301-2027-Take-home 3-Tutor group 2-8812.zip",
    ],
)
def test_moodles_names_are_known_as_a_browser_saves_them(read, name):
    moodle = Moodle(groups=GROUPS)
    class_list, work = read(moodle.export(CLASS)), download(moodle, CLASS, "Downloads", name)
    assert class_list.check_belongs(work, "Bewertungen-ST301-Week 3-8812 (3).csv") == ""
    with pytest.raises(GradingError, match="assignment 8790, and the work from 8812"):
        class_list.check_belongs(work, "Grades-ST301-Week 2-8790.csv")


@pytest.mark.parametrize(
    ("work", "worksheet"),
    [
        ("submissions.zip", "class.csv"),
        ("ST301-Week 3-8812.zip", "class.csv"),
        ("hand-in-2027", "Grades-ST301-Week 3-8812.csv"),
        ("2027-03-29", "grades-2027-03-30.csv"),
        ("st301-week-3.zip", "grades-st301-list-1.csv"),
    ],
)
def test_names_of_the_instructors_own_prove_nothing(read, work, worksheet):
    moodle = Moodle(groups=GROUPS)
    class_list = read(moodle.export(CLASS))
    assert class_list.check_belongs(download(moodle, CLASS, work), worksheet) == UNCHECKED


@pytest.mark.parametrize("german", [False, True])
def test_a_groups_work_contradicts_a_worksheet_by_which_it_sent_none(read, german):
    moodle = Moodle(german=german, groups=GROUPS, absent=[A, C])
    class_list = read(moodle.export(CLASS))
    assert class_list.check_belongs(download(moodle, [B, D]), "class.csv") == UNCHECKED
    with pytest.raises(GradingError, match='"Blue" has handed nothing in'):
        class_list.check_belongs(download(moodle, CLASS), "class.csv")


def test_only_a_worksheet_and_only_moodles_folders_are_checked(read):
    work = download(Moodle(), CLASS)
    assert read(Canvas().export(CLASS)).check_belongs(work, "class.csv") == ""
    assert read(Moodle().export(CLASS)).check_belongs(Download(senders=[]), "class.csv") == ""
