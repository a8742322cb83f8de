"""The ends, before any allowance."""

import numpy as np

from tests.foldwise.audit.method_page.fits import RATES
from tests.foldwise.audit.method_page.influence import influence
from tests.foldwise.audit.method_page.variances import spreads


def effective_rows(fits, S, se):
    run = fits.matching
    if fits.figure == "error":
        return min(S * (1 - S) / se**2, run.row.nunique())
    m = run.groupby("y")[fits.unit or "row"].nunique().min()
    return min(S * (1 - S) / se**2, m**2)


def ends(fits, S, spread):
    if fits.figure in RATES:
        k = spread.t**2 / effective_rows(fits, S, spread.se)
        return np.roots([1 + k, -(2 * S + k), S**2]) + spread.shift
    steps = spread.shift + np.array([-1, 1]) * spread.t * spread.se
    if fits.figure == "own":
        return S + steps
    L = fits.shortfall(S)
    return fits.shortfall(L * np.exp(fits.sign * steps / L))


def holding(intervals):
    return np.array([np.min(intervals), np.max(intervals)])


def before_allowances(fits):
    """The shortfalls at the better end and at the worse."""
    S, _ = influence(fits, fits.matching)
    found = [ends(fits, S, spread) for spread in spreads(fits, influence)]
    return holding(fits.shortfall(np.clip(found, *fits.range)))
