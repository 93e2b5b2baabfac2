"""A folder of files that are whole or absent, and that leave room on the disk for the log."""

from __future__ import annotations

import errno
import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path

RESERVE_BYTES = 200_000_000  # the logs of dozens of matches
KEPT, KEPT_SHARE = "+", 0.9


class FileStore:
    """Stores files by name. With a cap, it deletes the oldest to keep within that, and the `kept` ones last.

    A counter before each name gives their order, since a Pi's clock may be wrong. A kept file has a "+" after it.
    """

    def __init__(self, folder: Path, cap_bytes: int | None = None) -> None:
        self._folder, self._cap_bytes = folder, cap_bytes
        self._files: dict[str, tuple[Path, int]] = {}  # oldest first
        self._count, self._renaming = 0, threading.Lock()
        for path in sorted(folder.glob("[0-9]" * 8 + "[-+]*")):
            with suppress(OSError):
                self._files[path.name[9:]] = path, path.stat().st_size
                self._count = int(path.name[:8])

    def get(self, name: str) -> bytes | None:
        try:
            with self._renaming:
                return self._files[name][0].read_bytes()
        except (KeyError, OSError):
            return None

    def has_room(self, size: int = 0) -> bool:
        return self._free_bytes() - size > RESERVE_BYTES

    def put(self, name: str, data: bytes, kept: bool = False) -> Path:
        """Store a file, or raise OSError if there is no room. Only one thread at a time may call it, or `keep`."""
        if self._cap_bytes is not None:
            self._make_room(len(data), self._cap_bytes, kept)
        if not self.has_room(len(data)):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        path = self._folder / f"{self._count + 1:08}{KEPT if kept else '-'}{name}"
        write_whole(path, data)
        self._count += 1
        self._files[name] = path, len(data)
        return path

    def keep(self, name: str) -> None:
        """Have a file outlast those that are not kept."""
        with self._renaming, suppress(KeyError, OSError):
            path, size = self._files[name]
            self._files[name] = path.rename(path.with_name(f"{path.name[:8]}{KEPT}{name}")), size

    def _make_room(self, size: int, cap_bytes: int, kept: bool) -> None:
        """Delete files to keep within the cap and, for a kept file, to leave the reserve free on the disk."""
        ordinary = [name for name, (path, _) in self._files.items() if path.name[8] != KEPT]
        # Kept files may fill most of the cap, but not all of it, or no other call would have a replay again.
        excess = self._bytes() - sum(self._files[name][1] for name in ordinary) + size * kept - cap_bytes * KEPT_SHARE
        for name in [name for name, (path, _) in self._files.items() if path.name[8] == KEPT]:
            if excess > 0 and self._bytes() + size > cap_bytes:
                excess -= self._delete(name)
        short = RESERVE_BYTES + size - self._free_bytes() if kept else -1
        if short >= sum(self._files[name][1] for name in ordinary):
            short = -1  # deleting them all would not be enough
        for name in ordinary:
            if self._bytes() + size <= cap_bytes and short < 0:
                return
            short -= self._delete(name)

    def _free_bytes(self) -> int:
        try:
            self._folder.mkdir(exist_ok=True)
            return shutil.disk_usage(self._folder).free
        except OSError:
            return 0

    def _delete(self, name: str) -> int:
        path, size = self._files.pop(name)
        path.unlink(missing_ok=True)
        return size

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
