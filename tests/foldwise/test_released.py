"""A program written against a documented name or argument keeps working."""

import json
from pathlib import Path

import pytest

from tests.foldwise.surface import surface

RELEASED = json.loads((Path(__file__).parent / "data" / "released.json").read_bytes())
NOW = surface()


def accepts(now, released):
    """Whether every released parameter is as it was, and any new one is an optional keyword.

    A required parameter may gain a default.
    """
    if now is None or released is None:
        return now == released
    required = {name for name, _, default in released if default is None}
    now = [[name, kind, None if name in required else default] for name, kind, default in now]
    added = [parameter for parameter in now if parameter not in released]
    kept = [parameter for parameter in now if parameter in released]
    return kept == released and all(
        kind == "KEYWORD_ONLY" and given for _, kind, given in added
    )


def test_every_released_name_takes_its_released_arguments():
    assert "foldwise.audit" in RELEASED
    assert set(RELEASED) - set(NOW) == set()
    assert [name for name in RELEASED if not accepts(NOW[name], RELEASED[name])] == []


A, B = ["a", "POSITIONAL_OR_KEYWORD", None], ["b", "POSITIONAL_OR_KEYWORD", "1"]


@pytest.mark.parametrize(
    ("now", "fine"),
    [
        ([A, B, ["c", "KEYWORD_ONLY", "None"]], True),
        ([A, B, ["c", "KEYWORD_ONLY", None]], False),
        ([A, ["b", "POSITIONAL_OR_KEYWORD", "2"]], False),
        ([A, ["b", "KEYWORD_ONLY", "1"]], False),
        ([["a", "POSITIONAL_OR_KEYWORD", "None"], B], True),
        ([["a", "KEYWORD_ONLY", "None"], B], False),
        ([A, ["b", "POSITIONAL_OR_KEYWORD", None]], False),
        ([B, A], False),
        ([A], False),
        (None, False),
    ],
)
def test_which_changes_would_break_a_program(now, fine):
    assert accepts(now, [A, B]) == fine
