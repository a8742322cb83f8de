"""The students on a list, and how to look one up by an id or a name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches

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
    row: int  # their first, as a spreadsheet numbers it
    anonymous: bool = False  # the platform hides who this is
    roll: "Roll | None" = field(default=None, compare=False, repr=False)

    def answers_to(self, text: str) -> bool:
        """Is `text` a lasting id or the full name of this student, and of no other?"""
        return self.roll is not None and self.roll.called(text) == (self,)


Members = tuple[Member, ...]
Index = defaultdict[str, set[int]]  # from a folded text to the rows of those whom it fits


@dataclass(frozen=True)
class _Person:
    key: str
    name: str
    ids: tuple[str, ...]
    groups: list[str]
    rows: list[int]

    @property
    def identity(self) -> tuple[str, ...]:
        return tuple(map(lower, (self.name, *self.ids)))


class Roll:
    """Every look-up gives all the members who fit, in the order of the list."""

    def __init__(self, layout: Layout) -> None:
        self.has_names = bool(layout.names)
        self._keys: Index = defaultdict(set)
        self._ids: Index = defaultdict(set)
        self._names: Index = defaultdict(set)
        self._groups: Index = defaultdict(set)
        people = _people(layout)
        for person in people:
            self._index(person)

        anonymous = layout.worksheet is not None and not (layout.names or layout.ids)
        self._members: dict[int, Member] = {}
        self.rows: dict[Member, list[int]] = {}
        for person in people:
            shown_id = self._best_id(person)
            member = Member(
                name=person.name or shown_id,
                id=shown_id,
                row=person.rows[0],
                anonymous=anonymous,
                roll=self,
            )
            self._members[member.row] = member
            self.rows[member] = person.rows

    def _index(self, person: _Person) -> None:
        row = person.rows[0]
        self._keys[lower(person.key)].add(row)
        for text in person.ids:
            self._ids[id_key(text)].add(row)
            self._ids[id_key(text.partition("@")[0])].add(row)
        for group in person.groups:
            self._groups[squeezed(group)].add(row)
        if person.name:
            # A file is often named with an id and a name together.
            for text in [person.name, *(f"{person.name} {each}" for each in person.ids)]:
                for key in keys_of_name(text):
                    self._names[key].add(row)

    def _best_id(self, person: _Person) -> str:
        unshared = [text for text in person.ids if len(self._ids[id_key(text)]) == 1]
        return next(iter(unshared or person.ids), "")

    def with_key(self, text: str) -> Members:
        """By the id that the list's own platform puts in file names."""
        return self._under(self._keys, [lower(text)])

    def with_id(self, text: str) -> Members:
        return self._under(self._ids, [id_key(text)])

    def named(self, text: str) -> Members:
        return self._under(self._names, keys_of_text(text))

    def called(self, text: str) -> Members:
        return self.with_id(text) or self.named(text)

    def in_group(self, name: str) -> Members:
        return self._under(self._groups, [squeezed(name)])

    def with_id_and_part_of_name(self, text: str) -> Members:
        first_word, _, rest = text.partition(" ")
        part = set(words(rest))
        return tuple(
            member for member in self.with_id(first_word) if part and part <= _words_of(member)
        )

    def near(self, text: str) -> Members:
        """Those whom `text` could be meant for: in part, or with a slip of the keyboard."""
        return (
            self._in_part(text)
            or self._misspelt(self._ids, id_key(text))
            or self._misspelt(self._names, squeezed(text))
        )

    def _in_part(self, text: str) -> Members:
        given = set(words(text))
        pieces = [text.partition("@")[0], *re.split(r"[\s_]+", text), *given]
        rows = {member.row for piece in pieces for member in self.with_id(piece)}
        if given and self.has_names:
            for member in self._members.values():
                own = _words_of(member)
                if own and (own <= given or given <= own):
                    rows.add(member.row)
        return self._in_order(rows)

    def _misspelt(self, index: Index, key: str) -> Members:
        return self._under(index, get_close_matches(key, index, n=5, cutoff=0.8))

    def _under(self, index: Index, keys: Iterable[str]) -> Members:
        return self._in_order({row for key in keys if key for row in index.get(key, ())})

    def _in_order(self, rows: set[int]) -> Members:
        return tuple(self._members[row] for row in sorted(rows))


def _words_of(member: Member) -> set[str]:
    return set(words(member.name))


def _people(layout: Layout) -> list[_Person]:
    """Rows that agree on their ids and name are one student's."""
    people: dict[object, _Person] = {}
    for row in layout.students:
        person = _person(row, layout)
        # With no id at all, two rows with one name may be two people.
        told_by = lower(person.key) or (person.identity if person.ids else row.number)
        earlier = people.get(told_by)
        if earlier is None:
            people[told_by] = person
        elif earlier.identity == person.identity:
            earlier.rows.append(row.number)
        else:
            raise GradingError(
                f"Rows {earlier.rows[0]} and {row.number} are both for {person.key}, but "
                "differ in the name or another id. Delete one, or export the list again."
            )
    return list(people.values())


def _person(row: TableRow, layout: Layout) -> _Person:
    ids = tuple(filter(None, (bare(row[at]) for at in layout.ids)))
    for text in ids:
        if ROUNDED.fullmatch(text):
            raise GradingError(
                f"A spreadsheet has rounded the id in row {row.number} to {text}. "
                "Export the list again, and do not save it from a spreadsheet "
                "unless the ids are formatted as text."
            )
    name = " ".join(word for at in layout.names for word in row[at].split())
    groups = []
    if layout.worksheet:
        name = name or layout.worksheet.identifiers[row.number]
        groups = layout.worksheet.groups[row.number]
    key = bare(layout.keys.get(row.number, ""))
    return _Person(key=key, name=name, ids=ids, groups=groups, rows=[row.number])
