"""A record of what notebooks/ holds and was made from, which shows at once if it is stale."""

import ast
import json
from collections.abc import Iterable
from pathlib import Path

from tools import fingerprints
from tools.book.editions import SITE_ONLY, WITHHELD
from tools.book.plain.links import FOLDER
from tools.writing import write_whole

NAME = ".manifest.json"
SOURCES = [
    "_config.yml",
    "_toc.yml",
    "book/**/*.bib",
    "book/**/*.ipynb",
    "book/**/*.md",
    "exercises/*/*.ipynb",
    "src/**/*.py",
    "tools/book/plain/**/*.py",
    "tools/book/site_*.py",
]
# The converter's files that are copied into the notebooks, comments and all.
COPIED = "tools/book/plain/cells/"


def write(root: Path, folder: Path, carried: Iterable[str]) -> None:
    """Record a folder that has just been made, whose notebooks carry these files of `root`."""
    made = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    record = {
        "made": _digests(folder, set(made) - {NAME}),
        "from": _digests(root, {*_sources(root), *carried}),
    }
    write_whole(folder / NAME, json.dumps(record, indent=1) + "\n")


def made(folder: Path) -> list[str]:
    """The files that were last written into a folder. Any others are someone's own."""
    return list(_read(folder)["made"])


def changes(root: Path) -> list[str]:
    """The files that were edited, added or removed since notebooks/ was written."""
    record = _read(root / FOLDER)
    sources = _digests(root, {*_sources(root), *record["from"]})
    results = _digests(root / FOLDER, record["made"])
    edited = [name for name in sources if sources[name] != record["from"].get(name)]
    altered = [name for name in results if results[name] != record["made"][name]]
    return edited + [f"{FOLDER}/{name}" for name in altered]


def _read(folder: Path) -> dict[str, dict[str, str]]:
    try:
        return json.loads((folder / NAME).read_bytes())
    except (FileNotFoundError, ValueError):  # A merge may have left its markers in the file.
        return {"made": {}, "from": {}}


def _sources(root: Path) -> list[str]:
    paths = (path.relative_to(root) for pattern in SOURCES for path in root.glob(pattern))
    return [
        path.as_posix()
        for path in paths
        if path.with_suffix("").as_posix() not in WITHHELD + SITE_ONLY
        and not any(part.startswith(".") for part in path.parts)
    ]


def _digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: _digest(folder, name) for name in sorted(names)}


def _digest(folder: Path, name: str) -> str:
    """A fingerprint of as much of a file as can reach the notebooks."""
    path = folder / name
    if not path.is_file():
        return "missing"
    if name.startswith("src/") and name.endswith(".py"):
        return fingerprints.digest(_interface(path.read_bytes()))
    is_converter = name.startswith("tools/") and not name.startswith(COPIED)
    return fingerprints.of_file(path, as_written=not is_converter)


def _interface(module: bytes) -> list[str]:
    """The docstrings and public signatures, which are what the reference shows of a module."""
    shown = []
    for node in ast.walk(ast.parse(module)):
        match node:
            case ast.Expr(ast.Constant(str(docstring))):
                shown.append(docstring)
            case ast.FunctionDef(name, args) if name == "__init__" or name[0] != "_":
                shown.append(json.dumps([name, fingerprints.syntax(args)]))
    return sorted(shown)
