"""A spy inside the search reports which rows each inner split put on each side."""

import numpy as np
import pytest
import sklearn
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import BaggingRegressor, StackingRegressor
from sklearn.linear_model import LassoCV, LogisticRegression, RidgeCV
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    LeaveOneGroupOut,
    PredefinedSplit,
    RandomizedSearchCV,
    ShuffleSplit,
    StratifiedShuffleSplit,
    TimeSeriesSplit,
    TunedThresholdClassifierCV,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, TargetEncoder

import foldwise as fw

SEEN = []


class Spy(RegressorMixin, BaseEstimator):
    def __init__(self, option=0):
        self.option = option

    def fit(self, X, y):
        self.rows_ = X[:, 0]
        return self

    def predict(self, X):
        return np.zeros(len(X))

    def score(self, X, y):
        SEEN.append((self.rows_, X[:, 0]))
        return 0.0


def search(cv):
    return GridSearchCV(Spy(), {"option": [0]}, cv=cv)


def inner_splits(model, n, **options):
    SEEN.clear()
    fw.evaluate(model, np.arange(n)[:, None], np.zeros(n), rng=0, **options)
    return list(SEEN)


WRAPPERS = {
    "bare": lambda model: model,
    "pipeline": lambda model: make_pipeline(FunctionTransformer(), model),
    "deep": lambda model: TransformedTargetRegressor(make_pipeline(model)),
}


@pytest.mark.parametrize("routing", [False, True])
@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("outer", [2, GroupKFold(2), LeaveOneGroupOut()], ids=str)
@pytest.mark.parametrize("inner", [None, 2, GroupKFold(2)], ids=str)
def test_groups_reach_the_search(inner, outer, wrapper, routing):
    groups = np.array(list("abcdabcd"))
    model = WRAPPERS[wrapper](search(inner))
    with sklearn.config_context(enable_metadata_routing=routing):
        seen = inner_splits(model, 8, cv=outer, groups=groups)
    assert len(seen) >= 4
    assert all(set(groups[train]).isdisjoint(groups[test]) for train, test in seen)


def test_a_randomized_search_keeps_its_number_of_folds():
    model = RandomizedSearchCV(Spy(), {"option": [0, 1]}, n_iter=1, cv=3)
    assert len(inner_splits(model, 40, cv=4, groups=np.arange(40) % 10)) == 4 * 3
    assert model.cv == 3


def test_time_order_reaches_the_search():
    seen = inner_splits(search(2), 40, cv=TimeSeriesSplit(3, gap=1))
    assert len(seen) == 6
    assert all(train.max() + 1 < test.min() for train, test in seen)


def in_order(seen):
    return all(test.max() < train.min() or train.max() < test.min() for train, test in seen)


def test_shuffling_reaches_the_search():
    assert not in_order(inner_splits(search(2), 40, cv=2))


def test_an_explicit_inner_splitter_is_honoured():
    seen = inner_splits(search(KFold(2)), 40, cv=2, groups=np.arange(40) % 4)
    assert len(seen) == 4
    assert in_order(seen)


def test_a_classifiers_inner_folds_stay_stratified():
    # Each class must be in both inner halves of the four training rows, or the fit fails.
    model = GridSearchCV(LogisticRegression(), {"C": [1]}, cv=2, error_score="raise")
    X, y = np.array([[0], [9]] * 3), np.array([0, 1] * 3)
    outer = StratifiedShuffleSplit(20, test_size=2, random_state=0)
    assert fw.evaluate(model, X, y, cv=outer, loss="zero_one", rng=0).risk == 0


def test_self_tuning_models_match_scikit_learns_metadata_routing():
    data, groups = fw.scenarios.GaussianLinear(n=60).draw(0), np.arange(60) % 12
    with sklearn.config_context(enable_metadata_routing=True):
        truth = cross_val_predict(
            LassoCV(cv=GroupKFold(3)),
            data.X,
            data.y,
            cv=GroupKFold(4),
            params={"groups": groups},
        )
    run = fw.evaluate(LassoCV(cv=3), data.X, data.y, cv=GroupKFold(4), groups=groups)
    np.testing.assert_allclose(run.losses.sort_values("row").prediction, truth)


def test_ridge_keeps_its_leave_one_out_on_independent_rows():
    data, model = fw.scenarios.GaussianLinear(n=60).draw(0), RidgeCV(np.logspace(-1, 2, 30))
    run = fw.evaluate(model, data.X, data.y, cv=KFold(4))
    np.testing.assert_allclose(
        run.losses.prediction, cross_val_predict(model, data.X, data.y, cv=4)
    )


def test_ridge_keeps_its_criterion_under_groups():
    data = fw.scenarios.GaussianLinear(n=6, p=1, noise=0.01).draw(0)
    model = RidgeCV([1e3, 1e-3], store_cv_results=True)
    grouped = fw.evaluate(model, data.X, data.y, cv=6, groups=range(6))
    assert grouped.risk == pytest.approx(fw.evaluate(model, data.X, data.y, cv=6).risk)


@pytest.mark.parametrize(
    ("outer", "groups"),
    [
        (TimeSeriesSplit(3, test_size=10), None),
        (ShuffleSplit(3, train_size=30), None),
        (GroupShuffleSplit(3, train_size=6), np.arange(40) % 8),
    ],
)
def test_outer_sizes_are_not_forced_on_the_smaller_inner_split(outer, groups):
    assert len(inner_splits(search(2), 40, cv=outer, groups=groups)) == 6


def test_stacking_gets_grouped_folds():
    class Reporter(Spy):
        def predict(self, X):
            self.score(X, None)
            return super().predict(X)

    groups = np.arange(40) % 8
    seen = inner_splits(StackingRegressor([("spy", Reporter())], cv=3), 40, cv=2, groups=groups)
    assert len(seen) == 2 * (3 + 1)
    assert all(set(groups[train]).isdisjoint(groups[test]) for train, test in seen)


def test_target_encoding_gets_grouped_folds():
    # Only group 0 has y = 1. With row-wise inner folds its own label would encode as 1.
    class Highest(Spy):
        def predict(self, X):
            return np.full(len(X), self.rows_.max())

    groups = np.arange(80) % 8
    model = make_pipeline(TargetEncoder(target_type="continuous"), Highest())
    run = fw.evaluate(model, groups[:, None], groups == 0, cv=8, groups=groups, rng=0)
    assert run.losses.prediction.max() < 0.25


@pytest.mark.parametrize(
    ("model", "options"),
    [
        (BaggingRegressor(search(2), n_estimators=1), {"cv": 2, "groups": np.arange(40) % 4}),
        (search(2), {"cv": [(range(30), range(30, 40))]}),
        (StackingRegressor([("spy", Spy())]), {"cv": TimeSeriesSplit(2)}),
        (
            GridSearchCV(make_pipeline(Spy()), {"spy": [search(2)]}, cv=2),
            {"cv": TimeSeriesSplit(2)},
        ),
    ],
)
def test_a_search_out_of_reach_is_reported(model, options):
    with pytest.warns(UserWarning, match="cannot follow the outer split"):
        inner_splits(model, 40, **options)


def test_too_many_inner_folds_are_named():
    with pytest.raises(ValueError, match=r"GridSearchCV cannot split.*only 2 group"):
        inner_splits(search(3), 8, cv=2, groups=list("aabbccdd"))


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_splitter_by_position_gets_its_rows_in_time_order(wrap):
    times = np.random.default_rng(0).permutation(60)
    model = wrap(search(TimeSeriesSplit(3)))
    seen = inner_splits(model, 60, cv=fw.WalkForward(3), groups=times)
    assert len(seen) == 9
    assert all(times[train].max() < times[test].min() for train, test in seen)


def test_the_shortcut_for_a_search_keeps_that_order():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)), rng.normal(size=60)
    model = RidgeCV(np.logspace(-1, 3, 9), cv=TimeSeriesSplit(3))
    order = rng.permutation(60)
    run = fw.evaluate(model, X[order], y[order], cv=fw.WalkForward(3), groups=order)
    scoring = "neg_mean_squared_error"
    expected = -cross_val_score(model, X, y, cv=TimeSeriesSplit(3), scoring=scoring)
    assert run.fold_scores[0] == pytest.approx(expected)


class ClassSpy(DummyClassifier):
    def fit(self, X, y):
        self.rows_ = X[:, 0]
        return super().fit(X, y)

    def predict_proba(self, X):
        SEEN.append((self.rows_, X[:, 0]))
        chances = (X[:, 0] % 5 + 1) / 6
        return np.column_stack([1 - chances, chances])


@pytest.mark.parametrize("cv", [2, fw.WalkForward(2, horizon=2)], ids=["groups", "forward"])
def test_a_share_to_hold_out_follows_the_outer_split(cv):
    SEEN.clear()
    rows = np.arange(144)
    units = rows // 4
    model = TunedThresholdClassifierCV(ClassSpy(), cv=0.3)
    fw.evaluate(model, rows[:, None], rows % 2, cv=cv, groups=units, loss="zero_one", rng=0)
    inner = SEEN[::2]  # The others are the outer splits.
    assert len(inner) == 2
    for train, test in inner:
        assert not set(units[train]) & set(units[test])
        assert len(test) / (len(train) + len(test)) == pytest.approx(0.3, abs=0.04)
        assert cv == 2 or train.max() < test.min()


def test_predefined_folds_of_all_the_rows_are_cut_down_to_the_training_rows():
    seen = inner_splits(search(PredefinedSplit(np.arange(30) % 3)), 30, cv=2)
    assert [set(test % 3) for _, test in seen] == 2 * [{0}, {1}, {2}]
    assert all(not set(train % 3) & set(test % 3) for train, test in seen)


def subsampling(cv):
    """A search with the attribute by which Optuna's draws some of its rows."""
    model = search(cv)
    model.subsample = 0.5
    return model


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (search(PredefinedSplit(np.arange(20) % 3)), "has 20 entries.*each of the 30 rows"),
        (search(PredefinedSplit(np.arange(30) // 15)), "no rows on one side"),
        (search([(np.arange(20), np.arange(20, 30))]), "names row 29"),
        (subsampling(2), "Leave out subsample=0.5"),
    ],
)
def test_inner_splits_that_cannot_be_made_are_explained(model, message):
    with pytest.raises(ValueError, match=message):
        inner_splits(model, 30, cv=GroupKFold(2), groups=np.arange(30) // 15)
