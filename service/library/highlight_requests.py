"""Keeps track of which matches' highlights must be made again, because their reviews have changed."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from service.library.items import ItemStore
from service.library.reviews import ReviewKeeper
from service.reports.highlights import are_current, highlighted
from service.storage.result_folder import HIGHLIGHTS


class HighlightRequests:
    """A request is an empty file named after its match, so it outlasts a restart."""

    def __init__(self, folder: Path, store: ItemStore, reviews: ReviewKeeper) -> None:
        self._folder, self._store, self._reviews = folder / "highlights-due", store, reviews
        self._failed: set[str] = set()

    def check(self, entry_id: str, asked: bool = False) -> str:
        """Request highlights that are out of date, and return their state: a key of the report's messages.

        A folder of `analyze` that never had any gets them only if they are `asked` for.
        """
        match, results = self._reviews.match(entry_id), self._reviews.results(entry_id)
        if not highlighted(match):
            if (results / HIGHLIGHTS).exists():
                self._reviews.replace_highlights(results, None)
            return "none"
        if are_current(results / HIGHLIGHTS, match):
            return "ready"
        if not self._reviews.video(entry_id).is_file():
            return "noVideo"
        if not asked and (entry_id in self._failed or not self._expected(entry_id, results)):
            return "failed" if entry_id in self._failed else "wanted"
        self._failed.discard(entry_id)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / entry_id).touch()
        except OSError:
            return "failed"
        return "making"

    def next(self) -> str | None:
        return next((file.name for file in self._folder.glob("*")), None)

    def end(self, entry_id: str, failed: bool = False) -> None:
        with suppress(OSError):
            (self._folder / entry_id).unlink()
        if failed:
            self._failed.add(entry_id)

    def _expected(self, entry_id: str, results: Path) -> bool:
        return bool(self._store.get(entry_id)) or (results / HIGHLIGHTS).exists() or (self._folder / entry_id).exists()
