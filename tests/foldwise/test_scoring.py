"""What each loss and metric declares about itself is true. A new one is tested here too."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import get_scorer

import foldwise as fw
from foldwise._scoring.losses import LOSSES
from foldwise._scoring.measure import Needs
from foldwise._scoring.metrics import METRICS

NUMBERS = fw.scenarios.GaussianLinear(n=130, signal=3).draw(0)
CLASSES = fw.scenarios.Logistic(n=130, slopes=(3, 3)).draw(0)
MEASURES = {**LOSSES, **METRICS}


def good_and_guessing(measure):
    """The measure's values for a good model, and for one that ignores the features."""
    if measure.needs is Needs.NUMBERS:
        data, loss = NUMBERS, "squared"
        models = [LinearRegression(), DummyRegressor()]
    else:
        data, loss = CLASSES, "brier"
        models = [LogisticRegression(), DummyClassifier(strategy="stratified")]
    if measure.name in LOSSES:
        return [fw.evaluate(m, data.X, data.y, loss=measure.name, rng=0).risk for m in models]
    runs = [fw.evaluate(model, data.X, data.y, loss=loss, rng=0) for model in models]
    return [run.metric(measure.name) for run in runs]


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
def test_a_good_model_beats_a_guess_in_the_declared_direction_and_range(measure):
    good, guessing = good_and_guessing(measure)
    assert good < guessing if measure.lower_is_better else good > guessing
    assert measure.bounds.low <= min(good, guessing)
    assert max(good, guessing) <= measure.bounds.high


@pytest.mark.parametrize("name", [name for name, each in MEASURES.items() if each.scorings])
def test_the_closest_scoring_is_the_same_figure(name):
    measure = MEASURES[name]
    on_numbers = measure.needs is Needs.NUMBERS
    data = NUMBERS if on_numbers else CLASSES
    model = LinearRegression() if on_numbers else LogisticRegression()
    train, test = np.arange(70), np.arange(70, 130)
    loss = name if name in LOSSES else "squared" if on_numbers else "brier"
    run = fw.evaluate(model, data.X, data.y, cv=[(train, test)], loss=loss)
    ours = run.risk if name in LOSSES else run.metric(name)

    model.fit(data.X[train], data.y[train])
    theirs = get_scorer(measure.scorings[0])(model, data.X[test], data.y[test])
    if measure.lower_is_better:
        # scikit-learn negates a loss, and counts right answers in place of wrong ones.
        theirs = 1 - theirs if measure.is_proportion else -theirs
    assert ours == pytest.approx(theirs)
