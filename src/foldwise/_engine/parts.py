"""The estimators inside an estimator, such as a pipeline's steps and a search's candidates."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from sklearn.frozen import FrozenEstimator

from foldwise._input.estimators import parameters

Parts: TypeAlias = dict[str, Any]
"""Estimators by the prefix of their parameters, such as "ridge__". The outermost has ""."""


def parts_of(estimator: Any, prefix: str = "") -> Parts:
    """Every estimator that fitting this one may fit, itself included."""
    return parts_among(estimator, parameters(estimator), prefix)


def parts_among(estimator: Any, its_parameters: Mapping[str, Any], prefix: str = "") -> Parts:
    """`parts_of`, for a caller that has already listed the parameters, which is slow."""
    found = {prefix: estimator}
    candidates = {}
    for name, value in its_parameters.items():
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


def unseeded_among(its_parameters: Mapping[str, Any]) -> list[str]:
    """The names of the ``random_state`` parameters, at any depth, that are None."""
    return [
        name
        for name, value in its_parameters.items()
        if value is None and name.split("__")[-1] == "random_state"
    ]


def _grid_values(grids: Any) -> Iterator[Any]:
    """Every value that is listed in a search's grid, or in its list of grids."""
    for grid in [grids] if isinstance(grids, Mapping) else grids:
        for values in grid.values():
            if isinstance(values, list | tuple):
                yield from values
