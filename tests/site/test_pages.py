"""Checks of the built site. `make test-site` builds it first."""

import re

import pytest
from bs4 import BeautifulSoup

from tools.notebooks import CHAPTERS, ROOT, SOLUTIONS, code_cells, read

SITE = ROOT / "_build" / "html"
PRACTICE = [
    f"{folder}/{path.stem}/{path.stem}"
    for folder in ("exercises", "solutions")
    for path in SOLUTIONS
]
PAGES = [f"book/{path.stem}" for path in sorted(ROOT.glob("book/*.[im][pd]*"))] + PRACTICE


def page(name):
    return BeautifulSoup((SITE / f"{name}.html").read_text("utf-8"), "html.parser")


@pytest.fixture(scope="module")
def linked_terms():
    return {
        " ".join(link.get_text().lower().split())
        for path in CHAPTERS
        for link in page(f"book/{path.stem}").select("article a[href^='glossary.html#']")
    }


@pytest.mark.parametrize("name", PAGES)
def test_everything_that_a_page_loads_is_part_of_the_site(name):
    soup = page(name)
    loaded = [
        tag.get("src") or tag["href"] for tag in soup.select("[src], link[rel=stylesheet]")
    ]
    for address in loaded:
        assert (SITE / name).parent.joinpath(address.partition("?")[0]).is_file(), address
    if soup.select(".math"):
        assert any("mathjax" in address for address in loaded)


@pytest.mark.parametrize("name", PAGES)
def test_no_markup_is_left_in_the_prose(name):
    article = page(name).article
    for tag in article.select("pre, code, .math, .sig"):
        tag.decompose()
    assert not re.findall(r"\$|:::|\{(?:prf|cite|numref|eq)|\*\*", article.get_text())


@pytest.mark.parametrize("name", PRACTICE)
def test_practice_pages_are_titled_and_free_of_grading_markers(name):
    article = page(name).article
    assert article.h1.get_text().lower().startswith(name.partition("/")[0])
    assert not re.findall("(?:BEGIN|END) (?:SOLUTION|HIDDEN)|YOUR CODE", article.get_text())
    assert ("NotImplementedError" in article.get_text()) == name.startswith("exercises")


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_every_figure_is_drawn_and_described(path):
    figures = [
        cell.metadata.mystnb for cell in code_cells(read(path)) if "mystnb" in cell.metadata
    ]
    drawn = page(f"book/{path.stem}").select("article figure")
    for shown, figure in zip(drawn, figures, strict=True):
        # An explorable figure describes itself as it changes, which tests/browser checks.
        assert shown.select(".fw-explorable") or shown.img["alt"] == figure.image.alt
        assert shown.figcaption


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_terms_symbols_and_functions_can_be_looked_up_from_every_chapter(path):
    article = page(f"book/{path.stem}").article
    signpost = [link["href"] for link in article.select(".look-up a")]
    assert signpost == [
        "glossary.html",
        f"notation.html#symbols-{path.stem[:2]}",
        "reference.html",
    ]
    assert len(article.select("a[href^='glossary.html#term-']")) >= 10


@pytest.mark.parametrize(
    "term",
    [
        "autocorrelation",
        "block",
        "best linear unbiased predictor",
        "consistent",
        "embargo",
        "generalisation error",
        "intraclass correlation",
        "irreducible error",
        "mixing",
        "naive standard error",
        "optimistic",
        "overfitting",
        "pessimistic",
        "purging",
        "type I error",
        "type II error",
    ],
)
def test_a_chapter_uses_each_of_the_fields_words_and_links_it(term, linked_terms):
    assert {term.lower(), f"{term.lower()}s"} & linked_terms


@pytest.mark.parametrize("name", [path.stem for path in CHAPTERS])
def test_a_chapter_and_all_its_labels_have_the_number_of_its_file(name):
    soup = page(f"book/{name}")
    labels = soup.select(
        "h1 .section-number, article .caption-number, article .eqno, .bd-links a.current"
    )
    numbers = [re.search(r"(\d+)\.", label.get_text()) for label in labels]
    assert {int(found[1]) for found in numbers if found} == {int(name[:2])}


def test_the_sidebar_numbers_run_on_through_the_capstone():
    links = (link.get_text() for link in page("book/index").select(".bd-links .toctree-l1 > a"))
    numbers = [int(found[1]) for text in links if (found := re.match(r"(\d+)\. ", text))]
    assert numbers == list(range(1, len(CHAPTERS) + 2))


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_the_optional_sections_are_folded_and_no_others(path):
    for heading in page(f"book/{path.stem}").select("article section > h2"):
        fold = heading.find_next_sibling()
        is_folded = fold.name == "details" and "optional" in fold["class"]
        assert is_folded == ("(optional)" in heading.get_text())
        assert not (is_folded and (fold.has_attr("open") or fold.find_next_sibling()))


def test_the_front_page_gives_a_first_step_and_promises_only_buttons_that_exist():
    front = page("book/index").article
    start = {link["href"].partition("#")[0] for link in front.select("#start-here a")}
    assert {"01-what-cv-estimates.html", "recipes.html", "self-tests.html"} <= start
    buttons = page(f"book/{CHAPTERS[0].stem}").select(".dropdown-launch-buttons")
    for service in ("Binder", "Colab"):
        assert (service in front.get_text()) == any(service in each.text for each in buttons)
