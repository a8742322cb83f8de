import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import foldwise as fw
from foldwise import montecarlo as mc
from tests.simulation import agrees, exceeds
from tools.notebooks import ROOT, read

CELLS = {c.id: c.source for c in read(ROOT / "book" / "20-benchmarks.ipynb").cells}


def best_of(M):
    """The expected maximum of M independent standard normal variables."""
    normal = stats.norm
    return integrate.quad(lambda z: z * M * normal.pdf(z) * normal.cdf(z) ** (M - 1), -9, 9)[0]


def test_the_opening_quotes_the_real_runs():
    points = 100 * fw.datasets.bert("runs").mnli
    quoted = f"is {points.mean():.2f}%, with a standard error of {points.sem():.2f} percentage"
    assert quoted in CELLS["title"]


def test_the_templates_split_by_their_label_as_the_figure_says():
    accuracy = fw.datasets.bert("runs").drop(columns="mnli").mean().sort_values()
    assert "".join(accuracy.index.str[1]) == "n" * 15 + "e" * 15
    assert accuracy.iloc[14] < 0.5 < 0.8 < accuracy.iloc[15]


def test_the_design_effect_by_enumeration():
    # Two groups of three items. Each group is easy or hard, by the toss of a coin.
    outcomes = np.array(list(itertools.product([0, 1], repeat=6)))
    groups = outcomes.reshape(-1, 2, 3)
    chances = np.mean([stats.bernoulli.pmf(groups, p).prod(axis=2) for p in (0.3, 0.9)], axis=0)
    weights = {"aweights": chances.prod(axis=1), "ddof": 0}
    variance, covariance = np.cov(outcomes.T, **weights)[0, :2]
    stated = variance / 6 * (1 + 2 * covariance / variance)
    assert np.cov(outcomes.mean(axis=1), **weights) == pytest.approx(stated)


def test_the_floor_and_the_disagreement_are_those_of_a_whole_table():
    right = 1.0 * (np.random.default_rng(0).random((7, 11)) < np.linspace(0.1, 0.9, 11))
    source = CELLS["fig-seeds-and-items"].partition("counts =")[0]
    means = pd.Series(right.mean(axis=0))
    found = {"by_item": means, "R": 7, "n": 11}
    exec(source, found)
    pairs = list(itertools.combinations(right, 2))
    assert 2 * found["run_by_item"] == pytest.approx(np.mean([a != b for a, b in pairs]))
    # Chapter 2: the variance of m(D) is the covariance of two runs' scores.
    covariance = np.mean([np.cov(a, b)[0, 1] / 11 for a, b in pairs])
    assert found["floor"] == pytest.approx(covariance, rel=0.05)


@pytest.mark.parametrize("M", [2, 5, 100, 1000])
def test_the_bound_is_above_the_exact_bias(M):
    assert 0.4 < np.sqrt(2 * np.log(M)) - best_of(M) < 0.7


def test_the_real_figures(chapter):
    assert round(chapter.seed_se, 5) == 0.00024
    errors = [chapter.item_se, chapter.premise_se, chapter.binomial_se, chapter.template_se]
    assert np.round(errors, 4).tolist() == [0.0032, 0.0033, 0.0029, 0.0799]
    assert np.sqrt(chapter.floor) == pytest.approx(chapter.item_se, rel=0.01)
    assert chapter.lead < chapter.allowed


def test_pairing_finds_what_the_two_accuracies_miss(chapter):
    a, b = chapter.a, chapter.b
    assert (a.mean(), b.mean(), len(a)) == (0.85, 0.835, 2000)
    assert fw.compare.paired(a, b).pvalue < 0.01 < 0.1 < stats.ttest_ind(a, b).pvalue


def test_the_simulated_power_is_the_exact_power(chapter):
    for gap, found in chapter.powers.items():
        n, u = chapter.needed(gap), chapter.u
        differing = np.arange(n + 1)
        fewest = stats.binom.ppf(0.025, differing, 0.5) - 1
        rejects = stats.binom.cdf(fewest, differing, (u - gap) / (2 * u))
        exact = stats.binom.pmf(differing, n, u) @ rejects
        assert agrees(found, exact)
        assert 0.75 < exact < 0.8


def test_correlation_halves_the_selection_bias(chapter):
    for M, alone, alike in zip(chapter.fields, *chapter.bias.values(), strict=True):
        assert agrees(mc.mean(alone), best_of(M))
        assert agrees(mc.mean(alike), best_of(M) / 2)


def test_the_curse_fades_with_a_lead_and_the_correction_never_flatters(chapter):
    errors = chapter.errors
    assert exceeds(mc.mean(errors[0].best), 2)
    assert exceeds(mc.mean(errors[0].best), mc.mean(errors[4].best))
    assert agrees(mc.mean(errors[10].best), 0)
    assert agrees(mc.mean(errors[10].corrected), 0)
    assert not any(exceeds(mc.mean(each.corrected), 0) for each in errors.values())


def test_the_leak_pays_the_model_that_remembers(chapter):
    leaked = chapter.leaked
    new = leaked[0, "1-NN"]
    for share in (0.1, 0.4):
        assert agrees(mc.mean(leaked[share, "1-NN"] - new - share * (1 - new)), 0)
    assert abs((leaked[0.4, "Logistic"] - leaked[0, "Logistic"]).mean()) < 0.01


def test_only_the_rule_for_all_pairs_holds_among_tied_models(chapter):
    assert agrees(chapter.hold["all pairs"], 0.95)
    exact = stats.studentized_range.cdf(2**0.5 * chapter.quantiles["Bonferroni"], 20, np.inf)
    assert agrees(chapter.hold["Bonferroni"], exact)
    assert exact < 0.85


def test_the_figures_worked_by_hand():
    assert stats.norm.pdf([0, 2]).round(2).tolist() == [0.40, 0.05]
    assert round(stats.norm.ppf(0.975 ** (1 / 20)), 2) == 3.02
    heads = stats.binom(126, 0.5)
    assert np.round([heads.std(), (78 - heads.mean()) / heads.std()], 1).tolist() == [5.6, 2.7]


def test_the_ranking_runs_alone_and_is_as_its_caption_says():
    left = {}
    exec(CELLS["rank"], left)
    best, *_, worst = left["ranking"].to_frame().itertuples()
    assert worst.Index == "3 neighbours"
    assert worst.low < best.high
    assert worst.difference_low > 0
