"""Is a Moodle worksheet that of the assignment from which the work was downloaded?

A participant's number is the id of a row in `assign_user_mapping`, one table for the whole site
(mod/assign/locallib.php). So no two assignments share a number, and one that agrees settles the
question. The importer skips, without a word, each row whose number is another assignment's.

A group's folder has the group's own number, which is the same in every assignment. That leaves
the names that Moodle gives the two downloads, and the worksheet's record of who handed in.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from tools.course.classlist.layout import Worksheet
from tools.course.classlist.matching import Doubt, by_participant
from tools.course.classlist.members import Roll
from tools.course.errors import GradingError
from tools.course.submissions.names import Student

# COURSE-ASSIGNMENT-ID.zip, and Grades-COURSE-ASSIGNMENT-ID.csv, with a browser's count of
# copies. A shorter number would more likely be a week or a day, in a name of the instructor's.
FILE_NAME = re.compile(r"(?P<start>[^-]+)-.+-(?P<id>\d{3,})(\s*\(\d+\)|-\d)?(\.zip|\.csv)?")
AGAIN = "Download it from the assignment that the work came from, with no filter."
UNCHECKED = (
    "A group's folder does not show its assignment, so the worksheet could not be checked. "
    "Moodle would skip every mark in another assignment's. To have it checked, give the "
    "download and the worksheet under the names that Moodle gave them."
)


@dataclass(frozen=True, kw_only=True)
class Download:
    """Of the work that came from Moodle."""

    senders: Collection[Student]
    earlier_senders: Collection[Student] = ()  # whose work the marks folder already holds
    names: Collection[str] = ()  # of the zips and folders that the senders' folders lie in


def check(download: Download, name: str, roll: Roll, worksheet: Worksheet) -> str:
    """Refuse the worksheet called `name` unless the work bears it out.

    Returns what to tell the instructor if it fits, but another assignment's would fit too.
    """
    everyone = list(dict.fromkeys([*download.senders, *download.earlier_senders]))
    found = {sender: by_participant(sender, everyone, roll, worksheet) for sender in everyone}
    if not everyone or any(each and not isinstance(each, Doubt) for each in found.values()):
        return ""

    wrong = f"{name} is not the worksheet of this work"
    if None not in found.values():
        raise GradingError(
            f"{wrong}: it has none of the download's senders, such as {everyone[0].name} with "
            f"the number {everyone[0].reference}. Moodle numbers the students afresh in each "
            f"assignment, and would skip every mark. {AGAIN}"
        )

    own_id, ids = _assignment_ids(name, download.names)
    if own_id in ids:
        return ""
    if ids:
        raise GradingError(
            f"{wrong}: by their names, it is from Moodle's assignment {own_id}, and the work "
            f"from {' and '.join(ids)}. Moodle would skip every mark. {AGAIN}"
        )
    for group in download.senders:
        members = roll.in_group(group.name)
        if members and all(member.row in worksheet.unsent for member in members):
            raise GradingError(
                f'{wrong}, or is older than it: it says that "{group.name}" has handed nothing '
                f"in. {AGAIN}"
            )
    return UNCHECKED if download.senders else ""


def _assignment_ids(worksheet: str, downloads: Collection[str]) -> tuple[str, list[str]]:
    """A download's name is taken for Moodle's only if the worksheet's has its course too."""
    own = FILE_NAME.fullmatch(worksheet)
    if own is None:
        return "", []
    names = filter(None, map(FILE_NAME.fullmatch, downloads))
    return own["id"], sorted(
        {name["id"] for name in names if f"-{name['start']}-" in worksheet}
    )
