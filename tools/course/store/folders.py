"""What may be graded into a folder of marks, checked before anything is written there."""

from pathlib import Path

from tools.course.coursework import Coursework
from tools.course.errors import GradingError
from tools.course.store.course import Course
from tools.notebooks import ROOT


def check_places(submissions: Path, out: Path, inputs: list[Path]) -> None:
    if not submissions.exists():
        raise GradingError(f"There is no folder {submissions}.")
    if out.is_relative_to(submissions) or submissions.is_relative_to(out / "course"):
        raise GradingError(f"Keep the marks, {out}, apart from the submissions, {submissions}.")
    for path in inputs:
        if path.is_relative_to(out):
            raise GradingError(
                f"Keep {path.name} outside {out}, where it could be overwritten."
            )
    if out.is_relative_to(ROOT / "_build"):
        raise GradingError(f"`make clean` would delete {out}. Keep the marks somewhere else.")
    ours = (out / "course/gradebook.db").exists()
    if not ours and any(out.glob("[!.]*")):
        raise GradingError(f"{out} already holds other files. Name a new folder for the marks.")


def check_assignment(course: Course, work: Coursework | None, submissions: Path) -> None:
    """A folder holds one assignment, or else a later notebook would replace an earlier one."""
    out, held = course.root.parent, course.load("assignment")
    if not work:
        if held:
            raise GradingError(
                f"{out} holds the marks of {held['title']!r}. "
                "Give its file, with ASSIGNMENT= or --assignment."
            )
        return
    if held:
        retitled = held["labels"] == work.labels and str(submissions) in course.load("problems")
        same = retitled or held["title"].casefold() == work.title.casefold()
        other = "" if same else repr(held["title"])
    else:
        other = ", ".join(sorted({name for _, name in course.records()} - set(work.questions)))
    if other:
        raise GradingError(
            f"{out} holds the marks of {other}. Give {work.title!r} a folder of its own, with "
            f"MARKS=marks-{work.slug} or --out marks-{work.slug}."
        )
    if held.get("secret") and work.cases and not work.secret:
        raise GradingError(
            f"{out} was graded with a secret. Put it back in the assignment file, or else the "
            "published solution would earn the marks."
        )


def record_assignment(course: Course, work: Coursework) -> None:
    held = {"title": work.title, "labels": work.labels, "secret": bool(work.secret)}
    course.store("assignment", held)
