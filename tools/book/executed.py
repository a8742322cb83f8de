"""The store of outputs that the site, the PDF and the slides share, in _build/executed.

A notebook is run only if something that can change its outputs has changed since last time.
Comments, docstrings and layout cannot, unless it shows them.
"""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools import fingerprints
from tools.notebooks import (
    METADATA,
    ROOT,
    NotebookError,
    code_cells,
    execute,
    in_parallel,
    read,
    working_cells,
)
from tools.writing import write_whole

STORE = ROOT / "_build" / "executed"
PACKAGE = ["requirements.txt", "src/**/*"]
STUDY_RESULTS = re.compile(r"studies/results(?:/([\w-]+\.csv))?")
# Any other file in a notebook's folder, or below it, may be data that it reads.
NEVER_READ = (".bib", ".ipynb", ".md")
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
        for cell, result in zip(working_cells(notebook), results, strict=True):
            cell.update(nbformat.from_dict(result))
    return [notebooks[path] for path in paths]


def entry(path: Path, notebook: NotebookNode) -> Path:
    """The file for the outputs that a notebook gives on this version of Python."""
    name = fingerprints.digest([inputs(path, notebook), sys.version_info[:2]])
    return STORE / path.resolve().parent.name / path.stem / f"{name}.json"


def inputs(path: Path, notebook: NotebookNode) -> str:
    """A fingerprint of all that a notebook's outputs depend on."""
    cells = working_cells(notebook)
    as_written = any(_may_show_source(cell) for cell in cells)
    code = [cell.source if as_written else fingerprints.of_cell(cell.source) for cell in cells]
    tags = [_steering_tags(cell) for cell in cells]
    package = fingerprints.of_files(ROOT, PACKAGE, as_written=as_written)
    results = fingerprints.of_files(ROOT, _study_results(cells))
    beside = fingerprints.of_files(path.resolve().parent, ["**/*"], as_written=as_written)
    data = {name: each for name, each in beside.items() if not name.endswith(NEVER_READ)}
    return fingerprints.digest([code, tags, package, results, data])


def keep(notebook: NotebookNode, file: Path) -> None:
    """Store the outputs of a notebook that has just been run, in place of its older ones."""
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise NotebookError(f"The cell '{cell.id}' wrote to stderr:\n{output.text}")
    results = [
        {"execution_count": cell.execution_count, "outputs": cell.outputs}
        for cell in working_cells(notebook)
    ]
    write_whole(file, json.dumps(results))
    for older in set(file.parent.glob("*.json")) - {file}:
        older.unlink(missing_ok=True)


def _steering_tags(cell: NotebookNode) -> list[str]:
    return sorted(TAGS_THAT_STEER.intersection(cell.metadata.get("tags", [])))


def _may_show_source(cell: NotebookNode) -> bool:
    """By asking for it, in a traceback, or in scikit-learn's diagram of an estimator."""
    pages = (output.get("data", {}).get("text/html", "") for output in cell.outputs)
    return (
        fingerprints.may_show_source(cell.source)
        or "raises-exception" in _steering_tags(cell)
        or any("sk-top-container" in page for page in pages)
    )


def _study_results(cells: list[NotebookNode]) -> list[str]:
    """The stored results that the code names. To name only their folder is to read them all."""
    names = [name for cell in cells for name in STUDY_RESULTS.findall(cell.source)]
    return [f"studies/results/{name or '*.csv'}" for name in names]
