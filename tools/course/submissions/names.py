"""Work out from a file's path who sent it, and which attempt it is."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from tools.course.digests import digest
from tools.course.notes import Kind, Note
from tools.course.submissions.platforms import Label, labels

EXTENSIONS = re.compile(r"(?i)(\.(ipynb|json|txt|zip|pdf|html?|py|docx?|rar|7z))+$")
COPY = re.compile(
    r"(?i)^copy of |\s*\((\d+)\)(?=$|[ _(-])"
    r"|[ _-]+(?:copy ?(\d*)|v(\d+)|final|resubmission)(?=$|[ _.(])"
)
# Words that name the work and not its author.
WORK = (
    r"(?:week|chapter|ch|exercises?|assignment|homework|hw)(?:[ _-]?\d{1,2}(?!\d))+"
    r"|exercises?|assignment|homework|submissions?|capstone|untitled\d*"
    r"|late(?:[ _-]work)?|on[ _-]?time|resubmissions|extensions"
)
# These could be part of a name, but a file with no more than these names nobody.
VAGUE = r"(?:my[ _-]?)?(?:notebook|solutions?|solved|answers?|work|lab|hw|week|chapter)"


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    reference: str = ""  # tells senders apart within one assignment, where there is no id

    @property
    def anonymous(self) -> bool:
        """Did the platform hide who this is?"""
        return bool(self.reference) and self.name in ("Participant", f"anon_{self.reference}")

    @property
    def folded(self) -> str:
        return " ".join(self.name.casefold().replace("_", " ").split())

    @property
    def key(self) -> str:
        """The same for one student's attempts: safe as a file name, and blind to case."""
        name = self.folded
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        slug = "-".join(re.findall(r"[a-z0-9]+", plain))[:40] or "student"
        return f"{slug}-{digest(name, self.id or self.reference)}"


@dataclass(frozen=True)
class Sender:
    student: Student
    own_path: PurePosixPath  # as the student named it, without what a platform added
    attempt: tuple[int, ...] = ()  # larger is later
    notes: tuple[Note, ...] = ()
    labelled: bool = False  # by a platform


class Work:
    """The names that a notebook has before a student adds their own, however punctuated."""

    def __init__(self, chapters: list[str]) -> None:
        words = [re.findall(r"[^\W_]+", chapter) for chapter in chapters]
        full = [r"[\W_]*".join(each) for each in words]
        titles = [r"[\W_]*".join(each[1:]) for each in words if each[1:]]
        word = r"(?i)(?<![^\W_])(?:{})(?![^\W_])"
        self._exact = re.compile(word.format("|".join([*full, WORK])))
        self._loose = re.compile(word.format(rf"(?:{'|'.join([*titles, VAGUE])})\d?\d?"))

    def is_all(self, text: str) -> bool:
        """Is nothing left without them but, at most, a small number?"""
        rest = self._loose.sub(" ", self._exact.sub(" ", text))
        return rest != text and not re.search(r"[^\W\d_]|\d{3}", rest)

    def name_in(self, parts: tuple[str, ...]) -> str:
        """The outermost folder or file name that is more than a name for the work."""
        for depth, part in enumerate(parts, start=1):
            name = COPY.sub("", EXTENSIONS.sub("", part))
            if depth == len(parts) and self.is_all(name):
                continue
            pieces = self._exact.split(name)
            if len(pieces) > 1:
                name = " ".join(piece.strip(" _-.") for piece in pieces)
            if name.strip():
                return " ".join(name.split())
        return ""


def senders(
    paths: Iterable[PurePosixPath],
    chapters: list[str],
    contents: Mapping[PurePosixPath, bytes] | None = None,
) -> dict[PurePosixPath, Sender]:
    """The sender of each file. `chapters` are the names that the notebooks were given.

    With the files' `contents`, a platform's receipts are read, and two notebooks from unknown
    senders stay apart even if they have the same name.
    """
    tidy = {path: PurePosixPath(unicodedata.normalize("NFC", str(path))) for path in paths}
    data = {tidy[path]: content for path, content in (contents or {}).items()}
    work = Work(chapters)
    labelled = labels(list(tidy.values()), data, work.is_all)
    skip = _wrappers(list(tidy.values()), work)
    return {
        given: _sender(path.parts[skip:], work, labelled.get(path), data.get(path))
        for given, path in tidy.items()
    }


def _wrappers(paths: list[PurePosixPath], work: Work) -> int:
    """How many outer folders hold the whole class, as when a download is unpacked."""
    notebooks = [path.parts for path in paths if "ipynb" in path.name.lower()]
    depth = 0
    while len({parts[: depth + 1] for parts in notebooks}) == 1 and depth + 1 < len(
        notebooks[0]
    ):
        depth += 1
    if len({path.parts[:depth] for path in paths}) > 1:
        return 0
    inside = {work.name_in(parts[depth:]).casefold() for parts in notebooks}
    return depth if len(inside - {""}) > 1 else 0


def _sender(
    parts: tuple[str, ...], work: Work, label: Label | None, data: bytes | None
) -> Sender:
    marks = [found for part in parts for found in COPY.finditer(EXTENSIONS.sub("", part))]
    copy = sum(int("".join(found.groups("")) or 1) for found in marks)
    if label:
        student = Student(label.name, label.id, label.reference)
        return Sender(student, label.own_path, (label.when, copy), label.notes, labelled=True)
    if name := work.name_in(parts):
        return Sender(Student(name), PurePosixPath(*parts), (0, copy))
    student = Student("/".join(parts), "", digest(data) if data else "")
    return Sender(student, PurePosixPath(*parts), (0, 0), (Note(Kind.UNKNOWN_SENDER),))
