"""What the capture process does besides analysis. It has threads of its own, and loses frames rather than delay any."""

from __future__ import annotations

import io
import logging
import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Protocol

from rules.values.position import Position
from service.capture.encoder_queue import EncoderQueue, QueuedFrame
from service.capture.messages import (
    CameraStatus,
    CaptureMessage,
    CaptureReply,
    CaptureRequest,
    ClaimRequest,
    CloseUpRequest,
    Colours,
)
from service.capture.picture_quality import PictureQualityMeter, advice
from service.capture.tracing import Tracer
from service.pipeline.frame_processor import FrameProcessor
from service.recording.encoder import RUN_S, FootageEncoder
from service.settings import Settings
from service.sources.source import Source
from service.storage.records import table_record
from vision import Frame

NICENESS = 10  # replay yields its core to analysis
OUTLOOK_EVERY_S = 2.0
CLOSE_UP_PX = 640
ERROR_SHOWN_S = 30.0  # and an error of the same job is logged again only after this

logger = logging.getLogger(__name__)


class Post(Protocol):
    requests: SimpleQueue[CaptureRequest | None]

    def post(self, message: CaptureMessage) -> None: ...

    def offer_picture(self, encode: Callable[[], bytes]) -> None: ...


class BackgroundWorkers:
    def __init__(self, outbox: Post, settings: Settings) -> None:
        self._outbox, self._settings = outbox, settings
        self._film = FootageEncoder(outbox.post) if settings.replay_mb > 0 or settings.record else None
        self._tracer: Tracer | None = None
        self._failed_at: dict[str, float] = {}  # by job
        self._sights = EncoderQueue()
        self._claims: deque[ClaimRequest] = deque()
        self._newest: QueuedFrame | None = None
        self._outlook_t = 0.0
        for job in (self._film_and_inspect, self._run_errands):
            threading.Thread(target=job, daemon=True).start()

    @property
    def unfilmed(self) -> int:
        """How many frames the film has lost for want of time, besides those shed."""
        return self._sights.unfilmed

    @property
    def failing(self) -> bool:
        """Whether a job has failed lately."""
        return any(time.monotonic() - t < ERROR_SHOWN_S for t in [*self._failed_at.values()])

    def trace(self, processor: FrameProcessor) -> None:
        """Call on the thread that watches, after every frame that gave a position."""
        if self._film:
            if self._tracer is None or self._tracer.processor is not processor:
                self._tracer = Tracer(processor, self._settings, self._outbox.post)
            with self._surviving("the trace"):
                self._tracer.follow()

    def end_trace(self) -> None:
        if self._tracer:
            with self._surviving("the trace"):
                self._tracer.flush()

    def offer_picture(self, encode: Callable[[], bytes]) -> None:
        self._outbox.offer_picture(partial(self._picture, encode))

    def follow(
        self, source: Source, frame: Frame, processor: FrameProcessor, position: Position | None, filmed: bool = True
    ) -> None:
        before = self._newest
        turned = before is None or before.source is not source or (before.position is None) != (position is None)
        colours: Colours | None = None
        if turned or frame.t - self._outlook_t >= OUTLOOK_EVERY_S:
            self._outlook_t, colours = frame.t, processor.colours
        filmed = bool(filmed and self._film and position and not source.still)
        self._newest = QueuedFrame(source, frame, processor.table if position else None, position, colours, filmed)
        self._sights.put(self._newest)

    def heed(self, processor: FrameProcessor) -> bool:
        """Call on the thread that watches. True if a claim was made."""
        if not self._claims:
            return False
        claim = self._claims.popleft()
        made = processor.claim(claim.figure, claim.team)
        self._outbox.post(CaptureReply(colours=processor.colours if made else None))
        return made

    def close(self) -> None:
        self._sights.close()
        self._outbox.requests.put(None)

    def _film_and_inspect(self) -> None:
        if sys.platform == "linux":  # where a thread has a priority of its own
            os.nice(NICENESS)
        inspector = PictureQualityMeter()
        while (sight := self._sights.take(RUN_S)) or not self._sights.closed:
            if self._film:
                film, self._film = (
                    self._film,
                    FootageEncoder(self._outbox.post),
                )  # an encoder that fails is not used again
                with self._surviving("filming"):
                    _film(film, sight)
                    self._film = film
            if sight:
                with self._surviving("inspecting the picture"):
                    self._inspect(inspector, sight)

    def _inspect(self, inspector: PictureQualityMeter, sight: QueuedFrame) -> None:
        source, frame, table, _, colours, _ = sight
        inspector.note(frame)
        if colours:
            width, height = (round(side * source.downscale) for side in frame.size_px)
            figures, record = inspector.figures(frame, table), table_record(table, []) if table else None
            self._outbox.post(CameraStatus((width, height), record, colours, figures, advice(figures)))

    @contextmanager
    def _surviving(self, job: str) -> Iterator[None]:
        """No side job is worth the judging, or the jobs that follow it."""
        try:
            yield
        except Exception:
            if time.monotonic() - self._failed_at.get(job, -math.inf) > ERROR_SHOWN_S:
                logger.exception("%s failed, and will be tried again", job)
                self._failed_at[job] = time.monotonic()

    def _picture(self, encode: Callable[[], bytes]) -> bytes:
        with self._surviving("the camera's picture"):
            return encode()
        return b""

    def _run_errands(self) -> None:
        while capture_request := self._outbox.requests.get():
            if isinstance(capture_request, ClaimRequest):
                self._claims.append(capture_request)
                continue
            reply = CaptureReply()
            with self._surviving("a close-up"):
                reply = CaptureReply(self._close_up(capture_request))
            self._outbox.post(reply)

    def _close_up(self, capture_request: CloseUpRequest) -> bytes | None:
        from service.reports.verdict_picture import verdict_picture
        from service.reports.verdict_text import DescribedVerdict, Question

        sight, assessment = self._newest, capture_request.assessment
        if not (sight and sight.table and sight.position and sight.position.steady):
            return None
        figure = next((each for each in assessment.position.figures if each.id == capture_request.figure), None)
        judged = getattr(assessment, capture_request.condition)
        finding = DescribedVerdict(
            Question[capture_request.condition.upper()], judged[figure.id] if figure else judged, "", "", figure
        )
        jpeg = io.BytesIO()
        verdict_picture(sight.frame.rgb(), sight.table, assessment, finding, CLOSE_UP_PX).save(jpeg, "JPEG", quality=88)
        return jpeg.getvalue()


def _film(film: FootageEncoder, sight: QueuedFrame | None) -> None:
    if sight is None:
        film.flush()
    elif sight.table and sight.position and sight.filmed:
        film.add(sight.frame, sight.table, sight.position.ball)
    else:
        film.pass_over(sight.frame)
