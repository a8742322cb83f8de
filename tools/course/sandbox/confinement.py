"""What a student's code may see and use, on any system."""

import importlib.util
import os
import site
import sys
import sysconfig
import zoneinfo
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

HERE = Path(__file__).resolve().parent

# Notebooks run side by side, one to a core.
ONE_CORE = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "LOKY_MAX_CPU_COUNT": "1",
}


@dataclass(frozen=True)
class Limits:
    """Those on time and memory hold even without a sandbox."""

    seconds: int = 30  # for each cell
    memory: int = 2_000_000_000  # bytes
    disk: int = 200_000_000  # bytes
    files: int = 1_000
    threads: int = 64  # of the one process: it may start no other


class Sandbox(Protocol):
    """A way to start a program so that it can write only to `scratch`."""

    confines: bool

    def readable(self) -> list[Path]:
        """The files and folders that the program can read, besides `scratch`."""

    def command(self, program: list[str], scratch: Path, limits: Limits) -> list[str]:
        """The command that starts the program."""

    def environment(self, scratch: Path) -> dict[str, str]:
        """Its environment variables."""


class Unconfined:
    """No sandbox, for a machine that has nothing to lose."""

    confines = False

    def readable(self) -> list[Path]:
        return [Path(HERE.anchor)]

    def command(self, program: list[str], scratch: Path, limits: Limits) -> list[str]:
        return program

    def environment(self, scratch: Path) -> dict[str, str]:
        return dict(os.environ) | python_environment(scratch)


def python_environment(scratch: Path) -> dict[str, str]:
    """The variables with which Python finds its packages, and keeps its files in `scratch`."""
    variables = {
        "PYTHONPATH": os.pathsep.join(map(str, _outside_the_environment())),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "HOME": str(scratch / "home"),
        "TMPDIR": str(scratch / "home"),
        "IPYTHONDIR": str(scratch / "home"),
        "MPLCONFIGDIR": str(scratch / "home"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NBGRADER_EXECUTION": "autograde",
    }
    # On a cluster, Python itself may not start without it.
    if libraries := os.environ.get("LD_LIBRARY_PATH"):
        variables["LD_LIBRARY_PATH"] = libraries
    return variables | ONE_CORE


def python_files() -> list[Path]:
    """This Python and its packages.

    Not the whole of a prefix, which may be the home folder or the repository.
    """
    paths = [
        Path(sys.executable).resolve(),
        Path(sys.prefix, "pyvenv.cfg"),
        Path(sys.base_prefix, "lib"),
        Path(sysconfig.get_path("stdlib")),
        Path(sysconfig.get_config_var("DESTSHARED")),
        *map(Path, site.getsitepackages()),
        *map(Path, zoneinfo.TZPATH),
        *_outside_the_environment(),
    ]
    if site.ENABLE_USER_SITE:
        paths.append(Path(site.getusersitepackages()))
    libraries = os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)
    return paths + [Path(folder) for folder in libraries if Path(folder).is_absolute()]


def _outside_the_environment() -> list[Path]:
    """The folders that hold `inside/` and, in an editable install, foldwise."""
    foldwise = Path(importlib.util.find_spec("foldwise").origin)
    folder = foldwise.parents[1]
    installed = str(folder) in site.getsitepackages()
    return [HERE] if installed else [HERE, folder]


def existing(paths: list[Path]) -> list[Path]:
    """Those that this machine has, by their real names."""
    return sorted({path.resolve() for path in paths if path.exists()})
