"""The capture process: one thread reads frames at their own pace, and another finds positions and facts in them."""

from __future__ import annotations

import time
from contextlib import closing
from dataclasses import replace
from functools import partial

from rules.values.position import Position
from service.drawing.preview import preview
from service.failures import NoPitch
from service.live.messages import Phase, Programme, Report
from service.live.playback import SIGN_OF_LIFE_S, Playback
from service.live.relay import relay
from service.live.sideline import Post, Sideline
from service.media.files import open_file
from service.media.source import Source
from service.pipeline.watching import Watcher
from service.settings.address import Address
from vision import Frame

LOOP_PAUSE_S = 6.0  # time to read the last call before the clip starts again


def capture(programme: Programme, outbox: Post) -> None:
    """Runs until the process is ended, or raises a Failure."""
    settings, address = programme.settings, programme.source
    sideline = Sideline(outbox, settings)
    if isinstance(address, Address):
        relay(address, settings, outbox, sideline)
    while True:
        source = open_file(address, settings)
        watcher = Watcher(source, settings)
        try:
            with closing(source.frames):
                last = play(source, watcher, outbox, sideline)
        except NoPitch as failure:  # the set-up screen can still give the corners
            last = Report(Phase.NO_PITCH, warnings=(str(failure),))
        rest_until = time.monotonic() + LOOP_PAUSE_S
        while time.monotonic() < rest_until or last.phase is not Phase.ENDED or not programme.loop:
            outbox.post(last)
            time.sleep(SIGN_OF_LIFE_S)
            if sideline.heed(watcher) and last.position and watcher.view:
                last = replace(last, position=watcher.watch(watcher.view), warnings=watcher.warnings)


def play(source: Source, watcher: Watcher, outbox: Post, sideline: Sideline, waits_for_refit: bool = True) -> Report:
    """Returns the report to repeat from now on. A file can wait for a refit, as a camera cannot."""
    report = Report(Phase.SEARCHING)  # never with facts, since it may be posted again
    outbox.post(report)

    def tell(frame: Frame, position: Position, dropped: int) -> None:
        nonlocal report
        phase = Phase.STILL if source.still else Phase.PLAYING
        report = Report(phase, position, watcher.table.pitch, watcher.warnings, dropped)
        report = replace(report, unfilmed_frames=sideline.unfilmed, side_error=sideline.failing)
        facts, view = watcher.take_facts(), watcher.view or frame
        outbox.post(replace(report, facts=facts) if facts else report)
        sideline.offer_picture(partial(preview, view, watcher.table))
        sideline.follow(source, view, watcher, position)
        sideline.trace(watcher)
        sideline.heed(watcher)

    for frame in source.frames:  # the clock starts only once the pitch is found
        sideline.offer_picture(partial(preview, frame, None))
        sideline.follow(source, frame, watcher, None)
        if position := watcher.watch(frame):
            tell(frame, position, 0)
            break
        outbox.post(report)
    watcher.finish()
    with closing(Playback(source.frames, lambda: outbox.post(replace(report, uptime=time.monotonic())))) as playback:
        for frame in playback:
            if position := watcher.watch(frame, hurry=playback.behind):
                playback.hold(waits_for_refit and not position.steady)
                tell(frame, position, playback.dropped)
    sideline.end_trace()
    report = replace(report, phase=Phase.STILL if source.still else Phase.ENDED, warnings=watcher.warnings)
    outbox.post(replace(report, facts=watcher.take_facts(ended=True)))
    return report
