"""Mark each student's own case from the text of their report.

None of its cells is run. So borrowed code earns nothing by itself, and neither the secret nor
an answer enters a student's kernel.
"""

import re
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_output

from tools.course.cases import Choice, Number
from tools.course.cases.bank import PRACTICE, Bank, faults
from tools.course.cases.notebook.cell import read_report, tidy
from tools.course.coursework import Coursework
from tools.course.markdown import escape
from tools.course.marking.roster import Roster
from tools.course.questions import grade_id, questions, sections
from tools.course.store.course import Course
from tools.course.submissions.collect import read_cells
from tools.course.submissions.names import Student
from tools.course.submissions.repair import ABSENT

CASES_FILE = re.compile(r'(?m)^CASES = "(case-[\da-f-]+\.json)"')
UNANSWERED = "not answered."
OTHER_CASES = "was worked on other cases: the book's own copy, or those of another secret."


def set_aside(notebook: NotebookNode) -> NotebookNode:
    """Keep the case's cells from running, and fail its check until `mark_cases` has been."""
    checks = {q.label: q.cell for q in questions(notebook) if q.case}
    for cell, label in zip(notebook.cells, sections(notebook), strict=True):
        if label in checks:
            cell.metadata.tags = ["skip-execution"]
        if grade_id(cell) in checks.values():
            cell.outputs = [new_output("error", ename="NotImplementedError", evalue="")]
    return notebook


@dataclass(frozen=True)
class Verdict:
    right: bool
    feedback: str
    note: str = ""
    query: str = ""  # a reason to look before letting it lose its marks


def mark_cases(course: Course, work: Coursework, roster: Roster) -> None:
    banks = {name: Bank(name, work.secret) for name in work.cases}
    with course.gradebook() as book:
        for (key, name), record in course.records().items():
            for mark in course.marks(book, record) if record.version else []:
                if not mark.question.case:
                    continue
                cells = read_cells(course.path("submitted", name, key).read_bytes())
                verdict = judge(mark.answer, cells, banks[name], record.sender, roster)
                mark.grade.auto_score = mark.question.points * verdict.right
                if mark.query != ABSENT:
                    record.queries[mark.question.label] = verdict.query
                record.case_note = verdict.note and f"{mark.question.label}: {verdict.note}"
                record.case_feedback = verdict.feedback
                course.save_record(record)
        book.db.commit()


def judge(
    answer: str, cells: list[NotebookNode], bank: Bank, sender: Student, roster: Roster
) -> Verdict:
    """`answer` is the report that `repair` found among the `cells` that were sent."""
    report = {name: value for name, value in read_report(answer).items() if value}
    typed = report.get("id", "")
    files = {file for cell in cells for file in CASES_FILE.findall(cell.source)}
    query = OTHER_CASES * bool(
        typed not in ("", PRACTICE) and files and bank.file_name not in files
    )
    if not bank.personal or (typed and typed != PRACTICE and roster.owns(sender, typed)):
        wrong = dict(faults(bank.case(typed)[1], report))
        note = f"wrong: {', '.join(wrong)}." * bool(wrong)
        note = note if report else UNANSWERED
        return Verdict(not wrong, _feedback(bank, typed, report, wrong), note, query)

    own = _feedback(bank, roster.own_id(sender), {}, {})
    if typed == PRACTICE:
        cause = "report is for the practice case, which earns no marks."
        return Verdict(False, f"Your {cause}\n\n{own}", f"the {cause}")
    if not typed:
        query = "has a report that gives no id." * bool(report)
        return Verdict(
            False, f"No report gives your id.\n\n{own}", UNANSWERED * (not report), query
        )
    fits = "wrong" if any(faults(bank.case(typed)[1], report)) else "right"
    stranger = f"is {fits} for the id {typed[:60]!r}, which is not known to be the sender's."
    return Verdict(False, f"Your report gives another id.\n\n{own}", "", query or stranger)


def _feedback(
    bank: Bank, student_id: str, report: dict[str, str], wrong: dict[str, str]
) -> str:
    world, key = bank.case(student_id)
    lines = [
        f"- `{name}`: **{escape(_shown(part))}**."
        + (
            f" You wrote {escape(report[tidy(name)][:60])}."
            if name in wrong and tidy(name) in report
            else ""
        )
        + f" {escape(wrong.get(name, ''))}"
        for name, part in key.parts.items()
    ]
    whose = f"The case of {escape(student_id)}" if bank.personal else "The practice case"
    brief = [f"> {escape(paragraph)}" for paragraph in world.brief.split("\n\n")]
    answers = ["**Its right answers**", "\n".join(lines), escape(key.moral)]
    return "\n\n".join([f"**{whose}**", "\n>\n".join(brief), *answers])


def _shown(part: Choice | Number) -> str:
    if isinstance(part, Choice):
        return part.right
    return f"{part.right:#.4g}".rstrip(".") if part.within is None else f"{part.right:g}"
