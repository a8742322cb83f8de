"""The built site: its pages, and a server for them."""

import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tools.notebooks import ROOT

SITE = Path(os.environ.get("SITE", ROOT / "_build" / "html"))
# GitHub Pages serves a book below the root of its host, where a link to /x would break.
PREFIX = "/course/"


def pages():
    """Every page, except the one that only redirects and the theme's own templates."""
    names = sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html"))
    assert names, f"There are no pages in {SITE}. Run `make book`."
    return [name for name in names if name != "index.html" and not name.startswith("_")]


class Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX))

    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    """Serve a folder on loopback, and yield its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()


def visit(page, address):
    """Open a page, and wait until its mathematics is set and its fonts have loaded."""
    page.goto(address)
    page.evaluate(
        "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready; }"
    )


def download(page, address, folder, item=".ipynb"):
    """Choose an item of a page's download menu, and return the file that is saved."""
    visit(page, address)
    menu = page.locator(".dropdown-download-buttons")
    menu.get_by_role("button").first.click()
    with page.expect_download() as started:
        menu.get_by_text(item, exact=True).click()
    file = folder / started.value.suggested_filename
    started.value.save_as(file)
    return file
