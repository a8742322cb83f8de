import copy
import functools
import re
import textwrap
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tools.course.exercises import generate
from tools.notebooks import CHAPTERS, ROOT, SOLUTIONS, code_cells, read

MUTABLE = (set, list, np.ndarray, np.random.Generator, pd.DataFrame, pd.Series)
HIDDEN = "### BEGIN HIDDEN TESTS"
each_set = pytest.mark.parametrize("name", [path.stem for path in SOLUTIONS])


@functools.cache
def notebook(folder, name):
    """Without the student's own case, which tests/tools/course/cases covers."""
    found = read(ROOT / folder / name / f"{name}.ipynb")
    found.cells = [cell for cell in found.cells if not cell.id.startswith("case")]
    return found


def sources(folder, name):
    return {cell.id: cell.source for cell in code_cells(notebook(folder, name))}


def failures(cells, variables=None):
    """Run every cell, carrying on after errors as a grader does, and collect the errors."""
    variables, errors = {} if variables is None else variables, {}
    for cell_id, source in cells.items():
        try:
            exec(source, variables)
        except Exception as error:
            errors[cell_id] = error
    return errors


def coded(name):
    """The ids of the answer cells. The check of `x` is the cell `x-check`."""
    cells = code_cells(notebook("solutions", name))
    return [cell.id for cell in cells if cell.metadata.get("nbgrader", {}).get("solution")]


def listed(folder, name):
    return tomllib.loads((Path(__file__).parent / folder / f"{name}.toml").read_text("utf-8"))


@functools.cache
def blank(name):
    """Run the unanswered notebook. Returns its errors, its variables and a copy to restore."""
    variables = {}
    return failures(sources("exercises", name), variables), variables, dict(variables)


def attempt(name, **cells):
    """The errors of these cells, by their keywords, when they follow the blank notebook."""
    _, variables, original = blank(name)
    variables.clear()
    variables |= {
        key: copy.deepcopy(value) if isinstance(value, MUTABLE) else value
        for key, value in original.items()
    }
    return failures(cells, variables)


def check(folder, name, answer_id):
    """The visible check, from "exercises", or the whole of it, from "solutions"."""
    return sources(folder, name)[f"{answer_id}-check"]


def replacing(solution, body):
    """Code that replaces the solution's function by `body`, which may use `real` and `seen`."""
    function = re.search(r"def (\w+)", solution)[1]
    header = f"def {function}(*args, real={function}, seen=[], **kwargs):\n"
    return header + textwrap.indent(textwrap.dedent(body), "    ")


each_answer = pytest.mark.parametrize(
    ("name", "answer_id"), [(path.stem, key) for path in SOLUTIONS for key in coded(path.stem)]
)


def test_every_chapter_has_exercises():
    assert {path.stem for path in CHAPTERS} <= {path.stem for path in SOLUTIONS}


def test_there_are_fifty_exercises_and_thirty_two_are_checked_by_code():
    cells = [cell for path in SOLUTIONS for cell in read(path).cells]
    assert sum(cell.metadata.get("nbgrader", {}).get("grade", False) for cell in cells) >= 50
    assert sum(len(coded(path.stem)) for path in SOLUTIONS) >= 32


@each_set
def test_each_exercise_states_its_goal_level_time_and_points(name):
    cells = notebook("solutions", name).cells
    text = "\n".join(cell.source for cell in cells)
    header = (
        r"\*Goal: .+\. (?:Introductory|Intermediate|Advanced), \d+ minutes, (\d+) points\.\*"
    )
    grading = [cell.metadata.get("nbgrader", {}) for cell in cells]
    points = [entry["points"] for entry in grading if entry.get("grade")]
    assert list(map(int, re.findall(header, text))) == points
    assert len(points) >= 3
    assert len(coded(name)) >= 2
    assert text.count("**Marking.**") == len(points) - len(coded(name))


@each_set
def test_a_blank_notebook_fails_every_check_and_nothing_else(name):
    errors, _, _ = blank(name)
    assert list(errors) == [f"{answer_id}-check" for answer_id in coded(name)]
    assert all(isinstance(error, NotImplementedError) for error in errors.values())


@each_answer
def test_typical_mistakes_are_named(name, answer_id):
    solution = sources("solutions", name)[answer_id]
    # Each entry is "part of the hint" = [old, new], an edit to the solution, or a list of them.
    mistakes = listed("mistakes", name)[answer_id]
    assert len(mistakes) >= 5
    for hint, edits in mistakes.items():
        for old, new in np.reshape(edits, (-1, 2)):
            assert old in solution
            answer = solution.replace(old, new)
            errors = attempt(name, answer=answer, check=check("exercises", name, answer_id))
            assert list(errors) == ["check"], hint
            assert isinstance(errors["check"], AssertionError), hint
            assert hint in str(errors["check"])


@each_answer
def test_other_right_methods_pass_both_checks_and_print_one_line(name, answer_id, capsys):
    header = sources("solutions", name)[answer_id].splitlines(keepends=True)[0]
    (task,) = (
        c.source for c in notebook("exercises", name).cells if c.id == f"{answer_id}-task"
    )
    number = re.match(r"## ([\d.]+)", task)[1]
    # Each entry is "the method" = the body of the function.
    methods = listed("right_answers", name)[answer_id]
    assert len(methods) >= 2
    blank(name)
    capsys.readouterr()
    for method, body in methods.items():
        answer = header + textwrap.indent(body, "    ")
        errors = attempt(name, answer=answer, check=check("solutions", name, answer_id))
        assert errors == {}, method
        assert capsys.readouterr().out == f"Exercise {number}: the check passes.\n"


@each_answer
def test_the_line_of_a_pass_comes_last_so_that_no_failure_follows_it(name, answer_id):
    *before, last = check("solutions", name, answer_id).splitlines()
    assert re.fullmatch(r'print\("Exercise [\d.]+: the check passes."\)', last)
    assert "print(" not in "".join(before)


@each_answer
def test_a_visible_check_keeps_its_variables_to_itself(name, answer_id):
    assert attempt(name, answer=sources("solutions", name)[answer_id]) == {}
    _, variables, _ = blank(name)
    before = dict(variables)
    assert failures({"check": check("exercises", name, answer_id)}, variables) == {}
    assert [key for key, value in variables.items() if value is not before.get(key)] == [
        "_check"
    ]


@each_answer
def test_returning_the_first_answer_as_a_constant_fails_the_visible_check(name, answer_id):
    solution = sources("solutions", name)[answer_id]
    constant = """
        if not seen:
            seen.append(real(*args, **kwargs))
        return seen[0]
    """
    errors = attempt(
        name,
        answer=f"{solution}\n{replacing(solution, constant)}",
        check=check("exercises", name, answer_id),
    )
    assert list(errors) == ["check"]
    assert isinstance(errors["check"], AssertionError)


@each_answer
def test_an_answer_fitted_to_the_visible_inputs_fails_the_hidden_check(name, answer_id):
    solution = sources("solutions", name)[answer_id]
    visible, hidden = check("solutions", name, answer_id).split(HIDDEN)
    recorder = """
        seen.append((args, kwargs))
        return real(*args, **kwargs)
    """
    # Answers for the visible check's first arguments, though with the caller's generator.
    parrot = """
        old_args, old_kwargs = real.__kwdefaults__["seen"][0]
        fresh = [a if hasattr(a, "bit_generator") else b for a, b in zip(args, old_args)]
        return real(*fresh, *old_args[len(fresh):], **old_kwargs)
    """
    errors = attempt(
        name,
        answer=f"{solution}\n{replacing(solution, recorder)}",
        visible=visible,
        parrot=replacing(solution, parrot),
        hidden=hidden,
    )
    assert list(errors) == ["hidden"]
    assert isinstance(errors["hidden"], AssertionError)


@each_set
def test_no_answer_reaches_the_exercise(name):
    released = "\n".join(cell.source for cell in notebook("exercises", name).cells)
    assert not re.search("SOLUTION|HIDDEN|Marking", released)
    for cell in notebook("solutions", name).cells:
        secret = cell.metadata.get("nbgrader", {}).get("solution") or "solution-only" in (
            cell.metadata.get("tags", [])
        )
        assert not (secret and cell.source[-60:] in released), cell.id


def test_the_exercises_are_up_to_date(tmp_path):
    kept = tmp_path / "exercises" / SOLUTIONS[0].stem / "my answers.txt"
    kept.parent.mkdir(parents=True)
    kept.write_text("42")
    generate(tmp_path / "exercises")
    assert kept.read_text() == "42"

    def contents(root):
        return {path.name: read(path) for path in root.glob("exercises/[0-9]*/*.ipynb")}

    assert len(contents(tmp_path)) == len(SOLUTIONS)
    assert contents(ROOT) == contents(tmp_path), "Run `make exercises`."


@each_set
def test_released_answer_cells_keep_their_ids(name):
    # nbgrader finds a student's answers by these ids, so a filled-in notebook needs them all.
    released = tomllib.loads(Path(__file__).with_name("released.toml").read_text("utf-8"))
    cells = read(ROOT / "exercises" / name / f"{name}.ipynb").cells
    grading = [cell.metadata.get("nbgrader", {}) for cell in cells]
    assert {entry["grade_id"] for entry in grading if entry.get("solution")} == set(
        released[name]
    )
