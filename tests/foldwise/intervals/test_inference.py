"""The formulas on plain arrays that the oracles of the public functions do not reach."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from foldwise._inference import audit_variances, learning_curve
from foldwise._inference.blocks import block_scores, pseudo_values
from foldwise._inference.interval import (
    Variance,
    log_scale_interval,
    t_interval,
    wilson_interval,
)
from foldwise._inference.means import bell_mccaffrey_df, corrected_variance

LOSSES = np.random.default_rng(0).exponential(size=42)


@pytest.mark.parametrize("successes", [0, 3, 17])
def test_wilsons_interval_with_the_normal_quantile_is_that_of_statsmodels(successes):
    symmetric = t_interval(successes / 17, Variance(value=0), level=0.9)
    found = wilson_interval(symmetric, trials=17)
    expected = sm.stats.proportion_confint(successes, 17, alpha=0.1, method="wilson")
    assert (found.low, found.high) == pytest.approx(expected)
    assert symmetric.degenerate
    assert not found.degenerate


def test_the_log_scale_interval_is_students_for_the_logarithm():
    found = log_scale_interval(t_interval(5, Variance(value=4, df=7), level=0.8))
    expected = np.exp(stats.t.interval(0.8, 7, loc=np.log(5), scale=2 / 5))
    assert (found.low, found.high) == pytest.approx(expected)


def test_the_pseudo_values_of_a_mean_are_its_blocks_means_less_a_constant():
    blocks = np.arange(42) % 6
    found = pseudo_values(lambda rows: LOSSES[rows].mean(), blocks)
    assert found + 6 * LOSSES.mean() == pytest.approx(LOSSES.reshape(7, 6).mean(axis=0))


def test_the_scores_of_unequal_blocks_keep_the_pooled_mean():
    blocks = np.repeat([0, 1, 2], [2, 10, 30])
    assert block_scores(LOSSES, blocks).mean() == pytest.approx(LOSSES.mean())


def test_bell_and_mccaffreys_degrees_of_freedom_by_their_definition():
    sizes = np.array([1, 2, 4, 13])
    n = sizes.sum()
    membership = np.eye(4)[np.repeat(range(4), sizes)]
    residual_maker = np.eye(n) - 1 / n
    columns = residual_maker @ membership / np.sqrt(1 - sizes / n)
    eigenvalues = np.linalg.eigvalsh(columns.T @ columns)
    expected = eigenvalues.sum() ** 2 / (eigenvalues**2).sum()
    assert bell_mccaffrey_df(sizes) == pytest.approx(expected)


def test_one_run_of_folds_gets_the_corrected_variance():
    found = audit_variances.over_folds(LOSSES[:7], repeats=1, least_correction=0).variance
    expected = corrected_variance(LOSSES[:7], n_train=6, n_test=1)
    assert (found.value, found.df) == pytest.approx((expected.value, expected.df))


def test_two_variances_combine_as_in_welchs_test():
    first, second = LOSSES[:5], 3 * LOSSES[5:]
    parts = [audit_variances.over_batches(scores) for scores in (first, second)]
    found = audit_variances.combined(parts).variance
    welch = stats.ttest_ind(first, second, equal_var=False)
    assert found.df == pytest.approx(welch.df)
    assert (first.mean() - second.mean()) / found.value**0.5 == pytest.approx(welch.statistic)


def test_the_final_improvement_is_exact_if_the_log_loss_is_linear_in_one_over_the_rows():
    def loss(rows):
        return 3 * np.exp(40 / rows)

    found = learning_curve.final_fit_improvement(loss(56) / loss(70), kept=0.8, untrained=0.3)
    assert found == pytest.approx(loss(70) / loss(100))
