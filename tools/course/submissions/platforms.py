"""The names that learning platforms give to the files in a download.

    Moodle       Full Name_participant_assignsubmission_file_
    Blackboard   Title_username_attempt_2026-10-01-12-30-00_file
    Brightspace  user-assignment - Full Name - Mar 29, 2026 1205 PM
    Canvas       name_LATE_user_upload_file, or LATE_anon_code_upload_file

A title, a name and a student's own file name may all hold underscores and numbers. Where that
allows two readings, the rest of the download decides, and failing that the reading is noted.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath
from statistics import median

from tools.course.notes import Kind, Note

MOODLE = re.compile(r"(?P<name>.+?)_(?P<participant>\d+)_assignsubmission_(?:file)?")
BLACKBOARD = re.compile(r"(?P<head>[^_]+_.+?)_attempt_(?P<when>\d{4}(?:-\d\d){5})")
BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<when>(?:(?! - ).)*\d{4}(?:(?! - |\.zip).)*)"
)
CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<code>[^\W_]{5})_(?P<upload>\d+)_")
_IDS = r"_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)_(?P<upload>[1-9]\d{2,})_"
# Canvas takes any _12_ out of a name, so a number in it can only come first or last.
_NAME = r"[^_]+(?:_(?!\d+_|LATE_|late_)[^_]+)*"
CANVAS = [re.compile(rf"(?P<name>{name}){_IDS}") for name in (_NAME, rf"{_NAME}_\d+")]
# Hardly a name that a student would think of.
SURELY_CANVAS = re.compile(r"[^_]+_\d{3,}_\d{3,}_|.+_LATE_\d+_\d+_")
DATES = ["%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d"]


@dataclass(frozen=True)
class Label:
    """What a platform wrote in a file's path."""

    name: str
    id: str = ""
    reference: str = ""  # stands for the student in one assignment only
    when: int = 0  # larger is later
    notes: tuple[Note, ...] = ()
    own_path: PurePosixPath = field(default_factory=PurePosixPath)


Paths = list[PurePosixPath]
Labels = dict[PurePosixPath, Label]
IsWork = Callable[[str], bool]


def labels(paths: Paths, contents: Mapping[PurePosixPath, bytes], is_work: IsWork) -> Labels:
    """Of each file that a platform named. `is_work` knows a name for the work itself."""
    found = {
        path: Label(
            match["name"], reference=match["participant"], own_path=_own_path(path, match)
        )
        for path, match in _matches(MOODLE, paths).items()
    }
    found = _blackboard(paths, contents, is_work) | found
    found = _brightspace(paths) | found
    found = {
        path: Label(
            f"anon_{m['code']}", "", m["code"], int(m["upload"]), _late(m), _own_path(path, m)
        )
        for path, m in _matches(CANVAS_ANONYMOUS, paths).items()
    } | found
    return _canvas([path for path in paths if path not in found], is_work) | found


def _matches(form: re.Pattern[str], paths: Paths) -> dict[PurePosixPath, re.Match[str]]:
    """The outermost match in each path."""
    return {
        path: match
        for path in paths
        for part in reversed(path.parts)
        if (match := form.match(part))
    }


def _own_path(path: PurePosixPath, match: re.Match[str]) -> PurePosixPath:
    depth = path.parts.index(match.string)
    rest = match.string[match.end() :].removeprefix("_").removeprefix(" - ")
    return PurePosixPath(rest, *path.parts[depth + 1 :])


def _late(match: re.Match[str]) -> tuple[Note, ...]:
    return (Note(Kind.LATE),) if match["late"] else ()


def _brightspace(paths: Paths) -> Labels:
    found = {}
    for path, match in _matches(BRIGHTSPACE, paths).items():
        when = _time(match["when"])
        notes = () if when else (Note(Kind.UNREAD_DATE, {"date": match["when"]}),)
        found[path] = Label(
            match["name"], match["id"], when=when, notes=notes, own_path=_own_path(path, match)
        )
    return found


def _time(text: str) -> int:
    # The colon is lost from a file name, so that 1:05 arrives as 105.
    text = " ".join(re.sub(r"[,.]|\(\d+\)", " ", text).split())
    text = re.sub(r" (\d\d?)[:_]?(\d\d)(?=( ?[AP]M)?$)", r" \1:\2", text, flags=re.IGNORECASE)
    for form in (f"{date} {time}" for date in DATES for time in ("%I:%M %p", "%H:%M")):
        with suppress(ValueError):
            return int(f"{datetime.strptime(text, form):%Y%m%d%H%M}")
    return 0


def _blackboard(
    paths: Paths, contents: Mapping[PurePosixPath, bytes], is_work: IsWork
) -> Labels:
    matches = _matches(BLACKBOARD, paths)
    heads = {match["head"] for match in matches.values()}
    names = {head: _username(head, heads, is_work) for head in heads}
    for path, match in matches.items():
        # Each attempt has a receipt, which begins "Name: Full Name (username)".
        if path.name == f"{match[0]}.txt":
            receipt = contents.get(path, b"").decode(errors="replace")
            said = re.match(r".*\((.+)\)", receipt)
            if said and match["head"].endswith(f"_{said[1]}"):
                names[match["head"]] = said[1], ()
    found = {}
    for path, match in matches.items():
        name, notes = names[match["head"]]
        found[path] = Label(
            name,
            when=int(match["when"].replace("-", "")),
            notes=notes,
            own_path=_own_path(path, match),
        )
    return found


def _username(head: str, heads: Iterable[str], is_work: IsWork) -> tuple[str, tuple[Note, ...]]:
    """And any doubt. The title runs to its number, or else as far as the class shares it."""
    pieces = head.split("_")
    numbered = [piece.isdecimal() or is_work(piece) for piece in pieces[:-1]] + [False]
    if any(numbered):
        end = numbered.index(False, numbered.index(True))
    else:
        alike = [other.split("_")[:-1] for other in heads if other.startswith(f"{pieces[0]}_")]
        shared = takewhile(lambda column: len(set(column)) == 1, zip(*alike, strict=False))
        end = len(list(shared)) if len(alike) > 1 else 1
    name = "_".join(pieces[end:])
    if len(pieces) == 2 or (any(numbered) and "_" not in name):
        return name, ()
    return name, (Note(Kind.UNCLEAR_TITLE, {"text": head}),)


def _canvas(paths: Paths, is_work: IsWork) -> Labels:
    readings = defaultdict(list)
    for form in CANVAS:
        for path, match in _matches(form, paths).items():
            if not is_work(match["name"]):
                readings[path].append(match)
    # The uploads to one assignment are numbered close together.
    uploads = [int(each[0]["upload"]) for each in readings.values() if len(each) == 1]
    usual = median(uploads) if uploads else None
    found, own_names, nested = {}, defaultdict(set), set()
    for path, each in readings.items():
        if usual is None:
            match = max(each, key=lambda m: int(m["upload"]))
        else:
            match = min(each, key=lambda m: max(r := int(m["upload"]) / usual, 1 / r))
        others = [other["id"] for other in each if other is not match and usual is None]
        notes = tuple(Note(Kind.OTHER_READING, {"id": other}) for other in others) + _late(
            match
        )
        found[path] = Label(
            match["name"], match["id"], "", int(match["upload"]), notes, _own_path(path, match)
        )
        folder = str(path).partition(match[0])[0]
        if not all(str(other).startswith(folder) for other in paths):
            nested.add(path)
        if "ipynb" in path.name.lower():
            own_names[match["name"], match["id"]].add(str(path).replace(match[0], ""))
    if _matches(SURELY_CANVAS, paths):
        return found
    # A student may have chosen such a name. A download is flat, and ps_3_20261234_ann and
    # ps_3_20265678_bob are not two attempts by a student called "ps".
    return {
        path: label
        for path, label in found.items()
        if path not in nested and len(own_names[label.name, label.id]) <= 1
    }
