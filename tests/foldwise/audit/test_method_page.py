"""`audit` and `rank` agree with a second implementation, written from book/method.md."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

from tests.foldwise.audit.method_page.allowances import interval
from tests.foldwise.audit.method_page.gain import gain
from tests.foldwise.audit.method_page.influence import influence
from tests.foldwise.audit.method_page.ranking import ranking
from tests.foldwise.audit.method_page.spying import audited, ranked

ROWS = {"predict": "same_population"}
GROUPS = {"predict": "new_groups", "group": "group"}
SERIES = {"predict": "future", "time": "time"}
PANEL = SERIES | {"group": "group"}
NEW_PANEL = PANEL | {"predict": "future_new_groups"}
PLACES = np.random.default_rng(1).uniform(0, 100, (70, 2))
AREA = {"predict": "new_places", "coords": ["east", "north"]}
MAP = AREA | {"at": PLACES}
WEIGHTED = {"sample_weight": "weight"}


def table(n=120, p=2, sizes=None, times=None, tail=None, growth=0, classes=False, signal=True):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n, p))).add_prefix("x")
    frame["time"] = np.arange(n) % (times or n)
    frame["weight"] = rng.uniform(0.3, 3, n)
    frame[["east", "north"]] = rng.uniform(0, 100, (n, 2))
    noise = rng.normal(size=n) if tail is None else rng.standard_t(tail, n)
    frame["y"] = frame.x0 + noise * (1 + growth * frame.time / frame.time.max())
    if sizes is not None:
        frame["group"] = np.repeat(np.arange(len(sizes)), sizes)
        frame["y"] += rng.normal(0, 0.5, len(sizes))[frame.group]
    frame["baseline"] = frame.x0 / 3 + rng.normal(0, 0.5, n)
    if classes:
        frame["y"] = (frame.y > 0.3).astype(int)
        frame["baseline"] = special.expit(frame.baseline)
    if not signal:
        frame["x0"] -= frame.groupby("y").x0.transform("mean")
    return frame


UNEQUAL = {"n": 325, "sizes": np.arange(1, 26)}
BALANCED = {"n": 480, "sizes": [20] * 24, "times": 20}
MOST_COLUMNS = [f"x{column}" for column in range(1, 30)]
CASES = {
    "stable rows": ({}, "rmse", ROWS),
    "unstable rows": ({"p": 30}, "rmse", ROWS),
    "weighted rows": ({}, "rmse", ROWS | WEIGHTED),
    "absolute errors": ({}, "absolute", ROWS),
    "wide, before the peak": ({"n": 60, "p": 42}, "rmse", ROWS),
    "wide, at the peak": ({"n": 60, "p": 57}, "rmse", ROWS),
    "wide, past the peak": ({"n": 60, "p": 75}, "rmse", ROWS),
    "a long tail": ({"tail": 2.5}, "rmse", ROWS),
    "a long tail, weighted": ({"tail": 2.5}, "rmse", ROWS | WEIGHTED),
    "a tail with no mean": ({"tail": 1}, "rmse", ROWS),
    "unequal groups": (UNEQUAL, "rmse", GROUPS),
    "groups with a long tail": (UNEQUAL | {"tail": 2}, "rmse", GROUPS),
    "few groups": ({"sizes": [15] * 8}, "rmse", GROUPS),
    "a handful of groups": ({"sizes": [24] * 5}, "rmse", GROUPS),
    "an error rate": ({"classes": True}, "error", ROWS),
    "an error rate over groups": (UNEQUAL | {"classes": True}, "error", GROUPS),
    "an AUC over rows": ({"classes": True}, "auc", ROWS),
    "a weighted AUC": ({"classes": True}, "auc", ROWS | WEIGHTED),
    "an AUC over groups": (UNEQUAL | {"classes": True}, "auc", GROUPS),
    "an AUC over periods": ({"n": 300, "classes": True}, "auc", SERIES),
    "a level series": ({"n": 200}, "rmse", SERIES),
    "a series with a trend": ({"n": 400, "growth": 8}, "rmse", SERIES),
    "a weighted series with a tail": ({"n": 400, "tail": 8}, "rmse", SERIES | WEIGHTED),
    "a series of many periods": ({"n": 238}, "rmse", SERIES | {"horizon": 7}),
    "a panel of known groups": (BALANCED, "rmse", PANEL),
    "a panel of new groups": (BALANCED, "rmse", NEW_PANEL),
    "a uniform map": ({}, "rmse", MAP),
    "the surveyed area": ({}, "rmse", AREA),
    "a series that improves": ({"n": 400, "growth": -0.9}, "rmse", SERIES),
    "an R²": ({}, "r2", ROWS),
    "an R² on a wide table": ({"n": 60, "p": 42}, "r2", ROWS),
    "an R² with a long tail": ({"tail": 2.5}, "r2", ROWS),
    "an R² with a long tail, weighted": ({"tail": 2.5}, "r2", ROWS | WEIGHTED),
    "an R² with a tail that has no mean": ({"tail": 1}, "r2", ROWS),
    "an R² over groups with a long tail": (UNEQUAL | {"tail": 2}, "r2", GROUPS),
    "an R² over periods": ({"n": 200}, "r2", SERIES | WEIGHTED),
    "an R² over batches, with a trend": (
        {"n": 400, "growth": 8},
        "r2",
        SERIES | {"horizon": 10},
    ),
    "a percentage error": ({}, "percentage", ROWS),
    "a metric of one's own": ({"n": 50}, "own", ROWS),
    "a metric of one's own, over groups": (UNEQUAL, "own", GROUPS),
    "a metric of one's own, over few groups": ({"sizes": [15] * 8}, "own", GROUPS),
    "a thinned baseline": ({"p": 30}, "rmse", ROWS | {"baseline": ["x0", "x1"]}),
    "a baseline with a steep curve": ({"p": 30}, "rmse", ROWS | {"baseline": MOST_COLUMNS}),
    "a thinned baseline for a series": ({"p": 30}, "rmse", SERIES | {"baseline": MOST_COLUMNS}),
    "an AUC below chance": ({"p": 1, "classes": True, "signal": False}, "auc", ROWS),
    "the commonest class": ({"classes": True}, "error", ROWS | {"baseline": None}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_page_gives_the_audits_interval_and_gain(case):
    shape, figure, options = CASES[case]
    frame = table(**shape)
    if figure in ("percentage", "own"):  # These divide by the target.
        frame["y"] = frame.y.abs()
    report, fits = audited(frame, figure, options)
    assert report.estimate == pytest.approx(influence(fits, fits.matching)[0], abs=1e-8)
    found = report.interval.low, report.interval.high, report.gain.low, report.gain.high
    assert found == pytest.approx((*interval(fits), *gain(fits)), abs=1e-8)


def test_the_case_below_chance_is_so():
    shape, figure, options = CASES["an AUC below chance"]
    report, _ = audited(table(**shape), figure, options)
    assert report.estimate < 0.5


def rivals(noises, **shape):
    """A table whose every feature is the signal, blurred by that much noise."""
    frame = table(p=1, **shape)
    noise = np.random.default_rng(2).normal(size=(len(noises), len(frame)))
    signal = frame.pop("x0")
    features = {f"x{c}": signal + sd * noise[c] for c, sd in enumerate(noises)}
    return frame.assign(baseline=0.0, **features)


TIED = [0.5] * 4
RANKINGS = {  # The features' noise, the table, the figure, the question, and the contenders.
    "tied models": (TIED, {}, "rmse", ROWS, 4),
    "contenders and a straggler": ([0.3, 0.4, 9], {"n": 200}, "rmse", ROWS, 2),
    "a clear winner": ([0, 3, 9], {"n": 200}, "rmse", ROWS, 1),
    "a long tail": ([0, 1], {"tail": 3}, "rmse", ROWS | {"baseline": "baseline"}, 2),
    "error rates": (TIED, {"classes": True}, "error", ROWS, 4),
    "AUCs over groups": (TIED[:2], UNEQUAL | {"classes": True}, "auc", GROUPS, 2),
    "a series": (TIED, {"n": 200}, "rmse", SERIES, 4),
    "a panel of new groups": (TIED[:2], BALANCED, "rmse", NEW_PANEL, 2),
    "a map": (TIED[:2], {}, "rmse", MAP, 2),
}


@pytest.mark.parametrize("case", RANKINGS)
def test_the_page_gives_a_rankings_figures(case):
    """Both sides simulate, so they agree only to within Monte Carlo error."""
    noises, shape, figure, options, contenders = RANKINGS[case]
    found, models = ranked(rivals(noises, **shape), figure, options)
    expected = ranking(models)
    assert expected.contenders == contenders

    winner = found.interval
    assert winner.estimate == pytest.approx(expected.estimate, abs=0.015 * winner.se)
    ends = [winner.low, winner.high]
    assert ends == pytest.approx(expected.interval, abs=0.015 * np.ptp(ends))
    gaps = found.to_frame()[["difference_low", "difference_high"]].to_numpy()[1:]
    for gap, ends in zip(gaps, expected.gaps, strict=True):
        assert gap == pytest.approx(ends, abs=0.015 * np.ptp(gap))
