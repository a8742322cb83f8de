"""The built reference, compared with the package itself."""

import doctest
import re

import matplotlib as mpl
import pytest
from bs4 import BeautifulSoup

from tests.foldwise.surface import RESULTS, surface
from tools.notebooks import ROOT

SITE = ROOT / "_build" / "html" / "book"
PUBLIC = surface()


CALLABLE = [name for name, parameters in PUBLIC.items() if parameters is not None]


@pytest.fixture(scope="module")
def entries():
    """Each name's heading and description. A module's is what is left of its section."""
    found = {}
    for path in [SITE / "reference.html", *SITE.glob("reference/*.html")]:
        article = BeautifulSoup(path.read_bytes(), "html.parser").article
        # Members come out of their classes first, so that each description stands alone.
        for entry in reversed(article.select("dl.py")):
            found[entry.dt["id"]] = entry.extract()
        for anchor in article.select("[id^=module-]"):
            section = anchor if anchor.name == "section" else anchor.find_parent("section")
            found[anchor["id"].removeprefix("module-")] = section
    return found


def mentions(entry, word):
    """Whether a description sets the word as code, or as the heading of an item."""
    marked = " ".join(tag.get_text() for tag in entry.select("dd code, dd strong, dd dt"))
    return word in re.findall(r"\w+", marked)


def test_no_public_name_is_missing(entries):
    def listed(name):
        owner, _, short = name.rpartition(".")
        return name in entries or (name not in CALLABLE and mentions(entries[owner], short))

    assert [name for name in PUBLIC if not listed(name)] == []


def test_no_private_name_is_shown(entries):
    text = " ".join(entry.get_text() for entry in entries.values())
    assert re.findall(r"(?<![\w)\]])_[a-z]\w+", text) == []


def test_every_argument_is_shown_with_its_default(entries):
    for name in CALLABLE:
        shown = {
            tag.select_one(".n").get_text(): tag.select_one(".default_value")
            for tag in entries[name].dt.select(".sig-param:has(.n)")
        }
        assert {key: value and value.get_text() for key, value in shown.items()} == {
            key: default for key, _, default in PUBLIC[name] if key != "self"
        }, name


def test_every_argument_is_explained(entries):
    assert [
        (name, argument)
        for name in CALLABLE
        for argument, *_ in PUBLIC[name]
        if argument != "self" and not mentions(entries[name], argument)
    ] == []


def test_a_result_shows_no_way_to_make_one(entries):
    assert [name for name in RESULTS if entries[name].dt.select(".sig-param")] == []


@pytest.mark.parametrize("name", [*CALLABLE, *sorted(RESULTS)])
def test_each_function_class_and_method_has_an_example_that_runs_as_shown(entries, name):
    code = "\n".join(block.get_text() for block in entries[name].select(".doctest pre"))
    code = re.sub(r"\n\n(?!>>>|$)", "\n<BLANKLINE>\n", code)
    example = doctest.DocTestParser().get_doctest(code, {}, name, None, None)
    with mpl.rc_context():
        failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert attempted > 0
    assert failed == 0
