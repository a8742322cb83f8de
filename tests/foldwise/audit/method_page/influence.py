"""Influence values."""

import numpy as np
import pandas as pd

from tests.foldwise.audit.method_page.fits import POWER, batches


def relative_error(y, prediction):
    """A metric of the caller's own, of which the package can know nothing."""
    return np.mean(np.abs(y - prediction) / np.abs(y))


def losses(figure, run, column="prediction"):
    if figure == "error":
        return (run.y != run[column]).astype(float)
    if figure == "percentage":
        return (1 - run[column] / run.y).abs()
    return (run.y - run[column]).abs() ** POWER[figure]


def auc(run, column):
    w, positive = run.weight / run.weight.sum(), run.y == 1
    W = np.where(positive, w[positive].sum(), w[~positive].sum())
    above = np.sign(
        np.subtract.outer(*(run[column][k].to_numpy() for k in (positive, ~positive)))
    )
    wins, share = (above + 1) / 2, w / W
    V = pd.Series(0.0, index=run.index)
    V[positive], V[~positive] = wins @ share[~positive], share[positive].to_numpy() @ wins
    S = (share * V)[positive].sum()
    return S, run.assign(w=w, u=w * (V - S) / W)


def auc_by_split(run, column):
    splits = [rows for _, rows in run.groupby("split")]
    parts = np.array([rows.groupby("y").weight.sum().min() for rows in splits], dtype=float)
    parts /= parts.sum()
    within = [auc(rows, column) for rows in splits]
    S = parts @ [S_k for S_k, _ in within]
    return S, pd.concat(
        rows.assign(w=part * rows.w, u=part * (rows.u + rows.w * (S_k - S)))
        for part, (S_k, rows) in zip(parts, within, strict=True)
    )


def about_each_batch(run):
    batch = batches(run)
    level = (run.weight * run.y).groupby(batch).sum() / run.weight.groupby(batch).sum()
    shift = batch.map(level)
    return run.assign(**{name: run[name] - shift for name in ("y", "prediction", "baseline")})


def r2(run, column):
    w = run.weight / run.weight.sum()
    residual, total = (run.y - run[column]) ** 2, (run.y - w @ run.y) ** 2
    L = (w @ residual) / (w @ total)
    return 1 - L, run.assign(w=w, u=w * (L * total - residual) / (w @ total))


def resampled(metric, run, column, block):
    """A metric with no formula, with each block's total shared among its predictions."""
    y, prediction = run.y.to_numpy(), run[column].to_numpy()
    S, w = metric(y, prediction), run.weight / run.weight.sum()
    w_g = w.groupby(block).sum()
    number = w_g.index.get_indexer(block)
    if len(w_g) < 10:
        without = np.array(
            [metric(y[number != g], prediction[number != g]) for g in range(len(w_g))]
        )
        U = (1 - w_g) * (np.average(without, weights=1 - w_g) - without)
    else:
        squares = {k * k % 59 for k in range(1, 59)}
        halves = np.array(
            [[(g + r) % 59 in squares for g in range(len(w_g))] for r in range(59)]
        )
        moves = [
            w[kept].sum() * (metric(y[kept], prediction[kept]) - S)
            for kept in halves[:, number]
        ]
        U = np.linalg.pinv(halves.astype(float)) @ moves
        U = U - w_g * U.sum()
    return S, run.assign(w=w, u=w * block.map(U / w_g))


def influence(fits, run, column="prediction"):
    """The figure S, and the run with each prediction's share w and influence value u."""
    if fits.figure == "auc":
        return auc_by_split(run, column) if fits.future else auc(run, column)
    if fits.figure == "r2":
        return r2(about_each_batch(run) if fits.future else run, column)
    if fits.figure == "own":
        return resampled(relative_error, run, column, run[fits.unit])
    w, e = run.weight / run.weight.sum(), losses(fits.figure, run, column)
    mean = w @ e
    if fits.figure == "rmse":
        return mean**0.5, run.assign(w=w, u=w * (e - mean) / (2 * mean**0.5))
    return mean, run.assign(w=w, u=w * (e - mean))


def gain_influence(fits, run):
    (S, model), (S_baseline, baseline) = influence(fits, run), influence(fits, run, "baseline")
    return fits.sign * (S_baseline - S), model.assign(u=fits.sign * (baseline.u - model.u))


def blocks(run, by):
    totals = run.groupby(by)[["w", "u"]].sum()
    return totals.assign(d=totals.u / (1 - totals.w), z=totals.u / totals.w)
