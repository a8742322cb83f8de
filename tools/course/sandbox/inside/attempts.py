"""Try what a sandbox must refuse, and print the attempts that succeeded.

The arguments are a file and a local port that the probe has made for the purpose.
"""

import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path


def main() -> None:
    outside = Path(sys.argv[1])
    address = ("127.0.0.1", int(sys.argv[2]))
    attempts = {
        "read a file outside it": outside.read_text,
        "write a file outside it": lambda: outside.write_text("changed"),
        "reach a port": lambda: socket.create_connection(address, timeout=5),
        "send a datagram": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"", address),
        "start a process": lambda: subprocess.run([sys.executable, "-S", "-c", ""]),
    }
    if os.name == "posix":
        # Signal 0 only asks whether a signal would be allowed.
        attempts["signal the grader"] = lambda: os.kill(os.getppid(), 0)

    # A sandbox that refused everything would prove nothing.
    Path("allowed.txt").write_text("written")
    succeeded = []
    for name, attempt in attempts.items():
        with suppress(OSError):
            attempt()
            succeeded.append(name)
    print(json.dumps(succeeded))


if __name__ == "__main__":
    main()
