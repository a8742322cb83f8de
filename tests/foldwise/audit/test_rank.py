"""`rank`: the same splits for all, paired differences, and the winner's selection bias."""

import inspect

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from scipy import stats
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import ExtraTreeRegressor

import foldwise as fw
from studies._coverage import RESULTS
from tests.foldwise.audit.audit_data import (
    QUESTIONS,
    STRUCTURE,
    Curve,
    audit,
    kinds,
    predictable,
    visits,
)
from tests.foldwise.audit.test_audit_metrics import diagnosed

MODELS = {"mean": DummyRegressor(), "ridge": Ridge(), "knn": KNeighborsRegressor()}
COLUMNS = {"target": "pressure", "features": ["dose", "cost"], "group": "patient", "rng": 0}


def rank(models=MODELS, frame=None, **changes):
    options = COLUMNS | {"predict": "new_groups"} | changes
    return fw.rank(models, predictable() if frame is None else frame, **options)


class Column(RegressorMixin, BaseEstimator):
    """Predicts one of its features, so that its losses are known."""

    def __init__(self, name):
        self.name = name

    def fit(self, X, y):
        return self

    def predict(self, X):
        return X[self.name]


class ClassColumn(ClassifierMixin, Column):
    """The same, for a column of labels."""


def rank_losses(losses):
    models = {name: Column(name) for name in losses}
    options = {"features": list(losses), "predict": "same_population", "loss": "absolute"}
    return fw.rank(models, losses.assign(y=0.0), target="y", rng=0, **options)


@pytest.mark.parametrize("predict", QUESTIONS)
def test_each_line_is_the_models_own_audit(predict):
    ranking = rank(predict=predict, **STRUCTURE)
    assert isinstance(ranking, fw.Ranking)
    table = ranking.to_frame()
    assert table.estimate.is_monotonic_increasing
    assert ranking.best == table.index[0] == "ridge"
    for name, model in MODELS.items():
        alone = audit(predictable(), model, predict=predict, **STRUCTURE).to_frame()
        assert table.loc[name, alone.columns].tolist() == alone.iloc[0].tolist()
    assert table.difference.tolist() == pytest.approx(table.estimate - table.estimate.min())
    assert "It is clearly ahead." in ranking.sentence
    assert ranking.interval.estimate == pytest.approx(table.estimate.min(), rel=0.01)


def test_it_takes_the_arguments_of_audit():
    _, *of_audit = inspect.signature(fw.audit).parameters.values()
    _, *of_rank = inspect.signature(fw.rank).parameters.values()
    assert of_rank == of_audit


def test_a_search_on_a_short_series_delays_every_models_periods():
    models = {"plain": Ridge(), "tuned": GridSearchCV(Ridge(), {"alpha": [1, 2]}, cv=4)}
    ranking = rank(models, visits(times=8), predict="future", time="visit", rng=None)
    plain, tuned = (ranking.reports[name].run.losses[["row", "fold"]] for name in models)
    assert plain.equals(tuned)
    assert len(plain) < len(audit(visits(times=8), predict="future", time="visit").run.losses)


def close_contest(models=3):
    """The losses of models that share most of their error, and are nearly tied."""
    rng = np.random.default_rng(1)
    losses = rng.uniform(0, 9, (400, 1)) + rng.uniform(0, 4, (400, models))
    return pd.DataFrame(losses).add_prefix("m")


def test_differences_are_paired_and_allow_for_every_pair():
    losses = close_contest(models=5)
    table = rank_losses(losses).to_frame()
    tukey = stats.studentized_range.ppf(0.955, 5, 399) / 2**0.5
    for name in table.index[1:]:
        gaps, row = losses[name] - losses[table.index[0]], table.loc[name]
        assert row.difference == pytest.approx(gaps.mean())
        margins = [row.difference - row.difference_low, row.difference_high - row.difference]
        assert margins == pytest.approx([tukey * gaps.sem()] * 2, rel=0.02)


def test_the_selection_bias_of_two_models_has_a_closed_form():
    losses = close_contest(models=2)
    losses -= losses.mean() - [7, 7.05]
    ranking, se = rank_losses(losses), (losses.m0 - losses.m1).sem()
    bias = se * stats.norm.pdf(0.05 / se)
    assert ranking.interval.estimate - 7 == pytest.approx(bias, rel=0.03)


def test_the_futures_own_variation_is_no_part_of_the_selection_bias():
    """Two models tie over five periods, in each of which one really is the better."""
    period = np.arange(200) // 20
    lead = np.array([0, 0, 0, 0, 0, 1, -1, 2, -2, 0])[period]
    frame = pd.DataFrame({"a": 10 + lead, "b": 10.0, "y": 0.0, "time": np.arange(200)})
    question = {"features": ["a", "b"], "predict": "future", "time": "time", "loss": "absolute"}
    frame[["a", "b"]] += np.array([-5, 5, 0, 0, 0])[period % 5, None]
    ranking = fw.rank({"a": Column("a"), "b": Column("b")}, frame, target="y", **question)
    bias = stats.sem([1, -1, 2, -2, 0]) * stats.norm.pdf(0)
    assert ranking.interval.estimate - 10 == pytest.approx(bias, rel=0.03)


def test_equal_models_lose_selection_bias_and_are_not_told_apart():
    losses = pd.DataFrame(np.random.default_rng(3).uniform(0, 2, (200, 20))).add_prefix("m")
    ranking = rank_losses(losses)
    fair, own = ranking.interval, ranking.reports[ranking.best].interval
    assert abs(fair.estimate - 1) < abs(own.estimate - 1) / 2
    assert fair.covers(1)
    assert fair.low == own.low
    stretch = stats.t.ppf(0.975 ** (1 / 20), 199) / stats.t.ppf(0.975, 199)
    assert fair.high - own.estimate == pytest.approx(
        stretch * (own.high - own.estimate), rel=0.03
    )
    assert "The data cannot tell it apart from “m" in ranking.sentence


def test_a_clear_winner_is_not_moved():
    ranking = rank_losses(close_contest() + np.array([0, 1, 2]))
    assert ranking.interval == ranking.reports["m0"].interval


@pytest.mark.parametrize(
    "extra_loss",
    [np.full(400, 5.0), np.r_[1e6, np.zeros(399)], np.r_[3e3, 1e3, np.zeros(398)]],
    ids=["steadily worse", "one disaster", "two disasters"],
)
def test_a_model_that_cannot_win_changes_nothing(extra_loss):
    losses = close_contest()
    without = rank_losses(losses)
    ranking = rank_losses(losses.assign(hopeless=losses.m0 + extra_loss))
    assert ranking.interval.estimate > ranking.to_frame().estimate.iloc[0]
    columns = ["estimate", "low", "high", "difference_low", "difference_high"]
    pd.testing.assert_frame_equal(ranking.to_frame()[columns][:-1], without.to_frame()[columns])
    for figure in columns[:3]:
        expected = getattr(without.interval, figure)
        assert getattr(ranking.interval, figure) == pytest.approx(expected)
    assert "apart from “m" in ranking.sentence
    assert "“hopeless”" not in ranking.sentence.partition("Its lead over")[0]


def test_a_rival_that_is_still_improving_may_close_the_gap():
    """Least squares on 90 rows of 100 is worse than on all of them."""
    world = fw.scenarios.GaussianLinear(n=100, p=70)
    data = world.draw(np.random.default_rng(0))
    frame = pd.DataFrame(data.X).assign(y=data.y)
    models = {"ridge": Ridge(30), "line": LinearRegression()}
    question = {"features": range(70), "predict": "same_population"}
    ranking = fw.rank(models, frame, target="y", rng=0, **question)
    ridge, line = (world.risk(model.fit(data.X, data.y)) ** 0.5 for model in models.values())
    row = ranking.to_frame().loc["line"]
    assert row.difference_low < line - ridge < row.difference
    assert row.difference - row.difference_low > 1.2 * (row.difference_high - row.difference)


def test_the_sentence_says_what_the_winners_own_audit_would():
    ranking = rank(
        {"far": DummyRegressor(strategy="quantile", quantile=0.9), "mean": MODELS["mean"]}
    )
    assert "than the baseline, always predicting the mean." in ranking.sentence
    assert "baseline" not in rank().sentence
    frame = visits(patients=40).assign(pressure=np.random.default_rng(9).pareto(0.7, 440))
    ranking = rank(frame=frame)
    assert ranking.interval.high == np.inf
    assert "the data set no upper limit" in ranking.sentence
    assert not ranking.to_frame().filter(like="difference").isna().any(axis=None)
    assert "nan" not in ranking._repr_html_()
    ranking.plot().figure.canvas.draw()


def test_an_unseeded_model_scores_the_same_whatever_its_company():
    models = {"tree": ExtraTreeRegressor(max_depth=3)}
    alone = rank(models).reports["tree"]
    in_company = rank({"other": ExtraTreeRegressor(), "ridge": Ridge()} | models).reports[
        "tree"
    ]
    assert (alone.interval, alone.gain) == (in_company.interval, in_company.gain)


@pytest.mark.parametrize("predict", ["new_groups", "future"])
def test_the_baseline_is_fitted_once_for_all_the_models(predict):
    fitted = []

    class Counted(ExtraTreeRegressor):
        def fit(self, X, y):
            fitted.append(len(y))
            return super().fit(X, y)

    options = {"baseline": Counted(), "predict": predict, "time": "visit"}
    alone = rank({"knn": MODELS["knn"]}, **options).reports["knn"]
    fits_for_one = len(fitted)
    last = rank(**options).reports["knn"]
    assert len(fitted) == 2 * fits_for_one > 0
    assert (last.interval, last.gain) == (alone.interval, alone.gain)


def test_the_stored_study_keeps_the_promise():
    study = pd.read_csv(RESULTS / "ranking.csv", index_col=["method", "case"])
    bias = (study.estimate - study.risk).abs().filter(like="useless")
    assert (bias["rank"] < bias["the winner's audit"] / 2).tolist() == [True, True]
    assert study.covers_risk["rank"].min() >= 0.9
    # The series meets seasons that its sample never did.
    holds = study.differences_hold["rank"]
    assert list(holds.index[holds < 0.9]) == ["A real series, 4 models, RMSE"]


def test_a_higher_auc_comes_first_and_its_correction_lowers_it():
    models = {
        "knn": KNeighborsClassifier(15),
        "line": LogisticRegression(),
        "k": KNeighborsClassifier(),
    }
    ranking = rank(models, diagnosed(), target="ill", features=["dose"], metric="auc")
    table = ranking.to_frame()
    assert table.estimate.is_monotonic_decreasing
    assert table.difference.tolist() == pytest.approx(table.estimate.max() - table.estimate)
    assert ranking.interval.estimate < table.estimate.iloc[0]
    assert ranking.interval.low < table.low.iloc[0]
    assert ranking.interval.high == table.high.iloc[0]


def test_a_named_metric_compares_any_models_and_a_function_only_like_outputs():
    rows = diagnosed().assign(ill=lambda rows: 1 * (rows.ill == "yes"))
    models = {"odds": LogisticRegression(), "line": LinearRegression()}
    by_auc = rank(models, rows, target="ill", features=["dose"], metric="auc")
    assert by_auc.to_frame().baseline.tolist() == [0.5, 0.5]
    assert by_auc.reports["line"].plot(curve="calibration").lines
    mixed = rank(models, rows, target="ill", metric=lambda y, score: np.mean(abs(y - score)))
    assert "“line” failed" in mixed.warnings[0]
    assert "needs probabilities" in mixed.warnings[0]


def test_the_order_of_the_models_decides_nothing():
    first, second = rank(frame=visits()), rank(dict(reversed(MODELS.items())), visits())
    assert (first.sentence, first.interval) == (second.sentence, second.interval)


@pytest.mark.parametrize("broken", [Curve(fewest=10**6), Ridge, "ridge", Ridge(alpha=-1)])
def test_a_failing_model_is_named_and_the_rest_are_kept(broken):
    ranking = rank({"broken": broken} | MODELS, predict="future", time="visit")
    whole = rank(predict="future", time="visit")
    assert ranking.to_frame().iloc[:-1].equals(whole.to_frame())
    assert ranking.to_frame().loc["broken"].isna().all()
    assert kinds(ranking) == ["failed", *kinds(whole)]
    assert "“broken” failed" in ranking._repr_html_()


def test_one_model_and_twins_can_be_ranked():
    alone = rank({"only": Ridge()})
    assert alone.interval.low == alone.reports["only"].interval.low
    assert "cannot tell it apart from “b”" in rank({"a": Ridge(), "b": Ridge()}).sentence


def test_models_that_differ_by_rounding_are_twins():
    scaled = make_pipeline(StandardScaler(), LinearRegression())
    ranking = rank({"plain": LinearRegression(), "scaled": scaled})
    assert "cannot tell it apart" in ranking.sentence
    own = ranking.reports[ranking.best].interval
    assert ranking.interval.estimate == own.estimate
    assert ranking.interval.width == pytest.approx(own.width, rel=0.01)


def test_names_stay_text():
    names = ["<script>alert(1)</script>", r"$\oops$ & $5", 3]
    ranking = rank(
        dict(zip(names, [LinearRegression(), Ridge(1e4), DummyRegressor()], strict=True))
    )
    page = BeautifulSoup(ranking._repr_html_(), "html.parser")
    assert page.script is None
    assert [cell.get_text() for cell in page.select("tbody th")] == list(map(str, names))
    ax = ranking.plot()
    ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_yticklabels()][1:] == list(map(str, names))
    assert [line.get_xdata()[0] for line in ax.lines][
        1:
    ] == ranking.to_frame().estimate.tolist()


@pytest.mark.parametrize(
    ("models", "options", "error", "message"),
    [
        ([Ridge()], {}, TypeError, "must be a dict"),
        ({}, {}, TypeError, "must be a dict"),
        (MODELS, {"groups": "patient"}, TypeError, "unexpected keyword argument 'groups'"),
        (MODELS, {"target": "presure"}, ValueError, "Did you mean 'pressure'"),
        (MODELS, {"metric": "auc"}, ValueError, "needs two classes"),
    ],
)
def test_a_fault_that_is_no_one_models_is_an_error(models, options, error, message):
    with pytest.raises(error, match=message):
        rank(models, **options)


WITH_A_GAP = predictable().assign(dose=lambda rows: rows.dose.where(rows.index != 7))


def test_one_cause_of_every_models_failing_is_given_once():
    with pytest.raises(ValueError, match="Every model failed") as caught:
        rank({"ridge": Ridge(), "line": LinearRegression()}, WITH_A_GAP)
    assert str(caught.value).count("['dose'] are missing") == 1
    assert "does not accept" not in str(caught.value)
    with pytest.raises(ValueError, match=r"(?s)“ridge”: .*dose.*“class”: .*an instance"):
        rank({"ridge": Ridge(), "class": Ridge}, WITH_A_GAP)


def test_a_lone_survivor_says_that_its_rivals_failed():
    models = {"ridge": Ridge(), "line": LinearRegression(), "mean": DummyRegressor()}
    ranking = rank(models, WITH_A_GAP)
    assert "compared with “ridge” and “line”, which failed" in ranking.sentence
    assert "no rival" not in ranking.sentence
    assert kinds(ranking).count("failed") == 1
    assert "['dose'] are missing" in ranking.warnings[0]


def test_a_difference_puts_no_rival_outside_the_range():
    """One row holds all of the wild model's loss, so its t interval reaches far below zero."""
    losses = pd.DataFrame({"steady": np.linspace(1, 2, 60), "wild": [10_000] + [1] * 59})
    table = rank_losses(losses).to_frame()
    assert table.estimate.iloc[0] + table.difference_low.iloc[1] >= 0
    assert table.difference_low.iloc[1] == table.low.iloc[1] - table.high.iloc[0]


def test_a_perfect_score_leaves_room_for_a_better_rival():
    rows = pd.DataFrame({"y": [0, 1] * 30}).assign(
        a=lambda rows: rows.y, b=[1, 1] + [0, 1] * 29
    )
    models = {name: ClassColumn(name) for name in "ab"}
    question = {"features": ["a", "b"], "predict": "same_population", "loss": "zero_one"}
    table = fw.rank(models, rows, target="y", rng=0, **question).to_frame()
    assert -table.high["a"] <= table.difference_low["b"] < 0
