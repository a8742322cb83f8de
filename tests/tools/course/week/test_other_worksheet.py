"""Moodle skips every row of another assignment's worksheet, and gives no error."""

from dataclasses import replace

import pytest

from tests.tools.course import classroom as c
from tests.tools.course.classlist.platforms import Group, Moodle, people
from tools.course.errors import GradingError

A, B, C = CLASS = people(3)
GROUPS = {A: Group("Red", 7), B: Group("Red", 7), C: Group("Blue", 8)}
OTHER_NUMBERS = {A: 5023, B: 5021, C: 5022}
DOWNLOAD = "ST301-Week 3-8812"
WORKSHEET = "Grades-ST301-Week 3-8812.csv"
OTHER_WORKSHEET = "Grades-ST301-Week 2-8790.csv"
UNCHECKED = "could not be checked"


def grade(sums, files, listed, *, download="in", worksheet="class.csv"):
    """Returns what was said."""
    work = sums.answered("Because.")
    c.send(sums.root, {worksheet: listed.export(CLASS)})
    said = []
    c.grade(
        c.send(sums.root / download, dict.fromkeys(files, work)),
        sums.out,
        source=sums.source,
        assignment=c.assignment(sums.root, ["1.1"]),
        class_list=sums.root / worksheet,
        say=said.append,
    )
    return "\n".join(said)


def arrived(sums, moodle, worksheet="class.csv"):
    return moodle.imported((sums.out / "upload" / worksheet).read_bytes(), CLASS)


@pytest.mark.parametrize("blind", [False, True])
def test_it_is_refused_before_any_grading_and_the_right_one_then_serves(sums, blind):
    moodle = Moodle(blind=blind)
    files = [moodle.path(person) for person in CLASS]
    with pytest.raises(GradingError, match=r"class\.csv is not the worksheet of this work"):
        grade(sums, files, replace(moodle, numbers=OTHER_NUMBERS))
    assert not (sums.out / "course/submitted").exists()

    assert UNCHECKED not in grade(sums, files, moodle)
    assert arrived(sums, moodle) == dict.fromkeys(CLASS, 100)


def test_a_refusal_leaves_the_earlier_upload(sums):
    moodle = Moodle()
    grade(sums, [moodle.path(A)], moodle)
    with pytest.raises(GradingError, match="is not the worksheet"):
        grade(sums, [moodle.path(A)], Moodle(numbers=OTHER_NUMBERS))
    assert arrived(sums, moodle) == {A: 100}


@pytest.mark.parametrize(("download", "within"), [(DOWNLOAD, ""), ("in", f"{DOWNLOAD}/")])
def test_for_groups_the_names_that_moodle_gave_the_two_files_decide(sums, download, within):
    moodle = Moodle(groups=GROUPS)
    files = [within + moodle.path(person) for person in CLASS]
    other = replace(moodle, numbers=OTHER_NUMBERS)
    with pytest.raises(GradingError, match=r"8790.*8812"):
        grade(sums, files, other, download=download, worksheet=OTHER_WORKSHEET)

    assert UNCHECKED not in grade(sums, files, moodle, download=download, worksheet=WORKSHEET)
    assert arrived(sums, moodle, WORKSHEET) == dict.fromkeys(CLASS, 100)


def test_groups_under_other_file_names_are_graded_and_the_doubt_is_told(sums):
    moodle = Moodle(groups=GROUPS)
    assert UNCHECKED in grade(sums, [moodle.path(A)], moodle)
    assert arrived(sums, moodle) == {A: 100, B: 100}


def test_late_work_from_a_second_moodle_assignment_can_join_the_first(sums):
    moodle = Moodle()
    grade(sums, [moodle.path(A)], moodle)
    late = Moodle(numbers=OTHER_NUMBERS).path(B)
    assert "Senders in doubt: 1" in grade(sums, [late], moodle, download="late")
    rows = c.table(sums.out / "matches.csv")
    rows[0]["is"] = B.email
    c.save(sums.out / "matches.csv", rows)
    grade(sums, [late], moodle, download="late")
    assert arrived(sums, moodle) == {A: 100, B: 100}
