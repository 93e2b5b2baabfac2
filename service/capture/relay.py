"""The capture process's work for a camera, which waits for nobody and may go away."""

from __future__ import annotations

import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NoReturn

from service.capture.feed import Feed
from service.capture.messages import CapturePhase, FrameReport, Shed
from service.capture.shedding import LoadShedder
from service.capture.workers import BackgroundWorkers, Post
from service.failures import CameraHung, CameraLost, NoPitch
from service.pipeline.frame_processor import FrameProcessor
from service.reports.drawing.preview import preview
from service.settings import Settings
from service.settings.address import Address
from service.sources.cameras.opening import open_camera
from service.sources.source import Source
from service.system.gauges import temperature_c

TRIES, TRY_EVERY_S = 20, 1.0  # after these a new process tries, since libcamera lists cameras only as it starts
SHED_PICTURE_S = 1.0


def relay(address: Address, settings: Settings, outbox: Post, workers: BackgroundWorkers) -> NoReturn:
    """Runs until it raises CameraLost. The supervisor then starts afresh, which also frees a hung driver."""
    source = _wait_for(address, settings, outbox)
    with closing(Feed(source.frames)) as feed:
        outbox.post(FrameReport(CapturePhase.SEARCHING))
        processor = FrameProcessor(source, settings)
        try:
            _search(feed, source, processor, outbox, workers)
            _follow(feed, source, processor, outbox, workers)
        except CameraLost as lost:
            outbox.post(FrameReport(CapturePhase.CAMERA_LOST, warnings=(str(lost),)))  # now, since closing may hang
            raise
    raise AssertionError("a feed never ends")


def _wait_for(address: Address, settings: Settings, outbox: Post) -> Source:
    for _ in range(TRIES):
        try:
            return open_camera(address, settings)
        except CameraLost as lost:
            outbox.post(FrameReport(CapturePhase.CAMERA_LOST, warnings=(str(lost),)))
            if isinstance(lost, CameraHung):
                raise
            time.sleep(TRY_EVERY_S)
    return open_camera(address, settings)


def _search(feed: Feed, source: Source, processor: FrameProcessor, outbox: Post, workers: BackgroundWorkers) -> None:
    for frame in feed:
        workers.offer_picture(partial(preview, frame, None))
        workers.follow(source, frame, processor, None)
        workers.heed(processor)
        if processor.process(frame):
            workers.trace(processor)
            outbox.post(FrameReport(CapturePhase.SEARCHING, camera=source.again))
            return
        if processor.tried is frame:
            feed.start_afresh()
        try:
            processor.finish()
        except NoPitch as failure:
            outbox.post(FrameReport(CapturePhase.NO_PITCH, warnings=(str(failure), *source.warnings)))


def _follow(feed: Feed, source: Source, processor: FrameProcessor, outbox: Post, workers: BackgroundWorkers) -> None:
    feed.start_afresh()
    shedder, shown_t, report = LoadShedder(temperature_c), 0.0, None
    try:
        for count, frame in enumerate(feed):
            if not (position := processor.process(frame, hurry=feed.behind)):
                continue
            taken_at, now, view = feed.uptime_of(frame), time.monotonic(), processor.view or frame
            shedder.note(now, now - taken_at, feed.thinned, workers.unfilmed, position.steady)
            report = FrameReport(
                CapturePhase.PLAYING, position, processor.table.pitch, processor.warnings, feed.dropped
            )
            report = replace(
                report, capture_stats=shedder.capture_stats, uptime=taken_at, unfilmed_frames=workers.unfilmed
            )
            outbox.post(replace(report, facts=processor.take_facts(), side_error=workers.failing))
            workers.trace(processor)
            if not shedder.sheds(Shed.PICTURE) or frame.t - shown_t >= SHED_PICTURE_S:
                shown_t = frame.t
                workers.offer_picture(partial(preview, view, processor.table))
            filmed = not shedder.sheds(Shed.FILM) and not (shedder.sheds(Shed.HALF_THE_FILM) and count % 2)
            workers.follow(source, view, processor, position, filmed)
            workers.heed(processor)
    except CameraLost:
        workers.end_trace()
        if report:  # what was seen before the end still counts
            outbox.post(replace(report, facts=processor.take_facts(ended=True)))
        raise
