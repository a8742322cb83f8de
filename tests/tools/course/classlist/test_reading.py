"""The choice of column, the forms of a plain list, and the lists that are refused."""

import pytest

from tests.tools.course.classlist.platforms import (
    Blackboard,
    Brightspace,
    Canvas,
    Moodle,
    Plain,
    people,
    to_csv,
)
from tools.course.classlist import read_class_list
from tools.course.errors import GradingError

CLASS = people(3)
gradebooks = pytest.mark.parametrize("platform", [Canvas(), Blackboard(), Brightspace()])


def edited(platform, old, new):
    return [[text.replace(old, new) for text in row] for row in platform.rows(CLASS)]


def without(platform, heading):
    rows = platform.rows(CLASS)
    kept = [at for at, text in enumerate(rows[0]) if not text.startswith(heading)]
    return [[row[at] for at in kept] for row in rows]


@gradebooks
def test_a_named_column_outranks_the_title_and_the_files_maximum_the_one_given(read, platform):
    assert read(platform.export(CLASS), column=" quiz-1", maximum=50).describe(8) == (
        f'The class list is from {platform.name}, and the marks go in the column "Quiz 1", '
        "scaled from 8 to be out of 5."
    )


@gradebooks
@pytest.mark.parametrize("options", [{"title": ""}, {"title": "Week 4"}, {"column": "Week"}])
def test_the_choices_are_listed_without_the_totals(read, platform, options):
    with pytest.raises(GradingError, match=r'--column.*file: "Quiz 1", "Week 3"\.$'):
        read(platform.export(CLASS), **options)


@gradebooks
def test_the_only_column_is_taken_unless_it_has_marks(read, platform):
    assert '"Week 3"' in read(without(platform, "Quiz 1"), title="Other").describe(8)
    with pytest.raises(GradingError, match='"Quiz 1", already has some'):
        read(without(platform, "Week 3"))


def test_columns_of_one_name_are_told_apart_in_full(read):
    rows = edited(Canvas(), "Quiz 1", "Week 3")
    with pytest.raises(GradingError, match=r'"Week 3 \(5501\)", "Week 3 \(5502\)"'):
        read(rows)
    assert read(rows, column="Week 3 (5501)").describe(8).endswith("out of 5.")


@pytest.mark.parametrize(
    ("platform", "total"),
    [
        (Canvas(), "Final Score"),
        (Blackboard(), "Coursework"),
        (Blackboard(spanish=True), "Coursework"),
        (Brightspace(), "Calculated Final Grade"),
    ],
)
def test_a_total_is_never_filled(read, platform, total):
    with pytest.raises(GradingError, match="worked out by the platform"):
        read(platform.export(CLASS), column=total)


REFUSED = {
    "moodle-scale": (edited(Moodle(), "100.00", "Fail\nPass"), "on a scale"),
    "german-scale": (edited(Moodle(german=True), "100,00", "Gut\nSchlecht"), "on a scale"),
    "canvas-letters": (edited(Canvas(title="X"), "4.50", "B+"), "by letter"),
    "canvas-no-points": (Canvas(maximum=0).rows(CLASS), "out of 0"),
    "blackboard-schema": (edited(Blackboard(), "100 Score", "100 Honours"), 'as "Honours"'),
    "spanish-letters": (edited(Blackboard(spanish=True), "0 Puntuación", "0 Letra"), "Letra"),
    "brightspace-pass": (edited(Brightspace(), "Numeric", "PassFail"), "pass or fail"),
    "moodle-maximum": (edited(Moodle(), "100.00", "#REF!"), "one number, but has #REF!"),
    "no-identifier": (without(Moodle(), "Identifier"), '"Identifier"'),
    "no-modified": (without(Moodle(), "Last modified (g"), "Last modified"),
    "german-reversed": ([row[::-1] for row in Moodle(german=True).rows(CLASS)], "their places"),
    "no-id": (without(Canvas(), "ID"), '"ID"'),
    "no-username": (without(Blackboard(), "Username"), '"Username"'),
    "no-line-end": (without(Brightspace(), "End-of"), "End-of-Line"),
    "no-items": ([row[:6] for row in Blackboard().rows(CLASS)], "no column that takes points"),
    "rounded": (edited(Plain(), "00260102", "1.23457E+11"), r"row 3 to 1\.23457E\+11"),
    "rounded-headerless": ("1,23457E+11;Student A\n1,23457E+11;Student B\n", "rounded"),
    "one-id-twice": (edited(Canvas(), "13392", "13391"), "Rows 4 and 5 are both for 13391"),
    "xlsx": (b"PK\x03\x04\x14\x00", 'workbook.*Save it as "CSV'),
    "picture": (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
    "empty": ("", "empty"),
    "header-only": (Moodle().rows([]), "no students"),
    "open-quote": (
        'id,name\n1,"Student A\n2,Student B\n',
        "Row 2 .* quotation mark in column B",
    ),
    "shifted": ("name,id\nA, Student,1\nStudent B,2\n", "Row 2 has more cells"),
    "two-mark-columns": ("id,mark,grade\n1,,\n", '"mark", "grade"'),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_file_and_the_cause(read, case):
    data, cause = REFUSED[case]
    with pytest.raises(GradingError, match=rf"class\.csv.*{cause}"):
        read(data, title="Quiz 1" if case == "canvas-letters" else "Week 3")


def test_wrong_options_are_refused(read, tmp_path):
    with pytest.raises(GradingError, match=r"absent\.csv cannot be read"):
        read_class_list(tmp_path / "absent.csv")
    with pytest.raises(GradingError, match="above 0"):
        read("id\n1\n", maximum=0)
    with pytest.raises(GradingError, match="who the students are"):
        read("id\n1\n", column="ID")


@pytest.mark.parametrize(
    ("text", "sender", "expected"),
    [
        ("007\n008", "7", "007,6.5\n008,"),
        ("student-a\nstudent-b\n", "student-b", "student-a,\nstudent-b,6.5\n"),
        ("student\nstua26\n", "stua26", "student,Week 3\nstua26,6.5\n"),
        ("Kennung\n1001\n1002\n", "1001", "Kennung,Week 3\n1001,6.5\n1002,\n"),
        ("Student A\nStudent B\n", "a student", "Student A,6.5\nStudent B,\n"),
        ("1;A, Student\n2;B, Student\n", "student-a", "1;A, Student;6,5\n2;B, Student;\n"),
        ("Student,A,101\nStudent,B,102\n", "student-a", "Student,A,101,6.5\nStudent,B,102,\n"),
        ("Name,UPI\nStudent A,stua26\n", "stua26", "Name,UPI,Week 3\nStudent A,stua26,6.5\n"),
        ("id,Mark,x\n1\n2,,y\n", "1", "id,Mark,x\n1,6.5\n2,,y\n"),
        ("id,Grade\n1,\n2,77\n", "1", "id,Grade,Week 3\n1,,6.5\n2,77,\n"),
        ("id,mark,week 3\n1,2,\n", "1", "id,mark,week 3\n1,2,6.5\n"),
        ("id,,\n1001.0,,\n", "1001", "id,Week 3,\n1001.0,6.5,\n"),
        ("id\n'007\n'007\n", "007", "id,Week 3\n'007,6.5\n'007,6.5\n"),
    ],
)
def test_a_plain_list_gets_unscaled_marks(read, text, sender, expected):
    class_list = read(text)
    assert class_list.filled({class_list.find(sender): (6.5, 8)}).decode() == expected


def test_rows_with_only_a_name_in_common_stay_two_students(read):
    assert len(read("name\nStudent A\nStudent A\n").members) == 2


@pytest.mark.parametrize("platform", [Moodle(), Canvas(), Blackboard(), Brightspace(), Plain()])
def test_a_rule_and_a_line_of_totals_are_not_students(read, platform):
    assert len(read([*platform.rows(CLASS), ["---"], ["Total"]]).members) == 3


def test_a_list_of_ones_own_is_not_taken_for_canvass(read):
    class_list = read("Student,ID,Quiz (10)\nStudent A,,7\nStudent B,1002,8\n")
    assert (class_list.platform, len(class_list.members)) == ("plain", 2)


def test_rounding_never_passes_the_maximum(read):
    class_list = read("id\n1\n", maximum=0.666)
    assert class_list.filled({class_list.members[0]: (8, 8)}).endswith(b"1,0.666\n")


@pytest.mark.parametrize(
    ("platform", "row", "column", "cell"),
    [
        (Moodle(), 1, 7, "No"),
        (Moodle(german=True), 1, 7, "Nein"),
        (Canvas(), 3, 6, "EX"),
        (Canvas(), 3, 6, "N/A"),
    ],
)
def test_a_locked_or_excused_cell_is_left_and_named(read, platform, row, column, cell):
    rows = platform.rows(CLASS)
    rows[row][column] = cell
    class_list = read(rows)
    filled = class_list.filled(dict.fromkeys(class_list.members, (4, 8)))
    assert platform.imported(filled, CLASS) == dict.fromkeys(CLASS[1:], 50)
    assert list(class_list.locked) == class_list.members[:1]
    assert class_list.members[0].name in class_list.describe(8)


@pytest.mark.parametrize(
    ("platform", "mark"),
    [(Moodle(german=True), b'"31,25"'), (Canvas(delimiter=";"), b";31,25\n")],
)
def test_a_decimal_comma_is_kept(read, platform, mark):
    class_list = read(platform.export(CLASS))
    assert mark in class_list.filled({class_list.members[0]: (2.5, 8)})


def test_english_moodle_gets_a_point_whatever_a_spreadsheet_wrote(read):
    class_list = read(edited(Moodle(), "100.00", "100,00"))
    filled = class_list.filled({class_list.members[0]: (2.5, 8)})
    assert Moodle().imported(filled, CLASS) == {CLASS[0]: 31.25}


@pytest.mark.parametrize(
    ("platform", "unknown"), [(Moodle(german=True), 11), (Blackboard(spanish=True), 6)]
)
def test_headings_in_an_unknown_language_are_read_by_their_places(read, platform, unknown):
    rows = platform.rows(CLASS)
    rows[0][:unknown] = [f"列{letter}" for letter in "ABCDEFGHIJK"[:unknown]]
    class_list = read(rows)
    member = class_list.find("stub26")
    assert (class_list.platform, member.name, member.id) == (
        platform.name,
        "Student B",
        "00260102",
    )
    assert class_list.describe(8).endswith("out of 100.")


UNSTATED_MAXIMUM = [
    (Canvas(), [row for row in Canvas().rows(CLASS) if "Points" not in row[0]]),
    (Canvas(), edited(Canvas(), "100.00", "")),
    (Blackboard(), edited(Blackboard(), " [Total Pts: 100 Score]", "")),
    (Brightspace(), edited(Brightspace(), " <Numeric MaxPoints:100 Weight:20>", "")),
    (Moodle(), without(Moodle(), "Maximum")),
]


@pytest.mark.parametrize(("platform", "rows"), UNSTATED_MAXIMUM)
def test_a_platforms_list_with_no_maximum_asks_for_one(read, platform, rows):
    data = to_csv(rows, quoting=platform.quoting)
    with pytest.raises(GradingError, match=r"out of.* --maximum, or maximum = "):
        read(data)
    class_list = read(data, maximum=100)
    filled = class_list.filled({class_list.members[0]: (2, 8)})
    assert platform.imported(filled, CLASS) == {CLASS[0]: 25}


@pytest.mark.parametrize(
    ("shown", "maximum"),
    [
        *[(text, 1000) for text in ("1,000", "1.000", "1 000", "1,000.00", "1.000,00")],
        *[("7,5", 7.5), ("0.250", 0.25), ("12.125", 12.125), ("100,00", 100)],
    ],
)
def test_a_maximum_is_read_with_or_without_thousands(read, shown, maximum):
    class_list = read(edited(Blackboard(), "100 Score", f"{shown} Score"))
    assert class_list.describe(8).endswith(f"out of {maximum}.")


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (Moodle(delimiter=";").export(CLASS), "Moodle does not import semicolons"),
        (Brightspace(delimiter=";").export(CLASS), "does not import semicolons"),
        (to_csv([["Spring"], *Moodle().rows(CLASS)]), "delete the rows above the header"),
    ],
    ids=["moodle", "brightspace", "titled"],
)
def test_what_would_stop_the_upload_is_said(read, data, advice):
    assert advice in read(data).describe(8)
