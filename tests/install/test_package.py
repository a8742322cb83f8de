"""The package, installed alone and used away from the checkout. Needs a package index."""

import json
import sys

import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor

import foldwise as fw
from tests.install.commands import UV, run
from tools.notebooks import ROOT

QUESTION = {"target": "y", "features": ["x"], "predict": "future", "time": "t", "rng": 0}
PROGRAM = f"""
import json
from importlib import metadata, resources

from sklearn.neighbors import KNeighborsRegressor

import foldwise as fw

rows = fw.datasets.published("drift")
report = fw.audit(KNeighborsRegressor(), rows, **{QUESTION})
print(json.dumps({{
    "place": fw.__file__,
    "sentence": report.sentence,
    "rows": [len(fw.datasets.published(name)) for name in ("regime", "drift", "clustered")],
    "census": len(fw.datasets.census()),
    "files": [str(file) for file in metadata.files("foldwise")],
    "installed": [each.name.lower() for each in metadata.distributions()],
}}))
"""


@pytest.fixture(scope="module")
def sources(checkout):
    """A wheel and a git URL."""
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Copy"]):
        run("git", *command, cwd=checkout)
    run(
        *UV, "build", cwd=checkout
    )  # The wheel is built from the source archive, so tests both.
    (wheel,) = checkout.glob("dist/*.whl")
    return {"wheel": wheel, "git": f"git+{checkout.as_uri()}"}


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_package_stands_alone(source, python, sources, tmp_path):
    run(*UV, "venv", "--python", python, cwd=tmp_path)
    interpreter = (
        tmp_path / ".venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    )
    run(*UV, "pip", "install", "--python", interpreter, sources[source], cwd=tmp_path)
    assert python in run(interpreter, "--version", cwd=tmp_path)
    found = json.loads(run(interpreter, "-I", "-W", "error", "-c", PROGRAM, cwd=tmp_path))

    assert found["place"].startswith(str(tmp_path))
    rows = pd.read_csv(ROOT / "src/foldwise/data/drift.csv")
    assert found["sentence"] == fw.audit(KNeighborsRegressor(), rows, **QUESTION).sentence
    assert (found["rows"], found["census"]) == ([2000] * 3, 29_501)

    package = ROOT / "src" / "foldwise"
    ours = {
        path.relative_to(package.parent).as_posix()
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    shipped = {
        name for name in found["files"] if "dist-info" not in name and ".pyc" not in name
    }
    assert shipped == ours
    assert "foldwise/py.typed" in shipped
    tools = ("jupyter", "sphinx", "nb", "ipy", "pytest", "dask", "distributed", "playwright")
    assert [name for name in found["installed"] if name.startswith(tools)] == []
