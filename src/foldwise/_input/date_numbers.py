"""Dates that arrive as numbers, such as 20241231 or 3.2024."""

from typing import Any, NoReturn

import numpy as np
import pandas as pd

from foldwise._input.arguments import Column, Flags
from foldwise._input.columns import column_title

_FIRST_YEAR = 1900
_LAST_YEAR = 2099
# The shapes of packed dates. One impossible day, such as 20230230, must not hide the others.
_PACKED = (
    r"(?:19|20)\d\d(?:0[1-9]|[1-4]\d|5[0-3])"  # A year and a quarter, month or week: 202452.
    r"|(?:19|20)?\d\d(?:0[1-9]|1[0-2])[0-3]\d"  # A day: 20241231 or 241231.
    r"|(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d(?:[0-5]\d){0,2}"  # A day and its time.
)


def is_packed(times: Any) -> bool:
    """Whether sorted times are dates written as integers, whose last two digits roll over."""
    if times.dtype.kind != "i" or times[0] < 100_000:
        return False
    rolls_over = times[0] // 100 < times[-1] // 100
    return bool(rolls_over and times.astype(str).str.fullmatch(_PACKED).all())


def unpack_dates(times: pd.Index) -> pd.Index:
    """Read 20241231 as a date and 202412 as a month, so that spans along them are even."""
    if times.dtype.kind != "i":
        return times
    if _are_years(times // 10_000):
        days = pd.to_datetime(times.astype(str), format="%Y%m%d", errors="coerce")
        return times if days.hasnans else days
    # Only a December with a later year after it tells months from weeks and quarters.
    earlier = times[times < times.max()]
    if _are_years(times // 100) and (earlier % 100 == 12).any():
        months = pd.to_datetime(times.astype(str), format="%Y%m", errors="coerce")
        return times if months.hasnans else months.to_period("M")
    return times


def refuse_misread_dates(column: Column) -> None:
    """Refuse numbers that may have been dates in the file, and that would sort wrongly."""
    numbers = pd.Index(column.dropna().unique())
    if numbers.empty or numbers.min() < 0 or numbers.max() >= 1e8:
        return
    if numbers.dtype.kind == "i":
        if _are_days_without_points(numbers.astype("int64")):
            _refuse(column, numbers[0], "dates that end in a month and a year")
    elif _are_months_before_years(numbers):
        _refuse(column, numbers[0], "a month and a year")
    elif _are_years(numbers // 1):
        misplaced = numbers[misplaced_months(numbers.astype(str))]
        if len(misplaced):
            _refuse(column, misplaced[0], "a year and a month")


def spells_month_then_year(text: Any) -> bool:
    """Whether every value is like 03.2024."""
    return _all_spell(text, "%m.%Y")


def misplaced_months(text: Any) -> Flags:
    """Of values like 2024.2 and 2024.11, those that would sort wrongly as numbers."""
    is_late: Flags = np.asarray(text.str.endswith((".11", ".12")))
    unpadded = text.str.contains(r"\.[2-9]$").any()
    if is_late.any() and unpadded and _all_spell(text, "%Y.%m"):
        return is_late
    return np.zeros(len(text), dtype=bool)


def _refuse(column: Column, example: Any, meaning: str) -> NoReturn:
    raise ValueError(
        f"{column_title(column)} holds numbers such as {example}, which may be {meaning}. "
        f"Read it as text, with dtype={{{column.name!r}: str}}, and convert it with "
        "pd.to_datetime."
    )


def _are_days_without_points(integers: Any) -> bool:
    """15.03.2024 becomes an integer if its points are taken for marks of thousands."""
    if not _are_years(integers % 10_000):
        return False
    text = integers.astype(str).str.zfill(8)
    return _all_spell(text, "%d%m%Y") or _all_spell(text, "%m%d%Y")


def _are_months_before_years(floats: Any) -> bool:
    """03.2020 becomes the float 3.202."""
    has_four_decimals = floats.max() < 13 and (floats.round(4) == floats).all()
    return bool(has_four_decimals) and spells_month_then_year(floats.map("{:.4f}".format))


def _all_spell(text: Any, date_format: str) -> bool:
    """Whether pandas reads every value as a date in this format, and in a likely year."""
    # The first value alone rules out most columns, and failing to parse is slow.
    for values in (text[:1], text):
        dates = pd.to_datetime(values, format=date_format, errors="coerce")
        if dates.hasnans or not _are_years(dates.year):
            return False
    return True


def _are_years(values: Any) -> bool:
    return bool(values.min() >= _FIRST_YEAR and values.max() <= _LAST_YEAR)
