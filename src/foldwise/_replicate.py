"""Running one experiment on many independent random streams."""

import dataclasses
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from foldwise._engine.progress import progress_bar
from foldwise._engine.run import Run
from foldwise._engine.workers import map_in_workers
from foldwise._input.arguments import Seed, count

Experiment: TypeAlias = Callable[[np.random.Generator], Any]

_MAX_REPLICATIONS = 10_000_000


def replicate(
    experiment: Experiment,
    n: int,
    *,
    rng: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Run an experiment on many independent random streams, and tabulate the results.

    Row `i` depends only on `rng` and `i`. So any workers give the same table, and raising `n`
    keeps the rows that you already had.

    Parameters
    ----------
    experiment : callable
        A function that takes a NumPy generator, and draws all its randomness from it. It
        returns a dict, Series, named tuple or dataclass (a column per name), a flat sequence
        (columns 0, 1, …) or a single value (the column ``"value"``).
    n : int
        The number of replications, up to 10 million.
    rng : int or numpy.random.Generator, optional
        A seed or generator, from which the streams are derived.
    n_jobs : int, optional
        The number of joblib workers, each on one thread, or -1 for every core. By default the
        experiment is run in this process.
    progress : bool, optional
        Whether to show a bar. By default a long job does, in a terminal or notebook.

    Returns
    -------
    pandas.DataFrame
        A row for each replication.

    Raises
    ------
    ValueError
        If `n` is out of range, a result does not fit in one row, or the results' names differ.
    TypeError
        If `experiment` is not a function.

    Examples
    --------
    >>> import foldwise as fw
    >>> def experiment(rng):
    ...     return {"die": rng.integers(1, 7), "draw": rng.random()}
    >>> fw.replicate(experiment, 1000, rng=0).shape
    (1000, 2)
    """
    if not callable(experiment):
        raise TypeError(
            "experiment must be a function that takes a random generator; got a "
            f"{type(experiment).__name__}. Pass the function itself, without calling it."
        )
    n = count("n", n)
    if n > _MAX_REPLICATIONS:
        raise ValueError(
            f"n={n:,} would store a row for each replication, and the limit is "
            f"{_MAX_REPLICATIONS:,}. Use fewer, or average many draws inside each."
        )
    entropy = np.random.default_rng(rng).integers(2**63, size=2).tolist()
    seeds = (np.random.SeedSequence(entropy, spawn_key=(i,)) for i in range(n))
    results = map_in_workers(partial(_run_once, experiment), seeds, n_jobs)
    rows = list(progress_bar(n, progress, results))
    _require_same_names(rows)
    return pd.DataFrame(rows).rename_axis("replication")


def _run_once(experiment: Experiment, seed: np.random.SeedSequence) -> dict[Any, Any]:
    return _as_row(experiment(np.random.default_rng(seed)))


def _require_same_names(rows: list[dict[Any, Any]]) -> None:
    for i, row in enumerate(rows):
        if row.keys() != rows[0].keys():
            raise ValueError(
                f"experiment returned {list(rows[0])} in replication 0 but {list(row)} in "
                f"replication {i}. Return the same names every time."
            )


def _as_row(result: Any) -> dict[Any, Any]:
    if result is None:
        raise ValueError("experiment returned None. End it with a return statement.")
    if isinstance(result, Run):
        raise ValueError("experiment returned a whole Run. Return what you need, as run.risk.")
    if isinstance(result, pd.Series) and not result.index.is_unique:
        raise ValueError(f"experiment returned repeated names: {result.index.tolist()}.")
    if isinstance(result, Mapping | pd.Series):
        return dict(result.items())
    if dataclasses.is_dataclass(result) and not isinstance(result, type):
        return dataclasses.asdict(result)
    if hasattr(result, "_fields"):
        return {name: getattr(result, name) for name in result._fields}
    dimensions = 1 if isinstance(result, list | tuple) else np.ndim(result)
    if dimensions > 1:
        raise ValueError(
            f"experiment returned a table of shape {np.shape(result)}, but each replication "
            "fills one row. Return a dict or a flat array."
        )
    if dimensions == 1:
        return dict(enumerate(result))
    return {"value": result}
