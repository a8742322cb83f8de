"""What may be wrong with the way that a search chooses."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from foldwise._advice import Caution, caution
from foldwise._engine.searches import parts
from foldwise._input.estimators import is_classification
from foldwise._scoring.measure import Measure


def blind_searches(fitted: Any) -> Iterator[Caution]:
    """The searches that chose among scores that were all NaN."""
    for part in parts(fitted).values():
        if pd.isna(getattr(part, "best_score_", 0)):
            yield caution("blind_search", part=type(part).__name__)


def other_scorings(estimator: Any, measure: Measure) -> Iterator[Caution]:
    """The searches that are known to choose by something other than the loss."""
    for part in parts(estimator).values() if measure.scorings else []:
        if not (hasattr(part, "cv") and hasattr(part, "scoring")):
            continue
        scoring, wanted, name = part.scoring, measure.scorings, type(part).__name__
        if scoring is None or scoring == "warn":  # scikit-learn's marks for the default.
            scoring = "accuracy" if is_classification(part) else "r2"
        if isinstance(scoring, str) and scoring not in wanted:
            yield caution("other_scoring", part=name, scoring=scoring, wanted=wanted[0])
