"""Compare the PDF with the site. `make test-pdf` builds both first. Needs poppler."""

import re
import subprocess
import unicodedata

import pytest
from bs4 import BeautifulSoup

from tools.notebooks import CHAPTERS, ROOT
from tools.pdf import __main__ as pdf

SITE = ROOT / "_build" / "html" / "book"
FILE = pdf.FOLDER / f"{pdf.NAME}.pdf"
MARGIN = 27 / 25.4 * 72

each_chapter = pytest.mark.parametrize("name", [path.stem for path in CHAPTERS])


def poppler(*command):
    return subprocess.check_output(command, encoding="utf-8")


def squeezed(text):
    """Letters and digits alone, so that ligatures and line breaks make no difference."""
    return re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKC", text).lower())


def article(name):
    return BeautifulSoup((SITE / f"{name}.html").read_bytes(), "html.parser").article


def opening(tag):
    """The text of an element, as far as its first formula."""
    return squeezed(re.split(r"\\[(\[]", tag.get_text())[0])[:50]


@pytest.fixture(scope="module")
def text():
    # Leave out the running heads, which would interrupt a sentence.
    body = ["-x", "0", "-y", "65", "-W", "600", "-H", "800"]
    return poppler("pdftotext", "-raw", *body, FILE, "-")


@pytest.fixture(scope="module")
def printed(text):
    return squeezed(text)


def test_the_log_reports_no_lost_glyph_reference_or_overflow():
    log = (pdf.FOLDER / "latex" / f"{pdf.NAME}.log").read_text("utf-8", errors="replace")
    assert "Output written on" in log
    assert pdf.FLAW.findall(log) == []
    assert not re.findall("undefined|multiply.defined", log)


def test_no_word_leaves_the_text_block():
    boxes = poppler("pdftotext", "-bbox", FILE, "-")
    width, height = map(float, re.search(r'<page width="(.*?)" height="(.*?)"', boxes).groups())
    words = re.findall(r'xMin="(.*?)".*?xMax="(.*?)" yMax="(.*?)">(.*?)<', boxes)
    assert len(words) > 1000 * len(CHAPTERS)
    assert [
        word
        for left, right, bottom, word in words
        if float(left) < MARGIN - 4
        or float(right) > width - MARGIN + 4
        or float(bottom) > height - MARGIN + 15
    ] == []


def test_no_markup_or_placeholder_is_printed(text):
    assert not re.findall(
        r":::|\{prf|\\[a-z]{3,}|\?\?|<Figure|<IPython|<div|\dpt,|google", text
    )


@each_chapter
def test_theorems_captions_and_answers_are_as_on_the_site(name, printed):
    page = article(name)
    parts = page.select("h1, .proof > .admonition-title, figcaption, .sd-summary-content")
    assert len(parts) > 5
    assert [opening(tag) for tag in parts if opening(tag) not in printed] == []


@each_chapter
def test_every_line_of_every_table_is_printed(name, printed):
    # A long label wraps around the figures beside it, so look for the figures.
    lines = [
        "".join(cell.get_text() for cell in line("td"))
        for line in article(name).select("table.dataframe tbody tr:not(figure tr)")
    ]
    assert [line for line in lines if squeezed(line) not in printed] == []


def test_every_figure_has_its_picture():
    listing = poppler("pdfimages", "-list", FILE).splitlines()
    pictures = sum(line.split()[2] == "image" for line in listing[2:])
    figures = sum(
        len(article(path.stem).select("figure")) for path in ROOT.glob("book/*.ipynb")
    )
    assert pictures == figures > 0


def test_every_reference_is_listed(printed):
    entries = article("bibliography").select("[role=doc-biblioentry] p")
    assert entries
    assert [opening(entry) for entry in entries if opening(entry) not in printed] == []
