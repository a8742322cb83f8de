import itertools
import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_fscore_support, roc_auc_score
from sklearn.model_selection import LeaveOneOut, StratifiedKFold, cross_val_predict
from statsmodels.stats.proportion import proportion_confint

from foldwise import montecarlo as mc
from tests.simulation import agrees, exceeds
from tools.notebooks import ROOT, code_cells, read

CELLS = {c.id: c.source for c in code_cells(read(ROOT / "book" / "19-classifiers.ipynb"))}
ORACLES = ROOT / "tests" / "foldwise" / "data" / "metric_oracles.json"
R = json.loads(ORACLES.read_text("utf-8"))


@pytest.fixture(scope="module")
def code():
    """The functions of some cells, without the chapter's simulations."""
    variables = {"np": np, "pd": pd}
    for cell_id in ("auc", "delong", "ledell"):
        exec(CELLS[cell_id], variables)
    return SimpleNamespace(**variables)


@pytest.fixture(scope="module")
def table():
    """Synthetic, with ties, and with unequal groups and folds."""
    rows = pd.read_csv(ORACLES.with_suffix(".csv"))
    return (
        rows.y.to_numpy() == 1,
        rows.a.to_numpy(),
        rows.fold.to_numpy(),
        rows.group.to_numpy(),
    )


def test_the_confusion_matrix_worked_by_hand():
    y, flagged = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [40, 20, 120, 820], axis=1)
    precision, recall, f1, _ = np.round(precision_recall_fscore_support(y, flagged), 2)
    assert (recall[1], recall[0], precision[1], f1[1]) == (0.67, 0.87, 0.25, 0.36)
    assert np.mean(y == flagged) == 0.86


def test_the_seven_patients(code):
    y = np.arange(7) < 3
    assert roc_auc_score(y, code.seven) == pytest.approx(9 / 12)
    assert code.delong(y, code.seven)[1] == pytest.approx(0.215, abs=5e-4)


def test_the_block_for_ones_own_data_runs_alone_and_is_close_to_the_jackknife():
    left = {}
    exec(CELLS["by-hand"], left)
    block = SimpleNamespace(**left)
    y, unit = block.y.to_numpy(), block.unit.to_numpy()
    p = cross_val_predict(block.model, block.X, y, cv=block.whole, method="predict_proba")[:, 1]
    assert pytest.approx(roc_auc_score(y, p)) == block.A
    without = [roc_auc_score(y[unit != man], p[unit != man]) for man in np.unique(unit)]
    jackknife = (block.G - 1) * np.var(without)
    assert block.variance / (1 + block.psi) == pytest.approx(jackknife, rel=0.03)
    trials = block.A * (1 - block.A) / block.variance
    kurtosis = block.G * np.sum(block.U**4) / np.sum(block.U**2) ** 2
    alpha = 2 * stats.norm.sf(stats.t.ppf(0.975, 2 * block.G / (kurtosis - 1)))
    wilson = proportion_confint(block.A * trials, trials, alpha, method="wilson")
    assert (block.low, block.high) == pytest.approx(wilson)


def test_delong_gives_the_values_of_proc(code, table):
    expected = R["auc_pooled_a"], R["delong_se_a"]
    assert code.delong(*table[:2]) == pytest.approx(expected, abs=1e-10)


def test_ledell_gives_the_values_of_cvauc(code, table):
    y, p, fold, group = table
    for unit, se in [(np.arange(len(y)), "cvauc_se_a"), (group, "cvauc_grouped_se_a")]:
        found = code.ledell(y, p, fold, unit, tie=0)
        assert found == pytest.approx((R["auc_fold_mean_a"], R[se]), abs=1e-10)


def test_with_one_fold_ledell_is_delong_with_other_divisors(code, table):
    y, p, *_ = table
    y, p = np.repeat([True, False], 30), np.concatenate([p[y][:30], p[~y][:30]])
    se = code.ledell(y, p, np.zeros(60), np.arange(60))[1]
    assert se**2 == pytest.approx(code.delong(y, p)[1] ** 2 * 29 / 30)


def training_means(y, cv):
    return cross_val_predict(DummyRegressor(), y[:, None], 1.0 * y, cv=list(cv.split(y, y)))


@pytest.mark.parametrize(("positives", "rows"), [(1, 2), (1, 9), (6, 50), (10, 13)])
def test_the_training_mean_has_a_pooled_leave_one_out_auc_of_zero(positives, rows):
    y = np.arange(rows) < positives
    assert roc_auc_score(y, training_means(y, LeaveOneOut())) == 0


def test_the_training_mean_on_stratified_folds():
    even, uneven = (
        roc_auc_score(y, training_means(y, StratifiedKFold(10)))
        for y in (np.arange(320) < 20, np.arange(320) < 25)
    )
    assert uneven < even == 0.5


def test_the_averaged_auc_is_unbiased_by_enumeration_and_the_pooled_is_not(code):
    # One binary feature, unequal folds, and a learner that gives each value's smoothed share.
    y, fold = np.array([1, 0, 0, 1, 1, 0, 0, 0]) == 1, np.array([0, 0, 0, 1, 1, 1, 1, 1])
    chance = np.where(y, 0.7, 0.4)
    expected = np.zeros(3)
    for x in map(np.array, itertools.product([0, 1], repeat=len(y))):
        p, own, true = np.empty(len(y)), [], []
        for test in (fold == 0, fold == 1):
            shares = [
                (y[~test & (x == v)].sum() + 1) / (sum(~test & (x == v)) + 2) for v in (0, 1)
            ]
            p[test] = np.take(shares, x[test])
            own.append(code.auc(y[test], p[test]))
            true.append(0.5 + np.sign(shares[1] - shares[0]) * (0.7 - 0.4) / 2)
        weight = np.where(x, chance, 1 - chance).prod()
        expected += weight * np.array([np.mean(own), np.mean(true), code.auc(y, p)])
    averaged, truth, pooled = expected
    assert averaged == pytest.approx(truth)
    assert pooled < truth - 0.01


def test_the_fast_fit_and_the_closed_forms_are_those_of_scikit_learn(chapter):
    rng = np.random.default_rng(0)
    X, y = chapter.patients(20, 300, 1.5, rng)
    training = np.arange(320) % 10 > 0
    b = chapter.logistic(X, y, training[None])
    model = LogisticRegression(tol=1e-9).fit(X[training], y[training])
    assert b[0] == pytest.approx([*model.intercept_, *model.coef_[0]], abs=1e-5)

    X, y = chapter.patients(40_000, 600_000, 1.5, rng)
    p = special.expit(model.decision_function(X))
    assert chapter.true_auc(b, 1.5)[0] == pytest.approx(roc_auc_score(y, p), abs=0.004)
    assert chapter.true_f1(b, 1.5, 0.2)[0] == pytest.approx(f1_score(y, p >= 0.2), abs=0.008)


def test_the_clinics_model_is_right_94_times_in_100_and_flags_nobody(chapter):
    assert chapter.p.max() < 0.5
    assert roc_auc_score(np.arange(50) < 6, chapter.loo[:, 1]) == 0


def test_stratifying_trims_only_the_smaller_variance(chapter):
    plain, stratified = (mc.sd(chapter.moves(kind)) for kind in chapter.kinds)
    assert exceeds(plain, stratified)
    assert exceeds(mc.sd(chapter.signal["Stratified pooled AUC"]), 3 * plain.value)
    assert not chapter.signal["Stratified empty"].any()


def test_the_averaged_auc_is_unbiased_and_pooling_lowers_it(chapter):
    for study, kind in itertools.product([chapter.noise, chapter.signal], chapter.kinds):
        assert agrees(mc.mean(chapter.error(study, kind, "averaged", "AUC")), 0)
        assert exceeds(mc.mean(chapter.gap(study, f"{kind} averaged", f"{kind} pooled")), 0)


def test_averaging_lowers_f1(chapter):
    for kind in chapter.kinds:
        lost = chapter.gap(chapter.signal, f"{kind} pooled", f"{kind} averaged", "F1")
        assert exceeds(mc.mean(lost), 0)


def test_copying_before_the_split_and_tuning_on_the_test_rows_both_flatter(chapter):
    assert exceeds(mc.mean(chapter.copying[0]), 0.9)
    assert agrees(mc.mean(chapter.copying[1]), 0.5)
    assert exceeds(mc.mean(chapter.optimism), 0.04)


def test_balancing_spoils_the_brier_score(chapter):
    assert (len(chapter.loans), round(chapter.loans.reject.mean(), 2)) == (1989, 0.12)
    assert chapter.brier(chapter.balanced) > 1.5 * chapter.brier(chapter.plain)


def test_the_ranking_holds_out_the_same_whole_men_for_every_model(chapter):
    men, ranking = chapter.men, chapter.ranking
    assert (len(men), men.nr.nunique(), round(men.union.mean(), 2)) == (8 * 545, 545, 0.24)
    first, *others = (
        report.run.predictions.set_index("row").fold for report in ranking.reports.values()
    )
    assert all(first.equals(other) for other in others)
    assert (first.groupby(men.nr).nunique() == 1).all()
    assert ranking.interval.estimate <= chapter.winner.estimate
    by_call = ranking.reports["logistic"].interval
    assert by_call.width == pytest.approx(chapter.high - chapter.low, rel=0.25)


def test_the_stored_coverages_are_as_the_caption_says(chapter):
    assert (chapter.stored["audit"].covers_risk > 0.9).all()
    for method in ("DeLong", "LeDell"):
        assert (chapter.stored["audit"].width > chapter.stored[method].width).all()
        assert agrees(chapter.covers(method, "200 rows, balanced"), 0.95)
        for design in chapter.designs[2:]:
            assert exceeds(0.95, chapter.covers(method, design))
