"""Keeping a person's words from being read as Markdown."""

import re


def escape(text: str) -> str:
    """Markdown that shows as this text."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
