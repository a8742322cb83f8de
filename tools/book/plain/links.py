"""Where a plain notebook's links lead: to the notebooks beside it, or to the site."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote

from tools.book.plain import NotPlain
from tools.book.plain.pages import Page

FOLDER = "notebooks"
ABSOLUTE = re.compile(r"[a-z][a-z+.-]*:", re.IGNORECASE)
BESIDE_CHAPTER = re.compile(r"(?<=\]\()[\w./-]+\.(?:ipynb|md)(?:#[\w.-]+)?(?=\))")


def file_name(page: str) -> str:
    """A chapter, its exercises and its solutions have names that can share one folder."""
    folder = page.partition("/")[0]
    if folder in ("exercises", "solutions"):
        return f"{posixpath.basename(page)}-{folder}.ipynb"
    return page.removeprefix("book/").replace("/", "-") + ".ipynb"


@dataclass(frozen=True)
class Links:
    pages: Mapping[str, Page]
    """The pages that have a plain notebook."""
    site: str = ""
    """With an address, links lead to the site. Without, to the neighbouring notebooks."""

    def __post_init__(self) -> None:
        owners: dict[str, str] = {}
        for page in self.pages:
            if (other := owners.setdefault(file_name(page), page)) != page:
                raise NotPlain(
                    f"{other} and {page} would both be {file_name(page)}. Rename one."
                )

    def to(self, page: str, anchor: str = "") -> str:
        """The address of a page, or "" if there is no way to reach it."""
        if self.site:
            address = f"{self.site}{quote(page)}.html"
            return f"{address}#{anchor}" if anchor else address
        if page not in self.pages:
            return ""
        cell = self.pages[page].anchors.get(anchor)
        address = quote(file_name(page))
        return f"{address}#cell-id={cell}" if cell else address

    def follow(self, start: str, address: str) -> str:
        """Translate an address as it is written on the page `start`."""
        if ABSOLUTE.match(address):
            return address.replace("(", "%28").replace(")", "%29")
        page, anchor = target(start, address)
        if page == start and (cell := self.pages[start].anchors.get(anchor)):
            return f"#cell-id={cell}"
        return self.to(page, anchor)

    def rewrite(self, start: str, text: str) -> str:
        """Translate the links of a computed paragraph, or of the code that writes it."""
        return BESIDE_CHAPTER.sub(lambda link: self.follow(start, link[0]) or link[0], text)


def target(start: str, address: str) -> tuple[str, str]:
    """The page and the anchor that a relative address means."""
    path, _, anchor = address.partition("#")
    path = posixpath.splitext(unquote(path))[0]
    folder = posixpath.dirname(start)
    return (posixpath.normpath(posixpath.join(folder, path)) if path else start), anchor
