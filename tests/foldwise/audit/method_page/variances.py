"""Rows, groups and places, and the future.

`read` gives the influence values of a figure, or of a gain.
"""

from typing import NamedTuple

import numpy as np
from scipy import stats

from tests.foldwise.audit.method_page.fits import ALPHA, POWER, batches, stretches
from tests.foldwise.audit.method_page.influence import blocks, losses


class Spread(NamedTuple):
    V: float
    nu: float
    shift: float = 0

    @property
    def se(self):
        return self.V**0.5

    @property
    def t(self):
        return stats.t.ppf(1 - ALPHA / 2, self.nu)


def instability(fits, read):
    """The correlation r, and psi."""
    d, d_thin = (blocks(read(fits, run)[1], fits.unit).d for run in (fits.first, fits.thinned))
    if len(d) < 20:
        return np.nan, 1
    r = d.corr(d_thin)
    scale = np.arccos(fits.b**0.5) if fits.figure == "error" else 1 - fits.b**0.5
    psi_max = max(1, 2 * min(fits.n, fits.p) / abs(fits.n - fits.p))
    return r, min(psi_max, (1 - r) / scale)


def bell_mccaffrey(w):
    c = (w**2 / (1 - w)).to_numpy()
    return 1 / ((w**2).sum() + 2 * np.tril(np.outer(c, c), -1).sum())


def jackknife_variance(fits, read):
    d = blocks(read(fits, fits.matching)[1], fits.unit).d
    return (len(d) - 1) / len(d) * (d**2).sum()


def over_units(fits, read):
    units = blocks(read(fits, fits.matching)[1], fits.unit)
    G, d = len(units), units.d
    kurtosis = G * (d**4).sum() / (d**2).sum() ** 2
    nu_2 = np.inf if fits.figure == "error" else 2 * G / (kurtosis - 1)
    _, psi = instability(fits, read)
    V = (1 + psi + G / fits.places) * jackknife_variance(fits, read)
    return Spread(V=V, nu=min(bell_mccaffrey(units.w), nu_2))


def is_changing(fits, run):
    z = blocks(run, stretches(run.time, 20)).z
    if len(z) >= 4 and stats.linregress(z.index, z).pvalue < ALPHA / 2:
        return True
    random = fits.random
    e = losses(fits.figure if fits.figure in POWER else "rmse", random)  # Or the Brier score.
    u = random.weight * (e - np.average(e, weights=random.weight))
    z = u.groupby(stretches(random.time, 20)).mean()
    bowl = stats.linregress((z.index - np.mean(z.index)) ** 2, z)
    return len(z) >= 4 and bowl.slope > 0 and bowl.pvalue < ALPHA / 2


def within_batches(run):
    """The variance v, which the sampling of its rows gives to a batch."""
    batch = blocks(run, batches(run))
    N, B, G = len(run), len(batch), 1
    Q = N * (run.u**2).sum() - (batch.u**2 / batch.w).sum()
    if "group" in run and N - B - run.group.nunique() + 1 > 0:
        group = blocks(run, "group")
        Q, G = Q - (group.u**2 / group.w).sum(), len(group)
    return B * max(0, Q) / (N - B - G + 1)


def over_time(fits, read):
    """The level interval's spread, and any trend's."""
    _, run = read(fits, fits.matching)
    z, v = blocks(run, batches(run)).z, within_batches(run)
    B = len(z)

    def variance(s2, h):
        between = max(0, s2 - v)
        return h * (v + between) + between

    found = [Spread(V=variance(z.var(), 1 / B), nu=B - 1)]
    if B >= 3 and is_changing(fits, run):
        x, ahead = np.arange(B) - (B - 1) / 2, (B + 1) / 2
        line = np.polynomial.Polynomial.fit(x, z, 1)
        s2 = ((z - line(x)) ** 2).sum() / (B - 2)
        V = variance(s2, 1 / B + ahead**2 / (x @ x))
        found.append(Spread(V=V, nu=B - 2, shift=line(ahead)))
    return found


def added(one, two):
    V = one.V + two.V
    return Spread(V=V, nu=V**2 / (one.V**2 / one.nu + two.V**2 / two.nu), shift=one.shift)


def spreads(fits, read):
    """The spread of each interval that the reported one must hold."""
    if not fits.future:
        return [over_units(fits, read)]
    if fits.unit is None:
        return over_time(fits, read)
    return [added(each, over_units(fits, read)) for each in over_time(fits, read)]
