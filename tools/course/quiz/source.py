"""Read the files of quizzes/. book/quizzes.md describes their format."""

import re
from pathlib import Path
from typing import Any

from tools.course.quiz import QuizError, numeric, within
from tools.course.quiz.questions import Choice, MultipleChoice, Question, Quiz
from tools.course.quiz.tables import MultipleChoiceTable, NumericTable, QuizTable
from tools.course.toml_files import read_table, read_toml, standard_key
from tools.notebooks import ROOT

SOURCE = ROOT / "quizzes"
# A question with any of these keys is a numeric one.
NUMERIC_KEYS = {"given", "answer", "working"}


def available(source: Path = SOURCE) -> list[str]:
    """The names of the quizzes, such as `03-repetition-spread`."""
    chapters: dict[int, Path] = {}
    for path in sorted(source.glob("[!.]*.toml")):
        with within(_short_name(path)):
            chapter = _chapter(path)
            if chapter in chapters:
                raise QuizError(f"{chapters[chapter].name} has the same number.")
        chapters[chapter] = path
    return [chapters[chapter].stem for chapter in sorted(chapters)]


def load(path: Path) -> Quiz:
    """Raises `QuizError`, naming the file and the question, at the first mistake."""
    try:
        table = read_toml(path, QuizTable, name=_short_name(path))
    except ValueError as error:
        raise QuizError(str(error)) from None
    with within(_short_name(path)):
        questions = _questions(table.question)
        chapter = _chapter(path)
    return Quiz(name=path.stem, chapter=chapter, title=table.title, questions=questions)


def _short_name(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def _chapter(path: Path) -> int:
    if not (match := re.fullmatch(r"(\d+)-.+", path.stem)):
        raise QuizError("the name must begin with a chapter's number, as in 03-topic.toml.")
    return int(match[1])


def _questions(entries: list[dict[str, Any]]) -> tuple[Question, ...]:
    by_name: dict[str, Question] = {}
    for position, entry in enumerate(entries, 1):
        name = entry.get("name")
        with within(f"question {position} ({name})" if name else f"question {position}"):
            question = _question(entry)
            if question.name in by_name:
                raise QuizError("an earlier question has the same name.")
        by_name[question.name] = question
    return tuple(by_name.values())


def _question(entry: dict[str, Any]) -> Question:
    if any(standard_key(key) in NUMERIC_KEYS for key in entry):
        return numeric.work_out(read_table(entry, NumericTable))
    table = read_table(entry, MultipleChoiceTable)
    choices = [Choice(text=table.right.choice, feedback=table.right.feedback, right=True)]
    for wrong in table.wrong:
        choices.append(Choice(text=wrong.choice, feedback=wrong.feedback, right=False))
    return MultipleChoice(name=table.name, text=table.text, choices=tuple(choices))
