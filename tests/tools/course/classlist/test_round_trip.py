"""From a platform's export and download, through the class list, to its importer."""

from dataclasses import replace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.tools.course.classlist.grading import matched_marks
from tests.tools.course.classlist.platforms import PLATFORMS, Person, from_csv, people, to_csv

CLASS = [*people(3), Person(3, "Stüdent", "D'É")]
A, B, C, D = CLASS
TOTALS = {A: 8, B: 2.5, D: 0}
each_platform = pytest.mark.parametrize("platform", PLATFORMS.values(), ids=PLATFORMS)


def upload(class_list, platform, totals):
    return class_list.filled(matched_marks(class_list, platform, totals))


@each_platform
def test_the_platform_imports_the_scaled_marks(read, platform):
    class_list = read(platform.export(CLASS), maximum=100)
    assert (class_list.platform, len(class_list.members)) == (platform.name, 4)
    filled = upload(class_list, platform, TOTALS)
    assert platform.imported(filled, CLASS) == {A: 100, B: 31.25, D: 0}


@pytest.mark.parametrize("key", [key for key in PLATFORMS if key.startswith("moodle")])
def test_without_marks_a_worksheet_comes_back_byte_for_byte(read, key):
    data = PLATFORMS[key].export(CLASS)
    assert read(data).filled({}) == data


@pytest.mark.parametrize("key", ["canvas", "canvas-semicolons", "canvas-split-names"])
def test_an_upload_to_canvas_leaves_the_marks_entered_since_the_export(read, key):
    canvas = PLATFORMS[key]
    filled = upload(read(canvas.export(CLASS)), canvas, {A: 8})
    entered = {("5501", A): 1, ("5501", B): 2, ("5502", C): 55}
    assert canvas.applied(filled, CLASS, entered) == entered | {("5502", A): 100}


@pytest.mark.parametrize("key", ["canvas", "blackboard", "blackboard-xls", "brightspace"])
def test_an_upload_to_a_gradebook_has_no_other_assignment_or_student(read, key):
    platform = PLATFORMS[key]
    text = upload(read(platform.export(CLASS)), platform, {A: 8}).decode(platform.encoding)
    assert A.username in text
    for other in ("Quiz 1", "4.5", "Final", "Coursework", "Scheme", B.username):
        assert other not in text


@settings(max_examples=40, derandomize=True)
@given(
    platform=st.sampled_from(list(PLATFORMS.values())),
    maximum=st.sampled_from([1, 7.5, 20, 1000]),
    everyone=st.permutations(people(6)),
    totals=st.lists(st.floats(0, 8), min_size=2, max_size=6),
)
def test_each_student_gets_their_own_share(read, platform, maximum, everyone, totals):
    platform, totals = (
        replace(platform, maximum=maximum),
        dict(zip(people(6), totals, strict=False)),
    )
    options = {"maximum": maximum} if platform.name == "plain" else {}
    filled = upload(read(platform.export(everyone), **options), platform, totals)
    expected = {person: total / 8 * maximum for person, total in totals.items()}
    assert platform.imported(filled, everyone) == pytest.approx(expected, abs=0.00501)


SAVED = {
    "bom-crlf": lambda rows: to_csv(rows, "utf-8-sig", lineterminator="\r\n"),
    "cr": lambda rows: to_csv(rows, lineterminator="\r"),
    "semicolons-windows": lambda rows: to_csv(rows, "cp1252", delimiter=";"),
    "tabs-utf-16": lambda rows: to_csv(rows, "utf-16", delimiter="\t"),
    "empty-rows": lambda rows: to_csv([[], *rows[:2], [""] * len(rows[0]), *rows[2:], []]),
    "empty-columns": lambda rows: to_csv([[*row, "", ""] for row in rows]),
    "shouted": lambda rows: to_csv([[f" {text.upper()} " for text in rows[0]], *rows[1:]]),
    "columns-reversed": lambda rows: to_csv([row[::-1] for row in rows]),
    "rows-reversed": lambda rows: to_csv([rows[0], *rows[:0:-1]]),
    "zeros-lost": lambda rows: to_csv([[text.lstrip("0") for text in row] for row in rows]),
    "pasted-twice": lambda rows: to_csv(rows + rows),
    "titled": lambda rows: to_csv([["Statistics, spring"], *rows]),
}


@pytest.mark.parametrize("key", ["moodle", "canvas", "blackboard", "brightspace", "plain"])
@pytest.mark.parametrize("way", SAVED)
def test_a_list_saved_another_way_gives_the_same_marks(read, key, way):
    platform = PLATFORMS[key]
    class_list = read(SAVED[way](platform.rows(CLASS)), maximum=100)
    assert (class_list.platform, len(class_list.members)) == (platform.name, 4)
    filled = upload(class_list, platform, TOTALS)
    encoding, delimiter = {
        "semicolons-windows": ("cp1252", ";"),
        "tabs-utf-16": ("utf-16", "\t"),
    }.get(way, ("utf-8-sig", ","))
    rows = from_csv(filled, encoding, delimiter)
    (column,) = {
        at
        for row in rows
        for at, text in enumerate(row)
        if text.strip().lower().startswith(("week 3 (", "week 3 [", "week 3 points"))
        or text.strip().lower() in ("grade", "week 3")
    }
    marks = {
        (person, round(float(row[column].replace(",", ".")), 5))
        for person in CLASS
        for row in rows
        if any(person.username in text for text in row) and row[column]
    }
    assert marks == {(A, 100), (B, 31.25), (D, 0)}


@settings(derandomize=True)
@example(notes=[";\r", ";,", ";\r", ';"'], delimiter=",")
@given(
    notes=st.lists(st.text('ab ,;\t"\r\né', max_size=6), min_size=4, max_size=4),
    delimiter=st.sampled_from(",;\t"),
)
def test_any_text_beside_a_mark_survives(read, notes, delimiter):
    def saved(mark):
        rows = [["id", "before", "mark", "after"], ["s1", notes[0], mark, notes[1]]]
        rows.append(["s2", notes[2], "", notes[3]])
        return to_csv(rows, delimiter=delimiter, lineterminator="\r\n")

    class_list = read(saved(""))
    assert class_list.filled({class_list.find("s1"): (7, 8)}) == saved("7")
