"""The class list with the settled marks in it, for the platform to import."""

from tools.course.classlist import ClassList
from tools.course.coursework import Coursework
from tools.course.export.totals import StudentRow
from tools.course.notes import Status
from tools.course.store.course import Course
from tools.writing import write_whole

SETTLED = (Status.FINAL, Status.BLANK)


def write(
    course: Course, name: str, class_list: ClassList, rows: list[StudentRow], work: Coursework
) -> list[str]:
    """Write the file called `name`. Returns what the instructor needs to know about it."""
    path = course.root.parent / "upload" / name
    marks = {
        row.member: (row.total, work.out_of)
        for row in rows
        if row.member and row.status in SETTLED
    }
    history = course.load("upload").get("history", {})
    advice = class_list.upload_advice(marks, history)
    course.store("upload", {"file": name, "history": class_list.upload_history(marks, history)})
    write_whole(path, class_list.filled(marks))

    filled = len(marks.keys() - class_list.locked)
    count = f"{path}: marks for {filled} of {len(class_list.members)} students."
    lines = [count, class_list.describe(work.out_of), advice]
    if drafts := [member.name for member in marks if member in class_list.drafts]:
        lines.append(f"It marks drafts that were never submitted: {'; '.join(drafts)}.")
    return [line for line in lines if line]


def withdraw(course: Course) -> None:
    """So that no file to upload is ever older than the marks."""
    if name := course.load("upload").get("file"):
        (course.root.parent / "upload" / name).unlink(missing_ok=True)
