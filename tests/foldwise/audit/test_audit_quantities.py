"""Metrics of a quantity: those that are losses in disguise, long tails, and the future's R²."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression

import foldwise as fw
from foldwise._scoring.binding import MetricInputs
from foldwise._scoring.metrics import find_metric
from foldwise._scoring.totals import grows_with_rows

ROWS = {"target": "y", "features": ["x"], "predict": "same_population", "rng": 0}
FUTURE = {"target": "y", "features": ["x", "t"], "predict": "future", "time": "t", "rng": 0}


def sales(seed=0, n=200, tail=np.inf):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=n)
    noise = rng.uniform(size=n) if tail == np.inf else rng.pareto(tail, n)
    return pd.DataFrame({"x": x, "y": 5 + 3 * x + noise, "w": rng.uniform(0.5, 2, n)})


def audit(frame, question=ROWS, **options):
    return fw.audit(LinearRegression(), frame, **question, **options)


def ends(interval):
    return interval.low, interval.high


AS_LOSSES = [
    (metrics.root_mean_squared_error, "squared"),
    (metrics.mean_absolute_error, "absolute"),
    (metrics.mean_absolute_percentage_error, lambda y, p: abs(y - p) / y),
    (metrics.mean_squared_log_error, lambda y, p: (np.log1p(y) - np.log1p(p)) ** 2),
    (
        partial(metrics.mean_pinball_loss, alpha=0.9),
        lambda y, p: np.maximum(0.9 * (y - p), 0.1 * (p - y)),
    ),
]


@settings(max_examples=20, derandomize=True, deadline=None)
@given(
    pair=st.sampled_from(AS_LOSSES),
    seed=st.integers(0, 1000),
    tail=st.sampled_from([np.inf, 4, 2.5]),
    weights=st.sampled_from([None, "w"]),
)
def test_a_mean_of_losses_has_the_same_interval_as_a_metric(pair, seed, tail, weights):
    frame = sales(seed, n=80, tail=tail)
    metric, loss = pair
    as_metric = audit(frame, metric=metric, sample_weight=weights)
    as_loss = audit(frame, loss=loss, sample_weight=weights)
    assert as_metric.estimate == pytest.approx(as_loss.estimate)
    assert ends(as_metric.interval) == pytest.approx(ends(as_loss.interval))


def test_the_best_constant_is_the_same_whether_or_not_all_are_scored_at_once():
    def one_by_one(y, prediction, sample_weight=None):
        return np.average(abs(y - prediction) / y, weights=sample_weight)

    stock = metrics.mean_absolute_percentage_error
    found = [audit(sales(), metric=m, sample_weight="w").baseline for m in (stock, one_by_one)]
    assert found[0] == pytest.approx(found[1])


def own_rmse(y, prediction):
    return np.sqrt(np.mean((y - prediction) ** 2))


def own_mape(y, prediction):
    return np.mean(np.abs(y - prediction) / y)


def test_a_tail_with_no_variance_opens_ones_own_rmse_but_not_a_median():
    frame = sales(n=400, tail=1.5)
    assert audit(frame).interval.high == np.inf
    assert audit(frame, metric=own_rmse).interval.high == np.inf
    median = audit(frame, metric=lambda y, p: np.median(np.abs(y - p)))
    assert median.interval.high < np.inf
    assert "Rare errors" not in median.sentence


def test_targets_near_zero_give_a_percentage_error_a_tail_of_its_own():
    frame = sales(n=1000).assign(y=np.random.default_rng(1).uniform(size=1000) ** 2)
    assert audit(frame).interval.high < np.inf
    assert audit(frame, metric=own_mape).interval.high == np.inf


PERCENTAGE_ERRORS = [
    {"metric": "neg_mean_absolute_percentage_error"},
    {"metric": own_mape},
    {"metric": lambda y, p: np.sqrt(np.mean(((y - p) / (y + 1e-12)) ** 2))},
    {"loss": lambda y, p: abs(1 - p / y)},
]


@pytest.mark.parametrize("unit", [1e-3, 1, 1e6])
@pytest.mark.parametrize("figure", PERCENTAGE_ERRORS)
def test_a_percentage_of_a_target_that_reaches_zero_is_refused(figure, unit):
    frame = sales()
    counts = frame.assign(y=unit * frame.y.mask(frame.index < 3, 0))
    with pytest.raises(ValueError, match=r"divides by the target, which is zero in 3 row"):
        audit(counts, **figure)
    with pytest.raises(ValueError, match="divides by the target, which takes both signs"):
        audit(frame.assign(y=unit * (frame.y - 7)), **figure)


@pytest.mark.parametrize("guard", [1e-5, 1e-6, 1e-8])
def test_a_guard_against_dividing_by_zero_is_no_floor(guard):
    frame = sales()
    counts = frame.assign(y=frame.y.mask(frame.index < 3, 0))
    with pytest.raises(ValueError, match="divides by the target"):
        audit(counts, loss=lambda y, p: abs(y - p) / (abs(y) + guard))


def test_another_metric_of_a_finished_audit_is_refused_alike():
    report = audit(sales().eval("y = y - 7"))
    with pytest.raises(ValueError, match="takes both signs"):
        report.with_metric(metrics.mean_absolute_percentage_error)


@pytest.mark.parametrize(
    "loss",
    [
        lambda y, p: abs(y - p) / np.maximum(abs(y), 1),
        lambda y, p: abs(y - p) / (abs(y) + abs(p)),
    ],
)
def test_a_divisor_that_stays_away_from_zero_is_accepted(loss):
    frame = sales()
    report = audit(frame.assign(y=1000 * frame.y.mask(frame.index < 3, 0)), loss=loss)
    held = report.run.predictions
    assert report.estimate == pytest.approx(loss(held.y, held.prediction).mean())


def mape_without_zeros(y, p):
    return np.mean(abs(y - p)[y != 0] / y[y != 0])


def test_a_percentage_with_its_own_rule_for_zeros_is_accepted():
    counts = sales().assign(y=lambda frame: (frame.y - 5.5).clip(0).round())
    report = audit(counts, metric=mape_without_zeros)
    held = report.run.predictions
    assert report.estimate == pytest.approx(mape_without_zeros(held.y, held.prediction))
    report = audit(counts, loss=lambda y, p: abs(y - p) / np.where(y == 0, 1, y))
    assert report.estimate == pytest.approx(
        (abs(held.y - held.prediction) / held.y.replace(0, 1)).mean()
    )
    with pytest.raises(ValueError, match="takes both signs"):
        audit(sales().eval("y = y - 7"), metric=mape_without_zeros)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_every_remedy_that_the_refusal_offers_is_accepted(unit):
    frame = sales()
    counts = frame.assign(y=unit * frame.y.mask(frame.index < 3, 0))
    with pytest.raises(ValueError, match="divides by the target") as refusal:
        audit(counts, metric=own_mape)
    remedies = re.findall(r"(loss|metric)=(lambda .*?\))(?:, or|\.$)", str(refusal.value))
    assert len(remedies) == 2
    for name, code in remedies:
        assert 0 < audit(counts, **{name: eval(code)}).estimate < 0.5


TOTALS = [
    lambda y, p: abs(y - p).sum(),
    lambda y, p: -np.linalg.norm(y - p),
    metrics.make_scorer(lambda y, p: np.minimum(y, p).sum()),
]


@pytest.mark.parametrize("total", TOTALS)
def test_a_total_is_refused(total):
    with pytest.raises(ValueError, match="grows with the number of rows"):
        audit(sales(), metric=total)
    with pytest.raises(ValueError, match="grows with the number of rows"):
        audit(sales()).with_metric(total)


def test_a_classifiers_total_cost_is_refused_and_its_cost_per_row_is_a_mean_loss():
    def costs(y, p):
        return 5.0 * (y > p) + (y < p)

    frame = sales().eval("y = y > 7").astype({"y": int})
    ask = partial(fw.audit, LogisticRegression(), frame, **ROWS)
    total = metrics.make_scorer(lambda y, p: costs(y, p).sum(), greater_is_better=False)
    with pytest.raises(ValueError, match="grows with the number of rows"):
        ask(metric=total)
    mean = metrics.make_scorer(lambda y, p: costs(y, p).mean(), greater_is_better=False)
    report = ask(metric=mean, loss="zero_one")
    held = report.run.predictions
    assert report.estimate == pytest.approx(costs(held.y, held.prediction).mean())


@given(r2=st.floats(0, 0.3), rows=st.integers(20, 200))
@settings(max_examples=200)
def test_a_small_sample_term_does_not_pass_for_a_total(r2, rows):
    def adjusted_r2(y, p):
        return 1 - (1 - r2) * (len(y) - 1) / (len(y) - 6)

    y = np.arange(rows)
    inputs = MetricInputs(metric=find_metric(adjusted_r2), y=y, predictions=y, weights=None)
    assert not grows_with_rows(inputs)


def test_a_zero_of_no_weight_is_no_bar_to_a_percentage():
    frame = sales()
    frame.loc[0, ["y", "w"]] = 0
    report = audit(frame, metric=metrics.mean_absolute_percentage_error, sample_weight="w")
    assert report.estimate < 0.1


def test_a_tail_of_the_weights_is_not_blamed_on_the_errors():
    weights = 1 + np.random.default_rng(1).pareto(0.7, 400)
    sentence = audit(sales(n=400).assign(w=weights), sample_weight="w").sentence
    assert "A few rows have much larger weights" in sentence
    assert "long tail" not in sentence
    assert "long tail" in audit(sales(n=400, tail=1.5), sample_weight="w").sentence


def test_the_r2_of_incomes_is_covered():
    census = fw.datasets.census()
    everyone = census[["educ", "exper"]].assign(y=np.exp(census.lweekinc))
    question = ROWS | {"features": ["educ", "exper"]}
    covered = []
    for rng in np.random.default_rng(0).spawn(60):
        sample = everyone.sample(1000, random_state=rng)
        report = audit(sample, question, metric="r2")
        model = LinearRegression().fit(sample[["educ", "exper"]], sample.y)
        truth = model.score(everyone[["educ", "exper"]], everyone.y)
        covered.append(report.interval.covers(truth))
    assert np.mean(covered) >= 0.85
    assert "could put the R² below the interval" in audit(sales(), metric="r2").sentence


def test_the_largest_error_has_no_upper_limit():
    report = audit(sales(), metric=metrics.max_error)
    assert report.interval.high == np.inf
    assert "The largest error can only grow as more rows are met" in report.sentence
    assert report.interval.low > 0
    assert ends(report.gain) == (-np.inf, np.inf)


def test_fewer_rows_than_were_tested_may_have_a_smaller_largest_error():
    frame = trending(0, rows=2).assign(east=np.arange(200) % 20, north=np.arange(200) // 20)
    places = ROWS | {"predict": "new_places", "coords": ["east", "north"], "at": [[3.5, 4.5]]}
    for question in (FUTURE, places):
        report = audit(frame, question, metric=metrics.max_error)
        assert ends(report.interval) == (0, np.inf)


def trending(slope, times=range(100), rows=8):
    rng = np.random.default_rng(0)
    t = np.repeat(times, rows)
    x, noise = rng.standard_normal((2, len(t)))
    return pd.DataFrame({"t": t, "x": x, "y": slope * t + x + noise})


def correlation(y, prediction):
    return np.corrcoef(y, prediction)[0, 1] if np.ptp(prediction) else 0.0


@pytest.mark.parametrize("metric", [metrics.r2_score, correlation])
def test_a_trend_earns_nothing_that_the_time_ahead_will_lack(metric):
    past, ahead = trending(0.2), trending(0.2, range(100, 110), rows=2000)
    model = LinearRegression().fit(past[["x", "t"]], past.y)
    truth = metric(ahead.y, model.predict(ahead[["x", "t"]]))
    report = audit(past, FUTURE, metric=metrics.make_scorer(metric))
    assert report.estimate == pytest.approx(truth, abs=0.07)
    assert report.run.metric(metrics.make_scorer(metric)) > truth + 0.15
    assert "measures each stretch of time from its own mean" in report.sentence


def test_the_futures_r2_is_one_minus_a_ratio_of_sums_within_periods():
    report = audit(trending(0.2), FUTURE, metric="r2")
    held = report.run.predictions
    about_own_mean = held.y - held.groupby("fold").y.transform("mean")
    expected = 1 - ((held.y - held.prediction) ** 2).sum() / (about_own_mean**2).sum()
    assert report.estimate == pytest.approx(expected)


@pytest.mark.parametrize("metric", [own_rmse, own_mape, metrics.mean_poisson_deviance])
def test_a_mean_error_of_the_future_is_still_pooled(metric):
    frame = trending(0.2).eval("y = y + 20")
    report = audit(frame, FUTURE, metric=metric)
    held = report.run.predictions
    assert report.estimate == pytest.approx(metric(held.y, held.prediction))
    assert "its own mean" not in report.sentence


def test_a_falling_error_is_never_carried_to_zero():
    frame = trending(0).eval("y = (y - x) * (101 - t) + x")
    report = audit(frame, FUTURE)
    assert "changing over time" in report.sentence
    assert 0 < report.interval.low < report.estimate


def test_a_trend_in_rows_of_almost_no_weight_does_not_overflow():
    frame = trending(0, range(80), rows=1).eval("y = y * 1.2 ** t").eval("w = 0.7 ** t")
    report = audit(frame, FUTURE, sample_weight="w")
    assert report.interval.low < report.estimate < report.interval.high


def test_a_part_earns_no_r2_from_the_trend_of_the_others():
    frame = trending(0, rows=4).assign(grows=np.arange(400) % 4 > 0)
    frame = frame.assign(y=frame.y - frame.x + frame.t * frame.grows, x=frame.t * frame.grows)
    flat = audit(frame, FUTURE, metric="r2").by("grows").loc[False]
    # Its target is noise, of which nothing can be explained.
    assert flat.low < 0 < flat.high < 0.7


def test_a_change_of_prevalence_earns_no_r2_within_the_time_ahead():
    t = np.arange(2000)
    x = np.where(t // 200 % 2, 0.9, 0.1)
    frame = pd.DataFrame({"t": t, "x": x, "y": np.random.default_rng(0).binomial(1, x)})
    question = FUTURE | {"features": ["x"]}
    report = fw.audit(LogisticRegression(), frame, **question, metric="r2")
    assert report.estimate == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("metric", ["r2", "explained_variance"])
@pytest.mark.parametrize(
    "frame", [trending(0, range(14), rows=1), trending(0).eval("y = t // 10 * 0.1")]
)
def test_a_target_that_varies_within_no_batch_is_refused(frame, metric):
    with pytest.raises(ValueError, match="varies within none of them"):
        audit(frame, FUTURE, metric=metric)


def ratings():
    frame = trending(0, rows=2)
    return frame.assign(y=(3 * frame.y).round().astype(int) + 20)


def test_a_share_within_a_cut_off_is_not_taken_for_an_r2():
    def within_one(y, prediction):
        return np.mean(np.abs(y - prediction) <= 1)

    frame = ratings().eval("guess = y + t % 3 - 1")
    report = audit(frame, FUTURE, metric=metrics.make_scorer(within_one), baseline="guess")
    assert report.baseline == 1
    assert "its own mean" not in report.sentence


def test_a_metric_need_not_accept_values_that_the_table_lacks():
    def costed(y, prediction):
        costs = {rating: rating / 10 for rating in range(50)}
        return np.mean([costs[rating] for rating in y] * np.abs(y - prediction))

    scorer = metrics.make_scorer(costed, greater_is_better=False)
    report = audit(ratings(), FUTURE, metric=scorer)
    held = report.run.predictions
    assert report.estimate == pytest.approx(costed(held.y, held.prediction))


def test_rounding_makes_no_model_of_a_constant_worse_than_the_baseline():
    report = audit(sales().assign(y=0.1), metric=metrics.mean_absolute_percentage_error)
    assert (report.estimate, *ends(report.gain)) == (0, 0, 0)
