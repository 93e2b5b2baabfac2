"""The capture process: one thread reads frames at their own pace, and another finds positions and facts in them."""

from __future__ import annotations

import time
from contextlib import closing
from dataclasses import replace
from functools import partial

from rules.values.position import Position
from service.capture.messages import CaptureConfig, CapturePhase, FrameReport
from service.capture.playback import SIGN_OF_LIFE_S, Playback
from service.capture.relay import relay
from service.capture.workers import BackgroundWorkers, Post
from service.failures import NoPitch
from service.pipeline.frame_processor import FrameProcessor
from service.reports.drawing.preview import preview
from service.settings.address import Address
from service.sources.files.opening import open_file
from service.sources.source import Source
from vision import Frame

LOOP_PAUSE_S = 6.0  # time to read the last call before the clip starts again


def capture(config: CaptureConfig, outbox: Post) -> None:
    """Runs until the process is ended, or raises a Failure."""
    settings, address = config.settings, config.source
    workers = BackgroundWorkers(outbox, settings)
    if isinstance(address, Address):
        relay(address, settings, outbox, workers)
    while True:
        source = open_file(address, settings)
        processor = FrameProcessor(source, settings)
        try:
            with closing(source.frames):
                last = play(source, processor, outbox, workers)
        except NoPitch as failure:  # the set-up screen can still give the corners
            last = FrameReport(CapturePhase.NO_PITCH, warnings=(str(failure),))
        rest_until = time.monotonic() + LOOP_PAUSE_S
        while time.monotonic() < rest_until or last.phase is not CapturePhase.ENDED or not config.loop:
            outbox.post(last)
            time.sleep(SIGN_OF_LIFE_S)
            if workers.heed(processor) and last.position and processor.view:
                last = replace(last, position=processor.process(processor.view), warnings=processor.warnings)


def play(
    source: Source, processor: FrameProcessor, outbox: Post, workers: BackgroundWorkers, waits_for_refit: bool = True
) -> FrameReport:
    """Returns the report to repeat from now on. A file can wait for a refit, as a camera cannot."""
    report = FrameReport(CapturePhase.SEARCHING)  # never with facts, since it may be posted again
    outbox.post(report)

    def tell(frame: Frame, position: Position, dropped: int) -> None:
        nonlocal report
        phase = CapturePhase.STILL if source.still else CapturePhase.PLAYING
        report = FrameReport(phase, position, processor.table.pitch, processor.warnings, dropped)
        report = replace(report, unfilmed_frames=workers.unfilmed, side_error=workers.failing)
        facts, view = processor.take_facts(), processor.view or frame
        outbox.post(replace(report, facts=facts) if facts else report)
        workers.offer_picture(partial(preview, view, processor.table))
        workers.follow(source, view, processor, position)
        workers.trace(processor)
        workers.heed(processor)

    for frame in source.frames:  # the clock starts only once the pitch is found
        workers.offer_picture(partial(preview, frame, None))
        workers.follow(source, frame, processor, None)
        if position := processor.process(frame):
            tell(frame, position, 0)
            break
        outbox.post(report)
    processor.finish()
    with closing(Playback(source.frames, lambda: outbox.post(replace(report, uptime=time.monotonic())))) as playback:
        for frame in playback:
            if position := processor.process(frame, hurry=playback.behind):
                playback.hold(waits_for_refit and not position.steady)
                tell(frame, position, playback.dropped)
    workers.end_trace()
    report = replace(
        report, phase=CapturePhase.STILL if source.still else CapturePhase.ENDED, warnings=processor.warnings
    )
    outbox.post(replace(report, facts=processor.take_facts(ended=True)))
    return report
