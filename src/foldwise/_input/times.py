"""Reading a column of times, and the spans to be measured along it, without guessing."""

import zoneinfo
from typing import Any

import numpy as np
import pandas as pd

from foldwise._input.arguments import Column
from foldwise._input.columns import column_title, first_rows, is_text, refuse_missing

_DAY_AND_MONTH = r"^(?:[^\W\d]+\.?,?\s+)?(\d{1,2})[./\s-]+(\d{1,2})[./\s-]+\d{4}"
_FOUR_DIGIT_YEAR = r"(?<![\d:+])(?<!:\d\d\.)\d{4}"
_YEAR, _MONTH = r"(?:19|20)\d\d", r"(?:[1-9]|1[0-2])"
# 03.2024 read as a float, or 15.03.2024 with its points taken for thousands.
_YEAR_LAST = rf"(?:{_MONTH}\.|[1-3]?\d[0-3]\d){_YEAR}"
_PACKED = (
    rf"{_YEAR}(?:0[1-9]|[1-4]\d|5[0-3])"  # A year and a quarter, month or week: 202452.
    r"|(?:19|20)?\d\d(?:0[1-9]|1[0-2])[0-3]\d"  # A day: 20241231 or 241231.
    rf"|{_YEAR}(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d(?:[0-5]\d){{0,2}}"  # And its time.
)
_CONVERT = "Convert the column yourself, with pd.to_datetime(column, format=…)."


def read_times(name: str, column: Column) -> pd.Index:
    """Return numbers, dates, durations or periods. Text becomes what it spells."""
    codes, distinct = pd.factorize(column)
    values = pd.Index(distinct.tolist()) if distinct.dtype == "category" else distinct
    values = values.infer_objects()
    if is_text(values) or (codes < 0).any():
        refuse_missing(name, column.to_numpy(dtype=object), column.index)
    if is_text(values):
        values = _parse(name, values.map(str).str.strip(), column, codes)
    if values.dtype.kind in "iufb":
        # Signed, so that a span can reach back past zero.
        values = values.astype(float if values.dtype.kind == "f" else "int64")
        if (infinite := np.isinf(values)).any():
            where = first_rows(infinite[codes], column.index)
            raise ValueError(f"{name} has infinite times, {where}. Correct or drop them.")
    return values.take(codes)


def read_table_times(column: Column) -> pd.Index:
    """Read a column of a table, in which `read_csv` may have taken dates for numbers."""
    if column.dtype == float and (column % 1 == 0).all() and column.abs().max() < 2**53:
        column = column.astype("int64")  # An empty row turns integers into floats.
    if column.dtype.kind in "if" and (column.abs() < 1e8).all():
        _refuse_misread_dates(column.drop_duplicates())
    ordered = getattr(column.dtype, "ordered", False)
    return _unpacked(
        _in_own_order(column) if ordered else read_times(column_title(column), column)
    )


def is_packed(times: Any) -> bool:
    """Whether sorted times are dates written as integers, whose last two digits roll over."""
    if times.dtype.kind != "i" or times[0] < 100_000:
        return False
    jumps = times[0] // 100 < times[-1] // 100
    return bool(jumps and times.astype(str).str.fullmatch(_PACKED).all())


def _parse(name: str, text: Any, column: Column, codes: Any) -> pd.Index:
    def refuse(bad: Any, problem: str) -> None:
        if bad.any():
            where = first_rows(bad[codes], column.index)
            raise ValueError(f"{name} holds {text[bad][0]!r}, {problem} ({where}). {_CONVERT}")

    numbers: pd.Index = pd.Index(pd.to_numeric(text, errors="coerce"))
    if numbers.notna().all():
        dotted = text.str.fullmatch(rf"(?:0?[1-9]|1[0-2])\.{_YEAR}")
        refuse(dotted & dotted.all(), "which may be a number, or a month and a year")
        monthly = text.str.fullmatch(rf"{_YEAR}\.{_MONTH}").all()
        if monthly and text.str.fullmatch(r".*\.[2-9]").any():
            # As numbers, November and December would come before February.
            refuse(text.str.endswith((".11", ".12")), "which may be a year and a month")
        return numbers
    refuse(
        ~text.str.contains(_FOUR_DIGIT_YEAR) & numbers.isna(),
        "which is neither a number nor a date with a four-digit year, so its day, month and "
        "year would be ambiguous",
    )
    refuse(numbers.notna() & ~text.str.fullmatch(r"\d{4}|\d{8}"), "a number among dates")

    first, second = text.str.extract(_DAY_AND_MONTH).to_numpy(dtype=float).T
    spelled, day_first, month_first = text, first > 12, second > 12
    if day_first.any():
        unlike = text[day_first][0]
        refuse(month_first, f"which puts the month before the day, unlike {unlike!r}")
        # Swapped here, because pandas' dayfirst would also reorder any year-first dates.
        swap = text.str.replace(r"^(\D*)(\d{1,2})([./\s-]+)(\d{1,2})", r"\1\4\3\2", regex=True)
        spelled = text.where(pd.isna(first), swap)
    elif not month_first.any():
        refuse((first != second) & (first > 0), "in which the day and month are ambiguous")
    dates = pd.to_datetime(spelled, format="mixed", errors="coerce", utc=True)
    refuse(dates.isna(), "which cannot be read as a date")
    return _on_own_clock(pd.DatetimeIndex(dates), spelled)


def _on_own_clock(instants: pd.DatetimeIndex, text: Any) -> pd.Index:
    """Show the instants as the text does, since days and months are counted on its clock.

    Offsets that change need a zone, and any that gives them all will do. If none does, the text
    is from several places, and is shown in UTC.
    """
    utc = instants.tz_localize(None)
    if not text.str.contains(r"\d:\d\d.*[-+]\d|T\d+[-+]\d").any():
        return utc
    clock = pd.DatetimeIndex([pd.Timestamp(each).tz_localize(None) for each in text])
    probes = pd.Series(instants).groupby(clock - utc).first()  # An instant for each offset.
    if len(probes) == 1:
        return clock
    for zone in map(zoneinfo.ZoneInfo, sorted(zoneinfo.available_timezones())):
        likely = all(at.tz_convert(zone).utcoffset() == ahead for ahead, at in probes.items())
        if likely and (instants.tz_convert(zone).tz_localize(None) == clock).all():
            return instants.tz_convert(zone)
    return utc


def _refuse_misread_dates(distinct: Column) -> None:
    """As numbers, they would sort by day or by month."""
    floats = distinct.dtype.kind == "f"
    if floats and distinct.between(1900, 2100).all():
        read_times(column_title(distinct), distinct.astype(str))  # Refuses 2024.11.
    text = distinct.map(("{:.4f}" if floats else "{:d}").format)
    if (distinct.round(4) == distinct).all() and text.str.fullmatch(_YEAR_LAST).all():
        raise ValueError(
            f"{column_title(distinct)} holds numbers such as {text.iloc[0]}, which may be "
            "dates that end in a month and a year. Read it as text, with "
            f"dtype={{{distinct.name!r}: str}}, and convert it with pd.to_datetime."
        )


def _in_own_order(column: Column) -> pd.Index:
    """Read ordered categories, whose order must be the one that they spell."""
    advice = "If the categories are in order of time, use the column's .cat.codes instead."
    try:
        times = read_times(column_title(column), column)
    except ValueError as error:
        raise ValueError(f"{error} {advice}") from None
    if not times[np.argsort(column.cat.codes.to_numpy())].is_monotonic_increasing:
        raise ValueError(
            f"{column_title(column)} has ordered categories, whose order is not that of the "
            f"times that they spell. {advice} If not, use .astype(str)."
        )
    return times


def _unpacked(times: pd.Index) -> pd.Index:
    """Read 20241231 as a date and 202412 as a month, so that spans along them are even."""
    if times.dtype.kind != "i":
        return times
    monthly = times.max() < 1_000_000
    days = times * 100 + 1 if monthly else times
    if not 1900_00_00 < days.min() <= days.max() < 2100_00_00:
        return times
    # Only a December with a later year after it tells months from weeks and quarters.
    if monthly and not (times[times < times.max()] % 100 == 12).any():
        return times
    dates = pd.to_datetime(days.astype(str), format="%Y%m%d", errors="coerce")
    return times if dates.hasnans else dates.to_period("M") if monthly else dates
