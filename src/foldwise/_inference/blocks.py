"""One score for each block of rows, so that a variance can treat the blocks as independent.

A block is a group, a fold or a stretch of time. `blocks` numbers each row's block from zero.
"""

from collections.abc import Callable

import numpy as np

from foldwise._input.arguments import Flags, Floats, Positions

# Each deletion costs a pass over the rows, so more blocks than this are deleted in bundles.
_MOST_DELETIONS = 50


def block_scores(losses: Floats, blocks: Positions) -> Floats:
    """A score for each block, such that the scores' plain mean is the mean of all the losses.

    Of `G` blocks and `n` losses, block g scores ``mean + (G/n) · Σ_{i in g} (loss_i − mean)``.
    With equal blocks that is the block's mean. Otherwise its distance from the pooled mean is
    weighted by its size, which is the usual linearisation of a ratio.
    """
    mean = losses.mean()
    excess = np.bincount(blocks, losses - mean)
    return np.asarray(mean + excess * len(excess) / len(losses))


def pseudo_values(statistic: Callable[[Flags], float], blocks: Positions) -> Floats:
    """The jackknife's score for each block, for a statistic that is not a mean of losses.

    `statistic` takes a mask of the rows to use. With `G` blocks, Tukey's pseudo-value is
    ``G · θ − (G − 1) · θ_without_g``, which for a mean is the block's own mean. The first term
    is the same for every block and changes no variance, so it is left out.
    """
    bundles = blocks % _MOST_DELETIONS
    deletions = min(_MOST_DELETIONS, blocks.max() + 1)
    without_each = np.array([statistic(bundles != bundle) for bundle in range(deletions)])
    return np.asarray((1 - deletions) * without_each)
