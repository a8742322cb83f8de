"""manual.csv: the sheet on which the instructor enters marks and comments.

The gradebook holds the marks. Each row's `key` says what the row showed when it was written,
so only what the instructor changed is taken in, and an old or partial sheet undoes nothing.
"""

from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from tools.course.digests import digest
from tools.course.errors import GradingError
from tools.course.exercises import number
from tools.course.questions import Question, grade_id
from tools.course.spreadsheet import Row, from_text, read_csv, write_csv
from tools.course.store.course import Course, Mark
from tools.notebooks import read

COLUMNS = [
    *("student", "id", "chapter", "question", "automatic", "out_of"),
    *("mark", "comment", "recheck", "note", "answer", "guide", "reference", "key"),
]
NEEDED = ["mark", "comment", "recheck", "key"]
SUPERSEDED = "Superseded by another file from this student, so this mark does not count."
NOT_SET = "This question is not set, so its mark does not count."
MAX_ANSWER = 10_000  # Excel's cells hold 32,767 characters.


@dataclass(frozen=True)
class _Entry:
    score: float | None
    comment: str
    recheck: bool

    def digests(self) -> list[str]:
        return [_digest(self.score), digest(*self.comment.split()), str(int(self.recheck))]


def _digest(score: float | None) -> str:
    return digest("" if score is None else f"{score:.10g}")


def write_sheet(path: Path, course: Course) -> None:
    """Written answers come first, question by question, as one would mark them."""
    records = course.records().values()
    names = {record.assignment for record in records}
    solutions = {name: read(course.path("solutions", name)) for name in names}
    rows: list[tuple[tuple, Row]] = []
    with course.gradebook() as book:
        for record in records:
            for position, mark in enumerate(course.all_marks(book, record)):
                question = mark.question
                entry = _Entry(mark.grade.manual_score, mark.remark, mark.stale)
                if not mark.counts and entry.score is None and not entry.comment:
                    continue
                key = ["k", record.key, record.assignment, question.cell, digest(mark.answer)]
                key.append(_digest(mark.grade.auto_score))
                cut = " [continued on the feedback page]" * (len(mark.answer) > MAX_ANSWER)
                note = "" if mark.awaited or mark.stale else mark.doubt
                note = note if mark.counts else NOT_SET
                row = {
                    "student": record.student,
                    "id": record.id,
                    "chapter": number(record.assignment),
                    "question": question.label,
                    "automatic": mark.grade.auto_score,
                    "out_of": question.points,
                    "mark": entry.score,
                    "comment": entry.comment,
                    "recheck": "answer changed" if entry.recheck else "",
                    "note": SUPERSEDED if record.superseded else note,
                    "answer": mark.answer[:MAX_ANSWER] + cut,
                    "guide": _guide(solutions[record.assignment], question),
                    "reference": record.reference,
                    "key": "/".join(key + entry.digests()),
                }
                rows.append(((not question.written, record.assignment, position), row))
    write_csv(path, COLUMNS, [row for _, row in sorted(rows, key=lambda pair: pair[0])])


def _guide(solution: NotebookNode, question: Question) -> str:
    ids = [grade_id(cell) for cell in solution.cells]
    if question.written and question.cell in ids:
        for cell in solution.cells[ids.index(question.cell) :]:
            if "**Marking.**" in cell.source:
                return cell.source.split("**Marking.**", 1)[1].strip()
    return ""


def read_sheet(path: Path, course: Course) -> None:
    """Take what was entered into the gradebook: all of it, or none if any row is wrong."""
    if not path.exists():
        return
    rows = read_csv(path, NEEDED)
    records = course.records()
    errors: list[str] = []
    entered: dict[tuple[str, ...], _Entry] = {}
    with course.gradebook() as book:
        marks = {
            (*ids, mark.question.cell): mark
            for ids, record in records.items()
            for mark in course.all_marks(book, record)
        }
        for line, row in enumerate(rows, start=2):
            parts = row["key"].split("/")
            ids, shown = tuple(parts[1:4]), parts[6:]
            try:
                comment = from_text(row["comment"])
                entry = _Entry(_score(row["mark"]), comment, bool(row["recheck"]))
                if shown and entry.score is None and _is_overtyped(row, parts[5]):
                    raise ValueError("type your mark under 'mark', and not under 'automatic'")
                if entry.digests() == shown or not (shown or row["mark"] or comment):
                    continue
                if len(parts) != 9 or ids not in marks:
                    raise ValueError("its key matches no answer that has been graded")
                if entered.setdefault(ids, entry) != entry:
                    raise ValueError("an earlier row marks the same answer differently")
                _enter(marks[ids], entry, answer_shown=parts[4], shown=shown)
            except ValueError as error:
                who = " ".join(row.get(column, "") for column in ("student", "question"))
                errors.append(f"  row {line} ({who.strip()}): {error}")
        if errors:
            book.db.rollback()
            raise GradingError("\n".join([f"Correct {path}, and grade again:", *errors]))
        book.db.commit()


def _score(text: str) -> float | None:
    try:
        return float(text.replace(",", ".")) if text else None
    except ValueError:
        raise ValueError(f"the mark {text!r} is not a number") from None


def _is_overtyped(row: dict[str, str], shown: str) -> bool:
    return bool(typed := row.get("automatic")) and _digest(_score(typed)) != shown


def _enter(mark: Mark, entry: _Entry, answer_shown: str, shown: list[str]) -> None:
    new_score, new_comment, new_flag = (
        now != then for now, then in zip(entry.digests(), shown, strict=True)
    )
    grade, points = mark.grade, mark.question.points
    if new_score:
        if entry.score is not None and not 0 <= entry.score <= points:
            raise ValueError(f"the mark {entry.score:g} is not between 0 and {points:g}")
        grade.manual_score = entry.score
    if new_score or (new_flag and not entry.recheck):
        outdated = grade.manual_score is not None and answer_shown != digest(mark.answer)
        grade.needs_manual_grade = outdated or mark.awaited
    if new_comment:
        if mark.comment is None:
            raise ValueError("this question has no answer cell to comment on")
        mark.comment.manual_comment = entry.comment or None
