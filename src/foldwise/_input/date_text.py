"""Times written as text. pandas parses them, and whatever it would guess at is refused."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from foldwise._input.arguments import Flags, Positions
from foldwise._input.columns import first_rows
from foldwise._input.date_numbers import misplaced_months, spells_month_then_year
from foldwise._input.offsets import on_own_clock

# Four digits that are not part of a time of day or of a UTC offset.
_FOUR_DIGIT_YEAR = r"(?<![\d:+])(?<!:\d\d\.)\d{4}"
# Two numbers before the year, perhaps after a weekday: the one form whose order is in doubt.
_DAY_AND_MONTH = r"^(?:[^\W\d]+\.?,?\s+)?(\d{1,2})[./\s-]+(\d{1,2})[./\s-]+\d{4}"


@dataclass(frozen=True, kw_only=True, eq=False)
class TimeText:
    """A column's distinct spellings, and what an error needs to point at their rows."""

    name: str
    spellings: Any
    codes: Positions  # Each row's place among the spellings.
    index: pd.Index

    def refuse(self, bad: Flags, problem: str) -> NoReturn:
        """Raise an error that quotes the first of the `bad` spellings."""
        where = first_rows(bad[self.codes], self.index)
        raise ValueError(
            f"{self.name} holds {self.spellings[bad][0]!r}, {problem} ({where}). Convert the "
            "column yourself, with pd.to_datetime(column, format=…)."
        )


def parse_times(text: TimeText) -> pd.Index:
    """The number or the date that each spelling stands for."""
    numbers: pd.Index = pd.Index(pd.to_numeric(text.spellings, errors="coerce"))
    is_number = np.asarray(numbers.notna())
    if is_number.all():
        _refuse_dotted_months(text)
        return numbers
    _require_whole_years(text, is_number)
    instants = _parse_dates(text.spellings, _puts_day_first(text))
    if instants.hasnans:
        text.refuse(np.asarray(instants.isna()), "which cannot be read as a date")
    return on_own_clock(instants, text.spellings)


def _refuse_dotted_months(text: TimeText) -> None:
    if spells_month_then_year(text.spellings):
        every = np.ones(len(text.spellings), dtype=bool)
        text.refuse(every, "which may be a number, or a month and a year")
    misplaced = misplaced_months(text.spellings)
    if misplaced.any():
        text.refuse(misplaced, "which may be a year and a month")


def _require_whole_years(text: TimeText, is_number: Flags) -> None:
    lacks_year = ~is_number & ~text.spellings.str.contains(_FOUR_DIGIT_YEAR)
    if lacks_year.any():
        text.refuse(
            lacks_year,
            "which is neither a number nor a date with a four-digit year, so its day, month "
            "and year would be ambiguous",
        )
    # A year, or a date such as 20241231, may stand among other dates.
    stray_numbers = is_number & ~text.spellings.str.fullmatch(r"\d{4}|\d{8}")
    if stray_numbers.any():
        text.refuse(stray_numbers, "a number among dates")


def _puts_day_first(text: TimeText) -> Flags:
    """Which spellings are like 31/12/2024. A number over 12 settles the column's order."""
    first, second = text.spellings.str.extract(_DAY_AND_MONTH).to_numpy(dtype=float).T
    has_both: Flags = ~np.isnan(first)
    must_be_day_first = first > 12
    must_be_month_first = second > 12
    if must_be_day_first.any():
        if must_be_month_first.any():
            other = text.spellings[must_be_day_first][0]
            problem = f"which puts the month before the day, unlike {other!r}"
            text.refuse(must_be_month_first, problem)
        return has_both
    ambiguous = has_both & (first != second)
    if ambiguous.any() and not must_be_month_first.any():
        text.refuse(ambiguous, "in which the day and month are ambiguous")
    return np.zeros_like(has_both)


def _parse_dates(spellings: Any, day_first: Flags) -> pd.DatetimeIndex:
    """Instants in UTC, with NaT for what is no date."""
    # In two lots, since pandas' dayfirst would also reorder dates that start with the year.
    lots = [
        pd.to_datetime(lot, format="mixed", dayfirst=bool(flag), errors="coerce", utc=True)
        for flag, lot in pd.Series(spellings).groupby(day_first)
    ]
    return pd.DatetimeIndex(pd.concat(lots).sort_index())
