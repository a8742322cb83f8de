"""A study of what the chapters say in words, which runs each of them on other seeds.

The claims are in `tests/book/claims`. A pass is recorded with a fingerprint of the claims, the
chapter's code and its stored outputs. nbval ties those outputs to the package, so any change
that moves a chapter's results outdates its record.
"""

import ast
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

from tools.notebooks import COLAB_CELL, ROOT, NotebookError, code_cells, in_parallel, read

RECORDS = ROOT / "studies" / "results" / "claims"
SEEDS = [101 + i for i in range(int(os.environ.get("CLAIM_SEEDS", "2")))]


def _key(claims: Path) -> str:
    return claims.stem.split("_")[1]


def chapter_of(claims: Path) -> Path | None:
    """The notebook NN-*.ipynb, for the module test_NN_*.py."""
    return next(ROOT.glob(f"book/{_key(claims)}*.ipynb"), None)


CLAIMS = {
    f"claims-{_key(path)}": path
    for path in sorted(ROOT.glob("tests/book/claims/test_*.py"))
    if chapter_of(path)
}


def record_of(claims: Path) -> Path:
    return RECORDS / f"{_key(claims)}.json"


def fingerprint(claims: Path, chapter: Path) -> str:
    """Comments, layout, pictures and the text between the cells do not count."""
    cells = [cell for cell in code_cells(read(chapter)) if cell.id != COLAB_CELL]
    sources = [claims.read_text("utf-8"), *(cell.source for cell in cells)]
    shown = [
        [output.get("text"), *map(output.get("data", {}).get, ["text/plain", "text/markdown"])]
        for cell in cells
        for output in cell.outputs
    ]
    state = [[_syntax(ast.parse(source)) for source in sources], shown]
    return hashlib.sha256(json.dumps(state).encode()).hexdigest()[:20]


def _syntax(tree: ast.AST) -> list[str]:
    """Unlike `ast.dump`, this is the same in every version of Python."""
    return [
        " ".join(
            [type(node).__name__]
            + [repr(v) for _, v in ast.iter_fields(node) if isinstance(v, str | int | float)]
        )
        for node in ast.walk(tree)
        if not (isinstance(node, ast.Constant) and node.value == "")
    ]


def check(claims: Path) -> None:
    chapter = chapter_of(claims)
    assert chapter is not None
    record = {"fingerprint": fingerprint(claims, chapter), "seeds": SEEDS}
    record_of(claims).unlink(missing_ok=True)
    command = [sys.executable, "-m", "pytest", "-q", "-m", "study", claims]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode:
        raise NotebookError(result.stdout + result.stderr)
    RECORDS.mkdir(exist_ok=True)
    record_of(claims).write_text(json.dumps(record) + "\n", "utf-8")


def run(names: list[str]) -> None:
    try:
        in_parallel(check, [CLAIMS[name] for name in names])
    except NotebookError as error:
        sys.exit(str(error))
