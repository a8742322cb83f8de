"""Groups, blind marking, drafts, zeros and corrections."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tools.course.classlist.grading import matched_marks, matches
from tests.tools.course.classlist.platforms import NOON, Grade, Group, Moodle, people
from tools.course.classlist import Doubt

A, B, C, D = CLASS = people(4)
# Each group has the number of a participant who is not in it.
RED = Group("Team_Red: R&D", C.participant)
BLUE = Group("Team Blue", A.participant)
GROUPS = {A: RED, B: RED, C: BLUE}
LATER = NOON + timedelta(hours=1)
each_language = pytest.mark.parametrize("german", [False, True])
blind_or_not = pytest.mark.parametrize("blind", [False, True])


def uploaded(read, moodle, totals):
    class_list = read(moodle.export(CLASS))
    return class_list.filled(matched_marks(class_list, moodle, totals))


@each_language
@blind_or_not
def test_a_groups_mark_goes_to_its_members(read, german, blind):
    moodle = Moodle(german=german, blind=blind, groups=GROUPS)
    upload = uploaded(read, moodle, {A: 8, C: 2})
    assert moodle.imported(upload, CLASS) == {A: 100, B: 100, C: 25}


@blind_or_not
@pytest.mark.parametrize("groups", [{}, {A: Group("Team Green", 1)}])
def test_a_group_that_is_not_on_the_worksheet_is_unmatched(read, blind, groups):
    class_list = read(Moodle(blind=blind, groups=groups).export(CLASS))
    (found,) = matches(class_list, [Moodle(groups=GROUPS).path(A)])
    assert isinstance(found, Doubt)
    assert "no group has that name" in found.reason


def test_the_folder_of_all_who_have_no_group_is_unmatched(read):
    moodle = Moodle(groups=GROUPS)
    (found,) = matches(read(moodle.export(CLASS)), [moodle.path(D)])
    assert isinstance(found, Doubt)


@pytest.mark.parametrize("other", ["Team 11", "Team 1:1"])
def test_groups_that_a_folders_name_cannot_tell_apart_are_unmatched(read, other):
    moodle = Moodle(groups={A: Group("Team 1:1", 7), B: Group(other, 8)})
    found = matches(read(moodle.export(CLASS)), [moodle.path(A), moodle.path(B)])
    assert [type(each) for each in found] == [Doubt, Doubt]


@pytest.mark.parametrize("name", ["Team Red-Student B", "stub26 Student B", "B Student"])
def test_a_folder_with_more_than_the_students_name_is_still_theirs(read, name):
    class_list = read(Moodle(groups=GROUPS).export(CLASS))
    path = f"{name}_{B.participant}_assignsubmission_file_/x.ipynb"
    assert matches(class_list, [path]) == [(class_list.find(B.number),)]


@settings(max_examples=40, derandomize=True)
@given(
    ids=st.permutations([person.participant for person in CLASS]),
    places=st.lists(st.integers(0, 3), min_size=4, max_size=4),
    german=st.booleans(),
    blind=st.booleans(),
)
def test_whatever_the_groups_numbers_nobody_gets_another_groups_mark(
    read, ids, places, german, blind
):
    place_of = dict(zip(CLASS, places, strict=True))
    groups = {person: Group(f"Team {place}", ids[place]) for person, place in place_of.items()}
    moodle = Moodle(german=german, blind=blind, groups=groups, maximum=8)
    assert moodle.imported(uploaded(read, moodle, place_of), CLASS) == place_of


@each_language
@blind_or_not
@pytest.mark.parametrize("groups", [{}, GROUPS])
def test_anonymity_and_drafts_are_read_in_any_language(read, german, blind, groups):
    rows = Moodle(german=german, blind=blind, groups=groups, drafts=[B]).rows(CLASS)
    if german:
        rows[0] = [f"列{letter}" for letter, _ in zip("ABCDEFGHIJKL", rows[0], strict=False)]
    class_list = read(rows)
    assert [member.anonymous for member in class_list.members] == [blind] * 4
    assert class_list.drafts == {class_list.members[1]}


def test_an_anonymous_download_matches_whatever_word_hides_the_names(read):
    class_list = read(Moodle(blind=True).export(CLASS))
    paths = [f"某人_{person.participant}_assignsubmission_file/x.ipynb" for person in (A, B)]
    assert matches(class_list, paths) == [(member,) for member in class_list.members[:2]]


def test_an_anonymous_download_matches_once_the_worksheet_shows_the_names(read):
    class_list = read(Moodle().export(CLASS))
    assert matches(class_list, [Moodle(blind=True).path(B)]) == [(class_list.find(B.number),)]


@each_language
def test_a_zero_arrives(read, german):
    moodle = Moodle(german=german)
    assert moodle.imported(uploaded(read, moodle, {A: 0, B: 0.0001}), CLASS) == {A: 0, B: 0}


def test_a_corrected_mark_needs_a_fresh_worksheet_and_then_arrives(read):
    moodle = Moodle()
    old = read(moodle.export(CLASS))
    first = matched_marks(old, moodle, {A: 4, B: 4})
    assert old.upload_advice(first, {}) == ""
    history = json.loads(json.dumps(old.upload_history(first, {})))
    moodle = moodle.after(old.filled(first), CLASS)

    with_late_work = matched_marks(old, moodle, {A: 4, B: 4, C: 8})
    assert old.upload_advice(with_late_work, history) == ""

    corrected = matched_marks(old, moodle, {A: 6, B: 4})
    history = old.upload_history(corrected, history)
    assert moodle.imported(old.filled(corrected), CLASS) == {}
    assert "(Student A). Download a fresh worksheet" in old.upload_advice(corrected, history)

    fresh = read(moodle.export(CLASS))
    corrected = matched_marks(fresh, moodle, {A: 6, B: 4})
    assert fresh.upload_advice(corrected, history) == ""
    assert moodle.after(fresh.filled(corrected), CLASS, LATER).grades[A].mark == 75


def test_a_mark_typed_in_moodle_since_the_download_is_kept(read):
    upload = uploaded(read, Moodle(), {A: 4, B: 4})
    assert Moodle(grades={A: Grade(90, NOON)}).imported(upload, CLASS) == {B: 50}


def test_in_another_language_a_correction_needs_an_english_worksheet(read):
    moodle = Moodle(german=True, grades={A: Grade(50, NOON), B: Grade(50, NOON)})
    class_list = read(moodle.export(CLASS))
    marks = matched_marks(class_list, moodle, {A: 6, B: 4, C: 8})
    assert moodle.imported(class_list.filled(marks), CLASS) == {C: 100}
    assert "(Student A). Set your Moodle language" in class_list.upload_advice(marks, {})

    english = replace(moodle, german=False)
    assert english.imported(uploaded(read, english, {A: 6}), CLASS)[A] == 75
