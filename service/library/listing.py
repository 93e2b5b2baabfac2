"""What the library's page lists: the uploads with their progress, and the folders of `analyze`."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from typing_extensions import TypedDict

from service.failures import Unreadable
from service.library.items import ItemState, ItemStore, LibraryItem, MediaKind
from service.library.jobs import JobRunner
from service.library.reviews import FolderState, folder_state, read_photo, read_reviewed
from service.library.uploads import Uploads
from service.reports.photo_page import headline
from service.reports.words import Words
from service.storage.known_folders import KnownFolders
from service.storage.result_folder import EVIDENCE


class EntryView(TypedDict):
    """An upload, a judged recording or a folder of `analyze`. docs/library.md describes the fields."""

    id: str
    kind: MediaKind
    origin: str
    name: str
    date: str
    state: str
    share: float | None
    size: int | None
    received: int | None
    result: str | None
    failure: str | None
    kept: bool


class ResultSummary(NamedTuple):
    kind: MediaKind
    name: str
    result: str


class Listing:
    def __init__(self, store: ItemStore, uploads: Uploads, jobs: JobRunner, folders: KnownFolders) -> None:
        self._store, self._uploads, self._jobs, self._folders = store, uploads, jobs, folders

    def entries(self, language: str) -> list[EntryView]:
        """Return the entries, newest first."""
        items = {item.id: item for item in (*self._store.all(), *list(self._jobs.rejected.values()))}
        entries = [self.of_item(item, language) for item in sorted(items.values(), key=lambda item: -item.number)]
        for folder_id, known in self._folders.all().items():
            if summary := _summary_of(known.path, language):
                entries.append(
                    EntryView(
                        id=folder_id,
                        kind=summary.kind,
                        origin="folder",
                        name=summary.name,
                        date=known.date,
                        state="ready",
                        share=None,
                        size=None,
                        received=None,
                        result=summary.result,
                        failure=None,
                        kept=True,
                    )
                )
        return sorted(entries, key=lambda entry: entry["date"], reverse=True)

    def of_item(self, item: LibraryItem, language: str) -> EntryView:
        state, share, failure, summary = str(item.state), None, item.failure, None
        received = self._uploads.received(item) if item.state is ItemState.UPLOADING else item.size
        if item.state is ItemState.UPLOADING:
            share = received / item.size
        elif item.state is ItemState.WAITING:
            state, share = self._jobs.progress.get(item.id) or (state, None)
            state = "paused" if item.kind is MediaKind.VIDEO and self._jobs.period_running() else state
        elif item.state is ItemState.READY and not (summary := _summary_of(self._store.results(item), language)):
            state, failure = "failed", "damaged_results"
        return EntryView(
            id=item.id,
            kind=item.kind,
            origin="recording" if item.recording else "upload",
            name=item.name,
            date=item.date.isoformat(),
            state=state,
            share=share,
            size=item.size,
            received=received,
            result=summary.result if summary else None,
            failure=failure,
            kept=item.id not in self._jobs.rejected,
        )


def _summary_of(results: Path, language: str) -> ResultSummary | None:
    with suppress(Unreadable, OSError):
        if (results / EVIDENCE).exists():
            return _summary(results, folder_state(results), language)
    return None


@lru_cache(maxsize=4096)
def _summary(results: Path, version: FolderState, language: str) -> ResultSummary:
    if photo := read_photo(results):
        return ResultSummary(MediaKind.PHOTO, photo["name"], headline(photo, Words(language)))
    match = read_reviewed(results, language)
    return ResultSummary(MediaKind.VIDEO, match.record.video.name, match.title)
