"""`audit(metric=…)`: its figures, its interval, its words and its curves."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

import foldwise as fw
from studies.metrics import delong, ledell
from tests.foldwise.audit.audit_data import QUESTIONS, STRUCTURE, audit, kinds, visits
from tests.foldwise.engine.test_metrics import IN_R, TABLE, Given


def diagnosed(patients=40, share=0.25):
    rows = visits(patients, 6)
    return rows.assign(
        ill=np.where(rows.pressure > rows.pressure.quantile(1 - share), "yes", "no")
    )


def classified(frame=None, model=None, **options):
    frame, options = diagnosed() if frame is None else frame, {"metric": "auc"} | options
    return audit(
        frame, model or LogisticRegression(), target="ill", features=["dose"], **options
    )


def given(frame=TABLE, **options):
    options = {"predict": "same_population", "metric": "auc", "rng": 0} | options
    return fw.audit(Given(), frame, target="y", features=["a"], **options)


def test_the_studys_rival_intervals_are_those_of_r():
    y, a, fold = TABLE.y, TABLE.a, TABLE.fold
    assert delong(y, a).se == pytest.approx(IN_R["delong_se_a"])
    assert ledell(y, a, fold, TABLE.index.to_series(), tie=0).se == pytest.approx(
        IN_R["cvauc_se_a"]
    )
    assert ledell(y, a, fold, TABLE.group, tie=0).se == pytest.approx(
        IN_R["cvauc_grouped_se_a"]
    )


@pytest.mark.parametrize("predict", QUESTIONS)
def test_every_question_gives_the_share_of_pairs_ranked_rightly(predict):
    rows = diagnosed()
    report = classified(rows, predict=predict, **STRUCTURE)
    held = report.run.predictions
    assert held.y.tolist() == rows.ill[held.row].tolist()
    # In the future, only the rows of one split are compared.
    parts = [part for _, part in held.groupby(held.fold * predict.startswith("future"))]
    shares, sizes = [], []
    for part in parts:
        ill, well = (part.score[part.y == answer].to_numpy() for answer in ("yes", "no"))
        if len(ill) and len(well):
            shares.append(np.mean(np.sign(ill[:, None] - well) + 1) / 2)
            sizes.append(min(len(ill), len(well)))
    assert report.estimate == pytest.approx(np.average(shares, weights=sizes))
    assert 0 < report.interval.low < report.estimate < report.interval.high < 1
    # In the future, a patient's last known class beats the constant.
    assert report.baseline > 0.5 if predict == "future" else report.baseline == 0.5
    assert report.gain.estimate == pytest.approx(report.estimate - report.baseline)
    assert "AUC in predicting “ill” (positive class “yes”) is estimated" in report.sentence


def test_the_variance_over_groups_is_nearly_the_jackknifes():
    report = given(predict="new_groups", group="group")
    rests = [TABLE[TABLE.group != group] for group in TABLE.group.unique()]
    without = [metrics.roc_auc_score(rest.y, rest.a) for rest in rests]
    assert len(without) >= 20
    jackknife = (len(without) - 1) * np.var(without)
    assert report.interval.se**2 == pytest.approx(jackknife, rel=0.05)


def test_a_season_that_moves_every_rows_chance_earns_no_auc():
    def auc(rng):
        month = np.arange(48).repeat(60)
        season = np.cos(2 * np.pi * month / 12)
        rows = pd.DataFrame({"month": month, "season": season})
        rows[["a", "b"]] = rng.normal(size=(len(rows), 2))
        rows["y"] = rng.random(len(rows)) < special.expit(-1.5 + season)
        question = {"predict": "future", "time": "month", "horizon": 1, "metric": "auc"}
        features = ["season", "a", "b"]
        report = fw.audit(GaussianNB(), rows, target="y", features=features, **question)
        return {"within": report.estimate, "pooled": report.run.metric("auc")}

    found = fw.replicate(auc, 3, rng=0).mean()
    assert found.pooled > 0.6
    assert found.within == pytest.approx(0.5, abs=0.04)  # Three standard errors.


def test_periods_of_one_row_have_no_auc():
    with pytest.raises(ValueError, match=r"none holds every class\. Use a longer horizon"):
        given(TABLE.assign(t=range(len(TABLE))), predict="future", time="t", horizon=1)


def test_a_stable_models_auc_has_delongs_standard_error():
    # DeLong divides each class's sum of squares by one less than its count.
    assert given().interval.se == pytest.approx(IN_R["delong_se_a"], rel=0.01)


def test_a_function_with_no_formula_gets_about_the_same_from_bundles_of_rows():
    def own_auc(y, score):
        return (
            stats.mannwhitneyu(score[y == 1], score[y == 0]).statistic / y.sum() / (1 - y).sum()
        )

    variances = [given(metric=own_auc, rng=seed).interval.se ** 2 for seed in range(4)]
    # Each has about 49 degrees of freedom, less what the bundles share: a tenth in all.
    assert np.mean(variances) == pytest.approx(IN_R["delong_se_a"] ** 2, rel=0.3)


def test_a_function_that_is_a_mean_loss_agrees_with_that_loss():
    rows = visits(30, 6)
    loss = audit(rows, loss="absolute")
    metric = audit(rows, metric=metrics.mean_absolute_error)
    for name in ("estimate", "naive", "optimism"):
        assert getattr(metric, name) == pytest.approx(getattr(loss, name))
    assert metric.interval.se == pytest.approx(loss.interval.se)
    assert metric.interval.low == pytest.approx(loss.interval.low)
    assert metric.gain.estimate == pytest.approx(metric.baseline - metric.estimate)


@pytest.mark.parametrize(
    "metric", ["auc", "r2", metrics.roc_auc_score, metrics.brier_score_loss]
)
def test_optimism_is_positive_when_random_folds_flatter(metric):
    trait = np.random.default_rng(0).normal(size=60).repeat(5)
    rows = pd.DataFrame({"patient": np.arange(60).repeat(5), "dose": trait})
    rows["ill"] = rows.patient % 3 == 0
    report = classified(rows, KNeighborsClassifier(3), metric=metric)
    side = "lower" if metric is metrics.brier_score_loss else "higher"
    assert report.optimism > 0.3
    assert report.sentence.endswith(f"{report.optimism:.0%} {side}.")
    assert "no_gain" in kinds(report)


def test_a_rare_class_reaches_every_fold():
    rows = diagnosed().assign(ill=lambda rows: 1 * (rows.patient < "p10"))
    report = classified(rows)
    assert report.run.predictions.groupby("fold").y.nunique().eq(2).all()


def test_a_perfect_score_still_has_an_interval():
    report = given(TABLE.assign(a=TABLE.y))
    fewest = TABLE.y.value_counts().min()
    assert (report.estimate, report.interval.high) == (1, 1)
    assert report.interval.low == pytest.approx(fewest / (fewest + 1.959964**2))


def test_a_perfect_model_gains_under_a_function_that_falls():
    report = given(TABLE.assign(a=TABLE.y), metric=metrics.brier_score_loss)
    assert report.gain.estimate == pytest.approx(TABLE.y.var(ddof=0), rel=1e-3)


def test_two_positives_that_agree_by_chance_give_no_tight_interval():
    rows = pd.concat([TABLE[TABLE.y == 0], TABLE[TABLE.y == 1].head(2).assign(a=0.4)])
    assert given(rows).interval.width > 0.6


def test_a_precision_without_positive_answers_could_be_almost_anything():
    report = given(metric="precision", threshold=1, frame=TABLE.assign(a=TABLE.a / 2))
    assert report.interval.width > 0.75
    assert (report.gain.low, report.gain.high) == (-1, 1)


def test_the_order_of_rows_and_empty_rows_decide_nothing():
    rows = diagnosed()
    untidy = rows.sample(frac=1, random_state=0).reindex([900, *rows.index[::-1], 901])
    first, second = (classified(each, metric="f1", threshold=0.3) for each in (rows, untidy))
    assert first.sentence == second.sentence
    assert "(positive class “yes”, threshold 0.3)" in first.sentence
    assert second.run.metric("f1", threshold=0.3) == pytest.approx(second.estimate)


def test_weights_count_as_copies():
    weights = np.resize([1, 3], len(TABLE))
    copies = TABLE.loc[TABLE.index.repeat(weights)]
    report = given(TABLE.assign(w=weights), sample_weight="w")
    assert report.estimate == pytest.approx(metrics.roc_auc_score(copies.y, copies.a))
    _, shares = report.plot(curve="calibration").lines[-1].get_data()
    assert shares[0] == pytest.approx(copies.y[copies.a <= TABLE.a.quantile(0.2)].mean())


def test_a_model_with_its_own_threshold_or_no_scores_keeps_its_answers():
    cut = classified(
        model=FixedThresholdClassifier(LogisticRegression(), threshold=0.2), metric="f1"
    )
    assert cut.estimate == classified(metric="f1", threshold=0.2).estimate
    assert cut.estimate != classified(metric="f1").estimate
    assert 0 < classified(model=RidgeClassifier(), metric="specificity").estimate <= 1


def test_a_search_is_held_to_the_metric():
    def warned(scoring):
        search = GridSearchCV(
            KNeighborsClassifier(), {"n_neighbors": [9]}, cv=2, scoring=scoring
        )
        return " ".join(classified(model=search, predict="future", time="visit").warnings)

    assert "scoring='roc_auc'" in warned(None)
    assert "scoring=" not in warned("roc_auc")


def test_the_curves_are_of_the_held_out_scores():
    report = given(positive=0)
    roc = report.plot(curve="roc").lines[0]
    assert np.trapezoid(roc.get_ydata(), roc.get_xdata()) == pytest.approx(IN_R["auc_pooled_a"])
    recall, precision = report.plot(curve="precision_recall").lines[0].get_data()
    assert precision[np.argmax(recall)] == pytest.approx(1 - TABLE.y.mean())
    predicted, seen = report.plot(curve="calibration").lines[-1].get_data()
    assert seen[-1] == np.mean(TABLE.y[TABLE.a < TABLE.a.quantile(0.2)] == 0)
    assert (np.diff(predicted) > 0).all()
    with pytest.raises(ValueError, match="curve must be one of"):
        report.plot(curve="lift")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": "Yes"}, r"positive must be one of \['no', 'yes'\]; got 'Yes'"),
        ({"metric": None, "positive": "yes"}, "need a metric"),
        ({"metric": "acuracy"}, "metric must be one of"),
        ({"model": RidgeClassifier(), "threshold": 0.2}, "predict_proba"),
        (
            {"frame": diagnosed().assign(ill=visits(40, 6).clinic), "metric": "f1"},
            "two classes",
        ),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        classified(**options)


def test_positives_in_one_tested_period_give_no_interval():
    rows = pd.DataFrame({"t": range(100), "a": 0.5}).assign(
        y=lambda r: 1 * r.t.isin([3, 4, 99])
    )
    with pytest.raises(ValueError, match="must have tested rows in more of them"):
        given(rows, predict="future", time="t")
