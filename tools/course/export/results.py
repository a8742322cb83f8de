"""One row for each student, from the rows of their files."""

import re
from dataclasses import dataclass, field

from tools.course.classlist import Member
from tools.course.coursework import Coursework
from tools.course.exercises import number
from tools.course.export.report import LAST, NAMESAKE, sender
from tools.course.marking.roster import IGNORE, Roster
from tools.course.spreadsheet import Row
from tools.course.submissions.collect import NOT_READ
from tools.course.submissions.names import UNKNOWN, Student


@dataclass
class _Person:
    member: Member | None
    rows: list[Row] = field(default_factory=list)


def columns(work: Coursework) -> list[str]:
    labels = [f"Q{each}" for name in work.questions for each in work.numbers(name)]
    return ["student", "id", "status", "total", "out_of", *labels, *LAST]


def by_student(
    table: list[Row], work: Coursework, roster: Roster
) -> list[tuple[Member | None, Row]]:
    members = roster.class_list.members if roster.class_list else []
    people: dict[Member | str, _Person] = {member: _Person(member) for member in members}
    strays = []  # Work whose sender is in doubt.
    for row in table:
        if roster.ignores(sender(row), row["file"]):
            continue
        member = roster.member(sender(row))
        people.setdefault(member or sender(row).key, _Person(None)).rows.append(row)
        if roster.doubt(sender(row)) or (not members and UNKNOWN in row["notes"]):
            strays.append(row)
    found = [(person.member, _row(person, work, roster, strays)) for person in people.values()]
    return sorted(found, key=lambda pair: (pair[1]["student"].casefold(), pair[1]["id"]))


def _row(person: _Person, work: Coursework, roster: Roster, strays: list[Row]) -> Row:
    first = sender(person.rows[0]) if person.rows else Student("")
    who = person.member or first
    graded = {
        name: [row for row in person.rows if row["chapter"] == number(name) and "total" in row]
        for name in work.questions
    }
    counted = {name: rows[0] for name, rows in graded.items() if rows}
    total = sum(row["total"] for row in counted.values())
    lacking = [
        name for name in graded if name not in counted or counted[name]["status"] == "blank"
    ]

    # A total is held while a file that it leaves out could change it.
    open_files = [row for rows in graded.values() if len(rows) > 1 for row in rows]
    if total < work.out_of:
        holding = ["not graded", *[NOT_READ] * bool(lacking)]
        open_files += [row for row in person.rows if counted and row["status"] in holding]
        open_files += [
            row
            for row in strays
            if row not in person.rows
            and (who in roster.suspects(sender(row)) or _fills(row, lacking, counted))
        ]
    statuses = {row["status"] for row in counted.values()}
    if roster.class_list and not person.member:
        status = "unmatched"
    elif not counted:
        status = "not graded" if person.rows else "missing"
    elif open_files or "provisional" in statuses:
        status = "provisional"
    else:
        status = "final" if "final" in statuses else "blank"

    notes = [roster.doubt(first), _settle(open_files)]
    notes += [
        f"Chapter {number(n)} is missing." for n in graded if counted and n not in counted
    ]
    notes += [_note(row, graded, person.member) for row in person.rows]
    result: Row = {
        "student": who.name,
        "id": who.id,
        "status": status,
        "out_of": work.out_of,
        "notes": " ".join(dict.fromkeys(filter(None, notes))),
        "file": "; ".join(dict.fromkeys(r["file"] for r in counted.values() or person.rows)),
        "feedback": "; ".join(row["feedback"] for row in counted.values()),
        "reference": first.reference,
    }
    for name in graded if counted else []:
        for label, each in zip(work.labels[name], work.numbers(name), strict=True):
            result[f"Q{each}"] = counted[name][label] if name in counted else 0
    return result | {"total": total if counted else None}


def _fills(stray: Row, lacking: list[str], counted: dict[str, Row]) -> bool:
    """Could it be the rest of a student's work?"""
    return bool(counted) and stray["chapter"] in map(number, lacking)


def _settle(open_files: list[Row]) -> str:
    files = ", ".join(dict.fromkeys(row["file"] for row in open_files))
    return files and f"In matches.csv, identify or '{IGNORE}' what may count too: {files}."


def _note(row: Row, graded: dict[str, list[Row]], member: Member | None) -> str:
    """With each question named by its exercise, and any other file by its path."""
    if any(row in rows for rows in graded.values()):
        notes = row["notes"].replace(NAMESAKE, "").strip() if member else row["notes"]
        return re.sub(r"(?:^|(?<=\. ))Q(?=\d+[: ])", f"Q{row['chapter']}.", notes)
    return f"{row['file']}: {row['notes']}" if row["notes"] and "total" not in row else ""
