"""What may be graded into a folder of marks, checked before anything is written there."""

from pathlib import Path, PurePosixPath

from tools.course.cases.bank import practice_file
from tools.course.classlist import Download
from tools.course.coursework import Coursework
from tools.course.errors import GradingError
from tools.course.marking.own_case import files_opened
from tools.course.origin import Origin, Platform
from tools.course.secret import secret_path
from tools.course.store.course import Course
from tools.course.submissions.cells import read_cells
from tools.course.submissions.collect import Submission
from tools.course.submissions.names import Student
from tools.course.submissions.platforms import moodle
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
    is_ours = (out / "course/format.json").exists() or (out / "course/gradebook.db").exists()
    if not is_ours and any(out.glob("[!.]*")):
        raise GradingError(f"{out} already holds other files. Name a new folder for the marks.")


def check_assignment(course: Course, work: Coursework | None, submissions: Path) -> None:
    """A folder holds one assignment, or else a later notebook would replace an earlier one."""
    out = course.root.parent
    held = course.load("assignment")
    if not work:
        if held:
            raise GradingError(
                f"{out} holds the marks of {held['title']!r}. "
                "Give its file, with ASSIGNMENT= or --assignment."
            )
        return
    if other := _other_work(course, work, submissions):
        raise GradingError(
            f"{out} holds the marks of {other}. Give {work.title!r} a folder of its own, with "
            f"MARKS=marks-{work.slug} or --out marks-{work.slug}."
        )


def _other_work(course: Course, work: Coursework, submissions: Path) -> str:
    held = course.load("assignment")
    if not held:
        return ", ".join(sorted(course.chapters() - set(work.questions)))
    is_retitled = held["labels"] == work.labels and str(submissions) in course.load("problems")
    if is_retitled or held["title"].casefold() == work.title.casefold():
        return ""
    return repr(held["title"])


def check_secret(
    course: Course, work: Coursework, assignment: Path, submissions: list[Submission]
) -> None:
    """Without the secret that was handed out, the published solution would earn the marks."""
    if work.secret or not work.cases:
        return
    sent = [each for each in submissions if each.assignment in work.cases]
    dealt = [
        each
        for each in sent
        if files_opened(read_cells(each.data)) - {practice_file(each.assignment)}
    ]
    if course.load("assignment").get("secret"):
        cause = f"{course.root.parent} was graded with a secret"
    # One odd notebook gets a note, and does not hold up the class.
    elif len(dealt) > len(sent) / 2:
        cause = "These notebooks were handed out with a secret"
    else:
        return
    raise GradingError(
        f"{cause}, which is missing. Put {secret_path(assignment).name} back beside "
        f"{assignment}, or the line with the secret back in it."
    )


def moodle_download(course: Course, folder: Path, submissions: list[Submission]) -> Download:
    """The work that a worksheet is checked against."""
    sent = [each for each in submissions if _is_numbered(each.student, each.sender.origin)]
    kept = [each for each in course.records() if _is_numbered(each.sender, each.origin)]
    paths = [PurePosixPath(folder.name, each.file) for each in sent]
    return Download(
        senders=[each.student for each in sent],
        earlier_senders=[each.sender for each in kept],
        names={name for path in paths for name in moodle.enclosing(path)},
    )


def _is_numbered(sender: Student, origin: Origin) -> bool:
    return origin.platform is Platform.MOODLE and bool(sender.reference)


def record_assignment(course: Course, work: Coursework) -> None:
    held = {"title": work.title, "labels": work.labels, "secret": bool(work.secret)}
    course.store("assignment", held)
