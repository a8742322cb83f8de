"""Fingerprints. They are stored in marks folders, so the formula never changes."""

import hashlib


def digest(*parts: str | bytes) -> str:
    """A short fingerprint, by which to notice that something has changed."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]
