"""A study of what the chapters say in words, which runs each of them on other seeds.

The claims are in `tests/book/claims`. A pass is recorded with a fingerprint of the claims, the
chapter's code and its stored outputs. nbval ties those outputs to the package, so any change
that moves a chapter's results outdates its record.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from nbformat import NotebookNode

from tools import fingerprints
from tools.notebooks import ROOT, NotebookError, read, working_cells
from tools.writing import write_whole

RECORDS = ROOT / "studies" / "results" / "claims"
# Every pass covers these seeds. CLAIM_SEEDS asks for more.
REQUIRED_SEEDS = [101, 102]
SEEDS = [101 + i for i in range(int(os.environ.get("CLAIM_SEEDS", len(REQUIRED_SEEDS))))]


def _chapter_key(claims: Path) -> str:
    """NN, for the module test_NN_*.py."""
    return claims.stem.split("_")[1]


def chapter_of(claims: Path) -> Path | None:
    """The notebook NN-*.ipynb, for the module test_NN_*.py."""
    return next(ROOT.glob(f"book/{_chapter_key(claims)}*.ipynb"), None)


CLAIMS = {
    f"claims-{_chapter_key(path)}": path
    for path in sorted(ROOT.glob("tests/book/claims/test_*.py"))
    if chapter_of(path)
}


def record_file(claims: Path) -> Path:
    return RECORDS / f"{_chapter_key(claims)}.json"


def fingerprint(claims: Path, chapter: Path) -> str:
    """Comments, docstrings, layout, pictures and the text between the cells do not count."""
    cells = working_cells(read(chapter))
    code = [fingerprints.of_cell(cell.source) for cell in cells]
    shown = [_text_of(output) for cell in cells for output in cell.outputs]
    return fingerprints.digest([fingerprints.of_file(claims), code, shown])


def _text_of(output: NotebookNode) -> list[str | None]:
    data = output.get("data", {})
    return [output.get("text"), data.get("text/plain"), data.get("text/markdown")]


def has_passed(claims: Path) -> bool:
    """Whether a pass is recorded for these claims and their chapter, as both now stand."""
    if not record_file(claims).exists():
        return False
    record = json.loads(record_file(claims).read_bytes())
    is_current = record["fingerprint"] == fingerprint(claims, chapter_of(claims))
    return is_current and set(REQUIRED_SEEDS) <= set(record["seeds"])


def check(claims: Path) -> None:
    """Test the claims, and record a pass. Raises `NotebookError` if one is false."""
    record = {"fingerprint": fingerprint(claims, chapter_of(claims)), "seeds": SEEDS}
    record_file(claims).unlink(missing_ok=True)
    command = [sys.executable, "-m", "pytest", "-q", "-m", "study", claims]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        raise NotebookError(result.stdout + result.stderr)
    write_whole(record_file(claims), json.dumps(record) + "\n")
