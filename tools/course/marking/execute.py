"""Take a notebook through its cells and checks, so that a runaway costs only its own marks.

The hidden checks come last, after everything whose output a student will see. So no code can
keep their inputs and print them later.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from nbformat import NotebookNode

from tools.course.check_text import visible_part
from tools.course.marking.checks import run_check
from tools.course.marking.edition import Edition, runnable
from tools.course.marking.outcome import Outcome
from tools.course.questions import grade_id, is_check
from tools.course.sandbox.confinement import Limits, Sandbox
from tools.course.sandbox.inside.outputs import Outputs
from tools.course.sandbox.kernel import Interrupted, Kernel, KernelLost, start_kernel

MAX_KERNELS = 8


@dataclass(frozen=True)
class Step:
    position: int  # of its cell
    hidden: bool = False


Steps = list[tuple[Step, Callable[[], Outcome]]]


def execute(
    notebook: NotebookNode,
    edition: Edition,
    own_files: Mapping[str, bytes],
    sandbox: Sandbox,
    limits: Limits,
) -> dict[Step, Outcome]:
    """The notebook's checks must be the edition's, in full.

    A step that takes the kernel down fails, and a new kernel goes through the others.
    """
    files = dict(own_files) | edition.files()
    fatal: dict[Step, Outcome] = {}
    for _ in range(MAX_KERNELS):
        with start_kernel(sandbox, limits, files) as kernel:
            outcomes = _attempt(_steps(notebook, edition, kernel), fatal)
        if outcomes is not None:
            return outcomes
    raise RuntimeError(f"the kernel stopped {MAX_KERNELS} times")


def _attempt(steps: Steps, fatal: dict[Step, Outcome]) -> dict[Step, Outcome] | None:
    """None if a step took the kernel down. That step is added to `fatal`."""
    outcomes = dict(fatal)
    for step, action in steps:
        failed_visibly = step.hidden and outcomes[Step(step.position)].failure
        if step in fatal or failed_visibly:
            continue
        try:
            outcomes[step] = action()
        except (KernelLost, Interrupted) as stop:
            fatal[step] = Outcome(failure=stop.cause)
            return None
    return outcomes


def _steps(notebook: NotebookNode, edition: Edition, kernel: Kernel) -> Steps:
    shown = []
    hidden = []
    for position in runnable(notebook):
        cell = notebook.cells[position]
        if not is_check(cell):
            shown.append((Step(position), partial(_run_cell, cell, kernel)))
            continue
        shown.append((Step(position), partial(_run_visible, cell, edition, kernel)))
        if visible_part(cell.source) != cell.source:
            action = partial(_run_hidden, cell, edition, kernel)
            hidden.append((Step(position, hidden=True), action))
    return shown + hidden


def _run_cell(cell: NotebookNode, kernel: Kernel) -> Outcome:
    kernel.start_clock()
    try:
        reply = kernel.ask("run", cell.source)
    except Interrupted as stop:
        return Outcome(failure=stop.cause)
    outputs = Outputs()
    for output in reply.outputs:
        outputs.add(output.kind, output.text, output.picture)
    return Outcome(outputs.items, reply.raised)


def _run_visible(cell: NotebookNode, edition: Edition, kernel: Kernel) -> Outcome:
    source = visible_part(cell.source)
    kernel.start_clock()
    kernel.ask("save", grade_id(cell))
    outcome = run_check(source, grade_id(cell), edition, kernel)
    if not outcome.hindered:
        # Later cells may use what the check left in the student's own run. It decides nothing.
        kernel.start_clock()
        kernel.ask("run_aside", source)
    return outcome


def _run_hidden(cell: NotebookNode, edition: Edition, kernel: Kernel) -> Outcome:
    kernel.start_clock()
    kernel.ask("restore", grade_id(cell))
    return run_check(cell.source, grade_id(cell), edition, kernel)
