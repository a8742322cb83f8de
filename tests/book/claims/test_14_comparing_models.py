import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

import foldwise as fw
from foldwise import montecarlo as mc
from tests.simulation import agrees, exceeds


def test_the_published_example_is_reproduced(chapter):
    assert (chapter.curved.mean(), chapter.straight.mean()) == pytest.approx((0.94, 0.93))
    statistics = [chapter.corrected_t, chapter.naive_t]
    assert np.round(statistics, 3).tolist() == [0.750, 2.611]
    assert chapter.stats.t.sf(statistics, 99).round(3).tolist() == [0.227, 0.005]
    assert (round(chapter.any_lead, 3), round(chapter.posterior.p_rope, 3)) == (0.773, 0.432)
    ends = [chapter.interval.low, chapter.interval.high]
    assert np.round(ends, 6).tolist() == [-0.016445, 0.036445]


def test_the_posterior_restates_the_two_sided_test(chapter):
    test = fw.compare.corrected_t(chapter.curved, chapter.straight, **chapter.sizes)
    assert test.statistic == pytest.approx(chapter.corrected_t)
    assert chapter.any_lead == pytest.approx(1 - test.pvalue / 2)
    assert chapter.belief.interval(0.95) == pytest.approx(
        (chapter.interval.low, chapter.interval.high)
    )


def test_the_chapters_test_is_the_packages(chapter):
    tens = chapter.pairs["1-NN"][0]
    tests = [fw.compare.corrected_t(line, 0 * line, **chapter.sizes) for line in tens]
    assert chapter.rejects(tens, 1 / 9).tolist() == [test.pvalue < 0.05 for test in tests]


def test_the_true_differences_are_as_stated(chapter):
    for tens, _ in chapter.pairs.values():
        assert agrees(mc.mean(tens.mean(axis=1)), 0)
    for g, (tens, _) in chapter.unequal.items():
        assert agrees(mc.mean(tens.mean(axis=1)), -g * chapter.factor)


def test_repetition_ruins_only_the_naive_test(chapter):
    sizes = [found.value for found in chapter.naive.values()]
    assert sizes == sorted(sizes)
    assert agrees(chapter.naive[1], 0.05)
    assert agrees(chapter.naive[50], 0.8)
    assert agrees(chapter.corrected[50], 0.05)


def test_unstable_pairs_raise_false_alarms(chapter):
    # The excess is a few points, so it takes more data sets than the chapter's to be sure.
    neighbour = chapter.rejection_rates(*chapter.study(KNeighborsRegressor(1), 2000))
    assert exceeds(neighbour["Corrected t, 10×10"], 0.05)
    wide = fw.replicate(
        lambda rng: chapter.differences(LinearRegression(), *chapter.draw(rng, 30), rng, cv=10),
        2000,
        rng=chapter.SEED,
    )
    assert exceeds(mc.mean(chapter.rejects(wide.to_numpy(), 0)), 0.05)


def test_two_tests_always_keep_their_promise(chapter):
    worst = chapter.size.map(lambda found: found.value).max(axis=1)
    assert worst["Corrected t, 1×10"] < 0.05
    for found in chapter.size.loc["Stability-adjusted"]:
        assert found.value <= 0.05 or not exceeds(found, 0.05)
    assert (worst.drop(["Corrected t, 1×10", "Stability-adjusted"]) > 0.05).all()


@pytest.mark.parametrize("learner", [LinearRegression(), KNeighborsRegressor(1)])
def test_the_quick_losses_are_scikit_learns(chapter, learner):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(53, 3)), rng.normal(size=53)
    tests = [np.arange(k, 53, 10) for k in range(10)]
    for training in chapter.whole_and_thinned(53, rng):
        assert not any(marks[test].any() for marks, test in zip(training, tests, strict=True))
        folds = list(zip(map(np.flatnonzero, training), tests, strict=True))
        expected = (y - cross_val_predict(learner, X, y, cv=folds)) ** 2
        assert chapter.held_out(learner, X, y, training) == pytest.approx(expected)


def test_without_a_signal_the_tests_err_in_opposite_directions(chapter):
    size = chapter.size["No signal"]
    assert size["Corrected t, 10×10"].value < 0.01
    assert exceeds(size["5×2cv F"], 0.1)


def test_the_adjusted_test_is_as_powerful_as_the_corrected_one_on_ten_runs(chapter):
    power = chapter.power
    adjusted = power.loc["Stability-adjusted", 0.5]
    assert abs(adjusted.value - power.loc["Corrected t, 10×10", 0.5].value) < 0.1
    assert exceeds(adjusted, power.loc["Corrected t, 1×10", 0.5])
    assert exceeds(power.loc["Corrected t, 10×10", 0.75], power.loc["5×2cv F", 0.75])
    assert exceeds(power.loc["Corrected t, 10×10", 0.5], power.loc["Corrected t, 1×10", 0.5])
    assert exceeds(0.7, power.loc["Corrected t, 10×10", 0.5])
    assert power.loc["Corrected t, 10×10", 1.0].value > 0.95


def test_significant_differences_are_exaggerated(chapter):
    assert exceeds(chapter.reported, 0.25 * chapter.factor)


def test_the_score_does_not_rank_the_fitted_models(chapter):
    assert agrees(mc.correlation(chapter.with_signal.cv, chapter.with_signal.fitted), 0)
    assert exceeds(-0.8, mc.correlation(chapter.no_signal.cv, chapter.no_signal.fitted))


def test_diebold_mariano_helps_but_fails_under_strong_memory(chapter):
    none, strong = chapter.forecasts.loc[0.0], chapter.forecasts.loc[0.9]
    assert agrees(none["Size, naive t"], 0.05)
    assert agrees(none["Size, DM"], 0.05)
    assert exceeds(none["Power, DM"], none["Size, DM"])
    assert exceeds(strong["Size, naive t"], strong["Size, DM"])
    assert exceeds(strong["Size, DM"], 0.1)
    assert strong["Power, DM"].value < 1.5 * strong["Size, DM"].value


def test_two_folds_and_ten_can_have_estimands_of_opposite_sign():
    def difference(n_train):
        mean = fw.theory.least_squares_risk(n_train, p=0, noise=1.5**0.5)
        return fw.theory.least_squares_risk(n_train, p=20) - mean

    assert difference(50) > 0 > difference(90)


@pytest.mark.parametrize("h", [1, 3, 8])
def test_the_diebold_mariano_formula_is_the_packages(h):
    n = 40
    d = np.random.default_rng(14).normal(0.3, size=n)
    lags = max(np.ceil(n ** (1 / 3)), h - 1)
    apart = np.abs(np.subtract.outer(range(n), range(n)))
    weights = np.clip(1 - apart / (lags + 1), 0, None)
    se = np.sqrt((d - d.mean()) @ weights @ (d - d.mean())) / n
    assert (apart >= h).sum() == (n - h) * (n - h + 1)
    statistic = np.sqrt((n - h) * (n - h + 1)) / n * d.mean() / se
    found = fw.compare.diebold_mariano(d, np.zeros(n), horizon=h)
    assert found.statistic == pytest.approx(statistic)
    assert found.pvalue == pytest.approx(2 * stats.t.sf(abs(statistic), n - 1))
