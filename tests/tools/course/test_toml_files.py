"""A TOML file is read however it was saved, or its mistake is named."""

from datetime import datetime

import pytest
from pydantic import Field, field_validator

from tools.course.toml_files import Table, Text, read_toml


class Part(Table):
    points: int


class Sheet(Table):
    title: Text
    student_id: str | int = ""
    maximum: float | None = Field(default=None, gt=0)
    exercises: str | list[str] = ""
    due: datetime | None = None
    weights: dict[str, float] = Field(default_factory=dict)
    part: list[Part] = Field(default_factory=list, max_length=2)

    @field_validator("title")
    @classmethod
    def _not_a_draft(cls, title):
        if title == "Draft":
            raise ValueError("a draft cannot be set.")
        return title


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "week.toml"
        path.write_bytes(text.encode(encoding))
        return read_toml(path, Sheet, name="week.toml")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_any_editor_saves_it(read, encoding):
    sheet = read('title = "L\u2019été"\r\nmaximum = 20\r\n', encoding)
    assert (sheet.title, sheet.maximum) == ("L\u2019été", 20.0)


def test_a_tables_keys_take_any_spelling_and_a_dictionarys_stay_as_written(read):
    sheet = read('TITLE = "a"\nStudent-ID = 7\nWeights.K = 1\n[[Part]]\nPoints = 3')
    assert (sheet.student_id, sheet.weights, sheet.part[0].points) == (7, {"K": 1}, 3)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('Title = "b"', "title is given twice."),
        ("maximun = 3", "maximun is not known here. Did you mean maximum?"),
        ("zzz = 3", "zzz is not known here. The keys are: title, student_id, maximum,"),
        ('Maximum = "20"', 'maximum must be a number, and not "20".'),
        ("maximum = true", "maximum must be a number, and not true."),
        ("maximum = inf", "maximum must be a number, and not inf."),
        ("maximum = -5", "maximum must be more than 0, and not -5."),
        (
            "student-id = 1.5",
            "student_id must be text in quotes or a whole number, and not 1.5.",
        ),
        ('exercises = ["3.1", 3.2]', "exercises 2 must be text in quotes, and not 3.2."),
        ('due = "Monday"', "due must be a date and time without quotes"),
        ('weights.K = "x"', "weights: K must be a number"),
        ("[[part]]\npoints = 1\n[[part]]", "part 2: points is missing."),
        ("[[part]]\npoint = 1", "part 1: point is not known here."),
        ("[part]\npoints = 1", "part must be a list, and not a table"),
        ("[[part]]\npoints = 1\n" * 3, "part is not allowed. List should have at most 2"),
        ("[[part]]\n[[part]]\npoints =\n[[part]]", "part 2: this is not TOML. Invalid value"),
    ],
)
def test_a_mistake_is_named_with_its_file_key_and_cause(read, lines, message):
    with pytest.raises(ValueError, match=r"^week\.toml: ") as caught:
        read(f'title = "a"\n{lines}')
    assert str(caught.value).startswith(f"week.toml: {message}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "title is missing."),
        ('title = " "', "title is empty."),
        ('title = "Draft"', "title: a draft cannot be set."),
        ("title = \u201cWeek 3\u201d\nmaximum = 1", "curly quotation marks"),
        ('title = "Week 3\u201d\nmaximum = 1', "curly quotation marks"),
        ('maximum = 1\ntitle = "Week 3\u201d', "curly quotation marks"),
    ],
)
def test_a_bad_title_is_explained(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_curly_quotation_marks_on_another_line_are_not_blamed(read):
    with pytest.raises(ValueError, match="at line 2") as caught:
        read('title = "\u201cA\u201d"\nmaximum = ten\nstudent_id = "\u201cB\u201d"')
    assert "curly" not in str(caught.value)


def test_a_file_that_cannot_be_read_is_named(read, tmp_path):
    with pytest.raises(ValueError, match="must be saved as plain UTF-8"):
        read('title = "été"', "cp1252")
    with pytest.raises(ValueError, match=r"absent\.toml: there is no such file"):
        read_toml(tmp_path / "absent.toml", Sheet)
    with pytest.raises(ValueError, match="cannot be opened"):
        read_toml(tmp_path, Sheet)
