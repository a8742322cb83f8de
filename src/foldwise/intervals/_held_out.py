"""The door of the intervals and tests, which take either plain arrays or a `Run`."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise._engine.record import Record
from foldwise._engine.run import Run, Values
from foldwise._input.arguments import Column, Floats, Positions, numbers, positive
from foldwise._input.columns import is_text
from foldwise._input.frames import as_plain_pandas
from foldwise._input.labels import group_codes, read_labels
from foldwise._input.rows import length, shared_index
from foldwise._input.times import read_times


def scores_of(name: str, values: Any) -> Floats:
    """Return scores with a line for each repeat. A flat list, or one column, is one repeat."""
    if isinstance(getattr(values, "run", None), Run):
        raise TypeError(f"{name} is an audit's report. Pass report.run.")
    values = values.fold_scores if isinstance(values, Run) else as_plain_pandas(values)
    columns = pd.Index(values.keys() if isinstance(values, pd.DataFrame | dict) else [])
    if len(columns) > 1 and is_text(columns):
        raise ValueError(
            f"{name} has the columns {columns.tolist()[:5]}, which may be different models or "
            "quantities. Pass the Run itself, or one column, such as cross_validate's "
            "result['test_score']. If they are the folds of one model, pass .to_numpy()."
        )
    try:
        table = np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers, or a Run: {error}.") from error
    if table.ndim > 2:
        raise ValueError(f"{name} must have one or two dimensions; got shape {table.shape}.")
    flat = numbers(name, table.ravel(), minimum=2)
    return flat.reshape(len(table) if table.ndim == 2 and table.shape[1] > 1 else 1, -1)


def sizes_of(n_train: Any, n_test: Any, *scores: Values) -> tuple[float, float]:
    """Check `n_train` and `n_test`, or take the mean sizes of the Runs' splits."""
    records = [run.record for run in scores if isinstance(run, Run)]
    if not records and (n_train is None or n_test is None):
        raise ValueError("n_train and n_test must both be given, unless the scores are a Run.")
    train = np.mean([r.train_sizes for r in records]) if n_train is None else n_train
    test = np.mean([r.test_sizes for r in records]) if n_test is None else n_test
    return positive("n_train", train), positive("n_test", test)


def losses_of(name: str, losses: Values) -> Floats:
    """Return one loss for each tested row, refusing repeats. Their mean is a Run's risk."""
    if isinstance(losses, Run):
        record = losses.record
        values, repeats = numbers(name, record.linearised_losses, 2), record.most_tests_of_a_row
    else:
        table = scores_of(name, losses)
        values, repeats = table[0], len(table)
    if repeats > 1:
        raise ValueError(
            f"{name} holds up to {repeats} losses for each row. Testing a row again gives no "
            "new data, so pass one run in which each row is tested once."
        )
    return values


def labels_of(losses: Values, name: str, labels: Any, owner: str = "losses") -> Positions:
    """Return the code of each loss's group or fold. An error calls the losses `owner`."""
    column = _beside(losses, name, labels, owner)
    codes = group_codes(read_labels(name, column, column.index))
    codes = losses.record.codes_of_tested(codes) if isinstance(losses, Run) else codes
    if name == "groups" and not codes.any():
        raise ValueError("All the losses belong to one group. At least two groups are needed.")
    return codes


def time_ranks(losses: Values, times: Any) -> Positions:
    """Return the rank of each loss's time. Plain losses without times are in order."""
    if times is None:
        if isinstance(losses, Run):
            raise ValueError(
                "A Run holds its losses in the order of its folds. Pass times=…, with a time "
                "for each row of its data."
            )
        return np.arange(len(losses_of("losses", losses)))
    ranks = pd.factorize(read_times("times", _beside(losses, "times", times)), sort=True)[0]
    if isinstance(losses, Run):
        record = losses.record
        if ranks.any() and _mixes_times(record, ranks):
            raise ValueError(
                "This run's folds mix the times, so its losses are not those of forecasts. Run "
                "evaluate again with cv=fw.WalkForward() and the times as groups."
            )
        ranks = record.codes_of_tested(ranks)
    if not ranks.any():
        raise ValueError("All the losses share one time. At least two times are needed.")
    return ranks


def _mixes_times(record: Record, ranks: Positions) -> bool:
    """Whether the splits train on rows from among the times that they test."""
    ends = pd.Series(ranks[record.tested]).groupby(record.split_numbers).agg(["min", "max"])
    first, last = ends.to_numpy().T
    if len(record.tested) == len(record.y) and record.most_tests_of_a_row == 1:
        return bool((last - first).sum() > ranks.max())
    # Splits that keep clear of those times can train on no more rows than lie outside them.
    up_to = np.bincount(ranks).cumsum()
    outside = len(record.y) - (up_to[np.maximum(first, last - 1)] - up_to[first])
    return bool(record.train_sizes.sum() > outside[last - first < ranks.max()].sum())


def _beside(losses: Values, name: str, column: Any, owner: str = "losses") -> Column:
    """Check that `column` has an entry for each loss or, for a Run, each row of its data."""
    labelled: Any = losses
    if isinstance(losses, Run):
        record = losses.record
        rows, kind = len(record.y), "rows in the run's data"
        labelled = None if record.index is None else pd.Series(0, index=record.index)
    else:
        rows, kind = len(losses_of("losses", losses)), "losses"
    if length(name, column.values() if isinstance(column, dict) else column) != rows:
        raise ValueError(f"There are {rows} {kind}, but {name} has {len(column)} entries.")
    shared_index({owner: labelled, name: column})
    column = as_plain_pandas(column)
    if getattr(column, "ndim", 1) != 1:
        raise ValueError(f"{name} must be a single column; got shape {column.shape}.")
    return pd.Series(column)
