"""The record of a graded submission: what the gradebook has no place for."""

from dataclasses import dataclass, field

from tools.course.notes import Note
from tools.course.submissions.names import Student


@dataclass(kw_only=True)
class Record:
    # Where its marks, copies and feedback are. It stays the same if the student is renamed.
    key: str
    assignment: str
    sender: Student

    folder: str  # the folder of submissions
    file: str
    file_digest: str
    own_files_digest: str = ""  # of the modules and data that came with it
    file_notes: list[Note] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)  # the digests of earlier attempts
    superseded: bool = False  # by another record, which proved to be the same student's

    version: str = ""  # of the edition that it was graded against; empty until it has been
    blank: bool = False
    notes: list[Note] = field(default_factory=list)
    queries: dict[str, Note] = field(default_factory=dict)  # as in `Repaired`

    correction: str = ""  # the fingerprint of the corrected edition that it was last tried on
    credited: list[str] = field(default_factory=list)  # the checks that passed only there
    disputed: list[str] = field(default_factory=list)  # cells: see `export.manual_entries`

    @property
    def ids(self) -> tuple[str, str]:
        return (self.key, self.assignment)
