"""Find each kind of answer among the cells that were sent, and put it in its slot.

`index` is the slot's position. A function that fills it returns whether it found an answer.
"""

import re
from dataclasses import dataclass
from urllib.parse import quote

from nbformat import NotebookNode
from nbgrader import utils

from tools.course.cases import REPORT_CELL
from tools.course.cases.notebook.cell import read_report
from tools.course.digests import digest
from tools.course.notes import Kind
from tools.course.questions import grade_id
from tools.course.submissions.catalogue import DEFINITION
from tools.course.submissions.placing import Sent, is_untouched

QUOTED = re.compile(r"""(?s)("{3}|'{3})(.*?)\1""")


def fill(sent: list[Sent], slots: list[NotebookNode], index: int) -> bool:
    if grade_id(slots[index]) == REPORT_CELL:
        return _fill_report(sent, slots, index)
    if slots[index].cell_type == "code":
        return _fill_code(sent, slots, index)
    return _fill_written(sent, slots, index)


def defined(cell: NotebookNode) -> set[str]:
    """The names of its functions and classes."""
    return set(DEFINITION.findall(cell.source))


def _fill_code(sent: list[Sent], slots: list[NotebookNode], index: int) -> bool:
    """Take the version that the student's own check saw last. Others stay as added cells."""
    slot = slots[index]
    wanted = defined(slot)
    own = [item for item in sent if item.slot == index]
    elsewhere = [
        item
        for item in sent
        if (item.slot is None or not utils.is_solution(slots[item.slot]))
        and item.cell.cell_type == "code"
        and wanted & defined(item.cell)
    ]
    versions = []
    for item in sorted(own + elsewhere, key=sent.index):
        if is_untouched(item.cell, slot) or not item.cell.source.strip():
            item.used = True
        else:
            versions.append(item)
    if not versions:
        return False

    check = next((at for at in range(index, len(slots)) if utils.is_grade(slots[at])), index)
    checked_at = [position for position, item in enumerate(sent) if item.slot == check]
    last_checked = max(checked_at, default=len(sent))
    defining = [item for item in versions if wanted & defined(item.cell)] or versions
    seen_by_check = [item for item in defining if sent.index(item) <= last_checked]
    chosen = (seen_by_check or defining)[-1]
    for item in own:
        item.slot = None
    chosen.slot = index
    slot.source = chosen.cell.source

    # A check that was moved above its answer says nothing about what must precede it.
    check_is_above = any(item.slot == check for item in sent[: sent.index(chosen)])
    if check_is_above and not utils.is_grade(slot):
        sent[:] = [item for item in sent if item.slot != check]
    return True


def _fill_report(sent: list[Sent], slots: list[NotebookNode], index: int) -> bool:
    """Take a report from any cell: of those with the best claim, the last."""
    reports = _reports(sent, slots, index)
    if not reports:
        return False
    best = max(reversed(reports), key=lambda each: (each.is_own, each.is_typed, each.in_place))
    slots[index].source = f'report = """\n{best.text.strip()}\n"""'
    return True


def report_query(sent: list[Sent], slots: list[NotebookNode], index: int) -> Kind | None:
    """A reason to doubt that `fill` will take the report that the student meant."""
    reports = _reports(sent, slots, index)
    if not reports:
        copies = [item.cell for item in sent if item.slot == index]
        is_edited = any(
            cell.source.strip() and not is_untouched(cell, slots[index]) for cell in copies
        )
        return Kind.UNREAD_REPORT if is_edited else None
    own = [read_report(each.text) for each in reports if each.is_own and each.is_typed]
    return Kind.SEVERAL_REPORTS if any(lines != own[0] for lines in own) else None


@dataclass(frozen=True)
class _Report:
    text: str
    in_place: bool  # Is it in the cell that was given for it?

    @property
    def is_own(self) -> bool:
        return read_report(self.text).get("id") not in (None, "", "practice")

    @property
    def is_typed(self) -> bool:
        """As opposed to a template, which is never run."""
        return "{" not in self.text


def _reports(sent: list[Sent], slots: list[NotebookNode], index: int) -> list[_Report]:
    names = set(read_report(slots[index].source))
    reports = []
    for item in sent:
        texts = [text for _, text in QUOTED.findall(item.cell.source)]
        if not texts and item.slot == index:
            texts = [item.cell.source]
        for text in texts:
            lines = read_report(text)
            if len(names & set(lines)) > len(names) / 2 and any(lines.values()):
                reports.append(_Report(text, in_place=item.slot == index))
    return reports


def _fill_written(sent: list[Sent], slots: list[NotebookNode], index: int) -> bool:
    """Join every copy of the answer with the text added under it, or under its question."""
    slot = slots[index]
    texts = []
    code = []
    previous = None
    for item in sent:
        is_beside = item.slot is None and previous in (index - 1, index)
        if item.slot == index or (is_beside and item.cell.cell_type == "markdown"):
            item.used = True
            if item.cell.source.strip() and not is_untouched(item.cell, slot):
                texts.append(item.cell)
        elif is_beside:
            code.append(f"```\n{item.cell.source}\n```")
        if item.slot is not None:
            previous = item.slot

    pictures: dict[str, NotebookNode] = {}
    # With no prose at all, the answer may be in the comments of a code cell.
    parts = [_joining(cell, pictures) for cell in texts] or code
    if parts:
        slot.source = "\n\n".join(dict.fromkeys(parts))
        slot.attachments = pictures
    return bool(parts)


def _joining(cell: NotebookNode, pictures: dict[str, NotebookNode]) -> str:
    """The cell's text, once its pictures are in `pictures`. Each is pasted as image.png."""
    text = cell.source.strip()
    for name, picture in cell.attachments.items():
        if pictures.setdefault(name, picture) != picture:
            new_name = f"picture-{digest(str(picture))}"
            pictures[new_name] = picture
            for spelling in (name, quote(name)):
                text = text.replace(f"attachment:{spelling}", f"attachment:{new_name}")
    return text
