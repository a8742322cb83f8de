"""Rerun notebooks and store their outputs. Run by `make refresh`.

With no arguments it refreshes them all. The next build need not run them again.
"""

import base64
import io
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
import numpy as np
from nbformat import NotebookNode
from PIL import Image

from tools.book.executed import entry, keep
from tools.notebooks import (
    CHECKED,
    METADATA,
    NotebookError,
    code_cells,
    execute,
    in_parallel,
    read,
)

PNG = "image/png"
# Of 255 levels. Smoothing differs a little between machines, and a moved line by far more.
SHADES = 32


def refresh(path: Path) -> None:
    notebook = read(path)
    stored = entry(path, notebook)
    execute(notebook, path.parent)
    save(notebook, path)
    keep(notebook, stored)


def save(notebook: NotebookNode, path: Path) -> None:
    """Write the notebook. A picture that looks the same keeps its bytes, to spare git."""
    before = {place: data[PNG] for place, data in _pictures(read(path))}
    for place, data in _pictures(notebook):
        if place in before and _alike(before[place], data[PNG]):
            data[PNG] = before[place]
    notebook.metadata.update(METADATA)
    for cell in code_cells(notebook):
        cell.metadata.pop("execution", None)
    nbformat.write(notebook, path)


def _pictures(notebook: NotebookNode) -> Iterator[tuple[tuple[str, int], NotebookNode]]:
    for cell in code_cells(notebook):
        for number, output in enumerate(cell.outputs):
            if PNG in output.get("data", {}):
                yield (cell.id, number), output.data


def _alike(*pictures: str) -> bool:
    one, other = (
        np.array(Image.open(io.BytesIO(base64.b64decode(text))).convert("RGB"), dtype=int)
        for text in pictures
    )
    return one.shape == other.shape and np.abs(one - other).max() <= SHADES


if __name__ == "__main__":
    try:
        in_parallel(refresh, [Path(name) for name in sys.argv[1:]] or CHECKED)
    except NotebookError as error:
        sys.exit(str(error))
