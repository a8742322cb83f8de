"""`audit`: the steps from a table and a question to a report."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldwise._audit.cautions import cautions
from foldwise._audit.figures import Figures, loss_figures, rescored
from foldwise._audit.questions import check_model, read_question
from foldwise._audit.report import Report
from foldwise._audit.runs import choose_baseline, fit_runs
from foldwise._audit.sentences import Description, describe
from foldwise._engine.problem import read_problem
from foldwise._engine.run import Run
from foldwise._input.arguments import Positions, Seed, confidence
from foldwise._input.estimators import is_classification
from foldwise._input.frames import as_plain_pandas
from foldwise._input.spans import Span
from foldwise._input.table import in_neutral_order, read_table
from foldwise._scoring.binding import bind_metric
from foldwise._scoring.losses import LossLike, find_loss
from foldwise._scoring.metrics import find_metric
from foldwise._scoring.models import default_loss, needs_numeric_target


def audit(
    estimator: Any,
    frame: pd.DataFrame,
    *,
    target: Hashable,
    features: Iterable[Hashable],
    predict: str,
    group: Hashable | None = None,
    time: Hashable | None = None,
    coords: Iterable[Hashable] | None = None,
    horizon: Span = None,
    gap: Span = None,
    periods: int | str | None = None,
    at: Any = None,
    block_size: float | None = None,
    buffer: float | None = None,
    baseline: Any = None,
    sample_weight: Hashable | None = None,
    loss: LossLike | None = None,
    metric: Any = None,
    positive: Any = None,
    threshold: float = 0.5,
    level: float = 0.95,
    rng: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Report:
    """Estimate a model's error on the rows that it will meet, and its gain over a baseline.

    The interval aims at the model fitted to all the rows. Chapter 16 says where it falls short.

    Args:
        estimator: Any scikit-learn estimator or pipeline. A tuning search whose `cv` is an
            integer or None gets the structure of each outer split.
        frame: The data. Wholly empty rows are dropped, and the rows' order decides nothing.
        target, features: Column names, matched without regard to case or outer spaces. List as
            features only what is known at the moment of prediction.
        predict: The rows that the model will meet: ``"same_population"``, ``"new_groups"``,
            ``"future"``, ``"future_new_groups"`` or ``"new_places"``.
        group, time, coords: The columns that give the rows' structure: one, one and two names.
            Name all that you have: any that the question does not need serve the warnings.
        horizon, gap: For the future: how long the model is used before it is refitted, and how
            long a target takes to become known. Both are spans, as in `WalkForward`. The
            default horizon is a tenth of the distinct times.
        periods: For the future: the number of test periods, or ``"all"`` of those in the later
            half of the times. With no `horizon`, this many periods share that half.
        at: For new places: the places to be predicted, as a DataFrame with the `coords` columns
            or an n × 2 array. The folds are chosen to match their distances from the sample.
        block_size, buffer: For new places, without `at`: the side of a held-out square, by
            default a fifth of the map's longer side, and the least distance that is left
            between a test row and a training row.
        baseline: An estimator to beat on the same splits. By default, the loss's best constant.
        sample_weight: The name of a column of weights, for the fit and for every mean loss.
        loss: As in `evaluate`. By default ``"squared"``, or ``"zero_one"`` for a classifier.
        metric: What to report in place of the mean loss: ``"auc"``, ``"average_precision"``,
            ``"sensitivity"``, ``"specificity"``, ``"precision"``, ``"f1"``, ``"r2"``, or a
            function of ``(y, score)``. With a classifier's probabilities, its `y` is 1 or 0.
        positive, threshold: The class to be detected, by default the second in sorted order,
            and the least probability that counts as predicting it.
        rng: A seed or generator, for the folds, the periods and an unseeded estimator.

    >>> from sklearn.neighbors import KNeighborsRegressor
    >>> from foldwise.datasets import fertility
    >>> options = {"target": "rate", "features": ["rate_1969"], "group": "country", "rng": 0}
    >>> report = audit(KNeighborsRegressor(), fertility(), predict="new_groups", **options)
    >>> report.split, report.naive < report.estimate
    ('Grouped folds', True)
    """
    auditor = Auditor([estimator], dict(locals()))
    return auditor.examine(estimator, auditor.rng)[0]


class Auditor:
    """The arguments `given` to `audit`, read once into a table and a split for all `models`."""

    def __init__(self, models: list[Any], given: dict[str, Any]) -> None:
        self.given, self.rng = given, np.random.default_rng(given["rng"])
        self.chosen = [] if given["baseline"] is None else [given["baseline"]]
        self.predict, choose_design = read_question([*models, *self.chosen], given)
        self.level, self.frame = confidence(given["level"]), as_plain_pandas(given["frame"])
        self.models, classifier = models, any(map(is_classification, models))
        if not given["metric"] and (given["positive"], given["threshold"]) != (None, 0.5):
            raise ValueError("positive and threshold need a metric, such as metric='f1'.")
        numeric = not classifier and needs_numeric_target(
            find_loss(given["loss"] or "squared"), models[0]
        )
        self.table = in_neutral_order(
            read_table(
                self.frame,
                target=given["target"],
                features=given["features"],
                group=given["group"],
                time=given["time"],
                coords=given["coords"],
                sample_weight=given["sample_weight"],
                numeric_target=numeric,
            ),
            self.rng,
        )
        spread = bool(given["metric"]) and (classifier or self.table.y.nunique() == 2)
        self.design = replace(choose_design(self.table, self.rng), stratified=spread)

    def examine(self, model: Any, rng: Any) -> tuple[Report, Figures, Description]:
        table, design, given = self.table, self.design, self.given
        models = [model, *self.chosen]
        for role, each in zip(["estimator", "baseline"], models, strict=False):
            check_model(each, role, self.predict, table.weights is not None)
        asked = find_metric(given["metric"]) if given["metric"] else None
        loss = given["loss"] or default_loss(model, rivals=self.models, metric=asked)
        problem = read_problem(model, table.X, table.y, loss=loss)
        loss = problem.loss
        metric = (
            bind_metric(
                asked,
                y=problem.rows.y,
                output=problem.output,
                positive=given["positive"],
                threshold=given["threshold"],
            )
            if asked
            else None
        )
        baseline, rival = choose_baseline(given["baseline"], loss, is_classification(model))
        workers = {name: given[name] for name in ("n_jobs", "progress")}
        runs = fit_runs([model, baseline], table, design, loss, rng, **workers)

        figures = loss_figures(runs, design, self.level, table.y.nunique())
        said = describe(self.predict, table, design, runs, rival, metric)
        figures = said.label(rescored(figures, runs, design, metric) if metric else figures)
        warnings = tuple(dict.fromkeys(cautions(table, design, runs, figures, said, models)))
        run = _in_callers_order(runs.matching, table.positions.to_numpy(), self.frame)
        public = (figures.naive, figures.interval, said.metric, said.split, warnings, run)
        return Report(*public, said, figures), figures, said


def _in_callers_order(run: Run, positions: Positions, frame: pd.DataFrame) -> Run:
    """So that the run pairs with the caller's columns, and with another audit's run."""
    record = run.record
    tested = positions[record.tested]
    order = np.lexsort((tested, record.split_numbers))
    each = {name: getattr(record, name) for name in ("predictions", "losses", "weights")}
    moved = {name: values[order] for name, values in each.items() if values is not None}
    moved |= {"tested": tested[order], "index": frame.index}
    moved["y"] = np.resize(record.y, len(frame))  # An empty row is never tested.
    moved["y"][positions] = record.y
    return Run(run.loss, replace(record, **moved))
