"""Runs the package on a model that reports its fits, and writes them down for the page."""

import numpy as np
import pandas as pd
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import make_scorer

import foldwise as fw
from tests.foldwise.audit.method_page.fits import RATES, Fits
from tests.foldwise.audit.method_page.influence import relative_error

SCORING = {
    "rmse": {},
    "error": {},
    "absolute": {"loss": "absolute"},
    "auc": {"metric": "auc", "positive": 1},
    "r2": {"metric": "r2"},
    "percentage": {"metric": "neg_mean_absolute_percentage_error"},
    "own": {"metric": make_scorer(relative_error, greater_is_better=False)},
}


def spying(figure, seen, columns):
    """Least squares on `columns`, which adds its training rows and predictions to `seen`."""

    class Line(BaseEstimator):
        def fit(self, X, y, sample_weight=None):
            root = np.ones(len(y)) if sample_weight is None else np.sqrt(sample_weight)
            design = np.c_[np.ones(len(X)), X[columns]] * root[:, None]
            self.slopes_ = np.linalg.lstsq(design, np.asarray(y) * root)[0]
            self.rows_, self.classes_ = X.index, np.array([0, 1])
            return self

        def line(self, X):
            predicted = np.c_[np.ones(len(X)), X[columns]] @ self.slopes_
            if not seen or seen[-1][0] is not self.rows_:
                seen.append((self.rows_, pd.Series(predicted, index=X.index)))
            return predicted

    class Regressor(RegressorMixin, Line):
        def predict(self, X):
            return self.line(X)

    class Classifier(ClassifierMixin, Line):
        def predict(self, X):
            return (self.line(X) > 0.5).astype(int)

        def predict_proba(self, X):
            chance = special.expit(self.line(X) - 0.5)
            return np.c_[1 - chance, chance]

    return Classifier() if figure in RATES else Regressor()


def arguments(frame, figure, options):
    features = list(frame.filter(regex="^x"))
    return {"target": "y", "features": features, "rng": 0} | SCORING[figure] | options


def run(frame, figure, splits):
    lines = pd.concat(
        frame.loc[predicted.index].assign(prediction=predicted, split=split)
        for split, (_, predicted) in enumerate(splits)
    )
    if figure == "error":
        lines["prediction"] = (lines.prediction > 0.5).astype(int)
    if figure == "auc":
        lines["prediction"] = special.expit(lines.prediction - 0.5)
    return lines.reset_index(names="row")


def recorded(frame, figure, options, seen, repeats, shuffled):
    """The page's record of the fits in `seen`, of which `shuffled` were on random folds."""
    if "sample_weight" not in options:
        frame = frame.assign(weight=1.0)
    splits = (len(seen) - shuffled) // (repeats + 1)
    matching = seen[: splits * repeats]
    future = options["predict"].startswith("future")
    by_group = options["predict"].endswith("new_groups")
    return Fits(
        figure=figure,
        matching=run(frame, figure, matching),
        first=run(frame, figure, seen[:splits]),
        thinned=run(frame, figure, seen[-splits:]),
        random=run(frame, figure, seen[len(matching) : -splits]) if shuffled else None,
        n=len(frame),
        p=frame.filter(regex="^x").shape[1],
        a=np.mean([len(train) for train, _ in matching]) / len(frame),
        unit="group" if by_group else None if future else "row",
        future=future,
        places=len(options["at"]) if "at" in options else np.inf,
    )


def random_folds(options):
    return 0 if options["predict"] == "same_population" else 10


def audited(frame, figure, options):
    """A report and its fits. A list as the baseline is least squares on those columns."""
    if figure == "error":
        frame = frame.assign(baseline=(frame.baseline > 0.5).astype(int))
    given = {"baseline": "baseline"} | arguments(frame, figure, options)
    seen, seen_of_baseline = [], []
    if isinstance(given["baseline"], list):
        given["baseline"] = spying(figure, seen_of_baseline, given["baseline"])
    if given["baseline"] is None:
        frame = frame.assign(baseline=frame.y.mode()[0])
    report = fw.audit(spying(figure, seen, given["features"]), frame, **given)
    repeats = len(report.run.fold_scores)
    fits = recorded(frame, figure, options, seen, repeats, random_folds(options))
    if seen_of_baseline:
        fits = fits.against(recorded(frame, figure, options, seen_of_baseline, repeats, 0))
    return report, fits


def ranked(frame, figure, options):
    """A ranking of least squares on each column alone, and the models' fits, best first."""
    given = arguments(frame, figure, options)
    seen = {column: [] for column in given["features"]}
    models = {column: spying(figure, seen[column], [column]) for column in seen}
    ranking = fw.rank(models, frame, **given)
    repeats = len(ranking.reports[ranking.best].run.fold_scores)
    return ranking, [
        recorded(frame, figure, options, seen[name], repeats, random_folds(options))
        for name in ranking.reports
    ]
