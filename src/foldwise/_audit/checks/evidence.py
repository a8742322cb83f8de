"""What a check may look at."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from foldwise._audit.description import Description
from foldwise._audit.designs.base import Design
from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.estimates.learning import LearningCurve
from foldwise._audit.fits import Fits
from foldwise._audit.scoring import Scoring
from foldwise._audit.spec import Spec
from foldwise._input.arguments import Positions
from foldwise._input.table import Table


@dataclass(frozen=True, kw_only=True, eq=False)
class Evidence:
    """Everything that an audit knows, once its model has been fitted and scored."""

    spec: Spec
    """The caller's arguments."""
    table: Table
    """The features `X`, the target `y`, and any groups, times, coordinates and weights."""
    design: Design
    estimator: Any
    """The caller's model, as it was passed."""
    scoring: Scoring
    fits: Fits
    """The held-out predictions and losses. Their `tested` rows are positions in `table`."""
    curve: LearningCurve
    estimates: Estimates
    description: Description

    @cached_property
    def time_ranks(self) -> Positions | None:
        """Each row's place among the distinct times, if the table has times."""
        if self.table.times is None:
            return None
        ranks, _ = pd.factorize(self.table.times, sort=True)
        return ranks
