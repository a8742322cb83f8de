"""Each test module here checks what one chapter says in words, by running it on other seeds.

That takes minutes, so such tests are marked `study`, and left to `make studies`.
"""

import contextlib
import re
from types import SimpleNamespace
from unittest import mock

import matplotlib.pyplot as plt
import pytest

from foldwise import prose
from studies._claims import SEEDS, chapter_of
from tools.notebooks import code_cells, read


def pytest_itemcollected(item):
    if "chapter" in item.fixturenames:
        item.add_marker("study")


@pytest.fixture(scope="module", params=SEEDS, ids="seed-{}".format)
def chapter(request):
    """The variables left by chapter NN, for the module test_NN_*.py. Its findings must hold."""
    path = chapter_of(request.path)
    variables = {"__name__": "__main__"}  # As in Jupyter. Without it, pickling is slow.
    # A chapter names its files from its own folder, where Jupyter runs it.
    with (
        contextlib.chdir(path.parent),
        plt.rc_context(),
        mock.patch.object(plt, "show"),
        mock.patch.object(prose, "finding", wraps=prose.finding) as finding,
    ):
        for cell in code_cells(read(path)):
            exec(re.sub(r"(?m)^SEED = \d+$", f"SEED = {request.param}", cell.source), variables)
            plt.close("all")
    assert variables["SEED"] == request.param
    assert [call.args[1] for call in finding.mock_calls if not call.args[0]] == []
    return SimpleNamespace(**variables)
