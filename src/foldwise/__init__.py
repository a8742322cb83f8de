"""The helper package of *What Cross-Validation Measures*.

`audit` takes a table and a question, and reports a model's error with an interval. `rank` does
so for several models. `evaluate` cross-validates on a split of your own, and `intervals` and
`compare` take its result. The other modules hold what the chapters simulate and draw.

Examples
--------
>>> import foldwise as fw
>>> from sklearn.linear_model import LinearRegression
>>> data = fw.scenarios.GaussianLinear().draw(0)
>>> run = fw.evaluate(LinearRegression(), data.X, data.y, rng=0)
>>> fw.intervals.wald(run).target
'the mean risk of the fold models'
"""

import importlib
import typing

from foldwise import compare, datasets, intervals, montecarlo, prose, scenarios, theory
from foldwise._audit.audit import audit
from foldwise._audit.rank import rank
from foldwise._audit.results import Ranking, Report
from foldwise._engine.evaluate import evaluate
from foldwise._engine.run import Run
from foldwise._mixed.regressor import RandomInterceptRegressor
from foldwise._replicate import replicate
from foldwise._splitters.space import SpatialBlocks
from foldwise._splitters.time import GappedKFold, PanelForward, WalkForward

if typing.TYPE_CHECKING:
    from foldwise import plots

__all__ = [
    "GappedKFold",
    "PanelForward",
    "RandomInterceptRegressor",
    "Ranking",
    "Report",
    "Run",
    "SpatialBlocks",
    "WalkForward",
    "audit",
    "compare",
    "datasets",
    "evaluate",
    "intervals",
    "montecarlo",
    "plots",
    "prose",
    "rank",
    "replicate",
    "scenarios",
    "theory",
]


def __getattr__(name: str) -> object:
    """Load `plots` on first use, since pyplot is slow to import and chooses a backend."""
    if name == "plots":
        return importlib.import_module("foldwise.plots")
    raise AttributeError(f"module 'foldwise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__} - {"importlib", "typing"})
