"""What may be wrong with the way that a model's own search chooses."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from foldwise._advice import Caution
from foldwise._engine.parts import parts_of
from foldwise._input.estimators import is_classification
from foldwise._scoring.measure import Measure


def blind_searches(fitted: Any) -> Iterator[Caution]:
    """The searches that chose among scores that were all NaN."""
    for part in parts_of(fitted).values():
        if pd.isna(getattr(part, "best_score_", 0)):
            yield Caution(
                "blind_search",
                f"In some training sets {type(part).__name__} could score no candidate, and so "
                "took the first. An inner fold may hold only one class. Give it a smaller cv, "
                "or a scoring that such a fold allows.",
            )


def other_scorings(estimator: Any, measure: Measure) -> Iterator[Caution]:
    """The searches that are known to choose by something other than the `measure` reported."""
    if not measure.scorings:
        return
    for part in parts_of(estimator).values():
        if not (hasattr(part, "cv") and hasattr(part, "scoring")):
            continue
        scoring = _scoring_of(part)
        if isinstance(scoring, str) and scoring not in measure.scorings:
            yield Caution(
                "other_scoring",
                f"{type(part).__name__} chooses by {scoring}, which is not the loss reported "
                f"here. Give it scoring={measure.scorings[0]!r}.",
            )


def _scoring_of(search: Any) -> Any:
    # These two values are scikit-learn's marks for the default.
    if search.scoring is None or search.scoring == "warn":
        return "accuracy" if is_classification(search) else "r2"
    return search.scoring
