"""The sets of exercises in a folder such as solutions/, and the ways to name them."""

import re
from pathlib import Path

from tools.notebooks import ROOT

SOURCE = ROOT / "solutions"
# Between the ends of a range, as in 1-4.
DASH = re.compile(r"(?<=\d)[-–](?=\d)")


def notebook_path(source: Path, name: str) -> Path:
    return source / name / f"{name}.ipynb"


def assignments(source: Path = SOURCE) -> list[str]:
    """The names of the sets of exercises, such as `03-repetition-spread`."""
    names = sorted(folder.name for folder in source.glob("[0-9]*"))
    return [name for name in names if notebook_path(source, name).exists()]


def number(name: str) -> int:
    """The chapter that a set of exercises goes with."""
    return int(name.split("-")[0])


def data_files(folder: Path) -> dict[str, bytes]:
    """What lies beside a set's notebook. Any other notebook is a draft, and holds answers."""
    files = {}
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder)
        is_debris = any(
            part.startswith(".") or part == "__pycache__" or ".ipynb" in part
            for part in inside.parts
        )
        if path.is_file() and not is_debris:
            files[inside.as_posix()] = path.read_bytes()
    return files


def choose(words: list[str], available: list[str]) -> list[str]:
    """The sets of exercises that `3 4`, `3,4`, `1-4` or `capstone` names."""
    choices = f"Choose by number from: {', '.join(available)}."
    known = {}
    for position, name in enumerate(available):
        known |= dict.fromkeys([str(number(name)), name, name.split("-", 1)[-1]], position)
    chosen = set()
    for word in " ".join(words).replace(",", " ").lower().split():
        ends = [end.lstrip("0") if end.isdigit() else end for end in DASH.split(word, 1)]
        if not set(ends) <= set(known):
            raise ValueError(f"There is no chapter {word!r}. {choices}")
        positions = [known[end] for end in ends]
        chosen.update(available[min(positions) : max(positions) + 1])
    if not chosen:
        raise ValueError(f'Name the chapters, as in CHAPTERS="3 4". {choices}')
    return sorted(chosen)
