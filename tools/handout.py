"""Zip some exercises with what a student needs to run them. Run by `make handout`."""

import argparse
import sys
from pathlib import Path

from tools.course.errors import GradingError
from tools.course.exercise_sets import assignments, choose
from tools.course.handing_out import hand_out, hand_out_chapters
from tools.notebooks import ROOT


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.handout", description=__doc__)
    parser.add_argument("chapters", nargs="*", help="such as 3 4, or 1-4, or capstone")
    parser.add_argument("--assignment", type=Path, help="a TOML file that names the exercises")
    parser.add_argument(
        "--out", type=Path, default=ROOT / "_build/handout", help="the folder for the zip"
    )
    options = parser.parse_args()
    if options.assignment and options.chapters:
        parser.error("name either chapters or an assignment, and not both")
    try:
        if options.assignment:
            path = hand_out(options.assignment.expanduser(), options.out, say=_aside)
        else:
            path = hand_out_chapters(choose(options.chapters, assignments()), options.out)
    except (GradingError, ValueError, OSError) as error:
        sys.exit(str(error))
    print(path)


def _aside(text: str) -> None:
    """The standard output holds the zip's path alone, for a script to read."""
    print(text, file=sys.stderr)


if __name__ == "__main__":
    main()
