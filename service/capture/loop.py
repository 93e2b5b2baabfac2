"""The capture process's loop, which is the same for a file and a camera: find the pitch, then analyse each frame."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import partial
from typing import NoReturn

from rules.values.position import Position
from service.capture.autofocus import Autofocus, FocusChanged
from service.capture.load_shedding import LoadShedder
from service.capture.messages import CapturePhase, FrameReport, Shed
from service.capture.reader import FrameReader
from service.capture.workers import BackgroundWorkers, ServerLink
from service.failures import CameraLost
from service.pipeline.frame_processor import FrameProcessor
from service.reports.drawing.preview import preview
from service.sources.source import Source
from service.system.gauges import temperature_c
from vision.frame import Frame

SHED_PREVIEW_EVERY_S = 1.0


class CaptureLoop:
    """Analyses one source's frames in real time, and posts a FrameReport to the server for each.

    A camera cannot wait, so it sheds load when analysis falls behind. A file sheds none, and pauses for a refit.
    """

    def __init__(
        self,
        source: Source,
        reader: FrameReader,
        processor: FrameProcessor,
        outbox: ServerLink,
        workers: BackgroundWorkers,
        autofocus: Autofocus | None = None,
    ) -> None:
        self._source, self._reader, self._processor = source, reader, processor
        self._outbox, self._workers, self._autofocus = outbox, workers, autofocus
        workers.arrivals, workers.autofocus = reader.arrivals, autofocus
        if autofocus:
            autofocus.show = self._show
        self._shedder = LoadShedder(temperature_c)
        self._report = FrameReport(CapturePhase.SEARCHING)  # the latest, without its facts, so that it can be repeated
        self._previewed_t = 0.0

    def run(self, pause_for_refit: bool = True) -> FrameReport:
        """Run to the end of a file and return the last report, or raise NoPitch.

        A camera ends in CameraLost, or in FocusChanged.
        """
        reader, processor, autofocus = self._reader, self._processor, self._autofocus
        self._find_pitch()
        reader.start_playing(lambda: self._outbox.post(replace(self._report, uptime=time.monotonic())))
        try:
            for number, frame in enumerate(reader):
                if position := processor.process(frame, hurry=bool(reader.queue)):
                    reader.queue.set_backpressure(pause_for_refit and not reader.live and not position.steady)
                    self._publish(frame, position, number)
                if autofocus and autofocus.requested:
                    break
        except CameraLost:
            self._finish()  # what was seen before the end still counts
            raise
        if autofocus:  # a camera's frames never end, so this is Refocus
            self._finish()
            if self._report.position and all(processor.colours):  # a new match has no position yet
                self._workers.set_colours(processor.colours)
            self._focus_on_lines(autofocus)
        phase = CapturePhase.STILL if self._source.still else CapturePhase.ENDED
        self._report = replace(self._report, phase=phase, warnings=processor.warnings)
        self._finish()
        return self._report

    def _find_pitch(self) -> None:
        """Read frames until one shows a pitch. Raise NoPitch if a file ends first."""
        reader, processor, post, autofocus = self._reader, self._processor, self._outbox.post, self._autofocus
        post(self._report)
        for frame in reader:
            self._show(frame)
            self._apply_requests()
            if position := processor.process(frame):
                if autofocus and autofocus.due_on_lines(processor.table):
                    self._focus_on_lines(autofocus)
                if reader.live:  # the search took seconds, so this position is too old to report
                    self._workers.trace(processor)
                    post(FrameReport(CapturePhase.SEARCHING, camera=self._source.address))
                else:
                    self._publish(frame, position, 0)
                return
            if processor.failed_frame is frame:
                reader.discard_backlog()
            post(self._no_pitch_report() if reader.live else self._report)
            may_focus = autofocus and (processor.failed_frame is frame or autofocus.requested)
            if autofocus and may_focus and autofocus.focus_without_pitch(frame):
                raise FocusChanged
        processor.require_pitch()

    def _show(self, frame: Frame) -> None:
        """Hand a frame that has no position to the background work, for the set-up screen."""
        self._workers.offer_preview(partial(preview, frame, None))
        self._workers.submit(self._source, frame, self._processor, None)

    def _focus_on_lines(self, autofocus: Autofocus) -> NoReturn:
        self._outbox.post(FrameReport(CapturePhase.SEARCHING))
        autofocus.focus_on_lines(self._processor.table)
        raise FocusChanged

    def _no_pitch_report(self) -> FrameReport:
        return FrameReport(CapturePhase.NO_PITCH, warnings=(self._processor.no_pitch_message, *self._source.warnings))

    def _publish(self, frame: Frame, position: Position, number: int) -> None:
        """Post a frame's report, then hand the frame to the background work that has not been shed."""
        reader, processor, workers, shedder = self._reader, self._processor, self._workers, self._shedder
        uptime = now = time.monotonic()
        if reader.live:
            uptime = reader.arrivals.uptime_of(frame)
            shedder.update(now, now - uptime, reader.queue.dropped, workers.unencoded_frames, position.steady)
        self._report = FrameReport(
            CapturePhase.STILL if self._source.still else CapturePhase.PLAYING,
            position,
            processor.table.pitch,
            processor.warnings,
            reader.dropped,
            uptime=uptime,
            capture_stats=shedder.capture_stats if reader.live else None,
            unfilmed_frames=workers.unencoded_frames,
            side_error=workers.failed_recently,
        )
        self._outbox.post(replace(self._report, facts=processor.take_facts()))
        workers.trace(processor)
        view = processor.view or frame
        if not shedder.sheds(Shed.PICTURE) or frame.t - self._previewed_t >= SHED_PREVIEW_EVERY_S:
            self._previewed_t = frame.t
            workers.offer_preview(partial(preview, view, processor.table))
        encode = not shedder.sheds(Shed.FILM) and not (shedder.sheds(Shed.HALF_THE_FILM) and number % 2)
        workers.submit(self._source, view, processor, position, encode)
        self._apply_requests()

    def _apply_requests(self) -> None:
        self._workers.apply_claim(self._processor)
        if self._workers.apply_new_teams(self._processor):
            self._report = FrameReport(CapturePhase.SEARCHING)
            self._outbox.post(self._report)

    def _finish(self) -> None:
        """Post the rest of the trace, and the facts that were waiting for later frames."""
        self._workers.flush_trace()
        if self._report.position:
            self._outbox.post(replace(self._report, facts=self._processor.take_facts(ended=True)))
