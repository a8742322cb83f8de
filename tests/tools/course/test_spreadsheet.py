"""The grader's own sheets, as an instructor saves them."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tools.course.errors import GradingError
from tools.course.spreadsheet import as_text, from_text, read_csv, read_number, write_csv

COLUMNS = ["student", "mark", "comment", "answer", "key"]
NEEDED = ["mark", "comment", "key"]
HEADER = ",".join(COLUMNS)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheets") / "manual.csv"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return read_csv(path, NEEDED)

    return read


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def test_rows_have_the_numbers_that_a_spreadsheet_shows(read):
    rows = read(f'Week 3, marks\n\n{HEADER.upper()}\nA,1,"two\nlines",,k\n,,,,\nB, 2 ,,,l\n')
    assert [(row.number, row.cells["mark"]) for row in rows] == [(4, "1"), (6, "2")]


@settings(max_examples=60, derandomize=True)
@given(
    answers=st.lists(st.text('a,;|\t"\né', max_size=40), min_size=1, max_size=3),
    delimiter=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_no_answer_disturbs_the_marks_however_the_sheet_is_saved(
    read, answers, delimiter, encoding
):
    rows = [["Student A", "2,5", "Good, é", answer, "k"] for answer in answers]
    found = read(saved([COLUMNS, *rows], delimiter=delimiter), encoding)
    expected = [dict(zip(COLUMNS, map(str.strip, row), strict=True)) for row in rows]
    assert [row.cells for row in found] == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("B,2,5,,,l\nC,,,,m", r'Row 3 runs on past column E \("key"\)'),
        ("B,2,,l\nC,,,,m", r'Row 3 stops before column E \("key"\)'),
        ('B,"2,,,l\nC,,,,m', "Row 3 has a stray quotation mark in column B"),
        ('"B","2","a "b" c","","l"', "Row 3 has a stray quotation mark in column C"),
        ('B,2,"Good,,l\nC,1,Poor",,m', "Row 3 has a stray quotation mark in column C"),
    ],
)
def test_a_stray_quote_or_comma_is_named_with_its_row_and_column(read, rows, message):
    with pytest.raises(GradingError, match=rf"manual\.csv.*{message}"):
        read(f'{HEADER}\nA,1,,"two\nlines",k\n{rows}\n')


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        ("student,mark,comment\nA,1,\n", "utf-8", "one column named each of: key"),
        (f"{HEADER},mark\n", "utf-8", "one column named each of: mark"),
        (f"{HEADER}\nA,1,Très bien,,k\n", "cp1252", "CSV UTF-8"),
        ("\n", "utf-8-sig", "empty"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused(read, text, encoding, message):
    with pytest.raises(GradingError, match=message):
        read(text, encoding)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[(".5", 0.5), (",5", 0.5), ("2,5", 2.5), (" 2. ", 2), ("+2", 2), ("−1", -1), ("0", 0)],
        *[(text, None) for text in ("", "nan", "inf", "1_0", "1/2", "2 5", "1,2.5", "50%")],
    ],
)
def test_a_mark_is_read_as_people_type_it(text, number):
    assert read_number(text) == number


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
    (row,) = csv.DictReader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline=""))
    assert not row["text"].lstrip().startswith(tuple("=+-@"))
    assert from_text(row["text"]) == text
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
