"""The four files of an export: for Moodle, for Canvas, and the printed sheets and their key."""

from collections.abc import Sequence
from pathlib import Path
from string import ascii_uppercase

from tools.course.quiz import canvas, moodle, pages
from tools.course.quiz.questions import Numeric, Quiz
from tools.course.quiz.variants import for_paper, for_platforms
from tools.writing import write_whole

VERSION_LETTERS = ascii_uppercase


def export(
    quizzes: Sequence[Quiz], out: Path, *, variants: int, versions: int, seed: int
) -> list[Path]:
    """Write the four files into the folder `out`, and return their paths."""
    drawn = [for_platforms(quiz, seed, variants) for quiz in quizzes]
    papers = {
        letter: [for_paper(quiz, seed, version) for quiz in quizzes]
        for version, letter in enumerate(VERSION_LETTERS[:versions])
    }
    stem = f"quiz-{_chapter_ranges(quizzes)}"
    files = {
        out / f"{stem}-moodle.xml": moodle.export(drawn),
        out / f"{stem}-canvas.zip": canvas.export(drawn),
        out / f"{stem}-sheets.html": pages.sheets(papers, seed),
        out / f"{stem}-key.html": pages.key(papers, seed),
    }
    for path, contents in files.items():
        write_whole(path, contents)
    return list(files)


def shortages(quizzes: Sequence[Quiz], wanted: int) -> list[str]:
    """A sentence for each numeric question that has fewer variants than are wanted."""
    return [
        f"Question {label} has only {len(question.variants)} of the {wanted} variants wanted."
        for quiz in quizzes
        for label, question in quiz.numbered()
        if isinstance(question, Numeric) and len(question.variants) < wanted
    ]


def _chapter_ranges(quizzes: Sequence[Quiz]) -> str:
    """Such as `01to04-07`."""
    runs: list[list[int]] = []
    for quiz in quizzes:
        if runs and quiz.chapter == runs[-1][-1] + 1:
            runs[-1].append(quiz.chapter)
        else:
            runs.append([quiz.chapter])
    names = [f"{run[0]:02}to{run[-1]:02}" if len(run) > 1 else f"{run[0]:02}" for run in runs]
    return "-".join(names)
