"""Marks as the platforms write them."""

import re
from collections.abc import Iterable

from tools.course.spreadsheet import read_number

# No platform pads a maximum to three decimals, so 1.000 and 1,000 can only mean a thousand.
GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d\d0|[1-9]\d{0,2}[.,]\d{3}[.,]\d+")
DECIMAL_PART = re.compile(r"([.,])(\d\d?|\d{4,})$")


def read_grouped_maximum(text: str) -> float | None:
    """For a platform that may write it with a mark between the thousands."""
    text = re.sub(r"[\s'’]", "", text)
    if GROUPED.fullmatch(text):
        text = re.sub("[.,]", "", text, count=1)
    return read_number(text)


def decimal_mark(texts: Iterable[str], otherwise: str = ".") -> str:
    """That of the first number that shows one."""
    for text in texts:
        decimals = DECIMAL_PART.search(text)
        if decimals and read_grouped_maximum(text) is not None:
            return decimals[1]
    return otherwise


def scaled(total: float, out_of: float, maximum: float | None) -> float:
    """To two places, which is what the platforms keep. Rounding never passes the maximum."""
    if maximum is None or not out_of:
        return round(total, 2)
    return min(round(total / out_of * maximum, 2), maximum)


def written(mark: float, decimal: str = ".") -> str:
    return f"{mark:.10g}".replace(".", decimal)
