"""Moodle's download, after its mod/assign/classes/downloader.php.

    Full Name_participant_assignsubmission_file/file
    Group Name_group_assignsubmission_file/file
    Default group_assignsubmission_file/file

A flat download has an underscore for the slash. Only the grading worksheet can tell whether
the number is a participant's or a group's.
"""

import re
from pathlib import PurePosixPath

from tools.course.submissions.platforms.label import Label, prefixes
from tools.course.submissions.student import Student

FORM = re.compile(r"(?P<name>.+?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]*_?")


def labels(paths: list[PurePosixPath]) -> dict[PurePosixPath, Label]:
    found = {}
    for prefix in prefixes(FORM, paths):
        student = Student(name=prefix["name"], reference=prefix["number"])
        found[prefix.path] = Label(student=student, prefix=prefix, own_path=prefix.rest)
    return found
