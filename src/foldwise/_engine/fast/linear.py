"""Least squares and ridge from Gram matrices.

With ``Z = [X, y, 1]``, a fit depends on its training rows only through ``ZᵀZ``. A fold's
training matrix is the whole data's minus the fold's own, so all of them cost one pass over
the rows per repeat, and are then solved in a batch. A scaler changes only the penalty, which
it multiplies by the variance of each training column.
"""

from collections.abc import Sequence

import numpy as np

from foldwise._engine.batches import Batch
from foldwise._engine.fast.shortcut import LinearPredictor, NoShortcut
from foldwise._input.arguments import Array, Flags, Floats, Positions

# Below this size, sums of squares are far from overflow.
LARGEST_VALUE = 1e100
# Subtracting Gram matrices leaves errors near 1e-16 of the whole data's sums of squares. If
# every direction keeps this share of those sums, about eleven digits survive the solve.
_MIN_SHARE = 1e-5
# LinearRegression drops singular values below 1e-6 of the largest. Stay ten times clear.
_MIN_EIGENVALUE_RATIO = 1e-10
# Ridge drops none, but warns as the ratio nears 1e-16.
_MIN_RIDGE_RATIO = 1e-14
# scikit-learn predicts from uncentred columns, and loses digits of its own when one lies many
# SDs from zero.
_MAX_OFFSET = 1e4
# Past this many features, unless the rows are far more, an inverse is slower than a refit.
WIDE = 100
_MAX_ENTRIES = 2**24
# LAPACK's cost for each call dwarfs the work on a matrix up to this size.
_TINY = 8
# The last two columns of Z.
_TARGET = -2
_ONE = -1


def is_too_wide(X: Array) -> bool:
    """Whether the fit itself takes so long that no shortcut would gain on it."""
    n, p = X.shape
    return bool(p > max(WIDE, n / 10))


class LinearShortcut(LinearPredictor):
    """Ridge at each of the `alphas`, of which zero is least squares.

    `Z` holds the centred features, each of unit length; any `extras`, centred; the centred
    target; and a column of ones. Its last row is an extra one of zeros, with which short splits
    are padded. `scaled` says whether a scaler comes before all the features, or before each.
    """

    def __init__(
        self,
        X: Floats,
        y: Floats,
        *,
        alphas: Sequence[float],
        intercept: bool,
        scaled: bool | Flags,
        extras: Array | None = None,
    ) -> None:
        n, p = X.shape
        too_wide = is_too_wide(X) or len(alphas) * p**2 > _MAX_ENTRIES
        if too_wide or np.abs(y).max() > LARGEST_VALUE or (not intercept and np.any(scaled)):
            raise NoShortcut
        self.p = p
        self.width = p + 2 + (0 if extras is None else extras.shape[1])
        self.alphas = np.array(alphas, dtype=float)
        self.intercept = intercept
        self.scaled = scaled

        self.Z = np.zeros((n + 1, self.width))
        rows = self.Z[:n]
        rows[:, :p] = X
        if extras is not None:
            rows[:, p:_TARGET] = extras
        rows[:, _TARGET] = y
        offsets = np.ones(n) @ rows / n if intercept else np.zeros(self.width)
        rows -= offsets
        rows[:, _ONE] = 1
        self.y_offset = offsets[_TARGET]
        gram = self.Z.T @ self.Z
        self.sums_of_squares = gram.diagonal()[:p]
        if (self.sums_of_squares <= n * (offsets[:p] / _MAX_OFFSET) ** 2 + 1e-100).any():
            raise NoShortcut

        # The features are rescaled to unit length, and the ridge penalty with them.
        scale = np.ones(self.width)
        scale[:p] = self.sums_of_squares**-0.5
        self.Z *= scale
        self.scale = scale
        self.gram = gram * scale * scale[:, None]
        # The root mean square of each column before it was centred, on the new scale.
        self.magnitudes = np.sqrt(offsets**2 + gram.diagonal() / n) * scale
        self.min_eigenvalue = self._least_safe_eigenvalue(n)

    def predict_each(
        self, batch: Batch, scaled_on: Positions | None = None, shifts: Floats | None = None
    ) -> tuple[Floats, float]:
        """A column of predictions for each alpha, NaN if unsafe, and a bound on their rounding.

        `scaled_on` holds the rows that the scaler sees, if they are not the training rows.
        Entry (s, e, j) of `shifts` is the multiple of extra e that split s adds to feature j.
        """
        held_out, is_real = self._stack(batch.tested, batch.test_sizes)
        if batch.trains_on_rest:
            grams = self.gram - held_out.mT @ held_out
        else:
            training, _ = self._stack(batch.listed, batch.listed_sizes)
            grams = training.mT @ training
        scaler_rows = None if scaled_on is None else self.Z[scaled_on]
        if shifts is None:
            coefficients = self._solve(grams, scaler_rows)
        else:
            mix = np.tile(np.eye(self.width), (len(shifts), 1, 1))
            mix[:, self.p : _TARGET, : self.p] = shifts * self.scale[: self.p]
            if scaler_rows is not None:
                scaler_rows = scaler_rows @ mix[0]
            coefficients = self._solve(mix.mT @ grams @ mix, scaler_rows) @ mix.mT
        largest_sum = np.fmax.reduce(np.abs(coefficients) @ self.magnitudes, axis=None)
        rounding = 1e-13 * (largest_sum + self.magnitudes[_TARGET])
        padded = (held_out @ coefficients.mT).reshape(-1, len(self.alphas))
        return padded if is_real is None else padded.compress(is_real.ravel(), axis=0), rounding

    def _least_safe_eigenvalue(self, n: int) -> float:
        """Bounds the ratio of the unscaled eigenvalues by that of the scaled ones."""
        alpha = min(self.alphas.tolist())
        squares = np.where(self.scaled, n, self.sums_of_squares).tolist() or [n]
        imbalance: float = (sum(squares) + alpha) / (min(squares) + alpha)
        ratio = _MIN_RIDGE_RATIO if alpha else _MIN_EIGENVALUE_RATIO
        return max(_MIN_SHARE, ratio * imbalance)

    def _stack(self, rows: Positions, sizes: Positions) -> tuple[Floats, Flags | None]:
        """Each split's rows of `Z`, padded to one length, and which are real, unless all are.

        The padding is the row of zeros, which adds nothing to a Gram matrix.
        """
        longest = sizes.max()
        if longest * len(sizes) == len(rows):
            return self.Z.take(rows.reshape(-1, longest), axis=0), None
        is_real = np.arange(longest) < sizes[:, None]
        padded = np.full(is_real.shape, len(self.Z) - 1)
        padded[is_real] = rows
        return self.Z.take(padded, axis=0), is_real

    def _solve(self, grams: Floats, scaler_rows: Floats | None) -> Floats:
        """For each Gram matrix and alpha, the coefficients of the columns of `Z`."""
        p = self.p
        grams = grams[:, None]  # The axes are split, alpha, and the columns of Z twice.
        sums = grams[..., _ONE]
        n_train = grams[..., _ONE, _ONE:]
        means = sums / n_train if self.intercept else np.zeros_like(sums)
        centred = grams - means[..., None] * grams[..., _ONE:, :]
        systems = centred[..., :p, :p]
        if self.scaled is not False or self.alphas.any():
            unit_penalties = self._unit_penalties(centred, n_train, scaler_rows)
            systems = systems + (self.alphas[:, None] * unit_penalties)[..., None] * np.eye(p)
        else:
            systems = systems.repeat(len(self.alphas), axis=1)

        coefficients = np.zeros((len(grams), len(self.alphas), self.width))
        try:
            inverse = _inverses(systems)
        except np.linalg.LinAlgError:
            return np.full_like(coefficients, np.nan)
        coefficients[..., :p] = np.einsum("saij,saj->sai", inverse, centred[..., :p, _TARGET])
        mean_target = self.y_offset + means[..., _TARGET]
        coefficients[..., _ONE] = mean_target - np.vecdot(coefficients, means)

        # The Frobenius norm of the inverse is at least one over the smallest eigenvalue.
        squared_norm = np.einsum("saij,saij->sa", inverse, inverse)
        well_conditioned = squared_norm <= self.min_eigenvalue**-2
        # A wild target among the test rows drowns the training rows' targets in rounding.
        training_variation = centred[..., _TARGET, _TARGET]
        targets_survive = training_variation >= _MIN_SHARE * self.gram[_TARGET, _TARGET]
        coefficients[~(well_conditioned & targets_survive)] = np.nan
        return coefficients

    def _unit_penalties(
        self, centred: Floats, n_train: Floats, scaler_rows: Floats | None
    ) -> Floats:
        """Each feature's penalty at an alpha of one. NaN where a scaler would be unsafe."""
        unscaled = np.asarray(1 / self.sums_of_squares)
        if self.scaled is False:
            return unscaled
        if scaler_rows is None:
            squares = centred.diagonal(axis1=-2, axis2=-1)[..., : self.p]
            variances = squares / n_train
        else:
            squares = scaler_rows[:, : self.p].var(axis=0) * len(scaler_rows)
            variances = squares / len(scaler_rows)
        return np.where(
            self.scaled, np.where(squares >= _MIN_SHARE, variances, np.nan), unscaled
        )


def _inverses(matrices: Floats) -> Floats:
    """Invert positive definite matrices: if they are tiny, all at once by Gauss and Jordan."""
    p = matrices.shape[-1]
    if p > _TINY or matrices.size < 40 * p**2:
        return np.asarray(np.linalg.inv(matrices))
    A = matrices.T.copy()
    with np.errstate(all="ignore"):  # A singular matrix ends in NaN or in huge numbers.
        for k in range(p):
            column = A[:, k].copy()
            A[:, k] = 0
            A[k, k] = 1
            row = A[k] / column[k]
            A -= column[:, None] * row
            A[k] = row
    A[~(np.abs(A) < LARGEST_VALUE)] = np.nan
    return A.T
