"""Digests that tell one recording from another, and a result file from an edited copy of it."""

from __future__ import annotations

import hashlib
from pathlib import Path

SAMPLE_BYTES = 65_536
DIGITS = 16


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:DIGITS]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:DIGITS]


def fingerprint(path: Path) -> str:
    """Return a digest of a file's size, start, middle and end. It is quick for any size, and survives renaming."""
    size, samples = path.stat().st_size, []
    with path.open("rb") as file:
        for offset in (0, size // 2, max(size - SAMPLE_BYTES, 0)):
            file.seek(offset)
            samples.append(file.read(SAMPLE_BYTES))
    return digest(b"%d" % size + b"".join(samples))
