"""The capture process: one thread reads frames at their own pace, and another finds positions and facts in them."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Protocol

from rules.values.position import Position
from service.drawing.preview import preview
from service.live.messages import Message, Phase, Programme, Report
from service.live.playback import SIGN_OF_LIFE_S, Playback
from service.media.files import open_file
from service.media.source import Source
from service.pipeline.watching import Watcher
from vision import Frame

LOOP_PAUSE_S = 4.0  # time to read the last call before the clip starts again
SWITCH_S = 0.001  # the longest that decoding waits for the interpreter while analysis has it


class Post(Protocol):
    def post(self, message: Message) -> None: ...

    def offer_picture(self, encode: Callable[[], bytes]) -> None: ...


def capture(programme: Programme, outbox: Post) -> None:
    """Runs until the process is ended, or raises a Failure."""
    sys.setswitchinterval(SWITCH_S)
    while True:
        source = open_file(programme.path, programme.settings)
        with closing(source.frames):
            last = play(source, Watcher(source, programme.settings), outbox)
        rest_until = time.monotonic() + LOOP_PAUSE_S
        while time.monotonic() < rest_until or last.phase is Phase.STILL or not programme.loop:
            time.sleep(SIGN_OF_LIFE_S)
            outbox.post(last)


def play(source: Source, watcher: Watcher, outbox: Post, waits_for_refit: bool = True) -> Report:
    """Returns the report to repeat from now on. A file can wait for a refit, as a camera cannot."""
    report = Report(Phase.SEARCHING)  # never with facts, since it may be posted again
    outbox.post(report)

    def tell(frame: Frame, position: Position, dropped: int) -> None:
        nonlocal report
        phase = Phase.STILL if source.still else Phase.PLAYING
        report = Report(phase, position, watcher.table.pitch, watcher.warnings, dropped)
        facts = watcher.take_facts()
        outbox.post(replace(report, facts=facts) if facts else report)
        outbox.offer_picture(partial(preview, frame, watcher.table))

    for frame in source.frames:  # the clock starts only once the pitch is found
        outbox.offer_picture(partial(preview, frame, None))
        if position := watcher.watch(frame):
            tell(frame, position, 0)
            break
        outbox.post(report)
    watcher.finish()
    with closing(Playback(source.frames, lambda: outbox.post(report))) as playback:
        for frame in playback:
            if position := watcher.watch(frame, hurry=playback.behind):
                playback.hold(waits_for_refit and not position.steady)
                tell(frame, position, playback.dropped)
    report = replace(report, phase=Phase.STILL if source.still else Phase.ENDED, warnings=watcher.warnings)
    outbox.post(replace(report, facts=watcher.take_facts(ended=True)))
    return report
