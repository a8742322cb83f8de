"""Grade a folder of submitted notebooks, each in a sandbox. Run by `make grade`."""

import argparse
import sys
import warnings
from pathlib import Path

from tools.course.errors import GradingError
from tools.course.grading import Options, grade
from tools.course.sandbox.confinement import Limits


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tools.grade", description=__doc__)
    add = parser.add_argument
    add("submissions", help="a folder, or the learning platform's zip")
    add("--out", type=_path, default=Path("marks"), help="where the marks are kept (marks)")
    add("--assignment", type=_path, help="a TOML file that names the exercises")
    add("--class-list", type=_path, help="the platform's list, to fill in for uploading")
    add("--column", default="", help="the column of that list to fill in")
    add("--maximum", type=float, help="its full mark, if the list does not say")
    add(
        "--timeout",
        type=int,
        default=Limits.seconds,
        help="seconds for each cell (%(default)s)",
    )
    add("--force", action="store_true", help="also run the notebooks that have not changed")
    add("--show-hidden", action="store_true", help="show the hidden checks in the feedback")
    add(
        "--replace-exercises",
        action="store_true",
        help="judge all the work by solutions/ as it is now, even where that lowers a mark",
    )
    add(
        "--unconfined",
        action="store_true",
        help="run students' code with no sandbox, on a machine that has nothing to lose",
    )
    return parser


def main() -> None:
    parser = _parser()
    given = parser.parse_args()
    if not given.submissions:
        parser.error("name the submissions, as in: make grade SUBMISSIONS=folder")
    if given.timeout < 1:
        parser.error("the timeout must be at least 1 second")
    options = Options(
        assignment=given.assignment,
        class_list=given.class_list,
        column=given.column,
        maximum=given.maximum,
        limits=Limits(seconds=given.timeout),
        force=given.force,
        show_hidden=given.show_hidden,
        replace_exercises=given.replace_exercises,
        unconfined=given.unconfined,
    )
    # After Ctrl-C, joblib would advise on the notebooks that it had yet to run.
    warnings.filterwarnings("ignore", module="joblib.parallel")
    try:
        grade(_path(given.submissions), given.out, options)
    except (GradingError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run it again to carry on.")


if __name__ == "__main__":
    main()
