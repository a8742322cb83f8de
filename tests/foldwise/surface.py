"""The package's public names and signatures, as plain data.

To record a release: `python -m tests.foldwise.surface > tests/foldwise/data/released.json`.
"""

import dataclasses
import inspect
import json
import re

import foldwise

# Only the package makes these, so their constructors are not public.
RESULTS = {"foldwise.Ranking", "foldwise.Report", "foldwise.Run"}
# For the package's own use. No page shows it.
INTERNAL = {"foldwise.Run.record"}


def parameters(function):
    """Each parameter's name, kind and default."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else plain(repr(p.default))]
        for p in inspect.signature(function).parameters.values()
        if not p.name.startswith("_")
    ]


def plain(text):
    return re.sub(r" at 0x\w+", "", text)


def members(kind):
    """The public attributes that the package itself gives to a class."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("foldwise")]
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else []
    names = {name for base in own for name in vars(base)} | {field.name for field in fields}
    # scikit-learn adds methods such as `set_split_request` to its subclasses.
    return sorted(name for name in names if not re.fullmatch(r"_.*|set_\w+_request", name))


def surface(module=foldwise):
    """Map each dotted name to its parameters, or to None if it cannot be called."""
    found = {}
    for name in module.__all__:
        value, path = getattr(module, name), f"{module.__name__}.{name}"
        found[path] = parameters(value) if callable(value) and path not in RESULTS else None
        if inspect.ismodule(value):
            found |= surface(value)
        for member in members(value) if inspect.isclass(value) else []:
            method = getattr(value, member, None)
            found[f"{path}.{member}"] = (
                parameters(method) if inspect.isfunction(method) else None
            )
    return {path: value for path, value in found.items() if path not in INTERNAL}


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in surface().items())
    print("{\n" + ",\n".join(lines) + "\n}")
