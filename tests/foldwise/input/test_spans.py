"""Spans along periods, working days and changing clocks, and spans too long to add."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.tseries.offsets import BDay, CustomBusinessDay

import foldwise as fw

ZONES = ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago"]
CHANGES = ["2024-03-31", "2024-10-27"]
DAYS = pd.date_range("2024-01-01", periods=30)


def folds(times, cv):
    return [(a.tolist(), b.tolist()) for a, b in cv.split(np.zeros(len(times)), groups=times)]


def check_like_counting(times, span, horizon, gap, window):
    """`span(k)` along `times` must act as k does along 0, 1, 2, …"""

    def splitters(of):
        forward = fw.WalkForward(3, horizon=of(horizon), gap=of(gap), window=of(window))
        return forward, fw.GappedKFold(3, gap=of(gap))

    for ours, counting in zip(splitters(span), splitters(int), strict=True):
        assert folds(times, ours) == folds(range(len(times)), counting)


SPANS = st.tuples(st.integers(1, 9), st.integers(0, 9), st.integers(1, 20))


@given(st.sampled_from(["15min", "6h", "2D", "2W", "3M", "2Q", "5Y"]), SPANS)
def test_a_number_counts_whole_periods(freq, spans):
    check_like_counting(pd.period_range("2024-01-01", periods=50, freq=freq), int, *spans)


@given(st.integers(0, 6), SPANS)
def test_working_days_skip_weekends(start, spans):
    check_like_counting(pd.bdate_range(DAYS[start], periods=63), BDay, *spans)


def test_working_days_may_skip_holidays():
    day = CustomBusinessDay(holidays=["2024-03-08", "2024-03-20"])
    check_like_counting(pd.date_range(DAYS[0], periods=63, freq=day), day.__mul__, 5, 5, 10)


def test_no_working_days_are_no_gap_even_at_a_weekend():
    assert folds(DAYS, fw.WalkForward(gap=BDay(0))) == folds(DAYS, fw.WalkForward())


@pytest.mark.parametrize("gap", [5, "5B", "5 working days"])
def test_working_days_are_offered(gap):
    with pytest.raises(ValueError, match=r"pd\.offsets\.BDay\(5\)"):
        folds(DAYS, fw.WalkForward(gap=gap))


FORMS = {
    "zoned": lambda times: times,
    "text": lambda times: times.astype(str),
    "compact": lambda times: times.strftime("%Y%m%dT%H%M%S%z"),
    "words": lambda times: times.strftime("%a, %d %b %Y %H:%M:%S %z"),
    "datetimes": lambda times: [datetime.datetime.fromisoformat(str(t)) for t in times],
}
each_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@each_form
@settings(max_examples=settings().max_examples // 3)  # Text is tried against every time zone.
@given(st.sampled_from(ZONES), st.sampled_from(["2024-03-01", "2024-09-25"]), SPANS)
def test_days_follow_the_local_calendar(form, zone, start, spans):
    days = pd.date_range(start, periods=50, tz=zone)
    check_like_counting(form(days), "{} days".format, *spans)


@each_form
@pytest.mark.parametrize("zone", ["Europe/Berlin", "Asia/Tokyo"])
def test_months_and_working_days_follow_the_local_calendar(form, zone):
    months = pd.date_range("2022-01-01", periods=30, freq="MS", tz=zone)
    check_like_counting(form(months), "{} months".format, 3, 1, 7)
    check_like_counting(form(pd.bdate_range("2024-02-01", periods=50, tz=zone)), BDay, 5, 3, 7)


@each_form
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("span", ["{} hours".format, lambda n: pd.DateOffset(hours=n)])
def test_hours_are_elapsed_time(form, change, span):
    for rows in range(10, 16):
        hours = pd.date_range(f"{change} 00:00Z", periods=rows, freq="h") - pd.Timedelta("7h")
        check_like_counting(form(hours.tz_convert("Europe/Berlin")), span, 1, 1, 3)


@each_form
@pytest.mark.parametrize(("change", "hours"), [(CHANGES[0], 23), (CHANGES[1], 25)])
def test_a_day_of_hourly_rows_may_end_on_a_missing_or_repeated_hour(form, change, hours):
    for hour in range(24):
        end = pd.Timestamp(change) + pd.Timedelta(days=1, hours=hour)
        times = pd.date_range(end=end, periods=120, freq="h", tz="Europe/Berlin")
        found = folds(form(times), fw.WalkForward(3, horizon="1 day"))
        assert sorted(len(test) for _, test in found) == sorted([24, 24, hours])
        assert all(train + test == list(range(test[-1] + 1)) for train, test in found)


@given(st.sampled_from(CHANGES), st.integers(3, 40))
def test_a_gap_of_a_day_holds_on_the_clock_for_every_pair_of_rows(change, blocks):
    times = pd.date_range(f"{change} 00:00Z", periods=400, freq="15min") - pd.Timedelta("2D")
    times = times.tz_convert("Europe/Berlin")
    clock = times.tz_localize(None).to_numpy()
    for train, test in folds(times, fw.GappedKFold(blocks, gap="1 day")):
        first, last = clock[test[0]], clock[test[-1]]
        day = np.timedelta64(1, "D")
        assert ((clock[train] < first - day) | (clock[train] > last + day)).all()


def test_text_from_several_places_is_ordered_by_instant():
    hours = pd.date_range("2024-01-01", periods=50, freq="h", tz="UTC")
    text = [str(hour.tz_convert(ZONES[i % 3])) for i, hour in enumerate(hours)]
    check_like_counting(text, "{} hours".format, 4, 2, 9)


NUMBERS = [range(30), np.arange(30.0), pd.period_range("2024", periods=30, freq="15min")]
DATES = [
    DAYS.as_unit("ns"),
    DAYS.tz_localize("Europe/Berlin"),
    DAYS.to_period(),
    DAYS - DAYS[0],
]
LONG = [(t, s) for t in NUMBERS for s in (2**63 - 1, np.int64(2**62), 10**30, 1e308)]
LONG += [(t, s) for t in DATES for s in ("90000 days", pd.Timedelta(days=90000))]
LONG += [(t, s) for t in DATES[:3] for s in ("1500 years", BDay(60000))]


@pytest.mark.parametrize(("times", "span"), LONG)
def test_a_span_that_overflows_acts_as_any_span_longer_than_the_data(times, span):
    for cv in (
        fw.WalkForward(gap=span),
        fw.WalkForward(horizon=span),
        fw.GappedKFold(gap=span),
    ):
        with pytest.raises(ValueError, match="no training rows"):
            folds(times, cv)
    assert folds(times, fw.WalkForward(window=span)) == folds(times, fw.WalkForward())


@pytest.mark.parametrize(
    "span",
    [10**400, f"{10**30} days", f"{10**30} hours", "999999 years", datetime.timedelta.max],
    ids=range(5),
)
def test_a_span_that_nothing_can_hold_is_refused(span):
    with pytest.raises(ValueError, match="gap must be"):
        fw.WalkForward(gap=span)
