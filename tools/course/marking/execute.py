"""Run a notebook with nbgrader, so that a runaway cell costs only its own marks."""

import asyncio
import copy
import logging
import os
import re
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute, LimitOutput

MAX_MEMORY = 2_000_000_000
MAX_TEXT = 20_000  # characters kept of each cell's output
MAX_OUTPUTS = 50
MAX_PICTURE = 1_000_000
MAX_RESTARTS = 8
GRACE = 10  # seconds for a cell to stop once it is interrupted

HIDDEN = re.compile(r"#+ *BEGIN HIDDEN TESTS.*")
SIGNAL = "application/x-hidden-checks"
SEND_SIGNAL = f"__import__('IPython').display.publish_display_data({{{SIGNAL!r}: ''}})"

ENVIRONMENT = {
    "NBGRADER_EXECUTION": "autograde",
    # Notebooks run side by side, one to a core.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # A `%pip install` left in a notebook must not alter the instructor's packages.
    "PIP_NO_INDEX": "1",
    "PIP_DRY_RUN": "1",
}
# IPython's own exit() would stop the kernel during some later, innocent cell.
TAME_EXIT = "get_ipython().ask_exit = __import__('sys').exit"

QUIET = logging.getLogger(__name__)
QUIET.disabled = True  # What nbgrader would log becomes a note in the marks.


def execute(notebook: NotebookNode, files: Path, timeout: int) -> NotebookNode:
    """Run a copy of the notebook, in a copy of the folder `files`.

    A cell that takes the kernel down fails, and the notebook is run again without it. A check
    that reaches its hidden part records in `metadata.visible` what it had shown until then.
    """
    fatal: dict[int, str] = {}
    for _ in range(MAX_RESTARTS):
        attempt = copy.deepcopy(notebook)
        for index, cell in enumerate(attempt.cells):
            cell.source = "" if index in fatal else HIDDEN.sub(SEND_SIGNAL, cell.source)
        runner = _Runner(
            timeout=timeout,
            iopub_timeout=GRACE,
            error_on_timeout=_error("CellTimeoutError", _too_long(timeout)),
            shutdown_kernel="immediate",
            record_timing=False,
            store_widget_state=False,
            log=QUIET,
        )
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            shutil.copytree(files, folder, dirs_exist_ok=True)
            try:
                runner.preprocess(attempt, {"metadata": {"path": folder}})
                break
            except (RuntimeError, CellTimeoutError) as error:
                if runner.current is None:
                    continue  # It never started: kernels side by side can pick the same port.
                died = isinstance(error, DeadKernelError)
                cause = "The cell killed the kernel." if died else _too_long(timeout)
                fatal[runner.current] = runner.killed_for or cause
    else:
        raise RuntimeError(f"the kernel stopped or failed to start {MAX_RESTARTS} times")

    for index, (cell, original) in enumerate(zip(attempt.cells, notebook.cells, strict=True)):
        cell.source = original.source
        if index in fatal:
            cell.outputs = [new_output("error", **_error("KernelStopped", fatal[index]))]
    return LimitOutput(max_lines=200).preprocess(attempt, {})[0]


def _too_long(timeout: int) -> str:
    return f"Timed out after {timeout} seconds: an endless loop, or very slow code."


def _error(name: str, message: str) -> dict[str, Any]:
    return {"ename": name, "evalue": message, "traceback": [f"{name}: {message}"]}


@contextmanager
def _event_loop() -> Iterator[None]:
    """nbclient opens a loop in each thread, and leaves it open with a dead kernel's tasks."""
    with asyncio.Runner(loop_factory=ensure_event_loop) as runner:
        runner.get_loop()
        yield


class _Runner(Execute):
    current: int | None = None
    killed_for = ""
    _deadline = float("inf")
    _room = MAX_TEXT

    @contextmanager
    def setup_kernel(self, **_: Any) -> Iterator[None]:
        silence = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with _event_loop(), super().setup_kernel(env=os.environ | ENVIRONMENT, **silence):
            self.wait_for_reply(self.kc.execute(TAME_EXIT, silent=True))
            done = threading.Event()
            kernel = psutil.Process(self.km.provisioner.pid)
            threading.Thread(target=self._watch, args=(kernel, done), daemon=True).start()
            try:
                yield
            finally:
                done.set()

    def _watch(self, kernel: psutil.Process, done: threading.Event) -> None:
        """Kill a kernel that is eating the machine, or drowning the timeout in output."""
        while not done.wait(0.2):
            with suppress(psutil.Error):
                family = [kernel, *kernel.children(recursive=True)]
                if sum(process.memory_info().rss for process in family) > MAX_MEMORY:
                    self.killed_for = f"The cell used over {MAX_MEMORY / 1e9:g} GB of memory."
                elif time.monotonic() > self._deadline:
                    self.killed_for = _too_long(self.timeout)
                for process in family if self.killed_for else []:
                    process.kill()

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> Any:
        if cell.cell_type == "code" and cell.source.strip():
            self.current, self._room = index, MAX_TEXT
            self._deadline = time.monotonic() + self.timeout + GRACE
        return super().preprocess_cell(cell, resources, index)

    def output(self, outs: list[NotebookNode], msg: Any, display_id: Any, index: int) -> Any:
        """Keep errors, and a bounded amount of plain text and pictures."""
        content, kind = msg["content"], msg["msg_type"]
        if SIGNAL in content.get("data", {}):
            self.nb.cells[index].metadata.setdefault("visible", copy.deepcopy(outs))
            return None
        if kind == "error":
            content["evalue"] = content["evalue"][:MAX_TEXT]
            content["traceback"] = [line[:MAX_TEXT] for line in content["traceback"]]
        elif self._room <= 0 or len(outs) >= MAX_OUTPUTS:
            return None
        elif kind == "stream":
            # nbgrader fails a check that writes to stderr, though a right answer may warn.
            content.update(name="stdout", text=self._fit(content["text"]))
        elif "data" in content:
            picture = content["data"].get("image/png", "")
            content["data"] = {"text/plain": self._fit(content["data"].get("text/plain", " "))}
            if 0 < len(picture) <= MAX_PICTURE:
                content["data"]["image/png"] = picture
        return super().output(outs, msg, None, index)

    def _fit(self, text: str) -> str:
        kept = text[: self._room]
        self._room -= len(text)
        return kept + "\n... Output truncated ..." * (self._room < 0)
