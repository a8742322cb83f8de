"""The notebooks on the newest Python and libraries, which are what a plain `pip` installs.

They run with another seed and far fewer data sets, as a curious student might run them.
"""

import json
import re
import subprocess
import sys

import pytest

from tests.install.commands import UV, run
from tools.notebooks import CHECKED, ROOT, code_cells, read

# One process runs them all, and so imports the libraries once.
PROGRAM = """
import contextlib, io, json, os, sys, traceback, warnings
import matplotlib.pyplot as plt
import sklearn

plt.show = lambda: plt.close("all")
for kind in (DeprecationWarning, FutureWarning):
    warnings.simplefilter("error", kind)
failures = {}
for path, cells in json.load(sys.stdin).items():
    os.chdir(os.path.dirname(path))
    variables = {"__name__": "__main__"}
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            for name, source in cells.items():
                exec(compile(source, name, "exec"), variables)
    except Exception:
        failures[path] = traceback.format_exc()
print(json.dumps([sklearn.__version__, failures]))
"""


def tinkered(source):
    source = re.sub(r"(?m)^SEED = \d+", "SEED = 100", source)
    return re.sub(r"(?m)^DATA_SETS = (\d+)", r"DATA_SETS = max(3, \1 // 20)", source)


@pytest.fixture(scope="module")
def outcome(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("newest")
    run(*UV, "venv", "--python", "3.15", cwd=folder)
    python = folder / ".venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    run(*UV, "pip", "install", "--python", python, checkout, "ipython", cwd=folder)
    notebooks = {
        str(path): {cell.id: tinkered(cell.source) for cell in code_cells(read(path))}
        for path in CHECKED
    }
    notebooks[str(folder / "deprecated")] = {
        "trial": "from sklearn.utils import deprecated; deprecated()(lambda: 0)()"
    }
    result = subprocess.run(
        [python, "-I", "-c", PROGRAM],
        input=json.dumps(notebooks),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_the_libraries_are_new_and_a_deprecation_would_be_seen(outcome):
    version, failures = outcome
    assert tuple(map(int, version.split(".")[:2])) >= (1, 10)
    (trial,) = (text for path, text in failures.items() if path.endswith("deprecated"))
    assert "FutureWarning" in trial


@pytest.mark.parametrize("path", CHECKED, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_it_runs_without_an_error_or_a_deprecation(path, outcome):
    _, failures = outcome
    assert str(path) not in failures, failures[str(path)]
