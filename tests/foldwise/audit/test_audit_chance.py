"""A classifier that has learnt nothing, which cross-validation can score below chance."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier

import foldwise as fw
from studies.ranking import OneFeature

ROWS = {"target": "y", "features": ["x"], "predict": "same_population"}


def coins(rng, n=100):
    return pd.DataFrame({"x": rng.normal(size=n), "y": rng.integers(2, size=n)})


@pytest.mark.parametrize("metric", [None, "auc", "accuracy"])
def test_noise_is_seldom_said_to_be_worse_than_guessing(metric):
    reports = [
        fw.audit(OneFeature(0), coins(rng), metric=metric, rng=rng, **ROWS)
        for rng in np.random.default_rng(0).spawn(50)
    ]
    worse = [r.interval.low > 0.5 if metric is None else r.interval.high < 0.5 for r in reports]
    assert sum(worse) <= 1
    assert any("look worse than guessing" in report.sentence for report in reports)


class Backwards(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.arange(2)
        return self

    def predict(self, X):
        return (X.x < 0).astype(int)


def test_a_model_that_really_works_backwards_is_still_shown_to():
    frame = coins(np.random.default_rng(0), n=400).eval("x = x + 2 * y - 1")
    refitted = fw.audit(Backwards(), frame, rng=0, **ROWS).interval
    finished = fw.audit(Backwards().fit(None, None), frame, unseen=True, **ROWS).interval
    assert refitted.high == pytest.approx(finished.high)
    assert refitted.estimate - refitted.low == pytest.approx(
        2 * (finished.estimate - finished.low)
    )
    assert refitted.low > 0.7


def test_the_error_within_one_class_is_not_set_beside_guessing():
    frame = coins(np.random.default_rng(0)).assign(y=np.arange(100) < 30)
    part = fw.audit(DummyClassifier(), frame, rng=0, **ROWS).by("y").loc[True]
    # Wilson's lower limit for 30 errors in 30.
    assert (part.estimate, part.low) == pytest.approx((1, 30 / (30 + 1.96**2)), abs=1e-3)
