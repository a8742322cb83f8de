"""The book's own questions: that there are enough, and that they cannot be guessed."""

import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from tools.course.quiz.arithmetic import typeset
from tools.course.quiz.questions import MultipleChoice, Numeric
from tools.course.quiz.variants import SITE_VARIANTS, for_paper, for_site
from tools.notebooks import CHAPTERS, read

# With four choices, a blind guess scores a quarter. No trick may score more than a third.
LIMIT = 1 / 3
CUES = {
    "hedges": "about|probably|likely|roughly|usually|mostly|most|nearly|somewhat|may|should",
    "provisos": "if|unless|until|provided|so long as|once",
    "absolutes": "all|any|every|always|never|must|only|none|neither|perfectly",
    "doubts": "little|nothing|cannot",
    "denials": "no|not",
    "symbols": r"\d+|m\(D\)",
}


def of_kind(quizzes, kind):
    return [q for quiz in quizzes for q in quiz.questions if isinstance(q, kind)]


def words(text):
    return set(re.findall(r"[a-z]{4,}", text.lower()))


def score(questions, appeal):
    """The expected share right, for a student who guesses among the most appealing choices."""
    shares = []
    for question in questions:
        appeals = np.array([appeal(question, choice) for choice in question.choices])
        right = np.array([choice.right for choice in question.choices])
        shares.append(right[appeals == appeals.max()].mean())
    return np.mean(shares)


def test_every_chapter_has_five_questions_of_which_two_are_numeric(quizzes):
    assert [quiz.name for quiz in quizzes] == [path.stem for path in CHAPTERS]
    for quiz, path in zip(quizzes, CHAPTERS, strict=True):
        assert read(path).cells[0].source.startswith(f"# {quiz.title}\n")
        assert (len(quiz.questions), len(of_kind([quiz], Numeric))) == (5, 2)


def test_every_choice_has_feedback_of_its_own(quizzes):
    questions = of_kind(quizzes, MultipleChoice)
    feedback = {choice.feedback for question in questions for choice in question.choices}
    assert len(feedback) == 4 * len(questions)


def test_each_numeric_question_has_variants_to_spare_with_working_and_slips(quizzes):
    for question in of_kind(quizzes, Numeric):
        texts = {variant.text for variant in question.variants}
        assert len(texts) == len(question.variants) >= SITE_VARIANTS + 10, question.name
        assert len({variant.answer for variant in question.variants}) >= 10, question.name
        for variant in question.variants:
            assert typeset(variant.answer) in variant.working
            assert len(variant.slips) >= 2
            gaps = [abs(slip.answer - variant.answer) for slip in variant.slips]
            assert min(gaps) > 2 * question.tolerance


@pytest.mark.parametrize("rank", range(4))
def test_length_gives_nothing_away(quizzes, rank):
    def has_rank(question, choice):
        lengths = sorted(len(other.text.strip()) for other in question.choices)
        return len(choice.text.strip()) == lengths[rank]

    assert score(of_kind(quizzes, MultipleChoice), has_rank) <= LIMIT


@pytest.mark.parametrize("sign", [1, -1], ids=["seek", "avoid"])
@pytest.mark.parametrize("cue", CUES)
def test_wording_gives_nothing_away(quizzes, cue, sign):
    def appeal(_, choice):
        return sign * bool(re.search(rf"\b({CUES[cue]})\b", choice.text, re.IGNORECASE))

    assert score(of_kind(quizzes, MultipleChoice), appeal) <= LIMIT


@pytest.mark.parametrize("sign", [1, -1], ids=["seek", "avoid"])
def test_echoing_the_question_gives_nothing_away(quizzes, sign):
    def appeal(question, choice):
        return sign * len(words(question.text) & words(choice.text))

    assert score(of_kind(quizzes, MultipleChoice), appeal) <= LIMIT


@pytest.mark.parametrize("sign", [1, -1], ids=["seek", "avoid"])
def test_being_the_odd_one_out_gives_nothing_away(quizzes, sign):
    def appeal(question, choice):
        openings = [other.text.split()[:2] for other in question.choices]
        return sign * (openings.count(choice.text.split()[:2]) == 1)

    assert score(of_kind(quizzes, MultipleChoice), appeal) <= LIMIT


def positions(quizzes):
    questions = of_kind(quizzes, MultipleChoice)
    return Counter([choice.right for choice in q.choices].index(True) for q in questions)


def test_position_gives_nothing_away(quizzes):
    on_site = positions(map(for_site, quizzes))
    assert max(on_site.values()) / on_site.total() <= LIMIT
    on_paper = positions(
        for_paper(quiz, 1, version) for quiz in quizzes for version in range(8)
    )
    assert stats.chisquare([on_paper[place] for place in range(4)]).pvalue > 0.001
