"""The library's parts, put together."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from service.library.highlight_requests import HighlightRequests
from service.library.items import ItemStore
from service.library.jobs import JobRunner
from service.library.listing import Listing
from service.library.reviews import ReviewKeeper
from service.library.uploads import Uploads
from service.recording.match_recorder import MatchRecorder
from service.settings import Settings
from service.storage.known_folders import KnownFolders


class Library:
    def __init__(
        self,
        data_folder: Path,
        recorder: MatchRecorder,
        settings: Callable[[], Settings],
        period_running: Callable[[], bool],
    ) -> None:
        self.recorder, self.settings = recorder, settings
        self.store = ItemStore(data_folder / "library", recorder.folder)
        self.folders = KnownFolders(data_folder)
        self.uploads = Uploads(self.store)
        self.uploads.finish_whole_ones()
        self.reviews = ReviewKeeper(self.store, self.folders)
        self.highlights = HighlightRequests(data_folder / "library", self.store, self.reviews)
        self.jobs = JobRunner(self.store, self.uploads, self.reviews, self.highlights, settings, period_running)
        self.listing = Listing(self.store, self.uploads, self.jobs, self.folders)

    def close(self) -> None:
        self.jobs.close()
