"""Read the files of quizzes/. book/quizzes.md describes their format."""

import re
import tomllib
from pathlib import Path
from typing import Any

from tools.course.quiz import QuizError, fields, markup, numeric, within
from tools.course.quiz.questions import Choice, MultipleChoice, Question, Quiz
from tools.notebooks import ROOT

SOURCE = ROOT / "quizzes"
MAX_WRONG = 7


def available(source: Path = SOURCE) -> list[str]:
    """The names of the quizzes, such as `03-repetition-spread`."""
    chapters: dict[int, Path] = {}
    for path in sorted(source.glob("[!.]*.toml")):
        with within(_place(path)):
            if (other := chapters.setdefault(_chapter(path), path)) != path:
                raise QuizError(f"{other.name} has the same number.")
    return [chapters[chapter].stem for chapter in sorted(chapters)]


def load(path: Path) -> Quiz:
    """Raises `QuizError`, naming the file and the question, at the first mistake."""
    with within(_place(path)):
        try:
            table = tomllib.loads(path.read_text("utf-8-sig"))
        except UnicodeDecodeError:
            raise QuizError("this must be saved as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise QuizError(f"{_question_at(path, error)}this is not TOML. {error}.") from None
        fields.read(table, {"title": str, "question": list})
        questions: dict[str, Question] = {}
        for position, entry in enumerate(table["question"], 1):
            name = entry.get("name") if isinstance(entry, dict) else None
            with within(f"question {position}" + f" ({name})" * bool(name)):
                question = _question(entry)
                if questions.setdefault(question.name, question) is not question:
                    raise QuizError("an earlier question has the same name.")
        return Quiz(path.stem, _chapter(path), table["title"], tuple(questions.values()))


def _place(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


def _chapter(path: Path) -> int:
    if not (match := re.fullmatch(r"(\d+)-.+", path.stem)):
        raise QuizError("the name must begin with a chapter's number, as in 03-topic.toml.")
    return int(match[1])


def _question_at(path: Path, error: tomllib.TOMLDecodeError) -> str:
    """Which question holds the line that TOML could not read."""
    line = re.search(r"at line (\d+)", str(error))
    above = path.read_text("utf-8-sig").splitlines()[: int(line[1])] if line else []
    position = sum(text.strip() == "[[question]]" for text in above)
    return f"question {position}: " * bool(position)


def _question(table: Any) -> Question:
    if isinstance(table, dict) and table.keys() & {"given", "answer", "working"}:
        return numeric.read(table)
    fields.read(table, {"name": str, "text": str, "right": dict, "wrong": list})
    markup.check(table["text"])
    if len(table["wrong"]) > MAX_WRONG:
        raise QuizError(f"there can be at most {MAX_WRONG} wrong choices.")
    choices = [_choice("the right choice", table["right"], right=True)]
    for position, entry in enumerate(table["wrong"], 1):
        choices.append(_choice(f"wrong choice {position}", entry, right=False))
    if len({" ".join(choice.text.split()) for choice in choices}) < len(choices):
        raise QuizError("two choices are the same.")
    return MultipleChoice(table["name"], table["text"], tuple(choices))


def _choice(place: str, table: Any, *, right: bool) -> Choice:
    with within(place):
        fields.read(table, {"choice": str, "feedback": str})
        markup.check(table["choice"])
        markup.check(table["feedback"])
    return Choice(table["choice"], table["feedback"], right)
