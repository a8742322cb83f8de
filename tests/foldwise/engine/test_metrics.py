"""`run.predictions` and `run.metric`, against R, scikit-learn's own loop and counting."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, LeaveOneOut, PredefinedSplit, cross_val_predict

import foldwise as fw

DATA = Path(__file__).parents[1] / "data"
TABLE = pd.read_csv(DATA / "metric_oracles.csv")
IN_R = json.loads((DATA / "metric_oracles.json").read_bytes())
FOLDS = PredefinedSplit(TABLE.fold)


class Given(ClassifierMixin, BaseEstimator):
    """Its one feature is its probability for the second class."""

    def fit(self, X, y, sample_weight=None):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return np.column_stack([1 - np.ravel(X), np.ravel(X)])

    def predict(self, X):
        return self.classes_[1 * (np.ravel(X) >= 0.5)]


def scored(column="a", y=TABLE.y, **options):
    return fw.evaluate(Given(), TABLE[[column]], y, **{"cv": FOLDS, "loss": "brier"} | options)


def test_the_aucs_are_those_of_r():
    assert scored("a").metric("auc") == pytest.approx(IN_R["auc_pooled_a"], abs=1e-10)
    assert scored("b").metric(" AUC") == pytest.approx(IN_R["auc_pooled_b"], abs=1e-10)
    by_fold = scored("a").metric("auc", average="folds")
    assert by_fold == pytest.approx(IN_R["auc_fold_mean_a"], abs=1e-10)
    accuracy = scored("a").metric(lambda y, score: np.mean(y == (score >= 0.5)))
    assert accuracy == pytest.approx(IN_R["accuracy_a"], abs=1e-10)


@given(st.integers(0, 2**32), st.integers(0, 20), st.sampled_from([None, "ill", "well"]))
def test_each_metric_is_a_weighted_count(seed, twentieths, positive):
    rng, threshold = np.random.default_rng(seed), twentieths / 20
    y, weights = np.resize(["well", "ill", "ill"], 17), rng.integers(1, 4, 17)
    tenths = rng.integers(0, 11, 17)
    options = {"cv": 3, "repeats": 2, "loss": "log", "sample_weight": weights, "rng": rng}
    run = fw.evaluate(Given(), tenths[:, None] / 10, y, **options)
    score = (10 - tenths if positive == "ill" else tenths).repeat(weights) / 10
    real, said = y.repeat(weights) == (positive or "well"), score >= threshold
    counted = {
        "auc": np.mean(np.sign(score[real][:, None] - score[~real]) + 1) / 2,
        "average_precision": np.mean([real[score >= each].mean() for each in score[real]]),
        "sensitivity": said[real].mean(),
        "specificity": 1 - said[~real].mean(),
        "f1": 2 * np.sum(real & said) / (real.sum() + said.sum()),
        "r2": 1 - np.mean((real - score) ** 2) / real.var(),
    } | ({"precision": real[said].mean()} if said.any() else {})
    found = {name: run.metric(name, positive=positive, threshold=threshold) for name in counted}
    assert found == pytest.approx(counted)


@pytest.mark.parametrize("loss", ["log", "brier", "zero_one"])
def test_the_predictions_are_scikit_learns(loss):
    X, y = (
        TABLE[["a", "x"]].set_axis(TABLE.index + 500),
        np.where(TABLE.y, "yes", "no"),
    )
    cv, model = KFold(4, shuffle=True, random_state=0), LogisticRegression()
    held = fw.evaluate(model, X, y, cv=cv, loss=loss).predictions.sort_values("row")
    scores = ["score"] * (loss != "zero_one")
    assert list(held) == ["row", "repeat", "fold", "y", "prediction", *scores]
    assert (held.row.tolist(), held.y.tolist()) == (X.index.tolist(), list(y))
    assert held.prediction.tolist() == cross_val_predict(model, X, y, cv=cv).tolist()
    for name in scores:
        chances = cross_val_predict(model, X, y, cv=cv, method="predict_proba")
        assert held[name].tolist() == pytest.approx(chances[:, 1])


def test_a_regression_has_an_r_squared_and_outlives_its_inputs():
    y = TABLE.t.to_numpy().copy()
    run = fw.evaluate(LinearRegression(), TABLE[["x", "z"]], y, cv=LeaveOneOut())
    y[:] = 0
    expected = 1 - IN_R["loo_mse"] / TABLE.t.var(ddof=0)
    assert pickle.loads(pickle.dumps(run)).metric("r2") == pytest.approx(expected, abs=1e-8)
    assert run.metric(metrics.mean_squared_error) == pytest.approx(IN_R["loo_mse"])


def test_the_training_mean_ranks_every_pair_wrongly_when_pooled():
    run = fw.evaluate(DummyRegressor(), TABLE[["a"]], TABLE.y, cv=LeaveOneOut())
    assert run.metric("auc", average="pooled") == 0


def test_a_regressors_threshold_lies_between_its_two_classes():
    runs = [
        fw.evaluate(LinearRegression(), TABLE[["a"]], y, rng=0) for y in (TABLE.y, TABLE.y + 1)
    ]
    assert 0 < runs[0].metric("sensitivity") == runs[1].metric("sensitivity") < 1


def test_answers_need_no_scores_and_may_have_three_classes():
    assert scored(loss="zero_one").metric("f1") == scored().metric("f1")
    y = pd.cut(TABLE.t, 3, labels=False)
    run = fw.evaluate(LogisticRegression(), TABLE[["x", "z"]], y, cv=FOLDS, loss="log")
    held = run.predictions
    assert run.metric("sensitivity", positive=2) == np.mean(held.prediction[held.y == 2] == 2)
    with pytest.raises(ValueError, match=r"has 3: \[0, 1, 2\]"):
        run.metric("sensitivity")


def test_a_fold_of_one_class_is_pooled_but_not_averaged():
    order = np.argsort(TABLE.y.to_numpy(), kind="stable")
    run = scored(cv=PredefinedSplit(np.where(np.isin(TABLE.index, order[:5]), 9, TABLE.fold)))
    assert run.metric("auc") == pytest.approx(IN_R["auc_pooled_a"])
    with pytest.raises(ValueError, match=r"undefined in 1 of \d+ test set.*stratify=True"):
        run.metric("auc", average="folds")


@pytest.mark.parametrize(
    ("loss", "metric", "options", "message"),
    [
        ("brier", "roc", {}, "must be one of .*'auc'"),
        ("brier", "auc", {"positive": "yes"}, r"positive must be one of \[0, 1\]; got 'yes'"),
        ("brier", "auc", {"average": "macro"}, "average must be one of"),
        ("brier", "f1", {"threshold": 50}, "threshold must be from 0 to 1"),
        ("zero_one", "auc", {}, "auc needs scores"),
        ("squared", "r2", {}, "r2 needs scores"),
        ("zero_one", "f1", {"threshold": 0.2}, "A threshold needs scores"),
        ("zero_one", metrics.accuracy_score, {"positive": 1}, "no use for positive"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(loss, metric, options, message):
    with pytest.raises(ValueError, match=message):
        scored(loss=loss).metric(metric, **options)


def test_a_total_never_counts_a_row_twice():
    def total(y, prediction):
        return abs(y - prediction).sum()

    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 2)), rng.normal(size=60)
    once = fw.evaluate(LinearRegression(), X, y, cv=5, loss="absolute", rng=0)
    assert once.metric(total) == pytest.approx(60 * once.risk)
    thrice = fw.evaluate(LinearRegression(), X, y, cv=5, repeats=3, loss="absolute", rng=0)
    with pytest.raises(ValueError, match="count a row up to 3 times"):
        thrice.metric(total)
    assert thrice.metric(total, average="folds") == pytest.approx(12 * thrice.risk)
