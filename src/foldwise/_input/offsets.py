"""Keeping the local days of text that carries UTC offsets, such as 2024-03-31 00:00+01:00.

Hours are counted between instants, but days and months on the local clock, so both must be
kept. pandas can hold both only through a time zone.
"""

import zoneinfo
from typing import Any

import pandas as pd

_OFFSET = r"\d:\d\d.*[-+]\d|T\d+[-+]\d"


def on_own_clock(instants: pd.DatetimeIndex, spellings: Any) -> pd.DatetimeIndex:
    """Show the `instants` at the times of day that their `spellings` give.

    Offsets that change need a zone that gives every one of them. Which zone does not matter,
    since all such zones show these instants alike. If there is none, the text comes from
    several places, and is shown in UTC.
    """
    utc = instants.tz_localize(None)
    if not spellings.str.contains(_OFFSET).any():
        return utc
    stated = pd.TimedeltaIndex([pd.Timestamp(each).utcoffset() for each in spellings])
    offsets = stated.fillna(pd.Timedelta(0))
    clock = pd.DatetimeIndex(utc + offsets).as_unit(utc.unit)
    if offsets.nunique() == 1:
        return clock
    # One instant for each offset rules out most zones quickly.
    examples = pd.Series(instants).groupby(offsets).first().to_dict()
    for name in sorted(zoneinfo.available_timezones()):
        zone = zoneinfo.ZoneInfo(name)
        if all(at.tz_convert(zone).utcoffset() == offset for offset, at in examples.items()):
            local = instants.tz_convert(zone)
            if (local.tz_localize(None) == clock).all():
                return local
    return utc
