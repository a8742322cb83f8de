"""Fill the layouts of a blank deck from an outline and the executed chapters."""

import copy
import io
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from lxml import etree
from nbformat import NotebookNode
from PIL import Image
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.lang import MSO_LANGUAGE_ID
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml.ns import qn
from pptx.presentation import Presentation
from pptx.shapes.placeholder import PicturePlaceholder, TablePlaceholder
from pptx.slide import Slide as Page
from pptx.text.text import TextFrame
from pptx.util import Inches, Pt

from tools.slides import cells, theme
from tools.slides.outline import Slide, blaming
from tools.slides.text import Run, SlideError, runs

LAYOUT_OF = {
    "cover": "Title Slide",
    "chapter": "Section Header",
    "point": "Title and Content",
    "question": "Question",
    "figure": "Figure",
    "table": "Table",
    "grid": "Table",
    "formula": "Formula",
    "code": "Code",
    "quote": "Quotation",
}
WIDE = 2.3  # A figure this many times wider than tall has its text below, and not beside it.
BASELINES = {"_": "-25000", "^": "30000"}
SECTIONS = "{http://schemas.microsoft.com/office/powerpoint/2010/main}"


def build(slides: Sequence[Slide], notebooks: Mapping[Path, NotebookNode]) -> Presentation:
    deck = theme.blank_deck()
    sections: list[tuple[str, list[int]]] = []
    for slide in slides:
        if slide.kind in ("cover", "chapter"):
            slide = replace(slide, title=_numbered_title(slide))
            sections.append((slide.title, []))
        with blaming(slide.place):
            page = _add_slide(deck, slide, notebooks.get(slide.chapter), footer=sections[-1][0])
        sections[-1][1].append(page.slide_id)
    _add_sections(deck, sections)
    about = deck.core_properties
    about.title = slides[0].title
    about.author = ""
    about.last_modified_by = ""
    about.comments = ""
    about.created = datetime.now(UTC)
    about.modified = about.created
    return deck


def _chapter_number(slide: Slide) -> str:
    number = slide.chapter.stem.partition("-")[0] if slide.chapter else ""
    return number.lstrip("0") if number.isdigit() else ""


def _numbered_title(slide: Slide) -> str:
    return f"{number}. {slide.title}" if (number := _chapter_number(slide)) else slide.title


def _add_slide(
    deck: Presentation, slide: Slide, notebook: NotebookNode | None, footer: str
) -> Page:
    def filled(lines: Sequence[str]) -> list[str]:
        return [cells.with_numbers(notebook, line) for line in lines]

    layout = LAYOUT_OF[slide.exhibit or slide.kind]
    notes = filled(slide.notes)
    if slide.exhibit == "figure":
        figure = cells.figure(notebook, slide.content[0])
        width, height = Image.open(io.BytesIO(figure.png)).size
        layout = "Wide Figure" if width > WIDE * height or not slide.lines else layout
        name = f"Figure {_chapter_number(slide)}.{figure.position}"
        notes.append(f"**{name}** in the book: {figure.caption}")
        footer += f"  ·  {name}"

    page = deck.slides.add_slide(deck.slide_layouts.get_by_name(layout))
    _write_markdown(page.shapes.title.text_frame, filled([slide.title]))
    text = page.placeholders[theme.TEXT.index]
    if slide.lines:
        _write_markdown(text.text_frame, filled(slide.lines))
    else:
        page.shapes.element.remove(text.element)
    if notes:
        _write_markdown(page.notes_slide.notes_text_frame, notes)
    _add_footer(page, footer)
    if not slide.exhibit:
        return page

    box = page.placeholders[theme.EXHIBIT.index]
    if slide.exhibit == "figure":
        _place_picture(box, figure, width / height)
    elif slide.exhibit == "table":
        rows = cells.labelled_rows(cells.table(notebook, slide.content[0]), slide.content[1:])
        _place_table(box, [[[Run(entry)] for entry in row] for row in rows], PP_ALIGN.RIGHT)
    elif slide.exhibit == "grid":
        rows = [line.strip("|").split("|") for line in filled(slide.content)]
        _place_table(box, [[runs(e.strip()) for e in row] for row in rows], PP_ALIGN.LEFT)
    elif slide.exhibit == "code":
        source, printed = cells.code(notebook, slide.content[0])
        _place_code(box.text_frame, source, printed)
    elif slide.exhibit == "quote":
        _write_markdown(box.text_frame, cells.quotation(notebook, slide.content[0]))
    else:
        _write_markdown(box.text_frame, filled(slide.content))
    return page


def _write_markdown(frame: TextFrame, lines: Sequence[str]) -> None:
    _write_runs(frame, [runs(line.removeprefix("- ")) for line in lines])
    for paragraph, line in zip(frame.paragraphs, lines, strict=True):
        paragraph.level = 1 if line.startswith("- ") else 0


def _write_runs(
    frame: TextFrame, paragraphs: Sequence[Sequence[Run]], size: Pt | None = None
) -> None:
    for number, pieces in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        for piece in pieces:
            run = paragraph.add_run()
            run.text = piece.text
            # None leaves a property to the layout.
            run.font.bold = piece.bold or None
            run.font.italic = piece.italic or None
            run.font.size = size
            run.font.name = theme.FACES.get(piece.face)
            run.font.language_id = MSO_LANGUAGE_ID.ENGLISH_UK
            if piece.script:
                run.font._element.set("baseline", BASELINES[piece.script])


def _add_footer(page: Page, text: str) -> None:
    """A new slide gets no footer or number from its layout, so copy them across."""
    for original in page.slide_layout.placeholders:
        if original.placeholder_format.idx in (theme.FOOTER.index, theme.NUMBER.index):
            shape = copy.deepcopy(original.element)
            for own_look in shape.xpath("p:spPr | p:txBody/a:bodyPr | p:txBody/a:lstStyle"):
                own_look.clear()
            shape.nvSpPr.cNvPr.id = 1 + max(other.shape_id for other in page.shapes)
            page.shapes.element.append(shape)
            if original.placeholder_format.idx == theme.FOOTER.index:
                page.placeholders[theme.FOOTER.index].text = text


def _place_picture(box: PicturePlaceholder, figure: cells.Figure, aspect: float) -> None:
    """Centre the whole picture in its placeholder, which would otherwise crop it."""
    width = min(box.width, round(box.height * aspect))
    height = round(width / aspect)
    left = box.left + (box.width - width) // 2
    top = box.top + (box.height - height) // 2
    picture = box.insert_picture(io.BytesIO(figure.png))
    picture.crop_left = 0
    picture.crop_right = 0
    picture.crop_top = 0
    picture.crop_bottom = 0
    picture.left = left
    picture.top = top
    picture.width = width
    picture.height = height
    picture.element.nvPicPr.cNvPr.set("descr", figure.alt)


def _place_table(box: TablePlaceholder, rows: list[list[list[Run]]], align: PP_ALIGN) -> None:
    if len({len(row) for row in rows}) > 1:
        raise SlideError("The lines of the table have different numbers of columns.")
    lengths = [
        3 + max(sum(len(piece.text) for piece in entry) for entry in column)
        for column in zip(*rows, strict=True)
    ]
    height = min(Inches(0.7), box.height // len(rows))
    # The largest type at which every entry keeps to one line, for letters half as wide as tall.
    size = Pt(int(min(22, height / Pt(1.7), box.width / sum(lengths) / Pt(0.53))))
    width = min(box.width, round(0.75 * size * sum(lengths)))
    spare_width = box.width - width
    spare_height = box.height - height * len(rows)
    frame = box.insert_table(len(rows), len(lengths))
    frame.left += spare_width // 2
    frame.top += spare_height // 2
    for column, length in zip(frame.table.columns, lengths, strict=True):
        column.width = width * length // sum(lengths)
    for number, (line, row) in enumerate(zip(frame.table.rows, rows, strict=True)):
        is_header = number == 0
        line.height = height
        for position, (cell, entry) in enumerate(zip(line.cells, row, strict=True)):
            # An empty cell would keep the default type size, and might stretch its line.
            pieces = [run for run in entry if run.text] or [Run(" ")]
            if is_header:
                pieces = [replace(piece, bold=True) for piece in pieces]
            _write_runs(cell.text_frame, [pieces], size)
            cell.text_frame.paragraphs[0].alignment = align if position else PP_ALIGN.LEFT
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            # The default style's blue would suggest a matching split.
            cell.fill.solid()
            stripe = (
                MSO_THEME_COLOR.BACKGROUND_1 if number % 2 else MSO_THEME_COLOR.BACKGROUND_2
            )
            cell.fill.fore_color.theme_color = MSO_THEME_COLOR.TEXT_2 if is_header else stripe


def _place_code(frame: TextFrame, source: list[str], printed: list[str]) -> None:
    lines = [[Run(line)] for line in source]
    if printed:
        lines += [[], *([Run(line, bold=True)] for line in printed)]
    _write_runs(frame, lines)


def _add_sections(deck: Presentation, sections: list[tuple[str, list[int]]]) -> None:
    """Make each chapter a section, which PowerPoint can fold, move or delete as one."""
    extensions = deck.element.find(qn("p:extLst"))
    if extensions is None:
        extensions = etree.SubElement(deck.element, qn("p:extLst"))
    extension = etree.Element(qn("p:ext"), uri="{521415D9-36F7-43E2-AB2F-B90AF26B5E84}")
    extensions.insert(0, extension)
    listing = etree.SubElement(
        extension, f"{SECTIONS}sectionLst", nsmap={"p14": SECTIONS[1:-1]}
    )
    for name, slide_ids in sections:
        guid = f"{{{uuid.UUID(int=slide_ids[0], version=4)}}}".upper()
        section = etree.SubElement(listing, f"{SECTIONS}section", name=name, id=guid)
        members = etree.SubElement(section, f"{SECTIONS}sldIdLst")
        for slide_id in slide_ids:
            etree.SubElement(members, f"{SECTIONS}sldId", id=str(slide_id))
