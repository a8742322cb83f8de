"""The sandbox on macOS: Seatbelt, through the `sandbox-exec` that every Mac has."""

import sys
from pathlib import Path

from tools.course.sandbox.confinement import Limits, existing, python_environment, python_files

SYSTEM_FILES = [
    "/System/Library",
    "/System/Volumes/Preboot/Cryptexes",
    "/Library/Apple",
    "/Library/Fonts",
    "/usr/lib",
    "/usr/share",
    "/private/etc/localtime",
    "/private/var/db/dyld",
    "/private/var/db/timezone",
    "/dev/urandom",
    # The libraries of Homebrew and MacPorts.
    "/opt/homebrew/Cellar",
    "/usr/local/Cellar",
    "/opt/local/lib",
    "/nix/store",
]
# What is not allowed is denied: the network, other programs' services, and a new process.
# Of the kernel's settings, `kern.procargs2` would show the grader's environment.
PROFILE = """\
(version 1)
(deny default)
(allow process-exec)
(allow signal (target self))
(deny process-info*)
(allow process-info* (target self))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax") (sysctl-name "kern.hostname") (sysctl-name "kern.version")
  (sysctl-name "kern.maxfilesperproc") (sysctl-name "kern.usrstack64"))
(allow file-read-metadata)
(allow file-read* (literal "/"))
(allow file-read* file-write-data (literal "/dev/null"))
(allow file-read* file-write* (subpath (param "SCRATCH")))
"""
READ_RULE = '(allow file-read* file-map-executable (subpath (param "{name}")))\n'


class MacSandbox:
    confines = True

    def readable(self) -> list[Path]:
        # A framework build keeps its library and its real program beside `lib`.
        framework = [Path(sys.base_prefix, name) for name in ("Python", "Python3", "Resources")]
        return existing(python_files() + framework + [Path(name) for name in SYSTEM_FILES])

    def command(self, program: list[str], scratch: Path, limits: Limits) -> list[str]:
        # Paths are passed as parameters, so that none can be read as part of the profile.
        profile = PROFILE
        parameters = ["-D", f"SCRATCH={scratch}"]
        for index, path in enumerate(self.readable()):
            profile += READ_RULE.format(name=f"READ_{index}")
            parameters += ["-D", f"READ_{index}={path}"]
        return ["/usr/bin/sandbox-exec", "-p", profile, *parameters, "--", *program]

    def environment(self, scratch: Path) -> dict[str, str]:
        return python_environment(scratch)
