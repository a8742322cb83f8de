"""A drawn data set, and what a scenario remembers of it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Sample:
    """One data set, with whatever structure its rows have.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
        The features.
    y : array-like of shape (n_rows,)
        The target.
    times : array-like, optional
        Each row's time, from 1.
    groups : array-like, optional
        Each row's customer or unit, from 0.
    effects : array-like, optional
        The true intercept of each group, which no analyst would know.

    Examples
    --------
    >>> import foldwise as fw
    >>> fw.scenarios.Sample(X=[[1], [2]], y=[3, 5], times=[1, 2])
    Sample(2 rows)
    """

    X: Any
    y: Any
    times: Any = None
    groups: Any = None
    effects: Any = None

    def __repr__(self) -> str:
        return f"Sample({len(self.y)} rows)"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SampleWithTruth(Sample):
    """A sample that remembers what else was drawn with it, on which the true risk depends."""

    scenario: Any
    truth: Any


def require_own_sample(scenario: Any, data: Any) -> SampleWithTruth:
    """Return `data`, which this scenario must have drawn."""
    if not isinstance(data, SampleWithTruth) or data.scenario != scenario:
        raise ValueError(
            "The true risk depends on the draw, so it needs a Sample from this "
            f"{type(scenario).__name__}'s own draw(); got {data!r:.60}."
        )
    return data
