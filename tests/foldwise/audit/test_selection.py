"""The allowances for selection, on normal errors whose covariance is known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from foldwise._inference import selection


def paired_errors(covariance):
    variances = np.diag(covariance)
    return np.sqrt((variances[:, None] + variances - 2 * covariance).clip(0))


def quantile(level):
    return stats.norm.isf((1 - level) / 2)


@pytest.mark.parametrize("M", [2, 5, 20])
@pytest.mark.parametrize("correlation", [0, 0.75])
def test_tied_models_have_the_expected_maximum_and_tukeys_quantile(M, correlation):
    paired = paired_errors(correlation + (1 - correlation) * np.eye(M))
    normal = stats.norm
    maximum, _ = integrate.quad(
        lambda z: z * M * normal.pdf(z) * normal.cdf(z) ** (M - 1), -9, 9
    )
    bias = selection.selection_bias(np.zeros(M), paired, winner_error=1)
    assert bias == pytest.approx(maximum * np.sqrt(1 - correlation), abs=0.02)
    tukey = stats.studentized_range.ppf(0.955, M, np.inf) / np.sqrt(2)
    found = quantile(selection.level_for_contenders(paired, 0.95))
    assert found == pytest.approx(tukey, abs=0.03)


@pytest.mark.parametrize("level", [0.8, 0.95, 0.99999])
def test_independent_models_have_sidaks_quantile_whatever_their_precision(level):
    errors = np.array([1, 0.2, 3, 1.5])
    found = selection.level_for_winner(errors, paired_errors(np.diag(errors**2)), level)
    exact = stats.norm.ppf(((1 + level) / 2) ** (1 / 4))
    assert quantile(found) == pytest.approx(exact, abs=0.03)


def test_the_intervals_cover_with_unequal_variances_and_correlations():
    errors = np.array([0.5, 0.7, 1, 1, 1.5, 2])
    covariance = 0.7 ** abs(np.subtract.outer(range(6), range(6))) * np.outer(errors, errors)
    paired = paired_errors(covariance)
    Z = np.random.default_rng(1).multivariate_normal(np.zeros(6), covariance, 50_000)

    reach = quantile(selection.level_for_winner(errors, paired, 0.95))
    assert np.mean((reach * errors < -Z).any(axis=1)) == pytest.approx(0.025, abs=0.004)
    reach = quantile(selection.level_for_contenders(paired, 0.95))
    missed = abs(Z[:, :, None] - Z[:, None]) > reach * paired
    assert missed.any(axis=(1, 2)).mean() == pytest.approx(0.045, abs=0.005)


@pytest.mark.parametrize("M", [2, 3, 4, 12])
def test_the_gaps_of_independent_models_shrink_by_james_and_steins_factor(M):
    gaps = np.linspace(0, 4, M)
    factor = 1 - max(0, M - 3) / np.sum((gaps - gaps.mean()) ** 2)
    shrunken = selection.shrunken_gaps(gaps, paired_errors(np.eye(M)), winner_error=1)
    assert shrunken == pytest.approx(factor * gaps, rel=0.03)


def test_twins_do_not_count_as_further_models_to_shrink_among():
    same = np.repeat([0, 1], 5)
    gaps = 0.5 * same
    paired = paired_errors(np.equal.outer(same, same) * 1.0)
    assert selection.shrunken_gaps(gaps, paired, winner_error=1) == pytest.approx(gaps)


def test_a_huge_standard_error_does_not_make_a_contender():
    gaps, gap_errors = np.array([0, 1, 1, 50.0]), np.array([0, 0.5, 0.1, 50])
    assert selection.contenders(gaps, gap_errors, winner_error=1).tolist() == [0, 1]


@settings(max_examples=25, derandomize=True, deadline=None)
@given(M=st.integers(1, 5), seed=st.integers(0, 1000), unit=st.sampled_from([1e-9, 1e9]))
def test_standard_errors_need_not_fit_together_and_their_unit_decides_nothing(M, seed, unit):
    rng = np.random.default_rng(seed)
    errors = rng.choice([0, 0.5, 1, 3], M)
    paired = np.triu(rng.choice([0, 0.1, 1, 5], (M, M)), 1)
    paired += paired.T
    gaps = np.r_[0, rng.uniform(0, 2, M - 1)]

    def allowances(unit):
        return (
            selection.selection_bias(unit * gaps, unit * paired, unit * errors[0]) / unit,
            selection.level_for_winner(unit * errors, unit * paired, 0.95),
            selection.level_for_contenders(unit * paired, 0.95),
        )

    bias, for_winner, for_pairs = allowances(1)
    assert 0 <= bias <= 3 * errors[0]
    assert 0.95 - 1e-12 <= for_winner <= 1 - 0.05 / M + 1e-12
    assert 0.95 < for_pairs < 1
    assert allowances(unit) == pytest.approx((bias, for_winner, for_pairs), abs=1e-4)
