"""The student's functions and objects, as a check sees them from outside the sandbox.

Arguments go in as copies, by pickle, since the checks are trusted. Only plain values come
back. Anything else stays where it is, and the check gets a `Remote` that stands for it.
"""

import builtins
import io
import re
from typing import Any

import cloudpickle
import numpy as np

from tools.course.sandbox.decode import decode
from tools.course.sandbox.inside.outputs import Outputs
from tools.course.sandbox.kernel import Kernel, Raised

# A check may catch these. Not StopIteration, which would end one of its loops in silence.
CATCHABLE = {
    "ArithmeticError",
    "AssertionError",
    "AttributeError",
    "IndexError",
    "KeyError",
    "NameError",
    "NotImplementedError",
    "RuntimeError",
    "TypeError",
    "ValueError",
    "ZeroDivisionError",
}
MAX_SPAWNED = 100_000


class StudentError(Exception):
    """The student's code raised an exception."""

    raised: Raised


class Bridge:
    """One check's way into a kernel. What the student's code prints goes to `outputs`."""

    def __init__(self, kernel: Kernel) -> None:
        self.outputs = Outputs()
        self._kernel = kernel

    def variable(self, name: str) -> Any:
        return self._ask("variable", name)

    def attribute(self, handle: int, name: str) -> Any:
        return self._ask("attribute", handle, name)

    def call(self, handle: int, arguments: tuple, keywords: dict[str, Any]) -> Any:
        given = [*arguments, *keywords.values()]
        generators = [each for each in given if isinstance(each, np.random.Generator)]
        pickled = io.BytesIO()
        _Pickler(pickled).dump((arguments, keywords, generators))
        result, states = self._ask("call", handle, pickled.getvalue())
        # Or else every call with one generator would draw the same numbers.
        for generator, (state, spawned) in zip(generators, states, strict=True):
            generator.bit_generator.state = state
            seeds = generator.bit_generator.seed_seq
            seeds.spawn(min(spawned - seeds.n_children_spawned, MAX_SPAWNED))
        return result

    def _ask(self, request: str, *arguments: object) -> Any:
        reply = self._kernel.ask(request, *arguments)
        for output in reply.outputs:
            self.outputs.add(output.kind, output.text, output.picture)
        if reply.raised:
            raise _exception(reply.raised)
        return decode(reply.value, self._remote)

    def _remote(self, handle: int, kind: str) -> "Remote":
        """Its class has the object's own name, which is then the one that an error gives."""
        return type(re.sub(r"\W", "_", kind), (Remote,), {})(self, handle)


class Remote:
    """An object in the sandbox. It can be called and its public attributes read.

    It has no say in any comparison: it equals only itself, and is neither true nor false.
    """

    def __init__(self, bridge: Bridge, handle: int) -> None:
        self._bridge = bridge
        self._handle = handle

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._bridge.call(self._handle, arguments, keywords)

    def __getattr__(self, name: str) -> Any:
        # NumPy would take `__array_interface__` for an address in this process's memory.
        if name.startswith("_"):
            raise AttributeError(name)
        return self._bridge.attribute(self._handle, name)

    def __bool__(self) -> bool:
        raise TypeError(f"{self!r} is not a plain value")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object>"


class _Pickler(cloudpickle.Pickler):
    def persistent_id(self, value: object) -> int | None:
        """A `Remote` that is passed back becomes the object that it stands for."""
        return value._handle if isinstance(value, Remote) else None


def _exception(raised: Raised) -> StudentError:
    families = [getattr(builtins, name) for name in raised.families if name in CATCHABLE]
    error = type("StudentError", (StudentError, *families[:1]), {})(raised.message)
    error.raised = raised
    return error
