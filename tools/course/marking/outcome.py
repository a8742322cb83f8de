"""What came of running one cell or one check."""

from dataclasses import dataclass, field

from tools.course.notes import Kind, Note
from tools.course.sandbox.kernel import Raised

# The marking machine lacks something, or its sandbox forbids it.
HINDRANCES = {"ImportError", "OSError", "MemoryError"}
MAX_MESSAGE = 120  # characters in a note


@dataclass(frozen=True)
class Outcome:
    outputs: list[dict[str, str]] = field(default_factory=list)  # as `Outputs` holds them
    failure: Raised | Note | None = None  # an exception, or the limit that was passed

    def raised(self, family: str) -> bool:
        return isinstance(self.failure, Raised) and family in self.failure.families

    @property
    def hindered(self) -> bool:
        """Might the same code have run on the student's own machine?"""
        if self.failure is None:
            return False
        return self.cause.kind is not Kind.RAISED or any(map(self.raised, HINDRANCES))

    @property
    def cause(self) -> Note:
        """The failure, as a note."""
        if isinstance(self.failure, Note):
            return self.failure
        if self.failure.name == "StdinNotImplementedError":
            return Note(Kind.WAITS_FOR_INPUT)
        message = " ".join(self.failure.message.split())[:MAX_MESSAGE]
        return Note(Kind.RAISED, {"error": f"{self.failure.name}: {message}".rstrip(":. ")})
