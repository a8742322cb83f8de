"""Keep secrets, students' work and marks out of whatever repository they are put in."""

import re
import shutil
import subprocess
from pathlib import Path

from tools.course.errors import GradingError


def keep_out_of_git(path: Path) -> None:
    """Have git ignore this file or folder, in this clone alone. No tracked file is changed."""
    path = path.resolve()
    top = _git(path, "rev-parse", "--show-toplevel")
    if top is None or _git(path, "check-ignore", "--no-index", "--", str(path)):
        return
    inside = path.relative_to(Path(top).resolve()).as_posix()
    pattern = "/" + re.sub(r"[\\*?\[\] ]", r"\\\g<0>", inside)
    rules = path.parent / _git(path, "rev-parse", "--git-path", "info/exclude")
    rules.parent.mkdir(exist_ok=True)
    with rules.open("a", encoding="utf-8") as file:
        file.write(f"\n{pattern}\n")


def refuse_if_tracked(path: Path, holds: str) -> None:
    path = path.resolve()
    if _git(path, "ls-files", "--", f":(literal){path.name}"):
        raise GradingError(
            f"Git tracks {path}, which holds {holds}. Work on a copy in the repository's top "
            "folder, or untrack it with `git rm -r --cached`."
        )


def _git(path: Path, *arguments: str) -> str | None:
    """What git prints in the folder above `path`, or None if it fails or is not installed."""
    if not shutil.which("git") or not path.parent.is_dir():
        return None
    done = subprocess.run(
        ["git", *arguments], cwd=path.parent, capture_output=True, encoding="utf-8"
    )
    return None if done.returncode else done.stdout.removesuffix("\n")
