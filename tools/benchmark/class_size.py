"""Time a week of 30 students, and of 300: `python -m tools.benchmark.class_size`.

Each has a Moodle worksheet, a deadline, two markers, and a written answer from every student.
Exits with status 1 if the larger takes over ten times as long. Needs Unix.
"""

import csv
import random
import sys
import tempfile
import zipfile
from pathlib import Path

import nbformat

from tools.benchmark.grading import timed
from tools.course.exercise_sets import assignments, choose
from tools.course.questions import only
from tools.notebooks import ROOT, read

STUDENTS = 30
WEEK = """title = "Week 3"
exercises = ["3.1", "3.4"]
due = 2026-03-27T17:00:00
late_penalty = 0.1
markers = ["Ann", "Bob"]
"""
WORKSHEET = [
    *("Identifier", "Full name", "Status", "Grade", "Maximum grade", "Grade can be changed"),
    *("Last modified (submission)", "Last modified (grade)", "Feedback comments"),
]


def _write_week(folder: Path, students: int) -> None:
    name = choose(["3"], assignments())[0]
    notebook = read(ROOT / "exercises" / name / f"{name}.ipynb")
    notebook.cells = only(notebook, ["Q1", "Q4"])
    cells = {cell.id: cell for cell in notebook.cells}
    cells["sd"].source = "def sd_of_average(a, b, r):\n    return (a + b / r) ** 0.5"
    words = (ROOT / "book/glossary.md").read_text("utf-8").split()
    rows = [WORKSHEET]
    for student in range(1, students + 1):
        # Every tenth copies the one before, and is a day late.
        copies = student % 10 == 0
        cells["review"].source = " ".join(random.Random(student - copies).choices(words, k=100))
        sent = folder / f"in/Student {student}_{student}_assignsubmission_file"
        sent.mkdir(parents=True)
        nbformat.write(notebook, sent / "work.ipynb")
        who = [f"Participant {student}", f"Student {student}", "Submitted for grading"]
        rows.append([*who, "", "100", "Yes", f"{27 + copies} March 2026, 1:00 PM", "-", ""])
    with (folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    (folder / "week.toml").write_text(WEEK)


def _mark_sheets(folder: Path) -> None:
    for path in folder.glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [row | {"mark": "3"} for row in csv.DictReader(file)]
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)


def main() -> int:
    print("| Students | Run | Time | CPU time |\n|---|---|---|---|")
    totals = []
    for students in (STUDENTS, 10 * STUDENTS):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            _write_week(folder, students)
            command = [sys.executable, "-m", "tools.grade", folder / "in"]
            command += ["--out", folder / "marks", "--assignment", folder / "week.toml"]
            command += ["--class-list", folder / "class.csv"]
            runs = {"First": timed(command)}
            _mark_sheets(folder / "marks/markers")
            runs["With the markers' sheets"] = timed(command)
            with zipfile.ZipFile(folder / "marks/upload/feedback.zip") as archive:
                if len(archive.namelist()) != students:
                    sys.exit(f"Not all of the {students} have their feedback.")
        for run, (seconds, cpu) in runs.items():
            print(f"| {students} | {run} | {seconds:.0f} s | {cpu:.0f} s |", flush=True)
        totals.append(sum(seconds for seconds, _ in runs.values()))
    print(f"\nTen times the students take {totals[1] / totals[0]:.1f} times as long.")
    return 0 if totals[1] <= 10 * totals[0] else 1


if __name__ == "__main__":
    sys.exit(main())
