"""`python -m tools.benchmark [TABLE ...]` prints the tables, and fails on a missed bar."""

import platform
import sys

import numpy as np
import sklearn
from threadpoolctl import threadpool_limits

from tools.benchmark import audits, grading, growth, peers, pipelines
from tools.book import chapter_costs

TABLES = {
    "pipelines": pipelines.report_pipelines,
    "evaluate": peers.report_evaluate,
    "others": peers.report_others,
    "workers": growth.report_workers,
    "audit": growth.report_audit,
    "costs": audits.report_costs,
    "rows": growth.report_rows,
    "nested": growth.report_nested_memory,
    "splitters": growth.report_splitters,
    "chapters": lambda: chapter_costs.main() == 0,
    "grading": grading.report_grading,
}


def main(names: list[str]) -> int | str:
    if unknown := [name for name in names if name not in TABLES]:
        return f"There is no table {unknown[0]!r}. Choose from: {', '.join(TABLES)}."
    print(
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}, "
        f"NumPy {np.__version__}, scikit-learn {sklearn.__version__}, one thread"
    )
    with threadpool_limits(1):
        missed = [name for name in names or TABLES if not TABLES[name]()]
    if missed:
        return f"\nA bar was missed in: {', '.join(missed)}."
    print("\nEvery bar was met.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
