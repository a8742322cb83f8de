"""The tables of a quiz's file, as its author writes them. book/quizzes.md describes each."""

import keyword
import math
import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from tools.course.quiz import markup
from tools.course.quiz.arithmetic import FUNCTIONS
from tools.course.toml_files import Table, Text

MAX_WRONG = 7
MAX_COMBINATIONS = 10_000
MAX_DECIMALS = 4  # Canvas keeps no more
CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f]")


def _without_control_characters(text: str) -> str:
    # Between double quotes, TOML reads the \t of \text as a tab, and so on.
    if CONTROL_CHARACTER.search(text):
        raise ValueError("this has a control character. Put TeX between ''' and '''.")
    return text


def _drawable(text: str) -> str:
    markup.check(text)
    return text


Printable = Annotated[Text, AfterValidator(_without_control_characters)]
Markdown = Annotated[Printable, AfterValidator(_drawable)]
Numbers = Annotated[list[float | int], Field(min_length=1)]


class QuizTable(Table):
    title: Printable
    # Each is then read by itself, so that a mistake can be given its question's name.
    question: list[dict[str, Any]] = Field(min_length=1)


class ChoiceTable(Table):
    choice: Markdown
    feedback: Markdown


class MultipleChoiceTable(Table):
    name: Printable
    text: Markdown
    right: ChoiceTable
    wrong: list[ChoiceTable] = Field(min_length=1)

    @model_validator(mode="after")
    def _has_few_and_distinct_choices(self) -> Self:
        if len(self.wrong) > MAX_WRONG:
            raise ValueError(f"there can be at most {MAX_WRONG} wrong choices.")
        texts = [" ".join(table.choice.split()) for table in [self.right, *self.wrong]]
        if len(set(texts)) < len(texts):
            raise ValueError("two choices are the same.")
        return self


class SlipTable(Table):
    answer: Printable
    feedback: Printable


class NumericTable(Table):
    """Its texts have gaps, and so are checked as Markdown only once those are filled."""

    name: Printable
    text: Printable
    given: dict[str, Numbers] = Field(min_length=1)
    require: Printable | None = None
    let: dict[str, Printable] = Field(default_factory=dict)
    answer: Printable
    decimals: int = Field(ge=0, le=MAX_DECIMALS)
    tolerance: Annotated[float, Field(ge=0)] | Annotated[int, Field(ge=0)] | None = None
    percent: bool = False
    working: Printable
    slip: list[SlipTable] = Field(default_factory=list)

    @model_validator(mode="after")
    def _names_each_number_once(self) -> Self:
        taken = {"answer", *FUNCTIONS}
        for name in [*self.given, *self.let]:
            if not name.isidentifier() or keyword.iskeyword(name) or name in taken:
                raise ValueError(f"{name} cannot name a number here. Choose another name.")
            taken.add(name)
        return self

    @model_validator(mode="after")
    def _has_few_enough_combinations(self) -> Self:
        if math.prod(len(numbers) for numbers in self.given.values()) > MAX_COMBINATIONS:
            raise ValueError(f"given has more than {MAX_COMBINATIONS:,} combinations.")
        return self
