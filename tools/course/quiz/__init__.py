"""The parts of `tools.quiz`, in the order that a question meets them.

`source` reads a file of quizzes/ into `tables`, with `markup` for its text. `numeric` works out
the variants of a numeric question, with `arithmetic` for its formulas. `variants` draws some of
them and orders the choices. `moodle`, `canvas` and `pages` write the result, the last for paper
and for the site, and `bundle` saves the files of one export.
"""

from collections.abc import Iterator
from contextlib import contextmanager

COURSE = "What Cross-Validation Measures"


class QuizError(ValueError):
    """A mistake in a quiz's source. The message says where it is."""


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the name of a place in front of any mistake that is found there."""
    try:
        yield
    except ValueError as error:
        raise QuizError(f"{place}: {error}") from None
