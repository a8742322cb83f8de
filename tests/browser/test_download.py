"""The download button, on a site that is served and on one that was opened from disk."""

from urllib.parse import urlsplit

import pytest

from tests.browser.site import SITE, download
from tests.chromium import tab
from tools.book import wheel
from tools.book.plain.downloads import GAP
from tools.notebooks import code_cells, read

CHAPTER = "book/03-repetition-spread.html"
EXERCISES = "exercises/03-repetition-spread/03-repetition-spread.html"


@pytest.mark.parametrize("from_disk", [False, True], ids=["served", "from disk"])
def test_the_notebook_knows_where_it_came_from(browser, site, tmp_path, from_disk):
    address = f"{SITE.resolve().as_uri()}/" if from_disk else site
    with tab(browser, address) as page:
        file = download(page, address + EXERCISES, tmp_path)
    assert file.name == "03-repetition-spread-exercises.ipynb"
    assert urlsplit(GAP).netloc not in file.read_text("utf-8")
    notebook = read(file)
    assert f'\nSITE = "{address}"\n' in code_cells(notebook)[0].source
    assert f"[Chapter 3]({address}{CHAPTER})" in notebook.cells[0].source


def test_the_menu_offers_the_wheel(page, site, tmp_path):
    file = download(page, site + CHAPTER, tmp_path, "foldwise")
    assert file.name == wheel.name()
    assert file.read_bytes() == (SITE / "notebooks" / file.name).read_bytes()
