"""A sender, as a file's path names them."""

import re
import unicodedata
from dataclasses import dataclass

from tools.course.digests import digest

# What Moodle puts in place of a name. In any other language, only the worksheet shows it.
PARTICIPANT = re.compile(
    r"participante?|partecipante|teilnehmer\W?(in)?|deelnemer|delta[gk](er|are)|osallistuja"
    r"|uczestnik|účastník|résztvevő|kat.l.mc.|участник|参加者|参与者|참여자"
)


@dataclass(frozen=True)
class Student:
    """`folded` and `key` are stored in marks folders, so their formulas never change."""

    name: str
    id: str = ""
    reference: str = ""  # tells senders apart within one assignment, where there is no id

    @property
    def anonymous(self) -> bool:
        """Did the platform hide who this is?"""
        if self.reference.isdecimal() and PARTICIPANT.fullmatch(self.folded):
            return True
        return bool(self.reference) and self.name == f"anon_{self.reference}"

    @property
    def folded(self) -> str:
        return " ".join(self.name.casefold().replace("_", " ").split())

    @property
    def key(self) -> str:
        """The same for one student's attempts: safe as a file name, and blind to case."""
        name = self.folded
        plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        slug = "-".join(re.findall(r"[a-z0-9]+", plain))[:40] or "student"
        return f"{slug}-{digest(name, self.id or self.reference)}"
