"""The Sphinx builder of the notebooks that are committed."""

from pathlib import Path

from sphinx.builders.html import StandaloneHTMLBuilder

from tools.book import colab
from tools.book.plain import manifest, pages
from tools.book.plain.links import FOLDER, Links
from tools.book.plain.notebook import Conversion


class PlainBuilder(StandaloneHTMLBuilder):
    """Resolves the pages as the site does, and writes nothing but their plain notebooks."""

    name = "plain"

    def write(self, *_: object) -> None:
        folder = Path(self.outdir, FOLDER)
        folder.mkdir(exist_ok=True)
        links = Links(pages.load(self.app))
        sources = colab.recorded()
        carried: set[str] = set()
        for page in links.pages.values():
            plain = Conversion(self.env, page, links, sources)
            plain.save(folder)
            carried |= plain.carried.originals
        manifest.write(Path(self.srcdir), folder, carried)

    def finish(self) -> None:
        """Write no index and no theme. Other extensions expect this folder, though."""
        Path(self.outdir, "_static").mkdir(exist_ok=True)
