"""The allowances for having compared several models, and chosen the best."""

from collections.abc import Sequence

import numpy as np

from foldwise._inference.audit_variances import Deviations
from foldwise._input.arguments import Floats

_DRAWS = 4000


def bonferroni_level(level: float, comparisons: int) -> float:
    """``1 − (1 − level) / comparisons``: the level of each, so that all hold together."""
    return 1 - (1 - level) / max(1, comparisons)


def selection_bias(
    costs: Floats, deviations: Sequence[Deviations], rng: np.random.Generator
) -> float:
    """By how much the lowest of the `costs` flatters its model.

    This is the bootstrap correction of Tsamardinos and others (2018), in its normal form. If
    some noise varies as the costs do, ``costs + noise`` and ``costs − noise`` are independent.
    So one can choose the winner and the other score it. It is never put below the median.
    """
    by_block = np.column_stack([each.values for each in deviations])
    covariance_root = np.linalg.qr(by_block, mode="r")
    noise = rng.standard_normal((_DRAWS, len(covariance_root))) @ covariance_root
    noise = np.vstack([noise, -noise])  # Antithetic draws steady the mean.

    winners = (costs + noise).argmin(axis=1)
    fair_costs = (costs - noise)[np.arange(len(noise)), winners]
    corrected = np.clip(fair_costs.mean(), costs.min(), np.median(costs))
    return float(corrected - costs.min())
