"""Answer the grader's requests, until it closes this process's input."""

import json
import os
import pickle
import signal
import sys
import traceback
from typing import Any, BinaryIO

from .outputs import MAX_TEXT, Outputs
from .shell import Shell


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the grader's pipes aside, so that what a C library prints does not enter them."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    # Without a sandbox a notebook can fork, and the grader must not wait for the copy.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: os.dup2(nothing, replies.fileno()))
    return requests, replies


def fitted(text: str) -> str:
    return text[:MAX_TEXT].encode(errors="replace").decode()


def describe(error: BaseException) -> dict[str, Any]:
    ancestors = type(error).__mro__
    frames = traceback.extract_tb(error.__traceback__)
    own_frames = [frame for frame in frames if frame.filename.startswith("<ipython")]
    return {
        "name": type(error).__name__,
        "message": fitted(str(error)),
        "traceback": fitted("".join(traceback.format_list(own_frames))),
        "families": [kind.__name__ for kind in ancestors if kind.__module__ == "builtins"],
        "missing": (error.name or "") if isinstance(error, NameError) else "",
    }


def answer(shell: Shell, request: str, arguments: tuple) -> dict[str, Any]:
    shell.outputs = Outputs()
    value = None
    raised = None
    try:
        # The grader's interruption is for the student's code, and never for a reply.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            value = getattr(shell, request)(*arguments)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
    except BaseException as error:
        raised = describe(error)
    return {"outputs": shell.outputs.items, "raised": raised, "value": value}


def main() -> None:
    requests, replies = take_pipes()
    shell = Shell()
    # As in Jupyter, a module beside the notebook comes between Python's own and the packages.
    packages = [at for at, folder in enumerate(sys.path) if folder.endswith("-packages")]
    sys.path.insert(min(packages, default=0), "")
    while requests.peek():
        request, arguments = pickle.load(requests)
        reply = answer(shell, request, arguments)
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
