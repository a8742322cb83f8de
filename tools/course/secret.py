"""The secret from which an assignment's own cases are drawn.

A student can test guesses against the hand-out, offline and as fast as a machine allows. So
the hand-out makes the secret itself, and keeps it in a file beside the assignment's.
"""

import os
import re
import secrets
from pathlib import Path

from zxcvbn import zxcvbn

from tools.course.errors import GradingError
from tools.course.git import keep_out_of_git

RANDOM_BYTES = 16
TOKEN = re.compile(r"[0-9a-fA-F]{32,64}")
MIN_GUESSES = 1e20


def secret_path(assignment: Path) -> Path:
    return assignment.with_suffix(".secret")


def stored_secret(assignment: Path) -> str:
    """Empty if none has been made."""
    path = secret_path(assignment)
    if not path.exists():
        return ""
    secret = path.read_text("utf-8-sig").strip()
    if not secret:
        raise GradingError(
            f"{path} is empty. Restore it, or delete it if nothing is handed out."
        )
    return secret


def holder_of(secret: str, assignment: Path) -> Path:
    """The file that has it: the assignment's own, if its author wrote one there."""
    return secret_path(assignment) if secret == stored_secret(assignment) else assignment


def make_secret(assignment: Path) -> str:
    """Write a new one, which only its owner can read. An existing one is never replaced."""
    path = secret_path(assignment)
    keep_out_of_git(path)
    secret = secrets.token_hex(RANDOM_BYTES)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w") as file:
        file.write(f"{secret}\n")
    return secret


def is_strong(secret: str) -> bool:
    """Only a random token is. No program can tell how easily a phrase would be guessed."""
    return bool(TOKEN.fullmatch(secret)) and zxcvbn(secret)["guesses"] >= MIN_GUESSES
