"""Running a study's cases, and tabulating how often their intervals cover."""

import pkgutil
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import foldwise as fw
from foldwise import montecarlo as mc

FOLDER = Path(__file__).parent
RESULTS = FOLDER / "results"
NAMES = [m.name for m in pkgutil.iter_modules([str(FOLDER)]) if not m.name.startswith("_")]
# What is kept of each interval.
INTERVAL_COLUMNS = ["estimate", "low", "high", "width", "se", "level"]
# What is stored of a case's first data set, by which to notice that the code has moved on.
FIRST_COLUMNS = ["risk", "estimate", "low", "high"]


class Outcome(NamedTuple):
    """What became of one data set."""

    risk: float
    """The true risk of the model fitted to it."""
    intervals: Mapping[str, fw.intervals.Interval]
    """By the name of their method."""
    events: Mapping[str, bool] = {}
    """Whether each happened. They are counted on the first method's line."""


@dataclass(frozen=True)
class Case:
    experiment: Callable[[np.random.Generator], Outcome]
    """Draws a data set, and puts intervals on its risk."""
    data_sets: int


def cases(study: str) -> dict[str, Case]:
    return import_module(f"studies.{study}").CASES


def simulate(
    name: str,
    case: Case,
    data_sets: int,
    *,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Return a line for each data set and method. The seed is the case's name."""
    seed = zlib.crc32(name.encode())
    outcomes = fw.replicate(
        case.experiment, data_sets, rng=seed, n_jobs=n_jobs, progress=progress
    )
    lines = []
    for outcome in outcomes.itertuples():
        for position, (method, interval) in enumerate(outcome.intervals.items()):
            line = {"method": method, "risk": outcome.risk}
            line |= {column: getattr(interval, column) for column in INTERVAL_COLUMNS}
            if position == 0:
                line |= outcome.events
            lines.append(line)
    return pd.DataFrame(lines)


def summarise(draws: pd.DataFrame) -> pd.DataFrame:
    """Return a line for each method. The expected risk is taken to be the mean true risk."""
    by_method = draws.groupby("method", sort=False)
    return pd.DataFrame([_summary(method, own) for method, own in by_method])


def _summary(method: str, draws: pd.DataFrame) -> dict[str, Any]:
    expected = draws.risk.mean()
    figures = {
        "covers_risk": mc.mean((draws.low <= draws.risk) & (draws.risk <= draws.high)),
        "covers_expected": mc.mean((draws.low <= expected) & (expected <= draws.high)),
        "too_low": mc.mean(draws.high < draws.risk),
        "width": mc.mean(draws.width),
        "risk": mc.mean(draws.risk),
        "estimate": mc.mean(draws.estimate),
    }
    events = draws.drop(columns=["method", "risk", *INTERVAL_COLUMNS]).dropna(axis=1)
    for event, happened in events.astype(bool).items():
        figures[event] = mc.mean(happened)

    first = draws.iloc[0]
    line = {"method": method, "level": first.level, "data_sets": len(draws)}
    for column, figure in figures.items():
        line[column] = figure.value
        line[f"{column}_se"] = figure.se
    line["variance_ratio"] = draws.estimate.var() / (draws.se**2).mean()
    for column in FIRST_COLUMNS:
        line[f"first_{column}"] = first[column]
    return line
