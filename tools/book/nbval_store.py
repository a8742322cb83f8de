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

# The file for a notebook's outputs, which is named before it runs.
ENTRY = pytest.StashKey[Path]()
# The outputs of its cells so far.
OUTPUTS = pytest.StashKey[list[object]]()


def pytest_configure() -> None:
    os.environ.update(ONE_THREAD)  # nbval's kernels inherit this.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    if not isinstance(item, IPyNbCell) or item.path not in CHECKED:
        return (yield)
    file = item.parent
    if ENTRY not in file.stash:
        file.stash[ENTRY] = entry(item.path, file.nb)
    outputs = file.stash.setdefault(OUTPUTS, [])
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
        keep(notebook, file.stash[ENTRY])
    return None
