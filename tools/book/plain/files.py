"""Let a notebook carry the repository's files that its code names."""

import ast
import base64
import bz2
import json
import os
import posixpath
import re
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from tools.book.plain import NotPlain
from tools.fingerprints import unix_bytes
from tools.notebooks import FILES_CELL

UNPACK = Path(__file__).with_name("cells") / "unpack.py"


def string_literals(code: str) -> list[str]:
    """The string literals of a cell, and the fixed parts of its f-strings."""
    try:
        tree = ast.parse(TransformerManager().transform_cell(code))
    except SyntaxError:  # An exercise may ask for a broken cell to be mended.
        return []
    found = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [value for value in found if isinstance(value, str)]


class CarriedFiles:
    """The files of one notebook, by their names inside its folder."""

    def __init__(self, root: Path, folder: str) -> None:
        self.root = root
        self.folder = folder
        self.files: dict[str, bytes] = {}
        self.originals: set[str] = set()

    def add(self, name: str) -> str | None:
        """Take along the file that `name` means, if any, and return its new name."""
        path = posixpath.normpath(posixpath.join(self.folder, name))
        if path.endswith(".ipynb"):  # It may hold solutions, or take a plain notebook's name.
            return None
        # Unlike Path.is_file, this accepts a string that is too long to be a name.
        if path.startswith(("../", "/")) or not os.path.isfile(self.root / path):  # noqa: PTH113
            return None
        contents = unix_bytes(self.root / path)
        self.originals.add(path)
        inside = path.removeprefix(f"{self.folder}/")
        if self.files.setdefault(inside, contents) != contents:
            raise NotPlain(f"Two different files would both be carried as {inside}.")
        return inside

    def redirect(self, code: str) -> str:
        """Take along what the code names, and return code that reads those copies."""
        for name in string_literals(code):
            if inside := self.add(name):
                code = re.sub(rf"""(?<=["']){re.escape(name)}(?=["'])""", inside, code)
        return code

    def cell(self) -> NotebookNode:
        # Unlike zlib, bzip2 gives the same bytes on every machine.
        calls = [
            f'unpack({json.dumps(name)}, "{base64.b64encode(bz2.compress(contents)).decode()}")'
            for name, contents in sorted(self.files.items())
        ]
        source = "\n".join([UNPACK.read_text("utf-8"), "", *calls])
        metadata = {"cellView": "form", "jupyter": {"source_hidden": True}}
        return new_code_cell(source, id=FILES_CELL, metadata=metadata, execution_count=1)
