"""The students on a list, and how to look one up by an id or a name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from tools.course.classlist.folding import (
    ROUNDED,
    bare,
    id_key,
    keys_of_name,
    keys_of_text,
    lower,
    squeezed,
    words,
)
from tools.course.classlist.layout import Layout
from tools.course.errors import GradingError
from tools.course.spreadsheet.table import TableRow


@dataclass(frozen=True)
class Member:
    name: str
    id: str
    row: int
    anonymous: bool = False  # the platform hides who this is
    roll: "Roll | None" = field(default=None, compare=False, repr=False)

    def answers_to(self, text: str) -> bool:
        """Is `text` a lasting id or the full name of this student, and of no other?"""
        return self.roll is not None and self.roll.called(text) == (self,)


Members = tuple[Member, ...]
Index = defaultdict[str, set[int]]


class Roll:
    """Every look-up gives all the members who fit, in the order of the list."""

    def __init__(self, layout: Layout) -> None:
        self._keys: Index = defaultdict(set)
        self._ids: Index = defaultdict(set)
        self._names: Index = defaultdict(set)
        self._words: dict[int, set[str]] = {}
        people = _people(layout)
        for key, name, ids, (line, *_) in people:
            self._keys[lower(key)].add(line)
            for text in ids:
                for form in (text, text.partition("@")[0]):
                    self._ids[id_key(form)].add(line)
            # A file is often named with an id and a name together.
            for text in [name, *(f"{name} {each}" for each in ids)] if name else []:
                for form in keys_of_name(text):
                    self._names[form].add(line)
            self._words[line] = set(words(name))
        self._members: dict[int, Member] = {}
        self.lines: dict[Member, list[int]] = {}
        for _, name, ids, lines in people:
            own = [text for text in ids if len(self._ids[id_key(text)]) == 1]
            shown = next(iter([*own, *ids]), "")
            member = Member(
                name or shown, shown, lines[0], bool(layout.aliases) and not layout.names, self
            )
            self._members[member.row], self.lines[member] = member, lines
        self.has_names = bool(layout.names)

    def with_key(self, text: str) -> Members:
        """By the id that the list's own platform puts in file names."""
        return self._under(self._keys, [lower(text)])

    def with_id(self, text: str) -> Members:
        return self._under(self._ids, [id_key(text)])

    def named(self, text: str) -> Members:
        return self._under(self._names, keys_of_text(text))

    def called(self, text: str) -> Members:
        return self.with_id(text) or self.named(text)

    def near(self, text: str) -> Members:
        """Those whom `text` could be meant for: in part, or with a slip of the keyboard."""
        parts = set(words(text))
        pieces = [text.partition("@")[0], *re.split(r"[\s_]+", text), *parts]
        lines = {member.row for piece in pieces for member in self.with_id(piece)}
        lines |= {
            line
            for line, own in self._words.items()
            if own and parts and (own <= parts or parts <= own)
        }
        for index, key in ((self._ids, id_key(text)), (self._names, squeezed(text))):
            if not lines:
                close = get_close_matches(key, index, n=5, cutoff=0.8)
                lines = {member.row for member in self._under(index, close)}
        return tuple(self._members[line] for line in sorted(lines))

    def _under(self, index: Index, keys: Iterable[str]) -> Members:
        lines = {line for key in keys if key for line in index.get(key, ())}
        return tuple(self._members[line] for line in sorted(lines))


class _Person(NamedTuple):
    key: str
    name: str
    ids: tuple[str, ...]
    lines: list[int]


def _people(layout: Layout) -> list[_Person]:
    """Rows that agree on their ids and name are one student's."""
    people = []
    seen: dict[object, tuple[object, list[int]]] = {}
    for row in layout.students:
        key, name = bare(layout.keys.get(row.number, "")), _name(row, layout)
        ids = tuple(filter(None, (bare(row[at]) for at in layout.ids)))
        for text in ids:
            if ROUNDED.fullmatch(text):
                raise GradingError(
                    f"A spreadsheet has rounded the id on line {row.number} to {text}. "
                    "Export the list again, and do not save it from a spreadsheet "
                    "unless the ids are formatted as text."
                )
        # With no id at all, two rows with one name may be two people.
        identity = (lower(name), *map(lower, ids)) if key or ids else row.number
        earlier, lines = seen.setdefault(lower(key) or identity, (identity, []))
        if earlier != identity:
            raise GradingError(
                f"Lines {lines[0]} and {row.number} are both for {key}, but differ in the name "
                "or another id. Delete the wrong one, or export the list again."
            )
        if not lines:
            people.append(_Person(key, name, ids, lines))
        lines.append(row.number)
    return people


def _name(row: TableRow, layout: Layout) -> str:
    name = " ".join(" ".join(row[at] for at in layout.names).split())
    return name or layout.aliases.get(row.number, "")
