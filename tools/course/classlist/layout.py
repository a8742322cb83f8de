"""What is asked of a class list, and where its parts were found. Rows go by their numbers."""

from dataclasses import dataclass, field
from datetime import datetime

from tools.course.classlist.columns import Column
from tools.course.origin import Platform
from tools.course.spreadsheet.table import TableRow


@dataclass(frozen=True)
class Request:
    title: str
    column: str
    delimiter: str

    @property
    def usual_decimal(self) -> str:
        return "," if self.delimiter == ";" else "."


@dataclass(frozen=True)
class Extract:
    """What to upload beside the marked students' rows, where the rest must be left out.

    A gradebook's importer takes in every cell that differs from what it holds. So any other
    assignment or student in the upload would lose a mark that was entered since the export.
    """

    columns: list[int]
    rows: list[int]


@dataclass(frozen=True)
class Worksheet:
    """What only Moodle's list says."""

    english: bool
    participant_word: str
    identifiers: dict[int, str]  # such as "Participant 12"
    groups: dict[int, list[str]]  # the cells of each row that could name its group
    drafts: set[int]
    unsent: set[int]  # those who have handed nothing in
    last_graded: dict[int, str]
    sent: dict[int, datetime | None]  # None if there is no time, or it is not understood
    extensions: dict[int, datetime | None]


@dataclass(frozen=True)
class Layout:
    platform: Platform
    header: TableRow | None
    students: list[TableRow]
    names: list[int]  # the columns that make up a name
    ids: list[int]  # the columns of lasting ids, the best to show first
    column: Column
    keys: dict[int, str] = field(default_factory=dict)  # the id in a download's file names
    locked: dict[int, str] = field(default_factory=dict)  # why a cell must not be filled
    extract: Extract | None = None
    worksheet: Worksheet | None = None
    comments: int | None = None  # the column of feedback that students see
    excused: str = ""  # what the importer takes, in place of a mark, for an excusal
