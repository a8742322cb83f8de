"""Predicting and scoring every split of a plan."""

import itertools
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from foldwise._engine.batches import in_batches
from foldwise._engine.fast import find_shortcut
from foldwise._engine.record import Record
from foldwise._engine.refit import Refitter
from foldwise._engine.run import Run
from foldwise._engine.workers import progress_bar, share
from foldwise._input.arguments import Array
from foldwise._input.columns import first_rows
from foldwise._input.splits import Plan
from foldwise._scoring.fingerprint import fingerprint_of
from foldwise._scoring.measure import Needs


def score_splits(
    model: Refitter,
    plan: Plan,
    *,
    n_jobs: int | None = None,
    progress: bool | None = False,
    on_caution: Any = warnings.warn,
) -> Run:
    """Score the splits. Any caution about the fitting goes to `on_caution`."""
    rows, loss = model.rows, model.loss
    with progress_bar(plan.count, progress) as bar:
        tested, counts, predictions = _predict(model, plan, n_jobs, bar)
    trained, sizes = counts.reshape(2, plan.repeats, -1)
    for found in dict.fromkeys(model.cautions):
        on_caution(found)

    if loss.needs is Needs.PROBABILITIES:
        predictions, losses = predictions["prediction"], predictions["loss"]
        if len(rows.classes) != 2:
            predictions = rows.classes[predictions.astype(int)]
    else:
        losses = loss.of_predictions(rows.y[tested], predictions)
    if not np.isfinite(losses).all():
        bad = np.isin(np.arange(len(rows.y)), tested[~np.isfinite(losses)])
        raise ValueError(
            f"The loss is missing or infinite for {bad.sum()} row(s), "
            f"{first_rows(bad, rows.index)}. Check the predictions and the loss."
        )
    record = Record(
        tested=tested,
        predictions=predictions,
        losses=losses,
        weights=None if rows.weights is None else rows.weights[tested],
        train_sizes=trained,
        test_sizes=sizes,
        y=rows.y.copy(),
        index=rows.index,
        output=model.problem.output,
        has_structure=rows.groups is not None,
        loss_fingerprint=fingerprint_of(loss, rows.y),
    )
    return Run(loss=loss.name, record=record)


def _predict(model: Refitter, plan: Plan, n_jobs: int | None, bar: Any) -> tuple[Array, ...]:
    """The tested rows, the sizes of both sides of each split, and the predictions."""
    shortcut, tested, counts = find_shortcut(model, plan), [], []
    parts: dict[int, Array] = {}  # By the number of their first split, in order.

    def to_refit() -> Iterator[Any]:
        for batch in in_batches(plan, shortcut.width if shortcut else plan.n):
            tested.append(batch.tested)
            counts.append([batch.trained, batch.sizes])
            doubtful = list(range(len(batch.sizes)))
            if shortcut:
                guesses, unsure = shortcut.predict(batch)
                doubtful = np.flatnonzero(np.logical_or.reduceat(unsure, batch.starts)).tolist()
                pieces = np.split(guesses, batch.starts[1:]) if doubtful else [guesses]
                parts.update(enumerate(pieces, batch.first))
                bar.update(len(batch.sizes) - len(doubtful))
            yield from ((batch.first + i, *plan.in_full(*batch.splits[i])) for i in doubtful)

    alone = itertools.starmap(model.predict, jobs := to_refit())
    for number, part, found in alone if n_jobs is None else share(model.predict, jobs, n_jobs):
        parts[number] = part
        model.cautions += found
        bar.update()
    return np.concatenate(tested), np.hstack(counts), np.concatenate(list(parts.values()))
