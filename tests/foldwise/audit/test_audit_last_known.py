"""For the future, the default baseline is the better of a constant and the last known value."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.svm import LinearSVC

import foldwise as fw


def walks(seed=0, shops=4, days=20):
    """Each shop's sales wander about a level of its own, far from those of the others."""
    rng = np.random.default_rng(seed)
    shop, day = np.mgrid[:shops, :days]
    y = 50 * shop + 3 * day + rng.normal(size=shop.shape).cumsum(axis=1)
    return pd.DataFrame({"shop": shop.ravel(), "day": day.ravel(), "y": y.ravel(), "x": 0})


def forecast(frame, model=None, **changes):
    options = {"target": "y", "features": ["x"], "predict": "future", "rng": 0}
    options |= {"group": "shop", "time": "day", "horizon": 2}
    return fw.audit(model or DummyRegressor(), frame, **options | changes)


def by_hand(frame, report, gap=0, summary=lambda rows: rows.y.mean()):
    """The tested rows' targets, and the summary of each one's shop on its last known day."""
    tested = frame.loc[report.run.losses.row]
    starts = tested.day.groupby(report.run.losses.fold.to_numpy()).transform("min")
    guesses = []
    for shop, start in zip(tested.shop, starts, strict=True):
        known = frame[frame.day < start - gap]
        own = known[known.shop == shop]
        guesses.append(summary(own[own.day == own.day.max()] if len(own) else known))
    return tested.y, guesses


@settings(max_examples=8)
@given(seed=st.integers(0, 1000), gap=st.integers(0, 3), grouped=st.booleans())
def test_it_is_what_was_known_before_the_gap(seed, gap, grouped):
    """Some days are missing, some have two rows, and one shop opens in the last period."""
    frame = pd.concat([walks(seed), walks(seed + 1)]).sample(frac=0.6, random_state=seed)
    newcomer = pd.DataFrame({"shop": [9], "day": [19], "y": [100.0], "x": [0]})
    frame = pd.concat([frame, newcomer], ignore_index=True)
    if not grouped:
        frame = frame.assign(y=frame.y + 100 * frame.day, shop=0)
    report = forecast(frame, gap=gap, group="shop" if grouped else None)
    expected = metrics.root_mean_squared_error(*by_hand(frame, report, gap))
    assert report.baseline == pytest.approx(expected)
    assert report.gain.estimate == pytest.approx(expected - report.estimate)
    whose = "each group’s" if grouped else "the"
    assert f"The baseline, repeating {whose} mean at the last known time," in report.sentence


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({"loss": "absolute"}, metrics.mean_absolute_error),
        ({"metric": "mse"}, metrics.mean_squared_error),
        ({"metric": metrics.median_absolute_error}, metrics.median_absolute_error),
        ({"loss": lambda y, p: abs(y - p)}, metrics.mean_absolute_error),
    ],
)
def test_it_serves_any_score_of_a_quantity(options, score):
    report = forecast(walks(), **options)
    assert report.baseline == pytest.approx(score(*by_hand(walks(), report)))
    assert "repeating each group’s last known value" in report.sentence


def test_rows_at_the_last_time_count_by_their_weights():
    frame = pd.concat([walks(0).assign(w=1), walks(1).assign(w=3)], ignore_index=True)
    report = forecast(frame, sample_weight="w")
    y, guesses = by_hand(frame, report, summary=lambda rows: np.average(rows.y, weights=rows.w))
    expected = metrics.root_mean_squared_error(y, guesses, sample_weight=frame.w[y.index])
    assert report.baseline == pytest.approx(expected)


STATES = walks(shops=12).assign(y=lambda rows: np.where(rows.day > 2 * rows.shop, "on", "off"))


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({}, metrics.zero_one_loss),
        ({"loss": "brier"}, metrics.zero_one_loss),
        ({"loss": lambda y, p: y != p}, metrics.zero_one_loss),
        ({"metric": "balanced_accuracy"}, metrics.balanced_accuracy_score),
    ],
)
def test_a_class_that_persists_is_repeated(options, score):
    report = forecast(STATES, DummyClassifier(), **options)
    last = by_hand(STATES, report, summary=lambda rows: rows.y.item())
    assert report.baseline == pytest.approx(score(*last))
    assert "repeating each group’s last known class" in report.sentence


def test_a_repeated_class_ranks_rows_better_than_a_constant():
    assert forecast(STATES, DummyClassifier(), metric="auc").baseline > 0.85


def test_one_change_of_class_gives_it_an_infinite_log_loss():
    frame = walks(shops=40).assign(y=lambda rows: rows.shop % 2)
    frame.loc[19, "y"] = 1
    assert "the classes’ shares" in forecast(frame, DummyClassifier(), loss="log").sentence


def test_a_metric_that_refuses_a_last_value_of_zero_keeps_the_constant():
    frame = walks().assign(y=lambda rows: rows.shop * rows.day)
    assert "best constant" in forecast(frame, metric=metrics.mean_poisson_deviance).sentence


def test_the_constant_stays_where_it_is_better_or_the_caller_chose_a_baseline():
    noise = walks().assign(y=np.random.default_rng(0).normal(size=80))
    assert "always predicting the mean" in forecast(noise).sentence
    assert forecast(walks(), baseline=DummyRegressor()).gain.estimate == 0
    assert "always predicting" in forecast(walks(), predict="future_new_groups").sentence


@pytest.mark.parametrize(
    ("first", "second"), [("squared", "absolute"), ("absolute", "squared")]
)
def test_another_metric_chooses_afresh(first, second):
    """A spike is repeated for two days, which costs most under a squared loss."""
    frame = walks()
    frame.loc[15, "y"] = 500
    saved = pickle.loads(pickle.dumps(forecast(frame, loss=first)))
    report = saved.with_metric(second)
    assert report.sentence == forecast(frame, loss=second).sentence
    assert ("last known" in report.sentence) == (second == "absolute")


@pytest.mark.parametrize("labels", [int, "shop {}".format])
def test_a_feature_that_tells_the_rows_of_each_time_apart_stands_for_the_groups(labels):
    frame = walks().assign(shop=lambda rows: rows.shop.map(labels))
    unnamed = forecast(frame, features=["x", "day", "shop"], group=None)
    assert unnamed.baseline == pytest.approx(forecast(frame).baseline)
    assert "repeating the last known value of each “shop”," in unnamed.sentence


def test_a_column_that_is_no_feature_stands_for_nothing():
    """It may have been made from the target, as a rank within the day is."""
    assert "“shop”" not in forecast(walks(), group=None).sentence


def validate(frame, model=None, **changes):
    """The audit of a finished model, which was fitted to other rows."""
    model = model or DummyRegressor().fit([[0]], [1000])
    return forecast(frame, model, unseen=True, horizon=None, **changes)


@settings(max_examples=8)
@given(seed=st.integers(0, 1000), grouped=st.booleans(), weighted=st.booleans())
def test_a_finished_model_meets_the_previous_value(seed, grouped, weighted):
    """Some days are missing, some have two rows or no weight, and one shop has one day."""
    frame = pd.concat([walks(seed), walks(seed + 1)]).sample(frac=0.6, random_state=seed)
    newcomer = pd.DataFrame({"shop": [9], "day": [19], "y": [100.0], "x": [0]})
    frame = pd.concat([frame, newcomer], ignore_index=True)
    frame["w"] = np.random.default_rng(seed).integers(3, size=len(frame)) if weighted else 1
    if not grouped:
        frame = frame.assign(y=frame.y + 100 * frame.day, shop=0)
    report = validate(
        frame, group="shop" if grouped else None, sample_weight="w" if weighted else None
    )

    counted = frame[frame.w > 0]
    totals = counted.assign(y=counted.y * counted.w).groupby(["shop", "day"]).sum()
    means = (totals.y / totals.w).groupby("shop")
    rows = counted.join(means.shift().rename("guess"), on=["shop", "day"]).dropna()
    expected = metrics.root_mean_squared_error(rows.y, rows.guess, sample_weight=rows.w)
    assert report.baseline == pytest.approx(expected)
    of_model = np.sqrt(np.average((rows.y - 1000) ** 2, weights=rows.w))
    assert report.gain.estimate == pytest.approx(expected - of_model)
    assert "mean at the previous time," in report.sentence


def test_a_finished_model_that_only_repeats_yesterday_has_no_gain():
    """The shops open on different days."""
    frame = walks(days=60).assign(x=lambda rows: rows.groupby("shop").y.shift())
    frame = frame[frame.day > 10 * frame.shop]
    identity = LinearRegression().fit(pd.DataFrame({"x": [0, 1]}), [0, 1])
    report = validate(frame, identity)
    assert "repeating each group’s previous value" in report.sentence
    assert f"on the {len(frame) - 4} rows that have a previous value" in report.sentence
    assert report.gain.estimate == pytest.approx(0, abs=1e-9)


def test_groups_that_appear_once_leave_a_finished_model_the_constant_to_beat():
    frame = walks(shops=10, days=2).assign(shop=range(20), x=lambda rows: rows.y + 1)
    identity = LinearRegression().fit(pd.DataFrame({"x": [0, 1]}), [0, 1])
    assert validate(frame, identity).baseline == pytest.approx(frame.y.std(ddof=0))


@pytest.mark.parametrize("days", [3, 5])
def test_a_finished_models_gain_is_covered_with_few_times(days):
    identity = LinearRegression().fit(pd.DataFrame({"x": [0, 1]}), [0, 1])
    # The model's squared error is 0.09, and the previous value's is 2 × 1.09.
    truth = np.sqrt(2.18) - 0.3

    def covers(rng):
        x = rng.normal(0, 5, (40, 1)) + rng.normal(size=(40, days))
        frame = walks(shops=40, days=days).assign(x=x.ravel(), y=rng.normal(x, 0.3).ravel())
        return {"covers": validate(frame, identity).gain.covers(truth)}

    assert fw.replicate(covers, 20, rng=0).covers.mean() >= 0.9


@pytest.mark.parametrize(
    ("model", "metric"),
    [(LogisticRegression(), "auc"), (LinearSVC(), "auc"), (LogisticRegression(), "f1_macro")],
)
def test_a_finished_classifier_that_repeats_the_previous_class_gains_nothing(model, metric):
    frame = STATES.assign(x=STATES.y.eq("on").groupby(STATES.shop).shift()).dropna()
    frame["x"] = frame.x.astype(float)
    report = validate(frame, model.fit(frame[["x"]], frame.y), metric=metric)
    assert "previous class" in report.sentence
    assert report.gain.estimate == pytest.approx(0)


def test_the_first_time_has_no_gain_and_a_lone_later_one_no_limits_to_it():
    report = validate(walks(shops=8, days=2))
    parts = report.by("day")
    assert parts.loc[0, ["baseline", "gain", "gain_low", "gain_high"]].isna().all()
    assert parts.gain[1] == pytest.approx(report.gain.estimate)
    assert (report.gain.low, report.gain.high) == (-np.inf, np.inf)
    assert "nan" not in str(report)


def test_another_metric_of_a_finished_model_is_as_a_fresh_audit():
    report = validate(walks())
    assert (
        report.with_metric("absolute").sentence == validate(walks(), loss="absolute").sentence
    )


def test_a_finished_classifier_meets_the_previous_class():
    finished = DummyClassifier().fit([[0], [0]], ["off", "on"])
    shops_that_change = (STATES.groupby("shop").y.nunique() == 2).sum()
    assert validate(STATES, finished).baseline == shops_that_change / (STATES.day > 0).sum()


def test_a_finished_model_keeps_the_constant_where_the_past_is_no_help():
    noise = walks().assign(y=np.random.default_rng(0).normal(size=80))
    assert "always predicting the mean of these rows" in validate(noise).sentence
    assert "always predicting" in validate(walks(), predict="future_new_groups").sentence


def test_a_finished_model_that_fails_on_first_visits_is_worse_than_the_constant():
    frame = walks(shops=30, days=3).assign(x=lambda rows: rows.y + 5000 * (rows.day == 0))
    identity = LinearRegression().fit(pd.DataFrame({"x": [0, 1]}), [0, 1])
    report = validate(frame, identity)
    assert report.gain.estimate == pytest.approx(frame.y.std(ddof=0) - 5000 / np.sqrt(3))
