"""A marked notebook as nbgrader stores and scores it: a check has failed if it shows an error.

A check whose hidden part was run holds that run's outputs, and `metadata.visible` has those
that a student may see. A cell that passed a limit has the note in `metadata.stopped`.
"""

from nbformat import NotebookNode
from nbformat.v4 import new_output
from pydantic import TypeAdapter

from tools.course.marking.execute import Step
from tools.course.marking.marker import Marked
from tools.course.marking.outcome import Outcome
from tools.course.notes import Note
from tools.course.questions import is_check

NOTE = TypeAdapter(Note)


def as_notebook(marked: Marked) -> NotebookNode:
    for position, cell in enumerate(marked.notebook.cells):
        if Step(position) in marked.outcomes:
            outcome = marked.last_outcome(position)
            cell.outputs = _outputs(outcome)
            if isinstance(outcome.failure, Note):
                cell.metadata.stopped = NOTE.dump_python(outcome.failure, mode="json")
        elif is_check(cell):
            # An own case's check fails until its report has been judged.
            cell.outputs = [new_output("error", ename="NotImplementedError", evalue="")]
        if Step(position, hidden=True) in marked.outcomes:
            cell.metadata.visible = _outputs(marked.outcomes[Step(position)])
    return marked.notebook


def limit_passed(cell: NotebookNode) -> Note | None:
    return NOTE.validate_python(cell.metadata.stopped) if "stopped" in cell.metadata else None


def _outputs(outcome: Outcome) -> list[NotebookNode]:
    outputs = []
    for output in outcome.outputs:
        if output["kind"] == "printed":
            outputs.append(new_output("stream", name="stdout", text=output["text"]))
            continue
        data = {"text/plain": output["text"]}
        if output["picture"]:
            data["image/png"] = output["picture"]
        outputs.append(new_output("display_data", data=data))

    failure = outcome.failure
    if isinstance(failure, Note):
        outputs.append(new_output("error", ename="Stopped", evalue=failure.kind.value))
    elif failure:
        traceback = [f"{failure.traceback}{failure.name}: {failure.message}"]
        error = new_output("error", ename=failure.name, evalue=failure.message)
        error.traceback = traceback
        outputs.append(error)
    return outputs
