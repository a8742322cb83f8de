"""Refusing a column whose mark for thousands was read as a decimal point.

A file's 950 and 1.712 become 950 and just under two, so the largest values pass for the
smallest. No model or figure can be trusted after that.
"""

import numpy as np
import pandas as pd

from foldwise._input.arguments import Column, Flags, Floats
from foldwise._input.columns import column_title

# Sorted values that are farther apart than this factor are not neighbours.
_LEAP = 10


def refuse_misread_thousands(column: Column) -> None:
    """A file is read in double precision, so single precision is the caller's own doing."""
    if not pd.api.types.is_float_dtype(column) or getattr(column.dtype, "itemsize", 8) < 8:
        return
    sizes = np.abs(column.to_numpy(dtype=float, na_value=np.nan))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if not _could_be_grouped(sizes):
        return
    sizes = np.unique(sizes)
    is_whole = _has_at_most(sizes, decimals=0)
    below, above = sizes[is_whole].max(), sizes[~is_whole].min()
    # As thousands, the numbers with decimals would carry on where the whole ones stop.
    if 1000 * above > _LEAP * below:
        return
    if _lose_their_decimals(sizes, is_whole) or _leap_to_whole_numbers(sizes, is_whole):
        raise ValueError(
            f"{column_title(column)} mixes whole numbers such as {below:.0f} with others such "
            f"as {above:.3f}, whose point seems to mark thousands. Read the file with "
            "thousands='.', or whichever mark it uses. If the numbers are right as they stand, "
            "say so with .astype('float32'), which keeps all their digits."
        )


def _could_be_grouped(sizes: Floats) -> bool:
    """Whether some are whole and some not, and each could be written as 950 or as 1.712."""
    if len(sizes) == 0 or sizes.min() < 1 or sizes.max() >= 1000:
        return False
    is_whole = _has_at_most(sizes, decimals=0)
    return bool(is_whole.any() and not is_whole.all() and _has_at_most(sizes, decimals=3).all())


def _lose_their_decimals(sizes: Floats, is_whole: Flags) -> bool:
    """Among true numbers of three decimals, only one in a thousand is whole."""
    top = sizes[is_whole].max()
    near_the_top = (sizes > top / 2) & (sizes <= top)
    has_three_decimals = not _has_at_most(sizes, decimals=2).all()
    return has_three_decimals and bool(is_whole[near_the_top].mean() > 1 / 2)


def _leap_to_whole_numbers(sizes: Floats, is_whole: Flags) -> bool:
    """Round amounts, such as 1.200 and 1.250, show no third decimal. But they leave a gap."""
    ratios = sizes[1:] / sizes[:-1]
    widest = int(ratios.argmax())
    return bool(ratios[widest] > _LEAP and is_whole[widest + 1 :].all())


def _has_at_most(sizes: Floats, *, decimals: int) -> Flags:
    """A parser may be wrong in the last bit."""
    return np.asarray(np.abs(sizes.round(decimals) - sizes) < 1e-9)
