"""A warning that a script can tell from others. Its words are beside the test that gives it."""

from typing import Self


class Caution(str):
    """A warning's words, with a `kind` for a script to read."""

    kind: str

    def __new__(cls, kind: str, text: str) -> Self:
        self = super().__new__(cls, text)
        self.kind = kind
        return self

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        """The arguments with which `pickle` and `copy` make another."""
        return self.kind, str(self)
