"""The outputs that are committed in the notebooks."""

import base64
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from nbformat import NotebookNode
from PIL import Image

from tools import fingerprints
from tools.book import colab
from tools.book.executed import entry, executed, inputs
from tools.freshness import Freshness
from tools.notebooks import METADATA, ROOT, code_cells, read, write

PNG = "image/png"
# Of 255 levels. Smoothing differs a little between machines, and a moved line by far more.
SHADES = 32


def refresh_stale(paths: Sequence[Path], freshness: Freshness) -> None:
    """Store new outputs in each notebook that may need them.

    None is run if a build or nbval has already run it as it stands. Raises `NotebookError` if
    one fails, and the next call then runs only those that failed.
    """
    stale = [path for path in paths if not freshness.holds(_name(path), _fingerprint(path))]
    _refresh(stale, freshness)


def rerun(paths: Sequence[Path], freshness: Freshness) -> None:
    """Run each notebook, stale or not, and store its outputs."""
    for path in paths:
        entry(path, read(path)).unlink(missing_ok=True)
    _refresh(paths, freshness)


def _refresh(paths: Sequence[Path], freshness: Freshness) -> None:
    executed(paths)
    for path in paths:
        # The runs take minutes. Read the notebook again, so as to keep an edit made meanwhile.
        (notebook,) = executed([path])
        _save(notebook, path)
        freshness.record(_name(path), _fingerprint(path))


def _name(path: Path) -> str:
    return path.relative_to(ROOT).as_posix()


def _fingerprint(path: Path) -> str:
    """Of a notebook's outputs and of all that they depend on."""
    notebook = read(path)
    outputs = [(cell.execution_count, cell.outputs) for cell in code_cells(notebook)]
    return fingerprints.digest([inputs(path, notebook), outputs])


def _save(notebook: NotebookNode, path: Path) -> None:
    """Write the notebook. A picture that looks the same keeps its bytes, to spare git."""
    before = {place: data[PNG] for place, data in _pictures(read(path))}
    for place, data in _pictures(notebook):
        if place in before and _alike(before[place], data[PNG]):
            data[PNG] = before[place]
    notebook.metadata.update(METADATA)
    for cell in code_cells(notebook):
        cell.metadata.pop("execution", None)
    colab.renumber(notebook)
    write(notebook, path)


def _pictures(notebook: NotebookNode) -> Iterator[tuple[tuple[str, int], NotebookNode]]:
    for cell in code_cells(notebook):
        for number, output in enumerate(cell.outputs):
            if PNG in output.get("data", {}):
                yield (cell.id, number), output.data


def _alike(one: str, other: str) -> bool:
    before = _pixels(one)
    after = _pixels(other)
    return before.shape == after.shape and np.abs(before - after).max() <= SHADES


def _pixels(encoded: str) -> np.ndarray:
    picture = Image.open(io.BytesIO(base64.b64decode(encoded)))
    return np.array(picture.convert("RGB"), dtype=int)
