"""The two forms of a check: as its author wrote it, and as a student's notebook has it."""

import ast
import io
import re
import tokenize
from collections.abc import Sequence

HIDDEN = re.compile(r"(?ms)^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*\n?")
FUNCTION = "_check"


def visible_part(check: str) -> str:
    return HIDDEN.sub("", check)


def enclosed(check: str, exports: Sequence[str] = ()) -> str:
    """The check as a function, so that its variables and the student's cannot collide.

    Only the names in `exports` are left defined.
    """
    continued = _lines_inside_strings(check)
    lines = [
        line if number in continued or not line.strip() else f"    {line}"
        for number, line in enumerate(check.strip("\n").split("\n"), start=1)
    ]
    if not any(line.strip() and not line.lstrip().startswith("#") for line in lines):
        return check
    call = f"{FUNCTION}()"
    if exports:
        names = ", ".join(exports)
        lines += ["", f"    return {names}"]
        call = f"{names} = {call}"
    return "\n".join([f"def {FUNCTION}():", *lines, "", "", call])


def _lines_inside_strings(check: str) -> set[int]:
    """Indenting these would change a text."""
    tokens = tokenize.generate_tokens(io.StringIO(check.strip("\n")).readline)
    return {line for token in tokens for line in range(token.start[0] + 1, token.end[0] + 1)}


def same_code(first: str, second: str) -> bool:
    """Do two cells do the same, whatever their layout, and whether enclosed or not?"""
    try:
        return _statements(first) == _statements(second)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _statements(source: str) -> list[str]:
    body = ast.parse(source).body
    if body and isinstance(body[0], ast.FunctionDef) and body[0].name == FUNCTION:
        body = body[0].body
    return [ast.dump(statement) for statement in body]
