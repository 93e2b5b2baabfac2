"""Replays: the seconds round a call or a shot, and then its moment again, slowly. They are read afresh."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from rules.values.calls import Call, Kind
from service.reports.call_evidence import webp
from service.reports.drawing import shapes
from service.reports.drawing.canvas import Box, crop_to_rgb, scene_size
from service.reports.drawing.video_overlay import caption
from service.reports.mp4 import Encoder
from service.reports.score import GoalCandidate, GoalStatus
from service.reports.words import Words
from service.settings import Settings
from service.sources.files.video import Video
from vision.frame import Frame, Pixels

LEAD_S, LONGEST_LEAD_S, TAIL_S = 1.0, 3.0, 1.0  # before the ball is played, before the call at most, and after it
SLOW_LEAD_S, SLOW_TAIL_S, SLOWING = 0.35, 0.25, 5
MOST_FPS, MOST_SLOW_FPS = 32, 65
MOST_READERS = 3
REPLAY_PX, REPLAY_CRF = (540, 360), 28

Window = tuple[float, float]


class ReplayMoment(NamedTuple):
    t: float
    since_s: float  # when the move began
    box: Box  # the part of the picture to show

    def window(self, lead_s: float) -> Window:
        return max(min(self.since_s, self.t), self.t - LONGEST_LEAD_S) - lead_s, self.t + TAIL_S


class ReplayRenderer:
    """Reads stretches of a video. A reader only goes forwards, so an overlapping stretch opens another."""

    def __init__(self, path: Path, settings: Settings, judged: Window) -> None:
        self._path, self._settings, self._judged = path, settings, judged
        self._read_to: dict[Video, float] = {}

    def frames(self, window: Window) -> Iterator[Frame]:
        from_s, to_s = max(window[0], self._judged[0]), min(window[1], self._judged[1])
        behind = [video for video, t in self._read_to.items() if t < from_s]
        if not behind and len(self._read_to) == MOST_READERS:
            del self._read_to[spent := max(self._read_to, key=self._read_to.__getitem__)]
            spent.close()
        salvaged = next((video.salvaged for video in self._read_to), None)
        video = max(behind, key=self._read_to.__getitem__) if behind else Video(self._path, self._settings, salvaged)
        self._read_to[video] = to_s
        return video.frames(from_s, to_s, MOST_SLOW_FPS)

    def close(self) -> None:
        for video in self._read_to:
            video.close()


def importance(call: Call, candidate: GoalCandidate | None) -> int | None:
    """Return how much a call deserves a replay, from 0 for the most. Only goals and close calls get one."""
    if candidate:
        return {GoalStatus.OPEN: 0, GoalStatus.COUNTED: 1, GoalStatus.DISMISSED: 2}[candidate.standing]
    if call.query and not call.kind.commentary:
        return 4 if call.kind is Kind.SHOOTABLE else 3
    return None


def replay(renderer: ReplayRenderer, moment: ReplayMoment, scratch: Path, words: Words) -> tuple[bytes, bytes | None]:
    """Return a moment's replay, and a still picture of it if any frame shows it."""
    size_px, stills = scene_size(moment.box, REPLAY_PX), list[bytes]()

    def keep_still(rgb: Pixels, t: float) -> None:
        if t >= moment.t and not stills:
            stills.append(webp(Image.fromarray(rgb)))

    with closing(Encoder(scratch, size_px, REPLAY_CRF)) as encoder:
        play(renderer.frames(moment.window(LEAD_S)), moment, size_px, encoder, 0.0, keep_still, words)
    return scratch.read_bytes(), next(iter(stills), None)


def play(
    frames: Iterator[Frame],
    moment: ReplayMoment,
    size_px: tuple[int, int],
    encoder: Encoder,
    at_s: float,
    write: Callable[[Pixels, float], None],
    words: Words,
) -> float:
    """Add a moment to the video from `at_s`, at normal speed and then slowly. Return the time at which it ends."""
    slow: list[tuple[float, Pixels]] = []
    zero_s, last_s = None, -math.inf
    for frame in frames:
        slowly, due = -SLOW_LEAD_S <= frame.t - moment.t <= SLOW_TAIL_S, frame.t - last_s >= 1 / MOST_FPS
        if slowly or due:
            write(rgb := crop_to_rgb(frame, moment.box, size_px), frame.t)
            if slowly:
                slow.append((frame.t, rgb))
            if due:
                zero_s, last_s = frame.t - at_s if zero_s is None else zero_s, frame.t
                encoder.add(rgb, frame.t - zero_s)
    if zero_s is None:  # the file is damaged here
        encoder.add(np.zeros((size_px[1], size_px[0], 3), np.uint8), at_s)
        return at_s + 1 / MOST_FPS
    at_s = end_s = last_s - zero_s + 1 / MOST_FPS
    for t, rgb in slow:
        caption(rgb, ((words("slower", times=SLOWING), shapes.INK),), 1, 0)
        encoder.add(rgb, end_s := at_s + SLOWING * (t - slow[0][0]))
    return end_s + 1 / MOST_FPS
