"""Fits that can be scored again by another metric or loss, and scoring them so."""

from dataclasses import replace
from typing import Any

import numpy as np

from foldwise._audit.arbitrary_figures import require_safe_divisor
from foldwise._audit.baselines import Baseline, choose_baseline
from foldwise._audit.fits import BaselineRuns, Fits, fit_all, rerun_baseline
from foldwise._audit.last_known import with_harder_baseline
from foldwise._audit.scoring import Scoring, choose_scoring
from foldwise._audit.setting import Setting
from foldwise._audit.spec import Spec
from foldwise._audit.workings import Workings
from foldwise._engine.record import Record
from foldwise._engine.searches import stopping_as_on
from foldwise._scoring.binding import DEFAULT_THRESHOLD, takes_positive
from foldwise._scoring.choice import Choice, read_choice
from foldwise._scoring.fingerprint import fingerprint_of
from foldwise._scoring.losses import BRIER, ZERO_ONE, Loss
from foldwise._scoring.measure import MOST_CLASSES_KEPT, Needs, Output
from foldwise._scoring.metrics import find_metric

_PROBABILITIES = (Output.PROBABILITIES, Output.CLASS_PROBABILITIES)
_BRIER_WITH_ANSWERS = replace(BRIER, keeps_answers=True)
_KEEP_PROBABILITIES = (
    "This audit kept the model's classes, and not its probabilities. Run it with "
    "loss='brier', and with_metric can then give any figure."
)


def fit_for_rescoring(
    estimator: Any,
    scoring: Scoring,
    setting: Setting,
    rng: np.random.Generator,
    shared: BaselineRuns,
) -> Workings:
    """Make the fits. Those of an error rate keep any probabilities, for another metric."""
    baseline = choose_baseline(estimator, scoring, setting)
    if setting.design.refits:
        rows = len(setting.table.y)
        estimator = stopping_as_on(rows, estimator)
        baseline = replace(baseline, estimator=stopping_as_on(rows, baseline.estimator))
    probable = None
    if _can_keep_probabilities(estimator, baseline, scoring, setting):
        state = rng.bit_generator.state
        try:
            probable = fit_all(estimator, baseline, _BRIER_WITH_ANSWERS, setting, rng, shared)
        except Exception:  # Nobody asked for probabilities, so faulty ones must not matter.
            rng.bit_generator.state = state
    if probable is None:
        fits = fit_all(estimator, baseline, scoring.loss, setting, rng, shared)
    else:
        fits = _under_loss(probable, scoring.loss)
    workings = Workings(
        estimator=estimator,
        setting=setting,
        scoring=scoring,
        baseline=baseline,
        fits=fits,
        with_probabilities=probable,
    )
    return with_harder_baseline(workings, shared)


def _can_keep_probabilities(
    estimator: Any, baseline: Baseline, scoring: Scoring, setting: Setting
) -> bool:
    if scoring.metric is not None or scoring.loss.needs is not Needs.CLASSES:
        return False
    classes = set(setting.table.y.drop_duplicates())
    return 2 <= len(classes) <= MOST_CLASSES_KEPT and all(
        hasattr(model, "predict_proba") and set(getattr(model, "classes_", ())) <= classes
        for model in (estimator, baseline.estimator)
    )


def rescore(workings: Workings, metric: Any, *, positive: Any, threshold: Any) -> Workings:
    """The model is not refitted. A default baseline is, since the score decides which it is."""
    if metric is None:
        raise TypeError("metric must name a metric or a loss, such as 'auc' or 'absolute'.")
    choice = read_choice(loss=None, metric=metric)
    # A rescoring may keep less than the fits did, so every one starts from those.
    fitted = workings.source or workings
    source = _as_needed_by(choice, fitted)
    spec = _spec_for(choice, workings, source, positive=positive, threshold=threshold)
    setting = replace(source.setting, spec=spec)
    try:
        scoring = choose_scoring(source.estimator, setting)
    except ValueError as error:
        if _dropped_probabilities(source):
            error.add_note(_KEEP_PROBABILITIES)
        raise
    require_safe_divisor(scoring, setting)
    fits = source.fits
    if scoring.metric is None:
        fits = _under_loss(fits, scoring.loss)
    baseline = choose_baseline(source.estimator, scoring, setting)
    if baseline.features is not None:
        # The column's probabilities are still those of the class that they were read for.
        baseline = source.baseline
    if spec.baseline_estimator is None or baseline.predicts_mean:
        record = rerun_baseline(baseline, scoring.loss, fits, setting, shared={})
        fits = replace(fits, baseline=record, compared=None)
    rescored = replace(
        source, setting=setting, scoring=scoring, baseline=baseline, fits=fits, source=fitted
    )
    return with_harder_baseline(rescored, shared={})


def _as_needed_by(choice: Choice, fitted: Workings) -> Workings:
    """With any probabilities, but a caller's own function gets what the audit's loss got."""
    is_own = choice.metric is not None and find_metric(choice.metric).needs is Needs.ANYTHING
    if fitted.with_probabilities is None or is_own:
        return fitted
    scoring = Scoring(loss=BRIER, metric=None)
    return replace(fitted, scoring=scoring, fits=fitted.with_probabilities)


def _spec_for(
    choice: Choice, workings: Workings, source: Workings, *, positive: Any, threshold: Any
) -> Spec:
    """A metric keeps the audit's loss, and by default its positive class and its threshold."""
    # A loss has no threshold of its own to hand on.
    spec = (workings if workings.scoring.metric else source).setting.spec
    if choice.metric is None:
        if threshold is None and choice.loss == ZERO_ONE.name:
            _require_default_threshold(spec)
        threshold = DEFAULT_THRESHOLD if threshold is None else threshold
        return replace(
            spec, loss=choice.loss, metric=None, positive=positive, threshold=threshold
        )
    threshold = spec.threshold if threshold is None else threshold
    found = find_metric(choice.metric)
    can_inherit = takes_positive(found, source.fits.matching.output, threshold)
    if positive is None and found.pos_label is None and can_inherit:
        positive = source.positive if workings.positive is None else workings.positive
    return replace(
        spec,
        loss=source.scoring.loss,
        metric=choice.metric,
        positive=positive,
        threshold=threshold,
    )


def _require_default_threshold(spec: Spec) -> None:
    if spec.threshold != DEFAULT_THRESHOLD:
        raise ValueError(
            "The error rate is of the model's own classes, but this audit cuts at "
            f"{spec.threshold:g}. Ask for 'accuracy' to keep that cut, or pass threshold=0.5."
        )


def _dropped_probabilities(workings: Workings) -> bool:
    kept_them = workings.scoring.loss.needs is Needs.PROBABILITIES
    return hasattr(workings.estimator, "predict_proba") and not kept_them


def _under_loss(fits: Fits, loss: Loss) -> Fits:
    matching = _rescored(fits.matching, loss)
    reduced = fits.reduced
    if reduced is not None:
        reduced = reduced.changed(lambda record: _rescored(record, loss))
    return replace(
        fits,
        matching=matching,
        random=matching if fits.random is fits.matching else _rescored(fits.random, loss),
        baseline=_rescored(fits.baseline, loss),
        reduced=reduced,
    )


def _rescored(record: Record, loss: Loss) -> Record:
    """The record that a run under this loss would have made."""
    y = record.y[record.tested]
    classes = np.unique(record.y)
    labels = tuple(classes.tolist())
    if loss.needs is not Needs.PROBABILITIES:
        predictions = record.outputs.predicted(labels)
        losses = loss.of_predictions(y, predictions)
        if record.output in _PROBABILITIES:
            record = replace(
                record, predictions=predictions, answers=None, scores=None, output=Output.LABELS
            )
    elif record.output in _PROBABILITIES:
        chances = record.outputs.probabilities(labels)
        losses = loss.of_probabilities(classes.searchsorted(y), chances)["loss"]
    else:
        raise ValueError(f"The {loss.label} needs probabilities. {_KEEP_PROBABILITIES}")
    return replace(record, losses=losses, loss_fingerprint=fingerprint_of(loss, record.y))
