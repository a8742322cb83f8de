"""Run a check in this process, on functions that stay in the student's."""

import ast
import io
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any
from unittest.mock import Mock

from nbformat import NotebookNode
from nbgrader import utils

from tools.course.marking.dependencies import as_python, names, needed
from tools.course.marking.edition import Edition, runnable
from tools.course.marking.outcome import Outcome
from tools.course.questions import grade_id, is_check
from tools.course.sandbox.inside.outputs import MAX_TEXT
from tools.course.sandbox.kernel import Interrupted, Kernel, Raised
from tools.course.sandbox.remote import Bridge, StudentError

CHECK_FILE = "<check>"


def run_check(source: str, check_id: str, edition: Edition, kernel: Kernel) -> Outcome:
    """`source` is the edition's check of that id, with or without its hidden part."""
    bridge = Bridge(kernel)
    failure = None
    with _as_in_a_notebook(edition.folder):
        try:
            kernel.start_clock()
            variables = _variables(source, _cells_above(check_id, edition.solution), bridge)
            with redirect_stdout(_Printer(bridge)):
                exec(compile(as_python(source), CHECK_FILE, "exec"), variables)
        except Interrupted as stop:
            failure = stop.cause
        except StudentError as error:
            failure = error.raised
        except Exception as error:
            failure = _described(error, source)
    return Outcome(bridge.outputs.items, failure)


def _cells_above(check_id: str, solution: NotebookNode) -> list[NotebookNode]:
    """The given cells and the model answers, which are the instructor's own code."""
    cells = [solution.cells[index] for index in runnable(solution)]
    position = [grade_id(cell) for cell in cells].index(check_id)
    return [cell for cell in cells[:position] if not is_check(cell)]


def _variables(check: str, cells: list[NotebookNode], bridge: Bridge) -> dict[str, Any]:
    """What the check needs: from the given cells, run afresh, and from the student.

    A name is the student's to define if a model answer defines it.
    """
    variables: dict[str, Any] = {"__name__": "__main__", "get_ipython": Mock()}
    # A name that the check sets for itself would only bring in cells that it does not need.
    own = names(check).assigned | names(check).imported
    for index in needed([cell.source for cell in cells], names(check).used - own):
        source = cells[index].source
        if not utils.is_solution(cells[index]):
            with redirect_stdout(io.StringIO()):
                exec(as_python(source), variables)
            continue
        exec(_imports(source), variables)
        for name in sorted(names(source).assigned):
            with suppress(NameError):  # The check will say so, if it uses the name.
                variables[name] = bridge.variable(name)
    return variables


def _imports(source: str) -> str:
    statements = ast.parse(as_python(source)).body
    imports = [each for each in statements if isinstance(each, ast.Import | ast.ImportFrom)]
    return "\n".join(map(ast.unparse, imports))


@contextmanager
def _as_in_a_notebook(folder: Path) -> Iterator[None]:
    """Let a check read the files, and import the modules, that lie beside its notebook."""
    folder = folder.resolve()
    modules = set(sys.modules)
    sys.path.append(str(folder))
    try:
        with chdir(folder), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        sys.path.remove(str(folder))
        # Another chapter, or a corrected edition, may have a module of the same name.
        for name in set(sys.modules) - modules:
            if Path(getattr(sys.modules[name], "__file__", None) or "").is_relative_to(folder):
                del sys.modules[name]


def _described(error: Exception, check: str) -> Raised:
    lines = as_python(check).splitlines()
    frames = traceback.extract_tb(error.__traceback__)
    places = [
        f"  Line {frame.lineno} of the check: {lines[frame.lineno - 1].strip()}\n"
        for frame in frames
        if frame.filename == CHECK_FILE
    ]
    return Raised(
        name=type(error).__name__,
        message=str(error)[:MAX_TEXT],
        traceback="".join(places)[:MAX_TEXT],
        families=[kind.__name__ for kind in type(error).__mro__],
        missing=(error.name or "") if isinstance(error, NameError) else "",
    )


class _Printer(io.TextIOBase):
    """Puts what the check prints among what the student's functions print."""

    def __init__(self, bridge: Bridge) -> None:
        self._outputs = bridge.outputs

    def write(self, text: str) -> int:
        self._outputs.add("printed", text)
        return len(text)
