"""The store of outputs that the site, the PDF and the slides share, in _build/executed.

A notebook is run only if something that can change its outputs has changed since last time.
"""

import hashlib
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.notebooks import (
    COLAB_CELL,
    METADATA,
    ROOT,
    NotebookError,
    code_cells,
    execute,
    in_parallel,
    read,
)

STORE = ROOT / "_build" / "executed"
SHARED_INPUTS = ["requirements.txt", "src/**/*", "studies/results/*.csv"]
# Any other file in a notebook's folder, or below it, may be data that it reads.
NEVER_READ = {".bib", ".ipynb", ".md", ".pyc"}
TAGS_THAT_STEER = {"raises-exception", "skip-execution"}


def executed(paths: Sequence[Path]) -> list[NotebookNode]:
    """The notebooks as they are now, with all their outputs, pictures included.

    Raises `NotebookError` if any of them raises an error or writes to stderr.
    """
    notebooks = {path: read(path) for path in paths}
    entries = {path: entry(path, notebook) for path, notebook in notebooks.items()}

    def run(path: Path) -> None:
        execute(notebooks[path], path.parent)
        keep(notebooks[path], entries[path])

    in_parallel(run, [path for path in notebooks if not entries[path].exists()])
    for path, notebook in notebooks.items():
        notebook.metadata.update(METADATA)
        results = json.loads(entries[path].read_bytes())
        for cell, result in zip(_working_cells(notebook), results, strict=True):
            cell.update(nbformat.from_dict(result))
    return [notebooks[path] for path in paths]


def entry(path: Path, notebook: NotebookNode) -> Path:
    """The file for a notebook's outputs, named by a digest of all that they depend on."""
    code = [
        (cell.source, sorted(TAGS_THAT_STEER.intersection(cell.metadata.get("tags", []))))
        for cell in _working_cells(notebook)
    ]
    folder = path.resolve().parent
    inputs = [_contents(ROOT, pattern) for pattern in SHARED_INPUTS]
    state = [code, inputs, _contents(folder, "**/*"), sys.version_info[:2]]
    digest = hashlib.sha256(json.dumps(state).encode()).hexdigest()
    return STORE / folder.name / path.stem / f"{digest[:20]}.json"


def keep(notebook: NotebookNode, file: Path) -> None:
    """Store the outputs of a notebook that has just been run, in place of its older ones."""
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise NotebookError(f"The cell '{cell.id}' wrote to stderr:\n{output.text}")
    results = [
        {"execution_count": cell.execution_count, "outputs": cell.outputs}
        for cell in _working_cells(notebook)
    ]
    file.parent.mkdir(parents=True, exist_ok=True)
    # Renaming is atomic, so an interrupted build leaves no half of an entry.
    draft = file.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(results), "utf-8")
    draft.replace(file)
    for older in set(file.parent.glob("*.json")) - {file}:
        older.unlink(missing_ok=True)


def _working_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in code_cells(notebook) if cell.id != COLAB_CELL]


def _contents(folder: Path, pattern: str) -> list[tuple[str, str]]:
    """The name and digest of each matching file, leaving out hidden ones."""
    names = (path.relative_to(folder) for path in folder.glob(pattern) if path.is_file())
    return sorted(
        (name.as_posix(), hashlib.sha256((folder / name).read_bytes()).hexdigest())
        for name in names
        if name.suffix not in NEVER_READ and not any(part[0] == "." for part in name.parts)
    )
