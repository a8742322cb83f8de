"""The four files, read back and compared with the questions that went in."""

import re
import subprocess
import sys
from decimal import Decimal

import lxml.html
import pytest

from tests.tools.course.quiz import importers
from tools.course.quiz import COURSE, canvas, moodle, pages
from tools.course.quiz.questions import MultipleChoice
from tools.course.quiz.variants import for_platforms, for_site
from tools.notebooks import ROOT
from tools.quiz import main

AWKWARD = r"<b>a</b> & ]]> \$5 ![x](x.png) $1<x$"


def said(html):
    """Imported HTML, turned back into the Markdown that it should have come from."""
    text = lxml.html.fragment_fromstring(html, "div").text_content()
    text = re.sub(r"\\[()]", "$", text).replace("’", "'")
    text = re.sub("[“”]", '"', text)
    return " ".join(text.split())


def plain(markdown):
    return " ".join(markdown.replace("`", "").split())


@pytest.fixture(scope="module")
def drawn(quizzes):
    return [for_platforms(quiz, 1, 3) for quiz in quizzes]


def check_choices(imported, question):
    assert said(imported.text) == plain(question.text)
    assert [(said(a.value), a.right, said(a.feedback)) for a in imported.answers] == [
        (plain(c.text), c.right, plain(c.feedback)) for c in question.choices
    ]


def check_number(imported, question, variant):
    assert said(imported.text).startswith(f"{plain(variant.text)} {question.instruction}")
    assert said(imported.general) == plain(variant.working)
    for sign in (-1, 1):
        edge = variant.answer + sign * question.tolerance
        assert imported.match(edge).right
        assert imported.match(edge + sign * Decimal("1e-6")) is None


def test_moodle_gets_every_question_in_the_right_category(drawn):
    bank = importers.moodle(moodle.export(drawn))
    for quiz in drawn:
        chapter = (COURSE, f"{quiz.chapter:02} {quiz.title}")
        fixed = bank.pop(chapter)
        for label, question in quiz.numbered():
            if isinstance(question, MultipleChoice):
                imported = fixed.pop(0)
                assert (imported.kind, imported.name) == ("multichoice", label)
                check_choices(imported, question)
                continue
            for imported, variant in zip(
                bank.pop((*chapter, label)), question.variants, strict=True
            ):
                assert imported.kind == "numerical"
                check_number(imported, question, variant)
                for slip in variant.slips:
                    answer = imported.match(slip.answer)
                    assert (answer.right, said(answer.feedback)) == (
                        False,
                        plain(slip.feedback),
                    )
        assert fixed == []
    assert bank == {}


def test_canvas_gets_a_quiz_for_each_chapter_and_marks_no_slip_right(drawn):
    imports = importers.canvas(canvas.export(drawn))
    for quiz, (settings, groups) in zip(drawn, imports, strict=True):
        assert settings["title"] == quiz.heading
        assert (settings["points_possible"], settings["available"]) == ("5", "false")
        for question, group in zip(quiz.questions, groups, strict=True):
            if isinstance(question, MultipleChoice):
                (imported,) = group
                assert imported.kind == "multiple_choice_question"
                check_choices(imported, question)
                continue
            for imported, variant in zip(group, question.variants, strict=True):
                assert imported.kind == "numerical_question"
                check_number(imported, question, variant)
                for slip in variant.slips:
                    assert imported.match(slip.answer) is None
                    note = f"{slip.answer}: ".replace("-", "−") + plain(slip.feedback)
                    assert note in said(imported.if_wrong)


def test_a_lecturers_text_stays_text(load, example):
    text = example.replace("Training rows", "Train/test <i>").replace("What cross", "<i>What")
    for old in ("What does", "The risk", "The data", "With", "A fold", "That is"):
        text = text.replace(f"'''{old}", f"'''{AWKWARD} {old}")
    quiz = for_site(load(text))

    bank = importers.moodle(moodle.export([quiz]))
    assert list(bank)[-1][2:] == ("1.2 Train/test <i>",)
    ((_, groups),) = importers.canvas(canvas.export([quiz]))
    for group in [*bank.values(), *groups]:
        assert said(group[0].text).startswith("<b>a</b> & ]]> $5 !x $1<x$")
        assert r"\(1&lt;x\)" in group[0].text

    papers = pages.sheets({"A": [quiz]}, 1), pages.key({"A": [quiz]}, 1)
    for html in [*papers, *(pages.self_test(question, "q") for question in quiz.questions)]:
        page = lxml.html.fromstring(html)
        assert page.xpath("//b | //i | //img") == []
        assert "<b>a</b> & ]]> $5" in page.text_content()
        assert page.xpath("//math")


def test_displayed_mathematics_is_displayed(load, example):
    quiz = load(example.replace("'''What does", "'''So:\n\n$$\n\\sum_i x_i\n$$\n\nWhat does"))
    (imported,), _ = importers.moodle(moodle.export([quiz])).values()
    assert r"<p>\(\displaystyle \sum_i x_i\)</p>" in imported.text
    assert lxml.html.fromstring(pages.sheets({"A": [quiz]}, 1)).xpath(
        "//math[@display='block']"
    )


def test_the_key_answers_the_sheets_which_give_nothing_away(quizzes, tmp_path):
    main(["3", "5-6", "--versions", "3", "--out", str(tmp_path)])
    sheets, key = (
        lxml.html.parse(tmp_path / f"quiz-03-05to06-{name}.html") for name in ("sheets", "key")
    )
    for page in (sheets, key):
        assert page.xpath("//script | //link | //@src | //@href") == []
    chosen = [quizzes[chapter - 1] for chapter in (3, 5, 6)] * 3

    def as_printed(markdown):
        return said(pages.RENDER.block(markdown))

    papers = list(zip(sheets.iter("article"), key.iter("article"), chosen, strict=True))
    for sheet, answers, quiz in papers:
        head = sheet.find("header/p").text_content()
        assert answers.find("header/p").text_content() == head.replace("Questions", "Key")
        listed = [entry.text.strip() for entry in answers.findall("header//strong")]
        parts = zip(sheet.iter("section"), listed, quiz.questions, strict=True)
        for part, answer, question in parts:
            printed = said(lxml.html.tostring(part, encoding="unicode"))
            if isinstance(question, MultipleChoice):
                marked = part.findall("ol/li")["abcd".index(answer)]
                (right,) = (choice for choice in question.choices if choice.right)
                assert said(marked.text_content()) == as_printed(right.text)
                assert not any(as_printed(c.feedback) in printed for c in question.choices)
            else:
                (variant,) = (v for v in question.variants if as_printed(v.text) in printed)
                assert Decimal(answer.replace("−", "-")) == variant.answer
                assert printed.endswith(question.instruction)
    assert len({sheet.find("section[last()]").text_content() for sheet, *_ in papers}) == 9


def test_the_command_gives_the_same_files_for_the_same_seed(tmp_path):
    def files(folder):
        return {path.name: path.read_bytes() for path in (tmp_path / folder).iterdir()}

    arguments = ["space", "--variants", "4", "--out"]
    command = [sys.executable, "-m", "tools.quiz", *arguments, tmp_path / "first"]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    main([*arguments, str(tmp_path / "again")])
    main([*arguments, str(tmp_path / "other"), "--seed", "2"])
    first = files("first")
    assert first == files("again")
    assert [first[name] != other for name, other in files("other").items()] == [True] * 4
    assert list(map(len, importers.moodle(first["quiz-11-moodle.xml"]).values())) == [3, 4, 4]


def test_another_folder_can_be_exported_and_a_shortage_is_reported(
    load, example, tmp_path, capsys
):
    load(example)
    main(["--source", str(tmp_path / "quizzes"), "--out", str(tmp_path)])
    assert "1.2 Training rows has only 8 of the 10 variants" in capsys.readouterr().out
    ((_, groups),) = importers.canvas((tmp_path / "quiz-01-canvas.zip").read_bytes())
    assert list(map(len, groups)) == [1, 8]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["17"], "There is no chapter '17'"),
        (["--variants", "0"], "at least 1"),
        (["--versions", "27"], "from 1 to 26"),
        (["--source", "nowhere"], "There are no quizzes in nowhere"),
    ],
)
def test_a_bad_request_is_explained_and_writes_nothing(arguments, message, tmp_path, capsys):
    with pytest.raises(SystemExit) as stop:
        main([*arguments, "--out", str(tmp_path / "out")])
    assert message in f"{stop.value.code} {capsys.readouterr().err}"
    assert not (tmp_path / "out").exists()
