"""Whose each file is, and matches.csv, where the instructor settles what is in doubt.

As in manual.csv, a row's `key` says what the row showed, so only a change is taken in.
"""

from tools.course.cases.notebook.cell import tidy
from tools.course.classlist import ClassList, Doubt, Member
from tools.course.digests import digest
from tools.course.errors import GradingError
from tools.course.spreadsheet import Row, from_text, read_csv, write_csv
from tools.course.store.course import Course
from tools.course.submissions.names import Student

COLUMNS = ["sender", "id", "file", "matched", "doubt", "is", "key"]
IGNORE = "ignore"
File = tuple[Student, str]  # its sender, and its path


def _key(sender: Student, path: str) -> str:
    return f"{sender.key}/{digest(path)}"


class Roster:
    """Without a class list, a sender is known only by what the file's path says."""

    def __init__(self, course: Course, class_list: ClassList | None) -> None:
        self.course, self.class_list = course, class_list
        self.sheet = course.root.parent / "matches.csv"
        self._matches: dict[str, Member | Doubt] = {}
        # By a sender's key, who they are, and by a file's, whether it is ignored.
        self._typed: dict[str, str] = course.load("matches")

    def read_sheet(self) -> None:
        for row in read_csv(self.sheet, ["is", "key"]) if self.sheet.exists() else []:
            file, _, shown = row["key"].rpartition("/")
            typed = from_text(row["is"])
            if not file or digest(tidy(typed)) == shown:
                continue
            if tidy(typed) == IGNORE:
                self._typed[file] = IGNORE
                continue
            if typed and not (self.class_list and self.class_list.find(typed)):
                raise GradingError(
                    f"In {self.sheet}, {typed!r} is not one student of the class list. "
                    f"Type an id or email address from that list, or '{IGNORE}'."
                )
            self._typed.pop(file, None)
            if typed or shown != digest(IGNORE):
                self._typed[file.partition("/")[0]] = typed
        self.course.store("matches", self._typed)

    def match(self, files: list[File]) -> None:
        """Match every sender, and list the files on the sheet with the doubtful ones first."""
        if self.class_list:
            senders = {sender.key: sender for sender, _ in files}
            named = {key: self.class_list.find(self._typed.get(key, "")) for key in senders}
            open_to_doubt = {s.key: s for s, path in files if not self.ignores(s, path)}
            found = self.class_list.match(s for k, s in open_to_doubt.items() if not named[k])
            self._matches = {sender.key: match for sender, match in found.items()}
            self._matches |= {key: member for key, member in named.items() if member}
        rows = [self._row(*file) for file in files]
        write_csv(self.sheet, COLUMNS, sorted(rows, key=lambda row: not row["doubt"]))

    def _row(self, sender: Student, path: str) -> Row:
        member, ignored = self.member(sender), self.ignores(sender, path)
        typed = IGNORE if ignored else self._typed.get(sender.key, "")
        return {
            "sender": sender.name,
            "id": sender.id or sender.reference,
            "file": path,
            "matched": _named(member) if member and not ignored else "",
            "doubt": "" if ignored else self.doubt(sender),
            "is": typed,
            "key": f"{_key(sender, path)}/{digest(tidy(typed))}",
        }

    def ignores(self, sender: Student, path: str) -> bool:
        return _key(sender, path) in self._typed

    @property
    def doubts(self) -> int:
        return sum(isinstance(match, Doubt) for match in self._matches.values())

    def member(self, sender: Student) -> Member | None:
        match = self._matches.get(sender.key)
        return match if isinstance(match, Member) else None

    def doubt(self, sender: Student) -> str:
        if not isinstance(match := self._matches.get(sender.key), Doubt):
            return ""
        candidates = "; ".join(map(_named, match.candidates))
        return match.reason + f" It may be: {candidates}." * bool(candidates)

    def suspects(self, sender: Student) -> tuple[Member, ...]:
        match = self._matches.get(sender.key)
        return match.candidates if isinstance(match, Doubt) else ()

    def own_id(self, sender: Student) -> str:
        member = self.member(sender)
        return (member.id or member.name) if member else (sender.id or sender.name)

    def owns(self, sender: Student, typed: str) -> bool:
        """Is this id the sender's? The notebook's word for it proves nothing."""
        forms = [typed, typed.partition("@")[0]]
        listed = filter(None, map(self.class_list.find, forms)) if self.class_list else iter(())
        if (owner := next(listed, None)) and self.member(sender):
            return owner == self.member(sender)
        own = {sender.folded, Student(sender.id).folded} - {""}
        return any(Student(form).folded in own for form in forms)


def _named(member: Member) -> str:
    return member.name + f" ({member.id})" * (member.id not in ("", member.name))
