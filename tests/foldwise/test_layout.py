"""Data flow one way through the package."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import foldwise

PACKAGE = Path(foldwise.__file__).parent
MODULES = {
    path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8")
    for path in sorted(PACKAGE.rglob("*.py"))
}
# A part may import only from itself and from the lines above it.
LAYERS = [
    {"_advice", "prose"},
    {"_input"},
    {"_scoring", "_splitters", "_mixed", "datasets", "montecarlo", "scenarios", "theory"},
    {"_engine", "plots"},
    {"intervals", "_replicate"},
    {"compare"},
    {"_audit"},
    {"__init__"},
]
LAYER = {part: number for number, parts in enumerate(LAYERS) for part in parts}


def imported(source):
    """The dotted names, below `foldwise`, of everything that the source imports."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "Write imports in full."
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = ((start + alias.name).split(".") for alias in node.names)
            yield from (rest for top, *rest in names if top == "foldwise")


def against_the_flow(name, source):
    part = name.removesuffix(".py").split("/")[0]
    others = {path[0] if path else "__init__" for path in imported(source)} - {part}
    return sorted(other for other in others if LAYER[other] >= LAYER[part])


def foreign_fields(source):
    """The private attributes that are read from another object, and defined in another file."""
    nodes = list(ast.walk(ast.parse(source)))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AnnAssign)}
    return sorted(
        ast.unparse(node)
        for node in nodes
        if isinstance(node, ast.Attribute)
        and node.attr.startswith("_")
        and not node.attr.endswith("__")
        and ast.unparse(node.value) not in ("self", "super()")
        and node.attr not in own | {"_fields", "_asdict"}  # A named tuple's are public.
    )


@pytest.mark.parametrize("name", MODULES)
def test_a_module_imports_with_the_flow_and_reads_no_private_field(name):
    assert against_the_flow(name, MODULES[name]) == []
    assert foreign_fields(MODULES[name]) == []


def test_a_breach_of_either_rule_is_seen():
    source = "def f(run):\n    from foldwise import compare, theory\n    return run._record"
    assert against_the_flow("_engine/run.py", source) == ["compare"]
    assert foreign_fields(source) == ["run._record"]


def test_times_are_parsed_in_one_place():
    parsers = [
        name
        for name, source in MODULES.items()
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute) and node.attr == "to_datetime"
    ]
    assert set(parsers) == {"_input/times.py"}


def test_matplotlib_is_loaded_only_for_a_plot():
    program = """
import sys
import foldwise as fw
assert "matplotlib" not in sys.modules and "plots" in dir(fw)
assert fw.plots.curve and "matplotlib.pyplot" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
