"""Moodle's download, after its mod/assign/classes/downloader.php.

    Full Name_participant_assignsubmission_file/file
    Group Name_group_assignsubmission_file/file
    Default group_assignsubmission_file/file

A flat download has an underscore for the slash. Only the grading worksheet can tell whether
the number is a participant's or a group's. Feedback goes back in a folder of the same name,
after feedback/file/importziplib.php, which finds its owners by that number.
"""

import re
from itertools import takewhile
from pathlib import PurePosixPath

from tools.course.origin import Origin, Platform
from tools.course.submissions.platforms.label import Label, prefixes
from tools.course.submissions.student import Student

FORM = re.compile(r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]*_?")


def labels(paths: list[PurePosixPath]) -> dict[PurePosixPath, Label]:
    found = {}
    for prefix in prefixes(FORM, paths):
        student = Student(name=prefix["name"], reference=prefix["number"])
        address = f"{prefix.match[0]}/" if prefix["number"] else ""
        found[prefix.path] = Label(
            student=student,
            prefix=prefix,
            own_path=prefix.rest,
            origin=Origin(platform=Platform.MOODLE, address=address),
        )
    return found


def enclosing(path: PurePosixPath) -> list[str]:
    """The folders and zips above the one that Moodle labelled."""
    return list(takewhile(lambda part: not FORM.match(part), path.parts))
