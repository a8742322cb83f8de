"""The gain."""

from dataclasses import replace

import numpy as np

from tests.foldwise.audit.method_page.allowances import (
    along_the_curve,
    for_the_final_fit,
    for_the_model,
    tail_of_losses,
    worsening,
)
from tests.foldwise.audit.method_page.ends import before_allowances, effective_rows, holding
from tests.foldwise.audit.method_page.fits import POWER, RATES
from tests.foldwise.audit.method_page.influence import gain_influence, influence
from tests.foldwise.audit.method_page.variances import spreads


def least_variance(fits):
    """What a rate adds, since the two may never have disagreed."""
    if fits.figure not in RATES:
        return 0
    S, _ = influence(fits, fits.matching)
    return 1 / effective_rows(fits, S, spreads(fits, influence)[0].se) ** 2


def gain_spreads(fits, extra):
    return [each._replace(V=each.V + extra) for each in spreads(fits, gain_influence)]


def about_the_gain(found):
    """The ends of a gain's interval, less its estimate."""
    return holding([each.shift + np.array([-1, 1]) * each.t * each.se for each in found])


def lost_to_a_tail(fits):
    delta, _ = tail_of_losses(fits, fits.figure if fits.figure in POWER else "rmse")
    return max(0, worsening(fits, "prediction", delta) - worsening(fits, "baseline", delta))


def moves(fits):
    """How far the model's allowances move the gain's upper end, and its lower."""
    plain = before_allowances(fits)
    up, down = np.abs(for_the_model(fits, *plain) - plain)
    return up, down if fits.figure in RATES else max(down, lost_to_a_tail(fits))


def baselines_moves(fits):
    """Of its better end by its curve, and of each end by that and a wide table."""
    runs = {name: getattr(fits, name) for name in ("matching", "first", "thinned")}
    own = replace(
        fits, **{name: run.assign(prediction=run.baseline) for name, run in runs.items()}
    )
    plain = before_allowances(own)
    curve = plain[0] - along_the_curve(own, plain[0])
    return curve, *np.abs(for_the_final_fit(own, *plain) - plain)


def gain(fits):
    lead, _ = gain_influence(fits, fits.matching)
    low, high = lead + about_the_gain(gain_spreads(fits, least_variance(fits)))
    up, down = moves(fits)
    curve, better, worse = baselines_moves(fits)
    up -= curve
    low, high = low - (better - curve), high + worse
    width = np.ptp(fits.range)
    return np.clip([low - down - max(0, -up), high + max(0, up)], -width, width)
