"""Receives a file in chunks. What has arrived is on the disk, so an upload resumes after any break."""

from __future__ import annotations

import os
import re
import shutil
import threading
import time
import unicodedata
from contextlib import suppress

from service.library.items import ItemState, ItemStore, LibraryItem, MediaKind
from service.library.refusals import LibraryRefusal

MB = 1_000_000
CHUNK_BYTES = 4 * 1024 * 1024
LARGEST = {MediaKind.PHOTO: 100 * MB, MediaKind.VIDEO: 20_000 * MB}
RESERVE_BYTES = 1200 * MB  # stays free, which is more than a table needs to go on recording
RESULTS_SHARE = 0.15  # of a video's size, that its results may take
MOST_UNFINISHED = 20
ABANDONED_S = 7 * 86_400
LONGEST_NAME = 200
HEAD_BYTES = 400
# How the files begin. FFmpeg reads more kinds, but some of those are playlists that name other files.
SIGNATURES = {
    MediaKind.PHOTO: rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyp(?:hei[cxms]|mif1|avif)|II\*\0|MM\0\*|BM....\0\0",
    MediaKind.VIDEO: (
        rb"....(?:ftyp(?!hei[cxms]|mif1|avif)|moov|mdat|wide|free|skip)|\x1aE\xdf\xa3|RIFF....AVI |FLV\x01|0&\xb2u"
        rb"|\0\0\x01\xba|G.{187}G.{187}G|....G.{191}G.{191}G"
    ),
}


class Uploads:
    def __init__(self, store: ItemStore) -> None:
        self._store, self._lock = store, threading.Lock()

    def begin(self, wanted: LibraryItem) -> LibraryItem:
        """Start an upload, or return the unfinished one of the same file."""
        _check_name(wanted.name)
        if not wanted.size:
            raise LibraryRefusal("empty")
        if wanted.size > LARGEST[wanted.kind]:
            raise LibraryRefusal(f"{wanted.kind}_too_large", mb=LARGEST[wanted.kind] // MB)
        with self._lock:
            for item in self._unfinished():
                if (item.kind, item.key, item.size) == (wanted.kind, wanted.key, wanted.size):
                    return item
            self._drop_abandoned()
            if wanted.kind is MediaKind.VIDEO and len(self._unfinished()) >= MOST_UNFINISHED:
                raise LibraryRefusal("too_many_uploads")
            if wanted.size > (room := self.room()):
                raise LibraryRefusal("no_room", needed=-(-wanted.size // MB), room=room // MB)
            return self._store.add(wanted)

    def append(self, item_id: str, offset: int, chunk: bytes) -> None:
        """Add a chunk that starts at `offset`. A file that turns out wrong, or that fills the disk, is deleted."""
        with self._lock:
            if not (item := self._store.get(item_id)):
                raise LibraryRefusal("gone")
            if (
                item.state is not ItemState.UPLOADING
                or offset != self.received(item)
                or offset + len(chunk) > item.size
            ):
                raise LibraryRefusal("wrong_offset")
            try:
                self._write(item, offset, chunk)
            except LibraryRefusal:
                self._store.remove(item_id)
                raise
            if offset + len(chunk) == item.size:
                self._store.update(item_id, state=ItemState.WAITING)

    def received(self, item: LibraryItem) -> int:
        try:
            return self._store.file(item).stat().st_size
        except OSError:
            return 0

    def room(self) -> int:
        """Return the size of the largest file that fits, once the unfinished uploads have all that they need."""
        owed = sum(item.size * (1 + RESULTS_SHARE) - self.received(item) for item in self._unfinished())
        return max(int((self.free_bytes() - RESERVE_BYTES - owed) / (1 + RESULTS_SHARE)), 0)

    def free_bytes(self) -> int:
        folder = self._store.folder
        return shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free

    def finish_whole_ones(self) -> None:
        """Queue the uploads whose last chunk arrived just as the server stopped."""
        for item in self._unfinished():
            if self.received(item) == item.size:
                self._store.update(item.id, state=ItemState.WAITING)

    def _write(self, item: LibraryItem, offset: int, chunk: bytes) -> None:
        if not offset and not re.match(SIGNATURES[item.kind], chunk[:HEAD_BYTES], re.DOTALL):
            raise LibraryRefusal(f"not_a_{item.kind}")
        if self.free_bytes() - len(chunk) < RESERVE_BYTES:
            raise LibraryRefusal("disk_full")
        try:
            with self._store.file(item).open("ab") as file:
                file.write(chunk)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave a hole that the file's size hides
        except OSError as error:
            raise LibraryRefusal("disk_full") from error

    def _unfinished(self) -> list[LibraryItem]:
        return [item for item in self._store.all() if item.state is ItemState.UPLOADING]

    def _drop_abandoned(self) -> None:
        for item in self._unfinished():
            with suppress(OSError, ValueError):
                if time.time() - max(f.stat().st_mtime for f in self._store.file(item).parent.iterdir()) > ABANDONED_S:
                    self._store.remove(item.id)


def _check_name(name: str) -> None:
    """Refuse a name that no camera or file system gives: a path, markup, or one with invisible characters."""
    hidden = any(
        unicodedata.category(letter) in ("Cc", "Cs") or unicodedata.bidirectional(letter) in ("RLO", "LRO")
        for letter in name
    )
    if hidden or not name.strip(". ") or len(name) > LONGEST_NAME or re.search(r"[/\\<>]", name):
        raise LibraryRefusal("bad_name")
