"""Draw a quiz: the order of its choices, and some variants of each numeric question.

The orders come from hashes, so a seed gives the same quiz on every Python, and an edit to one
question leaves the others as they were.
"""

from collections import Counter
from dataclasses import replace

from tools.course.digests import digest
from tools.course.quiz.questions import MultipleChoice, Numeric, Question, Quiz, Variant

SITE_SEED = "site"
SITE_VARIANTS = 5


def for_site(quiz: Quiz) -> Quiz:
    return _draw(quiz, SITE_SEED, SITE_VARIANTS)


def for_platforms(quiz: Quiz, seed: int, variants: int) -> Quiz:
    """A question has fewer variants than were asked for only if it has no more."""
    return _draw(quiz, str(seed), variants)


def for_paper(quiz: Quiz, seed: int, version: int) -> Quiz:
    """Version 0, 1, … has its own order of choices, and the next variant of each question."""

    def drawn(question: Question) -> Question:
        if isinstance(question, MultipleChoice):
            return _shuffled(question, f"{seed} {version}")
        ordered = _ordered(question, str(seed))
        return replace(question, variants=(ordered[version % len(ordered)],))

    return replace(quiz, questions=tuple(map(drawn, quiz.questions)))


def _draw(quiz: Quiz, seed: str, variants: int) -> Quiz:
    def drawn(question: Question) -> Question:
        if isinstance(question, MultipleChoice):
            return _shuffled(question, seed)
        return replace(question, variants=tuple(_ordered(question, seed)[:variants]))

    return replace(quiz, questions=tuple(map(drawn, quiz.questions)))


def _shuffled(question: MultipleChoice, seed: str) -> MultipleChoice:
    order = sorted(
        enumerate(question.choices), key=lambda c: digest(seed, question.name, str(c[0]))
    )
    return replace(question, choices=tuple(choice for _, choice in order))


def _ordered(question: Numeric, seed: str) -> list[Variant]:
    """In random order, except that a repeated answer waits, as do those that the site shows."""
    public = [] if seed == SITE_SEED else _ordered(question, SITE_SEED)[:SITE_VARIANTS]
    uses = Counter(variant.answer for variant in public)

    def place_in_queue(variant: Variant) -> tuple[bool, int]:
        uses[variant.answer] += 1
        return variant in public, uses[variant.answer]

    shuffled = sorted(
        question.variants, key=lambda v: digest(seed, question.name, str(v.given))
    )
    return sorted(shuffled, key=place_in_queue)
