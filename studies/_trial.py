"""One case of the benchmark: a sample, the audit and its rivals on it, and the truth."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor

import foldwise as fw
from foldwise.scenarios import Sample
from studies._coverage import Case, Outcome
from studies._labels import difficulty
from studies._rivals import Measure, Rival, textbook
from studies._sampling import Draw, Sampling
from studies._tasks import Task, population

# A case's sizes are the means of so many draws.
DRAWS_MEASURED = 20


@dataclass(frozen=True, kw_only=True)
class Learner:
    name: str
    estimator: Any
    stable: bool


LINE = Learner(name="least squares", estimator=LinearRegression(), stable=True)
LOGISTIC = Learner(
    name="logistic", estimator=LogisticRegression(solver="newton-cholesky"), stable=True
)
KNN = Learner(name="5 neighbours", estimator=KNeighborsRegressor(5), stable=False)
VOTE = Learner(name="15 neighbours", estimator=KNeighborsClassifier(15), stable=False)
TREE = Learner(name="tree", estimator=DecisionTreeRegressor(random_state=0), stable=False)
FOREST = Learner(
    name="forest of 10",
    estimator=RandomForestRegressor(10, max_features=0.5, random_state=0),
    stable=False,
)


@dataclass(frozen=True)
class Trial:
    task: Task
    sampling: Sampling
    learner: Learner
    measure: Measure
    rivals: tuple[Rival, ...] = ()
    """Beside the textbook interval, which every case has."""
    samples: int = 300
    baseline: Learner | None = None
    """The constant, unless one is named."""
    lists_places: bool = True
    """Whether an audit of a map is given the truth's places, as `at`."""

    @property
    def case(self) -> Case:
        return Case(self.outcome, self.samples, describe=self.describe)

    def outcome(self, rng: np.random.Generator) -> Outcome:
        """Each method has its own random stream, so a change to one moves no other."""
        draw = self.sampling.draw(population(self.task), rng)
        data = self._rows(draw.sample)
        estimator = self.learner.estimator
        for_audit, *for_rivals = rng.spawn(1 + len(self.rivals))

        report = self._audit(estimator, draw, for_audit)
        name, usual = textbook(report.run, data, self.measure, self.sampling.predict)
        others = {name: usual}
        for rival, stream in zip(self.rivals, for_rivals, strict=True):
            others[rival.name] = rival.interval(estimator, data, self.measure, stream)
        reported = {name: self.measure.reported(other) for name, other in others.items()}

        risk, gain = self._truth(draw)
        return Outcome(
            risk=risk,
            intervals={"audit": report.interval} | reported,
            events={
                "no_warning": not report.warnings,
                "no_other_warning": all(each.kind == "no_gain" for each in report.warnings),
                "covers_gain": report.gain.covers(gain),
            },
            limits=self.measure.limits,
        )

    def describe(self) -> pd.DataFrame:
        """What the case is, and the fits that each method is seen to make on one sample."""
        rng = np.random.default_rng(0)
        draw = self.sampling.draw(population(self.task), rng)
        data = self._rows(draw.sample)
        estimator = self.learner.estimator
        report, of_audit = _count_fits(partial(self._audit, draw=draw, rng=rng), estimator)
        usual, _ = textbook(report.run, data, self.measure, self.sampling.predict)
        fits = {"audit": of_audit, usual: report.run.fold_scores.shape[1]}
        for rival in self.rivals:
            method = partial(rival.interval, data=data, measure=self.measure, rng=rng)
            _, fits[rival.name] = _count_fits(method, estimator)
        table = pd.DataFrame({"fits": fits} | self.facts())
        return table.assign(textbook=table.index == usual)

    def facts(self) -> dict[str, Any]:
        """None of these depends on any interval."""
        whole = population(self.task)
        rng = np.random.default_rng(0)
        draws = [self.sampling.draw(whole, rng) for _ in range(DRAWS_MEASURED)]
        rows = round(np.mean([len(draw.sample) for draw in draws]))
        hardness = difficulty(whole, self.sampling, rows)
        return {
            "label": hardness.label,
            "structure": self.sampling.structure,
            "measure": self.measure.value,
            "learner": self.learner.name,
            "stable": self.learner.stable,
            "rows": rows,
            "truth_rows": round(np.mean([len(draw.truth) for draw in draws])),
            "features": whole.X.shape[1],
            "groups": hardness.groups,
            "kurtosis": hardness.kurtosis,
            "drift": hardness.drift,
            "table": self.task.table.name,
            "credit": self.task.table.credit,
        }

    @property
    def _constant(self) -> Any:
        return DummyClassifier() if self.measure.is_of_classes else DummyRegressor()

    def _rows(self, positions: np.ndarray) -> Sample:
        whole = population(self.task)
        y = whole.y[positions]
        return Sample(
            X=whole.X[positions],
            y=y.astype(int) if self.measure.is_of_classes else y,
            groups=None if whole.groups is None else whole.groups[positions],
            times=None if whole.times is None else whole.times[positions],
        )

    def _audit(self, estimator: Any, draw: Draw, rng: np.random.Generator) -> fw.Report:
        frame, options = self.question(draw)
        return fw.audit(estimator, frame, rng=rng, **options)

    def question(self, draw: Draw) -> tuple[pd.DataFrame, dict[str, Any]]:
        """The sample, and the arguments that name its groups, times and places.

        A forecast is set against the constant, since its default baseline depends on the data.
        """
        data = self._rows(draw.sample)
        frame = pd.DataFrame(data.X).add_prefix("x")
        features = list(frame)
        for name, column in {
            "target": data.y,
            "group": data.groups,
            "time": data.times,
        }.items():
            if column is not None:
                frame[name] = column
        places = population(self.task).places
        at = None
        if places is not None:
            frame[places.columns] = places.iloc[draw.sample].to_numpy()
            at = places.iloc[draw.truth] if self.lists_places else None
        baseline = None if data.times is None else self._constant
        return frame, {
            "target": "target",
            "features": features,
            "predict": self.sampling.predict,
            "group": None if data.groups is None else "group",
            "time": None if data.times is None else "time",
            "coords": self.task.coords or None,
            "at": at,
            "baseline": self.baseline.estimator if self.baseline else baseline,
            "metric": self.measure.metric,
            "progress": False,
        }

    def true_figure(self, estimator: Any, draw: Draw) -> float:
        """That of the model fitted to the sample, on the rows that serve as the truth."""
        data = self._rows(draw.sample)
        new = self._rows(draw.truth)
        return self.measure.of_model(clone(estimator).fit(data.X, data.y), new.X, new.y)

    def _truth(self, draw: Draw) -> tuple[float, float]:
        """The final model's figure, and its gain over the baseline."""
        risk = self.true_figure(self.learner.estimator, draw)
        rival = self.baseline.estimator if self.baseline else self._constant
        baseline = self.true_figure(rival, draw)
        return risk, risk - baseline if self.measure.metric else baseline - risk


class _Tally(TransformerMixin, BaseEstimator):
    """A step that changes nothing, and counts the fits of all its clones.

    No fast path knows it, so each fit that a method calls for is really made.
    """

    fits: ClassVar[int] = 0

    def fit(self, X: Any, y: Any = None) -> Self:
        _Tally.fits += 1
        return self

    def transform(self, X: Any) -> Any:
        return X


def _count_fits(method: Callable[[Any], Any], estimator: Any) -> tuple[Any, int]:
    """What a method returns for an estimator, and how many times it fitted it."""
    before = _Tally.fits
    result = method(make_pipeline(_Tally(), estimator))
    return result, _Tally.fits - before
