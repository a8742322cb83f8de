"""Choose this machine's sandbox, and see that it holds before any student's code runs."""

import json
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from tools.course.errors import GradingError
from tools.course.sandbox.confinement import HERE, Limits, Sandbox
from tools.course.sandbox.linux import LinuxSandbox
from tools.course.sandbox.macos import MacSandbox

SANDBOXES = {"linux": LinuxSandbox, "darwin": MacSandbox}
ADVICE = (
    "Grade on macOS, or on Linux 5.13 or later with Landlock turned on and libseccomp "
    "installed. On Windows, WSL 2 is such a Linux: run `wsl --install`, and work there. "
    "On a machine that has nothing to lose, add --unconfined, or UNCONFINED=yes to make."
)
SECONDS = 60


def proven_sandbox(private: Iterable[Path]) -> Sandbox:
    """A sandbox that has just passed the probe, and that shows none of the `private` paths."""
    if sys.platform not in SANDBOXES:
        raise _refusal("this system has no sandbox")
    sandbox = SANDBOXES[sys.platform]()
    prove(sandbox)
    _check_hidden(sandbox, private)
    return sandbox


def prove(sandbox: Sandbox) -> None:
    """Have a program in the sandbox try what it must not, on a file and a port made for it."""
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as port:
        folder = Path(name).resolve()
        scratch = folder / "scratch"
        scratch.mkdir()
        outside = folder / "outside.txt"
        outside.write_text("private")
        program = [sys.executable, "-P", str(HERE / "inside/attempts.py")]
        program += [str(outside), str(port.getsockname()[1])]
        try:
            done = subprocess.run(
                sandbox.command(program, scratch, Limits()),
                env=sandbox.environment(scratch),
                cwd=scratch,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise _refusal(f"the sandbox did not start ({error})") from None
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"status {done.returncode}"
        raise _refusal(f"the sandbox did not start ({cause})")
    if succeeded := json.loads(done.stdout):
        raise _refusal(f"the sandbox let a test program {', '.join(succeeded)}")


def _check_hidden(sandbox: Sandbox, private: Iterable[Path]) -> None:
    readable = sandbox.readable()
    for path in private:
        for folder in readable:
            if path.resolve().is_relative_to(folder):
                raise GradingError(
                    f"Students' code could read {path}, because Python needs {folder}. "
                    "Move it out of that folder, and grade again."
                )


def _refusal(cause: str) -> GradingError:
    return GradingError(
        f"Nothing was graded: grading runs students' code, and {cause}. {ADVICE}"
    )
