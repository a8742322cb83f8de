"""The times in the teaching notes agree with those that the chapters and exercises state."""

import re

import pytest

from tools.course.coursework import read_coursework
from tools.notebooks import CHAPTERS, ROOT, SOLUTIONS, read

NOTES = (ROOT / "book" / "teaching.md").read_text("utf-8")
CAPSTONE = "17"


def prose(path):
    return "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")


READING = {
    path.stem[:2].lstrip("0"): int(re.search(r"Allow (\d+) minutes", prose(path))[1])
    for path in CHAPTERS
}
EXERCISES = {
    number: int(minutes)
    for path in SOLUTIONS
    for number, minutes in re.findall(
        r"## (\d+\.\d+) (?!Your own case).*\s+\*Goal:.* (\d+) minutes", prose(path)
    )
}


def exercise_minutes(name):
    if "." in name:
        return EXERCISES[name]
    chapter = CAPSTONE if name == "capstone" else name
    return sum(time for number, time in EXERCISES.items() if number.startswith(f"{chapter}."))


@pytest.mark.parametrize("chapter", READING)
def test_each_chapter_has_its_times(chapter):
    stated = re.search(rf"### {chapter}\. .*\s+\*Reading (\d+) minutes, exercises (\d+)", NOTES)
    assert tuple(map(int, stated.groups())) == (READING[chapter], exercise_minutes(chapter))


def test_the_capstone_has_its_time():
    assert f"It takes {exercise_minutes('capstone')} minutes" in NOTES


def test_the_homework_of_each_path_adds_up():
    tables = re.findall(r"Minutes at home \|\n.*\n((?:\|.*\n)+)", NOTES)
    assert len(tables) == 3
    for line in "".join(tables).splitlines():
        *_, chapters, exercises, total = line.strip("| ").split(" | ")
        reading = sum(READING[chapter] for chapter in chapters.split(", "))
        assert reading + sum(map(exercise_minutes, exercises.split(", "))) == int(total), line


def test_the_single_lecture_adds_up():
    lecture = NOTES.partition("### One lecture")[2].partition("###")[0]
    minutes = map(int, re.findall(r"^\| (\d+) \|", lecture, re.MULTILINE))
    assert f"| **{sum(minutes)}** |" in lecture


def test_each_path_has_its_assignment_files():
    lecture, week, weeks = (
        [line.split(" | ")[-2].split(", ") for line in table.splitlines()]
        for table in re.findall(r"Minutes at home \|\n.*\n((?:\|.*\n)+)", NOTES)
    )
    listed = {"one-lecture": lecture[0], "one-week": [name for row in week for name in row]}
    listed |= {f"four-weeks-{number}": row for number, row in enumerate(weeks, start=1)}
    assert {path.stem for path in (ROOT / "assignments").iterdir()} == set(listed)
    for stem, names in listed.items():
        work = read_coursework(ROOT / "assignments" / f"{stem}.toml")
        starts = tuple(f"{CAPSTONE if name == 'capstone' else name}." for name in names)
        expected = [number for number in EXERCISES if f"{number}.".startswith(starts)]
        assert [each for name in work.questions for each in work.numbers(name)] == expected
        assert not work.secret
