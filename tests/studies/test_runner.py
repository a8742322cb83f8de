import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import foldwise as fw
from foldwise.montecarlo import Estimate
from studies import __main__ as command
from studies import _stored
from studies._coverage import FOLDER, NAMES, Case, Outcome, cases, simulate, summarise
from tests.simulation import agrees


def normal_mean(rng):
    """An exact interval for 0. The risk averages 0 too, but always lies just outside it."""
    found = fw.intervals.fold_t(rng.normal(size=16), level=0.8)
    risk = found.estimate + 0.51 * found.width * rng.choice([-1, 1])
    return Outcome(risk=risk, intervals={"t": found})


def test_the_summary_of_an_interval_whose_coverage_is_known():
    line = summarise(simulate("normal mean", Case(normal_mean, 3000), 3000)).iloc[0]
    assert (line.method, line.level, line.data_sets, line.covers_risk) == ("t", 0.8, 3000, 0)
    assert agrees(Estimate(line.covers_expected, line.covers_expected_se), 0.8)
    assert agrees(Estimate(line.too_low, line.too_low_se), 0.5)
    assert line.variance_ratio == pytest.approx(1, abs=4 * np.sqrt(2 / 3000))


def test_events_are_counted_on_the_first_methods_line():
    def with_a_die(rng):
        outcome = normal_mean(rng)
        intervals = outcome.intervals | {"again": outcome.intervals["t"]}
        return outcome._replace(intervals=intervals, events={"six": rng.integers(6) == 5})

    first, second = summarise(simulate("die", Case(with_a_die, 600), 600)).itertuples()
    assert agrees(Estimate(first.six, first.six_se), 1 / 6)
    assert np.isnan(second.six)


def test_a_study_is_written_as_a_table(tmp_path):
    trial = {"a": Case(normal_mean, 5), "b": Case(normal_mean, 7)}
    _stored.rerun(trial, tmp_path / "trial.csv", n_jobs=1)
    table = pd.read_csv(tmp_path / "trial.csv")
    assert table[["case", "method", "data_sets"]].values.tolist() == [
        ["a", "t", 5],
        ["b", "t", 7],
    ]


def test_an_unknown_study_is_refused():
    result = subprocess.run(
        [sys.executable, "-m", "studies", "bats"],
        cwd=FOLDER.parent,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2
    assert "bates" in result.stderr


# So narrow that five digits would not hold its ends.
NARROW = replace(fw.intervals.fold_t([0, 1]), estimate=100 / 3, low=33.33, high=33.34)


def study_of(interval=NARROW, *, risk=33.0, name="b", method="t", data_sets=3):
    """Its last method of its last case gives the same interval on every data set."""
    outcome = Outcome(risk=risk, intervals={"first": NARROW, method: interval})
    return {"a": Case(normal_mean, 3), name: Case(lambda rng: outcome, data_sets)}


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        (study_of(replace(NARROW, estimate=33.33334)), "estimate by t has moved"),
        (study_of(replace(NARROW, low=33.32999)), "low by t has moved"),
        (study_of(replace(NARROW, high=33.34001)), "high by t has moved"),
        (study_of(replace(NARROW, low=33.331, high=33.341)), "low by t has moved"),
        (study_of(replace(NARROW, high=np.inf)), "high by t has moved from 33.34 to inf"),
        (study_of(replace(NARROW, low=np.nan)), "low by t has moved"),
        (study_of(risk=33.001), "risk by first has moved"),
        (study_of(method="z"), "the methods have changed"),
        (study_of(data_sets=4), "the number of data sets has changed"),
        (study_of(name="c"), "Its cases have changed"),
    ],
)
def test_a_change_makes_the_stored_results_stale(changed, reason, tmp_path):
    file = tmp_path / "trial.csv"
    _stored.rerun(study_of(), file, n_jobs=1)
    assert _stored.why_stale(study_of(), file) is None
    assert reason in _stored.why_stale(changed, file)


def test_another_processors_rounding_does_not(tmp_path):
    file = tmp_path / "trial.csv"
    _stored.rerun(study_of(), file, n_jobs=1)
    assert _stored.why_stale(study_of(replace(NARROW, low=33.330001)), file) is None


def test_a_study_is_rerun_in_full_only_if_it_is_stale(tmp_path, monkeypatch):
    drawn = []

    def runs_with(risk):
        def experiment(rng):
            drawn.append(rng)
            return Outcome(risk=risk, intervals={"t": NARROW})

        drawn.clear()
        monkeypatch.setattr(command, "cases", lambda _: {"a": Case(experiment, 5)})
        command.run_coverage("trial", only_if_stale=True, n_jobs=1)
        return len(drawn)

    monkeypatch.setattr(_stored, "RESULTS", tmp_path)
    assert [runs_with(risk) for risk in (1.0, 1.0, 2.0, 2.0)] == [5, 1, 1 + 5, 1]


@pytest.mark.parametrize("study", NAMES)
def test_the_stored_results_come_from_the_present_code(study):
    reason = _stored.why_stale(cases(study), _stored.file_of(study))
    assert reason is None, f"{reason} Run `make refresh`."
