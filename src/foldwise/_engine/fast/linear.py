"""Least squares and ridge from Gram matrices.

With ``Z = [X, y, 1]``, a fit depends on its training rows only through ``ZᵀZ``. A fold's
training matrix is the whole data's minus the fold's own, so all of them cost one pass over
the rows per repeat, and are then solved in a batch. A scaler changes only the penalty, which
it multiplies by the variance of each training column.
"""

from typing import Any

import numpy as np

from foldwise._engine.batches import Batch, NoShortcut
from foldwise._input.arguments import Flags, Floats, Positions

# Subtracting Gram matrices leaves errors near 1e-16 of the whole data's sums of squares. If
# every direction keeps this share of those sums, about eleven digits survive the solve.
_MIN_SHARE = 1e-5
# LinearRegression drops singular values below 1e-6 of the largest. Stay ten times clear.
_MIN_EIGENVALUE_RATIO = 1e-10
# scikit-learn predicts from uncentred columns, and loses digits of its own when one lies many
# SDs from zero.
_MAX_OFFSET = 1e4
# Past this many features, unless the rows are far more, an inverse is slower than a refit.
_WIDE = 100
_MAX_ENTRIES = 2**24


class LinearShortcut:
    """`Z` holds centred features, the centred target and a one; then a row of zeros."""

    def __init__(self, X: Floats, y: Floats, alphas: Any, intercept: bool, scaled: bool):
        (n, p), self.alphas = X.shape, np.array(alphas, dtype=float)
        self.width, self.intercept, self.scaled = p + 2, intercept, scaled
        costly = p > max(_WIDE, n / 10) or len(alphas) * p**2 > _MAX_ENTRIES
        if costly or np.abs(y).max() > 1e100 or (scaled and not intercept):
            raise NoShortcut
        self.Z = np.zeros((n + 1, p + 2))
        rows = self.Z[:n]
        rows[:, :p], rows[:, p] = X, y
        offsets = np.ones(n) @ rows / n * intercept
        rows -= offsets
        rows[:, -1] = 1
        gram = self.Z.T @ self.Z
        self.squares = gram.diagonal()[:p]
        if np.any(self.squares <= n * (offsets[:p] / _MAX_OFFSET) ** 2 + 1e-100):
            raise NoShortcut
        # The features are rescaled to unit length, and the ridge penalty with them.
        scale = np.concatenate([self.squares**-0.5, [1, 1]])
        self.Z *= scale
        self.gram, self.y_offset = gram * scale * scale[:, None], offsets[p]
        self.magnitudes = np.sqrt(offsets**2 + gram.diagonal() / n) * scale
        # Bounds the ratio of the unscaled eigenvalues by that of the scaled ones.
        sizes, alpha = self.squares if p and not scaled else np.ones(1), self.alphas.min()
        imbalance = (sizes.sum() + alpha) / (sizes.min() + alpha)
        self.min_eigenvalue = max(_MIN_SHARE, _MIN_EIGENVALUE_RATIO * imbalance)

    def predict(self, batch: Batch) -> tuple[Floats, Flags]:
        predictions = self.predict_each(batch)[0][:, 0]
        return predictions, np.isnan(predictions)

    def predict_each(self, batch: Batch, scaled_on: Any = None) -> tuple[Floats, float]:
        """A column of predictions for each alpha, NaN if unsafe, and a bound on their rounding.

        `scaled_on` holds the rows that the scaler sees, if they are not the training rows.
        """
        held_out, real = self._stack(batch.tested, batch.sizes)
        listed = held_out if batch.others else self._stack(batch.listed, batch.lengths)[0]
        grams = listed.mT @ listed
        weights = self._solve(self.gram - grams if batch.others else grams, scaled_on)
        rounding = 1e-13 * ((np.abs(weights) @ self.magnitudes).max() + self.magnitudes[-2])
        predictions = (held_out @ weights.mT).reshape(real.size, -1)
        return predictions.compress(real.ravel(), axis=0), rounding

    def _stack(self, rows: Positions, sizes: Positions) -> tuple[Floats, Flags]:
        """Pad short splits with the row of zeros, which adds nothing to a Gram matrix."""
        real = np.arange(sizes.max()) < sizes[:, None]
        padded = np.full(real.shape, len(self.Z) - 1)
        padded[real] = rows
        return self.Z.take(padded, axis=0), real

    def _solve(self, grams: Floats, scaled_on: Positions | None) -> Floats:
        """For each Gram matrix and alpha, weights on the columns of `Z`."""
        p, grams = self.width - 2, grams[:, None]
        means = grams[..., -1] / grams[..., -1, -1:] * self.intercept
        centred = grams - means[..., None] * grams[..., -1:, :]
        units = 1 / self.squares
        if self.scaled:
            n = grams[..., -1, -1:] if scaled_on is None else len(scaled_on)
            squares = centred.diagonal(0, -2, -1)[..., :p]
            if scaled_on is not None:
                squares = self.Z[scaled_on, :p].var(axis=0) * n
            units = np.where(squares >= _MIN_SHARE, squares / n, np.nan)
        penalties = (self.alphas[:, None] * units)[..., None] * np.eye(p)
        weights = np.zeros((len(grams), len(self.alphas), p + 2))
        try:
            inverse = np.linalg.inv(centred[..., :p, :p] + penalties)
        except np.linalg.LinAlgError:
            return weights + np.nan
        # The Frobenius norm of the inverse is at least one over the smallest eigenvalue.
        safe = np.einsum("saij,saij->sa", inverse, inverse) <= self.min_eigenvalue**-2
        # A wild target among the test rows drowns the training rows' targets in rounding.
        safe &= centred[..., p, p] >= _MIN_SHARE * self.gram[p, p]
        weights[..., :p] = np.einsum("saij,saj->sai", inverse, centred[..., :p, p])
        weights[..., -1] = self.y_offset + means[..., p] - np.vecdot(weights, means)
        weights[~safe] = np.nan
        return weights
