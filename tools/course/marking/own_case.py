"""Mark each student's own case from the text of their report.

None of its cells is run. So borrowed code earns nothing by itself, and neither the secret nor
an answer enters a student's kernel.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from nbformat import NotebookNode

from tools.course.cases import Choice, Key, Number
from tools.course.cases.bank import PRACTICE, Bank, faults
from tools.course.cases.notebook.cell import read_report, readings, tidy
from tools.course.marking.roster import Roster
from tools.course.notes import Kind, Note
from tools.course.submissions.names import Student

CASES_FILE = re.compile(r'(?m)^ *CASES = "(case-[\da-f-]+\.json)"')
MAX_ID = 60  # characters in a note
# Notebooks that are already handed out have these names for lines of a report.
FORMER_NAMES = {"idle": "irrelevant"}


@dataclass(frozen=True)
class Report:
    sender: Student
    lines: dict[str, str]  # those that were filled in
    files: set[str]  # the files of cases that its notebook opens

    @classmethod
    def of(cls, sender: Student, text: str, cells: list[NotebookNode]) -> "Report":
        """`text` is the report that `repair` found among the `cells` that were sent."""
        typed = read_report(text).items()
        lines = {FORMER_NAMES.get(name, name): value for name, value in typed if value}
        return cls(sender, lines, files_opened(cells))

    @property
    def id(self) -> str:
        return self.lines.get("id", "")

    @property
    def username(self) -> str:
        return self.id.partition("@")[0]


@dataclass(frozen=True)
class Verdict:
    report: Report
    case: str | None  # the id whose case is the sender's, if that is known
    compared: bool  # Was the report for that case?
    wrong: dict[str, str] = field(default_factory=dict)  # a hint for each wrong line
    share: float = 0  # of the marks
    by_line: bool = True  # or else all or nothing
    note: Note | None = None
    query: Note | None = None  # a reason to look before letting it lose its marks

    @property
    def right(self) -> bool:
        return self.compared and not self.wrong


def files_opened(cells: list[NotebookNode]) -> set[str]:
    return {file for cell in cells for file in CASES_FILE.findall(cell.source)}


def judge_all(
    reports: Sequence[Report], bank: Bank, roster: Roster, *, by_line: bool = True
) -> list[Verdict]:
    """One chapter's reports, together: under blind marking, an id is whose alone gives it.

    Unless `by_line`, a report earns all of its marks or none.
    """
    claims = Counter(report.username for report in reports)
    return [
        _judge(report, bank, roster, is_shared=claims[report.username] > 1, by_line=by_line)
        for report in reports
    ]


def _judge(
    report: Report, bank: Bank, roster: Roster, *, is_shared: bool, by_line: bool
) -> Verdict:
    if not bank.personal:
        return _compare(report, report.id, bank, by_line)
    sender = report.sender
    is_anonymous = roster.is_anonymous(sender)
    own_case = None if is_anonymous else roster.own_id(sender)
    if not report.lines:
        return Verdict(report, own_case, compared=False, note=Note(Kind.UNANSWERED))
    if not report.id:
        return Verdict(report, own_case, compared=False, query=Note(Kind.NO_ID))
    if report.id == PRACTICE:
        return Verdict(report, own_case, compared=False, note=Note(Kind.PRACTICE_ONLY))
    if roster.owns(sender, report.id) or (is_anonymous and not is_shared):
        # Each form of an id deals another table, and the student may have mixed theirs up.
        forms = dict.fromkeys(filter(None, [report.id, report.username, own_case]))
        verdicts = [_compare(report, form, bank, by_line) for form in forms if form != PRACTICE]
        return max(verdicts, key=lambda verdict: verdict.share)

    if is_anonymous:
        kind = Kind.SHARED_ID
    elif _compare(report, report.id, bank, by_line).right:
        kind = Kind.RIGHT_FOR_ANOTHER
    else:
        kind = Kind.WRONG_FOR_ANOTHER
    query = _other_cases(report, bank) or Note(kind, {"id": report.id[:MAX_ID]})
    return Verdict(report, own_case, compared=False, query=query)


def _compare(report: Report, case: str, bank: Bank, by_line: bool) -> Verdict:
    _, key = bank.case(case)
    wrong = dict(faults(key, report.lines))
    note = None
    query = _other_cases(report, bank)
    if not report.lines:
        note = Note(Kind.UNANSWERED)
    elif wrong:
        note = Note(Kind.WRONG_LINES, {"lines": ", ".join(wrong)})
        unclear = [name for name in wrong if _is_unclear(name, report, key)]
        was_typed = any(tidy(name) in report.lines for name in unclear)
        if not query and (len(unclear) == len(wrong) or (by_line and was_typed)):
            query = Note(Kind.UNCLEAR_LINES, {"lines": ", ".join(unclear)})
    share = share_earned(key, wrong) if by_line or not wrong else 0
    return Verdict(
        report,
        case,
        compared=True,
        wrong=wrong,
        share=share,
        by_line=by_line,
        note=note,
        query=query,
    )


def share_earned(key: Key, wrong: Collection[str]) -> float:
    """Each line has an equal part. Choices can be guessed, so they need a measured figure."""
    right = [part for name, part in key.parts.items() if name not in wrong]
    if not any(isinstance(part, Number) and part.within is None for part in right):
        return 0
    return len(right) / len(key.parts)


def _is_unclear(name: str, report: Report, key: Key) -> bool:
    """Is the line not to be found, or neither one of the options nor one number?"""
    typed = report.lines.get(tidy(name))
    part = key.parts[name]
    if not typed:
        return True
    if isinstance(part, Choice):
        return typed not in map(tidy, part.wrong)
    return not readings(typed)


def _other_cases(report: Report, bank: Bank) -> Note | None:
    is_own_attempt = report.id not in ("", PRACTICE)
    if is_own_attempt and report.files and bank.file_name not in report.files:
        return Note(Kind.OTHER_CASES)
    return None
