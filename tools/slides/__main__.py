"""Make a PowerPoint deck in _build/slides of each outline in slides. Run by `make slides`."""

import sys

from tools.book.executed import executed
from tools.notebooks import ROOT, NotebookError
from tools.slides import deck, outline
from tools.slides.text import SlideError

OUTLINES = ROOT / "slides"
FOLDER = ROOT / "_build" / "slides"


def main() -> None:
    try:
        # Reading comes first, so that a mistyped id is reported before any chapter is run.
        outlines = {path.stem: outline.read(path) for path in sorted(OUTLINES.glob("*.txt"))}
        chapters = sorted(
            {slide.chapter for slides in outlines.values() for slide in slides if slide.chapter}
        )
        notebooks = dict(zip(chapters, executed(chapters), strict=True))
        decks = {name: deck.build(outlines[name], notebooks) for name in outlines}
    except (SlideError, NotebookError) as error:
        sys.exit(str(error))
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, built in decks.items():
        file = FOLDER / f"{name}.pptx"
        built.save(str(file))
        print(f"{len(built.slides)} slides in {file}")


if __name__ == "__main__":
    main()
