"""Allowances. Every end is a shortfall, so the better end is the lower."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import integrate

from tests.foldwise.audit.method_page.ends import before_allowances, holding
from tests.foldwise.audit.method_page.fits import ALPHA, POWER, RATES
from tests.foldwise.audit.method_page.influence import (
    blocks,
    influence,
    losses,
    relative_error,
    resampled,
)
from tests.foldwise.audit.method_page.variances import bell_mccaffrey, instability


def along_the_curve(fits, better):
    L_1, L_thin = (
        fits.shortfall(influence(fits, run)[0]) for run in (fits.first, fits.thinned)
    )
    steps = (1 - fits.a) * fits.b / (1 - fits.b)
    if fits.figure == "own":
        return better - steps * max(0, L_thin - L_1)
    return better / max(1, (L_thin / L_1) ** steps)


def for_a_wide_table(fits, better, worse):
    r, psi = instability(fits, influence) if fits.unit else (np.nan, 0)
    if psi <= 1:
        return better, worse
    if abs(fits.p - fits.n) <= (1 - fits.a) * fits.n:
        worse = np.inf
    factor = r ** (1 / POWER.get(fits.figure, 1))
    return (better * factor, worse) if fits.p < fits.n else (better, worse / factor)


def below_chance(fits, better):
    """For two classes. Guessing has a shortfall of one half."""
    if fits.figure not in RATES or fits.future:
        return better
    L = fits.shortfall(influence(fits, fits.matching)[0])
    return better - min(max(0, L - 1 / 2), L - better)


def tail(e):
    """Hill's index, and the Delta that is added to the mean loss."""
    positive = np.sort(e[e > 0])[::-1]
    k = int(len(positive) ** 0.5)
    gamma = np.log(positive[:k] / positive[k]).mean()
    excess, _ = integrate.quad(lambda x: x**-gamma - x**-0.5, ALPHA / 2, 1)
    return gamma, max(0, -np.log(ALPHA / 2) / len(e) * positive[0] * excess)


def tail_of_losses(fits, figure):
    """Delta, and whether it opens the upper end."""
    run = fits.matching.assign(e=losses(figure, fits.matching))
    w = run.weight / run.weight.sum()
    mean = w @ run.e
    gamma, delta = tail((run.row.nunique() * w * run.e).groupby(run.row).sum().to_numpy())
    is_open = gamma >= 1 and delta > mean
    if fits.unit is not None:
        d = blocks(run.assign(w=w, u=w * (run.e - mean)), fits.unit).d
        delta = max(delta, tail((mean + (len(d) - 1) * d).to_numpy())[1])
    return delta, is_open


def stretched(run, column, delta):
    """The run, with its largest error stretched until the mean squared error is Delta more."""
    w, error = run.weight / run.weight.sum(), run.y - run[column]
    worst = (w * error**2).idxmax()
    farther = run.loc[worst, ["y", column]].astype(float).abs().idxmax()
    step = (error[worst] ** 2 + delta / w[worst]) ** 0.5 - abs(error[worst])
    run = run.copy()
    run.loc[worst, farther] += np.sign(run.loc[worst, farther]) * step
    return run


def with_more_loss(fits, figure, delta):
    return (figure ** POWER[fits.figure] + delta) ** (1 / POWER[fits.figure])


def worsening(fits, column, delta):
    """How much worse the model's figure would be with that tail, or the baseline's."""
    S, run = influence(fits, fits.matching, column)
    if fits.figure in POWER:
        return with_more_loss(fits, S, delta) - S
    after, _ = influence(replace(fits, future=False), stretched(run, column, delta), column)
    return max(0, fits.sign * (after - S))


def for_a_long_tail(fits, worse):
    if fits.figure in POWER:
        delta, is_open = tail_of_losses(fits, fits.figure)
        return np.inf if is_open else with_more_loss(fits, worse, delta)
    delta, is_open = tail_of_losses(fits, "rmse")
    L = fits.shortfall(influence(fits, fits.matching)[0])
    rise = worsening(fits, "prediction", delta)
    return np.inf if is_open and rise > (2**0.5 - 1) * L else worse + rise


def for_its_own_tail(fits, worse):
    bundle = pd.Series(pd.factorize(fits.matching.row)[0] % 50)
    S, run = resampled(relative_error, fits.matching, "prediction", bundle)
    gamma, delta = tail((S + blocks(run, bundle).z).to_numpy())
    return np.inf if gamma >= 1 and delta > S else worse + delta


def is_a_handful(fits):
    units = blocks(influence(fits, fits.matching)[1], fits.unit)
    return 2 ** -bell_mccaffrey(units.w) > ALPHA


def for_the_final_fit(fits, better, worse):
    """The ends after the learning curve and a wide table."""
    return holding(
        [(along_the_curve(fits, better), worse), for_a_wide_table(fits, better, worse)]
    )


def for_the_model(fits, better, worse):
    """The same, and after a score below chance."""
    final = for_the_final_fit(fits, better, worse)
    return holding([final, (below_chance(fits, better), worse)])


def interval(fits):
    better, worse = before_allowances(fits)
    found = list(for_the_model(fits, better, worse))
    if fits.figure not in RATES:
        found.append(for_a_long_tail(fits, worse))
        if fits.figure == "own":
            found.append(for_its_own_tail(fits, worse))
        if fits.unit and is_a_handful(fits):
            found.append(np.inf)
    return holding(np.clip(fits.shortfall(np.array(found)), *fits.range))
