"""Checks of the model: how it is built, and how it responds to fewer rows."""

from collections.abc import Iterator

from foldwise._advice import Caution
from foldwise._audit.checks.evidence import Evidence
from foldwise._engine.search_cautions import other_scorings

# With about as many features as rows, a learner that is this unstable has a peak in its curve.
_UNSTABLE = 0.15
# Dropping some training rows should not multiply the mean loss by this much.
_STEEP = 4
_UNLIKE_THOSE_TESTED = (
    "The model fitted to all the rows may be very unlike those tested. Use fewer features, a "
    "stronger penalty or more rows."
)


def other_scoring(evidence: Evidence) -> Iterator[Caution]:
    """Look inside the model, and then inside any baseline of the caller's."""
    if not evidence.design.refits:
        return
    for model in (evidence.estimator, evidence.spec.baseline_estimator):
        if model is not None:
            yield from other_scorings(model, evidence.scoring.reported)


def found_while_fitting(evidence: Evidence) -> Iterator[Caution]:
    """Pass on what the engine noticed, such as a search that cannot follow the split."""
    yield from evidence.fits.cautions


def wide_table(evidence: Evidence) -> Iterator[Caution]:
    reduced = evidence.fits.reduced
    if reduced is None:
        return
    rows, features = evidence.table.X.shape
    about_square = reduced.record.train_sizes.min() <= features <= 2 * rows
    if about_square and evidence.curve.instability > _UNSTABLE:
        yield Caution(
            "wide_table",
            f"The model is unstable, and has {features:,} features for {rows:,} rows. Its "
            "learning curve can then rise or fall steeply, which the interval cannot follow. "
            f"{_UNLIKE_THOSE_TESTED}",
        )


def steep_curve(evidence: Evidence) -> Iterator[Caution]:
    reduced = evidence.fits.reduced
    metric = evidence.scoring.metric
    # The learning curve of the loss says little of a rate such as the AUC.
    if reduced is None or (metric is not None and metric.metric.is_proportion):
        return
    ratio = evidence.curve.loss_ratio
    if ratio > _STEEP:
        yield Caution(
            "steep_curve",
            f"The learning curve is too steep to follow: with {1 - reduced.kept:.0%} fewer "
            f"training rows, the mean loss is {ratio:,.0f} times as large. "
            f"{_UNLIKE_THOSE_TESTED}",
        )


def unknown_curve(evidence: Evidence) -> Iterator[Caution]:
    if evidence.design.refits and evidence.fits.reduced is None:
        yield Caution(
            "unknown_curve",
            "The model could not be fitted to fewer rows, so the interval does not allow for "
            "the final model’s having more rows than those tested.",
        )
