"""Reading the arguments of the intervals and tests, which take plain arrays or a `Run`."""

from typing import Any

import numpy as np
import pandas as pd

from foldwise._engine.record import Record
from foldwise._engine.run import Run, Values
from foldwise._inference.means import newey_west_lags
from foldwise._input.arguments import Column, Floats, Positions, Size, count, numbers, positive
from foldwise._input.columns import is_text
from foldwise._input.frames import as_plain_pandas
from foldwise._input.labels import group_codes, read_labels
from foldwise._input.rows import length, shared_index
from foldwise._input.times import read_times


def read_scores(name: str, values: Any) -> Floats:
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
    repeats = len(table) if table.ndim == 2 and table.shape[1] > 1 else 1
    return numbers(name, table.ravel(), minimum=2).reshape(repeats, -1)


def read_split_sizes(n_train: Size, n_test: Size, *scores: Values) -> tuple[float, float]:
    """Check `n_train` and `n_test`, or take the mean sizes of the Runs' splits."""
    records = [run.record for run in scores if isinstance(run, Run)]
    if not records and (n_train is None or n_test is None):
        raise ValueError("n_train and n_test must both be given, unless the scores are a Run.")
    if n_train is None:
        n_train = float(np.mean([record.train_sizes for record in records]))
    if n_test is None:
        n_test = float(np.mean([record.test_sizes for record in records]))
    return positive("n_train", n_train), positive("n_test", n_test)


def read_losses(name: str, losses: Values) -> Floats:
    """Return one loss for each tested row, refusing repeats. Their mean is a Run's risk."""
    if isinstance(losses, Run):
        record = losses.record
        values = numbers(name, record.linearised_losses, minimum=2)
        repeats = record.most_tests_of_a_row
    else:
        table = read_scores(name, losses)
        values = table[0]
        repeats = len(table)
    if repeats > 1:
        raise ValueError(
            f"{name} holds up to {repeats} losses for each row. Testing a row again gives no "
            "new data, so pass one run in which each row is tested once."
        )
    return values


def read_codes(
    name: str, labels: Any, losses: Values, losses_name: str = "losses"
) -> Positions:
    """Return a code for the label of each loss, such as its fold, counting from zero."""
    column = _read_beside(name, labels, losses, losses_name)
    codes = group_codes(read_labels(name, column, column.index))
    return losses.record.codes_of_tested(codes) if isinstance(losses, Run) else codes


def read_groups(groups: Any, losses: Values, losses_name: str = "losses") -> Positions:
    """Return a code for the group of each loss. There must be two groups or more."""
    codes = read_codes("groups", groups, losses, losses_name)
    if not codes.any():
        raise ValueError("All the losses belong to one group. At least two groups are needed.")
    return codes


def read_time_ranks(times: Any, losses: Values) -> Positions:
    """Return the rank of each loss's time. Plain losses without times are in order."""
    if times is None:
        if isinstance(losses, Run):
            raise ValueError(
                "A Run holds its losses in the order of its folds. Pass times=…, with a time "
                "for each row of its data."
            )
        return np.arange(len(read_losses("losses", losses)))
    parsed = read_times("times", _read_beside("times", times, losses, "losses"))
    ranks = pd.factorize(parsed, sort=True)[0]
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


def read_lags(lags: int | None, times: int, least_default: int = 0) -> int:
    """Check a number of lags for a series of so many times, or supply the default."""
    if lags is None:
        return min(max(least_default, newey_west_lags(times)), times - 1)
    if count("lags", lags, minimum=0) >= times:
        raise ValueError(f"lags={lags} needs more than {lags} times, but there are {times}.")
    return int(lags)


def _mixes_times(record: Record, ranks: Positions) -> bool:
    """Whether the splits train on rows from among the times that they test."""
    by_split = pd.Series(ranks[record.tested]).groupby(record.split_numbers)
    first = by_split.min().to_numpy()
    last = by_split.max().to_numpy()
    if len(record.tested) == len(record.y) and record.most_tests_of_a_row == 1:
        # Folds that are stretches of time do not overlap, so their lengths fit in the whole.
        return bool((last - first).sum() > ranks.max())

    # Splits that keep clear of those times can train on no more rows than lie outside them.
    rows_up_to = np.bincount(ranks).cumsum()
    rows_inside = rows_up_to[np.maximum(first, last - 1)] - rows_up_to[first]
    rows_outside = len(record.y) - rows_inside
    leaves_some_times = last - first < ranks.max()
    return bool(record.train_sizes.sum() > rows_outside[leaves_some_times].sum())


def _read_beside(name: str, column: Any, losses: Values, losses_name: str) -> Column:
    """Check that `column` has an entry for each loss or, for a Run, each row of its data."""
    labelled: Any = losses
    if isinstance(losses, Run):
        record = losses.record
        rows = len(record.y)
        kind = "rows in the run's data"
        labelled = None if record.index is None else pd.Series(0, index=record.index)
    else:
        rows = len(read_losses("losses", losses))
        kind = "losses"
    entries = column.values() if isinstance(column, dict) else column
    if length(name, entries) != rows:
        raise ValueError(f"There are {rows} {kind}, but {name} has {len(column)} entries.")
    shared_index({losses_name: labelled, name: column})
    column = as_plain_pandas(column)
    if getattr(column, "ndim", 1) != 1:
        raise ValueError(f"{name} must be a single column; got shape {column.shape}.")
    return pd.Series(column)
