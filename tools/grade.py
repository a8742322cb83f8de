"""Grade a folder of submitted notebooks. This runs students' code. Run by `make grade`."""

import argparse
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from tools.course.classlist import ClassList, read_class_list
from tools.course.coursework import Coursework, read_coursework, whole_chapter
from tools.course.errors import GradingError
from tools.course.exercises import SOURCE
from tools.course.export import manual, report, results, upload
from tools.course.export.feedback import write_feedback
from tools.course.marking.own_case import mark_cases
from tools.course.marking.roster import Roster
from tools.course.questions import Catalogue
from tools.course.store import folders
from tools.course.store.autograde import Autograder
from tools.course.store.course import Course
from tools.course.submissions.collect import NOT_READ, collect

TIMEOUT = 30
Say = Callable[[str], None]


def grade(
    submissions: Path,
    out: Path,
    *,
    source: Path = SOURCE,
    timeout: int = TIMEOUT,
    force: bool = False,
    show_hidden: bool = False,
    say: Say = print,
    assignment: Path | None = None,
    class_list: Path | None = None,
    column: str = "",
    maximum: float | None = None,
) -> None:
    """Bring the marks in `out` up to date with the submissions, solutions and manual.csv."""
    submissions, out = submissions.resolve(), out.resolve()
    inputs = [path.resolve() for path in (assignment, class_list) if path]
    folders.check_places(submissions, out, inputs)
    work = read_coursework(assignment, source) if assignment else None
    catalogue = Catalogue(source)
    chapters = work.questions if work else catalogue.names if class_list else ()
    found, problems = collect(submissions, catalogue, chapters=chapters, ignore=inputs)
    if not found and not problems:
        raise GradingError(f"There are no submissions in {submissions}.")

    course = Course(out / "course")
    course.check_format()
    sent = {submission.assignment for submission in found}
    stored = {name for _, name in course.records()}
    folders.check_assignment(course, work, submissions)
    # What a student's total is out of, where each is to have one row.
    counted = work or (_sole_chapter(sent | stored, source) if class_list else None)
    listed = _class_list(class_list, counted, column, maximum) if class_list else None
    for caution in work.cautions() if work else []:
        say(caution)

    course.create()
    # Keeps the marks out of any repository that the folder is put in.
    (out / ".gitignore").write_text("*\n")
    manual.read_sheet(out / "manual.csv", course)
    roster = Roster(course, listed)
    if counted:
        roster.read_sheet()
    upload.withdraw(out / "upload", course)
    if work:
        folders.record_assignment(course, work)
    grader = Autograder(course, source, submissions, timeout)
    grader.prepare(sorted(sent | (stored & set(chapters))))
    grader.run(found, problems, force=force, progress=say)
    # Once more, for whatever was typed into it in the meantime.
    manual.read_sheet(out / "manual.csv", course)
    if counted:
        roster.read_sheet()
        roster.match(report.files(report.rows(course)))
    if work:
        mark_cases(course, work, roster)
    manual.write_sheet(out / "manual.csv", course)
    for failure in write_feedback(out / "feedback", course, show_hidden=show_hidden):
        say(failure)
    _report(out, course, counted, roster, class_list, say)


def _report(
    out: Path,
    course: Course,
    work: Coursework | None,
    roster: Roster,
    class_list: Path | None,
    say: Say,
) -> None:
    table = report.rows(course)
    students = results.by_student(table, work, roster) if work else []
    table = (
        [row for _, row in students] if work else [r for r in table if r["status"] != NOT_READ]
    )
    header = results.columns(work) if work else None
    if kept := report.write_marks(out / "marks.csv", course, table, header):
        say(
            f"marks.csv had been edited, and is kept as {kept.name}. Enter marks in manual.csv."
        )
    counts = Counter(row["status"] for row in table)
    say(f"{out / 'marks.csv'}: " + ", ".join(f"{n} {key}" for key, n in sorted(counts.items())))
    if listed := roster.class_list:
        path = out / "upload" / class_list.name
        filled = upload.write(path, course, listed, students)
        say(f"{path}: marks for {filled} of {len(listed.members)} students.")
        say(listed.describe(work.out_of))
    if counts["provisional"]:
        say(f"Read the notes, enter any marks in {out / 'manual.csv'}, and run this again.")
    if roster.doubts:
        say(f"Senders in doubt: {roster.doubts}. Identify them in {roster.sheet}.")


def _class_list(path: Path, work: Coursework, column: str, maximum: float | None) -> ClassList:
    column, maximum = column or work.column, maximum or work.maximum
    try:
        return read_class_list(path, title=work.title, column=column, maximum=maximum)
    except GradingError as error:
        key = ' In an assignment file, that is: column = "..."' * ("--column" in str(error))
        raise GradingError(f"{error}{key}") from None


def _sole_chapter(names: set[str], source: Path) -> Coursework:
    if len(names) != 1:
        raise GradingError(
            f"The work is of {len(names)} chapters, so it is not clear what a mark is out of. "
            "Say what was set, with --assignment."
        )
    return whole_chapter(*names, source)


def _path(text: str) -> Path:
    return Path(text).expanduser()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.grade", description=__doc__)
    add = parser.add_argument
    add("submissions", help="a folder, or the learning platform's zip")
    add("--out", type=_path, default=Path("marks"), help="where the marks are kept (marks)")
    add("--assignment", type=_path, help="a TOML file that names the exercises")
    add("--class-list", type=_path, help="the platform's list, to fill in for uploading")
    add("--column", default="", help="the column of that list to fill in")
    add("--maximum", type=float, help="its full mark, if the list does not say")
    add("--timeout", type=int, default=TIMEOUT, help=f"seconds for each cell ({TIMEOUT})")
    add("--force", action="store_true", help="also run the notebooks that have not changed")
    add("--show-hidden", action="store_true", help="show the hidden checks in the feedback")
    options = parser.parse_args()
    if not options.submissions:
        parser.error("name the submissions, as in: make grade SUBMISSIONS=folder")
    if options.timeout < 1:
        parser.error("the timeout must be at least 1 second")
    try:
        grade(
            _path(options.submissions),
            options.out,
            timeout=options.timeout,
            force=options.force,
            show_hidden=options.show_hidden,
            assignment=options.assignment,
            class_list=options.class_list,
            column=options.column,
            maximum=options.maximum,
        )
    except (GradingError, OSError) as error:
        sys.exit(str(error))
    except subprocess.CalledProcessError:
        sys.exit("nbgrader could not read solutions/. Its reason is above.")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run it again to carry on.")


if __name__ == "__main__":
    main()
