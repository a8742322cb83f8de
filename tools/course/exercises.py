"""Generate exercises/ from solutions/ with nbgrader. Run by `make exercises`."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tools.notebooks import ROOT

COMMAND = ["nbgrader", "generate_assignment", "[0-9]*", "--log-level=WARN"]
SOURCE = ROOT / "solutions"
LOCAL_LINK = re.compile(r"(?<!!)\[([^\[\]]+)\]\(\.\./[^)\s]*\)")


def assignments(source: Path = SOURCE) -> list[str]:
    """The names of the sets of exercises, such as `03-repetition-spread`."""
    folders = sorted(source.glob("[0-9]*"))
    return [folder.name for folder in folders if (folder / f"{folder.name}.ipynb").exists()]


def number(name: str) -> int:
    """The chapter that a set of exercises goes with."""
    return int(name.split("-")[0])


def choose(words: list[str], available: list[str]) -> list[str]:
    """The sets of exercises that `3 4`, `3,4`, `1-4` or `capstone` names."""
    known = {}
    for name in available:
        known |= dict.fromkeys([str(number(name)), name, name.split("-", 1)[-1]], name)
    chosen = set()
    for word in " ".join(words).replace(",", " ").lower().split():
        span = re.fullmatch(r"(\d+)[-–](\d+)", word)
        ends = [key.lstrip("0") if key.isdigit() else key for key in _ends(span, word)]
        if not set(ends) <= set(known):
            raise ValueError(f"There is no chapter {word!r}. {_choices(available)}")
        first, *_, last = sorted(available.index(known[key]) for key in ends)
        chosen.update(available[first : last + 1])
    if not chosen:
        raise ValueError(f'Name the chapters, as in CHAPTERS="3 4". {_choices(available)}')
    return sorted(chosen)


def _ends(span: re.Match[str] | None, word: str) -> tuple[str, ...]:
    return span.groups() if span else (word, word)


def _choices(available: list[str]) -> str:
    return f"Choose by number from: {', '.join(available)}."


def unlink(markdown: str) -> str:
    """Turn links to the rest of the repository into words, for use away from it."""

    def words(link: re.Match[str]) -> str:
        return link[1] + " of the book" * bool(re.fullmatch(r"[Cc]hapter \d+", link[1]))

    return LOCAL_LINK.sub(words, markdown)


def generate(
    destination: Path,
    names: Iterable[str] | None = None,
    *,
    source: Path = SOURCE,
    db_url: str | None = None,
) -> None:
    """Write the student notebooks, leaving any other file in `destination` alone.

    With `db_url`, nbgrader also records their cells and hidden checks in that gradebook.
    """
    database = f"--CourseDirectory.db_url={db_url}" if db_url else "--no-db"
    # nbgrader empties the folders that it writes to, and a student's copy may be in one.
    with tempfile.TemporaryDirectory() as course:
        for name in assignments(source) if names is None else names:
            folder = Path(course, "solutions", name)
            # Data files go too. Any other notebook is a draft or a backup, and holds answers.
            debris = shutil.ignore_patterns("*.ipynb*", ".*", "__pycache__")
            shutil.copytree(source / name, folder, ignore=debris)
            shutil.copy(source / name / f"{name}.ipynb", folder)
        shutil.copy(ROOT / "nbgrader_config.py", course)
        subprocess.run([sys.executable, "-m", *COMMAND, database], cwd=course, check=True)
        shutil.copytree(Path(course, "exercises"), destination, dirs_exist_ok=True)


if __name__ == "__main__":
    generate(ROOT / "exercises")
