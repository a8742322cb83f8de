"""Where the notebooks are, and how they are run."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import joblib
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellControlSignal, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from tools.writing import write_whole

ROOT = Path(__file__).resolve().parents[1]
CHAPTERS = sorted(ROOT.glob("book/[0-9]*.ipynb"))
SOLUTIONS = sorted(ROOT.glob("solutions/[0-9]*/*.ipynb"))
# The notebooks whose outputs are stored, and checked by nbval.
CHECKED = sorted(ROOT.glob("book/*.ipynb")) + SOLUTIONS
# The id of the first code cell, which installs foldwise if it is missing.
COLAB_CELL = "colab"
# The id of the second, in a plain notebook that carries files.
FILES_CELL = "carried-files"
# Ends the given text of a cell in a plain exercise notebook. What follows is the student's.
END_OF_GIVEN = "<!-- End of the given text. -->"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}

ONE_THREAD = {
    "MKL_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
MAX_KERNELS = 4  # each may take a gigabyte
CELL_SECONDS = 600


class NotebookError(Exception):
    """A notebook raised an error, wrote to stderr or did not finish."""


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def working_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """The code cells but the one that installs foldwise, which shows nothing here."""
    return [cell for cell in code_cells(notebook) if cell.id != COLAB_CELL]


def write(notebook: NotebookNode, path: Path) -> None:
    write_whole(path, nbformat.writes(notebook) + "\n")


def execute(notebook: NotebookNode, folder: Path) -> None:
    """Run every cell in a fresh kernel with one thread, in place."""
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        timeout=CELL_SECONDS,
        # Without this, every kernel prints a warning as it starts.
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
    )
    client.execute(cwd=str(folder), env=os.environ | ONE_THREAD)


def in_parallel(task: Callable[[Path], None], paths: Sequence[Path]) -> None:
    """Apply `task` to every notebook, and only then report those that failed."""
    if not paths:
        return
    workers = min(len(paths), joblib.cpu_count(), MAX_KERNELS)
    print(f"Running {len(paths)} of the notebooks, {workers} at a time", flush=True)
    parallel = joblib.Parallel(workers, batch_size=1, return_as="generator_unordered")
    failures = []
    for name, failure in parallel(joblib.delayed(_attempt)(task, path) for path in paths):
        print(f"  {name}: {'FAILED' if failure else 'done'}", flush=True)
        if failure:
            failures.append(f"{name} failed. {failure}")
    if failures:
        raise NotebookError("\n\n".join(failures))


def _attempt(task: Callable[[Path], None], path: Path) -> tuple[str, str | None]:
    name = f"{path.parent.name}/{path.name}"
    try:
        task(path)
    except (CellControlSignal, DeadKernelError, NotebookError) as error:
        return name, str(error)
    return name, None
