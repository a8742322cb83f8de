"""What the intervals and comparisons read from a Run: its splits, sizes, loss and weights."""

import dataclasses
from functools import partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, ShuffleSplit, TimeSeriesSplit

import foldwise as fw
from foldwise import compare, intervals
from foldwise._engine.run import Run

DATA = fw.scenarios.GaussianLinear(n=120, p=2).draw(0)
TIMES, UNITS = np.arange(120), np.arange(120) % 6
run = partial(fw.evaluate, Ridge(), DATA.X, DATA.y, rng=0)
baseline = partial(fw.evaluate, DummyRegressor(), DATA.X, DATA.y, rng=0)
seeds = st.integers(0, 2**32 - 1)


@given(seeds, st.integers(1, 5), st.sampled_from([0.1, 0.25, 0.5]), st.sampled_from([1, 6, 60]))
def test_shuffled_holdouts_mix_the_times(seed, splits, share, ties):
    cv = ShuffleSplit(splits, test_size=share, random_state=seed)
    with pytest.raises(ValueError, match="mix the times"):
        intervals.hac(run(cv=cv), times=TIMES // ties)
    with pytest.raises(ValueError, match="mix the times"):
        compare.diebold_mariano(run(cv=cv), baseline(cv=cv), times=TIMES // ties)


def test_some_of_the_shuffled_folds_mix_the_times():
    cv = list(KFold(5, shuffle=True, random_state=0).split(TIMES))[:3]
    with pytest.raises(ValueError, match="mix the times"):
        intervals.hac(run(cv=cv), times=TIMES)


@given(seeds, st.integers(1, 4), st.sampled_from([6, 12]))
def test_forward_panel_and_blocked_runs_do_not(seed, splits, ties):
    times = np.random.default_rng(seed).permutation(120) // ties
    units = pd.Series(times).groupby(times).cumcount()
    forward = list(fw.WalkForward(8).split(times, groups=times))
    for found in (
        run(cv=fw.WalkForward(splits), groups=times),
        run(cv=fw.WalkForward(splits, horizon=2, window=3), groups=times),
        run(cv=fw.PanelForward(splits, n_group_folds=2), groups=np.c_[units, times]),
        run(cv=forward[::3]),
        run(cv=list(fw.GappedKFold(3, gap=0).split(times, groups=times))[1:2]),
    ):
        assert intervals.hac(found, times=times).estimate == pytest.approx(found.risk)


def test_a_forward_split_may_cut_a_time_in_two():
    found = run(cv=TimeSeriesSplit(4))
    assert intervals.hac(found, times=TIMES // 7).estimate == pytest.approx(found.risk)


def test_an_audit_of_sampled_periods_does_not_mix_the_times():
    rows = fw.datasets.published("drift")
    rows["t"] = np.arange(len(rows))
    question = {"target": "y", "features": ["x"], "predict": "future", "time": "t"}
    found = fw.audit(Ridge(), rows, **question, horizon=3, rng=0).run
    assert intervals.hac(found, times=rows.t).estimate == pytest.approx(found.risk)


def test_wald_says_that_it_ignores_groups():
    grouped = run(groups=UNITS)
    found = intervals.wald(grouped)
    assert all(word in found.note for word in ("independent", "cluster", "hac"))
    assert dataclasses.replace(found, note="") == intervals.wald(grouped.losses.loss)
    assert not intervals.wald(run()).note


def test_functions_of_one_name_are_told_apart_by_their_values():
    a = run(loss=lambda y, p: (y - p) ** 2)
    with pytest.raises(ValueError, match="different loss functions"):
        compare.corrected_t(a, baseline(loss=lambda y, p: abs(y - p)))
    b = baseline(loss=lambda y, p: y * y - 2 * y * p + p * p)
    expected = compare.corrected_t(run(), baseline()).pvalue
    assert compare.corrected_t(a, b).pvalue == pytest.approx(expected)
    assert compare.corrected_t(a, changed(b, loss_fingerprint=None)) == compare.corrected_t(
        a, b
    )


def test_a_signed_loss_written_twice_is_one_loss():
    a, b = run(loss=lambda y, p: y - p), baseline(loss=lambda y, p: (y / 3 - p / 3) * 3)
    assert compare.corrected_t(a, b).difference == pytest.approx(a.risk - b.risk)


@pytest.mark.parametrize(
    ("options", "n_train", "n_test"),
    [
        ({"cv": 5, "repeats": 2}, 96, 24),
        ({"cv": ShuffleSplit(4, train_size=50, test_size=10, random_state=0)}, 50, 10),
        ({"cv": TimeSeriesSplit(3)}, 60, 30),
    ],
)
@pytest.mark.parametrize(
    "method",
    [
        lambda a, b, **sizes: intervals.corrected_t(a, **sizes),
        compare.corrected_t,
        partial(compare.bayesian_t, rope=0.1),
    ],
)
def test_a_run_knows_its_sizes(method, options, n_train, n_test):
    runs = run(**options), baseline(**options)
    scores = [each.fold_scores for each in runs]
    assert method(*runs) == method(*scores, n_train=n_train, n_test=n_test)
    assert method(*runs, n_train=7) == method(*scores, n_train=7, n_test=n_test)
    assert method(*runs, n_train=7, n_test=2) == method(*scores, n_train=7, n_test=2)
    with pytest.raises(ValueError, match="n_train and n_test must both be given"):
        method(*scores, n_train=7)


def changed(found, **fields):
    return Run(loss=found.loss, record=dataclasses.replace(found.record, **fields))


def weighted(found, weights):
    return changed(found, weights=weights[found.record.tested])


def wls(table, **options):
    return sm.WLS(table.loss.to_numpy(), np.ones(len(table)), table.weight).fit(**options)


@given(seeds)
def test_weighted_intervals_are_those_of_weighted_least_squares(seed):
    weights = np.random.default_rng(seed).lognormal(3, size=120)
    grouped = weighted(run(groups=UNITS), weights)
    a, b = (weighted(f(cv=fw.WalkForward(), groups=TIMES), weights) for f in (run, baseline))
    clusters = {"cov_type": "cluster", "cov_kwds": {"groups": UNITS[grouped.losses.row]}}
    lagged = {"cov_type": "HAC", "cov_kwds": {"maxlags": 3}}
    for found, fit in [
        (intervals.wald(grouped), wls(grouped.losses, cov_type="HC0")),
        (intervals.cluster(grouped, UNITS), wls(grouped.losses, **clusters)),
        (intervals.hac(a, times=TIMES, lags=3), wls(a.losses, **lagged)),
    ]:
        assert (found.estimate, found.se) == pytest.approx((fit.params.item(), fit.bse.item()))
    found = compare.diebold_mariano(a, b, times=TIMES, lags=3)
    fit = wls(a.losses.assign(loss=a.losses.loss - b.losses.loss), **lagged)
    assert found.difference == pytest.approx(a.risk - b.risk)
    assert found.statistic == pytest.approx(fit.tvalues.item() * np.sqrt(99 / 100))


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_folds_of_unequal_weight_are_noted_in_any_unit(unit):
    found = run(cv=KFold(7))
    assert not intervals.fold_t(weighted(found, np.full(120, unit))).note
    uneven = weighted(found, unit * (1.0 + TIMES))
    assert "differ in weight" in intervals.fold_t(uneven).note
    assert f"{uneven.risk:.4g}" in intervals.corrected_t(uneven).note


def test_runs_must_weight_their_rows_alike():
    weights = 1.0 + TIMES
    a = weighted(run(), weights)
    for b in (baseline(), weighted(baseline(), weights[::-1])):
        with pytest.raises(ValueError, match="weight the rows differently"):
            compare.corrected_t(a, b)
    b = weighted(baseline(), weights / 7)
    assert compare.corrected_t(a, b).difference == pytest.approx(
        np.mean(a.fold_scores - b.fold_scores)
    )


@pytest.mark.parametrize(("rows", "folds"), [(800_001, 5), (10_000, 500)])
def test_nested_cv_refuses_what_would_not_fit_in_memory(rows, folds):
    with pytest.raises(ValueError, match="the limit is 100,000,000"):
        intervals.nested_cv(Ridge(), np.zeros((rows, 1)), np.zeros(rows), folds=folds)
