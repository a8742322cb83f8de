"""A Sphinx extension that makes a self-test of each file in quizzes/, and links its chapter."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.parsers import Parser

from tools.book.site_links import cross_reference
from tools.course.quiz import QuizError, pages, source
from tools.course.quiz.variants import for_site

FOLDER = source.SOURCE.name
LINK = (
    '<p class="self-test-link">To see what has stuck, take '
    '<a href="{}">this chapter’s self-test</a>. It needs no Python.</p>'
)


class BrokenQuiz(SphinxError):
    category = "Quiz error"


class SelfTest(Parser):
    supported = ("quiz",)

    def parse(self, _: str, document: nodes.document) -> None:
        page = self.env.docname
        try:
            quiz = for_site(source.load(Path(self.env.doc2path(page))))
        except QuizError as error:
            raise BrokenQuiz(error) from None
        top = new_section(document, "self-test", f"Self-test {quiz.chapter}: {quiz.title}")
        document += top
        if (chapter := f"book/{quiz.name}") in self.env.found_docs:
            words = nodes.inline("", f"Chapter {quiz.chapter}")
            link = cross_reference(page, "std:doc", f"/{chapter}", words)
            rest = ". A calculator is all that you need, and nothing is recorded."
            top += nodes.paragraph("", "These questions follow ", link, nodes.Text(rest))
        for position, question in enumerate(quiz.questions, 1):
            ident = f"question-{position}"
            part = new_section(document, ident, f"{position}. {question.name}")
            part += nodes.raw("", pages.self_test(question, ident), format="html")
            top += part
        # A search would quote the answers, and offer wrong choices as if they were the book's.
        self.env.metadata[page]["nosearch"] = ""
        folder = Path(pages.__file__).parent
        for file in [*folder.glob("*.py"), *folder.glob("templates/*")]:
            self.env.note_dependency(str(file))


def new_section(document: nodes.document, ident: str, title: str) -> nodes.section:
    section = nodes.section("", nodes.title("", title), ids=[ident])
    document.set_id(section)
    return section


def link_from_chapter(
    app: Sphinx, page: str, template: str, context: Any, doctree: Any
) -> None:
    """This adds to the finished page, so the link stays out of the notebooks made from it."""
    test = f"{FOLDER}/{page.removeprefix('book/')}"
    if page.startswith("book/") and test in app.env.found_docs:
        context["body"] += LINK.format(context["pathto"](test))


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_source_suffix(".toml", "quiz")
    app.add_source_parser(SelfTest)
    app.connect("html-page-context", link_from_chapter)
    return {"parallel_read_safe": True}
