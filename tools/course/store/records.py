"""The record of a graded submission, and whose it is when a path is read differently."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tools.course.digests import digest
from tools.course.submissions.collect import Submission
from tools.course.submissions.names import UNKNOWN, Student, Work, senders


@dataclass
class Record:
    """What the gradebook has no place for."""

    student: str
    id: str
    assignment: str
    folder: str  # the folder of submissions
    file: str
    file_digest: str
    replaced: list[str]  # the digests of the files that this one took the place of
    version: str  # of the solutions that it was graded against; empty if grading failed
    blank: bool
    file_notes: list[str]
    notes: list[str]
    queries: dict[str, str] = field(default_factory=dict)  # as in `Repaired`
    reference: str = ""  # as in `Student`
    superseded: bool = False  # by another record, which proved to be the same student's
    case_note: str = ""  # on the student's own case, for the instructor
    case_feedback: str = ""  # and for the student, in Markdown
    # Where its marks, copies and feedback are. It stays the same if the student is renamed.
    key: str = ""

    def __post_init__(self) -> None:
        self.key = self.key or self.sender.key

    @property
    def sender(self) -> Student:
        return Student(self.student, self.id, self.reference)

    @sender.setter
    def sender(self, student: Student) -> None:
        self.student, self.id, self.reference = student.name, student.id, student.reference


def reread(records: list[Record]) -> list[Record]:
    """Format 1 misread some paths. Name its students as they would be named today."""
    chapters = sorted({record.assignment for record in records})
    work = Work(chapters)
    for folder in {record.folder for record in records}:
        sent = [(r, PurePosixPath(r.file)) for r in records if r.folder == folder]
        sent_by = senders([path for _, path in sent], chapters)
        for record, path in sent:
            if sent_by[path].labelled:
                record.sender = sent_by[path].student
            # From the stored name, since the files that showed which folder it is may be gone.
            elif UNKNOWN in record.file_notes:
                record.reference = record.file_digest
            elif name := work.name_in((record.student, *path.parts[1:])):
                record.student = name
            else:
                record.sender = Student(record.file, "", record.file_digest)
                record.file_notes.append(UNKNOWN)
    return records


def reconcile(records: list[Record], submissions: list[Submission]) -> None:
    """Leave one current record for each student and chapter, named as its file now is.

    Nothing is moved or deleted, so every mark and comment stays with the answer it was for.
    """
    present = {(s.assignment, s.file, digest(s.data)): s for s in submissions}
    orders, attempts = {}, defaultdict(list)
    for record in records:
        if same := present.get((record.assignment, record.file, record.file_digest)):
            record.sender, order = same.student, same.order
        else:
            (sender,) = senders([PurePosixPath(record.file)], []).values()
            order = (sender.attempt,)
        orders[record.key, record.assignment] = (not record.superseded, not record.blank, order)
        attempts[record.sender.key, record.assignment].append(record)
    for sent in attempts.values():
        *earlier, latest = sorted(sent, key=lambda r: orders[r.key, r.assignment])
        latest.superseded = False
        for record in earlier:
            record.superseded = True
            if record.file_digest not in [*latest.replaced, latest.file_digest]:
                latest.replaced.append(record.file_digest)


def free_key(submission: Submission, records: list[Record]) -> str:
    """A key for a new record. The student's own may be held by one that was renamed."""
    taken = {record.key for record in records if record.assignment == submission.assignment}
    key = submission.student.key
    while key in taken:
        key += "x"
    return key
