"""Where a sandbox cannot be had, or cannot be tried."""

import re
import sys

import pytest

from tests.tools.course import classroom as c
from tools.course.errors import GradingError
from tools.course.sandbox import probe
from tools.course.sandbox.confinement import Limits, Unconfined
from tools.course.sandbox.macos import MacSandbox


class Broken(Unconfined):
    def command(self, program, scratch, limits):
        return [sys.executable, "-c", "raise SystemExit('Landlock is turned off')"]


@pytest.mark.parametrize(
    ("sandboxes", "cause"),
    [
        ({}, "this system has no sandbox"),
        ({sys.platform: Broken}, r"did not start \(Landlock is turned off\)"),
        ({sys.platform: Unconfined}, "let a test program read a file outside it"),
    ],
)
def test_the_grader_refuses_and_says_how_to_get_one(tmp_path, monkeypatch, sandboxes, cause):
    monkeypatch.setattr(probe, "SANDBOXES", sandboxes)
    folder = c.send(tmp_path / "in", {"a.ipynb": c.filled()})
    with pytest.raises(GradingError, match=f"{cause}.*WSL 2.*--unconfined"):
        c.grade(folder, tmp_path / "marks", unconfined=False)
    assert not (tmp_path / "marks").exists()


def test_seatbelts_profile_is_whole_and_no_path_is_written_into_it(tmp_path):
    scratch = tmp_path / 'a")(allow default'
    _, _, profile, *rest = MacSandbox().command(["python"], scratch, Limits())
    parameters = dict(each.split("=", 1) for each in rest[1 : rest.index("--") : 2])
    assert set(re.findall(r'\(param "(\w+)"\)', profile)) == set(parameters)
    assert parameters["SCRATCH"] == str(scratch)
    assert profile.count("(") == profile.count(")")
    assert profile.startswith("(version 1)\n(deny default)\n")
    assert not re.search("allow default|network|process-fork|mach-lookup", profile)
