"""Which names a cell defines and uses, and so which earlier cells it needs. Nothing is run."""

import symtable
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager


@dataclass(frozen=True)
class Names:
    assigned: frozenset[str] = frozenset()  # by `=`, `def`, `for` and the like
    imported: frozenset[str] = frozenset()
    used: frozenset[str] = frozenset()


@lru_cache(maxsize=1024)
def as_python(source: str) -> str:
    """With IPython's `%magic` and `!command` written as calls of `get_ipython()`."""
    return TransformerManager().transform_cell(source)


@lru_cache(maxsize=1024)
def names(source: str) -> Names:
    """A cell that is not Python has none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            top = symtable.symtable(as_python(source), "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()
    symbols = top.get_symbols()
    return Names(
        assigned=frozenset(symbol.get_name() for symbol in symbols if symbol.is_assigned()),
        imported=frozenset(symbol.get_name() for symbol in symbols if symbol.is_imported()),
        used=frozenset(_globals_used(top)),
    )


def _globals_used(scope: symtable.SymbolTable) -> set[str]:
    used = {
        symbol.get_name()
        for symbol in scope.get_symbols()
        if symbol.is_referenced() and symbol.is_global()
    }
    return used.union(*map(_globals_used, scope.get_children()))


def needed(sources: Sequence[str], wanted: frozenset[str]) -> list[int]:
    """The positions of the cells that define a `wanted` name, or a name that those use."""
    found: set[int] = set()
    while True:
        defining = {
            index
            for index, source in enumerate(sources)
            if wanted & (names(source).assigned | names(source).imported)
        }
        if defining == found:
            return sorted(found)
        found = defining
        wanted = wanted.union(*(names(sources[index]).used for index in found))
