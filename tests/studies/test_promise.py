"""The audit's stored coverage meets its bars, and the README gives those figures."""

import numpy as np
import pandas as pd
import pytest

from studies._coverage import FOLDER, RESULTS

README = (FOLDER.parent / "README.md").read_text("utf-8")
REAL = pd.concat(pd.read_csv(RESULTS / f"{name}.csv") for name in ("benchmark", "reserve"))
KINDS = {
    "Ordinary rows, groups, series, panels and maps": REAL.label == "ordinary",
    "Wide tables, few groups or drift": REAL.label.isin(["wide", "few groups", "drift"]),
    "A long-tailed target, such as wages": REAL.label == "long tail",
}


@pytest.mark.parametrize("kind", KINDS)
def test_the_readme_gives_the_ranges_of_coverage(kind):
    cases = REAL[KINDS[kind]]
    audit, textbook = (
        f"{covers.min():.0%} to {covers.max():.0%}"
        for covers in (
            cases.covers_risk[cases.method == "audit"],
            cases.covers_risk[cases.textbook],
        )
    )
    assert f"| {kind} | {audit} | {textbook} |" in README


def test_the_readme_leaves_out_no_case_or_table():
    assert (sum(KINDS.values()) == 1).all()
    assert f"samples from {REAL.table.nunique()} public tables" in README


def test_ordinary_tables_meet_their_bars():
    ordinary = REAL.query("method == 'audit' and label == 'ordinary'")
    assert 0.93 <= ordinary.covers_risk.mean() <= 0.97
    assert ordinary.covers_risk.min() >= 0.9
    assert ordinary.open.mean() < 0.05


def test_only_the_two_cases_that_the_appendix_explains_fall_short():
    audits = REAL.query("method == 'audit'")
    assert list(audits.case[audits.covers_risk < 0.9]) == [
        "Rows: wages, least squares",
        "Series: dew points, least squares' R²",
    ]


def test_every_simulated_metric_is_covered_nine_times_in_ten():
    audits = pd.read_csv(RESULTS / "metrics.csv").query("method == 'audit'")
    assert audits.covers_risk.min() >= 0.9


def test_a_rankings_correction_adds_no_pessimism_beyond_an_audits_own():
    study = pd.read_csv(RESULTS / "ranking.csv", index_col=["method", "case"])
    corrected, unchosen = study.loc["rank"], study.loc["no choice"]
    worse = np.where(corrected.index.str.endswith("AUC"), -1, 1)
    excess = worse * (corrected.estimate - unchosen.estimate)
    assert (excess < 2 * unchosen.estimate_se).all()
