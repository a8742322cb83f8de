"""Make the real decks, from the outputs that `make book` has stored, and inspect them."""

import hashlib
import itertools
import re
import shutil
import subprocess

import pptx
import pytest
from bs4 import BeautifulSoup
from pptx.util import Pt

from tools.notebooks import ROOT
from tools.slides import __main__ as slides

SITE = ROOT / "_build" / "html"
NAMES = [path.stem for path in sorted(slides.OUTLINES.glob("*.txt"))]


@pytest.fixture(scope="module")
def folder():
    try:
        slides.main()
    except SystemExit as stop:
        pytest.fail(str(stop))
    return slides.FOLDER


@pytest.fixture(scope="module", params=NAMES)
def file(request, folder):
    return folder / f"{request.param}.pptx"


@pytest.fixture(scope="module")
def deck(file):
    return pptx.Presentation(file)


def edges(shape):
    return shape.left, shape.top, shape.left + shape.width, shape.top + shape.height


def inside(inner, outer, slack=0):
    starts = all(a >= b - slack for a, b in zip(inner[:2], outer[:2], strict=True))
    return starts and all(a <= b + slack for a, b in zip(inner[2:], outer[2:], strict=True))


def test_there_is_a_deck_for_each_part(folder):
    parts = re.findall(r"caption: (Part .*)", (ROOT / "_toc.yml").read_text("utf-8"))
    decks = [pptx.Presentation(folder / f"{name}.pptx") for name in NAMES]
    assert [deck.slides[0].shapes.title.text for deck in decks] == parts


def test_a_deck_is_wide_and_needs_no_other_file(deck):
    assert deck.slide_width / deck.slide_height == pytest.approx(16 / 9)
    assert not any(link.is_external for link in deck.part.package.iter_rels())


def test_everything_is_in_a_placeholder_and_none_is_empty(deck):
    for page in deck.slides:
        for shape in page.shapes:
            assert shape.is_placeholder, page.shapes.title.text
            assert not shape.has_text_frame or shape.text, page.shapes.title.text


def test_no_markup_is_left(deck):
    for page in deck.slides:
        for part in (page, page.notes_slide):
            text = "".join(part.element.xpath(".//a:t/text()"))
            if page.slide_layout.name != "Code":
                assert not re.search(r"[$\\`{}^]|\*\*|\[\[|\]\(", text), text


def test_shapes_stay_on_the_slide_and_apart(deck):
    for page in deck.slides:
        boxes = [edges(shape) for shape in page.shapes]
        assert all(inside(box, (0, 0, deck.slide_width, deck.slide_height)) for box in boxes)
        for a, b in itertools.combinations(boxes, 2):
            apart = a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
            assert apart, page.shapes.title.text


def test_tables_can_be_read_from_the_back(deck):
    for page in deck.slides:
        sizes = page.element.xpath(".//a:tbl//a:rPr/@sz")
        assert all(int(size) >= 1400 for size in sizes), page.shapes.title.text


def test_each_picture_is_the_figure_of_that_number_on_the_site(deck):
    pictured = [page for page in deck.slides if "Figure" in page.slide_layout.name]
    assert pictured
    for page in pictured:
        chapter, number = re.search(
            r"Figure (\d+)\.(\d+)$", page.placeholders[11].text
        ).groups()
        [source] = SITE.glob(f"book/{int(chapter):02}-*.html")
        figures = BeautifulSoup(source.read_bytes(), "html.parser").select("article figure")
        [figure] = [f for f in figures if f"Fig. {chapter}.{number} " in f.figcaption.text]
        picture = page.placeholders[13]
        drawn = (source.parent / figure.img["src"]).read_bytes()
        assert picture.image.sha1 == hashlib.sha1(drawn).hexdigest(), page.shapes.title.text
        assert picture.element.nvPicPr.cNvPr.get("descr")


@pytest.mark.skipif(
    not (shutil.which("soffice") and shutil.which("pdftotext")),
    reason="needs LibreOffice and poppler",
)
def test_no_text_overflows_when_rendered(file, deck, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "pdf", file]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True)
    words = subprocess.check_output(
        ["pdftotext", "-bbox", f"{file.stem}.pdf", "-"], cwd=tmp_path
    )
    rendered = BeautifulSoup(words, "html.parser").find_all("page")
    for page, sheet in zip(deck.slides, rendered, strict=True):
        boxes = [edges(shape) for shape in page.shapes if not hasattr(shape, "image")]
        assert sheet.word
        for word in sheet.find_all("word"):
            box = [Pt(float(word[edge])) for edge in ("xmin", "ymin", "xmax", "ymax")]
            # A word's box is a little taller than its letters.
            fits = any(inside(box, outer, slack=Pt(4)) for outer in boxes)
            assert fits, f"'{word.text}' overflows on '{page.shapes.title.text}'"
