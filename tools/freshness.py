"""The record of what `make refresh` last brought up to date, so that it need not do so again.

It is committed, and so serves a fresh clone. It only saves time: no test or build trusts it.
"""

import json
from pathlib import Path

from tools.writing import write_whole

NAME = ".refreshed.json"


class Freshness:
    """For each product, one fingerprint of both itself and all that it was made from."""

    def __init__(self, root: Path) -> None:
        self._file = root / NAME

    def holds(self, product: str, fingerprint: str) -> bool:
        return self._read().get(product) == fingerprint

    def record(self, product: str, fingerprint: str) -> None:
        fingerprints = self._read() | {product: fingerprint}
        write_whole(self._file, json.dumps(fingerprints, indent=1, sort_keys=True) + "\n")

    def _read(self) -> dict[str, str]:
        try:
            return json.loads(self._file.read_bytes())
        except (FileNotFoundError, ValueError):  # A merge may have left its markers there.
            return {}
