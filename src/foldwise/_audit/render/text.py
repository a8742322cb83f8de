"""A result as plain text, for a terminal."""

import textwrap
from collections.abc import Sequence

_WIDTH = 80


def plain_text(sentence: str, warnings: Sequence[str]) -> str:
    paragraphs = [sentence, *(f"Warning: {warning}" for warning in warnings)]
    text = "\n\n".join(textwrap.fill(paragraph, _WIDTH) for paragraph in paragraphs)
    # Windows writes a script's redirected output in an encoding that has no minus sign.
    return text.replace("−", "-")
