"""`evaluate` against scikit-learn's own cross-validation, and against hand arithmetic."""

import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import (
    KFold,
    LeaveOneOut,
    RepeatedKFold,
    RepeatedStratifiedKFold,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_predict,
    cross_val_score,
)
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC

import foldwise as fw

DATA = fw.scenarios.GaussianLinear(n=47, p=3).draw(0)
X, Y = DATA.X, DATA.y


@pytest.mark.parametrize("model", [LinearRegression(), Lasso(0.1)], ids=str)
@pytest.mark.parametrize(
    ("loss", "scoring"),
    [("squared", "neg_mean_squared_error"), ("absolute", "neg_mean_absolute_error")],
)
@pytest.mark.parametrize(
    ("cv", "shape"),
    [
        (KFold(4), (1, 4)),
        (RepeatedKFold(n_splits=4, n_repeats=3, random_state=0), (3, 4)),
        (ShuffleSplit(6, test_size=9, random_state=0), (1, 6)),
        (TimeSeriesSplit(3, gap=2), (1, 3)),
        (list(KFold(3).split(X))[:2], (1, 2)),
    ],
)
def test_fold_scores_are_scikit_learns(model, loss, scoring, cv, shape):
    truth = -cross_val_score(model, X, Y, cv=cv, scoring=scoring)
    run = fw.evaluate(model, X, Y, cv=cv, loss=loss)
    assert run.fold_scores.shape == shape
    np.testing.assert_allclose(run.fold_scores.ravel(), truth)


@pytest.mark.parametrize("classes", [["no", "yes"], ["b", "c", "a"], [True, False], [7, 3, 5]])
@pytest.mark.parametrize(
    ("loss", "scoring", "offset"),
    [("zero_one", "accuracy", 1), ("log", "neg_log_loss", 0), ("brier", "neg_brier_score", 0)],
)
def test_classification_losses_are_scikit_learns(classes, loss, scoring, offset):
    features, codes = make_classification(
        67, 6, n_informative=4, n_classes=len(classes), random_state=0
    )
    cv = RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0)
    model = LogisticRegression(tol=1e-10, max_iter=1000)
    splits = list(cv.split(features, codes))
    truth = offset - cross_val_score(model, features, codes, cv=splits, scoring=scoring)
    run = fw.evaluate(model, features, pd.Series(classes).iloc[codes], cv=cv, loss=loss)
    np.testing.assert_allclose(run.fold_scores, truth.reshape(2, 3), rtol=1e-5)


def test_a_binary_prediction_is_the_probability_of_the_second_class():
    labels = np.where(Y > 0, "yes", "no")
    run = fw.evaluate(LogisticRegression(), X, labels, cv=KFold(3), loss="log")
    truth = cross_val_predict(
        LogisticRegression(), X, labels, cv=KFold(3), method="predict_proba"
    )
    np.testing.assert_allclose(run.losses.prediction, truth[:, 1])
    assert not hasattr(run, "rmse")


def test_class_codes_are_not_quantities():
    with pytest.raises(ValueError, match="class labels such as 2"):
        fw.evaluate(DummyClassifier(), X, np.arange(47) % 3)


def test_a_class_absent_from_training_has_probability_zero():
    labels, cv = list("aabbc"), [([0, 1, 2, 3], [4])]
    brier = fw.evaluate(DummyClassifier(), [[0]] * 5, labels, cv=cv, loss="brier")
    assert brier.risk == 1 + 0.5**2 + 0.5**2
    assert brier.losses.prediction.tolist() == ["a"]
    log = fw.evaluate(DummyClassifier(), [[0]] * 5, labels, cv=cv, loss="log")
    assert log.risk == pytest.approx(52 * np.log(2))


def test_rmse_is_pooled_and_not_the_mean_of_fold_rmses():
    run = fw.evaluate(DummyRegressor(), np.zeros((4, 1)), [0, 0, 0, 4], cv=LeaveOneOut())
    assert np.sqrt(run.fold_scores).mean() == pytest.approx(2)
    assert run.rmse == pytest.approx(np.sqrt(16 / 3))


def test_unequal_folds_are_pooled_by_row():
    run = fw.evaluate(Ridge(), X, Y, cv=5, repeats=3, rng=0)
    table = run.losses
    assert table.columns.tolist() == ["row", "repeat", "fold", "prediction", "loss"]
    np.testing.assert_allclose(table.loss, (Y[table.row] - table.prediction) ** 2)
    np.testing.assert_allclose(run.repeat_scores, table.groupby("repeat").loss.mean())
    by_fold = table.pivot_table("loss", index="repeat", columns="fold")
    np.testing.assert_allclose(run.fold_scores, by_fold)
    assert run.risk == pytest.approx(table.loss.mean())
    assert run.risk != pytest.approx(run.fold_scores.mean())


def test_a_forward_split_gives_losses_for_the_tested_rows_under_their_labels():
    frame = pd.DataFrame({"x": 0, "y": range(6)}, index=list("uvwxyz"))
    run = fw.evaluate(DummyRegressor(), frame[["x"]], frame.y, cv=TimeSeriesSplit(2))
    assert run.losses.row.tolist() == list("wxyz")
    assert run.losses.loss.tolist() == pytest.approx([1.5**2, 2.5**2, 2.5**2, 3.5**2])


@pytest.mark.parametrize(
    "index", [[5, 5, 2, 2], pd.MultiIndex.from_product([["a", "b"], [1, 2]])], ids=str
)
def test_any_index_labels_the_rows(index):
    y = pd.Series([1.0, 2, 3, 4], index=index)
    run = fw.evaluate(DummyRegressor(), np.zeros((4, 1)), y, cv=KFold(2))
    assert run.losses.row.tolist() == y.index.tolist()


def test_a_pipeline_sees_named_categorical_columns_and_missing_features():
    frame = pd.DataFrame({"size": X[:, 0], "town": np.where(X[:, 1] > 0, "Ayr", "Ely")})
    frame.loc[::7, "size"] = np.nan
    prepare = make_column_transformer((OneHotEncoder(), ["town"]), (SimpleImputer(), ["size"]))
    model = make_pipeline(prepare, Ridge())
    run = fw.evaluate(model, frame, Y, cv=KFold(4))
    np.testing.assert_allclose(run.losses.prediction, cross_val_predict(model, frame, Y, cv=4))


@pytest.mark.parametrize(
    ("model", "features"),
    [(Ridge(), sparse.coo_array(X)), (KernelRidge(kernel="precomputed"), X @ X.T)],
    ids=["sparse", "kernel"],
)
def test_sparse_features_and_precomputed_kernels(model, features):
    run = fw.evaluate(model, features, Y, cv=KFold(4))
    truth = cross_val_predict(model, features, Y, cv=4)
    np.testing.assert_allclose(run.losses.prediction, truth)


def test_a_list_of_documents():
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    run = fw.evaluate(
        model, ["good day", "bad day"] * 4, ["+", "-"] * 4, cv=KFold(2), loss="zero_one"
    )
    assert run.losses.prediction.tolist() == ["+", "-"] * 4


def test_a_function_is_a_loss_and_cannot_damage_the_run():
    def overshoot(y, prediction):
        prediction -= y
        return np.maximum(prediction, 0)

    run = fw.evaluate(DummyRegressor(), [[0]] * 3, [0, 3, 9], cv=KFold(3), loss=overshoot)
    assert run.losses.prediction.tolist() == pytest.approx([6, 4.5, 1.5])
    assert run.losses.loss.tolist() == pytest.approx([6, 1.5, 0])


def test_rng_decides_the_folds_and_an_unseeded_learner():
    def risk(rng, cv):
        return fw.evaluate(RandomForestRegressor(3), X, Y, cv=cv, rng=rng).risk

    assert risk(1, cv=3) == risk(np.random.default_rng(1), cv=3) != risk(2, cv=3)
    assert risk(1, cv=KFold(3)) != risk(2, cv=KFold(3))


def test_a_learners_own_seed_is_kept():
    model = RandomForestRegressor(3, random_state=4)
    run = fw.evaluate(model, X, Y, cv=KFold(3), rng=1)
    np.testing.assert_allclose(run.losses.prediction, cross_val_predict(model, X, Y, cv=3))


@pytest.mark.parametrize("model", [LinearRegression(), LinearRegression(copy_X=False)], ids=str)
def test_nothing_passed_in_is_modified(model):
    features, target = X.copy(), Y.copy()
    fw.evaluate(model, features, target, rng=0)
    assert np.array_equal(features, X)
    assert np.array_equal(target, Y)
    assert not hasattr(model, "coef_")


def test_a_run_cannot_be_changed_and_survives_pickling():
    run = fw.evaluate(Ridge(), X, Y, rng=0)
    copy = pickle.loads(pickle.dumps(run))
    run.fold_scores[:] = 0
    table = run.losses
    table.loc[:, "loss"] = 0.0
    with pytest.raises(dataclasses.FrozenInstanceError):
        run.loss = "absolute"
    assert run.losses.equals(copy.losses)
    assert np.array_equal(run.fold_scores, copy.fold_scores)


class Broken(BaseEstimator):
    def __init__(self, columns=1):
        self.columns = columns

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.full((len(X), self.columns), np.nan)


@pytest.mark.parametrize(
    ("model", "loss", "message"),
    [
        (Ridge, "squared", "created with brackets"),
        (Ridge(), "quadratic", "loss must be one of.*'quadratic'"),
        (Ridge(), "zero_one", "Ridge is a regressor"),
        (SVC(), "log", "SVC has no predict_proba"),
        (Ridge(), lambda y, p: np.mean(y - p), "one value per row"),
        (Broken(), "squared", r"missing or infinite for 47 row\(s\)"),
        (Broken(2), "squared", "must predict one value per row"),
    ],
)
def test_a_wrong_estimator_or_loss_is_named(model, loss, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fw.evaluate(model, X, Y, loss=loss)


def test_rmse_is_refused_for_another_loss():
    with pytest.raises(ValueError, match="this run used 'absolute'"):
        _ = fw.evaluate(Ridge(), X, Y, loss="Absolute").rmse
