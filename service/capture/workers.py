"""The capture process's background work: encoding for replay, the trace, the camera's status, and close-ups."""

from __future__ import annotations

import io
import math
import os
import sys
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from typing import NamedTuple, Protocol

from calibration.table import Table
from rules.values.position import Position
from service.capture.autofocus import Autofocus
from service.capture.frame_queue import FrameQueue
from service.capture.job_errors import JobErrors
from service.capture.messages import (
    CameraSample,
    CameraStatus,
    CaptureMessage,
    CaptureReply,
    CaptureRequest,
    ClaimRequest,
    CloseUpRequest,
    Colours,
    FocusState,
    NewTeamsRequest,
    RefocusRequest,
    SampleRequest,
)
from service.capture.picture_quality import PictureQualityMeter, advice
from service.capture.reader import ArrivalMonitor
from service.capture.tracing import TraceSegmenter
from service.pipeline.frame_processor import FrameProcessor
from service.recording.encoder import SEGMENT_S, FootageEncoder
from service.reports.drawing.preview import preview
from service.settings import Settings
from service.sources.source import Source
from service.storage.records import table_record
from vision import Frame

NICENESS = 10  # so that encoding gives its core up to analysis
QUEUE_FRAMES = 16  # analysis may take the whole core while a shot lasts. With more, a replay would miss its end
QUEUE_BYTES = 72_000_000  # 16 frames of a Pi's camera
STATUS_EVERY_S = 2.0
CLOSE_UP_PX = 640


class ServerLink(Protocol):
    """The capture process's connection to the server. Outbox is the real one."""

    requests: SimpleQueue[CaptureRequest | None]

    def post(self, message: CaptureMessage) -> None: ...

    def offer_preview(self, encode: Callable[[], bytes]) -> None: ...


class AnalysedFrame(NamedTuple):
    """A frame with what analysis found in it, as it waits for the encoding thread."""

    source: Source
    frame: Frame
    table: Table | None
    position: Position | None
    encode: bool
    status_number: int  # rises when a CameraStatus is due, which therefore stays due if this frame is dropped
    colours: Colours
    focus: FocusState | None


class BackgroundWorkers:
    """Runs the background work on two threads, and drops frames rather than delay analysis.

    Its methods are called on the analysis thread.
    """

    def __init__(self, outbox: ServerLink, settings: Settings, errors: JobErrors | None = None) -> None:
        self._outbox, self.settings, self._errors = outbox, settings, errors or JobErrors()
        self._encoder = FootageEncoder(outbox.post) if settings.replay_mb > 0 or settings.record else None
        self._segmenter: TraceSegmenter | None = None
        self._queue = FrameQueue[AnalysedFrame](QUEUE_BYTES, QUEUE_FRAMES)
        self._claims: deque[ClaimRequest] = deque()
        self._new_teams: deque[NewTeamsRequest] = deque(maxlen=1)
        self._newest: AnalysedFrame | None = None
        self._status_t, self._status_number = 0.0, 0
        self._colours: Colours = (None, None)
        self._meter = PictureQualityMeter()
        self.arrivals = ArrivalMonitor()  # the capture loop sets these two for its source
        self.autofocus: Autofocus | None = None
        for job in (self._encode_and_measure, self._serve_requests):
            threading.Thread(target=job, daemon=True).start()

    @property
    def unencoded_frames(self) -> int:
        """The number of frames that the encoder had no time for. Those that were shed are not counted."""
        return self._queue.dropped

    @property
    def failed_recently(self) -> bool:
        return self._errors.recent

    def trace(self, processor: FrameProcessor) -> None:
        """Add the newest detections to the trace. Call it after every frame that gave a position."""
        if self._encoder:
            if self._segmenter is None or self._segmenter.processor is not processor:
                self._segmenter = TraceSegmenter(processor, self.settings, self._outbox.post)
            with self._errors.logged("the trace"):
                self._segmenter.add_frame()

    def flush_trace(self) -> None:
        if self._segmenter:
            with self._errors.logged("the trace"):
                self._segmenter.flush()

    def offer_preview(self, encode: Callable[[], bytes]) -> None:
        self._outbox.offer_preview(partial(self._preview, encode))

    def submit(
        self, source: Source, frame: Frame, processor: FrameProcessor, position: Position | None, encode: bool = True
    ) -> None:
        """Queue a frame to be encoded and to have its picture quality measured."""
        before = self._newest
        changed = before is None or before.source is not source or (before.position is None) != (position is None)
        focus = self.autofocus.state if self.autofocus else None
        if changed or (before and before.focus is not focus) or frame.t - self._status_t >= STATUS_EVERY_S:
            self._status_t, self._status_number, self._colours = frame.t, self._status_number + 1, processor.colours
        encode = bool(encode and self._encoder and position and not source.still)
        table = processor.table if position else None
        self._newest = AnalysedFrame(source, frame, table, position, encode, self._status_number, self._colours, focus)
        self._queue.put(frame, self._newest, expendable=not encode)

    def apply_claim(self, processor: FrameProcessor) -> bool:
        """Apply and answer the oldest waiting ClaimRequest. Return whether there was one and it was accepted."""
        if not self._claims:
            return False
        claim = self._claims.popleft()
        accepted = processor.claim(claim.figure, claim.team)
        self._outbox.post(CaptureReply(colours=processor.colours if accepted else None))
        return accepted

    def apply_new_teams(self, processor: FrameProcessor) -> bool:
        """Apply the newest NewTeamsRequest, and return whether there was one."""
        if not self._new_teams:
            return False
        self.flush_trace()
        self.set_colours(colours := self._new_teams.pop().colours)
        processor.forget_teams(*colours)
        self._segmenter, self._status_t = None, -math.inf
        return True

    def set_colours(self, colours: Colours) -> None:
        """Set the teams' colours with which the next processor and its trace begin."""
        self.settings = replace(self.settings, home=colours[0], away=colours[1])

    def close(self) -> None:
        self._queue.close()
        self._outbox.requests.put(None)

    def _encode_and_measure(self) -> None:
        if sys.platform == "linux":  # where a thread has a priority of its own
            os.nice(NICENESS)
        meter, status_sent = self._meter, 0
        while (item := self._queue.get(SEGMENT_S)) or not self._queue.closed:
            if encoder := self._encoder:
                self._encoder = FootageEncoder(self._outbox.post)  # stays in place only if the old one fails
                with self._errors.logged("filming"):
                    _encode(encoder, item)
                    self._encoder = encoder
            if item:
                status_due, status_sent = item.status_number > status_sent, item.status_number
                with self._errors.logged("inspecting the picture"):
                    meter.note(item.frame)
                    if status_due:
                        self._outbox.post(_camera_status(meter, item))

    def _preview(self, encode: Callable[[], bytes]) -> bytes:
        with self._errors.logged("the camera's picture"):
            return encode()
        return b""

    def _serve_requests(self) -> None:
        while request := self._outbox.requests.get():
            if isinstance(request, ClaimRequest):
                self._claims.append(request)
                continue
            if isinstance(request, NewTeamsRequest):
                self._new_teams.append(request)
                continue
            reply = CaptureReply()
            if isinstance(request, RefocusRequest) and self.autofocus:
                self.autofocus.requested, reply = True, CaptureReply(refocusing=True)
            elif isinstance(request, SampleRequest) and (item := self._newest):
                with self._errors.logged("sampling the camera"):
                    reply = CaptureReply(preview(item.frame, item.table), sample=self._sample(item))
            elif isinstance(request, CloseUpRequest):
                with self._errors.logged("a close-up"):
                    reply = CaptureReply(self._close_up(request))
            self._outbox.post(reply)

    def _sample(self, item: AnalysedFrame) -> CameraSample:
        source, frame = item.source, item.frame
        return CameraSample(
            source.name,
            frame.size_px,
            self.arrivals.fps,
            source.asked_fps,
            frame.exposure_s,
            tuple(source.warnings),
            self._meter.figures(frame, item.table),
            pitch_found=item.table is not None,
            focus=item.focus,
        )

    def _close_up(self, request: CloseUpRequest) -> bytes | None:
        """Draw the requested verdict on the newest frame, as a JPEG. Return None unless the camera is steady."""
        from service.reports.verdict_picture import verdict_picture
        from service.reports.verdict_text import DescribedVerdict, Question
        from service.reports.words import Words

        item, assessment = self._newest, request.assessment
        if not (item and item.table and item.position and item.position.steady):
            return None
        figure = next((each for each in assessment.position.figures if each.id == request.figure), None)
        judged = getattr(assessment, request.condition)
        question, words = Question[request.condition.upper()], Words(request.language)
        verdict = DescribedVerdict(question, judged[figure.id] if figure else judged, "", figure=figure, words=words)
        jpeg = io.BytesIO()
        verdict_picture(item.frame.rgb(), item.table, assessment, verdict, CLOSE_UP_PX).save(jpeg, "JPEG", quality=88)
        return jpeg.getvalue()


def _encode(encoder: FootageEncoder, item: AnalysedFrame | None) -> None:
    if item is None:
        encoder.flush()
    elif item.table and item.position and item.encode:
        encoder.add(item.frame, item.table, item.position.ball)
    else:
        encoder.flush_if_due(item.frame)


def _camera_status(meter: PictureQualityMeter, item: AnalysedFrame) -> CameraStatus:
    width, height = (round(side * item.source.downscale) for side in item.frame.size_px)
    figures, table = meter.figures(item.frame, item.table), table_record(item.table, []) if item.table else None
    return CameraStatus((width, height), table, item.colours, figures, advice(figures), item.focus)
