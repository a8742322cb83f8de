"""Mangled notebooks. The repaired cells are run with plain `exec`, which needs no kernel."""

import copy

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import compute_checksum

from tests.tools.course import classroom as c
from tools.course.check_text import enclosed, visible_part
from tools.course.exercise_sets import SOURCE, assignments
from tools.course.notes import Kind, Note
from tools.course.questions import answer, questions
from tools.course.submissions.cells import read_cells
from tools.course.submissions.repair import repair
from tools.notebooks import read

RELEASED = c.released()
CHECKS = ["sd-check", "se-check", "needed-check"]


def repaired(notebook, released=RELEASED):
    result = repair(read_cells(c.as_bytes(notebook)), released)
    nbformat.validate(result.notebook)
    return result


def passed(notebook):
    variables, clean = {}, []
    for cell in repaired(notebook).notebook.cells:
        try:
            exec(cell.source if cell.cell_type == "code" else "", variables)
            clean.append(cell.id)
        except Exception:
            pass
    return [check for check in CHECKS if check in clean]


def written(notebook):
    return c.cell(repaired(notebook).notebook, "review").source


@given(st.data())
def test_right_answers_pass_in_any_order_whatever_else_is_deleted(data):
    cells = c.filled(RELEASED).cells
    spare = [cell.id for cell in cells if cell.id not in c.RIGHT]
    deleted = data.draw(st.sets(st.sampled_from(spare)))
    notebook = {"cells": data.draw(st.permutations([x for x in cells if x.id not in deleted]))}
    assert passed(notebook) == CHECKS
    assert written(notebook) == c.RIGHT["review"]


@pytest.mark.parametrize("name", assignments())
def test_every_answer_is_found_with_no_metadata_at_all(name):
    released, solved = c.released(name), c.solved(name)
    result = repaired(c.stripped(copy.deepcopy(solved)), released)
    assert result.notes == []
    for question in questions(released):
        assert answer(result.notebook, question) == answer(solved, question)


def test_a_blank_notebook_is_blank_even_with_no_metadata():
    assert repaired(c.stripped(c.released())).blank
    assert not repaired(c.filled()).blank


@pytest.mark.parametrize("strip", [False, True])
def test_a_check_edited_to_pass_is_restored(strip):
    notebook = c.filled(sd=c.WRONG_SD, sd_check="pass")
    c.cell(notebook, "sd-check").metadata.update(tags=["skip-execution"])
    c.cell(notebook, "sd-check").metadata.nbgrader.points = 100
    notebook = c.stripped(notebook) if strip else notebook
    result = repaired(notebook)
    assert c.cell(result.notebook, "sd-check") == c.cell(RELEASED, "sd-check")
    assert result.notes == [
        Note(Kind.CHECK_MISSING if strip else Kind.CHECK_EDITED, question="Q1")
    ]


def test_a_check_that_the_instructor_corrected_is_not_blamed_on_the_student():
    corrected = c.released()
    c.cell(corrected, "sd-check").source += "\nassert found > 0"
    assert repaired(c.filled(), corrected).notes == []


def test_helpers_run_before_the_answers_that_they_preceded():
    notebook = c.filled(sd=c.RIGHT["sd"].replace("** 0.5", "** HALF"))
    first = [c.cell(notebook, key) for key in ("sd", "sd-check", "setup")]
    notebook.cells = [cell for cell in notebook.cells if cell not in first] + first
    c.insert(notebook, "se-task", "HALF = np.float64(0.5)")
    assert passed(notebook) == CHECKS


def test_an_import_typed_into_the_set_up_cell_is_kept():
    sd = "def sd_of_average(a, b, r):\n    return math.sqrt(a + b / r)"
    assert passed(c.filled(setup="import math", sd=sd)) == CHECKS


@pytest.mark.parametrize(
    ("original", "copied", "after"),
    [
        (c.RIGHT["sd"], c.cell(RELEASED, "sd").source, "sd"),
        (c.cell(RELEASED, "sd").source, c.RIGHT["sd"], "sd"),
        (c.cell(RELEASED, "sd").source, c.RIGHT["sd"], "review"),
        (c.WRONG_SD, c.RIGHT["sd"], "sd"),
        (c.RIGHT["sd"], c.WRONG_SD, "sd-check"),
        (c.RIGHT["sd"], "print(sd_of_average(1, 1, 1))", "sd"),
    ],
)
def test_of_a_copied_answer_cell_the_version_that_was_checked_counts(original, copied, after):
    notebook = c.filled(sd=original)
    twin = copy.deepcopy(c.cell(notebook, "sd"))
    twin.source = copied
    assert passed(c.insert(notebook, after, twin)) == CHECKS
    assert repaired(notebook).notes == [Note(Kind.ANSWER_COPIED, question="Q1")]


def test_an_answer_cell_copied_to_hold_another_answer_counts_for_that_one():
    notebook = c.filled(se=c.cell(RELEASED, "se").source)
    twin = copy.deepcopy(c.cell(notebook, "sd"))
    twin.source = c.RIGHT["se"]
    assert passed(c.insert(notebook, "se-task", twin)) == CHECKS
    assert Note(Kind.UNANSWERED, question="Q2") not in repaired(notebook).notes


def test_an_answer_typed_into_a_new_cell_counts():
    notebook = c.without(c.insert(c.filled(), "sd-check", new_code_cell(c.RIGHT["sd"])), "sd")
    assert passed(notebook) == CHECKS


def test_an_answer_in_a_cell_turned_to_markdown_counts():
    notebook = c.filled()
    c.cell(notebook, "sd").cell_type = "markdown"
    assert passed(notebook) == CHECKS


def test_a_deleted_answer_costs_only_its_own_question_and_says_so():
    notebook = c.without(c.filled(), "se")
    assert passed(notebook) == ["sd-check", "needed-check"]
    assert repaired(notebook).notes == [Note(Kind.ANSWER_DELETED, question="Q2")]


def test_a_written_answer_is_found_wherever_near_its_question_it_was_typed():
    stub, task = (c.cell(RELEASED, key).source for key in ("review", "review-task"))
    assert written(c.insert(c.filled(review="A"), "review", new_markdown_cell("B"))) == "A\n\nB"
    assert (
        written(c.insert(c.filled(review=stub), "review-task", new_markdown_cell("B"))) == "B"
    )
    assert written(c.filled(review=stub, review_task=f"{task}\n\nB")) == "B"
    assert "# B" in written(c.insert(c.filled(review=stub), "review", "# B"))


def test_a_tidy_notebook_raises_no_query():
    assert repaired(c.filled()).queries == repaired(c.stripped(c.filled())).queries == {}


@pytest.mark.parametrize(
    ("review", "text", "queries"),
    [
        (
            c.cell(RELEASED, "review").source,
            c.RIGHT["review"],
            {"Q4": Note(Kind.STRAY_TEXT, question="Q4")},
        ),
        (c.cell(RELEASED, "review").source, "Student A, group 2", {}),
        ("An answer.", c.RIGHT["review"], {}),
    ],
)
def test_prose_far_from_a_blank_written_answer_is_queried(review, text, queries):
    notebook = c.insert(c.filled(review=review), "title", new_markdown_cell(text))
    assert repaired(notebook).queries == queries


@pytest.mark.parametrize(
    ("after", "queries"),
    [("sd-check", {"Q1": Note(Kind.REDEFINED, question="Q1")}), ("sd", {}), ("sd-task", {})],
)
def test_a_version_below_the_check_is_queried(after, queries):
    notebook = c.insert(c.filled(sd=c.WRONG_SD), after, c.RIGHT["sd"])
    assert repaired(notebook).queries == queries


def test_a_question_from_another_release_is_queried():
    later = c.released()
    check = c.cell(later, "se-check")
    check.source = check.source.replace("1.2,", "1.3,")
    check.metadata.nbgrader.checksum = compute_checksum(check)
    assert repaired(c.filled(), later).queries == {"Q2": Note(Kind.REWORDED, question="Q2")}


def test_a_check_that_was_handed_out_unenclosed_is_the_same_check():
    notebook = c.filled()
    written = c.cell(read(SOURCE / c.THREE / f"{c.THREE}.ipynb"), "se-check").source
    check = c.cell(notebook, "se-check")
    assert check.source == enclosed(visible_part(written))
    check.source = visible_part(written)
    check.metadata.nbgrader.checksum = compute_checksum(check)
    assert (repaired(notebook).notes, repaired(notebook).queries) == ([], {})
