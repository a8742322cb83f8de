"""The plain notebooks say what the site says. `make test-site` builds it first."""

import re
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune

from tools.book import wheel
from tools.book.plain import manifest
from tools.book.plain.links import FOLDER, file_name
from tools.notebooks import ROOT, code_cells, read

SITE = ROOT / "_build" / "html"
PAGES = [
    path.relative_to(ROOT).with_suffix("").as_posix()
    for pattern in ("book/*.ipynb", "book/glossary.md", "exercises/*/*.ipynb")
    for path in sorted(ROOT.glob(pattern))
]


def words(text):
    """Words and numbers outside formulas, which the two spell with different delimiters."""
    prose = re.sub(r"(?s)\\\(.*?\\\)|\\\[.*?\\\]|\$\$.*?\$\$|\$.*?\$", " ", text)
    return " ".join(re.findall(r"[^\W_]+", prose))


@pytest.mark.parametrize("name", PAGES)
def test_the_download_has_every_paragraph_caption_and_number_of_its_page(name):
    page = BeautifulSoup((SITE / f"{name}.html").read_bytes(), "html.parser")
    file, package = (
        (SITE / name)
        .parent.joinpath(page.select_one(f"a.btn-download-{kind}")["href"])
        .resolve()
        for kind in ("notebook", "wheel")
    )
    assert file == SITE / FOLDER / file_name(name)
    assert package.samefile(SITE / FOLDER / wheel.name())

    notebook = read(file)
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    for output in (output for cell in code_cells(notebook) for output in cell.outputs):
        texts.append(output.get("data", {}).get("text/markdown", ""))
    shown = (BeautifulSoup(markdown2html_mistune(text), "html.parser") for text in texts)
    plain = " ".join(words(cell.get_text()) for cell in shown)

    site_only = ".text_html, .look-up, .self-test-link, .headerlink, .hide > summary"
    for tag in page.article.select(site_only):
        tag.extract()
    passages = [words(tag.get_text()) for tag in page.article.select("p, dt, h2")]
    assert len(passages) > 5
    assert [passage for passage in passages if passage not in plain] == []


def test_the_committed_notebooks_are_exactly_what_the_sources_give(tmp_path):
    command = [sys.executable, "-m", "tools.book.plain", "--out", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    fresh, committed = (
        (folder / manifest.NAME).read_text("utf-8") for folder in (tmp_path, ROOT / FOLDER)
    )
    assert fresh == committed, "Run `make notebooks`."
