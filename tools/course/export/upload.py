"""The class list with the settled marks in it, for the platform to import."""

from pathlib import Path

from tools.course.classlist import ClassList, Member
from tools.course.spreadsheet import Row
from tools.course.store.course import Course, write_whole

SETTLED = ("final", "blank")


def write(
    path: Path, course: Course, class_list: ClassList, rows: list[tuple[Member | None, Row]]
) -> int:
    """Returns the number of marks that were filled in."""
    marks = {m: (r["total"], r["out_of"]) for m, r in rows if m and r["status"] in SETTLED}
    course.store("upload", {"file": path.name})
    write_whole(path, class_list.filled(marks))
    return len(marks.keys() - class_list.locked)


def withdraw(folder: Path, course: Course) -> None:
    """So that no file to upload is ever older than the marks."""
    if name := course.load("upload").get("file"):
        (folder / name).unlink(missing_ok=True)
