"""An audit along periods, working days or local days is the audit along 0, 1, 2, …"""

import numpy as np
import pandas as pd
import pytest
from pandas.tseries.offsets import BDay

from tests.foldwise.audit.audit_data import audit, visits

ROWS = visits(patients=1, times=96)
BERLIN = pd.date_range("2024-01-20", periods=96, tz="Europe/Berlin")


def along(times, **spans):
    return audit(ROWS.assign(visit=times), predict="future", group=None, time="visit", **spans)


@pytest.mark.parametrize(
    ("times", "span", "words"),
    [
        (pd.period_range("2024", periods=96, freq="15min"), int, "a gap of 4"),
        (pd.bdate_range("2024", periods=96), BDay, "a gap of 4 working days"),
        (BERLIN, "{} days".format, "a gap of 4 days"),
        (BERLIN, "{}D".format, "a gap of 4 days"),
        (pd.date_range("2024", periods=96), "P{}D".format, "a gap of 4 days"),
        (pd.date_range("2024", periods=96, freq="h"), "{}h".format, "a gap of 4 hours"),
        (BERLIN.astype(str), "{} days".format, "a gap of 4 days"),
    ],
)
def test_spans_count_the_units_of_the_times(times, span, words):
    found = along(times, horizon=span(7), gap=span(4))
    assert found.run.losses.equals(along(np.arange(96), horizon=7, gap=4).run.losses)
    assert words in found.sentence


@pytest.mark.parametrize("name", ["horizon", "gap"])
def test_a_span_that_overflows_is_too_long(name):
    with pytest.raises(ValueError, match=f"Use a shorter {name}"):
        along(np.arange(96), **{name: 10**30})
