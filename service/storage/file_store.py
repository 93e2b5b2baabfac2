"""A folder of files that are whole or absent, and that leave room on the disk for the log."""

from __future__ import annotations

import errno
import os
import shutil
from contextlib import suppress
from pathlib import Path

RESERVE_BYTES = 200_000_000  # the logs of dozens of matches


class FileStore:
    """Stores files by name, and deletes the oldest to keep within a cap.

    A counter before each name gives their order, since a Pi's clock may be wrong.
    """

    def __init__(self, folder: Path, cap_bytes: int | None = None) -> None:
        self._folder, self._cap_bytes = folder, cap_bytes
        self._files: dict[str, tuple[Path, int]] = {}  # oldest first
        self._count = 0
        for path in sorted(folder.glob("[0-9]" * 8 + "-*")):
            with suppress(OSError):
                self._files[path.name[9:]] = path, path.stat().st_size
                self._count = int(path.name[:8])

    def get(self, name: str) -> bytes | None:
        try:
            return self._files[name][0].read_bytes()
        except (KeyError, OSError):
            return None

    def has_room(self, size: int = 0) -> bool:
        try:
            self._folder.mkdir(exist_ok=True)
            return shutil.disk_usage(self._folder).free - size > RESERVE_BYTES
        except OSError:
            return False

    def put(self, name: str, data: bytes) -> Path:
        """Store a file, or raise OSError if there is no room. Only one thread at a time may call it."""
        while self._files and self._cap_bytes is not None and self._bytes() + len(data) > self._cap_bytes:
            self._files.pop(next(iter(self._files)))[0].unlink(missing_ok=True)
        if not self.has_room(len(data)):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        path = self._folder / f"{self._count + 1:08}-{name}"
        write_whole(path, data)
        self._count += 1
        self._files[name] = path, len(data)
        return path

    def _bytes(self) -> int:
        return sum(size for _, size in self._files.values())


def write_whole(path: Path, data: bytes) -> None:
    """Write a file atomically, readable only by its owner."""
    draft = path.with_name(".draft")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise
