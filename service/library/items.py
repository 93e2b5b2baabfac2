"""The library's own files: a folder for each upload, with its record, its file and its results."""

from __future__ import annotations

import datetime
import logging
import secrets
import shutil
import threading
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from service.failures import cause
from service.library.refusals import LibraryRefusal
from service.storage.file_store import write_whole

RECORD = "item.json"

logger = logging.getLogger(__name__)


class MediaKind(StrEnum):
    PHOTO = "photo"
    VIDEO = "video"


class ItemState(StrEnum):
    UPLOADING = "uploading"
    WAITING = "waiting"  # for its job, or in it
    READY = "ready"
    FAILED = "failed"


class LibraryItem(BaseModel):
    """item.json. The file's name is only ever shown: on disk, the file is always called `upload`."""

    model_config = ConfigDict(frozen=True)

    format: Literal[1] = 1
    id: str = ""
    number: int = 0  # gives the order, since a Pi's clock may be wrong
    kind: MediaKind
    name: str
    size: int
    key: str = ""  # by which the sender's browser knows the file again
    date: datetime.date
    home_name: str | None = None
    away_name: str | None = None
    pitch_mm: tuple[float, float] | None = None
    recording: str | None = None  # the table's recording that it is, in place of an upload
    state: ItemState = ItemState.UPLOADING
    failure: str | None = None  # a reason of refusals.py
    attempts: int = 0


class ItemStore:
    """Any thread may call its methods."""

    def __init__(self, folder: Path, recordings: Path) -> None:
        self.folder, self._recordings = folder / "items", recordings
        self._lock = threading.RLock()
        self._items: dict[str, LibraryItem] = {}
        for each in self.folder.glob("*/"):
            try:
                self._items[each.name] = LibraryItem.model_validate_json((each / RECORD).read_bytes())
            except FileNotFoundError:  # it was being made or deleted when the server stopped
                shutil.rmtree(each, ignore_errors=True)
            except (OSError, ValidationError) as error:
                logger.warning("The library leaves out %s: %s", each, cause(error).splitlines()[0])

    def all(self) -> list[LibraryItem]:
        """Return the items, oldest first."""
        with self._lock:
            return sorted(self._items.values(), key=lambda item: item.number)

    def get(self, item_id: str) -> LibraryItem | None:
        return self._items.get(item_id)

    def add(self, item: LibraryItem) -> LibraryItem:
        with self._lock:
            number = max((each.number for each in self._items.values()), default=0) + 1
            item = item.model_copy(update={"id": secrets.token_hex(8), "number": number})
            try:
                (self.folder / item.id).mkdir(parents=True)
                self._write(item)
            except OSError as error:
                self.remove(item.id)
                raise LibraryRefusal("disk_full") from error
            self._items[item.id] = item
            return item

    def update(self, item_id: str, **changes: object) -> None:
        """Change an item, unless it has been deleted. On a full disk the change holds until the server stops."""
        with self._lock:
            if item := self._items.get(item_id):
                self._items[item_id] = item = item.model_copy(update=changes)
                try:
                    self._write(item)
                except OSError as error:
                    logger.warning("Cannot save the state of %s: %s", item.name, cause(error))

    def remove(self, item_id: str) -> None:
        with self._lock:
            self._items.pop(item_id, None)
            (self.folder / item_id / RECORD).unlink(missing_ok=True)
        shutil.rmtree(self.folder / item_id, ignore_errors=True)

    def file(self, item: LibraryItem) -> Path:
        return self._recordings / item.recording if item.recording else self.folder / item.id / "upload"

    def results(self, item: LibraryItem) -> Path:
        return self.folder / item.id / "results"

    def _write(self, item: LibraryItem) -> None:
        write_whole(self.folder / item.id / RECORD, item.model_dump_json().encode())
