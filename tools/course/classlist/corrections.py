"""When Moodle would skip a corrected mark, and what to do about it.

Its importer skips a row whose grade changed after the worksheet's "Last modified (grade)". An
upload is such a change, so a worksheet can set each student's mark only once. Writing a later
time in that cell would overwrite any mark that was typed in Moodle meanwhile.
"""

from collections.abc import Mapping

from tools.course.classlist.layout import Layout
from tools.course.classlist.members import Member
from tools.course.spreadsheet import read_number

# The marks that have been written for upload, by participant and time of last grading. A
# worksheet that was downloaded after an upload has a later time, and so starts afresh.
History = dict[str, list[float]]

FRESH = (
    "If you have already uploaded marks with this worksheet, Moodle will skip the corrected "
    "ones ({names}). Download a fresh worksheet, and grade again with that."
)
# The importer reads the time with PHP's strtotime, which knows only English.
OTHER_LANGUAGE = (
    "Moodle reads only English dates, so it will skip a student whom it has already graded "
    "({names}). Set your Moodle language to English, download a fresh "
    "worksheet, grade again with that, and upload it before you set the language back."
)


def extended(history: History, marks: Mapping[Member, float], layout: Layout) -> History:
    if layout.worksheet is None:
        return history
    longer = dict(history)
    for member, mark in marks.items():
        key = _key(member, layout)
        longer[key] = sorted({*history.get(key, []), mark})
    return longer


def advice(history: History, marks: Mapping[Member, float], layout: Layout) -> str:
    if layout.worksheet is None:
        return ""
    corrected = [
        member
        for member, mark in marks.items()
        if any(earlier != mark for earlier in history.get(_key(member, layout), []))
    ]
    if layout.worksheet.english:
        return FRESH.format(names=_names(corrected)) if corrected else ""
    skipped = [
        member
        for member, mark in marks.items()
        if member in corrected or _replaces_a_grade(member, mark, layout)
    ]
    return OTHER_LANGUAGE.format(names=_names(skipped)) if skipped else ""


def _key(member: Member, layout: Layout) -> str:
    return f"{layout.keys[member.row]} {layout.worksheet.last_graded[member.row]}"


def _replaces_a_grade(member: Member, mark: float, layout: Layout) -> bool:
    (row,) = (row for row in layout.students if row.number == member.row)
    was_graded = any(map(str.isdigit, layout.worksheet.last_graded[member.row]))
    return was_graded and read_number(row[layout.column.index]) != mark


def _names(members: list[Member]) -> str:
    return "; ".join(member.name for member in members)
