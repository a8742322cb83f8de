"""Quizzes as a QTI 1.2 package, laid out as Canvas lays out its own exports."""

import io
import zipfile
from collections.abc import Sequence

from lxml import etree
from lxml.builder import ElementMaker

from tools.course.digests import digest
from tools.course.quiz.arithmetic import typeset
from tools.course.quiz.markup import FOR_PLATFORMS as RENDER
from tools.course.quiz.questions import MultipleChoice, Numeric, Question, Quiz, Variant

Element = etree._Element


def _elements_of(namespace: str) -> ElementMaker:
    return ElementMaker(namespace=namespace, nsmap={None: namespace})


PACKAGE = _elements_of("http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1")
E = _elements_of("http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
SETTINGS = _elements_of("http://canvas.instructure.com/xsd/cccv1p0")
SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
RESPONSE = "response1"


def export(quizzes: Sequence[Quiz]) -> bytes:
    files = {}
    resources = []
    for quiz in quizzes:
        # Canvas knows an earlier import by its identifier, so other contents get another one.
        ident = f"quiz{digest(repr(quiz))}"
        questions = f"{ident}/{ident}.xml"
        settings = f"{ident}/assessment_meta.xml"
        files[questions] = _assessment(ident, quiz)
        files[settings] = _settings(ident, quiz)
        resources += [
            PACKAGE.resource(
                PACKAGE.file(href=questions),
                PACKAGE.dependency(identifierref=f"{ident}_meta"),
                identifier=ident,
                type="imsqti_xmlv1p2",
            ),
            PACKAGE.resource(
                PACKAGE.file(href=settings),
                identifier=f"{ident}_meta",
                type=SETTINGS_TYPE,
                href=settings,
            ),
        ]
    files["imsmanifest.xml"] = PACKAGE.manifest(
        PACKAGE.metadata(PACKAGE.schema("IMS Content"), PACKAGE.schemaversion("1.1.3")),
        PACKAGE.organizations(),
        PACKAGE.resources(*resources),
        identifier=f"package{digest(*files)}",
    )
    return _zipped(files)


def _zipped(files: dict[str, Element]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, tree in files.items():
            text = etree.tostring(
                tree, encoding="UTF-8", xml_declaration=True, pretty_print=True
            )
            # A bare ZipInfo has a fixed date, so the same quizzes give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _settings(ident: str, quiz: Quiz) -> Element:
    settings = {
        "title": quiz.heading,
        "quiz_type": "assignment",
        "points_possible": str(len(quiz.questions)),
        "shuffle_answers": "true",
        "show_correct_answers": "true",
        "allowed_attempts": "1",
        "scoring_policy": "keep_highest",
        "available": "false",
    }
    entries = [SETTINGS(name, value) for name, value in settings.items()]
    return SETTINGS.quiz(*entries, identifier=ident)


def _assessment(ident: str, quiz: Quiz) -> Element:
    entries = (
        _entry(f"{ident}_{position}", label, question)
        for position, (label, question) in enumerate(quiz.numbered(), 1)
    )
    section = E.section(*entries, ident="root_section")
    return E.questestinterop(E.assessment(section, ident=ident, title=quiz.heading))


def _entry(ident: str, label: str, question: Question) -> Element:
    if isinstance(question, MultipleChoice):
        return _multiple_choice(ident, label, question)
    pick_one = E.selection(
        E.selection_number("1"), E.selection_extension(E.points_per_item("1"))
    )
    items = (
        _numerical(f"{ident}_{position}", f"{label}, variant {position}", question, variant)
        for position, variant in enumerate(question.variants, 1)
    )
    return E.section(E.selection_ordering(pick_one), *items, ident=ident, title=label)


def _multiple_choice(ident: str, title: str, question: MultipleChoice) -> Element:
    choices = {str(1001 + position): choice for position, choice in enumerate(question.choices)}
    labels = (
        E.response_label(_material(RENDER.line(choice.text)), ident=key)
        for key, choice in choices.items()
    )
    (right,) = (key for key, choice in choices.items() if choice.right)
    # The last rule that names a choice decides its mark, so the score comes after the feedback.
    rules = [_show(f"{key}_fb", E.varequal(key, respident=RESPONSE)) for key in choices]
    return _item(
        ident,
        title,
        "multiple_choice_question",
        question.text,
        E.response_lid(E.render_choice(*labels), ident=RESPONSE, rcardinality="Single"),
        [*rules, _score(E.varequal(right, respident=RESPONSE))],
        {f"{key}_fb": choice.feedback for key, choice in choices.items()},
    )


def _numerical(ident: str, title: str, question: Numeric, variant: Variant) -> Element:
    low = variant.answer - question.tolerance
    high = variant.answer + question.tolerance
    near = E(
        "and",
        E.vargte(f"{low:f}", respident=RESPONSE),
        E.varlte(f"{high:f}", respident=RESPONSE),
    )
    right = E("or", E.varequal(f"{variant.answer:f}", respident=RESPONSE), near)
    rules = [_show("general_fb", E.other()), _score(right)]
    feedback = {"general_fb": variant.working}
    # Canvas gives full marks to every number that has a rule, whatever score the rule sets.
    # So the slips can have none, and are listed in the feedback for any wrong answer.
    if variant.slips:
        rules.append(_show("general_incorrect_fb", E.other()))
        feedback["general_incorrect_fb"] = "\n\n".join(
            f"**If you answered {typeset(slip.answer)}:** {slip.feedback.strip()}"
            for slip in variant.slips
        )
    box = E.render_fib(E.response_label(ident="answer1"), fibtype="Decimal")
    return _item(
        ident,
        title,
        "numerical_question",
        f"{variant.text}\n\n{question.instruction} Type the number alone.",
        E.response_str(box, ident=RESPONSE, rcardinality="Single"),
        rules,
        feedback,
    )


def _item(
    ident: str,
    title: str,
    kind: str,
    text: str,
    response: Element,
    rules: list[Element],
    feedback: dict[str, str],
) -> Element:
    fields = (
        E.qtimetadatafield(E.fieldlabel(label), E.fieldentry(entry))
        for label, entry in {"question_type": kind, "points_possible": "1"}.items()
    )
    score = E.decvar(maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    comments = (
        E.itemfeedback(E.flow_mat(_material(RENDER.block(comment))), ident=key)
        for key, comment in feedback.items()
    )
    return E.item(
        E.itemmetadata(E.qtimetadata(*fields)),
        E.presentation(_material(RENDER.block(text)), response),
        E.resprocessing(E.outcomes(score), *rules),
        *comments,
        ident=ident,
        title=title,
    )


def _material(html: str) -> Element:
    return E.material(E.mattext(str(html), texttype="text/html"))


def _show(feedback: str, condition: Element) -> Element:
    action = E.displayfeedback(feedbacktype="Response", linkrefid=feedback)
    return E.respcondition(E.conditionvar(condition), action, {"continue": "Yes"})


def _score(condition: Element) -> Element:
    action = E.setvar("100", action="Set", varname="SCORE")
    return E.respcondition(E.conditionvar(condition), action, {"continue": "No"})
