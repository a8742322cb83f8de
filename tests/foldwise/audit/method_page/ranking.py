"""A ranking. `models` is a list of `Fits`, best first, and a figure is a shortfall."""

import itertools
from typing import NamedTuple

import numpy as np
from scipy import stats

from tests.foldwise.audit.method_page.allowances import interval
from tests.foldwise.audit.method_page.ends import before_allowances, holding
from tests.foldwise.audit.method_page.fits import ALPHA, batches
from tests.foldwise.audit.method_page.gain import (
    about_the_gain,
    gain_spreads,
    least_variance,
    moves,
)
from tests.foldwise.audit.method_page.influence import blocks, gain_influence, influence
from tests.foldwise.audit.method_page.variances import (
    instability,
    jackknife_variance,
    spreads,
    within_batches,
)

DRAWS = 100_000


class Ranking(NamedTuple):
    contenders: int
    estimate: float
    interval: np.ndarray
    gaps: np.ndarray  # An interval for each model but the winner.


def shortfalls(models):
    return np.array([fits.shortfall(influence(fits, fits.matching)[0]) for fits in models])


def for_each_pair(models, variance):
    """The matrix of the s_bc."""
    s = np.zeros((len(models), len(models)))
    for b, c in itertools.combinations(range(len(models)), 2):
        s[b, c] = s[c, b] = variance(models[b], models[c]) ** 0.5
    return s


def gap_spreads(one, other):
    return gain_spreads(one.against(other), max(least_variance(one), least_variance(other)))


def variance_of_the_estimate(fits, read, is_stable=False):
    V = 0
    if fits.unit:
        psi = 0 if is_stable else instability(fits, read)[1]
        V += (1 + psi) * jackknife_variance(fits, read)
    if fits.future:
        _, run = read(fits, fits.matching)
        z = blocks(run, batches(run)).z
        V += max(z.var(), within_batches(run)) / len(z)
    return V


def covariance(sd, s):
    return (sd[:, None] ** 2 + sd**2 - s**2) / 2


def draws(cov):
    values, vectors = np.linalg.eigh(cov)
    normal = np.random.default_rng(1).standard_normal((DRAWS, len(cov)))
    return normal * values.clip(0) ** 0.5 @ vectors.T


def standard_draws(sd, s):
    """Errors with a variance of one, drawn from their correlations."""
    Z = draws(covariance(sd, s) / np.outer(sd, sd))
    return Z / Z.std(axis=0)


def errors_of_gaps(near, is_stable):
    """Each contender's error minus the winner's, for the correction."""
    s = for_each_pair(
        near, lambda b, c: variance_of_the_estimate(b.against(c), gain_influence, is_stable)
    )
    capped = np.minimum(s[0, 1:], (2 * variance_of_the_estimate(near[0], influence)) ** 0.5)
    return np.c_[np.zeros(DRAWS), standard_draws(s[0, 1:], s[1:, 1:]) * capped]


def selection_bias(near):
    if len(near) == 1:
        return 0
    g = shortfalls(near) - shortfalls(near)[0]
    W = errors_of_gaps(near, is_stable=False)
    values = np.linalg.eigvalsh(np.cov(W.T - W.mean(axis=1)))
    factor = 1 - (values.sum() - 2 * values.max()) / ((g - g.mean()) ** 2).sum()
    W = errors_of_gaps(near, is_stable=True)
    return -W[np.arange(DRAWS), (np.clip(factor, 0, 1) * g + W).argmin(axis=1)].mean()


def stretch(tail, spread):
    return stats.t.isf(tail, spread.nu) / spread.t


def winners_interval(winner, sigma, s):
    q = np.quantile(standard_draws(sigma, s).max(axis=1), 1 - ALPHA / 2)
    (L,), (better, worse) = shortfalls([winner]), holding(winner.shortfall(interval(winner)))
    worse = L + stretch(stats.norm.sf(q), spreads(winner, influence)[0]) * (worse - L)
    return holding(winner.shortfall(np.array([better, worse])))


def tails(s, is_near):
    """For each model, the chance that its gap may miss on one side."""
    M, C = len(is_near), is_near.sum()
    if C == 1:
        return np.full(M, ALPHA / (M - 1) / 2)
    errors = draws(covariance(s[0], s))
    pairs = [b - c for b, c in itertools.combinations(errors.T, 2)]
    q = np.quantile(np.max([abs(pair) / pair.std() for pair in pairs], axis=0), 1 - 0.9 * ALPHA)
    return np.where(is_near, stats.norm.sf(q), 0.1 * ALPHA / max(1, C * (M - C)) / 2)


def notable_moves(fits):
    """Those of the allowances that the sentence mentions."""
    plain = before_allowances(fits)
    moved = np.abs(holding(fits.shortfall(interval(fits))) - plain)
    return np.where(moved > np.abs(plain - shortfalls([fits])) / 4, moves(fits), 0)


def gap(winner, rival, tail):
    found = gap_spreads(winner, rival)
    g = np.diff(shortfalls([winner, rival]))
    low, high = g + stretch(tail, found[0]) * about_the_gain(found)
    up, down = notable_moves(winner) - notable_moves(rival)
    return low - max(0, -up) - max(0, down), high + max(0, up) + max(0, -down)


def ranking(models):
    winner, L = models[0], shortfalls(models)
    sigma = np.array([spreads(fits, influence)[0].se for fits in models])
    s = for_each_pair(models, lambda b, c: gap_spreads(b, c)[0].V)
    is_near = L - L[0] <= 3 * np.minimum(s[0], 2**0.5 * sigma[0])
    near, s = list(itertools.compress(models, is_near)), s[np.ix_(is_near, is_near)]
    rivals = zip(models[1:], tails(s, is_near)[1:], strict=True)
    return Ranking(
        contenders=len(near),
        estimate=winner.shortfall(L[0] + selection_bias(near)),
        interval=winners_interval(winner, sigma[is_near], s),
        gaps=np.array([gap(winner, rival, tail) for rival, tail in rivals]),
    )
