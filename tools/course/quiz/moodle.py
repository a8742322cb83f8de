"""Quizzes as Moodle XML, for a question bank.

A chapter's category holds its multiple-choice questions. Each numeric question has a category
below that, from which a quiz can draw one variant at random.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from lxml import etree
from lxml.builder import E

from tools.course.quiz import COURSE
from tools.course.quiz.markup import FOR_PLATFORMS as RENDER
from tools.course.quiz.questions import MultipleChoice, Numeric, Quiz, Variant

Element = etree._Element


def export(quizzes: Sequence[Quiz]) -> bytes:
    bank = E.quiz(*(entry for quiz in quizzes for entry in _entries(quiz)))
    return etree.tostring(bank, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _entries(quiz: Quiz) -> Iterator[Element]:
    chapter = f"{quiz.chapter:02} {quiz.title}"
    yield _category(chapter)
    for label, question in quiz.numbered():
        if isinstance(question, MultipleChoice):
            yield _multichoice(label, question)
    for label, question in quiz.numbered():
        if isinstance(question, Numeric):
            yield _category(chapter, label)
            for position, variant in enumerate(question.variants, 1):
                yield _numerical(f"{label}, variant {position}", question, variant)


def _category(*names: str) -> Element:
    """The questions that follow go here. Moodle reads a doubled slash as part of a name."""
    path = " / ".join(name.replace("/", "//") for name in (COURSE, *names))
    return E.question(E.category(E.text(path)), type="category")


def _html(tag: str, html: str, **attributes: str) -> Element:
    return E(tag, E.text(str(html)), format="html", **attributes)


def _question(kind: str, name: str, text: str, *parts: Element) -> Element:
    title = E.name(E.text(name))
    return E.question(
        title, _html("questiontext", text), E.defaultgrade("1"), *parts, type=kind
    )


def _multichoice(name: str, question: MultipleChoice) -> Element:
    parts = [E.single("true"), E.shuffleanswers("true"), E.answernumbering("abc")]
    for choice in question.choices:
        fraction = "100" if choice.right else "0"
        answer = _html("answer", RENDER.line(choice.text), fraction=fraction)
        answer.append(_html("feedback", RENDER.block(choice.feedback)))
        parts.append(answer)
    return _question("multichoice", name, RENDER.block(question.text), *parts)


def _numerical(name: str, question: Numeric, variant: Variant) -> Element:
    def answer(value: Decimal, fraction: str, feedback: str) -> Element:
        return E.answer(
            E.text(f"{value:f}"),
            E.tolerance(f"{question.tolerance:f}"),
            _html("feedback", RENDER.block(feedback)),
            fraction=fraction,
        )

    return _question(
        "numerical",
        name,
        RENDER.block(f"{variant.text}\n\n{question.instruction} Type the number alone."),
        _html("generalfeedback", RENDER.block(variant.working)),
        answer(variant.answer, "100", "Right."),
        *(answer(slip.answer, "0", slip.feedback) for slip in variant.slips),
    )
