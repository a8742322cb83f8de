"""A chapter's solutions and data, as they stand at one time."""

from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from tools.course.cases.bank import practice_file
from tools.course.digests import digest
from tools.course.exercise_sets import data_files
from tools.course.questions import questions, sections
from tools.notebooks import COLAB_CELL


@dataclass(frozen=True)
class Edition:
    name: str
    solution: NotebookNode
    folder: Path  # of its data files

    def files(self) -> dict[str, bytes]:
        return data_files(self.folder)

    def fingerprint(self) -> str:
        """Of all that can change what a check decides."""
        files = self.files()
        files.pop(practice_file(self.name), None)
        code = [self.solution.cells[index].source for index in runnable(self.solution)]
        return digest(*code, *files, *files.values())


def runnable(notebook: NotebookNode) -> list[int]:
    """The positions of the code cells that marking runs, which no own case's are."""
    cases = {question.label for question in questions(notebook) if question.case}
    section_of = sections(notebook)
    return [
        index
        for index, cell in enumerate(notebook.cells)
        if cell.cell_type == "code"
        and cell.id != COLAB_CELL
        and section_of[index] not in cases
        and "solution-only" not in cell.metadata.get("tags", [])
    ]
