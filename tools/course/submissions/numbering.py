"""Whether 01.ipynb to 04.ipynb are four chapters, or four students."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from tools.course.submissions.work import is_notebook, original_name

LEADING_NUMBER = re.compile(r"(?P<number>\d\d?)(?:[ _-]+(?P<rest>.*))?")
# An exercise's heading, such as "## 3.1 ", as it stands in a notebook's file.
HEADING = re.compile(rb"## (\d\d?)\.\d+ ")


@dataclass(frozen=True)
class _Numbered:
    path: PurePosixPath
    number: int
    rest: str  # of its name
    chapters: set[int]  # those that it holds


def unnumbered_names(
    paths: list[PurePosixPath], contents: Mapping[PurePosixPath, bytes]
) -> dict[PurePosixPath, str]:
    """Of each notebook whose leading number counts the work, the rest of its name."""
    folders = defaultdict(list)
    for path in filter(is_notebook, paths):
        if name := LEADING_NUMBER.fullmatch(original_name(path.name)):
            number = int(name["number"])
            held = set(map(int, HEADING.findall(contents.get(path, b""))))
            numbered = _Numbered(
                path=path, number=number, rest=name["rest"] or "", chapters=held or {number}
            )
            folders[path.parent].append(numbered)
    return {
        notebook.path: notebook.rest
        for notebooks in folders.values()
        if _numbers_count_work(notebooks)
        for notebook in notebooks
        if not notebook.rest or notebook.chapters == {notebook.number}
    }


def _numbers_count_work(notebooks: list[_Numbered]) -> bool:
    """They count students if two numbers go with one chapter."""
    numbers_of_chapter = defaultdict(set)
    for notebook in notebooks:
        for chapter in notebook.chapters:
            numbers_of_chapter[chapter].add(notebook.number)
    if any(len(numbers) > 1 for numbers in numbers_of_chapter.values()):
        return False
    if len({notebook.number for notebook in notebooks}) > 1:
        return True
    return all(not each.rest and each.number in each.chapters for each in notebooks)
