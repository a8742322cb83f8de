"""A cell's text and pictures, cut short so that no cell can flood the grader or a page."""

MAX_TEXT = 20_000  # characters
MAX_LINES = 200
MAX_OUTPUTS = 50
MAX_PICTURE = 1_000_000  # characters of base 64
CUT = "\n... Output truncated ..."


class Outputs:
    def __init__(self) -> None:
        self.items: list[dict[str, str]] = []
        self._characters = MAX_TEXT
        self._lines = MAX_LINES
        self._is_full = False

    def add(self, kind: str, text: str, picture: str = "") -> None:
        """`kind` is "printed" or "shown". Only what is shown has a picture."""
        if self._is_full or len(self.items) >= MAX_OUTPUTS:
            return
        text = self._fit(text)
        if kind == "printed" and self.items and self.items[-1]["kind"] == "printed":
            self.items[-1]["text"] += text
            return
        if len(picture) > MAX_PICTURE:
            picture = ""
        self.items.append({"kind": kind, "text": text, "picture": picture})

    def _fit(self, text: str) -> str:
        lines = text[: self._characters].splitlines(keepends=True)
        kept = "".join(lines[: self._lines])
        self._characters -= len(kept)
        self._lines -= kept.count("\n")
        self._is_full = len(kept) < len(text)
        valid = kept.encode(errors="replace").decode()
        return valid + CUT if self._is_full else valid
