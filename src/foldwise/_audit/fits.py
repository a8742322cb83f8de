"""The fits of an audit: the matching split, and the three runs to set beside it."""

import itertools
from collections.abc import Callable, Hashable
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np

from foldwise._advice import Caution
from foldwise._audit.baselines import Baseline
from foldwise._audit.designs.base import FOLDS, LARGE_TABLE, usual_folds
from foldwise._audit.finished import Finished
from foldwise._audit.setting import Setting
from foldwise._audit.width import columns_reaching_last_step
from foldwise._engine.dealing import deal_folds, plan_of_folds
from foldwise._engine.held_out import score_splits
from foldwise._engine.problem import read_problem
from foldwise._engine.record import Record
from foldwise._engine.refit import Refitter
from foldwise._input.arguments import Flags, Positions
from foldwise._input.estimators import is_classification, parameters
from foldwise._input.features import explain_failure
from foldwise._input.rows import Rows
from foldwise._input.splits import Plan, read_cv
from foldwise._scoring.losses import Loss
from foldwise._scoring.measure import Output

_LEAST_KEPT = 0.8


class UnusableFeatures(ValueError):
    """A failure that the table explains. `cause` is the same whichever model met it."""

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True, kw_only=True)
class ReducedFits:
    """The first repeat of the matching split, on the share `kept` of each training set."""

    record: Record
    kept: float
    baseline: Record | None = None
    """The baseline on the same rows, if it learns from the features."""

    def changed(self, change: Callable[[Record], Record]) -> Self:
        """With the same change made to each of its records."""
        baseline = None if self.baseline is None else change(self.baseline)
        return replace(self, record=change(self.record), baseline=baseline)


@dataclass(frozen=True, kw_only=True)
class Fits:
    """The held-out losses of each run of an audit."""

    matching: Record
    """The model, on the split that matches the question."""
    random: Record
    """The model, on shuffled folds. It is `matching` itself if that is shuffled."""
    baseline: Record
    """The baseline, on the matching split."""
    reduced: ReducedFits | None
    """None if the model was not, or could not be, fitted to fewer rows."""
    columns: int
    """The number of columns that reach the model's last step."""
    baseline_columns: int
    """The same for the baseline, if it learns from them. Otherwise zero."""
    cautions: tuple[Caution, ...]
    """What the engine noticed while it fitted the model and the baseline."""
    dealt: Plan | None
    """The matching splits, unless the design's splitter can give them again."""
    compared: Flags | None = None
    """The table's rows on which the model is set against the baseline, unless that is all."""

    def where_compared(self, record: Record) -> Record:
        """The part of one of these records that is for those rows."""
        if self.compared is None:
            return record
        return record.take(np.flatnonzero(self.compared[record.tested]))


@dataclass(frozen=True, kw_only=True)
class BaselineRun:
    """A baseline on the matching split, and what the engine noticed while it fitted that."""

    record: Record
    cautions: tuple[Caution, ...]
    reduced: Record | None = None
    """Its run on smaller training sets, once that has been made."""


# The models of a ranking meet the same splits, so they pass one of these from each to the next.
BaselineRuns: TypeAlias = dict[Hashable, BaselineRun]


def fit_all(
    estimator: Any,
    baseline: Baseline,
    loss: Loss,
    setting: Setting,
    rng: np.random.Generator,
    shared: BaselineRuns,
) -> Fits:
    """Make the four runs. They draw from `rng` in turn, so their order fixes the results."""
    refits = setting.design.refits
    runner = _Runner(estimator if refits else Finished(estimator), loss, setting, rng)
    try:
        matching = runner.matching_run()
        random = matching if setting.design.structure is None else runner.random_run()
        baseline_record = runner.baseline_run(baseline, matching.tested, shared)
    except (TypeError, ValueError) as error:
        if cause := explain_failure(setting.table.X, error):
            raise UnusableFeatures(f"{cause} The estimator said: {error}", cause) from error
        raise
    return Fits(
        matching=matching,
        random=random,
        baseline=baseline_record,
        reduced=runner.reduced_runs(matching, baseline, shared) if refits else None,
        columns=runner.count_columns(estimator),
        baseline_columns=runner.count_columns(baseline.estimator) if baseline.learns else 0,
        cautions=tuple(runner.cautions),
        dealt=runner.dealt,
    )


def rerun_baseline(
    baseline: Baseline, loss: Loss, fits: Fits, setting: Setting, shared: BaselineRuns
) -> Record:
    """Run a constant or a column on the splits of some earlier `fits`. Neither is random."""
    rng = np.random.default_rng(0)
    runner = _Runner(baseline.estimator, loss, setting, rng)
    runner.dealt = fits.dealt
    return runner.baseline_run(baseline, fits.matching.tested, shared)


def _one_split_of_every_row(n: int) -> Plan:
    """A finished model ignores the training rows. The default baseline takes its constant."""
    every_row = np.arange(n)
    return Plan(n=n, splits=[(every_row, every_row)], n_train=n, n_test=n)


class _Runner:
    """Runs one estimator, and its baseline, on the splits of a design."""

    def __init__(
        self, estimator: Any, loss: Loss, setting: Setting, rng: np.random.Generator
    ) -> None:
        self.estimator = estimator
        self.loss = loss
        self.setting = setting
        self.design = setting.design
        self.rng = rng
        self.cautions: list[Caution] = []

        self._model = self._matching_refitter(estimator, rng)
        self._rows = self._model.rows
        self.dealt: Plan | None = None
        if not self.design.refits:
            self.dealt = _one_split_of_every_row(len(self._rows.y))
        elif isinstance(self.design.cv, int):
            self.dealt = self._deal(self._rows, self.design.cv, self.design.repeats)

    def matching_run(self) -> Record:
        return self._score(self._model, self._matching_plan(), self.cautions)

    def random_run(self) -> Record:
        """Shuffled folds of single rows. The structure serves only a search's own splitter."""
        inner = parameters(self.estimator, "cv").values()
        has_own_splitter = any(hasattr(cv, "split") for cv in inner)
        structure = self.design.structure if has_own_splitter else None
        model = self._refitter(self.estimator, self.rng, structure=structure, imitate=FOLDS)
        single_rows = replace(self._rows, groups=None)
        n = len(single_rows.y)
        plan = self._deal(single_rows, min(usual_folds(n), n), repeats=1)
        return self._score(model, plan, cautions=[])

    def baseline_run(
        self, baseline: Baseline, tested: Positions, shared: BaselineRuns
    ) -> Record:
        """The run in `shared`, if another model needed the same output of the same baseline."""
        X = None if baseline.features is None else baseline.features(tested)
        # This draws a seed, so it is done even if there is nothing to fit.
        model = self._matching_refitter(baseline.estimator, self.rng, X)
        key = self._key_of(baseline)
        if key not in shared:
            cautions: list[Caution] = []
            record = self._score(model, self._baseline_plan(baseline, tested), cautions)
            shared[key] = BaselineRun(record=record, cautions=tuple(cautions))
        run = shared[key]
        self.cautions.extend(run.cautions)
        ranks_classes = self.setting.spec.metric and self.setting.has_classes
        if ranks_classes and baseline.predicts_mean and run.record.output is not Output.LABELS:
            # A training set's mean moves against its test set's. Pooled over folds, such
            # scores would rank the classes worse than chance does.
            return run.record.with_mean_scores()
        return run.record

    def reduced_runs(
        self, matching: Record, baseline: Baseline, shared: BaselineRuns
    ) -> ReducedFits | None:
        """Drop as large a share again as the training sets already lack, within reason."""
        kept = max(_LEAST_KEPT, matching.train_sizes.mean() / len(self._rows.y))
        same_draws = deepcopy(self.rng)
        record = self._reduced_run(self.estimator, matching, kept, self.rng)
        if record is None:
            return None
        if not baseline.learns:
            return ReducedFits(record=record, kept=kept)
        key = self._key_of(baseline)
        if shared[key].reduced is None:
            own = self._reduced_run(baseline.estimator, matching, kept, same_draws)
            shared[key] = replace(shared[key], reduced=own)
        return ReducedFits(record=record, kept=kept, baseline=shared[key].reduced)

    def count_columns(self, estimator: Any) -> int:
        """After any encoding, unless the table is too long for one to make it square."""
        table = self.setting.table
        if not self.design.refits or len(table.y) >= LARGE_TABLE:
            return table.X.shape[1]
        plan = self._matching_plan()
        train, _ = plan.in_full(next(iter(plan)))
        return columns_reaching_last_step(estimator, table.X.iloc[train], table.y.iloc[train])

    def _key_of(self, baseline: Baseline) -> Hashable:
        output = (self.loss.name, self.loss.keeps_scores, self.loss.keeps_answers)
        return (baseline.name, is_classification(self.estimator), output)

    def _baseline_plan(self, baseline: Baseline, tested: Positions) -> Plan:
        # A constant that was fitted to a repeated class would be too easy to beat.
        plan = self._matching_plan(trains_on_copies=self.setting.spec.baseline is not None)
        if not baseline.picks_a_class or self.design.period_starts is not None:
            return plan
        # Where classes are nearly tied, a training set's commonest is its test set's rarest,
        # and the baseline would do worse than guessing. So all the rows pick one class.
        every_row = np.unique(tested)
        return replace(plan, splits=((every_row, test) for _, test in plan.splits))

    def _reduced_run(
        self, estimator: Any, matching: Record, kept: float, rng: np.random.Generator
    ) -> Record | None:
        """The first repeat, on the share `kept` of each training set. None if that fails."""
        test_sizes = matching.test_sizes[0]
        first_repeat = itertools.islice(self._matching_plan(), len(test_sizes))
        reduce = self.design.reduced
        plan = Plan(
            n=len(self._rows.y),
            splits=((reduce(train, kept, rng), test) for train, test in first_repeat),
            count=len(test_sizes),
            n_train=kept * matching.train_sizes.min(),
            n_test=test_sizes.mean(),
        )
        try:
            return self._score(self._matching_refitter(estimator, rng), plan, cautions=[])
        except Exception:  # The caller asked for no such fit, so the audit must survive it.
            return None

    def _matching_plan(self, *, trains_on_copies: bool = True) -> Plan:
        copies = self.setting.copies
        if copies is None:
            return self._whole_plan()
        return copies.scoring_once(self._whole_plan(), in_training_too=not trains_on_copies)

    def _whole_plan(self) -> Plan:
        """A splitter's splits can be read only once, but it gives the same ones again."""
        if self.dealt is not None:
            return self.dealt
        plan = read_cv(self.design.cv, 1, self._rows)
        assert isinstance(plan, Plan)
        return plan

    def _deal(self, rows: Rows, folds: int, repeats: int) -> Plan:
        strata = rows.y if self.setting.stratified else None
        return plan_of_folds(deal_folds(rows, folds, repeats, self.rng, strata))

    def _matching_refitter(
        self, model: Any, rng: np.random.Generator, X: Any = None
    ) -> Refitter:
        design = self.design
        imitate = design.inner_cv or FOLDS
        return self._refitter(model, rng, structure=design.structure, imitate=imitate, X=X)

    def _refitter(
        self,
        model: Any,
        rng: np.random.Generator,
        *,
        structure: Any,
        imitate: Any,
        X: Any = None,
    ) -> Refitter:
        """Any search inside the model will `imitate` that split. `X` replaces the features."""
        table = self.setting.table
        features = table.X if X is None else X
        problem = read_problem(
            model, features, table.y, loss=self.loss, groups=structure, weights=table.weights
        )
        return Refitter(problem, rng=rng, outer=imitate)

    def _score(self, model: Refitter, plan: Plan, cautions: list[Caution]) -> Record:
        """Fit and score every split, adding to `cautions` whatever the engine notices."""
        spec = self.setting.spec
        run = score_splits(
            model, plan, n_jobs=spec.n_jobs, progress=spec.progress, on_caution=cautions.append
        )
        return run.record
