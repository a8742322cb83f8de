"""The allowances for having compared several models, and chosen the best.

The winner comes first in every array. `gaps` says how far each model is behind it, and
`paired[a, b]` is the standard error of the difference between two models. A function that
returns a level gives that of each separate two-sided interval, so that each can keep its own
degrees of freedom.
"""

import math

import numpy as np
from scipy import special

from foldwise._input.arguments import Floats, Positions

# A model that is more standard errors behind the winner than this is no contender.
_REACH = 3
# The share of the error rate that goes to the differences between contenders.
_CONTENDERS_SHARE = 0.9
_DRAWS = 2**15
# A quantile with fewer draws beyond it is too rough, and Bonferroni's rule stands in.
_FEWEST_BEYOND = 20
# Two models are twins if their difference varies by less than this share of the largest's.
_TWINS = 1e-6


def contenders(gaps: Floats, gap_errors: Floats, winner_error: float) -> Positions:
    """The models that could have won: ``gap ≤ 3 · min(se of gap, √2 · winner's se)``.

    Setting the rest aside follows Zrnic and Fithian (2024), with a tighter screen than their
    proof needs. `studies/ranking.py` measures the result.
    """
    return np.flatnonzero(gaps <= _REACH * _if_tied(gap_errors, winner_error))


def shrunken_gaps(gaps: Floats, paired: Floats, winner_error: float) -> Floats:
    """The gaps, less the part of their scatter that chance accounts for.

    This is James and Stein's estimator, in Bock's (1975) form for correlated errors. The gaps
    are multiplied by ``1 − (Σ λ − 2 max λ) / Σ (gap − mean)²``, kept within 0 and 1, where the
    λ are the eigenvalues of the errors' covariance about their own mean. Up to three models
    are left as they are.
    """
    scatter = float(np.sum((gaps - gaps.mean()) ** 2))
    if not scatter:
        return gaps
    errors = _errors_of_gaps(paired, winner_error)
    centred = errors - errors.mean(axis=1, keepdims=True)
    values = np.linalg.eigvalsh(np.cov(centred.T))
    by_chance = values.sum() - 2 * values.max()
    return gaps * float(np.clip(1 - by_chance / scatter, 0, 1))


def selection_bias(gaps: Floats, paired: Floats, winner_error: float) -> float:
    """By how much the best of the contenders' figures flatters its model.

    This is the parametric bootstrap of Tan, Simon and Witten (2014). It takes the gaps for the
    truth, adds normal errors, and averages the error of whichever model then wins.
    """
    errors = _errors_of_gaps(paired, winner_error)
    winners = (gaps + errors).argmin(axis=1)
    return max(0.0, -float(errors[np.arange(_DRAWS), winners].mean()))


def level_for_winner(errors: Floats, paired: Floats, level: float) -> float:
    """The level at which the pessimistic ends of all the contenders' intervals hold together.

    It comes from the ``(1 + level) / 2`` quantile of the largest standardised error: the max-t
    method (Hothorn, Bretz and Westfall, 2008). The end then holds for whichever model won.
    """
    largest = _standard_draws(_covariance(errors, paired)).max(axis=1)
    tail = _tail_of_each(largest, (1 - level) / 2, fewest=1, most=len(errors))
    return 1 - 2 * tail


def level_for_contenders(paired: Floats, level: float) -> float:
    """The level at which the differences of all pairs of contenders hold together, by max-t.

    The data chose the winner, so any pair might have been shown.
    """
    errors = _draws(_covariance_of_gaps(paired))
    largest = np.zeros(_DRAWS)
    for first in range(1, len(paired)):
        differences = errors[:, :first] - errors[:, [first]]
        spread = differences.std(axis=0)
        spread[spread <= _TWINS * paired.max()] = np.inf
        largest = np.maximum(largest, np.abs(differences / spread).max(axis=1))
    ends = max(2, len(paired) * (len(paired) - 1))
    tail = _tail_of_each(largest, _CONTENDERS_SHARE * (1 - level), fewest=2, most=ends)
    return 1 - 2 * tail


def level_for_others(*, contending: int, others: int, level: float) -> float:
    """The level for a model that is no contender, from the error rate that the contenders left.

    Bonferroni's rule shares that among all pairs of a contender and another model.
    """
    left = 1 - level if contending == 1 else (1 - _CONTENDERS_SHARE) * (1 - level)
    return 1 - left / max(1, contending * others)


def _errors_of_gaps(paired: Floats, winner_error: float) -> Floats:
    """Draws of each model's error minus the first's. What they all share decides nothing."""
    paired = np.where(paired > _TWINS * winner_error, paired, 0)
    return _standard_draws(_covariance_of_gaps(paired)) * _if_tied(paired[0], winner_error)


def _if_tied(gap_errors: Floats, winner_error: float) -> Floats:
    """Each gap's standard error, at most that of two independent models like the winner.

    A few disastrous predictions give a model a huge standard error. The normal distribution
    would read that as a chance of being far better than the winner.
    """
    return np.minimum(gap_errors, math.sqrt(2) * winner_error)


def _covariance(errors: Floats, paired: Floats) -> Floats:
    """``Cov(A, B) = (Var A + Var B − Var(A − B)) / 2``."""
    covariance: Floats = (errors[:, None] ** 2 + errors**2 - paired**2) / 2
    return covariance


def _covariance_of_gaps(paired: Floats) -> Floats:
    return _covariance(paired[0], paired)


def _draws(covariance: Floats) -> Floats:
    """Normal errors, a row for each draw, with any negative eigenvalue set to zero.

    The variances were estimated one by one, so they need not fit together. The draws only
    compute an integral, so they are the same whatever the caller's seed.
    """
    values, vectors = np.linalg.eigh(covariance)
    root = (vectors * np.sqrt(values.clip(min=0))) @ vectors.T
    draws: Floats = np.random.default_rng(0).standard_normal((_DRAWS, len(root))) @ root
    return draws


def _standard_draws(covariance: Floats) -> Floats:
    """Errors with the same correlations, and a variance of one. A constant has no error."""
    scale = np.sqrt(covariance.diagonal())
    scale[scale == 0] = np.inf
    draws = _draws(covariance / np.outer(scale, scale))
    spread = draws.std(axis=0)
    standardised: Floats = draws / np.where(np.isinf(scale), np.inf, spread)
    return standardised


def _tail_of_each(largest: Floats, chance: float, *, fewest: int, most: int) -> float:
    """The normal tail beyond the point that the `largest` error passes with this `chance`.

    That chance is shared by at least the `fewest` ends of intervals, and at most by `most`.
    """
    if chance * _DRAWS < _FEWEST_BEYOND:
        return chance / most
    tail = special.ndtr(-np.quantile(largest, 1 - chance))
    return float(np.clip(tail, chance / most, chance / fewest))
