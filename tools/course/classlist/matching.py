"""Tie senders to the members of a list, or say why that is in doubt."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from tools.course.classlist.folding import squeezed
from tools.course.classlist.layout import Layout, Worksheet
from tools.course.classlist.members import Member, Members, Roll
from tools.course.origin import Platform
from tools.course.submissions.names import Student

OTHER_WORKSHEET = "The worksheet may be another assignment's, or an old one."
OTHER_EXPORT = "The export may be another course's, or an old one."


@dataclass(frozen=True)
class Doubt:
    reason: str
    candidates: Members = ()


Match = Members | Doubt


def match(senders: Iterable[Student], roll: Roll, layout: Layout) -> dict[Student, Match]:
    senders = list(senders)
    by_id = {}
    by_name = {}
    for sender in senders:
        if found := _by_id(sender, senders, roll, layout):
            by_id[sender] = found
        else:
            by_name[sender] = _by_name(sender, roll, layout)
    tags = _tags_of_members(by_id | by_name)
    return by_id | {sender: _unless_shared(found, tags) for sender, found in by_name.items()}


def _tag(sender: Student) -> str:
    """What the platform tells the sender by."""
    return sender.id or sender.reference


def _tags_of_members(matches: dict[Student, Match]) -> dict[Member, set[str]]:
    tags = defaultdict(set)
    for sender, found in matches.items():
        if _tag(sender) and not isinstance(found, Doubt):
            for member in found:
                tags[member].add(_tag(sender))
    return tags


def _unless_shared(found: Match, tags: dict[Member, set[str]]) -> Match:
    if isinstance(found, Doubt):
        return found
    for member in found:
        if len(tags[member]) > 1:
            return Doubt(
                f'"{member.name}" is on the list once, but fits senders whom the platform '
                f"tells apart: {', '.join(sorted(tags[member]))}.",
                candidates=found,
            )
    return found


def _by_id(
    sender: Student, everyone: list[Student], roll: Roll, layout: Layout
) -> Match | None:
    """None if the list has no id to go by, so that the name must decide."""
    if not _tag(sender):
        return _by_id_as_name(sender, roll, layout.platform)
    if layout.worksheet and sender.reference.isdecimal():
        return by_participant(sender, everyone, roll, layout.worksheet)
    if layout.platform == Platform.CANVAS and sender.id:
        return _by_canvas_id(sender, roll)
    if layout.platform == Platform.PLAIN:
        return _by_id_on_plain_list(sender, roll)
    return None


def _by_id_as_name(sender: Student, roll: Roll, platform: Platform) -> Match | None:
    """The name is a Blackboard username, or whatever the student called the file."""
    found = roll.with_key(sender.name) if platform == Platform.BLACKBOARD else ()
    found = found or roll.with_id(sender.name)
    return _only(found, sender.name) if found else None


def by_participant(
    sender: Student, everyone: list[Student], roll: Roll, worksheet: Worksheet
) -> Match | None:
    """A folder's number may be a group's, so it counts only if the folder's name agrees.

    None if the folder is that of a group on the worksheet.
    """
    numbered = roll.with_key(sender.reference)
    named = roll.named(sender.name)
    if set(numbered) & set(named):
        return numbered
    if roll.in_group(sender.name):
        return None
    label = f"Participant {sender.reference}"
    if not numbered:
        return Doubt(
            f'{label} is not on the list, nor a group "{sender.name}". {OTHER_WORKSHEET}',
            candidates=named or roll.near(sender.name),
        )
    (member,) = numbered
    if not named and _could_be_folder_of(member, sender, everyone, worksheet):
        return numbered
    return Doubt(
        f'{label} is "{member.name}" on the list, but "{sender.name}" sent the file, and no '
        f"group has that name. {OTHER_WORKSHEET}",
        candidates=numbered + named,
    )


def _could_be_folder_of(
    member: Member, sender: Student, everyone: list[Student], worksheet: Worksheet
) -> bool:
    """A group's name or a username may stand before the student's own."""
    name = squeezed(sender.name)
    if name.endswith(squeezed(member.name)):
        return True
    if sender.anonymous or name.endswith(squeezed(worksheet.participant_word)):
        return True
    # In any language, the folders of an anonymous download all have one name.
    namesakes = {other.reference for other in everyone if other.name == sender.name}
    return member.anonymous and len(namesakes) > 1


def _by_canvas_id(sender: Student, roll: Roll) -> Match:
    """A group's file has the group's name, and the id of one of its members."""
    numbered = roll.with_key(sender.id)
    named = roll.named(sender.name)
    if not numbered:
        return Doubt(
            f"The id {sender.id} is not on the list. {OTHER_EXPORT}",
            candidates=named or roll.near(sender.name),
        )
    if named and not set(named) & set(numbered):
        return Doubt(
            f'The id {sender.id} is "{numbered[0].name}" on the list, but "{sender.name}" sent '
            f"the file. {OTHER_EXPORT}",
            candidates=numbered + named,
        )
    return numbered


def _by_id_on_plain_list(sender: Student, roll: Roll) -> Match | None:
    """The platform's number could be a student number by chance, so the name must agree."""
    numbered = roll.with_id(sender.id)
    if not numbered:
        return None
    named = roll.named(sender.name)
    if roll.has_names and not set(named) & set(numbered):
        return Doubt(
            f'The id {sender.id} is "{numbered[0].name}" on the list, and not "{sender.name}". '
            "The platform may number students another way.",
            candidates=numbered + named,
        )
    return _only(numbered, sender.id)


def _by_name(sender: Student, roll: Roll, layout: Layout) -> Match:
    if sender.anonymous:
        return Doubt(
            "The platform hides who sent it. Download it again once the names are shown, "
            "or, on Moodle, give the assignment's grading worksheet."
        )
    if layout.worksheet and sender.reference.isdecimal():
        return _group(sender.name, roll, layout.worksheet)
    named = roll.named(sender.name)
    if not named and sender.id:
        # As in Brightspace's "20261234 Surname".
        named = roll.with_id_and_part_of_name(sender.name)
    if named:
        return _only(named, sender.name)
    reason = f'"{sender.name}" is not on the list.'
    if _tag(sender) and not roll.has_names:
        reason += " The list has no names, and the download has none of its ids: add the names."
    return Doubt(reason, candidates=roll.near(sender.name))


def _group(name: str, roll: Roll, worksheet: Worksheet) -> Match:
    """A folder's name has lost its punctuation, so it may fit two groups."""
    members = roll.in_group(name)
    spellings = {
        group
        for member in members
        for group in worksheet.groups[member.row]
        if squeezed(group) == squeezed(name)
    }
    if len(spellings) > 1:
        return Doubt(f'"{name}" fits {len(spellings)} groups on the list.', candidates=members)
    return members


def _only(found: Members, text: str) -> Match:
    if len(found) == 1:
        return found
    return Doubt(f'"{text}" fits {len(found)} students on the list.', candidates=found)
