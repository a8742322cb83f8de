"""Least squares and ridge on features that differ from split to split, or with weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import lapack
from scipy.sparse.linalg import cg

from foldwise._engine.batches import Batch
from foldwise._engine.fast.linear import WIDE
from foldwise._engine.fast.shortcut import LinearPredictor
from foldwise._engine.preprocessing.blocks import NotUnderstood, Sparse
from foldwise._engine.preprocessing.recipe import Recipe
from foldwise._input.arguments import Floats, Positions
from foldwise._input.rows import Rows
from foldwise._input.splits import Plan

# A solve loses about as many digits as the condition number has. This leaves ten.
_MAX_CONDITION = 1e6
# Ridge warns as the condition number nears 1e16.
_MAX_RIDGE_CONDITION = 1e14
_ROUNDING = 1e-10
# LinearRegression drops singular values below 1e-6 of the largest. Stay three times clear.
_NEGLIGIBLE_EIGENVALUE = 1e-13
# scikit-learn predicts from uncentred columns, and loses digits of its own when a prediction
# is the small difference of large terms.
_MAX_CANCELLATION = 1e5
# Where Ridge's conjugate gradients stop by default.
_TOLERANCE = 1e-4
# After this many more failures than successes, the remaining splits are not tried.
_PATIENCE = 2


@dataclass(kw_only=True, eq=False)
class PreparedLinearShortcut(LinearPredictor):
    """Ridge at each of the `alphas`, or least squares if they are None, after a recipe."""

    recipe: Recipe
    rows: Rows
    alphas: Sequence[float] | None
    intercept: bool
    takes_sparse: bool
    """Whether the model is a ridge that would solve sparse features by conjugate gradients."""
    width: int = 2**30
    """So large that each split comes alone."""
    credit: int = _PATIENCE

    def predict_each(
        self, batch: Batch, scaled_on: Positions | None = None
    ) -> tuple[Floats, float]:
        """Predict the batch's one split with each alpha."""
        (split,) = Plan(n=len(self.rows.y), splits=batch.splits)
        return self.predict_split(*split, scaled_on)

    def predict_split(
        self, train: Positions, test: Positions, scaled_on: Positions | None
    ) -> tuple[Floats, float]:
        """As `LinearPredictor.predict_each`, for one split."""
        try:
            if self.credit > 0:
                with np.errstate(all="raise", under="ignore"):
                    predictions = self._predict(train, test, scaled_on)
                self.credit += 1
                return predictions, _ROUNDING * np.abs(predictions).max()
        except (NotUnderstood, FloatingPointError, np.linalg.LinAlgError):
            self.credit -= 1
        return np.full((len(test), len(self.alphas or [0])), np.nan), np.inf

    def _predict(
        self, train: Positions, test: Positions, scaled_on: Positions | None
    ) -> Floats:
        X, is_sparse = self._features(train, test, scaled_on)
        n, p = len(train), X.shape[1]
        if not 0 < p < n:
            raise NotUnderstood
        y = self.rows.y[train]
        weights = np.ones(n) if self.rows.weights is None else self.rows.weights[train]
        if self.rows.weights is not None and not self.rows.weights[test].any():
            raise NotUnderstood
        shares = weights / weights.sum() * self.intercept
        offsets, y_offset = shares @ X[:n], shares @ y
        X -= offsets
        training, targets = X[:n], y - y_offset
        if self.rows.weights is not None:
            training *= np.sqrt(weights)[:, None]
            targets *= np.sqrt(weights)
        gram, moments = training.T @ training, targets @ training
        if np.isnan(gram).any():
            raise NotUnderstood
        if self.alphas is None:
            slopes = _least_norm(gram, moments)[:, None]
        elif is_sparse:
            slopes = _by_conjugate_gradients(gram, moments, self.alphas[0])[:, None]
        else:
            solved = [_by_cholesky(gram, moments, alpha, X[n:]) for alpha in self.alphas]
            slopes = np.column_stack(solved)
        predictions: Floats = X[n:] @ slopes + y_offset
        largest_terms = (np.abs(offsets) @ np.abs(slopes)).max() + np.abs(y).max()
        if not largest_terms <= _MAX_CANCELLATION * np.abs(predictions).max():
            raise NotUnderstood
        return predictions

    def _features(
        self, train: Positions, test: Positions, scaled_on: Positions | None
    ) -> tuple[Floats, bool]:
        """The training and then the test rows, and whether the model would get them sparse."""
        if scaled_on is None:
            block, unwanted = self.recipe.features(train, test), 0
        else:
            block = self.recipe.features(scaled_on, np.concatenate([train, test]))
            unwanted = len(scaled_on)
        if isinstance(block, Sparse) and self.takes_sparse and block.width <= WIDE:
            return block.dense()[unwanted:], True
        if not (isinstance(block, np.ndarray) and block.dtype == np.float64):
            raise NotUnderstood
        return block[unwanted:], False


def _by_cholesky(gram: Floats, moments: Floats, alpha: float, X_test: Floats) -> Any:
    penalised = gram + alpha * np.eye(len(gram))
    # Cholesky's accuracy does not depend on the columns' units, but scikit-learn warns of them.
    scale = penalised.diagonal() ** -0.5
    balanced = penalised * scale * scale[:, None]
    factor, solution, failure = lapack.dposv(balanced, moments * scale)
    inverse_condition, _ = lapack.dpocon(factor, np.abs(balanced).sum(axis=0).max())
    imbalance = (scale.max() / scale.min()) ** 2
    if failure or inverse_condition * _MAX_RIDGE_CONDITION < imbalance:
        raise NotUnderstood
    if inverse_condition * _MAX_CONDITION < 1:
        # A full set of dummies has a direction that only a small penalty fixes. Errors along it
        # do no harm unless a test row has some of it.
        balanced_rows = X_test * scale
        sensitivities, _ = lapack.dpotrs(factor, balanced_rows.T)
        error = 1e-15 * np.abs(sensitivities).sum(axis=0).max() * np.abs(solution).sum()
        if error > _ROUNDING * np.abs(balanced_rows @ solution).max():
            raise NotUnderstood
    return solution * scale


def _least_norm(gram: Floats, moments: Floats) -> Any:
    """The shortest solution, as for a full set of dummies. No direction may be borderline."""
    values, vectors = np.linalg.eigh(gram)
    kept = values > _NEGLIGIBLE_EIGENVALUE * values[-1]
    if not kept.any() or values[kept][0] * _MAX_CONDITION < values[-1]:
        raise NotUnderstood
    return vectors[:, kept] @ (moments @ vectors[:, kept] / values[kept])


def _by_conjugate_gradients(gram: Floats, moments: Floats, alpha: float) -> Any:
    """scikit-learn's solver and stopping rule, which may end well short of the solution."""
    penalised = gram + alpha * np.eye(len(gram))
    if np.trace(penalised) > _MAX_CONDITION * alpha:
        raise NotUnderstood
    solution, failure = cg(penalised, moments, rtol=_TOLERANCE)
    if failure:
        raise NotUnderstood
    return solution
