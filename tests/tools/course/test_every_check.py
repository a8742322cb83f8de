"""Every check of the book reaches the same verdict across the boundary as in a notebook."""

import textwrap

import numpy as np
import pytest

from tests.book.test_exercises import listed
from tests.tools.course import classroom as c
from tools.course.check_text import visible_part
from tools.course.exercise_sets import SOURCE, assignments, notebook_path
from tools.course.marking.checks import run_check
from tools.course.marking.edition import Edition
from tools.course.questions import questions
from tools.course.sandbox.confinement import Limits
from tools.course.sandbox.kernel import start_kernel
from tools.notebooks import read


@pytest.fixture(scope="module")
def kernel():
    with start_kernel(c.sandbox(), Limits(seconds=120), {}) as started:
        started.ask("save", "empty")
        yield started


@pytest.mark.parametrize("name", assignments())
def test_right_answers_pass_and_each_mistake_gets_its_hint(kernel, name):
    solution = read(notebook_path(SOURCE, name))
    edition = Edition(name, solution, SOURCE / name)
    kernel.start_clock()
    kernel.ask("restore", "empty")
    kernel.ask("run", c.cell(solution, "setup").source)

    def failure(answer, question, check):
        kernel.start_clock()
        assert kernel.ask("run", answer).raised is None
        return run_check(check, question.cell, edition, kernel).failure

    for question in (each for each in questions(solution) if each.coded):
        (answer_id,) = question.answers
        model = c.cell(solution, answer_id).source
        check = c.cell(solution, question.cell).source
        header = model.splitlines(keepends=True)[0]
        methods = listed("right_answers", name)[answer_id].values()
        for answer in [model, *(header + textwrap.indent(body, "    ") for body in methods)]:
            assert failure(answer, question, check) is None, answer
        for hint, edits in listed("mistakes", name)[answer_id].items():
            old, new = np.reshape(edits, (-1, 2))[0]
            found = failure(model.replace(old, new), question, visible_part(check))
            assert (found.name, hint in found.message) == ("AssertionError", True), hint
