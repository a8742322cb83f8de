"""Give the site its folder notebooks/, with the wheel, and a download menu that leads there.

Each notebook has a script beside it, which holds the same notebook with a gap for the site's
address. The download button fills that in, so a site works wherever it is put.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from tools.book import colab, wheel
from tools.book.plain import pages
from tools.book.plain.links import FOLDER, Links, file_name
from tools.book.plain.notebook import Conversion

SCRIPT = Path(__file__).with_name("download.js")
GAP = "https://the-address-of-the-site.invalid/"


def write_downloads(app: Sphinx, failure: Exception | None) -> None:
    if failure or app.builder.name != "html":
        return
    folder = Path(app.outdir, FOLDER)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    wheel.build(folder)
    shutil.copy(SCRIPT, Path(app.outdir, "_static"))
    found = pages.load(app)
    sources = colab.Sources(
        site=app.config.site_address,
        url=app.config.launch_repository,
        branch=app.config.launch_branch,
    )
    for page in found.values():
        Conversion(app.env, page, Links(found, sources.site), sources).save(folder)
        gapped = Conversion(app.env, page, Links(found, GAP), replace(sources, site=GAP))
        name = file_name(page.name)
        arguments = ", ".join(map(json.dumps, [name, GAP, gapped.text()]))
        (folder / f"{name}.js").write_text(f"saveNotebook({arguments});\n", "utf-8")


def offer_downloads(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    """Put the plain notebook and the wheel in the download menu, in place of the source."""

    def button(file: str, text: str, tooltip: str, label: str) -> dict[str, str]:
        url = context["pathto"](f"{FOLDER}/{file}", 1)
        fixed = {"type": "link", "icon": "fas fa-file"}
        return fixed | {"url": url, "text": text, "tooltip": tooltip, "label": label}

    for group in context.get("header_buttons", []):
        if group.get("label") != "download-buttons":
            continue
        group["buttons"] = [entry for entry in group["buttons"] if entry["type"] != "link"]
        if pages.has_notebook(app, page):
            app.add_js_file(SCRIPT.name)
            group["buttons"][:0] = [
                button(file_name(page), ".ipynb", "Download the notebook", "download-notebook"),
                button(wheel.name(), "foldwise", "Download the package", "download-wheel"),
            ]
