"""An empty 16:9 deck, whose look lies in a theme and layouts that PowerPoint can change."""

from dataclasses import dataclass, replace

import pptx
from lxml import etree
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.presentation import Presentation
from pptx.slide import SlideLayout, SlideMaster
from pptx.util import Inches

from foldwise import plots

FONT = "Arial"
# Arial's gamma is too like its y for formulas.
FACES = {"code": "Courier New", "maths": "Times New Roman"}
# The figures' own colours come first among the accents, for annotating them.
COLOURS = {
    "dk1": plots.TRUTH.color,
    "lt1": "#FFFFFF",
    "dk2": "#1F3347",
    "lt2": "#EEF1F4",
    "accent1": plots.MATCHING.color,
    "accent2": plots.RANDOM.color,
    "accent3": plots.DATA.color,
    "accent4": plots.PARTITION.color,
    "accent5": plots.MUTED,
    "accent6": plots.TRAINING,
}
BULLET = '<a:buFont typeface="Arial"/><a:buChar char="•"/>'
LETTER = '<a:buFont typeface="+mj-lt"/><a:buAutoNum type="alphaUcPeriod"/>'
SLIDE_NUMBER = (
    '<a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum"><a:t>#</a:t></a:fld>'
)


@dataclass(frozen=True)
class Box:
    """A placeholder. Lengths are in inches, and the type size is in points."""

    kind: str
    index: int
    top: float
    height: float
    size: int
    left: float = 0.65
    width: float = 12.03
    anchor: str = "t"
    align: str = "l"
    colour: str = "tx1"
    font: str = "+mn-lt"
    spacing: int = 12
    shaded: bool = False
    marker: str = BULLET  # of second-level paragraphs; the first level has none


TITLE = Box(
    "title",
    index=0,
    top=0.35,
    height=1.1,
    size=28,
    anchor="ctr",
    colour="tx2",
    font="+mj-lt",
    spacing=0,
)
TEXT = Box("body", index=1, top=1.7, height=5.1, size=26, spacing=18)
BELOW = replace(TEXT, top=5.65, height=1.25, size=22, spacing=6)
EXHIBIT = Box("body", index=13, top=1.55, height=3.95, size=20)
FOOTER = Box(
    "ftr",
    index=11,
    top=7.0,
    height=0.3,
    size=12,
    width=10.5,
    anchor="ctr",
    colour="accent5",
    spacing=0,
)
NUMBER = replace(FOOTER, kind="sldNum", index=12, left=11.48, width=1.2, align="r")
PANEL = replace(EXHIBIT, anchor="ctr", shaded=True)
BANNER = replace(TITLE, top=1.5, height=2.1, size=42, anchor="b", colour="bg1")
STRAPLINE = replace(TEXT, top=3.85, height=2.8, colour="bg2", spacing=12)
LAYOUTS = {
    "Title Slide": [replace(BANNER, kind="ctrTitle"), replace(STRAPLINE, kind="subTitle")],
    "Section Header": [BANNER, STRAPLINE],
    "Title and Content": [TITLE, TEXT],
    "Question": [
        replace(TITLE, top=0.7, height=1.5, size=36),
        replace(TEXT, top=2.4, height=4.4, spacing=16, marker=LETTER),
    ],
    "Figure": [
        TITLE,
        replace(EXHIBIT, kind="pic", width=8.7, height=5.3),
        replace(TEXT, left=9.55, width=3.3, top=1.55, height=5.3, size=20, anchor="ctr"),
    ],
    "Wide Figure": [TITLE, replace(EXHIBIT, kind="pic"), BELOW],
    "Table": [TITLE, replace(EXHIBIT, kind="tbl"), BELOW],
    "Formula": [
        TITLE,
        replace(PANEL, height=2.2, size=32, align="ctr"),
        replace(TEXT, top=4.05, height=2.8, size=24, spacing=10),
    ],
    "Code": [TITLE, replace(PANEL, size=17, font=FACES["code"], spacing=0), BELOW],
    "Quotation": [TITLE, PANEL, BELOW],
}
# The two kinds of layout that PowerPoint matches by type when a theme is changed.
TYPES = {"Title Slide": "title", "Section Header": "secHead"}
BACKGROUNDS = {
    "Title Slide": MSO_THEME_COLOR.TEXT_2,
    "Section Header": MSO_THEME_COLOR.TEXT_2,
    "Question": MSO_THEME_COLOR.BACKGROUND_2,
}


def blank_deck() -> Presentation:
    deck = pptx.Presentation()
    deck.slide_width = Inches(40 / 3)
    deck.slide_height = Inches(7.5)
    del deck.element.sldSz.attrib["type"]  # It says 4:3.
    package = deck.part.package
    for key, relationship in list(package._rels.items()):
        if relationship.reltype == RELATIONSHIP_TYPE.THUMBNAIL:
            package.drop_rel(key)
    _set_theme(deck.slide_master)
    _set_placeholders(deck.slide_master, [TITLE, TEXT, FOOTER, NUMBER])
    for spare in list(deck.slide_layouts)[len(LAYOUTS) :]:
        deck.slide_layouts.remove(spare)
    for layout, (name, boxes) in zip(deck.slide_layouts, LAYOUTS.items(), strict=True):
        layout.name = name
        layout.element.set("type", TYPES.get(name, "cust"))
        _set_placeholders(layout, boxes if name in TYPES else [*boxes, FOOTER, NUMBER])
        if name in BACKGROUNDS:
            layout.background.fill.solid()
            layout.background.fill.fore_color.theme_color = BACKGROUNDS[name]
    return deck


def _set_theme(master: SlideMaster) -> None:
    part = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    theme = etree.fromstring(part.blob)
    for name, colour in COLOURS.items():
        slot = next(theme.iter(qn(f"a:{name}")))
        slot[:] = [etree.Element(qn("a:srgbClr"), val=colour.removeprefix("#"))]
    for font in theme.iter(qn("a:latin")):
        font.set("typeface", FONT)
    part.blob = etree.tostring(theme, xml_declaration=True, encoding="UTF-8", standalone=True)


def _set_placeholders(page: SlideMaster | SlideLayout, boxes: list[Box]) -> None:
    """Replace the placeholders of a layout, or of the master."""
    tree = page.shapes.element
    for shape in list(page.shapes):
        tree.remove(shape.element)
    for number, box in enumerate(boxes, start=2):
        tree.insert_element_before(parse_xml(_placeholder(box, number)), "p:extLst")


def _placeholder(box: Box, number: int) -> str:
    def level(depth: int, indent: float, marker: str) -> str:
        return f"""
        <a:lvl{depth}pPr marL="{Inches(indent)}" indent="{-Inches(indent)}" algn="{box.align}">
          <a:spcBef><a:spcPts val="0"/></a:spcBef>
          <a:spcAft><a:spcPts val="{100 * box.spacing}"/></a:spcAft>{marker}
          <a:defRPr sz="{100 * box.size}" b="{int(box.index == TITLE.index)}">
            <a:solidFill><a:schemeClr val="{box.colour}"/></a:solidFill>
            <a:latin typeface="{box.font}"/>
          </a:defRPr>
        </a:lvl{depth}pPr>"""

    fill = '<a:solidFill><a:schemeClr val="bg2"/></a:solidFill>' if box.shaded else ""
    inset = Inches(0.25 if box.shaded else 0)
    indent = 0.55 if box.marker == LETTER else 0.35
    prompt = SLIDE_NUMBER if box is NUMBER else "<a:r><a:t>Click to edit</a:t></a:r>"
    return f"""
    <p:sp {nsdecls("p", "a")}>
      <p:nvSpPr>
        <p:cNvPr id="{number}" name="Placeholder {number}"/>
        <p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
        <p:nvPr><p:ph type="{box.kind}" idx="{box.index}"/></p:nvPr>
      </p:nvSpPr>
      <p:spPr>
        <a:xfrm>
          <a:off x="{Inches(box.left)}" y="{Inches(box.top)}"/>
          <a:ext cx="{Inches(box.width)}" cy="{Inches(box.height)}"/>
        </a:xfrm>
        <a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{fill}
      </p:spPr>
      <p:txBody>
        <a:bodyPr lIns="{inset}" rIns="{inset}" anchor="{box.anchor}"><a:noAutofit/></a:bodyPr>
        <a:lstStyle>
          {level(1, 0, "<a:buNone/>")}{level(2, indent, box.marker)}
        </a:lstStyle>
        <a:p>{prompt}</a:p>
      </p:txBody>
    </p:sp>"""
