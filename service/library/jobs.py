"""Runs the library's jobs: videos one at a time, and photos at once in a process that is kept ready."""

from __future__ import annotations

import logging
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from typing import NamedTuple

from service.analysis.job import Job
from service.failures import Unreadable
from service.library.highlight_requests import HighlightRequests
from service.library.items import ItemState, ItemStore, LibraryItem, MediaKind
from service.library.refusals import LibraryRefusal
from service.library.reviews import ReviewKeeper
from service.library.uploads import RESERVE_BYTES, Uploads
from service.library.worker import HighlightsJob, JobEnded, JobWorker
from service.settings import Settings

POLL_S = 0.2
IDLE_S = 1.0
PHOTO_NICENESS, VIDEO_NICENESS = 0, 5  # someone is waiting for a photo, and a video pauses for live play
LONGEST_PHOTO_S = 180.0  # far more than a Pi takes
MOST_ATTEMPTS = 3
MOST_REJECTED = 20
STAGES = {"Judging": "judging", "Making replays": "replays", "Making highlights": "highlights"}

logger = logging.getLogger(__name__)


class JobProgress(NamedTuple):
    stage: str
    share: float | None


class JobRunner:
    """A job's state is in its item, so after a restart an unfinished job simply starts again."""

    def __init__(
        self,
        store: ItemStore,
        uploads: Uploads,
        reviews: ReviewKeeper,
        highlights: HighlightRequests,
        settings: Callable[[], Settings],
        period_running: Callable[[], bool],
    ) -> None:
        self._store, self._uploads, self._reviews, self._highlights = store, uploads, reviews, highlights
        self._settings, self.period_running = settings, period_running
        self.progress: dict[str, JobProgress] = {}  # of the running jobs
        self.rejected: dict[str, LibraryItem] = {}  # deleted as useless, and remembered only to say why
        self._photo_worker: JobWorker | None = None
        self._photos_expected = False
        self._closing, self._ended = threading.Event(), threading.Condition()
        self._woken = {kind: threading.Event() for kind in MediaKind}
        steps = {MediaKind.PHOTO: self._next_photo, MediaKind.VIDEO: self._next_video}
        self._threads = [threading.Thread(target=self._repeat, args=each, daemon=True) for each in steps.items()]
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        for woken in self._woken.values():
            woken.set()

    def expect_photos(self) -> None:
        """Start the photos' process. That waits until the library is first opened, since most tables never need it."""
        if not self._photos_expected:
            self._photos_expected = True
            self.wake()

    def delete(self, item_id: str) -> None:
        """Delete an item, after stopping its job."""
        self.rejected.pop(item_id, None)
        self._store.update(item_id, state=ItemState.FAILED, failure="gone")
        with self._ended:
            self._ended.wait_for(lambda: item_id not in self.progress, timeout=10)
        self._store.remove(item_id)

    def close(self) -> None:
        self._closing.set()
        self.wake()
        for thread in self._threads:
            thread.join()
        if self._photo_worker:
            self._photo_worker.close()

    def _repeat(self, kind: MediaKind, step: Callable[[], bool]) -> None:
        while not self._closing.is_set():
            self._woken[kind].clear()
            try:
                worked = step()
            except Exception:  # one job's fault must not end all later jobs
                logger.exception("A job of the library failed")
                worked = False
            if not worked:
                self._woken[kind].wait(IDLE_S)

    def _waiting(self, kind: MediaKind) -> LibraryItem | None:
        return next((item for item in self._store.all() if (item.kind, item.state) == (kind, ItemState.WAITING)), None)

    def _next_photo(self) -> bool:
        item = self._waiting(MediaKind.PHOTO)
        if self._photo_worker and item and not self._photo_worker.alive:
            self._photo_worker.close()
            self._photo_worker = None
        if (item or self._photos_expected) and not self._photo_worker:
            self._photo_worker = JobWorker(PHOTO_NICENESS)
        if item and self._photo_worker:
            self._judge(item, self._photo_worker)
        return item is not None

    def _next_video(self) -> bool:
        entry_id, item = self._highlights.next(), self._waiting(MediaKind.VIDEO)
        if not (entry_id or item) or self.period_running():
            return False
        if entry_id:  # they are short, and someone is waiting for them
            self._make_highlights(entry_id)
        elif item:
            with closing(JobWorker(VIDEO_NICENESS)) as worker:
                self._judge(item, worker)
        return True

    def _judge(self, item: LibraryItem, worker: JobWorker) -> None:
        store, video, deadline = self._store, item.kind is MediaKind.VIDEO, time.monotonic() + LONGEST_PHOTO_S
        shutil.rmtree(store.results(item), ignore_errors=True)  # what an interrupted attempt left
        job = Job(
            store.file(item), store.results(item), self._settings_for(item), highlights=video, upload_name=item.name
        )

        def wanted() -> bool:
            return (now := store.get(item.id)) is not None and now.state is ItemState.WAITING

        ended = self._follow(item.id, worker, job, lambda: wanted() and (video or time.monotonic() < deadline), video)
        if self._closing.is_set() or not wanted():
            return
        failure = ended.failure if ended else "crashed"
        if failure is None:
            store.update(item.id, state=ItemState.READY)
            if not video:
                store.file(item).unlink(missing_ok=True)  # its report has all that is shown
        elif failure == "crashed" and item.attempts + 1 < MOST_ATTEMPTS:
            store.update(item.id, attempts=item.attempts + 1)
            self._closing.wait(IDLE_S)
        elif video and failure in ("crashed", "disk_full"):  # it took long to send, and may do better later
            shutil.rmtree(store.results(item), ignore_errors=True)
            store.update(item.id, state=ItemState.FAILED, failure=failure)
        else:
            self.rejected[item.id] = item.model_copy(update={"state": ItemState.FAILED, "failure": failure})
            for old in [*self.rejected][:-MOST_REJECTED]:
                self.rejected.pop(old, None)
            store.remove(item.id)

    def _make_highlights(self, entry_id: str) -> None:
        failed = True
        with suppress(LibraryRefusal, Unreadable, OSError):
            results = self._reviews.results(entry_id)
            job = HighlightsJob(results, self._reviews.video(entry_id), results / ".flickref-highlights.mp4")

            def wanted() -> bool:
                return (item := self._store.get(entry_id)) is None or item.state is ItemState.READY

            with closing(JobWorker(VIDEO_NICENESS)) as worker:
                ended = self._follow(entry_id, worker, job, wanted, pausable=True)
            if not (failed := ended != JobEnded()) and job.draft.exists():
                self._reviews.replace_highlights(results, job.draft)
            job.draft.unlink(missing_ok=True)
        if not self._closing.is_set():
            self._highlights.end(entry_id, failed)
            with suppress(LibraryRefusal, Unreadable, OSError):
                self._highlights.check(entry_id)  # the review may have changed again meanwhile

    def _follow(
        self, entry_id: str, worker: JobWorker, job: Job | HighlightsJob, wanted: Callable[[], bool], pausable: bool
    ) -> JobEnded | None:
        """Run a job to its end. Return None if it was stopped, since it is no longer wanted or the server is."""
        self.progress[entry_id] = JobProgress("judging" if isinstance(job, Job) else "highlights", None)
        try:
            worker.submit(job)
            while wanted() and not self._closing.is_set():
                if self._uploads.free_bytes() < RESERVE_BYTES // 2:
                    worker.close()
                    return JobEnded("disk_full")
                worker.pause(pausable and (self.period_running() or self._waiting(MediaKind.PHOTO) is not None))
                if isinstance(message := worker.receive(POLL_S), JobEnded):
                    return message
                if message:
                    share = min(message.done / message.total, 1.0) if message.total else None
                    self.progress[entry_id] = JobProgress(STAGES[message.stage], share)
            worker.close()
            return None
        finally:
            with self._ended:
                del self.progress[entry_id]
                self._ended.notify_all()

    def _settings_for(self, item: LibraryItem) -> Settings:
        """Return the settings for an item. Those that describe the table's own camera say nothing of a phone's."""
        table = self._settings()
        settings = Settings(language=table.language, decimal_comma=table.decimal_comma, readings=table.readings)
        return replace(
            settings,
            pitch_mm=item.pitch_mm,
            home_name=item.home_name or settings.home_name,
            away_name=item.away_name or settings.away_name,
        )
