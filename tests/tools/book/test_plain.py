"""Plain notebooks of a tiny book, which uses things that the real one does not."""

import PIL.Image
import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune

from tools.book import colab
from tools.book.plain import NotPlain, manifest
from tools.book.plain.files import CarriedFiles
from tools.book.plain.links import Links
from tools.notebooks import COLAB_CELL, code_cells, read

BIBLIOGRAPHY = "@book{bob, author={Ann Bob}, title={On folds}, publisher={Press}, year={1999}}"
FIRST = r"""# First

:::{prf:theorem} Halves
:label: half
$$ a = b $$ (same)
:::

:::{figure} red.png
:name: red
:alt: All red
A *red* square.
:::
"""
SECOND = r"""# Second

By {prf:ref}`half`, {eq}`same` and {numref}`red`,
Bob {cite:yearpar}`bob` paid \$5 for a\*b\*.[^n]

| Size |
|--:|
| $\|x\|$ |

::::{tab-set}
:::{tab-item} In R
`lmer`
:::
::::

:::{dropdown} Answer
No.
:::

[^n]: A footnote.
"""
READS = "print(open('../studies/a.csv').read())"


def test_a_book_is_written_plainly_and_only_its_own_files_are_replaced(project, tmp_path):
    toc = "format: jb-book\nroot: book/index\nparts:\n- {caption: A, numbered: 1, chapters: "
    project.write("_toc.yml", toc + "[{glob: book/0*}, {file: book/bibliography}]}")
    project.write("book/references.bib", BIBLIOGRAPHY)
    project.write("book/bibliography.md", "# Works\n\n```{bibliography}\n```")
    project.write("studies/a.csv", "a result")
    PIL.Image.new("RGB", (3, 3), "red").save(project.root / "book/red.png")
    first = read(project.notebook("book/01-a.ipynb", FIRST, "1")).cells[0].id
    second = project.notebook("book/02-b.ipynb", SECOND, READS)
    colab.update(project.root / "book/01-a.ipynb", colab.Sources("https://example.org/c/"))
    folder = project.write("notebooks/dropped.ipynb", "{}").parent
    manifest.write(project.root, folder, [])
    project.write("notebooks/mine.ipynb", "{}")

    result = project.tool("book.plain")
    assert result.returncode == 0, result.stdout
    assert manifest.changes(project.root) == []
    names = {path.stem for path in folder.glob("*.ipynb")}
    assert names == {"01-a", "02-b", "bibliography", "mine"}

    def shown(name):
        cells = (cell for cell in read(folder / name).cells if cell.cell_type == "markdown")
        html = "".join(markdown2html_mistune(cell.source) for cell in cells)
        page = BeautifulSoup(html, "html.parser")
        return page, " ".join(page.get_text().split())

    page, text = shown("01-a.ipynb")
    assert r"Theorem 1.1 (Halves) $$a = b \tag{1.1}$$ Fig. 1.1 A red square." in text
    assert page.img["alt"] == "All red"
    assert page.img["src"].startswith("data:image/png;base64,iVBOR")

    page, text = shown("02-b.ipynb")
    assert "By Theorem 1.1, (1.1) and Fig. 1.1, Bob [1999] paid $5 for a*b*.1" in text
    assert page.find("a", string="Theorem 1.1")["href"] == f"01-a.ipynb#cell-id={first}"
    assert [cell.get_text() for cell in page("td")] == [r"$\vert{}x\vert{}$"]
    assert page.details.get_text().split() == ["Answer", "No."]
    for words in ["In R lmer", "1 A footnote.", "Ann Bob. On folds. Press, 1999."]:
        assert words in text

    install, *rest = code_cells(read(folder / "02-b.ipynb"))
    assert install.id == COLAB_CELL
    assert 'SITE = "https://example.org/c/"' in install.source
    (tmp_path / "empty").mkdir()
    assert project.python("\n".join(cell.source for cell in rest), tmp_path / "empty") == (
        "a result\n"
    )

    second.write_text(second.read_text("utf-8").replace("print(", 'print(\\"{eq}`same`\\", '))
    result = project.tool("book.plain")
    assert result.returncode == 1
    assert "of book/02-b writes MyST ({eq}`)" in result.stdout


def test_a_carried_file_never_replaces_the_students_own(project, tmp_path):
    project.write("book/data/a.csv", "ours")
    carried = CarriedFiles(project.root, "book")
    assert carried.redirect("open('data/a.csv')") == "open('data/a.csv')"
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.csv").write_text("mine")
    assert "Your data/a.csv differs" in project.python(carried.cell().source, tmp_path)
    assert (tmp_path / "data/a.csv").read_text() == "mine"


def test_no_notebook_and_nothing_outside_the_repository_is_carried(project, tmp_path):
    project.write("solutions/a.ipynb", "{}")
    (tmp_path / "outside.csv").write_text("1")
    carried = CarriedFiles(project.root, "book")
    code = f"%time 1\n['../solutions/a.ipynb', '../../outside.csv', '{'long' * 2000}', '']"
    assert (carried.redirect(code), carried.files) == (code, {})


def test_two_pages_may_not_share_a_name():
    with pytest.raises(NotPlain, match=r"would both be a-exercises\.ipynb"):
        Links(dict.fromkeys(["book/a-exercises", "exercises/a/a"]))
