"""Tie senders to the members of a list, or say why that is in doubt."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from tools.course.classlist.layout import Platform
from tools.course.classlist.members import Member, Members, Roll
from tools.course.submissions.names import Student


@dataclass(frozen=True)
class Doubt:
    reason: str
    candidates: tuple[Member, ...] = ()


def match(
    senders: Iterable[Student], roll: Roll, platform: Platform
) -> dict[Student, Members | Doubt]:
    by_id = {sender: _by_id(sender, roll, platform) for sender in senders}
    found = {sender: known or _by_name(sender, roll) for sender, known in by_id.items()}
    tags = defaultdict(set)
    for sender, member in found.items():
        if isinstance(member, Member) and _tag(sender):
            tags[member].add(_tag(sender))
    for sender, member in found.items():
        if isinstance(member, Member) and len(tags[member]) > 1 and not by_id[sender]:
            found[sender] = Doubt(
                f'"{member.name}" is on the list once, but fits senders whom the platform '
                f"tells apart: {', '.join(sorted(tags[member]))}.",
                (member,),
            )
    return {s: each if isinstance(each, Doubt) else (each,) for s, each in found.items()}


def _tag(sender: Student) -> str:
    return sender.id or sender.reference


def _by_id(sender: Student, roll: Roll, platform: Platform) -> Member | Doubt | None:
    """None if the list has no id to go by, so that the name must decide."""
    if not _tag(sender):
        # The name is a Blackboard username, or whatever the student called the file.
        found = roll.with_key(sender.name) if platform == Platform.BLACKBOARD else ()
        found = found or roll.with_id(sender.name)
        return _only(found, sender.name) if found else None

    named = roll.named(sender.name)
    if platform == Platform.MOODLE and sender.reference.isdecimal():
        label, found = f"Participant {sender.reference}", roll.with_key(sender.reference)
        advice = "The worksheet may be another assignment's, or an old one."
    elif platform == Platform.CANVAS and sender.id:
        label, found = f"The id {sender.id}", roll.with_key(sender.id)
        advice = "The export may be another course's, or an old one."
    elif platform == Platform.PLAIN and (found := roll.with_id(sender.id)):
        label, advice = f"The id {sender.id}", "The platform may number students another way."
        # The platform's number could be a student number by chance, so the name must agree.
        if roll.has_names and not named:
            reason = f'{label} is "{found[0].name}" on the list, and not "{sender.name}".'
            return Doubt(f"{reason} {advice}", found)
    else:
        return None
    if not found:
        return Doubt(f"{label} is not on the list. {advice}", named or roll.near(sender.name))
    if named and not set(named) & set(found):
        reason = f'{label} is "{found[0].name}" on the list, but "{sender.name}" sent the file.'
        return Doubt(f"{reason} {advice}", found + named)
    return _only(found, _tag(sender))


def _by_name(sender: Student, roll: Roll) -> Member | Doubt:
    if sender.reference and sender.name == f"anon_{sender.reference}":
        return Doubt("Canvas hides who sent it. Download it again once the names are shown.")
    if named := roll.named(sender.name):
        return _only(named, sender.name)
    reason = f'"{sender.name}" is not on the list.'
    if _tag(sender) and not roll.has_names:
        reason += " The list has no names, and the download has none of its ids: add the names."
    return Doubt(reason, roll.near(sender.name))


def _only(found: Members, text: str) -> Member | Doubt:
    if len(found) == 1:
        return found[0]
    return Doubt(f'"{text}" fits {len(found)} students on the list.', found)
