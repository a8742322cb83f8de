"""A student downloads a notebook into an empty folder, and runs it with nothing but Jupyter.

Needs the built site, Chromium and a package index.
"""

import os
import re
import subprocess
import sys

import nbformat
import pytest

from tests.browser.site import SITE, download, served
from tests.chromium import chromium, tab
from tests.install.commands import UV, run
from tools.book import wheel
from tools.notebooks import ONE_THREAD, code_cells, read


@pytest.fixture(scope="module")
def site():
    with served(SITE) as address:
        yield address


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    run(*UV, "venv", "--python", sys.executable, cwd=folder)
    programs = folder / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
    run(
        *UV, "pip", "install", "--python", folder / ".venv", "nbclient", "ipykernel", cwd=folder
    )
    return programs


def download_and_run(site, programs, name, folder):
    """Run every cell, on few data sets, and return the notebook."""
    with chromium() as browser, tab(browser, site) as page:
        file = download(page, f"{site}{name}.html", folder)
    notebook = read(file)
    for cell in code_cells(notebook):
        cell.source = re.sub(r"(?m)^DATA_SETS = (\d+)", r"DATA_SETS = \1 // 100", cell.source)
        cell.outputs = []
    nbformat.write(notebook, file)
    variables = ONE_THREAD | {
        "PATH": f"{programs}{os.pathsep}{os.defpath}",
        "PYTHONPATH": "",
        "PIP_COMPILE": "0",  # which saves half a minute
        "no_proxy": "127.0.0.1",
    }
    result = subprocess.run(
        [programs / "jupyter-execute", "--inplace", file],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return read(file)


def test_the_pages_that_read_files_run_alone(site, programs, tmp_path_factory):
    messages = []
    for name, data, shown in [
        ("16-audit", "data/visits.csv", "image/png"),
        ("13-intervals", "studies/results", "image/png"),
        ("coverage", "studies/results", "text/html"),
    ]:
        folder = tmp_path_factory.mktemp("empty")
        cells = code_cells(download_and_run(site, programs, f"book/{name}", folder))
        messages.append("".join(output.text for output in cells[0].outputs))
        assert (folder / data).exists()
        assert any(shown in out.get("data", {}) for cell in cells for out in cell.outputs)
    first, *later = messages
    assert first.startswith(f"Installing {site}notebooks/{wheel.name()}\n")
    assert first.endswith("Installed.\n")
    assert later == ["", ""]
