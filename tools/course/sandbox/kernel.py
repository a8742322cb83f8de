"""One student's Python process, as the grader drives it.

Jupyter's own kernel talks through sockets, which the sandbox forbids. This one reads pickled
requests on its standard input, and answers each with a line of JSON.
"""

import pickle
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import matplotlib
import psutil
from pydantic import BaseModel, Field, ValidationError

from tools.course.notes import Kind, Note
from tools.course.sandbox.confinement import Limits, Sandbox
from tools.course.sandbox.inside.outputs import MAX_TEXT
from tools.course.sandbox.watch import Watch

MAX_REPLY = 50_000_000  # bytes
STARTING_SECONDS = 120


class Output(BaseModel):
    kind: Literal["printed", "shown"]
    text: str
    picture: str = Field("", pattern=r"^[A-Za-z0-9+/=\n]*$")  # a PNG, in base 64


class Raised(BaseModel):
    """An exception in the student's code."""

    name: str = Field(max_length=MAX_TEXT)
    message: str = Field(max_length=MAX_TEXT)
    traceback: str = Field(max_length=MAX_TEXT)
    families: list[str]  # the built-in classes that it descends from, nearest first
    missing: str  # the name that a NameError is about


class Reply(BaseModel):
    outputs: list[Output]
    raised: Raised | None
    value: Any  # for `decode`


# These two are no Exceptions, so that a check which expects one cannot take them for it.
@dataclass
class Interrupted(BaseException):
    """The time ran out, and the kernel is still there."""

    cause: Note


@dataclass
class KernelLost(BaseException):
    """The kernel has ended, or no longer makes sense."""

    cause: Note


class Kernel:
    def __init__(self, process: psutil.Popen, watch: Watch, limits: Limits) -> None:
        self._process = process
        self._watch = watch
        self._limits = limits

    def start_clock(self) -> None:
        """Give the requests that follow, together, the time of one cell."""
        self._watch.start_clock(self._limits.seconds)

    def ask(self, request: str, *arguments: object) -> Reply:
        """Call the method of `inside.shell.Shell` that is named `request`."""
        try:
            pickle.dump((request, arguments), self._process.stdin)
            self._process.stdin.flush()
            reply = Reply.model_validate_json(self._process.stdout.readline(MAX_REPLY))
        except (OSError, ValidationError):
            raise KernelLost(self._watch.breach or Note(Kind.KERNEL_DIED)) from None
        breach = self._watch.breach
        if breach is None:
            return reply
        raise Interrupted(breach) if breach.kind is Kind.TIMED_OUT else KernelLost(breach)


@contextmanager
def start_kernel(
    sandbox: Sandbox, limits: Limits, files: Mapping[str, bytes]
) -> Iterator[Kernel]:
    """A new kernel, in a new folder that holds `files`. Nothing of either is left after."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        _furnish(scratch, files)
        process = psutil.Popen(
            sandbox.command([sys.executable, "-P", "-m", "inside"], scratch, limits),
            env=sandbox.environment(scratch),
            cwd=scratch / "work",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=sandbox.confines,  # away from the instructor's terminal
        )
        watch = Watch(process, limits, scratch if sandbox.confines else None)
        try:
            kernel = Kernel(process, watch, limits)
            watch.start_clock(STARTING_SECONDS)
            try:
                kernel.ask("run", "")
            except (KernelLost, Interrupted):
                raise RuntimeError("Python did not start in the sandbox") from None
            yield kernel
        finally:
            watch.stop()
            _end(process)


def _furnish(scratch: Path, files: Mapping[str, bytes]) -> None:
    home = scratch / "home"
    work = scratch / "work"
    home.mkdir()
    work.mkdir()
    # Or else Matplotlib would look through the fonts again for each student.
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, home)
    for name, content in files.items():
        path = (work / name).resolve()
        if not path.is_relative_to(work):
            raise ValueError(f"the file {name!r} would be outside the notebook's folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _end(process: psutil.Popen) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    process.wait()
    process.stdout.close()
    with suppress(OSError):  # A request may be left half sent.
        process.stdin.close()
