"""Influence values, against the derivatives of scikit-learn's metrics and the jackknife."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from foldwise._inference.influence import (
    MOST_BUNDLES,
    ByResampling,
    ByRow,
    balanced_halves,
    influence_by_cell,
)
from foldwise._scoring.influence import of_mean
from foldwise._scoring.metrics import find_metric

SEEDS = st.integers(0, 2**32 - 1)


def rows_with_ties(seed, classes=2):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(14) % classes)
    chances = rng.multinomial(4, np.ones(classes) / classes, 14) / 4
    scores = chances[:, 1] if classes == 2 else chances
    return y, scores, rng.uniform(0.5, 3, 14)


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        *product(["auc", "average_precision", "roc_auc_ovr", "roc_auc_ovr_weighted"], [2, 3]),
        ("r2", 2),
    ],
)
@settings(max_examples=4)
@given(seed=SEEDS)
def test_a_value_is_the_weight_times_the_derivative_in_it(name, classes, seed):
    metric = find_metric(name)
    y, scores, weights = rows_with_ties(seed, classes)
    step = 1e-7
    value = metric.function(y, scores, sample_weight=weights)
    nudged = [
        metric.function(y, scores, sample_weight=weights * (1 + step * one_row))
        for one_row in np.eye(len(y))
    ]
    found = metric.influence_values(y, scores, weights)
    assert found == pytest.approx((np.array(nudged) - value) / step, abs=1e-6)


@pytest.mark.parametrize("name", ["roc_auc_ovo", "roc_auc_ovo_weighted"])
@settings(max_examples=2)
@given(seed=SEEDS)
def test_an_auc_of_pairs_moves_so_when_a_row_is_repeated(name, seed):
    """scikit-learn takes no weights here, so one of 2,001 copies stands for a small change."""
    metric = find_metric(name)
    y, scores, _ = rows_with_ties(seed, classes=3)
    copies = np.arange(14).repeat(2000)
    value = metric.function(y, scores)
    found = metric.influence_values(y, scores, np.ones(14))
    for row in range(3):
        more = np.append(copies, row)
        change = metric.function(y[more], scores[more]) - value
        assert found[row] == pytest.approx(2000 * change, abs=1e-4)


@settings(max_examples=5)
@given(seed=SEEDS)
def test_one_deletion_from_each_cell_is_the_whole_jackknife(seed):
    y, scores, _ = rows_with_ties(seed)
    answers = (scores > 0.5).astype(int)

    def kappa(rows):
        return metrics.cohen_kappa_score(y[rows], answers[rows])

    without = np.array([kappa(others) for others in ~np.eye(14, dtype=bool)])
    found = influence_by_cell(kappa, 2 * y + answers, np.ones(14))
    assert found == pytest.approx(13 / 14 * (without.mean() - without))


@given(seed=SEEDS, count=st.integers(2, 50))
def test_resampling_a_mean_gives_its_influence_values(seed, count):
    rng = np.random.default_rng(seed)
    blocks = np.repeat(np.arange(count), rng.integers(1, 6, count))
    values, weights = rng.uniform(0.5, 3, (2, len(blocks)))
    resampled = ByResampling(
        lambda rows: np.average(values[rows], weights=weights[rows]), weights
    )
    by_formula = ByRow(of_mean(values, weights))
    assert resampled.totals(blocks) == pytest.approx(by_formula.totals(blocks))


def test_every_pair_of_bundles_shares_as_many_halves():
    halves = balanced_halves(MOST_BUNDLES).astype(int)
    assert (halves.T @ halves == 14 + 15 * np.eye(MOST_BUNDLES)).all()


def test_the_variance_of_a_median_is_steady_and_near_its_true_one():
    rows = 50
    ratios = []
    for values in np.random.default_rng(0).standard_normal((200, rows)):
        median = ByResampling(
            lambda kept, values=values: np.median(values[kept]), np.ones(rows)
        )
        totals = median.totals(np.arange(rows))
        ratios.append(totals @ totals / (np.pi / 2 / rows))
    assert 0.8 < np.median(ratios) < 1.25
    assert np.mean(np.less(ratios, 0.25)) < 0.05


@pytest.mark.parametrize("refusal", [lambda: np.nan, lambda: 1 / 0])
def test_a_figure_that_needs_most_of_the_rows_gets_the_jackknife(refusal):
    values = np.random.default_rng(0).standard_normal(20)

    def spread(rows):
        return values[rows].std() if rows.sum() > 15 else refusal()

    without = np.array([spread(others) for others in ~np.eye(20, dtype=bool)])
    totals = ByResampling(spread, np.ones(20)).totals(np.arange(20))
    assert totals == pytest.approx(19 / 20 * (without.mean() - without))
