"""`n_jobs` changes no result, and a bar shows only where someone is watching."""

import io
import sys
from types import SimpleNamespace

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import ExtraTreeRegressor
from threadpoolctl import threadpool_info

import foldwise as fw
from foldwise._engine import progress as bars
from tests.foldwise.engine.fast_data import draw, first_row

X, Y, _ = draw(0)
GROUPS = np.arange(len(Y)) // 5
each_backend = pytest.mark.parametrize("backend", ["loky", "threading"])


@each_backend
@pytest.mark.parametrize(
    ("model", "y"),
    [
        (ExtraTreeRegressor(), Y),
        (GridSearchCV(ExtraTreeRegressor(), {"max_depth": [1, 3]}, cv=2), Y),
        (LinearRegression(), first_row(Y, 1e9)),
    ],
    ids=["unseeded", "search", "partly refitted"],
)
def test_workers_change_no_loss(backend, model, y):
    def losses(**options):
        return fw.evaluate(model, X, y, cv=3, repeats=2, groups=GROUPS, rng=0, **options).losses

    with joblib.parallel_config(backend=backend):
        shared = losses(n_jobs=2)
    pd.testing.assert_frame_equal(shared, losses(), check_exact=True)


def test_workers_change_no_report():
    table = pd.DataFrame({"x": X[:, 0], "y": Y, "id": GROUPS})
    question = {"target": "y", "features": ["x"], "predict": "new_groups", "group": "id"}
    alone, shared = (
        fw.audit(ExtraTreeRegressor(), table, **question, rng=0, n_jobs=n) for n in (None, 2)
    )
    assert repr(shared) == repr(alone)
    pd.testing.assert_frame_equal(shared.to_frame(), alone.to_frame(), check_exact=True)


@pytest.mark.filterwarnings("ignore:::sklearn")
def test_a_workers_caution_comes_back():
    search = GridSearchCV(DummyClassifier(), {}, cv=3, scoring="roc_auc")
    options = {"cv": [(range(5, 61), range(5))], "groups": GROUPS, "loss": "log"}
    with pytest.warns(UserWarning, match="could score no candidate"):
        fw.evaluate(search, X, GROUPS < 3, **options, rng=0, n_jobs=2)


def test_a_generator_of_splits_is_shared_and_its_late_mistake_is_named():
    splits = [*KFold(9).split(X)]
    assert fw.evaluate(Lasso(), X, Y, cv=(s for s in splits), n_jobs=2).fold_scores.size == 9
    with (
        joblib.parallel_config(backend="threading"),
        pytest.raises(ValueError, match="test set of split 9 is empty"),
    ):
        fw.evaluate(Lasso(), X, Y, cv=[*splits, ([0], [])], n_jobs=2)


@pytest.mark.parametrize("n_jobs", [None, 1, 2])
def test_an_interrupt_leaves_the_other_splits_unfitted(n_jobs):
    fits, threads = [], threadpool_info()

    class Interrupted(Lasso):
        def fit(self, X, y):
            fits.append(1)
            raise KeyboardInterrupt

    with joblib.parallel_config(backend="threading"), pytest.raises(KeyboardInterrupt):
        fw.evaluate(Interrupted(), X, Y, repeats=100, n_jobs=n_jobs)
    assert len(fits) < 10
    assert threadpool_info() == threads


@pytest.mark.parametrize("model", [Lasso(), LinearRegression()], ids=str)
def test_a_bar_counts_every_split_on_either_path(model, capsys):
    fw.evaluate(model, X, first_row(Y, 1e9), repeats=3, progress=True)
    assert "15/15" in capsys.readouterr().err


@pytest.fixture
def shown(monkeypatch, capsys):
    """What a job writes to a terminal, a notebook or a log."""

    def run(job, *, terminal=False, request=None, long=True):
        screen = io.StringIO()
        screen.isatty = lambda: terminal
        shell = request and SimpleNamespace(get_parent=lambda: {"content": request})
        monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
        monkeypatch.setattr(sys, "stdout" if request else "stderr", screen)
        monkeypatch.setattr(bars, "_LONG_SECONDS", 0 if long else 1000)
        job()
        assert capsys.readouterr() == ("", ""), "Something went to the other stream."
        return screen.getvalue()

    return run


@pytest.mark.parametrize(
    ("where", "progress", "bar"),
    [
        ({"terminal": True}, None, True),
        ({"request": {"allow_stdin": True}}, None, True),
        ({"request": {"allow_stdin": False}}, None, False),
        ({}, None, False),
        ({"terminal": True, "long": False}, None, False),
        ({"terminal": True}, False, False),
    ],
    ids=["terminal", "notebook", "notebook run by a program", "log", "short", "refused"],
)
def test_a_long_job_shows_a_bar_to_whoever_is_watching(shown, where, progress, bar):
    text = shown(lambda: fw.evaluate(Lasso(), X, Y, progress=progress), **where)
    assert "0/5" in text if bar else text == ""


def test_a_study_shows_its_own_bar_and_none_for_its_runs(shown):
    text = shown(
        lambda: fw.replicate(lambda _: fw.evaluate(Lasso(), X, Y).risk, 3), terminal=True
    )
    assert "0/3" in text
    assert "/5" not in text
