"""The forms in which ids and names are compared."""

import re
import unicodedata

from anyascii import anyascii

# Other scripts are not transliterated, since two names in them may sound the same.
ACCENTED_LATIN = re.compile("[\u00c0-\u024f\u0300-\u036f\u1e00-\u1eff]+")
SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
# Begins the key of a name whose accented letters were left out.
WITHOUT_ACCENTED = "_"
# What a spreadsheet makes of a long id.
ROUNDED = re.compile(r"(?i)\d([.,]\d+)?E\+\d+")


def lower(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def bare(cell: str) -> str:
    """An id without the guards that keep it as text, or the .0 of a column of floats."""
    return re.sub(r"""^[#']|^="(.*)"$|^(\d+)\.0+$""", r"\1\2", cell.strip())


def id_key(text: str) -> str:
    return re.sub(r"^0+(?=\d+$)", "", lower(bare(text)))


def words(text: str) -> list[str]:
    """Without case, accents or punctuation. The vowel signs of other scripts stay."""
    plain = ACCENTED_LATIN.sub(lambda letters: anyascii(letters[0]), lower(text))
    return "".join(map(_space_if_punctuation, plain)).split()


def _space_if_punctuation(character: str) -> str:
    is_letter_mark_or_number = unicodedata.category(character)[0] in "LMN"
    return character if is_letter_mark_or_number else " "


def squeezed(text: str) -> str:
    return "".join(words(text))


def keys_of_name(name: str) -> set[str]:
    """What to file a name under. A sender's name is looked up by `keys_of_text`."""
    keys = set()
    for spelling in (words(name), words(lower(name).translate(SPELT_OUT))):
        keys |= {" ".join(sorted(spelling)), *_run_together(spelling)}
    # Canvas has at times left accented letters out of the one word that it makes of a name.
    dropped = words(unicodedata.normalize("NFC", name).encode("ascii", "ignore").decode())
    if len("".join(dropped)) > len(squeezed(name)) / 2:
        keys |= {WITHOUT_ACCENTED + key for key in _run_together(dropped)}
    return keys - {""}


def keys_of_text(text: str) -> set[str]:
    parts = words(text)
    keys = {" ".join(sorted(parts)), "".join(parts)}
    if len(parts) == 1:
        keys.add(WITHOUT_ACCENTED + parts[0])
    return keys


def _run_together(parts: list[str]) -> set[str]:
    """With the family name first or last, wherever it begins."""
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}
