"""Time the grading of thirty submissions: `python -m tools.benchmark.grading [CHAPTER]`.

They are graded, graded again, and then graded afresh with an endless loop in one. Exits with
status 1 if any of these takes a minute or more. Needs Unix.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbgrader import utils

from tools.course.exercise_sets import SOURCE, assignments, choose
from tools.course.notes import Kind
from tools.course.store.course import Course
from tools.notebooks import ROOT, read

STUDENTS = 30
MAX_SECONDS = 60


def _cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def timed(command: list[str | Path]) -> tuple[float, float]:
    """The seconds that it takes, by the clock and on the processors."""
    start = time.perf_counter()
    before = _cpu_seconds()
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start, _cpu_seconds() - before


def _write_class(folder: Path, name: str, *, loops: int) -> None:
    model = {cell.id: cell.source for cell in read(SOURCE / name / f"{name}.ipynb").cells}
    notebook = read(ROOT / "exercises" / name / f"{name}.ipynb")
    answers = list(filter(utils.is_solution, notebook.cells))
    for cell in answers:
        cell.source = model[cell.id]
    # In an answer, since a cell that is added below an own case is never run.
    first = next(cell for cell in answers if cell.cell_type == "code")
    folder.mkdir(exist_ok=True)
    for student in range(1, STUDENTS + 1):
        if student > STUDENTS - loops:
            first.source += "\nwhile True: pass"
        nbformat.write(notebook, folder / f"student-{student}.ipynb")


def _check_workload(out: Path, *, loops: int) -> None:
    """A time means nothing unless every notebook ran, and each loop to its limit."""
    ran = [record for record in Course(out / "course").records() if record.version]
    stopped = sum(note.kind is Kind.TIMED_OUT for record in ran for note in record.notes)
    if (len(ran), stopped) != (STUDENTS, loops):
        sys.exit(
            f"{len(ran)} notebooks ran and {stopped} timed out, not {STUDENTS} and {loops}."
        )


def report_grading(chapter: str = "3") -> bool:
    name = choose([chapter], assignments())[0]
    runs = [
        ("First", "marks", 0),
        ("Again, with nothing changed", "marks", 0),
        ("Afresh, with an endless loop in one", "other marks", 1),
    ]
    print(f"\n| Grading {STUDENTS} of {name} | Time | CPU time |\n|---|---|---|")
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "submissions")
        for run, marks, loops in runs:
            out = Path(scratch, marks)
            _write_class(folder, name, loops=loops)
            seconds, cpu = timed([sys.executable, "-m", "tools.grade", folder, "--out", out])
            _check_workload(out, loops=loops)
            print(f"| {run} | {seconds:.0f} s | {cpu:.0f} s |", flush=True)
            times.append(seconds)
    return max(times) < MAX_SECONDS


if __name__ == "__main__":
    sys.exit(0 if report_grading(*sys.argv[1:2]) else 1)
