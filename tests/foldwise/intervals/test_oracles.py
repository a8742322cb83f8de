"""Every interval and test, against the outputs of independent implementations."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

import foldwise as fw
from foldwise._engine.problem import read_problem
from foldwise._engine.refit import Refitter
from foldwise.intervals import _resampling

ORACLES = Path(__file__).parents[1] / "data" / "interval_oracles.json"
CASES = json.loads(ORACLES.read_text())["cases"]


def cases(method):
    found = [case for case in CASES if case["method"] == method]
    assert found
    return pytest.mark.parametrize("case", found, ids=lambda case: case["id"])


def check(case, *results):
    """Every output of the case must be an attribute of one of the results."""
    found = {name: value for result in results for name, value in vars(result).items()}
    names = {"lower": "low", "upper": "high", "p": "pvalue"}
    for name, expected in case["outputs"].items():
        assert found[names.get(name, name)] == pytest.approx(expected, rel=1e-8), name


def sizes(case):
    return {name: case["inputs"][name] for name in ("n_train", "n_test")}


@cases("naive_fold_t")
def test_fold_t(case):
    found, expected = fw.intervals.fold_t(case["inputs"]["scores"]), case["outputs"]
    assert [found.low, found.high, found.estimate / found.se] == pytest.approx(
        [expected["lower"], expected["upper"], expected["statistic"]], rel=1e-8
    )


@cases("corrected_t")
def test_corrected_t(case):
    given = case["inputs"]
    if "scores" in given:
        check(case, fw.intervals.corrected_t(given["scores"], **sizes(case)))
        return
    for shape in [-1, (given["repeats"], given["K"])]:
        a, b = (np.reshape(given[name], shape) for name in ("scores_a", "scores_b"))
        test = fw.compare.corrected_t(a, b, **sizes(case))
        check(case, test, fw.intervals.corrected_t(a - b, **sizes(case)))


@cases("wald")
def test_wald(case):
    given = case["inputs"]
    folds = given["fold"] if given["variance"] == "within_fold" else None
    check(case, fw.intervals.wald(given["losses"], folds=folds))


@cases("cluster_robust")
def test_cluster(case):
    check(case, fw.intervals.cluster(case["inputs"]["losses"], case["inputs"]["group"]))


@cases("hac")
def test_hac(case):
    check(case, fw.intervals.hac(case["inputs"]["losses"], lags=case["inputs"]["lags"]))


@cases("conservative_z")
def test_conservative_z(case, monkeypatch):
    given = case["inputs"]
    estimate, halves = np.mean(given["full_scores"]), np.mean(given["half_scores"], axis=2)
    run = SimpleNamespace(repeat_scores=np.array([estimate, *halves.ravel()]))
    monkeypatch.setattr(_resampling, "score_splits", lambda *_: run)
    check(
        case, fw.intervals.conservative_z(LinearRegression(), np.zeros((30, 1)), np.zeros(30))
    )


@cases("nested_cv")
@pytest.mark.parametrize(
    "model", [LinearRegression(), make_pipeline(LinearRegression())], ids=["fast", "refitted"]
)
def test_nested_cv_from_the_data(case, model):
    labels = np.array(case["inputs"]["fold"])
    problem = read_problem(model, case["data"]["X"], case["data"]["y"], loss="squared")
    losses = _resampling._nested_losses(Refitter(problem, rng=0), labels)
    np.testing.assert_allclose(losses, case["inputs"]["losses"], rtol=1e-8)
    found = _resampling._nested_interval(labels, losses, 0.95)
    check(case, found)
    bounds = {"interior": "", "ceiling": "ceiling", "floor": "floor", "negative_mse": "floor"}
    if (bound := bounds.get(case["id"].removeprefix("nested_"))) is not None:
        assert bound in found.note
        assert bool(bound) == bool(found.note)


@cases("5x2cv_f")
def test_five_by_two_f(case):
    a, b = case["inputs"]["scores_a"], case["inputs"]["scores_b"]
    check(case, fw.compare.five_by_two_f(a, b))
    check(case, fw.compare.five_by_two_f(np.ravel(a), np.ravel(b)))


@cases("bayes_correlated_t")
def test_bayesian_t(case):
    given = case["inputs"]
    a, b = given["scores_a"], given["scores_b"]
    check(case, fw.compare.bayesian_t(a, b, rope=given["rope"], **sizes(case)))


@cases("diebold_mariano")
def test_diebold_mariano(case):
    given = case["inputs"]
    a, b, lags = given["losses_a"], given["losses_b"], given["lags"]
    lags = None if case["id"].endswith("default_lags") else lags
    check(case, fw.compare.diebold_mariano(a, b, horizon=given["horizon"], lags=lags))
