"""The intervals' behaviour. Their values are checked in test_oracles.py."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, ShuffleSplit, cross_val_score, cross_validate
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline

import foldwise as fw
from foldwise import intervals
from foldwise._engine import batches
from foldwise.intervals._resampling import _halving_splits
from tests.simulation import agrees

FROM_NUMBERS = {
    "partition": intervals.partition,
    "fold_t": intervals.fold_t,
    "corrected_t": partial(intervals.corrected_t, n_train=7, n_test=3),
    "wald": intervals.wald,
    "cluster": lambda x, **options: intervals.cluster(x, np.arange(len(x)) % 3, **options),
    "hac": intervals.hac,
}
each_formula = pytest.mark.parametrize("method", FROM_NUMBERS.values(), ids=FROM_NUMBERS)
each_resampler = pytest.mark.parametrize(
    "method", [intervals.conservative_z, partial(intervals.nested_cv, repeats=3)]
)
DATA = fw.scenarios.GaussianLinear(n=53, p=3).draw(0)


def ends(interval):
    return pytest.approx((interval.low, interval.high), rel=1e-8)


@each_formula
@given(st.integers(0, 999), st.integers(4, 40), st.floats(0.01, 100), st.floats(-50, 50))
def test_intervals_follow_a_change_of_unit_and_sign(method, seed, n, scale, shift):
    values = np.random.default_rng(seed).exponential(size=n)
    plain, moved = method(values), method(shift - scale * values)
    expected = (shift - scale * plain.high, shift - scale * plain.low)
    assert (moved.low, moved.high) == pytest.approx(expected, abs=1e-8)
    assert method(values, level=0.5).width < plain.width
    assert plain.covers(values.mean())
    assert not plain.covers(plain.high + 1e-9)


@each_formula
@pytest.mark.parametrize("value", [0, 0.1, -3e9])
def test_constant_scores_are_called_degenerate(method, value):
    found = method([value] * 7)
    assert (found.se, found.width) == (0, 0)
    assert "Degenerate" in repr(found)


@each_formula
@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([], "at least 2"),
        ([1.0], "at least 2"),
        (
            [1, np.nan, 3, None],
            r"2 missing or infinite value\(s\), first at positions \[1, 3\]",
        ),
        ([1, np.inf, 2], "infinite"),
        (["a", "b", "c"], "array of numbers"),
        (np.ones((2, 2, 2)), "one or two dimensions"),
    ],
)
def test_bad_scores_are_named(method, values, message):
    with pytest.raises(ValueError, match=message):
        method(values)


@pytest.mark.parametrize("level", [0, 1, 95, -0.5, np.nan, "95%", None])
def test_a_level_outside_the_unit_interval_is_refused(level):
    resamplers = [intervals.conservative_z, intervals.nested_cv]
    for call in [partial(method, [1, 2, 4, 8]) for method in FROM_NUMBERS.values()] + [
        partial(method, LinearRegression(), DATA.X, DATA.y) for method in resamplers
    ]:
        with pytest.raises(ValueError, match="level must lie between 0 and 1"):
            call(level=level)


@pytest.mark.parametrize("size", [0, -1, np.inf])
def test_corrected_t_refuses_impossible_sizes(size):
    with pytest.raises(ValueError, match="n_train must be a finite number above zero"):
        intervals.corrected_t([1, 2], n_train=size, n_test=3)


def test_repeats_shrink_the_partition_interval_but_not_the_corrected_t():
    X, y = np.zeros((10, 1)), np.arange(10) ** 2
    few, some, many = (
        fw.evaluate(DummyRegressor(), X, y, repeats=r, rng=0) for r in (2, 20, 200)
    )
    assert intervals.partition(many).width < intervals.partition(some).width / 2
    assert "partitions" in intervals.partition(many).target
    corrected = [intervals.corrected_t(run, n_train=8, n_test=2).se for run in (some, many)]
    assert corrected[1] == pytest.approx(corrected[0], rel=0.2)
    for scores in (few, few.fold_scores):
        with pytest.raises(ValueError, match="2 repeats of 5 folds"):
            intervals.fold_t(scores)
    with pytest.raises(ValueError, match="one score for each repetition"):
        intervals.partition(few.fold_scores)
    with pytest.raises(ValueError, match="up to 2 losses for each row"):
        intervals.wald(few)
    with pytest.raises(ValueError, match="Pass the Run itself"):
        intervals.wald(few.losses)


def test_scores_from_scikit_learn_in_any_container():
    scores = cross_val_score(Ridge(), DATA.X, DATA.y, cv=7)
    expected = intervals.fold_t(scores)
    for form in (list(scores), pd.Series(scores), pd.DataFrame(scores), scores[None]):
        assert intervals.fold_t(form) == expected


def test_a_run_is_matched_to_the_groups_of_its_rows():
    data = fw.scenarios.Clusters(n_groups=20, sizes="geometric").draw(0)
    run = fw.evaluate(Ridge(), data.X, data.y, groups=data.groups, rng=0)
    in_row_order = run.losses.sort_values("row").loss.to_numpy()
    found = intervals.cluster(run, data.groups)
    assert (found.low, found.high) == ends(intervals.cluster(in_row_order, data.groups))
    with pytest.raises(ValueError, match="rows in the run's data, but groups has 5"):
        intervals.cluster(run, data.groups[:5])


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (["a", "A ", "b", "b"], "differ only by letter case"),
        (["a", "n/a", "b", "b"], "1 missing"),
        ([1, 1, 1, 1], "At least two groups"),
        ([1, 2, 3], "4 losses, but groups has 3"),
        (pd.Series(list("aabb"), index=[3, 2, 1, 0]), "different order"),
    ],
)
def test_bad_groups_are_named(groups, message):
    with pytest.raises(ValueError, match=message):
        intervals.cluster(pd.Series([1.0, 2, 4, 8]), groups)


@given(st.integers(0, 999), st.integers(15, 40))
def test_hac_sorts_by_the_dates_that_text_spells(seed, n):
    rng = np.random.default_rng(seed)
    losses, order = rng.exponential(size=n).cumsum(), rng.permutation(n)
    days = pd.date_range("2020-01-20", periods=n).strftime("%d/%m/%Y")
    found = intervals.hac(losses[order], times=days[order])
    assert (found.low, found.high) == ends(intervals.hac(losses))


def test_hac_pools_ties_as_driscoll_and_kraay_do():
    from statsmodels.regression.linear_model import OLS

    rng = np.random.default_rng(0)
    times = np.arange(30).repeat(rng.integers(1, 6, 30))
    losses = rng.exponential(size=len(times))
    options = {"time": times, "maxlags": 3, "use_correction": False}
    fit = OLS(losses, np.ones(len(times))).fit(cov_type="hac-groupsum", cov_kwds=options)
    found = intervals.hac(losses, lags=3, times=times)
    assert (found.estimate, found.se) == pytest.approx((losses.mean(), fit.bse.item()))


def test_hac_of_a_forward_run_needs_the_times_of_its_rows():
    times = np.random.default_rng(0).permutation(53)
    run = fw.evaluate(Ridge(), DATA.X, DATA.y, cv=fw.WalkForward(3), groups=times)
    table = run.losses.assign(time=times[run.losses.row]).sort_values("time")
    found = intervals.hac(run, times=times)
    assert (found.low, found.high) == ends(intervals.hac(table.loss))
    with pytest.raises(ValueError, match="Pass times="):
        intervals.hac(run)
    with pytest.raises(ValueError, match="lags=39 needs more than 39 times"):
        intervals.hac(run, times=times, lags=39)
    with pytest.raises(ValueError, match="share one time"):
        intervals.hac([1, 2], times=[5, 5])


@each_resampler
@pytest.mark.parametrize(
    "model", [DummyRegressor(), LinearRegression(), Ridge(3.0), KNeighborsRegressor(3)], ids=str
)
def test_the_fast_path_equals_refitting_and_fits_nothing(method, model, monkeypatch):
    slow = method(make_pipeline(model), DATA.X, DATA.y, rng=1)
    monkeypatch.setattr(type(model), "fit", lambda *_: pytest.fail("It refitted."))
    for batch in (2**18, 300):
        monkeypatch.setattr(batches, "_BATCH", batch)
        fast = method(model, DATA.X, DATA.y, rng=1)
        assert (fast.low, fast.high) == ends(slow)


@each_resampler
def test_splits_that_the_fast_path_cannot_solve_are_refitted(method):
    X = np.c_[DATA.X, np.arange(53) == 7]
    fast = method(LinearRegression(), X, DATA.y, rng=1)
    slow = method(make_pipeline(LinearRegression()), X, DATA.y, rng=1)
    assert (fast.low, fast.high) == ends(slow)


@each_resampler
def test_resampling_takes_text_labels_and_searches(method):
    labels = np.where(DATA.y > 0, "up", "down")
    found = method(LogisticRegression(), DATA.X, labels, loss="zero_one", rng=0)
    assert found == method(LogisticRegression(), DATA.X, DATA.y > 0, loss="zero_one", rng=0)
    search = GridSearchCV(Ridge(), {"alpha": [2.0]}, cv=2)
    searched = method(search, DATA.X, DATA.y, rng=0)
    assert (searched.low, searched.high) == ends(method(Ridge(2.0), DATA.X, DATA.y, rng=0))


@given(st.integers(0, 999), st.integers(8, 41), st.integers(1, 3), st.integers(1, 3))
def test_halves_are_disjoint_and_keep_the_test_size(seed, n, n_test, splits):
    pairs = _halving_splits(n, n_test, splits, 4, np.random.default_rng(seed))
    masks = [[np.isin(range(n), side) for side in pair] for pair in pairs]
    train, test = np.swapaxes(masks, 0, 1)
    assert not (train & test).any()
    assert set(test.sum(axis=1)) == {n_test}
    used = (train | test).reshape(9, splits, n)
    assert (used == used[:, :1]).all()
    assert used[:, 0].sum(axis=1).tolist() == [n] + [n // 2] * 8
    assert not (used[1::2] & used[2::2]).any()


def test_conservative_variance_is_unbiased_for_that_on_half_the_data():
    # Predicting zero, a loss has variance 2, and a score of two rows has variance 1. Two such
    # scores from 20 rows have covariance 2/20, so a mean of five has variance 1.4 / 5.
    class Zero(DummyRegressor):
        def fit(self, X, y):
            return self

        def predict(self, X):
            return np.zeros(len(X))

    def experiment(rng):
        options = {"n_test": 2, "halvings": 1, "rng": rng}
        return intervals.conservative_z(
            Zero(), np.zeros((40, 1)), rng.normal(size=40), **options
        )

    assert agrees(fw.montecarlo.mean(fw.replicate(experiment, 600, rng=0).se ** 2), 0.28)


def test_too_few_rows_or_folds_and_too_many_losses():
    few = (Ridge(), DATA.X[:9], DATA.y[:9])
    with pytest.raises(ValueError, match="two rows in each fold"):
        intervals.nested_cv(*few)
    with pytest.raises(ValueError, match="folds must be an integer of at least 3"):
        intervals.nested_cv(*few, folds=2)
    with pytest.raises(ValueError, match="n_test=4 leaves no training rows"):
        intervals.conservative_z(*few, n_test=4)
    with pytest.raises(ValueError, match="the limit is"):
        intervals.nested_cv(*few, folds=3, repeats=10**7)
    with pytest.raises(ValueError, match="the limit is"):
        intervals.conservative_z(*few, halvings=10**8)


def test_misuse_that_can_be_seen_is_refused():
    groups = np.arange(53) % 9
    with pytest.raises(ValueError, match="folds split some groups"):
        intervals.cluster(fw.evaluate(Ridge(), DATA.X, DATA.y, rng=0), groups)
    panel = np.c_[groups, np.arange(53) // 9]
    forward = fw.evaluate(Ridge(), DATA.X, DATA.y, cv=fw.PanelForward(2), groups=panel)
    assert intervals.cluster(forward, groups).estimate == pytest.approx(forward.risk)
    holdouts = fw.evaluate(Ridge(), DATA.X, DATA.y, cv=ShuffleSplit(20, random_state=0))
    with pytest.raises(ValueError, match="more than once"):
        intervals.fold_t(holdouts)
    result = cross_validate(Ridge(), DATA.X, DATA.y)
    for whole in (result, pd.DataFrame(result)):
        with pytest.raises(ValueError, match="test_score"):
            intervals.corrected_t(whole, n_train=4, n_test=1)


def test_a_table_of_two_models_is_not_pooled():
    scores = pd.DataFrame({"ridge": [1.0, 2, 4], "forest": [2.0, 5, 3]})
    with pytest.raises(ValueError, match="may be different models"):
        intervals.corrected_t(scores, n_train=2, n_test=1)


def test_hac_refuses_shuffled_folds_and_takes_blocks_of_time():
    times = np.arange(len(DATA.y))
    run = partial(fw.evaluate, Ridge(), DATA.X, DATA.y, rng=0)
    with pytest.raises(ValueError, match="mix the times"):
        intervals.hac(run(), times=times)
    blocked = run(cv=fw.GappedKFold(gap=1), groups=times)
    assert intervals.hac(blocked, times=times) == intervals.hac(blocked.losses.loss)


@pytest.mark.parametrize("name", ["fold_t", "corrected_t"])
def test_an_interval_from_unequal_folds_says_where_the_pooled_risk_is(name):
    run = partial(fw.evaluate, Ridge(), DATA.X, DATA.y, cv=3, rng=0)
    uneven = run(groups=np.minimum(np.arange(len(DATA.y)) // 5, 2))
    assert f"{uneven.risk:.4g}" in FROM_NUMBERS[name](uneven).note
    assert FROM_NUMBERS[name](run()).note == ""
