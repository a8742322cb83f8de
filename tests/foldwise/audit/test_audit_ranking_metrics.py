"""Any metric that ranks rows compares only those of one period, however it is spelt."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut
from sklearn.naive_bayes import GaussianNB

import foldwise as fw


def seasons(classes):
    """The season moves every row's chance alike, and nothing else bears on it."""
    rng = np.random.default_rng(0)
    month = np.arange(12).repeat(60)
    rows = pd.DataFrame({"month": month, "season": np.cos(np.pi * month / 2)})
    rows["noise"] = rng.normal(size=len(rows))
    is_event = rng.random(len(rows)) < special.expit(-0.5 + 1.2 * rows.season)
    return rows.assign(y=is_event * rng.integers(1, classes, len(rows)))


def forecast(rows, metric, model=None):
    question = {"predict": "future", "time": "month", "horizon": 1, "rng": 0}
    features = ["season", "noise"]
    return fw.audit(
        model or GaussianNB(), rows, target="y", features=features, metric=metric, **question
    )


def gini(y, chance):
    return 2 * metrics.roc_auc_score(y, chance) - 1


def lift(y, chance):
    top_fifth = np.argsort(-chance, kind="stable")[: 1 + len(y) // 5]
    return np.asarray(y)[top_fifth].mean() / y.mean()


def scorer(function, **options):
    return metrics.make_scorer(function, response_method="predict_proba", **options)


RANKINGS = [
    (2, gini),
    (2, lift),
    (2, scorer(gini)),
    (2, scorer(metrics.roc_auc_score, max_fpr=0.5)),
    (2, "roc_auc_ovr"),
    (3, "roc_auc_ovr_weighted"),
    (3, "roc_auc_ovo"),
]


def by_month(rows, metric):
    """scikit-learn's score for each tested month, and the size of its scarcest class."""
    if isinstance(metric, str) or hasattr(metric, "_score_func"):
        score = metrics.get_scorer(metric)
    else:
        score = scorer(metric)
    for month in range(6, 12):
        past, now = rows[rows.month < month], rows[rows.month == month]
        model = GaussianNB().fit(past[["season", "noise"]], past.y)
        yield score(model, now[["season", "noise"]], now.y), now.y.value_counts().min()


@pytest.mark.parametrize(("classes", "metric"), RANKINGS)
def test_it_is_the_mean_of_the_periods_own_figures(classes, metric):
    rows = seasons(classes)
    scores, sizes = zip(*by_month(rows, metric), strict=True)
    report = forecast(rows, metric)
    assert report.estimate == pytest.approx(np.average(scores, weights=sizes))
    assert report.estimate < report.run.metric(metric)


@pytest.mark.parametrize(
    ("classes", "metric"),
    [
        (2, "neg_log_loss"),
        (2, lambda y, chance: np.mean((chance > 0.5) == y)),
        (2, lambda y, chance: np.mean((chance > 0.2) == y)),
        (3, "top_k_accuracy"),
    ],
)
def test_a_metric_that_judges_each_row_alone_is_pooled(classes, metric):
    report = forecast(seasons(classes), metric)
    assert report.estimate == pytest.approx(report.run.metric(metric))


@pytest.mark.parametrize(("classes", "metric"), RANKINGS)
def test_folds_of_one_row_are_not_pooled(classes, metric):
    rows = seasons(classes).head(40)
    run = fw.evaluate(DummyClassifier(), rows[["noise"]], rows.y, cv=LeaveOneOut(), loss="log")
    with pytest.raises(ValueError, match="would rank one model's scores against another's"):
        run.metric(metric)
    assert run.metric("neg_log_loss") == pytest.approx(run.risk)


def claims(metric):
    rows = seasons(2)
    rows["y"] = np.random.default_rng(0).gamma(2, np.exp(rows.season))
    question = {"predict": "future", "time": "month", "horizon": 1, "metric": metric, "rng": 0}
    features = ["season", "noise"]
    return fw.audit(LinearRegression(), rows, target="y", features=features, **question)


def test_a_lift_of_amounts_is_the_mean_of_the_periods_own_too():
    report = claims(lift)
    periods = report.run.predictions.groupby("fold")
    own = [lift(rows.y, rows.prediction.to_numpy()) for _, rows in periods]
    assert report.estimate == pytest.approx(np.mean(own))
    assert report.run.metric(lift) > 1.5 * report.estimate


@pytest.mark.parametrize(
    "metric",
    [
        metrics.median_absolute_error,
        lambda y, p: np.mean(abs(y - p) < 0.1 * y),
        metrics.make_scorer(lambda y, p: np.minimum(y, p).sum() / y.sum()),
        metrics.make_scorer(lambda y, p: np.mean(y > p), greater_is_better=False),
        metrics.make_scorer(lambda y, p: np.mean(y < p), greater_is_better=False),
    ],
)
def test_a_metric_that_judges_each_amount_alone_is_pooled(metric):
    report = claims(metric)
    assert report.estimate == pytest.approx(report.run.metric(metric))


def best_f1(y, chance):
    precision, recall, _ = metrics.precision_recall_curve(y, chance)
    return np.max(2 * precision * recall / np.maximum(precision + recall, 1e-12))


@pytest.mark.parametrize("metric", ["average_precision", best_f1])
def test_a_constant_scores_as_a_random_order_does_in_periods_with_one_event(metric):
    """Such an event is equally likely to be at each of the 20 places."""
    rows = pd.DataFrame({"month": np.arange(80).repeat(20), "season": 0.0})
    rows["noise"] = np.random.default_rng(0).normal(size=len(rows))
    rows["y"] = (rows.index % 20 == 0).astype(int)
    places = np.arange(1, 21)
    by_place = 1 / places if metric == "average_precision" else 2 / (1 + places)
    report = forecast(rows, metric, model=DummyClassifier())
    assert report.baseline == pytest.approx(by_place.mean(), abs=3 * by_place.std() / 40**0.5)
    assert report.baseline > 2 / 21  # What a tie would score, by either metric, is no more.
    assert report.gain.estimate == 0
    assert "is a mean of the test sets’ own" in report.sentence


def test_a_baseline_with_no_correlation_is_said_to_have_none():
    def pearson(y, chance):
        return stats.pearsonr(y, chance).statistic

    question = {"features": ["season"], "predict": "same_population", "rng": 0}
    report = fw.audit(GaussianNB(), seasons(2), target="y", metric=pearson, **question)
    assert "has no pearson on these rows, so there is no gain to report." in report.sentence
    assert np.isnan(report.gain.estimate)
    assert "nan" not in str(report) + report._repr_html_()
