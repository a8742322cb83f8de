"""What is asked of a class list, and where its parts were found."""

from dataclasses import dataclass, field
from enum import StrEnum

from tools.course.classlist.columns import Column
from tools.course.spreadsheet.table import TableRow


class Platform(StrEnum):
    MOODLE = "Moodle"
    CANVAS = "Canvas"
    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    PLAIN = "plain"


@dataclass(frozen=True)
class Request:
    title: str
    column: str
    delimiter: str


@dataclass(frozen=True)
class Layout:
    platform: Platform
    header: TableRow | None
    students: list[TableRow]
    names: list[int]  # the columns that make up a name
    ids: list[int]  # the columns of lasting ids, the best to show first
    column: Column
    # The rest are by line.
    keys: dict[int, str] = field(default_factory=dict)  # the id in a download's file names
    aliases: dict[int, str] = field(default_factory=dict)  # shown for an anonymous student
    locked: dict[int, str] = field(default_factory=dict)  # why a cell must not be filled
