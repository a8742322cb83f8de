"""Which columns hold names and ids: by their headings, or else by what is in them."""

import re
from collections.abc import Iterable

from tools.course.classlist.folding import ROUNDED, bare, squeezed
from tools.course.spreadsheet.table import TableRow

# These are matched without case, accents, spaces or punctuation.
FULL_NAME = (
    "(full|student|display|sortable)?names?|students?|vollstandigername|nomcomplet"
    "|nombrecompleto"
)
FIRST_NAME = "(first|given|fore)names?|first|vorname|prenom|nombre|voornaam"
LAST_NAME = "(last|family|sur)name|last|nachname|nom(defamille)?|apellidos?|achternaam"
NUMBER = (
    "(student|candidate|registration|matric(ulation)?|matrikel|exam|id)"
    "(ids?|number|num|no|nr|nummer)|sis(user)?id|orgdefinedid"
)
USERNAME = (
    "user(name|id)?s?|(sis)?login(id|name)?|netid|benutzername|anmeldename|gebruikersnaam"
    "|nomdutilisateur|nombredeusuario"
)
EMAIL = "(student)?e?mail(s|address|adresse)?"
OTHER_ID = "[su]?ids?|identifier|integrationid"
MARK_LIKE = re.compile(r"(\d\d?|100)([.,]\d+)?|-")
# The best to show comes first.
IDS = [NUMBER, USERNAME, OTHER_ID, EMAIL]


def headed(header: TableRow, pattern: str) -> list[int]:
    return [at for at, text in enumerate(header.cells) if re.fullmatch(pattern, squeezed(text))]


def first_headed(header: TableRow, pattern: str) -> int | None:
    return next(iter(headed(header, pattern)), None)


def name_columns(header: TableRow) -> list[int]:
    """The parts of a name, in the order in which it is said."""
    first = headed(header, FIRST_NAME)[:1]
    last = headed(header, LAST_NAME)[:1]
    full = headed(header, FULL_NAME)[:1]
    if first and last:
        return first + last
    # Beside one part of a name, a bare "Name" is the other part.
    if full and squeezed(header[full[0]]) != "name":
        return full
    return first + full + last


def id_columns(header: TableRow) -> list[int]:
    return [at for pattern in IDS for at in headed(header, pattern)]


def heading_matches(header: TableRow, form: re.Pattern[str]) -> dict[int, re.Match[str]]:
    """By column, for the headings that have this form."""
    matches = {at: form.fullmatch(text) for at, text in enumerate(header.texts)}
    return {at: match for at, match in matches.items() if match}


def rows_below(header: TableRow, rows: list[TableRow]) -> list[TableRow]:
    """Without the header again, as where two lists were pasted together."""
    return [row for row in rows if row.number > header.number and row.texts != header.texts]


def values(rows: Iterable[TableRow], column: int | None) -> list[str]:
    return [row[column] for row in rows if row[column]]


def id_like(rows: list[TableRow], columns: Iterable[int]) -> list[int]:
    """The columns that give each student a different word, which is not a mark."""
    distinct = list({tuple(row.texts): row for row in rows}.values())
    return [at for at in columns if _are_ids(values(distinct, at), len(distinct))]


def _are_ids(cells: list[str], students: int) -> bool:
    texts = [bare(cell) for cell in cells]
    if len(texts) <= students / 2 or all(map(MARK_LIKE.fullmatch, texts)):
        return False
    if any(re.search(r"\s", text) for text in texts):
        return False
    return len(set(texts)) == len(texts) or any(map(ROUNDED.fullmatch, texts))
