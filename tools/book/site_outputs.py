"""A Sphinx extension that gives each notebook its outputs from `tools.book.executed`."""

from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import SphinxError

from tools.book.executed import entry, executed
from tools.notebooks import NotebookError, read


class BrokenNotebook(SphinxError):
    category = "Notebook error"


def notebooks(env: BuildEnvironment) -> dict[str, Path]:
    """The pages that have outputs. The exercises are shown blank."""
    paths = {name: Path(env.doc2path(name)) for name in sorted(env.found_docs)}
    return {
        name: path
        for name, path in paths.items()
        if path.suffix == ".ipynb" and not name.startswith("exercises/")
    }


def outdated(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    """The pages whose outputs or text have changed since the last build began.

    Sphinx compares a file with the time at which it was read, which is after all the notebooks
    have run, and so would miss an edit made while they ran.
    """
    before = getattr(env, "output_digests", {})
    now = {
        name: (entry(path, read(path)).stem, path.stat().st_mtime_ns)
        for name, path in notebooks(env).items()
    }
    env.output_digests = now
    return [name for name in now if now[name] != before.get(name)]


def run(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Run the pages that are about to be read, and hand them over when they are."""
    paths = {name: path for name, path in notebooks(env).items() if name in docnames}
    try:
        ready = dict(zip(paths, executed(list(paths.values())), strict=True))
    except NotebookError as error:
        raise BrokenNotebook(error) from None

    def supply(app: Sphinx, docname: str, source: list[str]) -> None:
        if docname in ready:
            source[0] = nbformat.writes(ready.pop(docname))

    app.connect("source-read", supply, priority=100)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-get-outdated", outdated)
    app.connect("env-before-read-docs", run)
    return {"parallel_read_safe": True}
