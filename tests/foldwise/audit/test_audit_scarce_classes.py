"""Rows that lack a class or a mistake, and classes that are coded in another way."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

import foldwise as fw


def loans(n, rng):
    """The safe half of the borrowers default about twice in a thousand."""
    rows = pd.DataFrame({"x": rng.normal(size=n)})
    rows["y"] = (rng.random(n) < special.expit(2 * rows.x - 5)).astype(int)
    return rows.assign(band=np.where(rows.x < 0, "safe", "risky"))


POPULATION = loans(200_000, np.random.default_rng(0))
MODEL = LogisticRegression().fit(POPULATION[["x"]][:5000], POPULATION.y[:5000])
SAMPLE = POPULATION[5000:5800].assign(y=lambda rows: rows.y * (rows.band == "risky"))


def validate(rows, model=MODEL, **options):
    question = {"target": "y", "features": ["x"], "predict": "same_population"}
    return fw.audit(model, rows, unseen=True, **question | options)


@pytest.mark.parametrize(
    ("loss", "score"), [("brier", metrics.brier_score_loss), ("log", metrics.log_loss)]
)
def test_a_part_that_often_has_no_event_is_covered(loss, score):
    safe = POPULATION[POPULATION.band == "safe"]
    truth = score(safe.y, MODEL.predict_proba(safe[["x"]])[:, 1])

    def trial(rng):
        rows = loans(600, rng)
        part = validate(rows, loss=loss).by("band").loc["safe"]
        has_none = not rows.y[rows.band == "safe"].any()
        return {"covers": part.low <= truth <= part.high, "has_none": has_none}

    found = fw.replicate(trial, 30, rng=0).mean()
    assert found.has_none > 0.3
    assert found.covers >= 0.9


def test_with_no_mistake_the_upper_end_adds_the_exact_binomial_limit_of_typical_ones():
    safe = SAMPLE[SAMPLE.band == "safe"]
    chances = MODEL.predict_proba(safe[["x"]])[:, 1]
    limit = stats.binomtest(0, len(safe)).proportion_ci().high
    part = validate(SAMPLE, loss="brier").by("band").loc["safe"]
    assert part.high == pytest.approx(
        np.mean(chances**2) + limit * np.median((1 - chances) ** 2)
    )


def test_a_model_that_is_certain_and_never_yet_wrong_has_no_upper_log_loss():
    rows = SAMPLE.assign(y=SAMPLE.band)
    report = validate(rows, DecisionTreeClassifier().fit(rows[["x"]], rows.y), loss="log")
    assert (report.estimate, report.interval.high) == (0, np.inf)
    assert report.gain.low == -np.inf
    assert "No tested row was given the wrong class" in report.sentence


def test_a_rate_of_one_class_rests_on_that_class_alone():
    parts = validate(SAMPLE, metric="specificity").by("band")
    negatives = (SAMPLE.band == "safe").sum()
    wilson = stats.binomtest(negatives, negatives).proportion_ci(method="wilson")
    assert parts.estimate["safe"] == 1
    assert parts.low["safe"] == pytest.approx(wilson.low, abs=1e-3)
    assert parts.low["risky"] > 0.95
    assert np.isnan(validate(SAMPLE, metric="sensitivity").by("band").estimate["safe"])


@pytest.mark.parametrize("metric", ["balanced_accuracy", "f1_macro", "matthews_corrcoef"])
def test_a_figure_of_several_classes_has_no_value_in_a_part_of_one(metric):
    parts = validate(SAMPLE, metric=metric).by("band")
    assert parts.loc["safe", ["estimate", "low", "high", "baseline"]].isna().all()
    risky = SAMPLE[SAMPLE.band == "risky"]
    expected = metrics.get_scorer(metric)(MODEL, risky[["x"]], risky.y)
    assert parts.estimate["risky"] == pytest.approx(expected)


def test_accuracy_keeps_its_value_in_a_part_of_one_class():
    assert validate(SAMPLE, metric="accuracy").by("band").estimate["safe"] == 1


@pytest.mark.parametrize("options", [{}, {"metric": "accuracy"}, {"loss": "brier"}])
def test_classes_coded_from_one_are_refused_by_a_model_that_knows_zero(options):
    with pytest.raises(ValueError, match=r"has no \[0\], and has \[2\] instead\. Spell"):
        validate(SAMPLE.assign(y=SAMPLE.y + 1), **options)


def test_rows_that_lack_one_of_the_models_classes_give_a_metric_of_classes():
    model = LogisticRegression().fit(SAMPLE[["x"]], np.digitize(SAMPLE.x, [0, 1]))
    rows = SAMPLE.assign(y=(SAMPLE.x > 0).astype(int))
    report = validate(rows, model, metric="accuracy")
    assert report.estimate == pytest.approx(model.score(rows[["x"]], rows.y))
    with pytest.raises(ValueError, match="can be scored only on rows of every class"):
        validate(rows, model, loss="brier")


@settings(max_examples=8)
@given(
    labels=st.sampled_from([("no", "yes"), ("yes", "no"), (0, 1), (1, 2)]),
    column=st.integers(0, 1),
    metric=st.sampled_from([None, "auc"]),
)
def test_a_model_gains_nothing_over_its_own_probability_of_either_class(labels, column, metric):
    rows = SAMPLE.assign(y=np.array(labels)[SAMPLE.y])
    model = LogisticRegression().fit(rows[["x"]], rows.y)
    rows["p"] = model.predict_proba(rows[["x"]])[:, column]
    report = validate(rows, model, baseline="p", metric=metric)
    assert report.gain.estimate == pytest.approx(0, abs=1e-9)
    assert f"read as the probability of “{model.classes_[column]}”" in report.sentence


@pytest.mark.parametrize(("chance", "label"), [(0.03, 1), (0.97, 0), (0.5, 1)])
def test_a_column_that_never_varies_is_read_by_its_level(chance, label):
    report = validate(SAMPLE.assign(p=chance), baseline="p", loss="brier")
    assert f"read as the probability of “{label}”" in report.sentence
    assert report.baseline == pytest.approx(np.mean((chance - (SAMPLE.y == label)) ** 2))


def test_a_column_that_ranks_well_keeps_its_class_however_high_it_runs():
    rows = SAMPLE.assign(p=special.expit(SAMPLE.x + 2))
    report = validate(rows, baseline="p", metric="auc")
    assert report.baseline == pytest.approx(metrics.roc_auc_score(rows.y, rows.p))


def test_a_finished_model_is_not_said_to_be_fitted_with_the_copies():
    sentence = validate(pd.concat([SAMPLE, SAMPLE[:50]])).sentence
    assert "50 rows are copies of others, and were not scored again." in sentence


@pytest.mark.parametrize("seed", range(5))
def test_a_column_that_runs_backwards_by_the_chance_of_a_few_groups_keeps_its_class(seed):
    rng = np.random.default_rng(seed)
    site = np.arange(20).repeat(100)
    risk = np.sort(rng.uniform(0, 0.3, 20))
    rows = pd.DataFrame({"x": 0.0, "p": np.linspace(0.18, 0.08, 20)[site]})
    rows["y"] = (rng.random(len(rows)) < risk[site]).astype(int)
    report = validate(rows, baseline="p", loss="brier")
    assert report.baseline == pytest.approx(metrics.brier_score_loss(rows.y, rows.p))


def test_whole_groups_may_hold_the_mistakes_that_a_sample_lacks():
    rows = SAMPLE.assign(y=(SAMPLE.x > 0).astype(int), site=np.arange(len(SAMPLE)) % 20)
    certain = DecisionTreeClassifier().fit(rows[["x"]], rows.y)
    report = validate(rows, certain, predict="new_groups", group="site", loss="brier")
    assert report.interval.high == pytest.approx(stats.binomtest(0, 20).proportion_ci().high)


def test_a_column_that_ranks_backwards_at_the_right_level_is_refused():
    rows = SAMPLE.assign(p=1 - special.expit(SAMPLE.x + 2))
    with pytest.raises(ValueError, match=r"much higher in the rows of 0.*give 1 minus it"):
        validate(rows, baseline="p", metric="auc")
