"""The capture process: reads frames at their own pace and finds the position in each."""

from __future__ import annotations

import time
from contextlib import closing
from dataclasses import replace
from functools import partial

from service.drawing.preview import preview
from service.live.messages import Phase, Programme, Report
from service.live.outbox import Outbox
from service.live.pacing import Pacer
from service.media.files import open_file
from service.pipeline.watching import Watcher

SIGN_OF_LIFE_S = 0.5
LOOP_PAUSE_S = 2.0  # time to read the last verdicts before the clip starts again


def capture(programme: Programme, outbox: Outbox) -> None:
    """Runs until the process is ended, or raises a Failure."""
    while True:
        last = _play(programme, outbox)
        rest_until = time.monotonic() + LOOP_PAUSE_S
        while time.monotonic() < rest_until or last.phase is Phase.STILL or not programme.loop:
            outbox.post(last)
            time.sleep(SIGN_OF_LIFE_S)


def _play(programme: Programme, outbox: Outbox) -> Report:
    source = open_file(programme.path, programme.settings)
    report = Report(Phase.SEARCHING)
    outbox.post(report)

    def wait(seconds: float) -> None:
        """A file may hold one frame for a long time, which must not be taken for a hang."""
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > SIGN_OF_LIFE_S:
            time.sleep(SIGN_OF_LIFE_S)
            outbox.post(report)
        time.sleep(max(left, 0))

    with closing(source.frames):
        watcher, pacer = Watcher(source, programme.settings), Pacer(sleep=wait)
        for frame in source.frames:
            if report.position is None:  # the clock starts only once the pitch is found
                outbox.offer_picture(partial(preview, frame, None))
            elif not pacer.admit(frame.t):
                continue
            if position := watcher.watch(frame):
                phase = Phase.STILL if source.still else Phase.PLAYING
                report = Report(phase, position, watcher.table.pitch, watcher.warnings, pacer.dropped)
                outbox.offer_picture(partial(preview, frame, watcher.table))
            outbox.post(report)
    watcher.finish()
    return report if source.still else replace(report, phase=Phase.ENDED, warnings=watcher.warnings)
