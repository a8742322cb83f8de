"""marks.csv: a row for each student and chapter, and for each file that was not graded."""

import shutil
from collections import defaultdict
from pathlib import Path

from tools.course.digests import digest
from tools.course.exercises import number
from tools.course.export.feedback import page_name
from tools.course.spreadsheet import Row, write_csv
from tools.course.store.course import Course, Mark
from tools.course.store.records import Record
from tools.course.submissions.collect import Problem
from tools.course.submissions.names import Student

LAST = ["notes", "file", "feedback", "reference"]
NAMESAKE = "Another row has this name and chapter. Check whether one student sent both."
SUPERSEDED = (
    "Sent more than once, and another file counts. "
    "Any marks and comments that you gave this one are still in manual.csv."
)


def sender(row: Row) -> Student:
    return Student(row["student"], row["id"], row["reference"])


def files(table: list[Row]) -> list[tuple[Student, str]]:
    """Each file that counts or could, with its sender."""
    current = (row for row in table if row["status"] != "superseded")
    return list(dict.fromkeys((sender(row), row["file"]) for row in current))


def rows(course: Course) -> list[Row]:
    records = list(course.records().values())
    named = defaultdict(list)
    for record in records:
        if not record.superseded:
            named[record.sender.folded, record.assignment].append(record)
    with course.gradebook() as book:
        found = [
            _row(
                record,
                course.all_marks(book, record),
                named[record.sender.folded, record.assignment],
            )
            for record in records
        ]
    found += [
        {
            "student": problem.student,
            "id": problem.id,
            "chapter": number(problem.assignment) if problem.assignment else None,
            "status": problem.status,
            "notes": problem.cause,
            "file": problem.file,
            "reference": problem.reference,
        }
        for problems in course.load("problems").values()
        for problem in (Problem(**fields) for fields in problems)
    ]
    return sorted(
        found, key=lambda row: (row["student"].casefold(), row["id"], row["chapter"] or 0)
    )


def _row(record: Record, every: list[Mark], namesakes: list[Record]) -> Row:
    marks = [mark for mark in every if mark.counts]
    unset = tuple(f"{mark.question.label}:" for mark in every if not mark.counts)
    doubts = [mark.doubt for mark in marks if mark.doubt and record.version]
    # Only two different ids show that they are two people.
    unsure = any(other is not record and not (other.id and record.id) for other in namesakes)
    notes = [note for note in [*record.notes, record.case_note] if not note.startswith(unset)]
    notes = filter(None, doubts + notes + record.file_notes + [NAMESAKE] * unsure)
    row: Row = {
        "student": record.student,
        "id": record.id,
        "chapter": number(record.assignment),
        "status": "not graded",
        "notes": " ".join(notes),
        "file": record.file,
        "reference": record.reference,
    }
    if record.superseded:
        return row | {"status": "superseded", "notes": SUPERSEDED}
    if not record.version:
        return row
    for mark in marks:
        row[mark.question.label] = "awaiting" if mark.awaited else mark.grade.score
    return row | {
        "status": "provisional" if doubts else "blank" if record.blank else "final",
        "total": sum(mark.grade.score for mark in marks),
        "out_of": sum(mark.question.points for mark in marks),
        "feedback": f"feedback/{page_name(record)}",
    }


def columns(table: list[Row]) -> list[str]:
    found = {column for row in table for column in row if column.startswith("Q")}
    labels = sorted(found, key=lambda label: int(label[1:]))
    return ["student", "id", "chapter", "status", "total", "out_of", *labels, *LAST]


def write_marks(
    path: Path, course: Course, table: list[Row], header: list[str] | None = None
) -> Path | None:
    """Write the table. If the old one had been edited, keep it and return where."""
    kept = None
    if path.exists() and (found := digest(path.read_bytes())) != course.load("written").get(
        "marks"
    ):
        kept = Path(shutil.copy(path, path.with_stem(f"marks-edited-{found}")))
    write_csv(path, header or columns(table), table)
    course.store("written", {"marks": digest(path.read_bytes())})
    return kept
