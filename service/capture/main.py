"""The capture process's entry point: opens the camera or the file, and runs the capture loop on it."""

from __future__ import annotations

import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from service.capture.autofocus import Autofocus, FocusChanged
from service.capture.job_errors import JobErrors
from service.capture.loop import CaptureLoop
from service.capture.messages import CaptureConfig, CapturePhase, FrameReport
from service.capture.reader import HEARTBEAT_S, FrameReader
from service.capture.workers import BackgroundWorkers, ServerLink
from service.failures import CameraHung, CameraLost, NoPitch
from service.pipeline.frame_processor import FrameProcessor
from service.settings import Settings
from service.settings.address import Address
from service.sources.cameras.opening import open_camera
from service.sources.files.opening import open_file
from service.sources.source import Source

LOOP_PAUSE_S = 6.0  # time to read the last call before the clip starts again
RETRIES, RETRY_EVERY_S = 20, 1.0  # after these a new process tries, since libcamera lists cameras only as it starts


def capture(config: CaptureConfig, outbox: ServerLink, errors: JobErrors) -> None:
    """Run until the process is ended or a Failure is raised. The supervisor's restart also frees a hung driver."""
    settings, address = config.settings, config.source
    workers = BackgroundWorkers(outbox, settings, errors)
    while True:
        source = _open(address, settings, outbox)
        with closing(FrameReader(source.frames, config.live)) as reader:
            try:
                last, processor = analyse(source, reader, outbox, workers)
            except CameraLost as lost:
                outbox.post(FrameReport(CapturePhase.CAMERA_LOST, warnings=(str(lost),)))  # now, as closing may hang
                raise
        # The file has ended. Repeat its last report as a heartbeat, for ever unless it is to play again.
        restart_at = time.monotonic() + LOOP_PAUSE_S
        while time.monotonic() < restart_at or last.phase is not CapturePhase.ENDED or not config.loop:
            outbox.post(last)
            time.sleep(HEARTBEAT_S)
            if workers.apply_claim(processor) and last.position and processor.view:
                last = replace(last, position=processor.process(processor.view), warnings=processor.warnings)


def analyse(
    source: Source, reader: FrameReader, outbox: ServerLink, workers: BackgroundWorkers
) -> tuple[FrameReport, FrameProcessor]:
    """Run the capture loop to the end of a file, and begin it again whenever a camera's focus changes."""
    autofocus = Autofocus(source.lens, reader) if source.lens else None
    while True:
        processor = FrameProcessor(source, workers.settings)
        try:
            return CaptureLoop(source, reader, processor, outbox, workers, autofocus).run(), processor
        except NoPitch as failure:  # the set-up screen can still give the corners
            return FrameReport(CapturePhase.NO_PITCH, warnings=(str(failure),)), processor
        except FocusChanged:
            continue


def _open(address: Path | Address, settings: Settings, outbox: ServerLink) -> Source:
    """Open a file, or open a camera with retries, telling the server of each failure."""
    if not isinstance(address, Address):
        return open_file(address, settings)
    for _ in range(RETRIES):
        try:
            return open_camera(address, settings)
        except CameraLost as lost:
            outbox.post(FrameReport(CapturePhase.CAMERA_LOST, warnings=(str(lost),)))
            if isinstance(lost, CameraHung):
                raise
            time.sleep(RETRY_EVERY_S)
    return open_camera(address, settings)
