"""A Sphinx extension that lets the site be searched for decimal numbers.

Sphinx cuts words at a full stop, and knows only the page that a word is on. This keeps numbers
whole, and lists the passages that hold them, for search.js to rank.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lxml.html
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.search.en import SearchEnglish

from tools.book.site_links import GLOSSARY

DECIMAL = re.compile(r"\d+\.\d+")
SCRIPT = "passages.js"
# The smallest parts of a page whose words count as near one another.
BLOCKS = ["p", "pre", "table", "figcaption"]


class English(SearchEnglish):
    _word_re = re.compile(rf"{DECIMAL.pattern}|(?:(?!{DECIMAL.pattern})\w)+")
    js_splitter_code = r"""
var splitQuery = (query) => query.replace(/\bfw\./g, "foldwise.")
  .match(/\d+\.\d+|(?:(?!\d+\.\d)[\p{Letter}\p{Number}_])+/gu) ?? [];
"""


def passages(page: Path) -> Iterator[tuple[str, str, bool, str]]:
    """Each passage's anchor and title, whether it is a worked example, and its text."""
    article = lxml.html.parse(page).find(".//article")
    unwanted = ".//script | .//style | .//*[contains(@class, 'headerlink')]"
    for element in article.xpath(unwanted):
        element.drop_tree()
    for box in article.xpath(".//div[contains(@class, 'proof example')]"):
        yield box.get("id"), box[0].text_content(), True, box.text_content()
        box.drop_tree()
    for block in [*article.iter(*BLOCKS), *article.xpath(".//div[contains(@class, 'math')]")]:
        for section in block.xpath("ancestor::section[@id][h1 | h2 | h3][1]"):
            title = section.xpath("h1 | h2 | h3")[0].text_content()
            yield section.get("id"), title, False, block.text_content()


def write_passages(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    language = English({})
    blocks_by_place = defaultdict(list)
    for name in sorted(app.env.found_docs):
        if "nosearch" in app.env.metadata[name]:
            continue
        for anchor, title, is_example, text in passages(Path(app.outdir) / f"{name}.html"):
            if DECIMAL.search(text):
                words = {language.stem(word.lower()) for word in language.split(text)}
                place = (name, anchor, " ".join(title.split()), is_example)
                blocks_by_place[place].append(" ".join(sorted(words - language.stopwords)))
    data = json.dumps([[*place, blocks] for place, blocks in blocks_by_place.items()])
    code = Path(__file__).with_name("search.js").read_text("utf-8")
    (Path(app.outdir) / "_static" / SCRIPT).write_text(
        f"const PASSAGES = {data};\n{code}", "utf-8"
    )


def rewrite_glossary(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """Sphinx's search forgets the terms in a build that does not write their page."""
    return {GLOSSARY} & env.found_docs


def add_script(app: Sphinx, page: str, *_: Any) -> None:
    if page == "search":
        app.add_js_file(SCRIPT)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_search_language(English)
    app.connect("env-updated", rewrite_glossary)
    app.connect("html-page-context", add_script)
    app.connect("build-finished", write_passages)
    return {"parallel_read_safe": True}
