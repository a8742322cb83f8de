"""A fingerprint changes with what code does, and with nothing else."""

import shutil
import subprocess
import sys

import pytest

from tools import fingerprints
from tools.notebooks import ROOT

MODULE = '''\
"""A module."""
from math import pi

class Circle:
    """A circle."""
    radius: float = 1
    """In metres."""

    def show(self, digits=2, *, unit=None):
        if self.radius:
            self.count = 0
        self.shown = True
        return f"{pi * self.radius:.{digits}f} {unit!r}" "!"
'''


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("A module.", "Reworded."),
        ('    """A circle."""\n', ""),
        ("In metres.", "In feet."),
        ("= True", "= (\n True  # At last\n)"),
        ('}" "!"', '}!"'),
        ("\n", "\r\n"),
    ],
)
def test_how_a_module_is_written_does_not_count(old, new):
    assert old in MODULE
    assert fingerprints.of_module(MODULE.replace(old, new)) == fingerprints.of_module(MODULE)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("digits=2", "digits=3"),
        ("float = 1", "float = 1.0"),
        ("count = 0", "count = False"),
        ("count = 0", "count = None"),
        ("count = 0", "count = ''"),
        ("unit=None", "unit"),
        (", *, ", ", "),
        ("        self.shown", "            self.shown"),
        ("from math", "from .math"),
        ("pi * self", "pi / self"),
        ("}f}", "}g}"),
        ("!r", "!s"),
        ('"!"', '"?"'),
    ],
)
def test_what_it_does_counts(old, new):
    assert old in MODULE
    assert fingerprints.of_module(MODULE.replace(old, new)) != fingerprints.of_module(MODULE)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("x + 1", "x+1  # More;", True),
        ("x = 1; x", "x = 1\nx", True),
        ('def f():\n    "Old."', 'def f():\n    "New."', True),
        ("x + 1", "x + 1;  # Silent", False),
        ('"Shown"', '"Also shown"', False),
        ('x\n"Shown"', "x", False),
        ("%time x", "%time y", False),
        ("", "# Counted", False),
    ],
)
def test_a_cell_counts_by_what_jupyter_would_show(one, other, same):
    assert (fingerprints.of_cell(one) == fingerprints.of_cell(other)) == same


def test_files_are_the_same_on_windows_and_leave_out_what_is_not_source(tmp_path):
    (tmp_path / "table.csv").write_bytes(b"a\nb\n")
    before = fingerprints.of_files(tmp_path, ["**/*"])
    (tmp_path / "table.csv").write_bytes(b"a\r\nb\r\n")
    (tmp_path / ".hidden").touch()
    (tmp_path / "module.pyc").touch()
    assert list(before) == ["table.csv"]
    assert fingerprints.of_files(tmp_path, ["**/*"]) == before


EVERYTHING = """
import json, pathlib
from tools import fingerprints
root = pathlib.Path()
print(fingerprints.of_files(root, ["src/**/*.py", "studies/*.py", "tests/book/claims/*.py"]))
for path in sorted([*root.glob("book/*.ipynb"), *root.glob("solutions/*/*.ipynb")]):
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            print(path.name, cell["id"], fingerprints.of_cell("".join(cell["source"])))
"""


def fingerprints_by(python):
    command = [python, "-B", "-c", EVERYTHING]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("version", ["3.13", "3.15"])
def test_the_books_code_has_the_same_fingerprints_on_another_python(version):
    """`.ci/run` puts these two on the PATH."""
    python = shutil.which(f"python{version}")
    if not python or subprocess.run([python, "-V"], capture_output=True).returncode:
        pytest.skip(f"Python {version} is not installed.")
    assert fingerprints_by(python).split() == fingerprints_by(sys.executable).split()
