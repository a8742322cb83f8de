"""What a quiz is made of. All the text is Markdown, but for names and titles."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Choice:
    text: str
    feedback: str
    right: bool


@dataclass(frozen=True)
class MultipleChoice:
    name: str
    text: str
    choices: tuple[Choice, ...]


@dataclass(frozen=True)
class Slip:
    answer: Decimal
    feedback: str


@dataclass(frozen=True)
class Variant:
    """A numeric question, with one set of numbers filled in."""

    given: dict[str, float]
    text: str
    answer: Decimal
    working: str
    slips: tuple[Slip, ...]


@dataclass(frozen=True)
class Numeric:
    name: str
    decimals: int
    tolerance: Decimal
    percent: bool
    variants: tuple[Variant, ...]

    @property
    def instruction(self) -> str:
        if self.decimals == 0:
            precision = "to the nearest whole number"
        elif self.decimals == 1:
            precision = "to 1 decimal place"
        else:
            precision = f"to {self.decimals} decimal places"
        return f"Answer in per cent, {precision}." if self.percent else f"Answer {precision}."

    @property
    def unit(self) -> str:
        return "%" if self.percent else ""


Question = MultipleChoice | Numeric


@dataclass(frozen=True)
class Quiz:
    name: str
    """Its file's name, such as `03-repetition-spread`."""
    chapter: int
    title: str
    questions: tuple[Question, ...]

    @property
    def heading(self) -> str:
        return f"Quiz {self.chapter}. {self.title}"

    def numbered(self) -> list[tuple[str, Question]]:
        """Each question, with a label such as `3.2 From ten to a thousand`."""
        pairs = enumerate(self.questions, 1)
        return [(f"{self.chapter}.{n} {question.name}", question) for n, question in pairs]
