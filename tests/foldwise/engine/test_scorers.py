"""Scorers, directions and model outputs, against scikit-learn's own loop."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import IsolationForest
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, PoissonRegressor, RidgeClassifier
from sklearn.model_selection import (
    FixedThresholdClassifier,
    KFold,
    LeaveOneGroupOut,
    LeaveOneOut,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import LinearSVC

import foldwise as fw

_rng = np.random.default_rng(0)
X = _rng.normal(size=(150, 2))
_LATENT = X[:, 0] + _rng.normal(size=150)
TWO = (_LATENT > 0.9).astype(int)
NAMED = np.where(TWO, "bad", "good")  # The rarer class sorts first.
THREE = np.array(["low", "mid", "top"])[np.digitize(_LATENT, [-0.5, 0.7])]
COUNTS = _rng.poisson(np.exp(X[:, 0]))
FOLDS = KFold(3)


def question(y, **options):
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": y, "unit": np.arange(150) % 6})
    asked = {"frame": frame, "target": "y", "features": ["a", "b"], "rng": 0}
    return asked | {"predict": "new_groups", "group": "unit"} | options


def refitted(model, y, method="predict"):
    """Held-out outputs on the folds of `question`, which has one for each group."""
    units = np.arange(150) % 6
    return cross_val_predict(model, X, y, groups=units, cv=LeaveOneGroupOut(), method=method)


def agrees_fold_by_fold(model, y, loss, scoring):
    run = fw.evaluate(model, X, y, cv=FOLDS, loss=loss)
    theirs = cross_val_score(model, X, y, cv=FOLDS, scoring=scoring, error_score="raise").mean()
    sign = -1 if str(scoring).startswith("neg_") else 1
    return run.metric(scoring, average="folds") == pytest.approx(sign * theirs)


@pytest.mark.parametrize(
    ("y", "scoring"),
    [
        *((TWO, name) for name in ("roc_auc", "recall", "jaccard", "matthews_corrcoef")),
        (TWO, metrics.make_scorer(metrics.f1_score)),
        (TWO, "neg_log_loss"),
        (NAMED, "balanced_accuracy"),
        (NAMED, metrics.make_scorer(metrics.fbeta_score, beta=2, pos_label="good")),
        (NAMED, metrics.make_scorer(lambda y, said: np.mean((y == "bad") & (said == "good")))),
        *((THREE, name) for name in ("f1_macro", "roc_auc_ovo", "neg_brier_score")),
    ],
)
def test_a_scorer_gives_what_scikit_learn_gives(y, scoring):
    # Four neighbours often tie, and a scorer must break the tie as the model does.
    assert agrees_fold_by_fold(KNeighborsClassifier(4), y, "brier", scoring)


def test_scorers_of_margins_and_of_quantities():
    assert agrees_fold_by_fold(LinearSVC(), TWO, "zero_one", "average_precision")
    assert agrees_fold_by_fold(RidgeClassifier(), NAMED, "zero_one", "accuracy")
    assert agrees_fold_by_fold(PoissonRegressor(), COUNTS, "mse", "neg_mean_poisson_deviance")


def test_a_function_of_classes_is_given_classes():
    report = fw.audit(GaussianNB(), **question(NAMED, metric=metrics.balanced_accuracy_score))
    expected = metrics.balanced_accuracy_score(NAMED, refitted(GaussianNB(), NAMED))
    assert report.estimate == pytest.approx(expected)
    assert report.baseline == 0.5
    said = refitted(GaussianNB(), NAMED, "predict_proba")[:, 0] >= 0.2
    found = report.run.metric(metrics.cohen_kappa_score, threshold=0.2)
    assert found == pytest.approx(metrics.cohen_kappa_score(TWO, said))


def test_the_auc_of_three_classes_is_the_mean_of_each_against_the_rest():
    chances = refitted(GaussianNB(), THREE, "predict_proba")
    report = fw.audit(GaussianNB(), **question(THREE, metric="auc"))
    expected = metrics.roc_auc_score(THREE, chances, multi_class="ovr")
    assert (report.estimate, report.baseline) == pytest.approx((expected, 0.5))
    of_one = metrics.roc_auc_score(THREE == "mid", chances[:, 1])
    assert report.run.metric("auc", positive="mid") == pytest.approx(of_one)
    assert "the plain mean over 3 classes" in report.sentence
    areas = [np.trapezoid(*line.get_data()[::-1]) for line in report.plot(curve="roc").lines]
    assert (len(areas), np.mean(areas)) == pytest.approx((3, expected))


@pytest.mark.parametrize("metric", ["auc", metrics.roc_auc_score])
def test_a_model_without_probabilities_is_ranked_by_its_margins(metric):
    report = fw.audit(RidgeClassifier(), **question(NAMED, metric=metric))
    expected = metrics.roc_auc_score(TWO, refitted(RidgeClassifier(), TWO, "decision_function"))
    assert (report.estimate, report.baseline) == pytest.approx((expected, 0.5))
    assert report.run.metric("auc") == pytest.approx(expected)
    with pytest.raises(ValueError, match="calibration curve needs"):
        report.plot(curve="calibration")


def test_a_scorer_of_margins_gets_them_from_a_model_that_has_probabilities_too():
    report = fw.audit(LogisticRegression(), **question(TWO, metric=metrics.hinge_loss))
    margins = refitted(LogisticRegression(), TWO, "decision_function")
    assert report.estimate == pytest.approx(metrics.hinge_loss(TWO, margins))


@pytest.mark.parametrize("labels", [(0, 1), (1, -1), ("normal", "fraud")])
def test_an_outlier_detector_is_the_right_way_up(labels):
    is_outlier = np.hypot(*X.T) > 2
    y = np.where(is_outlier, labels[1], labels[0])
    model = IsolationForest(n_estimators=5, random_state=0)
    run = fw.evaluate(model, X, y, cv=FOLDS, loss="zero_one")
    normality = cross_val_predict(model, X, cv=FOLDS, method="decision_function")
    assert run.metric("auc") == pytest.approx(metrics.roc_auc_score(is_outlier, -normality))
    assert run.risk == pytest.approx(np.mean(is_outlier != (normality < 0)))


class Cautious(GaussianNB):
    def predict(self, X):
        return self.classes_[1 * (self.predict_proba(X)[:, 1] > 0.1)]


CUT = FixedThresholdClassifier(GaussianNB(), threshold=0.1)


@pytest.mark.parametrize("model", [CUT, Cautious(), FrozenEstimator(Cautious().fit(X, TWO))])
def test_a_model_keeps_its_own_threshold_under_a_loss_of_probabilities(model):
    run = fw.evaluate(model, X, TWO, cv=FOLDS, loss="log")
    answers = cross_val_predict(model, X, TWO, cv=FOLDS)
    assert run.predictions.prediction.tolist() == answers.tolist()
    assert run.metric("sensitivity") == metrics.recall_score(TWO, answers)
    said = run.predictions.score >= 0.4
    assert run.metric("sensitivity", threshold=0.4) == metrics.recall_score(TWO, said)


def test_a_sentence_names_no_threshold_that_the_model_overrules():
    report = fw.audit(CUT, **question(TWO, metric="sensitivity"))
    assert report.estimate == metrics.recall_score(TWO, refitted(CUT, TWO))
    assert report.run.metric("sensitivity") == report.estimate
    assert "threshold" not in report.sentence


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda chances: 4 * chances - 2, "run from -"),
        (lambda chances: chances / 2, "add up to 0.5"),
        (lambda chances: chances[:, 1:], r"shape \(50, 1\)"),
    ],
)
def test_what_are_not_probabilities_are_refused(spoil, fault):
    class Spoilt(GaussianNB):
        def predict_proba(self, X):
            return spoil(super().predict_proba(X))

    with pytest.raises(ValueError, match=f"Spoilt does not give probabilities.*{fault}"):
        fw.evaluate(Spoilt(), X, TWO, cv=FOLDS, loss="brier")


def test_folds_of_one_class_are_pooled_only_on_request():
    run = fw.evaluate(DummyClassifier(), X[:30], TWO[:30], cv=LeaveOneOut(), loss="brier")
    with pytest.raises(ValueError, match="30 of the 30 test sets hold only one class"):
        run.metric("auc")
    assert run.metric("auc", average="pooled") == 0
    assert run.metric("specificity") == 1


@pytest.mark.parametrize(
    ("rare", "common", "positive"),
    [("bad", "good", "bad"), (1, 2, 1), (0, 1, 1), (False, True, True), (-1, 1, 1)],
)
def test_the_positive_class_is_one_or_else_the_rarer(rare, common, positive):
    y = np.where(TWO, rare, common)
    run = fw.evaluate(GaussianNB(), X, y, cv=FOLDS, loss="log")
    chances = cross_val_predict(
        GaussianNB(), X, y == positive, cv=FOLDS, method="predict_proba"
    )
    expected = metrics.average_precision_score(y == positive, chances[:, 1])
    assert run.metric("average_precision") == pytest.approx(expected)


def smape(y, predicted):
    return np.mean(2 * abs(y - predicted) / (abs(y) + abs(predicted)))


@pytest.mark.parametrize(
    "metric",
    [
        smape,
        lambda y, predicted: -metrics.mean_poisson_deviance(y, predicted),
        partial(metrics.mean_tweedie_deviance, power=1),
    ],
)
def test_the_better_model_wins_whichever_way_the_metric_runs(metric):
    models = {"constant": DummyRegressor(), "true": PoissonRegressor(alpha=0)}
    assert fw.rank(models, **question(COUNTS, metric=metric)).best == "true"


@pytest.mark.parametrize(
    ("model", "y", "metric", "message"),
    [
        (DummyRegressor(), COUNTS, lambda y, p: np.mean(p - y), "cannot be told.*make_scorer"),
        (DummyRegressor(), COUNTS, lambda y, p: abs(p - y), "pass it as loss"),
        (DummyRegressor(), COUNTS, lambda model, X, y: 0, r"\(estimator, X, y\)"),
        (RidgeClassifier(), TWO, lambda y, p: np.mean(y == p), "scores or of its classes"),
        (IsolationForest(), THREE, "accuracy", "tells outliers.*has 3 classes"),
        (RidgeClassifier(), TWO, "d2_brier_score", "predict_proba"),
    ],
)
def test_a_metric_that_could_mean_anything_is_refused(model, y, metric, message):
    with pytest.raises(ValueError, match=message):
        fw.audit(model, **question(y, metric=metric))


@pytest.mark.parametrize(
    ("model", "y", "crossed", "usual"),
    [
        (DummyRegressor(), COUNTS, {"metric": "mae"}, {"loss": "absolute"}),
        (DummyRegressor(), COUNTS, {"metric": "RMSE"}, {}),
        (GaussianNB(), TWO, {"metric": "brier"}, {"loss": "brier"}),
        (GaussianNB(), TWO, {"loss": "auc"}, {"metric": "auc"}),
    ],
)
def test_a_loss_and_a_metric_may_stand_in_each_others_place(model, y, crossed, usual):
    reports = [fw.audit(model, **question(y, **options)) for options in (crossed, usual)]
    assert reports[0].sentence == reports[1].sentence
    assert pickle.loads(pickle.dumps(reports[0])).estimate == reports[1].estimate


def test_a_run_gives_any_loss_as_a_metric_and_points_a_metric_across():
    run = fw.evaluate(KNeighborsRegressor(), X, COUNTS, cv=FOLDS)
    errors = COUNTS - cross_val_predict(KNeighborsRegressor(), X, COUNTS, cv=FOLDS)
    assert run.metric("mae") == pytest.approx(np.mean(abs(errors)))
    assert run.metric("rmse") == pytest.approx(np.sqrt(np.mean(errors**2)))
    with pytest.raises(ValueError, match=r"'auc'. Pass it to the run's \.metric"):
        fw.evaluate(GaussianNB(), X, TWO, loss="auc")
    with pytest.raises(ValueError, match="Pass just one"):
        fw.audit(GaussianNB(), **question(TWO, loss="auc", metric="f1"))
