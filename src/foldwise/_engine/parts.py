"""The estimators inside an estimator, such as a pipeline's steps and a search's candidates."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from sklearn.frozen import FrozenEstimator

from foldwise._input.estimators import parameters

Parts: TypeAlias = dict[str, Any]
"""Estimators by the prefix of their parameters, such as "ridge__". The outermost has ""."""


def parts_of(estimator: Any, prefix: str = "") -> Parts:
    """Every estimator that fitting this one may fit, itself included."""
    found = {prefix: estimator}
    candidates = {}
    for name, value in parameters(estimator).items():
        path = f"{prefix}{name}__"
        found[path] = value
        if name.endswith(("param_grid", "param_distributions")):
            for number, candidate in enumerate(_grid_values(value)):
                if hasattr(candidate, "fit"):
                    candidates.update(parts_of(candidate, f"{path}{number}__"))
    found.update(candidates)
    estimators = {path: part for path, part in found.items() if hasattr(part, "fit")}
    frozen = tuple(p for p, part in estimators.items() if isinstance(part, FrozenEstimator))
    return {path: part for path, part in estimators.items() if not path.startswith(frozen)}


def wrappers_of(path: str, parts: Parts) -> list[Any]:
    """The parts that hold the one at `path`, at any depth."""
    return [part for above, part in parts.items() if above != path and path.startswith(above)]


def unseeded_parameters(estimator: Any) -> list[str]:
    """The names of the ``random_state`` parameters, at any depth, that are None."""
    seeds = parameters(estimator, "random_state")
    return [name for name, seed in seeds.items() if seed is None]


def _grid_values(grids: Any) -> Iterator[Any]:
    """Every value that is listed in a search's grid, or in its list of grids."""
    for grid in [grids] if isinstance(grids, Mapping) else grids:
        for values in grid.values():
            if isinstance(values, list | tuple):
                yield from values
