"""Keep a running notebook within its limits."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from tools.course.notes import Kind, Note
from tools.course.sandbox.confinement import Limits

GRACE = 5  # seconds for a cell to stop once it is interrupted
INTERVAL = 0.1  # seconds between looks


class Watch:
    """A thread that interrupts a slow cell, and kills a kernel that passes any other limit.

    The disk and the threads are watched only if a `scratch` folder is given.
    """

    def __init__(self, process: psutil.Process, limits: Limits, scratch: Path | None) -> None:
        self.breach: Note | None = None  # the limit passed since the clock was started
        self._process = process
        self._limits = limits
        self._scratch = scratch
        self._deadline = float("inf")
        self._looking = threading.Lock()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def start_clock(self, seconds: float) -> None:
        with self._looking:
            self._deadline = time.monotonic() + seconds
            if self.breach and self.breach.kind is Kind.TIMED_OUT:
                self.breach = None

    def stop(self) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        while not self._done.wait(INTERVAL):
            # The process may end at any moment.
            with self._looking, suppress(psutil.Error):
                self._look()

    def _look(self) -> None:
        overdue = time.monotonic() - self._deadline
        if excess := self._excess():
            self.breach = excess
            self._kill()
        elif overdue > GRACE:
            self._kill()
        elif overdue > 0 and not self.breach:
            self.breach = Note(Kind.TIMED_OUT, {"seconds": self._limits.seconds})
            # An interrupted kernel keeps what the cell had defined. Windows can only kill.
            if os.name == "posix":
                self._process.send_signal(signal.SIGINT)

    def _family(self) -> list[psutil.Process]:
        """Only an unconfined kernel has children. On Windows, Python itself is one."""
        children = [] if self._scratch else self._process.children(recursive=True)
        return [self._process, *children]

    def _kill(self) -> None:
        for process in self._family():
            process.kill()

    def _excess(self) -> Note | None:
        limits = self._limits
        if sum(process.memory_info().rss for process in self._family()) > limits.memory:
            return Note(Kind.OUT_OF_MEMORY, {"gigabytes": limits.memory / 1e9})
        if self._scratch is None:
            return None
        if self._process.num_threads() > limits.threads:
            return Note(Kind.TOO_MANY_THREADS, {"threads": limits.threads})
        if self._disk_is_full():
            details = {"megabytes": limits.disk / 1e6, "files": limits.files}
            return Note(Kind.OUT_OF_DISK, details)
        return None

    def _disk_is_full(self) -> bool:
        total = sum(self._deleted_but_open())
        try:
            for count, size in enumerate(_sizes(self._scratch), start=1):
                total += size
                if count > self._limits.files:
                    return True
        # A folder that cannot be listed could hold anything.
        except OSError:
            return True
        return total > self._limits.disk

    def _deleted_but_open(self) -> Iterator[int]:
        """The sizes of temporary files, which have no name. Only Linux lists them."""
        with suppress(OSError):
            for descriptor in Path(f"/proc/{self._process.pid}/fd").iterdir():
                with suppress(OSError):
                    status = descriptor.stat()
                    if status.st_nlink == 0:
                        yield status.st_size


def _sizes(root: Path) -> Iterator[int]:
    """Of everything under a folder, passing over what is deleted meanwhile."""
    folders = [str(root)]
    while folders:
        with suppress(FileNotFoundError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
