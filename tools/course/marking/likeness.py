"""Which answers to one question nearly agree, with each other or with the published one.

An answer is the set of its phrases: every run of a few tokens. What the question supplied
counts for nothing, and nor does code that is published, or that much of the class wrote.
"""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np
from scipy.sparse import csr_array

Phrase = tuple[str, ...]
MAX_PARTNERS = 3  # for each answer, or a hundred copies would make five thousand pairs
MAX_PASSAGE = 600  # characters
MAX_TOKENS = 2000  # that are searched for the passage


@dataclass(frozen=True, kw_only=True)
class Rule:
    phrase: int  # its length, in tokens
    least_phrases: int  # that two answers must share
    least_share: float  # of the shorter answer's phrases


PROSE = Rule(phrase=3, least_phrases=14, least_share=0.6)
CODE = Rule(phrase=6, least_phrases=50, least_share=0.8)
# A phrase of code is ordinary if more answers have it than both of these.
ORDINARY_COUNT = 5
ORDINARY_SHARE = 0.2
LEAST_LINES = 6  # Two students may well hit on the same shorter function.


@dataclass(frozen=True)
class Text:
    source: str
    tokens: list[str]  # in the form in which they are compared
    spans: list[tuple[int, int]]

    def phrases(self, length: int) -> set[Phrase]:
        starts = range(len(self.tokens) - length + 1)
        return {tuple(self.tokens[start : start + length]) for start in starts}

    def excerpt(self, first: int, last: int) -> str:
        excerpt = self.source[self.spans[first][0] : self.spans[last][1]]
        return excerpt if len(excerpt) <= MAX_PASSAGE else f"{excerpt[:MAX_PASSAGE]}…"


@dataclass(frozen=True, kw_only=True)
class Likeness:
    first: int  # a position among the answers
    second: int | None  # or None for the published solution
    share: float
    passages: tuple[str, str]  # where they agree, as each has it


def prose(source: str) -> Text:
    """Without case, punctuation or numbers, which a copier would change.

    A formula counts as one number, since all right derivations share theirs.
    """
    words = list(re.finditer(r"\$\$[^$]+\$\$|\$[^$]+\$|\d+(?:[.,]\d+)*|[^\W\d_]+", source))
    tokens = [word[0].casefold() if word[0].isalpha() else "0" for word in words]
    return Text(source, tokens, [word.span() for word in words])


def code(source: str) -> Text:
    """Without layout, comments or the names that its author chose."""
    chosen = _chosen_names(source)
    found = [each for each in re.finditer(r"#.*|\w+|\S", source) if each[0][0] != "#"]
    tokens = []
    for each in found:
        is_attribute = tokens[-1:] == ["."]
        tokens.append("name" if each[0] in chosen and not is_attribute else each[0])
    return Text(source, tokens, [each.span() for each in found])


def _chosen_names(source: str) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set()
    stored = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return (
        {node.id for node in stored}
        | {node.arg for node in nodes if isinstance(node, ast.arg)}
        | {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    )


def alike_in_prose(answers: Sequence[str], asked: str, published: str) -> list[Likeness]:
    texts = list(map(prose, answers))
    model = prose(published)
    given = prose(asked).phrases(PROSE.phrase)
    models = model.phrases(PROSE.phrase) - given
    own = [text.phrases(PROSE.phrase) - given for text in texts]
    found = []
    for at, phrases in enumerate(own):
        shared = len(phrases & models)
        share = shared / max(min(len(phrases), len(models)), 1)
        if shared >= PROSE.least_phrases and share >= PROSE.least_share:
            passages = _passages(texts[at], model, PROSE)
            found.append(Likeness(first=at, second=None, share=share, passages=passages))
            # Two who copied the solution need not have met.
            phrases -= models
    return found + list(_pairs(texts, own, PROSE))


def alike_in_code(answers: Sequence[str], asked: str, published: str) -> list[Likeness]:
    texts = list(map(code, answers))
    each = [text.phrases(CODE.phrase) for text in texts]
    counts = Counter(phrase for phrases in each for phrase in phrases)
    most = max(ORDINARY_COUNT, ORDINARY_SHARE * len(answers))
    ordinary = {phrase for phrase, count in counts.items() if count > most}
    ordinary |= code(asked).phrases(CODE.phrase) | code(published).phrases(CODE.phrase)
    own = [
        phrases - ordinary if _lines(answer) >= LEAST_LINES else set()
        for answer, phrases in zip(answers, each, strict=True)
    ]
    return list(_pairs(texts, own, CODE))


def _lines(source: str) -> int:
    return sum(bool(line.partition("#")[0].strip()) for line in source.splitlines())


def _pairs(texts: list[Text], own: list[set[Phrase]], rule: Rule) -> Iterator[Likeness]:
    if not any(own):
        return
    has = _incidence(own)
    sizes = np.array([max(len(phrases), 1) for phrases in own])
    listed = set()
    for at in range(len(own)):
        shared = has @ has[[at]].toarray().ravel()
        shared[at] = 0
        shares = shared / np.minimum(sizes, sizes[at])
        alike = np.flatnonzero((shared >= rule.least_phrases) & (shares >= rule.least_share))
        for other in sorted(map(int, alike), key=lambda o: -shares[o])[:MAX_PARTNERS]:
            first, second = sorted((at, other))
            if (first, second) not in listed:
                listed.add((first, second))
                passages = _passages(texts[first], texts[second], rule)
                yield Likeness(
                    first=first, second=second, share=float(shares[other]), passages=passages
                )


def _incidence(own: list[set[Phrase]]) -> csr_array:
    """A row for each answer, with a 1 in the column of each of its phrases."""
    column_of = {phrase: at for at, phrase in enumerate(set().union(*own))}
    rows = [row for row, phrases in enumerate(own) for _ in phrases]
    columns = [column_of[phrase] for phrases in own for phrase in phrases]
    ones = np.ones(len(rows), dtype=int)
    return csr_array((ones, (rows, columns)), shape=(len(own), len(column_of)))


def _passages(first: Text, second: Text, rule: Rule) -> tuple[str, str]:
    """In each, from the first phrase that they share to the last."""
    tokens = (first.tokens[:MAX_TOKENS], second.tokens[:MAX_TOKENS])
    blocks = SequenceMatcher(None, *tokens, autojunk=False).get_matching_blocks()
    runs = [block for block in blocks if block.size >= rule.phrase]
    if not runs:
        return first.excerpt(0, -1), second.excerpt(0, -1)
    start, end = runs[0], runs[-1]
    return (
        first.excerpt(start.a, end.a + end.size - 1),
        second.excerpt(start.b, end.b + end.size - 1),
    )
