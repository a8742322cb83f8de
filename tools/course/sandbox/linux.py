"""The sandbox on Linux: Landlock for files, and seccomp for everything else.

Both are in the kernel and need no privilege. Bubblewrap would need installing, and some
distributions deny it the user namespaces that it works by.
"""

import sys
from pathlib import Path

from tools.course.sandbox.confinement import (
    HERE,
    Limits,
    existing,
    python_environment,
    python_files,
)

SYSTEM_FILES = [
    # Shared libraries, wherever a distribution or a package manager keeps them.
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/etc/ld.so.cache",
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew/Cellar",
    # What they read.
    "/usr/share/fonts",
    "/etc/localtime",
    "/etc/mime.types",
    "/dev/urandom",
    # How the numerical libraries size their work.
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
]


class LinuxSandbox:
    confines = True

    def readable(self) -> list[Path]:
        return existing(python_files() + [Path(name) for name in SYSTEM_FILES])

    def command(self, program: list[str], scratch: Path, limits: Limits) -> list[str]:
        lock = [sys.executable, "-P", str(HERE / "lock_linux.py")]
        options = [f"--scratch={scratch}", f"--disk={limits.disk}", f"--memory={limits.memory}"]
        options += [f"--read={path}" for path in self.readable()]
        return [*lock, *options, "--", *program]

    def environment(self, scratch: Path) -> dict[str, str]:
        return python_environment(scratch)
