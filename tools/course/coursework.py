"""An assignment file: which exercises are set, and the secret of each student's own case."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tools.course.errors import GradingError
from tools.course.exercises import SOURCE, assignments, choose, number
from tools.course.questions import Question, questions
from tools.notebooks import read

KEYS = ["title", "exercises", "secret", "student_id", "column", "maximum"]
SHORT_SECRET = 12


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
        return [_number(name, question) for question in self.questions[name]]

    def cautions(self) -> list[str]:
        """Ways in which it may protect less than its author thinks."""
        if self.cases and not self.secret:
            return ["There is no secret, so all get the practice case, whose answer is public."]
        if self.secret and not self.cases:
            return ["The secret does nothing, since no exercise 'Your own case' is set."]
        if 0 < len(self.secret) < SHORT_SECRET:
            return ["So short a secret could be guessed. Use four or five random words."]
        return []


def _number(name: str, question: Question) -> str:
    return f"{number(name)}.{question.label.removeprefix('Q')}"


def _questions(name: str, source: Path) -> list[Question]:
    return questions(read(source / name / f"{name}.ipynb"))


def whole_chapter(name: str, source: Path = SOURCE) -> Coursework:
    """What counts when there is no assignment file."""
    return Coursework("", {name: [q for q in _questions(name, source) if not q.case]})


def read_coursework(path: Path, source: Path = SOURCE) -> Coursework:
    try:
        return _parse(tomllib.loads(path.read_text("utf-8-sig")), source)
    except FileNotFoundError:
        raise GradingError(f"There is no assignment file {path}.") from None
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise GradingError(
            f"{path} cannot be read: {error}. Save it as plain UTF-8 text, with straight "
            'quotation marks, in lines such as: title = "Week 3"'
        ) from None
    except ValueError as error:
        raise GradingError(f"{path}: {error}") from None


def _parse(written: dict[str, Any], source: Path) -> Coursework:
    given = {key.lower().replace("-", "_"): value for key, value in written.items()}
    if len(given) < len(written):
        raise ValueError("A key is given twice.")
    if unknown := [key for key in given if key not in KEYS]:
        raise ValueError(f"There is no key {unknown[0]!r}. The keys are: {', '.join(KEYS)}.")
    listed, maximum = given.pop("exercises", []), given.pop("maximum", None)
    for key, value in ({"title": ""} | given).items():
        if type(value) not in (str, int) or not str(value).strip():
            raise ValueError(f'Give the {key} as some text, in a line such as: {key} = "..."')
    if maximum is not None and not (type(maximum) in (int, float) and 0 < maximum < 1e9):
        raise ValueError(f"The maximum must be a positive number, and not {maximum!r}.")
    texts = {key: str(value).strip() for key, value in given.items()}
    words = " ".join(map(str, listed)) if isinstance(listed, list) else str(listed)
    chosen = _chosen(words.replace(",", " ").split(), "secret" in texts, source)
    return Coursework(questions=chosen, maximum=maximum, **texts)


def _chosen(words: list[str], with_cases: bool, source: Path) -> dict[str, list[Question]]:
    """A whole chapter includes its own case only where a secret makes that worth marking."""
    every = {name: _questions(name, source) for name in assignments(source)}
    known = {_number(name, q): (name, q) for name, each in every.items() for q in each}
    valid = (
        f'The exercises are {", ".join(known)}. A chapter, such as "3", sets all of its own.'
    )
    if not words:
        raise ValueError(f'List some, as in: exercises = ["3.1", "3.2"]. {valid}')
    picked = set()
    for word in words:
        if word.lstrip("0") in known:
            picked.add(known[word.lstrip("0")])
            continue
        try:
            names = choose([word], list(every))
        except ValueError:
            raise ValueError(f"There is no exercise {word!r}. {valid}") from None
        picked |= {(n, q) for n in names for q in every[n] if with_cases or not q.case}
    kept = {name: [q for q in each if (name, q) in picked] for name, each in every.items()}
    return {name: each for name, each in kept.items() if each}
