"""What the grader has to say about a submission, as values. `export.english` words them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto


class Kind(StrEnum):
    """The names are stored in marks folders, so none may change. Details follow each."""

    # On who sent a file.
    UNKNOWN_SENDER = auto()
    UNREAD_DATE = auto()  # date
    UNCLEAR_TITLE = auto()  # text
    OTHER_READING = auto()  # id
    LATE = auto()
    DRAFT = auto()


@dataclass(frozen=True)
class Note:
    kind: Kind
    details: Mapping[str, str | float] = field(default_factory=dict)
    question: str = ""  # its label, where the note is about one
