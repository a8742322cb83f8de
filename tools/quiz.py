"""Export some chapters' quizzes for Moodle, for Canvas and for paper. Run by `make quizzes`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from tools.course.exercise_sets import choose
from tools.course.quiz import bundle, source
from tools.notebooks import ROOT


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.quiz", description=__doc__)
    add = parser.add_argument
    add("chapters", nargs="*", help="such as 3 4, or 1-4 (default: all)")
    add("--variants", type=int, default=10, help="of each numeric question (default: 10)")
    add("--versions", type=int, default=2, help="of each printed sheet (default: 2)")
    add("--seed", type=int, default=1, help="chooses the numbers and orders (default: 1)")
    add("--source", type=Path, default=source.SOURCE, help="the folder of questions")
    add("--out", type=Path, default=ROOT / "_build/quizzes", help="the folder to write")
    options = parser.parse_intermixed_args(arguments)
    if options.variants < 1:
        parser.error("--variants must be at least 1")
    if not 1 <= options.versions <= len(bundle.VERSION_LETTERS):
        parser.error(f"--versions must be from 1 to {len(bundle.VERSION_LETTERS)}")
    try:
        if not (names := source.available(options.source)):
            sys.exit(f"There are no quizzes in {options.source}.")
        chosen = choose(options.chapters, names) if options.chapters else names
        quizzes = [source.load(options.source / f"{n}.toml") for n in names if n in chosen]
        paths = bundle.export(
            quizzes,
            options.out,
            variants=options.variants,
            versions=options.versions,
            seed=options.seed,
        )
    except (ValueError, OSError) as error:
        sys.exit(str(error))
    for shortage in bundle.shortages(quizzes, max(options.variants, options.versions)):
        print(shortage)
    for path in paths:
        print(path)


if __name__ == "__main__":
    main()
