"""The benchmark's samples, truths, rivals and labels, each against an independent account."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score, root_mean_squared_error, zero_one_loss
from sklearn.model_selection import ShuffleSplit, cross_val_score

import foldwise as fw
from foldwise import montecarlo as mc
from foldwise.scenarios import GaussianLinear, Logistic, Sample
from studies import _rivals, _stored, _tables, benchmark, reserve
from studies._labels import difficulty
from studies._rivals import Measure
from studies._sampling import Clusters, Groups, Rows, Window, WindowOfGroups
from studies._tasks import Population, population
from studies._trial import LINE, Trial
from tests.simulation import agrees

STUDIES = {"benchmark": benchmark.TRIALS, "reserve": reserve.TRIALS}
TRIALS = benchmark.TRIALS | reserve.TRIALS
# A season has too few other players, as the coverage page says.
NOISY_TRUTH = "Panel: other batters' runs, least squares"


def test_the_two_studies_share_no_table():
    main, held_back = (
        {trial.task.table for trial in study.values()} for study in STUDIES.values()
    )
    assert len(main) >= 8
    assert len(held_back) >= 5
    assert not main & held_back


@pytest.mark.parametrize("name", TRIALS)
def test_the_truth_is_outside_the_sample_and_has_ten_times_its_units(name):
    sampling = TRIALS[name].sampling
    whole = population(TRIALS[name].task)
    sample, truth = sampling.draw(whole, np.random.default_rng(0))
    assert len(np.unique([*sample, *truth])) == len(sample) + len(truth)
    if isinstance(sampling, Groups | WindowOfGroups):
        assert not set(whole.groups[sample]) & set(whole.groups[truth])
        ratio = len(set(whole.groups[truth])) / len(set(whole.groups[sample]))
        assert 1 < ratio < 10 if name == NOISY_TRUTH else ratio >= 10
    elif not isinstance(sampling, Window):
        assert len(truth) >= 10 * len(sample)


def panel(noise=lambda rng, times: rng.normal(size=len(times)), features=2):
    """Forty groups at each of 33 times, with 7 rows for each group and time."""
    rng = np.random.default_rng(0)
    groups, times, _ = np.indices((40, 33, 7)).reshape(3, -1)
    X = rng.normal(size=(len(times), features))
    y = 5 * X[:, 0] + noise(rng, times)
    return Population(X=X, y=y, groups=groups, times=times, places=None)


def test_groups_are_drawn_whole():
    whole = panel()
    sample, _ = Groups(3).draw(whole, np.random.default_rng(0))
    assert pd.Series(whole.groups[sample]).value_counts().tolist() == [33 * 7] * 3


@pytest.mark.parametrize(
    ("sampling", "rows", "groups_ahead"),
    [(Window(times=30, rows=900), 900, 40), (WindowOfGroups(times=30, groups=4), 840, 36)],
)
def test_the_future_is_all_of_the_next_tenth(sampling, rows, groups_ahead):
    whole = panel()
    sample, truth = sampling.draw(whole, np.random.default_rng(0))
    assert (len(sample), set(whole.times[sample])) == (rows, set(range(30)))
    assert (len(truth), set(whole.times[truth])) == (groups_ahead * 3 * 7, {30, 31, 32})


def test_every_origin_with_a_whole_stretch_is_drawn():
    whole = panel()
    rng = np.random.default_rng(0)
    truths = [Window(times=27, rows=9).draw(whole, rng).truth for _ in range(60)]
    stretches = {tuple(np.unique(whole.times[truth])) for truth in truths}
    assert stretches == {(origin, origin + 1) for origin in range(27, 32)}


@pytest.mark.parametrize("name", [name for name in TRIALS if name.startswith("Map")])
def test_only_a_clustered_sample_is_nearer_to_itself_than_to_the_map(name):
    sampling = TRIALS[name].sampling
    whole = population(TRIALS[name].task)
    sample, truth = sampling.draw(whole, np.random.default_rng(0))
    tree = KDTree(whole.places.iloc[sample])
    within = tree.query(tree.data, k=[2])[0].mean()
    beyond = tree.query(whole.places.iloc[truth])[0].mean()
    assert (beyond > 2 * within) == isinstance(sampling, Clusters)


@pytest.mark.parametrize(
    ("whole", "sampling", "label"),
    [
        (panel(), Window(times=20, rows=200), "ordinary"),
        (panel(lambda rng, times: rng.laplace(size=len(times))), Groups(20), "ordinary"),
        (panel(lambda rng, times: rng.lognormal(size=len(times))), Rows(200), "long tail"),
        (panel(features=21), Groups(19), "wide, few groups"),
        (panel(lambda rng, times: rng.normal(times / 10)), Window(times=20, rows=200), "drift"),
    ],
)
def test_the_labels(whole, sampling, label):
    assert difficulty(whole, sampling, rows=200).label == label


@pytest.mark.parametrize("study", STUDIES)
def test_the_stored_labels_and_credits_are_the_present_ones(study):
    stored = pd.read_csv(_stored.file_of(study), index_col="case").query("method == 'audit'")
    facts = pd.DataFrame([trial.facts() for trial in STUDIES[study].values()], stored.index)
    pd.testing.assert_frame_equal(stored[facts.columns], facts, check_dtype=False, rtol=1e-3)


def test_the_measures_are_scikit_learns():
    data = Logistic().draw(0)
    X = data.X.round()  # So that some scores tie.
    line = LinearRegression().fit(X, data.y)
    model = LogisticRegression().fit(X, data.y)
    assert Measure.RMSE.of_model(line, X, data.y) == pytest.approx(
        root_mean_squared_error(data.y, line.predict(X))
    )
    assert Measure.R2.of_model(line, X, data.y) == pytest.approx(line.score(X, data.y))
    assert Measure.ERROR_RATE.of_model(model, X, data.y) == pytest.approx(
        zero_one_loss(data.y, model.predict(X))
    )
    assert Measure.AUC.of_model(model, X, data.y) == pytest.approx(
        roc_auc_score(data.y, model.predict_proba(X)[:, 1])
    )


def test_the_textbook_intervals_for_an_auc_are_those_of_all_pairs():
    data = Logistic(n=150, intercept=-1).draw(0)
    data = Sample(X=data.X, y=data.y, groups=np.arange(150) // 3, times=np.arange(150) // 5)
    run = fw.evaluate(LogisticRegression(), data.X, data.y, repeats=2, loss="brier", rng=0)
    score = run.predictions.query("repeat == 0").sort_values("row").score.to_numpy()
    positive = data.y == 1
    wins = np.heaviside(score[positive, None] - score[~positive], 0.5)
    rows, columns = wins.mean(axis=1), wins.mean(axis=0)

    name, found = _rivals.textbook(run, data, Measure.AUC, "same_population")
    variance = rows.var(ddof=1) / len(rows) + columns.var(ddof=1) / len(columns)
    assert (name, found.estimate) == ("DeLong", pytest.approx(wins.mean()))
    assert found.high == pytest.approx(wins.mean() + 1.959964 * math.sqrt(variance))

    pulls = np.empty(150)
    pulls[positive] = (rows - wins.mean()) / len(rows)
    pulls[~positive] = (columns - wins.mean()) / len(columns)
    name, found = _rivals.textbook(run, data, Measure.AUC, "new_groups")
    variance = 50 / 49 * np.sum(np.bincount(data.groups, pulls) ** 2)
    assert (name, found.se**2) == ("cluster-robust", pytest.approx(variance))

    name, found = _rivals.textbook(run, data, Measure.AUC, "future")
    in_order = fw.intervals.hac(150 * pulls, times=data.times)
    assert (name, found.se) == ("Newey–West", pytest.approx(in_order.se))


def test_each_splits_auc_is_scikit_learns():
    data = Logistic().draw(0)
    splits = list(ShuffleSplit(3, test_size=35, random_state=0).split(data.X))
    model = LogisticRegression()
    assert _rivals.split_scores(model, data, Measure.AUC, splits) == pytest.approx(
        cross_val_score(model, data.X, data.y, cv=splits, scoring="roc_auc")
    )


def test_the_conservative_z_for_any_measure_is_the_packages_for_a_loss():
    data = GaussianLinear(n=101).draw(0)
    arguments = (LinearRegression(), data, Measure.RMSE, np.random.default_rng(0))
    ours = [_rivals.conservative_z_of_scores(*arguments) for _ in range(80)]
    theirs = [_rivals.CONSERVATIVE_Z.interval(*arguments) for _ in range(80)]
    for figure in ("estimate", "width"):
        a, b = (mc.mean([getattr(each, figure) for each in found]) for found in (ours, theirs))
        assert agrees(a, b), figure


def test_a_mean_squared_errors_interval_is_cut_before_its_root_is_taken():
    interval = replace(fw.intervals.fold_t([0, 1]), estimate=4, low=-1, high=9, se=2)
    found = Measure.RMSE.reported(interval)
    assert (found.estimate, found.low, found.high, found.se) == (2, 0, 3, 0.5)


def test_the_fits_are_counted_though_a_fast_path_would_skip_them():
    class Counting(LinearRegression):
        fits = 0

        def fit(self, X, y):
            Counting.fits += 1
            return super().fit(X, y)

    trial = Trial(benchmark.FOOD, Rows(100), LINE, Measure.RMSE, benchmark.ALL)
    fits = trial.describe().fits
    assert fits[["corrected t", "conservative z", "nested CV"]].tolist() == [25, 105, 375]
    alone = replace(trial, learner=replace(LINE, estimator=Counting()), rivals=())
    alone.outcome(np.random.default_rng(0))
    # The tally also meets the fit that counts a pipeline's columns, and this the final model.
    assert fits["audit"] == Counting.fits == 30 + 1


def test_a_forecasts_gain_is_over_the_constant_as_its_truths_is():
    """Here the last known value, a state's latest births, would be a far better baseline."""
    trial = benchmark.TRIALS["Panel: the same states' births, least squares"]
    whole = population(trial.task)
    rng = np.random.default_rng(0)
    report = trial._audit(LinearRegression(), trial.sampling.draw(whole, rng), rng)
    assert report.baseline == pytest.approx(whole.y.std(), rel=0.2)


def test_the_truth_is_the_final_models_error_on_the_other_rows():
    trial = Trial(benchmark.FOOD, Rows(1000), LINE, Measure.RMSE)
    whole = population(trial.task)
    sample, _ = trial.sampling.draw(whole, np.random.default_rng(1))
    X = np.column_stack([np.ones(len(whole.y)), whole.X])
    residuals = whole.y - X @ np.linalg.lstsq(X[sample], whole.y[sample])[0]
    assert len(residuals) == len(_tables.read(_tables.BUDGETS))
    outcome = trial.outcome(np.random.default_rng(1))
    assert outcome.risk == pytest.approx(np.sqrt(np.mean(np.delete(residuals, sample) ** 2)))
    assert list(outcome.intervals) == ["audit", "Wald"]
