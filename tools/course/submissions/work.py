"""The words in a path that name the work, or a copy of it, and not its author."""

import re
from pathlib import PurePosixPath

EXTENSIONS = re.compile(r"(?i)(\.(ipynb|json|txt|zip|pdf|html?|py|docx?|rar|7z))+$")

# What Colab, Jupyter, browsers and file managers add to a copy's name, in the commoner
# languages. A download may turn any space into an underscore.
COPY_OF = (
    r"copy of|c[oóò]pia d[eio]|copie de|kopie v[oa]n|kopi[ae]? a[vf]|kopia notatnika"
    r"|bản sao của|salinan(?: dari)?|копия(?: блокнота)?"
).replace(" ", "[ _-]")
COPY = re.compile(
    rf"""(?ix) (?<![^\W_]) (?:{COPY_OF}) [ _-]+
    | \s* \( (?P<in_brackets>\d+) \) (?=$|[ _(-])
    | [ _-]+ (?! (?:{COPY_OF}) [ _-] ) (?: copy \s? (?P<copy>\d*) | v (?P<version>\d+)
        | c[oó]pi[ae] | kopi[ae]? | копия | final | resubmission | checkpoint ) (?=$|[ _.(])
    | [ _]? (?: のコピー | 的副本 | 의[ _]사본 ) | [“”«»]"""
)
WORK = (
    r"(?:week|chapter|ch|exercises?|assignment|homework|hw)(?:[ _-]?\d{1,2}(?!\d))+"
    r"|exercises?|assignment|homework|submissions?|capstone|untitled\d*|notebook[\da-f]{10}"
    r"|late(?:[ _-]work)?|on[ _-]?time|resubmissions|extensions"
)
# These could be part of a name, but a file with no more than these names nobody.
VAGUE = (
    r"(?:my[ _-]?)?(?:notebook(?:[ _-]source)?|solutions?|solved|answers?|work|lab|hw|week"
    r"|chapter|part|sheet|task|ex|download|main)"
)
WHOLE_WORDS = r"(?i)(?<![^\W_])(?:{})(?![^\W_])"
ANY_PUNCTUATION = r"[\W_]*"
LETTER_OR_LONG_NUMBER = re.compile(r"[^\W\d_]|\d{3}")


def is_notebook(path: PurePosixPath) -> bool:
    return "ipynb" in path.name.lower()


def original_name(part: str) -> str:
    """Of a file or folder: without its extensions, or the marks of a copy."""
    return COPY.sub("", EXTENSIONS.sub("", part))


def copy_number(path: PurePosixPath) -> int:
    """0 for an original, and larger for each later copy."""
    total = 0
    for part in path.parts:
        for mark in COPY.finditer(EXTENSIONS.sub("", part)):
            total += int(mark["in_brackets"] or mark["copy"] or mark["version"] or 1)
    return total


class Work:
    """The names that a notebook has before a student adds their own, however punctuated."""

    def __init__(self, chapters: list[str]) -> None:
        words = [re.findall(r"[^\W_]+", chapter) for chapter in chapters]
        numbered = [ANY_PUNCTUATION.join(each) for each in words]
        titles = [ANY_PUNCTUATION.join(each[1:]) for each in words if each[1:]]
        certain = "|".join([*numbered, WORK])
        possible = "|".join([*titles, VAGUE])
        self._certain = re.compile(WHOLE_WORDS.format(certain))
        self._possible = re.compile(WHOLE_WORDS.format(rf"(?:{possible})\d?\d?"))

    def is_all_of(self, text: str) -> bool:
        """Does `text` name the work, and hold nothing else but, at most, a small number?"""
        rest = self._possible.sub(" ", self._certain.sub(" ", text))
        return rest != text and not LETTER_OR_LONG_NUMBER.search(rest)

    def name_in(self, parts: tuple[str, ...]) -> str:
        """The outermost folder or file name that is more than a name for the work."""
        for depth, part in enumerate(parts, start=1):
            name = original_name(part)
            if depth == len(parts) and self.is_all_of(name):
                continue
            pieces = self._certain.split(name)
            if len(pieces) > 1:
                name = " ".join(piece.strip(" _-.") for piece in pieces)
            if name.strip():
                return " ".join(name.split())
        return ""
