"""Write notebooks/ from the stored outputs, running nothing. Run by `make notebooks`."""

import argparse
import shutil
import tempfile
from pathlib import Path

from tools.book import editions
from tools.book.plain import manifest
from tools.book.plain.links import FOLDER
from tools.notebooks import ROOT

# MyST-NB picks one form of each output, and must be told how for a builder that it lacks.
PRIORITIES = [
    ("plain", kind, rank)
    for rank, kind in enumerate(["text/html", "image/png", "text/markdown", "text/plain"])
]


def generate(destination: Path) -> None:
    """Write the notebooks and their data, leaving a student's own files alone."""
    with tempfile.TemporaryDirectory() as scratch:
        built = editions.build(
            Path(scratch),
            "plain",
            also_without="book/solutions",
            stored_outputs=True,
            nb_mime_priority_overrides=PRIORITIES,
        )
        for name in manifest.made(destination):
            (destination / name).unlink(missing_ok=True)
        shutil.copytree(built / FOLDER, destination, dirs_exist_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tools.book.plain", description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / FOLDER, help="the folder to write")
    generate(parser.parse_args().out)
