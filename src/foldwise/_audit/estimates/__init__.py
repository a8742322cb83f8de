"""From held-out losses to an audit's figures. The formulas themselves are in `_inference`."""

from foldwise._audit.estimates.figures import Estimates
from foldwise._audit.estimates.learning import LearningCurve
from foldwise._audit.estimates.of_loss import estimate_loss
from foldwise._audit.estimates.of_metric import estimate_metric
from foldwise._audit.fits import Fits
from foldwise._audit.scoring import Scoring
from foldwise._audit.setting import Setting


def estimate(fits: Fits, curve: LearningCurve, scoring: Scoring, setting: Setting) -> Estimates:
    """The figures for the metric if there is one, and otherwise for the mean loss."""
    if scoring.metric is None:
        return estimate_loss(fits, curve, scoring.loss, setting)
    return estimate_metric(fits, scoring.metric, setting)
