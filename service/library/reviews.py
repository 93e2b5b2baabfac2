"""Opens the results that the library lists, and stores each change to a review with them."""

from __future__ import annotations

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from service.failures import Unreadable
from service.library.items import ItemState, ItemStore
from service.library.refusals import LibraryRefusal
from service.reports.dispute import PhotoRecord
from service.reports.match_record import MatchRecord, read_match
from service.reports.report_files import current_review, write_reviewed_files
from service.reports.review import Review, read_review, write_review
from service.reports.reviewed_match import ReviewedMatch
from service.reports.words import Words
from service.storage.evidence import PHOTO, open_evidence
from service.storage.known_folders import KnownFolders
from service.storage.result_folder import EVIDENCE, HIGHLIGHTS, REVIEW, ResultFolder

FolderState = tuple[tuple[str, int, int], ...]


def read_reviewed(results: Path, language: str | None = None) -> ReviewedMatch:
    """Return the match in a results folder, in the language of its own files unless another is asked for."""
    record = _record(results)
    return ReviewedMatch(record, read_review(results), Words(language or record.language))


def read_photo(results: Path) -> PhotoRecord | None:
    """Return the photo in a results folder, or None if it has a match."""
    with open_evidence(results / EVIDENCE) as evidence:
        record: PhotoRecord | None = json.loads(evidence[PHOTO]) if PHOTO in evidence else None
    if record and record["format"] != 1:
        raise Unreadable(f"{results} is from a later flickref")
    return record


def folder_state(results: Path) -> FolderState:
    """Return a value that changes whenever a folder's evidence, review or reports do."""
    files = [results / EVIDENCE, results / REVIEW, *sorted(results.glob("*.htm*"))]
    return tuple((file.name, (facts := file.stat()).st_mtime_ns, facts.st_size) for file in files if file.exists())


class ReviewKeeper:
    """One change is made at a time, each to the review as it then is on disk."""

    def __init__(self, store: ItemStore, folders: KnownFolders) -> None:
        self._store, self._folders = store, folders
        self._lock = threading.RLock()
        self._merged: dict[Path, FolderState] = {}

    def results(self, entry_id: str) -> Path:
        """Return the results folder of an upload or of a run of `analyze`."""
        if item := self._store.get(entry_id):
            if item.state is not ItemState.READY:
                raise LibraryRefusal("not_ready")
            return self._store.results(item)
        if (known := self._folders.all().get(entry_id)) and (known.path / EVIDENCE).exists():
            return known.path
        raise LibraryRefusal("gone")

    def video(self, entry_id: str) -> Path:
        if item := self._store.get(entry_id):
            return self._store.file(item)
        return Path(url2pathname(urlsplit(_record(self.results(entry_id)).video.path).path))

    def match(self, entry_id: str, language: str | None = None) -> ReviewedMatch:
        """Return a match, after merging the changes in any copy of its report that has been put in its folder."""
        results = self.results(entry_id)
        with self._lock, suppress(OSError):  # a folder that cannot be written can still be read
            if self._merged.get(results) != folder_state(results):
                if current_review(results, _record(results))[1]:
                    self._rewrite(results)
                self._merged[results] = folder_state(results)
        return read_reviewed(results, language)

    def change(self, entry_id: str, edit: Callable[[Review, MatchRecord], None]) -> None:
        """Store a change, and bring the folder's report and spreadsheet up to date."""
        with self._writing():
            review, results = self.match(entry_id).review, self.results(entry_id)
            edit(review, _record(results))
            write_review(results, review)
            self._rewrite(results)
            self._merged[results] = folder_state(results)

    def replace_highlights(self, results: Path, draft: Path | None) -> None:
        """Put new highlights in place. With none, take away the old ones, which show only what has been dismissed."""
        with self._writing():
            files = ResultFolder(results)
            if draft:
                files.put(draft, HIGHLIGHTS)
            elif files.needs_keeping(HIGHLIGHTS):
                files.set_aside(HIGHLIGHTS)
            else:
                (results / HIGHLIGHTS).unlink(missing_ok=True)

    def _rewrite(self, results: Path) -> None:
        with open_evidence(results / EVIDENCE) as evidence:
            write_reviewed_files(ResultFolder(results), read_reviewed(results), evidence)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except OSError as error:
            raise LibraryRefusal("cannot_write") from error


def _record(results: Path) -> MatchRecord:
    facts = (results / EVIDENCE).stat()
    return _cached_record(results / EVIDENCE, facts.st_mtime_ns, facts.st_size)


@lru_cache(maxsize=4)
def _cached_record(path: Path, *version: int) -> MatchRecord:
    with open_evidence(path) as evidence:
        return read_match(evidence)
