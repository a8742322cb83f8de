"""A drawn data set, and what the scenarios share in checking settings and scoring a model."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from foldwise._input.arguments import Floats, Seed, count, non_negative, real


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Sample:
    """One data set: features `X`, target `y`, and whatever structure its rows have.

    >>> Sample(X=[[1], [2]], y=[3, 5], times=[1, 2])
    Sample(2 rows)
    """

    X: Any
    y: Any
    times: Any = None
    """Each row's time, from 1."""
    groups: Any = None
    """Each row's customer or unit, from 0."""
    effects: Any = None
    """The true intercept of each group, which no analyst would know."""
    _hidden: Any = None

    def __repr__(self) -> str:
        return f"Sample({len(self.y)} rows)"


class Scenario:
    def __post_init__(self) -> None:
        """A setting's name means the same in every scenario, and so has one rule."""
        for name, value in vars(self).items():
            if name in ("n", "p", "lags", "n_groups", "size", "n_units", "periods"):
                count(name, value)
            elif name.endswith("_extras"):
                count(name, value, minimum=0)
            elif name in ("noise", "signal") or name.endswith("_sd"):
                non_negative(name, value)
            elif name.endswith("_memory"):
                real(name, value, "lie between −1 and 1", lambda x: -1 < x < 1)

    def _behind(self, data: Any) -> Any:
        """Return the unobserved state behind `data`, which this scenario must have drawn."""
        if not isinstance(data, Sample) or data._hidden is None or data._hidden[0] != self:
            raise ValueError(
                f"The true risk depends on the draw, so it needs a Sample from this "
                f"{type(self).__name__}'s own draw(); got {data!r:.60}."
            )
        return data._hidden[1]


def integration_stream(rng: Seed = None) -> np.random.Generator:
    """The generator for rows that a risk is averaged over. No seed gives them for training."""
    entropy = 0 if rng is None else int(np.random.default_rng(rng).integers(2**63))
    return np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=(2**31, 2**31)))


def mean_squared_gap(model: Any, X: Any, truth: Floats) -> float:
    """The mean squared distance from the model's predictions to the true conditional means."""
    return float(np.mean((np.ravel(model.predict(X)) - truth) ** 2))
