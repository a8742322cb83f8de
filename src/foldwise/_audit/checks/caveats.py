"""What changes the meaning of a figure, and so belongs in the report's sentence."""

from collections.abc import Iterable, Iterator

from foldwise._advice import Caution
from foldwise._audit.checks.evidence import Evidence
from foldwise._audit.checks.sample import ENOUGH_OF_A_CLASS, rare_labels
from foldwise._audit.designs.base import FOLDS
from foldwise._engine.parts import parts_of
from foldwise._engine.searches import follow_the_structure
from foldwise._input.rows import Rows
from foldwise._scoring.measure import Needs
from foldwise._scoring.metrics import METRICS

_OF_KIND = {
    "blind_search": (
        "In some folds a search could score no candidate and took the first, so this is in "
        "part for an untuned model."
    ),
    "single_rows": "Nearly every group has one row, so this is little more than a shuffle.",
    "groups_ignored": "The split ignores groups, so this is not for new ones.",
    "times_ignored": "The split ignores time, so this is not for later rows.",
    "places_ignored": "The split ignores place, so this is not for new areas.",
    "newcomers": "Many tested rows were from new groups, and the figure is for that mix.",
}


def caveats_of(evidence: Evidence, cautions: Iterable[Caution]) -> tuple[str, ...]:
    """What the sentence itself must say, for a reader who skips the cautions."""
    of_kinds = [_OF_KIND[caution.kind] for caution in cautions if caution.kind in _OF_KIND]
    caveats = [
        *_mean_of_classes(evidence),
        *_rare_classes(evidence),
        *_inner_folds(evidence),
        *of_kinds,
    ]
    return tuple(dict.fromkeys(caveats))


def _mean_of_classes(evidence: Evidence) -> Iterator[str]:
    """A scorer's name says how it averages, but "AUC" does not."""
    bound = evidence.scoring.metric
    if bound is None or bound.positive is not None or len(bound.classes) <= 2:
        return
    if bound.metric.needs is Needs.SCORES and bound.metric.name in METRICS:
        yield (
            f"The {bound.metric.label} is the plain mean over {len(bound.classes)} classes, "
            "each against the rest."
        )


def _rare_classes(evidence: Evidence) -> Iterator[str]:
    """One mistyped label makes a third class, and an AUC is then a mean over all three."""
    rare = rare_labels(evidence)
    classes = evidence.table.y.nunique()
    if rare and classes > 2:
        which = f"“{rare[0]}” has" if len(rare) == 1 else f"{len(rare):,} have"
        yield (
            f"The figure is for {classes:,} classes, of which {which} fewer than "
            f"{ENOUGH_OF_A_CLASS} rows."
        )


def _inner_folds(evidence: Evidence) -> Iterator[str]:
    """A plain call of `fit` would give these searches other folds, and so another model."""
    design = evidence.design
    if not design.refits or design.structure is None:
        return
    table = evidence.table
    rows = Rows(X=table.X, y=table.y.to_numpy(), groups=design.structure, index=None)
    names = follow_the_structure(parts_of(evidence.estimator), design.inner_cv or FOLDS, rows)
    if names:
        yield (
            f"The folds inside {' and '.join(names)} followed the same rule, so this is for a "
            "final model whose folds do too."
        )
