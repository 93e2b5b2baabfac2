"""The capture process's work for a camera, which waits for nobody and may go away."""

from __future__ import annotations

import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NoReturn

from service.cameras.opening import open_camera
from service.device.gauges import temperature_c
from service.drawing.preview import preview
from service.failures import CameraHung, CameraLost, NoPitch
from service.live.feed import Feed
from service.live.messages import Phase, Report, Shed
from service.live.shedding import Shedder
from service.live.sideline import Post, Sideline
from service.media.source import Source
from service.pipeline.watching import Watcher
from service.settings import Settings
from service.settings.address import Address

TRIES, TRY_EVERY_S = 20, 1.0  # after these a new process tries, since libcamera lists cameras only as it starts
SHED_PICTURE_S = 1.0


def relay(address: Address, settings: Settings, outbox: Post, sideline: Sideline) -> NoReturn:
    """Runs until it raises CameraLost. The supervisor then starts afresh, which also frees a hung driver."""
    source = _wait_for(address, settings, outbox)
    with closing(Feed(source.frames)) as feed:
        outbox.post(Report(Phase.SEARCHING))
        watcher = Watcher(source, settings)
        try:
            _search(feed, source, watcher, outbox, sideline)
            _follow(feed, source, watcher, outbox, sideline)
        except CameraLost as lost:
            outbox.post(Report(Phase.CAMERA_LOST, warnings=(str(lost),)))  # now, since closing may hang
            raise
    raise AssertionError("a feed never ends")


def _wait_for(address: Address, settings: Settings, outbox: Post) -> Source:
    for _ in range(TRIES):
        try:
            return open_camera(address, settings)
        except CameraLost as lost:
            outbox.post(Report(Phase.CAMERA_LOST, warnings=(str(lost),)))
            if isinstance(lost, CameraHung):
                raise
            time.sleep(TRY_EVERY_S)
    return open_camera(address, settings)


def _search(feed: Feed, source: Source, watcher: Watcher, outbox: Post, sideline: Sideline) -> None:
    for frame in feed:
        sideline.offer_picture(partial(preview, frame, None))
        sideline.follow(source, frame, watcher, None)
        sideline.heed(watcher)
        if watcher.watch(frame):
            sideline.trace(watcher)
            outbox.post(Report(Phase.SEARCHING, camera=source.again))
            return
        if watcher.tried is frame:
            feed.start_afresh()
        try:
            watcher.finish()
        except NoPitch as failure:
            outbox.post(Report(Phase.NO_PITCH, warnings=(str(failure), *source.warnings)))


def _follow(feed: Feed, source: Source, watcher: Watcher, outbox: Post, sideline: Sideline) -> None:
    feed.start_afresh()
    shedder, shown_t, report = Shedder(temperature_c), 0.0, None
    try:
        for count, frame in enumerate(feed):
            if not (position := watcher.watch(frame, hurry=feed.behind)):
                continue
            taken_at, now, view = feed.uptime_of(frame), time.monotonic(), watcher.view or frame
            shedder.note(now, now - taken_at, feed.thinned, sideline.unfilmed, position.steady)
            report = Report(Phase.PLAYING, position, watcher.table.pitch, watcher.warnings, feed.dropped)
            report = replace(report, vitals=shedder.vitals, uptime=taken_at, unfilmed_frames=sideline.unfilmed)
            outbox.post(replace(report, facts=watcher.take_facts(), side_error=sideline.failing))
            sideline.trace(watcher)
            if not shedder.sheds(Shed.PICTURE) or frame.t - shown_t >= SHED_PICTURE_S:
                shown_t = frame.t
                sideline.offer_picture(partial(preview, view, watcher.table))
            filmed = not shedder.sheds(Shed.FILM) and not (shedder.sheds(Shed.HALF_THE_FILM) and count % 2)
            sideline.follow(source, view, watcher, position, filmed)
            sideline.heed(watcher)
    except CameraLost:
        sideline.end_trace()
        if report:  # what was seen before the end still counts
            outbox.post(replace(report, facts=watcher.take_facts(ended=True)))
        raise
