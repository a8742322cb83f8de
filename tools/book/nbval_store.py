"""A pytest plugin: the outputs that nbval has just checked go into the store.

So after `make test`, the site, the PDF and the slides run no notebook again.
"""

import copy
import os
from collections.abc import Generator
from pathlib import Path

import pytest
from nbval.plugin import IPyNbCell

from tools.book.executed import entry, keep
from tools.notebooks import CHECKED, ONE_THREAD, code_cells

# The file for a notebook's outputs, named before it ran, and the outputs of the cells so far.
RUN = pytest.StashKey[tuple[Path, list[object]]]()


def pytest_configure() -> None:
    os.environ.update(ONE_THREAD)  # nbval's kernels inherit this.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    if not isinstance(item, IPyNbCell) or item.path not in CHECKED:
        return (yield)
    file = item.parent
    if RUN not in file.stash:
        file.stash[RUN] = entry(item.path, file.nb), []
    stored, outputs = file.stash[RUN]
    yield  # A failure raises here, so the list never fills and nothing is kept.
    if item.cell_num == len(outputs):
        outputs.append(item.test_outputs)
    if len(outputs) == len(code_cells(file.nb)):
        notebook = copy.deepcopy(file.nb)
        for cell, fresh in zip(code_cells(notebook), outputs, strict=True):
            cell.outputs = fresh
            for output in fresh:
                if "execution_count" in output:  # nbval's kernel does not count.
                    output.execution_count = cell.execution_count
        keep(notebook, stored)
    return None
