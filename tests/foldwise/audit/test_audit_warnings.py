"""Every kind of warning can be had from an audit, and a script can read it."""

import copy
import json
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    BaggingRegressor,
    GradientBoostingRegressor,
    HistGradientBoostingRegressor,
)
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline

import foldwise as fw
from tests.foldwise.audit.audit_data import (
    FUTURE,
    PLACES,
    ROWS,
    ZERO,
    audit,
    kinds,
    predictable,
)

CLEAN, ROW = predictable(), np.arange(330)


def changed(frame=CLEAN, **columns):
    return {"frame": frame.assign(**columns)}


def feature(values, **options):
    return changed(extra=values) | {"features": ["dose", "extra"]} | options


def tuned(model, **options):
    return {"model": GridSearchCV(model, {}, cv=2, **options)}


FEW = {"frame": predictable(patients=3)}
FLAT = changed(pressure=0.0) | ROWS
# What to change in an audit of CLEAN to bring about each kind.
CAUSES = {
    "empty_rows": {"frame": CLEAN.reindex(range(331))},
    "empty_feature": FEW
    | changed(FEW["frame"], clinic="")
    | {"features": ["clinic"], "model": ZERO},
    "stray_mark": feature(np.where(ROW == 0, "North.", "North"), model=ZERO),
    "no_gain": {"model": DummyRegressor()},
    "inner_split": FEW | {"model": BaggingRegressor(RidgeCV(), n_estimators=1)},
    "early_stopping": FEW
    | {"model": GradientBoostingRegressor(n_estimators=1, n_iter_no_change=1)},
    "blind_search": {"frame": predictable(patients=4)} | tuned(ZERO, scoring=lambda *_: np.nan),
    "other_scoring": {"frame": predictable(patients=4), "loss": "absolute"} | tuned(ZERO),
    "unweighted_search": changed(predictable(patients=4), weight=1)
    | {"sample_weight": "weight"}
    | tuned(make_pipeline(ZERO)),
    "rare_classes": changed(pressure=ROW < 4) | {"model": DummyClassifier()},
    "one_row": changed(pressure=CLEAN.pressure.where(ROW != 7, 1000)),
    "small_squares": PLACES | {"block_size": 0.1},
    "single_rows": changed(patient=ROW),
    "groups_ignored": {"predict": "same_population"},
    "times_ignored": {"time": "visit"},
    "places_ignored": {"coords": ["east", "north"]},
    "newcomers": changed(patient=ROW) | FUTURE,
    "identifies_new": feature(ROW // 11),
    "identifies_known": feature(ROW // 11, **FUTURE),
    "degenerate": FLAT,
}


def test_a_clean_table_has_no_warning():
    assert audit(CLEAN).warnings == ()


def test_every_kind_in_the_source_has_a_cause():
    sources = (path.read_text("utf-8") for path in Path(fw.__file__).parent.rglob("*.py"))
    written = set(re.findall(r'\b[Cc]aution\(\s*(?:kind=)?"(\w+)"', "".join(sources)))
    # Only a ranking gives the first of these, and only a splitter the second.
    assert written - {"failed", "degrees"} == set(CAUSES)


@pytest.mark.filterwarnings("ignore:One or more of the test scores are non-finite")
@pytest.mark.parametrize("kind", CAUSES)
def test_each_kind_is_given_once(kind):
    assert kinds(audit(**{"frame": CLEAN} | CAUSES[kind])).count(kind) == 1


@pytest.mark.parametrize(
    "duplicate",
    [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))],
    ids=["copy", "deepcopy", "pickle"],
)
def test_warnings_are_plain_text_that_keeps_its_kind(duplicate):
    report = audit(**FEW, time="visit")
    twin = duplicate(report)
    assert type(twin.warnings) is tuple
    assert json.loads(json.dumps(twin.warnings)) == [str(text) for text in report.warnings]
    assert "times_ignored" in kinds(twin)
    assert [duplicate(warning).kind for warning in report.warnings] == kinds(twin)
    assert repr(twin) == repr(report)


@pytest.mark.filterwarnings("ignore:One or more of the test scores are non-finite")
@pytest.mark.parametrize(
    ("kind", "words"),
    [("blind_search", "in part for an untuned model"), ("single_rows", "than a shuffle")],
)
def test_the_sentence_says_what_changes_the_figures_meaning(kind, words):
    assert words in audit(**{"frame": CLEAN} | CAUSES[kind]).sentence


@pytest.mark.parametrize("unseen", [False, True])
def test_the_sentence_counts_the_classes_if_one_may_be_a_slip(unseen):
    answers = np.where(ROW == 0, "yse", np.where(ROW % 2, "yes", "no"))
    model = DummyClassifier().fit(CLEAN[["dose", "cost"]], answers)
    report = audit(CLEAN.assign(pressure=answers), model, unseen=unseen)
    assert "for 3 classes, of which “yse” has fewer than 5 rows" in report.sentence


@pytest.mark.parametrize(
    ("model", "question", "differs"),
    [
        (RidgeCV(), {}, True),
        (make_pipeline(RidgeCV(cv=3)), FUTURE, True),
        (RidgeCV(cv=3), ROWS, False),
        (RidgeCV(cv=KFold(3)), {}, False),
    ],
)
def test_the_sentence_says_if_a_plain_fit_would_tune_on_other_folds(model, question, differs):
    sentence = audit(CLEAN, model, **question).sentence
    assert ("The folds inside RidgeCV followed the same rule" in sentence) == differs


@pytest.mark.parametrize("rows", [10_000, 10_001])
def test_the_folds_stop_early_just_if_the_final_fit_does(rows):
    stopped = []

    class Booster(HistGradientBoostingRegressor):
        def fit(self, X, y):
            stopped.append(super().fit(X, y).do_early_stopping_)
            return self

    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 2)), columns=["x", "y"])
    model = make_pipeline(Booster(max_iter=1, max_bins=2, max_depth=1))
    audit(frame, model, target="y", features=["x"], **ROWS)
    model.fit(frame[["x"]], frame.y)
    assert set(stopped) == {rows > 10_000}
    assert model[-1].early_stopping == "auto"


def test_a_report_can_be_pickled_though_its_metric_cannot():
    report = audit(CLEAN, metric=lambda y, prediction: np.median(abs(y - prediction)))
    assert pickle.loads(pickle.dumps(report)).sentence == report.sentence
