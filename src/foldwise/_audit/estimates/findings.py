"""What the allowances are worked out from."""

from dataclasses import dataclass

from foldwise._audit.designs.base import Design
from foldwise._audit.estimates.figures import Allowance, Reason
from foldwise._audit.estimates.scores import Readings
from foldwise._audit.estimates.shapes import Scale
from foldwise._audit.scoring import Scoring
from foldwise._inference.interval import IntervalEstimate
from foldwise._inference.over_units import OverUnits
from foldwise._inference.spread import Scores


@dataclass(frozen=True, kw_only=True)
class Findings:
    """A model's interval before its allowances, and the figures behind it."""

    interval: IntervalEstimate
    scoring: Scoring
    scale: Scale
    model: Readings
    baseline: Readings
    scores: Scores
    columns: int
    """The number that reach the model's last step."""
    design: Design

    @property
    def over_units(self) -> list[OverUnits]:
        return [source for source in self.scores.sources if isinstance(source, OverUnits)]

    def better_by(self, reason: Reason, factor: float) -> Allowance:
        """Divide the better end's shortfall by a factor."""
        better, _ = self.scale.ends(self.interval)
        reach = self.scale.shortfall(better) * (1 - 1 / factor)
        return Allowance(reason=reason, is_better=True, reach=reach, of_gain=reach)

    def worse_by(self, reason: Reason, factor: float) -> Allowance:
        """Multiply the worse end's shortfall by a factor."""
        _, worse = self.scale.ends(self.interval)
        reach = self.scale.shortfall(worse) * (factor - 1)
        return Allowance(reason=reason, is_better=False, reach=reach, of_gain=reach)
