"""Telling variation from rounding error."""

import numpy as np

from foldwise._input.arguments import Floats

# Two numbers that differ by less than this share of their size differ only by rounding.
ROUNDING = 1e-13


def is_constant(values: Floats, scale: float | None = None) -> bool:
    """Whether the values differ by no more than the rounding of numbers as large as `scale`.

    By default the scale is that of the values themselves.
    """
    if scale is None:
        scale = np.abs(values).max()
    return bool(np.ptp(values) <= ROUNDING * scale)
