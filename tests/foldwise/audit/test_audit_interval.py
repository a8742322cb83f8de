"""An audit's interval for rows and groups by hand, with its learning curve."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, Ridge

import foldwise as fw
from tests.foldwise.audit.audit_data import (
    PLACES,
    ROWS,
    ZERO,
    Curve,
    audit,
    spy,
    visits,
    watched,
)

CENTRED = visits(patients=20, times=10).assign(pressure=lambda rows: rows.pressure - 125)


def ends(report):
    return np.array([report.interval.low, report.estimate, report.interval.high])


def on_the_log_scale(mean, se, df, level=0.95):
    return mean * np.exp(stats.t.ppf((1 + level) / 2, df) * se / mean * np.array([-1, 0, 1]))


def degrees_of_freedom(scores):
    """n − 1, or fewer for heavy tails."""
    n, kurtosis = len(scores), stats.kurtosis(scores, fisher=False)
    return min(n - 1, 2 * n / (kurtosis - 1))


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_a_stable_model_on_rows_gets_t_on_the_log_scale_and_counts_each_row_once(level):
    losses = CENTRED.pressure**2
    expected = on_the_log_scale(losses.mean(), losses.sem(), degrees_of_freedom(losses), level)
    assert ends(audit(CENTRED, ZERO, **ROWS, level=level)) == pytest.approx(np.sqrt(expected))


def test_unequal_groups_get_the_jackknifes_standard_error():
    frame = CENTRED.sample(frac=0.6, random_state=0)
    losses = frame.pressure.abs()
    without = np.array([losses[frame.patient != each].mean() for each in set(frame.patient)])
    assert len(without) == 20
    expected = np.sqrt(19 / 20 * np.sum((without - losses.mean()) ** 2))
    assert audit(frame, ZERO, loss="absolute").interval.se == pytest.approx(expected)


def test_five_positions_of_the_grid_count_as_one_run_and_the_new_region_as_two_folds():
    report = audit(CENTRED, ZERO, loss="absolute", **PLACES, buffer=0)
    losses, mean = report.run.losses, CENTRED.pressure.abs().mean()
    # A fold's distance from the mean counts in proportion to its size; the average is 20 rows.
    scores = (losses.loss - mean).groupby([losses.repeat, losses.fold]).sum() / 20
    se = np.sqrt((1 / 10 + 1 / 9 + 1 / 2) * scores.var())
    assert ends(report) == pytest.approx(on_the_log_scale(mean, se, 9))


def test_an_error_rate_has_wilsons_interval():
    frame = CENTRED.assign(ill=np.arange(200) < 24)
    report = audit(frame, DummyClassifier(), target="ill", **ROWS)
    # With Student's quantile, and the 199 trials that the sample variance implies.
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, 199))
    low, high = sm.stats.proportion_confint(0.12 * 199, 199, alpha, method="wilson")
    assert ends(report) == pytest.approx([low, 0.12, high])


@pytest.mark.parametrize("patients", [10, 30])
def test_a_real_learners_interval_by_hand(patients):
    frame, features = visits(patients=patients), ["dose", "cost"]

    def losses_by_patient(pairs):
        losses = []
        for train, test in pairs:
            model = Ridge().fit(train[features], train.pressure)
            losses.append((test.pressure - model.predict(test[features])).abs())
        return pd.concat(losses).groupby(frame.patient).mean()

    seen = watched(frame, Ridge(), loss="absolute")
    whole, thinned = losses_by_patient(seen.matching), losses_by_patient(seen.thinned)
    measured = (1 - whole.corr(thinned)) / (1 - np.sqrt(0.9))
    assert 0 < measured < 1
    instability = measured if patients >= 20 else 1
    se = whole.sem() * np.sqrt(1 + instability)
    expected = on_the_log_scale(whole.mean(), se, degrees_of_freedom(whole))
    expected[0] /= max(1, thinned.mean() / whole.mean()) ** 0.9
    assert ends(seen.report)[:2] == pytest.approx(expected[:2])
    assert seen.report.interval.se == pytest.approx(se)


def test_the_instability_of_least_squares_is_about_twice_its_columns_per_spare_row():
    def instability(rng):
        data = fw.scenarios.GaussianLinear(n=400, p=40).draw(rng)
        frame = pd.DataFrame(data.X).add_prefix("x")
        options = {"target": "y", "features": list(frame), "rng": rng} | ROWS
        report = fw.audit(LinearRegression(), frame.assign(y=data.y), **options)
        by_row = report.run.losses.groupby("row").loss.mean()
        return (2 * report.estimate * report.interval.se / by_row.sem()) ** 2 - 1

    # The folds train on 360 rows. The formula is of the first order in the share dropped.
    measured = fw.replicate(instability, 30, rng=0).value.mean()
    assert measured == pytest.approx(2 * 40 / (360 - 40), rel=0.2)


@pytest.mark.parametrize("predict", ["same_population", "new_groups"])
def test_a_large_table_gets_five_folds(predict):
    frame, seen = visits(patients=1000, times=10), []
    report = audit(frame, spy(frame, seen), predict=predict)
    assert report.run.fold_scores.shape[1] == 5
    assert len(seen) == 15


def test_a_model_that_changes_with_every_fit_has_its_variance_doubled():
    class Guess(RegressorMixin, BaseEstimator):
        def __init__(self, random_state=None):
            self.random_state = random_state

        def fit(self, X, y):
            return self

        def predict(self, X):
            return np.random.default_rng(self.random_state).normal(0, 30, len(X))

    report = audit(CENTRED, Guess(), loss="absolute", **ROWS)
    by_row = report.run.losses.groupby("row").loss.mean()
    assert report.interval.se == pytest.approx(np.sqrt(2) * by_row.sem())


@pytest.mark.parametrize("predict", ["same_population", "new_groups", "future"])
def test_thinning_drops_rows_or_whole_groups_or_the_earliest_rows(predict):
    seen = watched(CENTRED, predict=predict)
    assert len(seen.thinned) == seen.report.run.fold_scores.shape[1]
    for (train, test), (fewer, same) in zip(seen.matching, seen.thinned, strict=False):
        dropped = train.drop(fewer.index)
        assert same.index.equals(test.index)
        assert len(dropped) / len(train) == pytest.approx(
            0.2 if predict == "future" else 0.1, abs=0.02
        )
        assert set(dropped.patient).isdisjoint(fewer.patient) == (predict == "new_groups")
        assert (dropped.visit.max() <= fewer.visit.min()) == (predict == "future")


def along(curve):
    return audit(CENTRED.assign(pressure=0.0), curve, loss="absolute", **ROWS)


@pytest.mark.parametrize("power", [-1, -3])
def test_the_interval_reaches_down_to_the_loss_with_all_the_rows(power):
    report = along(Curve(power))
    assert report.estimate == report.interval.high == pytest.approx(1.8**power)
    # It goes nine-tenths of the way, on the log scale, to the loss of a fit to all 200.
    assert report.interval.low == pytest.approx(1.8**power * (2 / 1.8) ** (0.9 * power))
    assert report.gain.high - report.gain.estimate == pytest.approx(report.interval.width)
    assert "still improving with more rows" in report.sentence


def test_a_loss_that_grows_with_the_rows_moves_neither_end():
    report = along(Curve(1))
    assert ends(report) == pytest.approx([1.8] * 3)
    assert "still improving" not in report.sentence


def test_a_steep_curve_is_followed_as_far_as_it_goes():
    report = along(Curve(-20))
    assert report.interval.low == pytest.approx(report.estimate * 0.9 ** (0.9 * 20))


def test_a_model_that_cannot_be_fitted_to_fewer_rows_gets_no_lower_limit():
    report = along(Curve(fewest=180))
    assert ends(report) == pytest.approx([0, 1 / 1.8, 1 / 1.8])
    assert "mean absolute error is at most 0.556" in report.sentence
