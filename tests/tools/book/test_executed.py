"""The store reruns a notebook exactly when its outputs could have changed."""

import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from sklearn.linear_model import Ridge

from tools.book import executed as store
from tools.notebooks import COLAB_CELL, read

COUNT = "open('../runs', 'a').write('{}');"
DIAGRAM = new_output("display_data", data={"text/html": Ridge()._repr_html_()})


@pytest.fixture
def chapter(project, monkeypatch):
    monkeypatch.setattr(store, "ROOT", project.root)
    monkeypatch.setattr(store, "STORE", project.root / "_build" / "executed")
    project.write("src/package/module.py", "before")
    return project.notebook("book/01-a.ipynb", "# A", "1 + 1", "'../studies/results/a.csv'")


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("requirements.txt", True),
        ("src/package/module.py", True),
        ("src/package/data/table.csv", True),
        ("studies/results/a.csv", True),
        ("studies/results/b.csv", False),
        ("book/data/table.csv", True),
        ("src/package/__pycache__/module.pyc", False),
        ("book/.ipynb_checkpoints/table.csv", False),
        ("book/02-b.ipynb", False),
        ("book/notation.md", False),
        ("book/references.bib", False),
        ("solutions/01-a/table.csv", False),
    ],
)
def test_which_files_the_outputs_depend_on(project, chapter, name, matters):
    before = store.entry(chapter, read(chapter))
    project.write(name, "after")
    assert (store.entry(chapter, read(chapter)) != before) == matters


@pytest.mark.parametrize(
    ("edit", "matters"),
    [
        (lambda cells: cells[1].update(source="1 + 2"), True),
        (lambda cells: cells.reverse(), True),
        (lambda cells: cells.pop(), True),
        (lambda cells: cells[1].metadata.update(tags=["skip-execution"]), True),
        (lambda cells: cells[1].update(source="1 + 1;"), True),
        (lambda cells: cells[1].update(source="# A sum\n(1+1)"), False),
        (lambda cells: cells[0].update(source="# Retitled"), False),
        (lambda cells: cells[1].metadata.update(tags=["hide-input"], mystnb={}), False),
        (lambda cells: cells.insert(1, new_code_cell("pass", id=COLAB_CELL)), False),
    ],
)
def test_which_edits_the_outputs_depend_on(chapter, edit, matters):
    notebook = read(chapter)
    edit(notebook.cells)
    assert (store.entry(chapter, notebook) != store.entry(chapter, read(chapter))) == matters


def test_to_name_the_folder_of_results_is_to_depend_on_them_all(project, chapter):
    path = project.notebook("book/02-b.ipynb", "# B", "f'../studies/results/{name}.csv'")
    before = store.entry(path, read(path))
    project.write("studies/results/b.csv", "after")
    assert store.entry(path, read(path)) != before


@pytest.mark.parametrize(
    ("cell", "shows_it"),
    [
        (new_code_cell("half(4)"), False),
        (new_code_cell("help(half)"), True),
        (new_code_cell("half?"), True),
        (new_code_cell("print(inspect.getsource(half))"), True),
        (new_code_cell("half(None)", metadata={"tags": ["raises-exception"]}), True),
        (new_code_cell("model", outputs=[DIAGRAM]), True),
    ],
)
def test_a_docstring_matters_only_to_a_notebook_that_may_show_it(
    project, chapter, cell, shows_it
):
    module = 'def half(x):\n    """{}"""\n    return x / 2\n'
    notebook = read(chapter)
    notebook.cells.append(cell)
    project.write("src/package/module.py", module.format("Hlaf."))
    before = store.entry(chapter, notebook)
    project.write("src/package/module.py", module.format("Half."))
    assert (store.entry(chapter, notebook) != before) == shows_it


def test_stored_outputs_come_with_the_current_prose(project, chapter):
    code = [
        COUNT.format("a"),
        "import numpy, threadpoolctl\n"
        "{pool['num_threads'] for pool in threadpoolctl.threadpool_info()}",
        "display({'image/png': 'AAAA'}, raw=True)",
    ]
    project.notebook("book/01-a.ipynb", "# Old", *code)
    store.executed([chapter])
    project.notebook("book/01-a.ipynb", "# New", *code)
    (notebook,) = store.executed([chapter])
    prose, _, threads, picture = notebook.cells
    assert project.read("runs") == "a"
    assert prose.source == "# New"
    assert threads.outputs[0].data["text/plain"] == "{1}"
    assert picture.outputs[0].data["image/png"] == "AAAA"


def test_the_site_reruns_only_what_changed(project):
    def build():
        project.write("runs", "")
        result = project.build()
        assert result.returncode == 0, result.stdout
        return "".join(sorted(project.read("runs")))

    shows_result = "print(open('../studies/results/a.csv').read())"
    project.write("studies/results/a.csv", "first-result")
    project.notebook("book/01-a.ipynb", "# A", COUNT.format("a"), shows_result)
    project.notebook("book/02-b.ipynb", "# B", COUNT.format("b"))
    assert build() == "ab"

    project.notebook("book/01-a.ipynb", "# Reworded", COUNT.format("a"), shows_result)
    project.notebook("book/02-b.ipynb", "# B", COUNT.format("b"), "1234 * 1000")
    assert build() == "b"
    assert "Reworded" in project.read("_build/html/book/01-a.html")
    assert "first-result" in project.read("_build/html/book/01-a.html")
    assert "1234000" in project.read("_build/html/book/02-b.html")

    project.write("studies/results/a.csv", "second-result")
    assert build() == "a"
    assert "second-result" in project.read("_build/html/book/01-a.html")
    assert len(list(project.root.glob("_build/executed/**/*.json"))) == 2


def test_an_edit_made_during_a_build_reaches_the_next_one(project):
    edits_its_own_title = (
        "from pathlib import Path; me = Path('01-a.ipynb'); "
        "me.write_text(me.read_text().replace('# Ea' + 'rly', '# La' + 'te'))"
    )
    project.notebook("book/01-a.ipynb", "# Early", edits_its_own_title)
    for title in ("Early", "Late"):
        assert project.build().returncode == 0
        assert f"<h1>{title}" in project.read("_build/html/book/01-a.html")


def test_errors_and_stderr_fail_every_build_and_spare_the_other_notebooks(project):
    project.notebook("book/01-a.ipynb", "# A", "1 / 0")
    project.notebook("book/02-b.ipynb", "# B", "import warnings; warnings.warn('mind' + 'ful')")
    project.notebook("book/03-c.ipynb", "# C", COUNT.format("c"))
    for _ in range(2):
        result = project.build()
        assert result.returncode != 0
        for part in ["01-a.ipynb failed", "ZeroDivisionError", "02-b.ipynb failed", "mindful"]:
            assert part in result.stdout
    assert project.read("runs") == "c"


def test_the_run_that_nbval_passes_serves_the_builds_and_one_that_fails_does_not(
    project, chapter
):
    paths = []
    for name, stored in {"01-a": "42\n", "02-b": "41\n"}.items():
        code = COUNT.format(name[-1]), "print(6 * 7)"
        paths.append(project.notebook(f"book/{name}.ipynb", "# Title", *code))
        notebook = read(paths[-1])
        notebook.cells[-1].update(
            execution_count=2, outputs=[new_output("stream", text=stored)]
        )
        nbformat.write(notebook, paths[-1])

    options = ["--nbval", "--nbval-current-env", "-p", "tools.book.nbval_store", "book"]
    result = project.run(sys.executable, "-m", "pytest", *options)
    assert "1 failed, 3 passed" in result.stdout
    shown = [notebook.cells[-1].outputs[0].text for notebook in store.executed(paths)]
    assert shown == ["42\n", "42\n"]
    assert project.read("runs") == "abb"
