"""One run of the grader, step by step."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from tools.course.cases.bank import Bank
from tools.course.classlist import ClassList, read_class_list
from tools.course.coursework import Coursework, all_questions, read_coursework, whole_chapter
from tools.course.errors import GradingError
from tools.course.exercise_sets import SOURCE, number
from tools.course.export import (
    adjustments,
    deadlines,
    english,
    manual_entries,
    manual_sheet,
    marker_entries,
    marker_sheets,
    marks_sheet,
    matches,
    returns,
    rows,
    similar,
    stale_times,
    totals,
    upload,
)
from tools.course.export.feedback import pages
from tools.course.export.feedback.exercises import Writer
from tools.course.export.guides import Guides
from tools.course.git import keep_out_of_git
from tools.course.marking.models import ModelFails
from tools.course.marking.roster import Roster
from tools.course.notes import Kind
from tools.course.questions import Question
from tools.course.sandbox.confinement import Limits, Sandbox, Unconfined
from tools.course.sandbox.probe import proven_sandbox
from tools.course.secret import holder_of, secret_path
from tools.course.store import guards
from tools.course.store.corrections import apply_corrections
from tools.course.store.course import Course
from tools.course.store.editions import Editions
from tools.course.store.intake import Intake
from tools.course.store.marks import Graded, read_graded
from tools.course.store.migrations import migrate, stored_format
from tools.course.store.own_cases import mark_cases
from tools.course.store.updating import Updater
from tools.course.submissions.catalogue import Catalogue
from tools.course.submissions.collect import Problem, Submission, collect


@dataclass(frozen=True, kw_only=True)
class Options:
    """`python -m tools.grade --help` explains them."""

    assignment: Path | None = None
    class_list: Path | None = None
    column: str = ""
    maximum: float | None = None
    limits: Limits = field(default_factory=Limits)
    force: bool = False
    show_hidden: bool = False
    replace_exercises: bool = False
    unconfined: bool = False
    source: Path = SOURCE
    say: Callable[[str], None] = print


@dataclass(frozen=True, kw_only=True)
class _Inputs:
    """All that was given, read and checked."""

    folder: Path
    private: list[Path]  # it, and the instructor's other files
    submissions: list[Submission]
    problems: list[Problem]
    chapters: list[str]  # those to bring up to date
    assignment: Coursework | None
    counted: Coursework | None  # what a student's total is out of, where each has one row
    class_list: ClassList | None


@dataclass(frozen=True, kw_only=True)
class _Results:
    graded: list[Graded]
    roster: Roster
    banks: dict[str, Bank]  # by chapter, where its own case is set
    files: list[rows.FileRow]
    students: list[totals.StudentRow]  # empty unless each has one row

    @property
    def current(self) -> list[Graded]:
        """Those that have a total, and that the instructor has not set aside."""
        kept = [row for row in self.files if not self.roster.ignores(row.sender, row.file)]
        return [row.graded for row in kept if row.graded]


def grade(submissions: Path, out: Path, options: Options) -> None:
    """Bring the marks in `out` up to date with the submissions and the instructor's sheets."""
    out = out.resolve()
    course = Course(out / "course")
    inputs = _read_inputs(submissions.resolve(), course, options)
    sandbox = _sandbox([out, options.source, Path.home(), *inputs.private], options)

    # Nothing has been written until here.
    with _locked(out):
        migrate(course)
        _hide_from_git(out, inputs, options)
        caveat = _check_worksheet(course, inputs, options)
        _read_sheets(course, inputs, options)
        upload.withdraw(course)
        if inputs.assignment:
            guards.record_assignment(course, inputs.assignment)
        try:
            _mark(course, inputs, sandbox, options)
        except ModelFails as error:
            raise GradingError(_why_nothing_was_graded(error, out)) from None
        # Once more, for whatever was typed into them in the meantime.
        entries = _read_sheets(course, inputs, options)
        results = _results(course, inputs, entries, options)
        _export(course, results, inputs, options)
        if caveat:
            options.say(caveat)


@contextmanager
def _locked(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise GradingError(f"Another run is grading into {out}. Wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()


def _read_inputs(folder: Path, course: Course, options: Options) -> _Inputs:
    files = [path.resolve() for path in (options.assignment, options.class_list) if path]
    if options.assignment and secret_path(options.assignment).exists():
        files.append(secret_path(options.assignment).resolve())
    guards.check_places(folder, course.root.parent, files)
    stored_format(course)

    kept = [] if options.replace_exercises else [course.root / "solutions"]
    every = all_questions(options.source, *kept)
    work = read_coursework(options.assignment, every) if options.assignment else None
    guards.check_assignment(course, work, folder)

    catalogue = Catalogue(options.source)
    chapters_set = []  # the chapters that one total may be made of
    if work:
        chapters_set = list(work.questions)
    elif options.class_list:
        chapters_set = catalogue.names
    submissions, problems = collect(folder, catalogue, chapters=chapters_set, ignore=files)
    if not submissions and not problems:
        raise GradingError(f"There are no submissions in {folder}.")
    if work:
        guards.check_secret(course, work, options.assignment, submissions)

    sent = {submission.assignment for submission in submissions}
    counted = work
    class_list = None
    if options.class_list:
        counted = work or _sole_chapter(sent | course.chapters(), every)
        class_list = read_class_list(
            options.class_list,
            title=counted.title,
            column=options.column or counted.column,
            maximum=options.maximum or counted.maximum,
        )
    return _Inputs(
        folder=folder,
        private=[folder, *files],
        submissions=submissions,
        problems=problems,
        chapters=sorted(sent | (course.chapters() & set(chapters_set))),
        assignment=work,
        counted=counted,
        class_list=class_list,
    )


def _sole_chapter(names: set[str], every: dict[str, list[Question]]) -> Coursework:
    if len(names) != 1:
        raise GradingError(
            f"The work is of {len(names)} chapters, so it is not clear what a mark is out of. "
            "Say what was set, with --assignment."
        )
    (name,) = names
    return whole_chapter(name, every)


def _sandbox(private: list[Path], options: Options) -> Sandbox:
    return Unconfined() if options.unconfined else proven_sandbox(private)


def _hide_from_git(out: Path, inputs: _Inputs, options: Options) -> None:
    (out / ".gitignore").write_text("*\n")
    keep_out_of_git(inputs.folder)
    if options.class_list:
        keep_out_of_git(options.class_list)
    if inputs.assignment and inputs.assignment.secret:
        keep_out_of_git(holder_of(inputs.assignment.secret, options.assignment))


def _check_worksheet(course: Course, inputs: _Inputs, options: Options) -> str:
    """Once the folder is migrated, since the work that it holds is evidence too."""
    if inputs.class_list is None:
        return ""
    download = guards.moodle_download(course, inputs.folder, inputs.submissions)
    return inputs.class_list.check_belongs(download, options.class_list.name)


def _read_sheets(course: Course, inputs: _Inputs, options: Options) -> list[adjustments.Entry]:
    # A new folder has no sheet to read, and needs no gradebook until it has exercises.
    graded = read_graded(course) if course.record_paths() else []
    for line in marker_entries.read_sheets(course, graded):
        options.say(line)
    manual_entries.read_sheet(course, graded)
    if inputs.counted is None:
        return []
    matches.read_sheet(course, inputs.class_list)
    return adjustments.read_sheet(course, inputs.counted)


def _mark(course: Course, inputs: _Inputs, sandbox: Sandbox, options: Options) -> None:
    editions = Editions(course, options.source)
    updater = Updater(course, editions, sandbox, options.limits, options.say)
    updater.adopt(inputs.chapters, replace_kept=options.replace_exercises)
    if options.replace_exercises:
        course.store("rules", {})
    Intake(course, editions, inputs.folder).take_in(inputs.submissions, inputs.problems)
    updater.run(inputs.chapters, force=options.force)
    for name in apply_corrections(course, editions, updater, inputs.chapters):
        options.say(
            f"The solutions of {name} have changed since this folder first graded it. A "
            "mended check adds marks, and nothing else applies. To judge by the new exercises "
            "alone, add --replace-exercises."
        )


def _why_nothing_was_graded(error: ModelFails, out: Path) -> str:
    message = (
        f"The model solution of {error.name} fails, so nothing was graded. "
        f"{english.sentence(error.cause, number(error.name))}"
    )
    if error.cause.kind is Kind.TIMED_OUT:
        return f"{message} Allow longer with --timeout."
    if error.is_kept:
        return (
            f"{message} That is the copy that {out} was first graded with. To judge by "
            "solutions/ as it is now, add --replace-exercises."
        )
    return message


def _results(
    course: Course, inputs: _Inputs, entries: list[adjustments.Entry], options: Options
) -> _Results:
    """Match the senders to the class list, judge the own cases by their ids, and add up."""
    graded = read_graded(course)
    problems = [problem for listed in course.problems().values() for problem in listed]
    roster = Roster(inputs.class_list, course.load("matches"), rows.files(graded, problems))
    banks = _banks(inputs.assignment, options)
    graded = mark_cases(course, graded, banks, roster)
    files = rows.by_file(graded, problems)
    students = []
    if work := inputs.counted:
        students = totals.by_student(files, work, roster)
        granted = adjustments.by_student(course, entries, students, inputs.class_list)
        students = [
            deadlines.applied(student, own, work, inputs.class_list)
            for student, own in zip(students, granted, strict=True)
        ]
        students = stale_times.held(course, students, granted, work)
    return _Results(graded=graded, roster=roster, banks=banks, files=files, students=students)


def _banks(work: Coursework | None, options: Options) -> dict[str, Bank]:
    if work is None:
        return {}
    if work.cases and not work.secret:
        options.say("There is no secret, so all get the practice case, whose answer is public.")
    return {name: Bank(name, work.secret) for name in work.cases}


def _export(course: Course, results: _Results, inputs: _Inputs, options: Options) -> None:
    work = inputs.counted
    students = results.students
    guides = Guides(course, results.graded, results.banks)
    lines = manual_sheet.write_sheet(course, results.graded, guides)
    now = datetime.now(UTC)
    is_withheld = bool(work) and deadlines.answers_withheld(work, students, now)
    writer = Writer(
        course, guides, show_hidden=options.show_hidden, show_answers=not is_withheld
    )
    if work is None:
        feedback = pages.of_files(results.files, writer)
        lines += marks_sheet.write(course, marks_sheet.of_files(results.files))
    else:
        feedback = pages.of_students(students, work, inputs.class_list, writer)
        lines += matches.write_sheet(course, results.roster)
        lines += marks_sheet.write(course, marks_sheet.of_students(students, work))
        lines += marker_sheets.write_sheets(course, results.current, work, guides)
    lines += similar.write_sheet(course, results.current, guides, results.roster)
    lines += pages.write(course, feedback)
    if inputs.class_list:
        lines += upload.write(
            course, options.class_list.name, inputs.class_list, students, work
        )
    lines += returns.write(course, feedback)
    if work and work.due:
        lines += deadlines.advice(work, students, is_withheld=is_withheld)
    if doubts := results.roster.doubts:
        sheet = course.root.parent / "matches.csv"
        lines.append(f"Senders in doubt: {doubts}. Identify them in {sheet}.")
    for line in lines:
        options.say(line)
