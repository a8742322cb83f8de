"""The wheel of `foldwise` that the site carries."""

import tomllib
from pathlib import Path
from typing import Any

from hatchling.builders.wheel import WheelBuilder

from tools.notebooks import ROOT


def name() -> str:
    project = _settings()["project"]
    return f"{project['name']}-{project['version']}-py3-none-any.whl"


def build(folder: Path) -> None:
    """Build it in this environment, and so without a network."""
    settings = _settings()
    # A fork's README and addresses may name its repository, as the student edition must not.
    for key in ("readme", "urls"):
        settings["project"].pop(key, None)
    builder = WheelBuilder(str(ROOT), config=settings)
    (built,) = builder.build(directory=str(folder), versions=["standard"])
    Path(built).replace(folder / name())


def _settings() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
