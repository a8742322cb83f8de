"""Measure each chapter's running time and peak memory. Run by `make bench`; needs Unix.

Exits with status 1 if a chapter is too slow or too large.
"""

import sys
import time

from nbformat.v4 import new_code_cell

from tools.notebooks import CHAPTERS, execute, read

MAX_SECONDS = 30
MAX_BYTES = 1e9
PEAK = "import resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


def main() -> int:
    print("\n| Chapter | Time | Peak memory |\n|---|---|---|")
    met = True
    for path in CHAPTERS:
        notebook = read(path)
        notebook.cells.append(new_code_cell(PEAK))
        start = time.perf_counter()
        execute(notebook, path.parent)
        elapsed = time.perf_counter() - start
        peak = int(notebook.cells[-1].outputs[0].text) * BYTES_PER_UNIT
        print(f"| {path.stem} | {elapsed:.0f} s | {peak / 1e6:.0f} MB |", flush=True)
        met &= elapsed < MAX_SECONDS and peak < MAX_BYTES
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
