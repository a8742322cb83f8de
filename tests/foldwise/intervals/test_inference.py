"""The formulas on plain arrays that the oracles of the public functions do not reach."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from foldwise._inference import learning_curve
from foldwise._inference.blocks import Blocks, block_scores
from foldwise._inference.interval import (
    Variance,
    log_scale_interval,
    t_interval,
    wilson_interval,
)
from foldwise._inference.means import bell_mccaffrey_df, corrected_variance
from foldwise._inference.over_time import OverBatches
from foldwise._inference.over_units import OverFolds
from foldwise._inference.spread import Conditions, Scores

CONDITIONS = Conditions(level=0.95, in_steps=False, most_instability=1, drifts=False)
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


def equal_blocks(means):
    shares = np.full(len(means), 1 / len(means))
    return Blocks(totals=shares * (means - means.mean()), shares=shares)


def test_one_run_of_folds_gets_the_corrected_variance_and_the_new_regions_own():
    source = OverFolds(folds=equal_blocks(LOSSES[:7]), repeats=1, share_of_region=2 / 7)
    corrected = corrected_variance(LOSSES[:7], n_train=6, n_test=1)
    assert source.variance_of_estimate(CONDITIONS) == pytest.approx(corrected.value)
    (spread,) = source.spreads(CONDITIONS)
    of_two_folds = LOSSES[:7].var(ddof=1) / 2
    assert spread.variance.value == pytest.approx(corrected.value + of_two_folds)
    assert spread.variance.df == corrected.df


def test_two_variances_combine_as_in_welchs_test():
    first, second = LOSSES[:5], 3 * LOSSES[5:]
    sources = tuple(OverBatches(batches=equal_blocks(means)) for means in (first, second))
    (spread,) = Scores(sources=sources, conditions=CONDITIONS).spreads()
    found = spread.variance
    welch = stats.ttest_ind(first, second, equal_var=False)
    assert found.df == pytest.approx(welch.df)
    assert (first.mean() - second.mean()) / found.value**0.5 == pytest.approx(welch.statistic)


def test_the_final_improvement_is_exact_if_the_log_loss_is_linear_in_one_over_the_rows():
    def loss(rows):
        return 3 * np.exp(40 / rows)

    found = (loss(56) / loss(70)) ** learning_curve.steps_to_final_fit(kept=0.8, trained=0.7)
    assert found == pytest.approx(loss(70) / loss(100))
