"""An assignment file: which exercises are set, and the secret of each student's own case."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field

from tools.course.errors import GradingError
from tools.course.exercise_sets import DASH, SOURCE, assignments, choose, notebook_path, number
from tools.course.questions import Question, questions
from tools.course.secret import stored_secret
from tools.course.toml_files import Table, Text, read_toml
from tools.notebooks import read

# Exercise 3.1 with a decimal comma, or chapters 3 and 1.
AMBIGUOUS = re.compile(r"(?<![\d.])(\d+),(\d+)(?![\d.])")
EXERCISE = re.compile(r"0*(\d+\.\d+)")


class AssignmentFile(Table):
    title: Text | int
    exercises: list[str | int | float] | str | int | float = Field(default_factory=list)
    secret: Text | int | None = None
    student_id: Text | int | None = None
    column: Text | int | None = None
    maximum: float | None = Field(default=None, gt=0, lt=1e9)


@dataclass(frozen=True)
class Coursework:
    title: str
    questions: dict[str, list[Question]]  # by chapter, in the book's order
    secret: str = field(default="", repr=False)
    student_id: str = ""  # which of their ids students are told to use
    column: str = ""  # of the class list
    maximum: float | None = None

    @property
    def labels(self) -> dict[str, list[str]]:
        return {name: [q.label for q in each] for name, each in self.questions.items()}

    @property
    def out_of(self) -> float:
        return sum(q.points for each in self.questions.values() for q in each)

    @property
    def cases(self) -> list[str]:
        """The chapters whose own case is set."""
        return [name for name, each in self.questions.items() if any(q.case for q in each)]

    @property
    def slug(self) -> str:
        return "-".join(re.findall(r"[^\W_]+", self.title.lower()))[:60] or "assignment"

    def numbers(self, name: str) -> list[str]:
        return [exercise_number(name, question) for question in self.questions[name]]


def exercise_number(name: str, question: Question) -> str:
    return f"{number(name)}.{question.label.removeprefix('Q')}"


def all_questions(*sources: Path) -> dict[str, list[Question]]:
    """By chapter, from the last of these folders of solutions that has it."""
    paths = {name: notebook_path(each, name) for each in sources for name in assignments(each)}
    return {name: questions(read(path)) for name, path in sorted(paths.items())}


def whole_chapter(name: str, every: Mapping[str, list[Question]]) -> Coursework:
    """What counts when there is no assignment file."""
    return Coursework("", {name: [q for q in every[name] if not q.case]})


def read_coursework(
    path: Path, every: Mapping[str, list[Question]] | None = None
) -> Coursework:
    """`every` has the questions to choose from, by default those of solutions/."""
    try:
        written = read_toml(path, AssignmentFile)
    except ValueError as error:
        raise GradingError(str(error)) from None
    written_secret = _text(written.secret)
    try:
        chosen = _chosen(
            _words(written.exercises),
            every or all_questions(SOURCE),
            with_cases=bool(written_secret),
        )
    except ValueError as error:
        raise GradingError(f"{path}: {error}") from None
    return Coursework(
        title=_text(written.title),
        questions=chosen,
        secret=written_secret or stored_secret(path),
        student_id=_text(written.student_id),
        column=_text(written.column),
        maximum=written.maximum,
    )


def _text(value: str | int | None) -> str:
    return "" if value is None else str(value).strip()


def _words(listed: list[str | int | float] | str | int | float) -> list[str]:
    text = " ".join(map(str, listed)) if isinstance(listed, list) else str(listed)
    if unclear := AMBIGUOUS.search(text):
        first, second = unclear.groups()
        raise ValueError(
            f'"{unclear[0]}" is ambiguous. Write "{first}.{second}" for that exercise, or '
            f'"{first}", "{second}" for the two chapters.'
        )
    return re.sub(r"\s*([-–])\s*", r"\1", text).replace(",", " ").split()


def _chosen(
    words: list[str], every: Mapping[str, list[Question]], *, with_cases: bool
) -> dict[str, list[Question]]:
    """`with_cases` says whether a whole chapter includes its own case."""
    known = {exercise_number(name, q): (name, q) for name, each in every.items() for q in each}
    valid = (
        f'The exercises are {", ".join(known)}. A chapter, such as "3", sets all of its own.'
    )
    if not words:
        raise ValueError(f'List some, as in: exercises = ["3.1", "3.2"]. {valid}')
    picked = set()
    for word in words:
        if numbers := _exercises_named(word, list(known)):
            picked.update(known[each] for each in numbers)
            continue
        try:
            names = choose([word], list(every))
        except ValueError:
            raise ValueError(f"There is no exercise {word!r}. {valid}") from None
        picked |= {(name, q) for name in names for q in every[name] if with_cases or not q.case}
    kept = {name: [q for q in each if (name, q) in picked] for name, each in every.items()}
    return {name: each for name, each in kept.items() if each}


def _exercises_named(word: str, numbers: list[str]) -> list[str]:
    """Those that `3.1` or `3.1-3.3` names, or none if it is not such a word."""
    ends = [EXERCISE.fullmatch(end) for end in DASH.split(word, 1)]
    if not all(end and end[1] in numbers for end in ends):
        return []
    positions = [numbers.index(end[1]) for end in ends]
    return numbers[min(positions) : max(positions) + 1]
