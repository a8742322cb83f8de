"""IPython, with a method for each request that the grader makes."""

import base64
import io
import pickle
import sys
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from .encode import encode
from .outputs import Outputs


class Shell:
    def __init__(self) -> None:
        config = Config({"HistoryManager": {"enabled": False}})
        self.outputs = Outputs()
        self._ipython = _IPython.instance(
            config=config, displayhook_class=_Result, display_pub_class=_Display
        )
        self._ipython.display_formatter.active_types = ["text/plain", "image/png"]
        self._ipython.show = self._show
        self._ipython.errors = []
        self._variables = self._ipython.user_ns
        self._saved: dict[str, dict[str, Any]] = {}
        self._objects: list[object] = []
        sys.stdout = sys.stderr = _Printer(self)
        sys.stdin = _NoInput()

    def run(self, source: str) -> None:
        self._ipython.errors = []
        self._ipython.run_cell(source, store_history=True).raise_error()
        # `%run` and `%%capture` show an error, and go on as if there had been none.
        if self._ipython.errors:
            raise self._ipython.errors[0]

    def run_aside(self, source: str) -> None:
        """Run code that can add variables to the notebook's, and cannot replace any."""
        variables = dict(self._variables)
        exec(self._ipython.transform_cell(source), variables)
        for name, value in variables.items():
            self._variables.setdefault(name, value)

    def save(self, label: str) -> None:
        """Remember what each name means now."""
        self._saved[label] = dict(self._variables)

    def restore(self, label: str) -> None:
        self._variables.clear()
        self._variables.update(self._saved[label])

    def variable(self, name: str) -> Any:
        return self._encode(eval(name, self._variables))

    def attribute(self, handle: int, name: str) -> Any:
        return self._encode(getattr(self._objects[handle], name))

    def call(self, handle: int, pickled: bytes) -> Any:
        """Returns the result, and how far each random generator that was passed has moved."""
        unpickler = _Unpickler(io.BytesIO(pickled))
        unpickler.objects = self._objects
        arguments, keywords, generators = unpickler.load()
        # Encoded first, since an iterator draws its numbers only as it is read.
        result = self._encode(self._objects[handle](*arguments, **keywords))
        sources = [generator.bit_generator for generator in generators]
        states = [(source.state, source.seed_seq.n_children_spawned) for source in sources]
        return ["tuple", [result, self._encode(states)]]

    def _encode(self, value: Any) -> Any:
        return encode(value, self._keep)

    def _keep(self, value: object) -> int:
        self._objects.append(value)
        return len(self._objects) - 1

    def _show(self, data: dict[str, Any]) -> None:
        picture = data.get("image/png", "")
        if isinstance(picture, bytes):
            picture = base64.b64encode(picture).decode()
        self.outputs.add("shown", data.get("text/plain", " "), picture)


class _IPython(InteractiveShell):
    """With no terminal, and no other programs."""

    errors: list[BaseException]

    def system(self, command: str) -> None:
        """Serves `!command` and `%pip`. The rest of the cell goes on."""
        print("Shell commands are not run when a notebook is marked.")

    def getoutput(self, command: str, *arguments: Any, **keywords: Any) -> list[str]:
        """Serves `lines = !command`."""
        self.system(command)
        return []

    def ask_exit(self) -> None:
        sys.exit()

    def enable_gui(self, gui: str | None = None) -> None:
        """Figures are pictures, so there is no window to drive."""

    def showtraceback(self, *arguments: Any, **keywords: Any) -> None:
        """Keep the error for the reply."""
        if error := sys.exception():
            self.errors.append(error)

    showsyntaxerror = showtraceback


class _Result(DisplayHook):
    def write_output_prompt(self) -> None:
        """There is no `Out[1]:`."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        self.shell.show(format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class _Display(DisplayPublisher):
    def publish(self, data: dict[str, Any], *arguments: Any, **keywords: Any) -> None:
        self.shell.show(data)

    def clear_output(self, wait: bool = False) -> None:
        """What was shown stays."""


class _Printer(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    def write(self, text: str) -> int:
        self._shell.outputs.add("printed", text)
        return len(text)


class _NoInput(io.TextIOBase):
    def readline(self, size: int = -1) -> str:
        raise StdinNotImplementedError("Nobody answers input() when a notebook is marked.")


class _Unpickler(pickle.Unpickler):
    objects: list[object]

    def persistent_load(self, handle: int) -> object:
        return self.objects[handle]
