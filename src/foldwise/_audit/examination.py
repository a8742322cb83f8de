"""The steps that `audit` takes for its model, and that `rank` takes for each of its own."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from foldwise._advice import Caution
from foldwise._audit.arbitrary_figures import (
    require_finite_loss,
    require_no_total,
    require_safe_divisor,
)
from foldwise._audit.checks import run_checks
from foldwise._audit.checks.caveats import caveats_of
from foldwise._audit.checks.evidence import Evidence
from foldwise._audit.description import Description, describe
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.estimates.steps import estimate
from foldwise._audit.finished import thawed
from foldwise._audit.fits import BaselineRuns
from foldwise._audit.rescoring import fit_for_rescoring
from foldwise._audit.scoring import choose_scoring
from foldwise._audit.setting import Setting
from foldwise._audit.suitability import require_same_classes, require_suitable
from foldwise._audit.workings import Workings
from foldwise._engine.record import Record
from foldwise._engine.run import Run

_FOR_A_FUNCTION_OF_CLASSES = (
    "The metric is given the model's probabilities. If it is a function of predicted classes, "
    "pass loss='zero_one' too."
)


@dataclass(frozen=True, kw_only=True)
class Examination:
    """All that is kept of one model's audit."""

    estimates: Estimates
    description: Description
    warnings: tuple[Caution, ...]
    run: Run
    workings: Workings


def examine(
    estimator: Any, setting: Setting, rng: np.random.Generator, shared: BaselineRuns
) -> Examination:
    """Fit one model in a setting, estimate its error, and look for trouble."""
    require_suitable(estimator, setting)
    if not setting.design.refits:
        estimator = thawed(estimator)
    scoring = choose_scoring(estimator, setting)
    require_safe_divisor(scoring, setting)
    require_same_classes(estimator, scoring, setting)
    require_same_classes(setting.spec.baseline_estimator, scoring, setting)
    try:
        return conclude(fit_for_rescoring(estimator, scoring, setting, rng, shared))
    except ValueError as error:
        if scoring.gives_probabilities_unasked:
            error.add_note(_FOR_A_FUNCTION_OF_CLASSES)
        raise


def conclude(workings: Workings) -> Examination:
    """The steps that need no further fit."""
    setting = workings.setting
    scoring = workings.scoring
    fits = workings.fits
    require_finite_loss(fits, scoring)
    require_no_total(fits, scoring)
    estimates = estimate(fits, scoring, setting)
    description = describe(setting, scoring, workings.baseline, fits, estimates)
    evidence = Evidence(
        spec=setting.spec,
        table=setting.table,
        design=setting.design,
        estimator=workings.estimator,
        scoring=scoring,
        fits=fits,
        estimates=estimates,
        description=description,
    )
    warnings = run_checks(evidence)
    return Examination(
        estimates=estimates,
        description=replace(description, caveats=caveats_of(evidence, warnings)),
        warnings=warnings,
        run=Run(loss=scoring.loss.name, record=_in_callers_order(fits.matching, setting)),
        workings=workings,
    )


def _in_callers_order(record: Record, setting: Setting) -> Record:
    """So that the run pairs with the caller's columns, and with another audit's run."""
    positions = setting.table.positions.to_numpy()
    tested = positions[record.tested]
    order = np.argsort(record.split_numbers * len(setting.frame) + tested)
    # An empty row is never tested, so any of the targets can fill its place.
    y = np.resize(record.y, len(setting.frame))
    y[positions] = record.y
    return replace(
        record.take(order),
        tested=tested[order],
        y=y,
        index=setting.frame.index,
    )
