"""Read a notebook's cells. nbformat would refuse many whose answers are perfectly legible."""

import json
from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode, from_dict

from tools.course.notes import Kind, Note


@dataclass
class NotGradable(ValueError):
    cause: Note


def read_cells(data: bytes) -> list[NotebookNode]:
    """The cells, without outputs or tags. Raises NotGradable if there are none.

    `metadata.ran_clean` marks a cell that was saved with some output, and no error.
    """
    if not data.strip():
        raise NotGradable(Note(Kind.EMPTY_FILE))
    try:
        notebook = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise NotGradable(Note(Kind.CORRUPT, {"error": str(error)})) from None
    try:
        cells = [_cell(cell) for cell in notebook["cells"]]
    except (AttributeError, KeyError, TypeError):
        raise NotGradable(Note(Kind.NO_CELLS)) from None
    if not any(cell.source.strip() for cell in cells):
        raise NotGradable(Note(Kind.EMPTY_NOTEBOOK))
    return cells


def _cell(saved: dict[str, Any]) -> NotebookNode:
    metadata = saved.get("metadata") or {}
    grading = metadata.get("nbgrader") or {}
    has_grade_id = isinstance(grading.get("grade_id"), str)
    source = "".join(saved.get("source") or "").replace("\r\n", "\n")
    kept = {"nbgrader": grading} if has_grade_id else {}
    # The chapters of a merged notebook are saved as these cells, and read again.
    if metadata.get("ran_clean") or _ran_clean(saved.get("outputs")):
        kept["ran_clean"] = True
    return from_dict(
        {
            "cell_type": "code" if saved["cell_type"] == "code" else "markdown",
            "id": str(saved.get("id") or metadata.get("id")),
            "source": source.encode(errors="replace").decode(),
            "metadata": kept,
            "attachments": {
                name: {kind: "".join(data) for kind, data in picture.items()}
                for name, picture in (saved.get("attachments") or {}).items()
            },
        }
    )


def _ran_clean(outputs: Any) -> bool:
    if not isinstance(outputs, list):
        return False
    kinds = [output.get("output_type") for output in outputs if isinstance(output, dict)]
    return bool(kinds) and "error" not in kinds
