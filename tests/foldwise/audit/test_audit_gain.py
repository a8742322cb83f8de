"""The baseline of an audit, and the model's gain over it."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import (
    Lasso,
    LinearRegression,
    LogisticRegression,
    Ridge,
    RidgeClassifier,
)
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    LeaveOneGroupOut,
    cross_val_predict,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVC

import foldwise as fw
from tests.foldwise.audit.audit_data import (
    QUESTIONS,
    ROWS,
    ZERO,
    audit,
    kinds,
    predictable,
    spy,
    visits,
    watched,
)

# Ten folds of ten groups leave one out at a time, so the splits are known.
TEN = visits(patients=10).assign(high=lambda rows: rows.pressure > rows.pressure.quantile(0.7))


def from_the_others(column, summary):
    """For each row, a summary of the other patients' values."""
    return [summary(TEN[column][TEN.patient != patient]) for patient in TEN.patient]


@pytest.mark.parametrize(
    ("loss", "summary", "score", "words"),
    [
        ("squared", np.mean, metrics.root_mean_squared_error, "the mean"),
        ("absolute", np.median, metrics.mean_absolute_error, "the median"),
        ("zero_one", lambda y: y.mode()[0], metrics.zero_one_loss, "the commonest class"),
        ("log", np.mean, metrics.log_loss, "the classes’ shares"),
        ("brier", np.mean, metrics.brier_score_loss, "the classes’ shares"),
    ],
)
def test_the_default_is_the_best_constant_for_the_loss(loss, summary, score, words):
    numbers = loss in ("squared", "absolute")
    model, target = (
        (Ridge(), "pressure") if numbers else (DummyClassifier(strategy="uniform"), "high")
    )
    report = audit(TEN, model, target=target, loss=loss)
    assert report.baseline == pytest.approx(
        score(TEN[target], from_the_others(target, summary))
    )
    assert report.gain.estimate == pytest.approx(report.baseline - report.estimate)
    assert f"The baseline, always predicting {words}, scores" in report.sentence


@pytest.mark.parametrize("sign", [1, -1])
def test_the_mean_gains_nothing_under_a_pinball_metric(sign):
    def pinball(y, prediction):
        return sign * metrics.mean_pinball_loss(y, prediction, alpha=0.9)

    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=2000), "y": rng.normal(size=2000)})
    question = {"target": "y", "features": ["x"], "predict": "same_population"}
    report = fw.audit(LinearRegression(), frame, **question, metric=pinball, rng=0)
    # A standard normal's least pinball loss is its density at that quantile.
    assert sign * report.baseline == pytest.approx(
        stats.norm.pdf(stats.norm.ppf(0.9)), abs=0.015
    )
    assert report.gain.high < 0


def test_the_best_constant_for_a_pinball_loss_is_its_quantile():
    def pinball(y, prediction):
        return np.maximum(0.9 * (y - prediction), 0.1 * (prediction - y))

    best = from_the_others("pressure", lambda y: np.quantile(y, 0.9, method="inverted_cdf"))
    expected = metrics.mean_pinball_loss(TEN.pressure, best, alpha=0.9)
    assert audit(TEN, loss=pinball).baseline == pytest.approx(expected)


def test_the_best_constant_for_unequal_costs_may_be_the_rarer_class():
    def cost(y, prediction):
        return (y != prediction) * np.where(y, 20, 1)

    report = audit(TEN, DummyClassifier(), target="high", loss=cost)
    assert report.baseline == pytest.approx(np.mean(~TEN.high))
    assert report.estimate == pytest.approx(20 * np.mean(TEN.high))


def test_the_baselines_own_splitter_has_no_effect_on_the_model():
    tuned, rival = (
        GridSearchCV(Ridge(), {"alpha": [1, 100, 1e4]}, cv=cv, scoring="neg_mean_squared_error")
        for cv in (3, GroupKFold(2))
    )
    plain, rivalled = (audit(model=tuned, baseline=b) for b in (Ridge(), rival))
    assert (rivalled.estimate, rivalled.naive) == (plain.estimate, plain.naive)


def test_a_baseline_of_ones_own_is_fitted_to_the_features():
    rival, X = Lasso(5, tol=1e-10), TEN[["dose", "cost"]]
    held_out = cross_val_predict(
        rival, X, TEN.pressure, cv=LeaveOneGroupOut(), groups=TEN.patient
    )
    report = audit(TEN, baseline=rival)
    assert report.baseline == pytest.approx(
        metrics.root_mean_squared_error(TEN.pressure, held_out)
    )
    assert "The baseline, Lasso, scores" in report.sentence


@pytest.mark.parametrize("predict", QUESTIONS)
def test_the_baseline_meets_the_models_own_splits_whole_and_thinned(predict):
    frame, rivals = visits(times=5), []
    seen = watched(frame, predict=predict, baseline=spy(frame, rivals))
    ours, theirs = (
        [(list(train.index), list(test.index)) for train, test in pairs]
        for pairs in (seen.matching + seen.thinned, rivals)
    )
    assert ours == theirs
    assert seen.report.gain.estimate == 0
    assert "no_gain" in kinds(seen.report)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("predict", ["same_population", "new_groups"])
@pytest.mark.parametrize("baseline", [None, DummyClassifier(strategy="most_frequent")])
def test_among_tied_classes_the_commonest_is_no_worse_than_a_guess(classes, predict, baseline):
    frame = visits(patients=12, times=5)
    frame["kind"] = pd.factorize(frame.patient)[0] % classes
    options = {"target": "kind", "predict": predict, "baseline": baseline}
    report = audit(frame, GaussianNB(), **options)
    assert report.baseline == pytest.approx(1 - 1 / classes)
    again = audit(frame, GaussianNB(), loss="brier", **options).with_metric("zero_one")
    assert again.baseline == pytest.approx(1 - 1 / classes)


def test_among_many_tied_classes_noise_is_seldom_called_worse_than_the_commonest():
    question = {"target": "y", "features": ["x"], "predict": "same_population"}
    worse = []
    for rng in np.random.default_rng(0).spawn(30):
        frame = pd.DataFrame({"x": rng.normal(size=200), "y": rng.integers(25, size=200)})
        guesser = DummyClassifier(strategy="uniform")
        worse.append(fw.audit(guesser, frame, rng=rng, **question).gain.high < 0)
    assert sum(worse) <= 1


def test_the_commonest_class_of_a_forecast_knows_only_the_past():
    frame = visits(patients=4, times=20)
    frame["late"] = frame.visit.rank(method="dense") > 10
    question = {"predict": "future", "time": "visit", "baseline": DummyClassifier()}
    assert audit(frame, GaussianNB(), target="late", **question).baseline == 1


def test_the_gain_over_an_unstable_baseline_covers():
    """Least squares on 36 rows is far worse than on 40, and its losses are dependent."""
    world = fw.scenarios.GaussianLinear(n=40, p=22)
    question = {"target": "y", "features": range(22), "predict": "same_population"}
    ridge, line = Ridge(20), LinearRegression()
    covered = []
    for rng in np.random.default_rng(0).spawn(60):
        data = world.draw(rng)
        frame = pd.DataFrame(data.X).assign(y=data.y)
        report = fw.audit(ridge, frame, baseline=line, rng=rng, **question)
        ours, theirs = (world.risk(m.fit(data.X, data.y)) ** 0.5 for m in (ridge, line))
        covered.append(report.gain.covers(theirs - ours))
    assert np.mean(covered) >= 0.85


def test_a_model_that_is_its_own_baseline_has_no_gain_from_more_rows():
    frame = visits(patients=30)
    report = audit(frame, KNeighborsRegressor(1), baseline=KNeighborsRegressor(1), **ROWS)
    assert (report.gain.low, report.gain.high) == pytest.approx((0, 0))


def test_the_gains_interval_is_the_paired_t():
    # The two losses rise and fall together, so an unpaired interval would be far wider.
    frame = visits(patients=24, times=5)
    rival = DummyRegressor(strategy="constant", constant=frame.pressure.median() - 3)
    model = DummyRegressor(strategy="constant", constant=frame.pressure.median())
    report = audit(frame, model, baseline=rival, loss="absolute", level=0.9)
    means = [
        (frame.pressure - m.constant).abs().groupby(frame.patient).mean()
        for m in (rival, model)
    ]
    low, high = stats.ttest_rel(*means).confidence_interval(0.9)
    assert (report.gain.low, report.gain.high) == pytest.approx((low, high))


def test_a_gain_in_rmse_has_the_delta_methods_standard_error():
    frame = visits(patients=8).assign(pressure=lambda rows: rows.pressure - 120)
    rival = DummyRegressor(strategy="constant", constant=-5)
    squares = np.array([(frame.pressure + 5) ** 2, frame.pressure**2])
    gradient = [1, -1] / (2 * np.sqrt(squares.mean(axis=1)))
    se = np.sqrt(gradient @ np.cov(squares) @ gradient / len(frame))
    assert audit(frame, ZERO, baseline=rival, **ROWS).gain.se == pytest.approx(se)


def test_two_classifiers_that_never_disagreed_may_still_differ():
    gain = audit(TEN, DummyClassifier(), target="high").gain
    assert gain.low < gain.estimate == 0 < gain.high


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("signal", [False, True])
def test_a_low_error_rate_on_a_rare_class_is_no_gain_unless_there_is_a_signal(signal, seed):
    X = np.random.default_rng(seed).normal(size=(500, 3))
    frame = pd.DataFrame(X, columns=list("abc")).assign(y=np.arange(500) < 30)
    frame["a"] += 5 * signal * frame.y
    options = {"target": "y", "features": list("abc"), "predict": "same_population"}
    report = fw.audit(LogisticRegression(), frame, **options, rng=seed)
    assert report.baseline == pytest.approx(0.06)
    assert kinds(report) == ([] if signal else ["no_gain"])
    assert "scores 6.0%" in report.sentence
    assert "percentage points" in report.sentence


def test_a_gain_that_may_be_chance_is_warned_of():
    # Predicting 1 and not 0 gains 1 on 51 rows, and loses 1 on the other 49.
    frame = (
        visits(patients=10, times=10)
        .assign(pressure=np.arange(100) < 51)
        .astype({"pressure": int})
    )
    one = DummyRegressor(strategy="constant", constant=1)
    report = audit(frame, one, baseline=ZERO, loss="absolute", **ROWS)
    assert report.gain.estimate == pytest.approx(0.02)
    assert report.warnings[0].startswith("The model may be no better than the baseline")


def test_the_gain_is_in_the_unit_of_the_target():
    small, large = (audit(TEN.assign(pressure=TEN.pressure * unit)).gain for unit in (0.001, 1))
    assert (large.low, large.high) == pytest.approx((1000 * small.low, 1000 * small.high))


def test_a_model_that_loses_is_called_worse():
    report = audit(predictable(), DummyRegressor(), baseline=Ridge())
    assert report.gain.high < 0
    assert report.warnings[0].startswith("The model is worse than the baseline, Ridge.")


@pytest.mark.parametrize(
    ("baseline", "error", "message"),
    [(SVC(), ValueError, "SVC has no predict_proba"), (SVC, TypeError, "an instance")],
)
def test_a_baseline_that_cannot_be_scored_is_refused(baseline, error, message):
    with pytest.raises(error, match=message):
        audit(TEN, DummyClassifier(), target="high", loss="log", baseline=baseline)


def test_a_baseline_that_is_no_estimator_is_named():
    with pytest.raises(TypeError, match="baseline must be a scikit-learn estimator"):
        audit(baseline=0.5)
    with pytest.raises(ValueError, match="baseline names 'mean', but the table has no such"):
        audit(baseline="mean")


def test_rounding_in_a_perfect_fit_is_not_optimism():
    frame = visits().assign(pressure=lambda rows: 3.1 * rows.dose + rows.cost / 7)
    report = audit(frame, LinearRegression())
    assert report.estimate < 1e-9
    assert report.optimism == 0


def test_a_negative_gain_can_be_printed_to_a_file_on_windows():
    report = audit(model=ZERO)
    assert "gain is −" in report.sentence
    assert b"gain is -" in b" ".join(str(report).encode("cp1252").split())


def test_a_baseline_with_only_margins_has_their_auc():
    options = {"frame": TEN, "target": "high", "metric": "auc"}
    report = audit(model=GaussianNB(), baseline=RidgeClassifier(), **options)
    assert report.baseline == pytest.approx(audit(model=RidgeClassifier(), **options).estimate)
    assert report.estimate == pytest.approx(audit(model=GaussianNB(), **options).estimate)


@pytest.mark.parametrize(
    ("metric", "baseline", "message"),
    [
        ("auc", Ridge(), "baseline's AUC .* Ridge is a regressor"),
        ("f1", SVC(), "baseline's F1 .* SVC has no predict_proba. Pass loss='zero_one'"),
        ("r2", SVC(), "SVC has no predict_proba. Wrap it in CalibratedClassifierCV"),
    ],
)
def test_a_baseline_that_lacks_what_a_metric_needs_is_named(metric, baseline, message):
    with pytest.raises(ValueError, match=message):
        audit(TEN, GaussianNB(), target="high", metric=metric, baseline=baseline)


@pytest.mark.parametrize("weighted", [False, True])
def test_a_large_table_tries_few_constants_on_every_row_and_finds_the_quantile(weighted):
    sizes = []

    def pinball(y, prediction):
        sizes.append(len(y))
        return np.maximum(0.9 * (y - prediction), 0.1 * (prediction - y))

    y = np.random.default_rng(0).uniform(size=10_000)
    frame = pd.DataFrame({"dose": 0, "cost": 0, "pressure": y, "w": y if weighted else 1})
    report = audit(frame, ZERO, **ROWS, loss=pinball, sample_weight="w")
    # Weighted by itself, a uniform target has the distribution function y².
    best = 0.9**0.5 if weighted else 0.9
    assert sizes.count(9000) <= 6 * report.run.fold_scores.size
    expected = np.average(pinball(y, best), weights=frame.w)
    assert report.baseline == pytest.approx(expected, rel=0.005)


@pytest.mark.parametrize("columns", [52, 59, 66])
def test_the_gain_over_least_squares_on_a_wide_table_is_covered(columns):
    slopes = np.full(columns, columns**-0.5)
    covered = []
    for rng in np.random.default_rng(0).spawn(10):
        X = pd.DataFrame(rng.normal(size=(60, columns))).add_prefix("x")
        y = X @ slopes + rng.normal(size=60)
        model, baseline = Ridge(columns).fit(X, y), LinearRegression().fit(X, y)
        own, rivals = (
            np.sqrt(1 + np.sum((fit.coef_ - slopes) ** 2) + fit.intercept_**2)
            for fit in (model, baseline)
        )
        question = {"target": "y", "features": list(X), "predict": "same_population"}
        report = fw.audit(model, X.assign(y=y), **question, baseline=baseline, rng=rng)
        covered.append(report.gain.covers(rivals - own))
    assert sum(covered) >= 9
