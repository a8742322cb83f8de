"""The names that learning platforms give to the files in a download.

A title, a name and a student's own file name may all hold underscores and numbers. Where that
allows two readings, the rest of the download decides, and failing that the reading is noted.
"""

from pathlib import PurePosixPath

from tools.course.submissions.platforms import blackboard, brightspace, canvas, moodle
from tools.course.submissions.platforms.label import Contents, Label
from tools.course.submissions.work import Work, is_notebook

__all__ = ["Contents", "Label", "labels"]


def labels(
    paths: list[PurePosixPath], contents: Contents, work: Work
) -> dict[PurePosixPath, Label]:
    """Of each file that a platform named."""
    by_platform = [
        moodle.labels(paths),
        blackboard.labels(paths, contents, work),
        brightspace.labels(paths),
        canvas.anonymous_labels(paths),
    ]
    # A folder round the whole download can have Canvas's form by chance. So that form vies with
    # the others only if some notebook has no other.
    unlabelled = [path for path in paths if not any(path in found for found in by_platform)]
    from_canvas = canvas.labels(unlabelled, work)
    if any(map(is_notebook, from_canvas)):
        from_canvas = canvas.labels(paths, work)
    by_platform.append(from_canvas)

    outermost = {}
    for path in paths:
        readings = [found[path] for found in by_platform if path in found]
        # What follows the first label is the student's choice, and may imitate a classmate's.
        if readings:
            outermost[path] = min(readings, key=lambda label: label.prefix.end)
    return outermost
