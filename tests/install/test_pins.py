"""The pinned requirements have wheels wherever the README says that they install."""

import pytest

from tests.install.commands import UV, run
from tools.notebooks import ROOT


@pytest.mark.parametrize("platform", ["linux", "macos", "windows"])
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_the_pins_resolve_to_wheels(python, platform, tmp_path, monkeypatch):
    monkeypatch.setenv("MACOSX_DEPLOYMENT_TARGET", "14.0")
    pins = [
        line for line in (ROOT / "requirements.txt").read_text().splitlines() if "==" in line
    ]
    (tmp_path / "pins.txt").write_text("\n".join(pins), "utf-8")
    target = ["--python-version", python, "--python-platform", platform, "--only-binary=:all:"]
    run(*UV, "pip", "compile", "pins.txt", *target, "--output-file=chosen.txt", cwd=tmp_path)
    lines = (tmp_path / "chosen.txt").read_text("utf-8").splitlines()
    chosen = {line for line in lines if "==" in line}
    assert any(line.startswith("numpy==") for line in chosen)
    assert chosen <= {line.split()[0] for line in pins}, "Something is not pinned."
