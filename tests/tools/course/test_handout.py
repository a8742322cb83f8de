import re
import shutil

import nbformat
import pytest

from tests.tools.course import classroom as c
from tools.course.errors import GradingError
from tools.course.exercise_sets import SOURCE, assignments, choose
from tools.course.exercises import generate
from tools.course.handing_out import hand_out_chapters
from tools.notebooks import ROOT, read

NAMES = ["01-a-b", "02-c", "03-d", "10-e", "17-capstone", "18-f"]


@pytest.mark.parametrize(
    ("typed", "chosen"),
    [
        ("3", ["03-d"]),
        ("10 03 3", ["03-d", "10-e"]),
        ("1,2, 10", ["01-a-b", "02-c", "10-e"]),
        ("2-10", ["02-c", "03-d", "10-e"]),
        ("Capstone 01-a-b", ["01-a-b", "17-capstone"]),
        ("17", ["17-capstone"]),
        ("10-18", ["10-e", "17-capstone", "18-f"]),
    ],
)
def test_chapters_are_chosen_as_one_would_type_them(typed, chosen):
    assert choose(typed.split(), NAMES) == chosen


@pytest.mark.parametrize("typed", ["", "0", "4", "3 three", "3-99"])
def test_a_wrong_chapter_gets_the_list_of_right_ones(typed):
    with pytest.raises(ValueError, match="17-capstone"):
        choose(typed.split(), NAMES)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Every chapter, from solutions that an instructor has been working in."""
    folder = tmp_path_factory.mktemp("handout")
    source = shutil.copytree(SOURCE, folder / "solutions")
    shutil.copy(source / c.THREE / f"{c.THREE}.ipynb", source / c.THREE / "old.ipynb.bak")
    solution = read(path := source / c.THREE / f"{c.THREE}.ipynb")
    for cell_id, picture in [("review", "QU5TV0VS"), ("review-task", "VEFTSw==")]:
        c.cell(solution, cell_id).source += "\n\n![sketch](attachment:image.png)"
        c.cell(solution, cell_id).attachments = {"image.png": {"image/png": picture}}
    nbformat.write(solution, path)
    (source / c.THREE / "scores.csv").write_text("1,2\n")
    return c.unzipped(hand_out_chapters(assignments(source), folder, source=source))


def test_the_zip_holds_the_exercises_their_data_and_the_whole_package(files):
    package = {
        path.relative_to(ROOT).as_posix()
        for path in (ROOT / "src/foldwise").rglob("*.*")
        if "__pycache__" not in path.parts
    }
    exercises = {f"exercises/{name}/{name}.ipynb" for name in assignments()}
    rest = {"README.md", "LICENSE", "pyproject.toml", "requirements.txt", "constraints.txt"}
    assert set(files) >= package | exercises | rest | {f"exercises/{c.THREE}/scores.csv"}
    assert {name for name in files if "ipynb" in name} == exercises
    # The name on PyPI is not ours.
    assert b"foldwise" not in files["requirements.txt"] + files["constraints.txt"]
    assert b"\nscikit-learn==" in files["constraints.txt"]


def test_a_picture_in_a_question_is_handed_out_and_one_in_its_answer_is_not(files):
    notebook = files[f"exercises/{c.THREE}/{c.THREE}.ipynb"]
    assert (b"VEFTSw==" in notebook, b"QU5TV0VS" in notebook) == (True, False)


@pytest.mark.parametrize("name", assignments())
def test_no_solution_hidden_check_or_dead_link_is_handed_out(files, name):
    notebook = c.handed_out(files, name)
    text = "\n".join(cell.source for cell in notebook.cells)
    secrets = []
    for cell in read(SOURCE / name / f"{name}.ipynb").cells:
        secrets += re.findall(r"(?s)### BEGIN [A-Z ]+\n(.*?)\n *### END", cell.source)
        answers = cell.metadata.get("nbgrader", {}).get("solution")
        if cell.cell_type == "markdown" and (
            answers or cell.metadata.get("tags") == ["solution-only"]
        ):
            secrets.append(cell.source)
    assert len(secrets) >= 3
    assert [secret for secret in secrets if secret in text] == []
    assert not any(cell.get("outputs") for cell in notebook.cells)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.findall(r"\]\((?!https://|#|attachment:)[^)]*\)", prose) == []


def test_solutions_that_nbgrader_cannot_read_are_refused_with_its_reason(tmp_path, caplog):
    notebook = read(SOURCE / c.THREE / f"{c.THREE}.ipynb")
    answer = c.cell(notebook, "sd")
    answer.source = answer.source.replace("### END SOLUTION", "")
    c.send(tmp_path / "solutions" / c.THREE, {f"{c.THREE}.ipynb": notebook})
    with pytest.raises(GradingError, match="Its reason is above"):
        generate(tmp_path / "exercises", source=tmp_path / "solutions")
    assert "no end solution statement" in caplog.text
    assert not (tmp_path / "exercises").exists()
