"""How far an audit's estimate may lie from its target: a sum of variances from each source."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from foldwise._inference.interval import Variance


@dataclass(frozen=True, kw_only=True)
class Spread:
    """A variance about the estimate or, under a trend, about a point beside it."""

    variance: Variance
    shift: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """What a variance needs to know of the model and the figure, beyond the scores."""

    level: float
    in_steps: bool
    """Whether the figure counts predicted classes, and so moves in steps."""
    most_instability: float
    """The most that shared training rows may add to the variance, as a share of it."""
    drifts: bool
    """Whether some other run shows that the losses change over time."""

    def with_those_of(self, other: Self) -> Self:
        """For the difference between two models, the more cautious of each."""
        return replace(
            self,
            most_instability=max(self.most_instability, other.most_instability),
            drifts=self.drifts or other.drifts,
        )


class Source(ABC):
    """One source of variation, such as groups or periods, and the estimate's scores over it."""

    @abstractmethod
    def spreads(self, conditions: Conditions) -> list[Spread]:
        """Its usual spread, and then any other that the data leave plausible."""

    @abstractmethod
    def variance_of_estimate(self, conditions: Conditions) -> float:
        """The part of that spread which is in the estimate, and not in its estimand."""

    @abstractmethod
    def __sub__(self, other: Self) -> Self:
        """For the difference between two estimates from the same rows."""


@dataclass(frozen=True, kw_only=True)
class Scores:
    """All that is needed for the variance of an estimate, or to pair it with another."""

    sources: tuple[Source, ...]
    conditions: Conditions

    def __sub__(self, other: Self) -> Self:
        pairs = zip(self.sources, other.sources, strict=True)
        return replace(
            self,
            sources=tuple(own - others for own, others in pairs),
            conditions=self.conditions.with_those_of(other.conditions),
        )

    def spreads(self) -> list[Spread]:
        """The usual spread from all the sources together, and then any others."""
        by_source = [source.spreads(self.conditions) for source in self.sources]
        return [_combined(parts) for parts in itertools.product(*by_source)]

    def error_of_estimate(self) -> float:
        """The standard error without the estimand's own variation, such as the future's."""
        parts = [source.variance_of_estimate(self.conditions) for source in self.sources]
        return math.sqrt(sum(parts))

    def as_if_stable(self) -> Self:
        """The same with no allowance for shared training rows."""
        return replace(self, conditions=replace(self.conditions, most_instability=0.0))


def _combined(parts: Sequence[Spread]) -> Spread:
    """The sum of variances `v`, with Satterthwaite's (1946) ``df = (Σ v)² / Σ (v²/df)``."""
    variances = [part.variance for part in parts]
    total = sum(each.value for each in variances)
    df = math.inf
    if total:
        df = 1 / sum((each.value / total) ** 2 / each.df for each in variances)
    shift = sum(part.shift for part in parts)
    return Spread(variance=Variance(value=total, df=df), shift=shift)
