"""The fits.

A run is a DataFrame with a line for each held-out prediction: its `row`, `split`, `y`,
`prediction`, `baseline` and `weight`, and any `group` and `time`.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

ALPHA = 0.05
RATES = ("error", "auc")
POWER = {"rmse": 2, "absolute": 1, "percentage": 1, "error": 1}
"""A figure, raised to this power, is a mean loss. The others are "auc", "r2" and "own"."""


@dataclass(frozen=True, kw_only=True)
class Fits:
    figure: str
    matching: pd.DataFrame
    first: pd.DataFrame  # The matching run's first repeat.
    thinned: pd.DataFrame
    random: pd.DataFrame | None
    n: int
    p: int
    a: float
    unit: str | None  # The column of independent units, which a series lacks.
    future: bool = False
    places: float = np.inf

    @property
    def b(self):
        return max(0.8, self.a)

    @property
    def sign(self):
        """1 if lower is better, and otherwise -1."""
        return -1 if self.figure in ("auc", "r2") else 1

    @property
    def range(self):
        if self.figure in RATES:
            return 0, 1
        return {"r2": (-np.inf, 1), "own": (-np.inf, np.inf)}.get(self.figure, (0, np.inf))

    def shortfall(self, S):
        """The distance from a perfect figure, and back. One's own figure stays itself."""
        return S if self.sign == 1 else 1 - S

    def against(self, other):
        """The same fits, with another model's predictions as the baseline."""
        runs = {
            name: getattr(self, name).assign(baseline=getattr(other, name).prediction)
            for name in ("matching", "first", "thinned")
        }
        return replace(self, **runs)


def stretches(values, count):
    """Numbers the values so that each number has a run of about as many distinct ones."""
    rank = values.rank(method="dense").astype(int) - 1
    return rank * min(count, values.nunique()) // values.nunique()


def batches(run):
    periods = run.split.nunique()
    return stretches(run.split, periods if periods < 10 else 5)
