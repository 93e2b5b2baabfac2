"""Replays: the seconds round a call, and then its moment again, slowly. They are read from the file afresh."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from rules.values.calls import Kind
from service.reports.call_evidence import CallEvidence
from service.reports.captions import banner, scoreboard
from service.reports.collector import ReportCollector
from service.reports.drawing import shapes
from service.reports.drawing.canvas import Box, crop_to_rgb, fitted, scene_size, table_box
from service.reports.drawing.video_overlay import caption
from service.reports.mp4 import Encoder
from service.reports.score import GoalCandidate, GoalStatus
from service.reports.teams import team_colours
from service.settings import Settings
from service.sources.files.video import Video
from vision.frame import Frame, Pixels

LEAD_S, LONGEST_LEAD_S, TAIL_S = 1.0, 3.0, 1.0  # before the ball is played, before the call at most, and after it
SLOW_LEAD_S, SLOW_TAIL_S, SLOWING = 0.35, 0.25, 5
MOST_FPS, MOST_SLOW_FPS = 32, 65
MOST_READERS = 3
REPLAY_PX, REPLAY_CRF = (540, 360), 28
HIGHLIGHTS_PX, HIGHLIGHTS_CRF = (1280, 1280), 23
HIGHLIGHTS_LEAD_S = 3.0

Window = tuple[float, float]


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


def worth_a_replay(all_evidence: Sequence[CallEvidence], candidates: Mapping[int, GoalCandidate]) -> list[int]:
    """Return the indices of the goals and close calls, those that matter most first."""

    def rank(index: int) -> int:
        if index in candidates:
            return {GoalStatus.OPEN: 0, GoalStatus.COUNTED: 1, GoalStatus.DISMISSED: 2}[candidates[index].standing]
        return 4 if all_evidence[index].call.kind is Kind.SHOOTABLE else 3

    close = [index for index, each in enumerate(all_evidence) if each.call.query and not each.call.kind.commentary]
    return sorted({*candidates, *close}, key=lambda index: (rank(index), index))


def replay(renderer: ReplayRenderer, evidence: CallEvidence, scratch: Path) -> bytes:
    assert evidence.box
    size_px = scene_size(evidence.box, REPLAY_PX)
    with closing(Encoder(scratch, size_px, REPLAY_CRF)) as encoder:
        frames = renderer.frames(_window(evidence, LEAD_S))
        length_s = _play(frames, evidence, evidence.box, size_px, encoder, 0.0, lambda rgb, t: None)
    return scratch.read_bytes() if length_s else b""


def highlights(
    renderer: ReplayRenderer, collector: ReportCollector, settings: Settings, path: Path
) -> Generator[tuple[int, int], None, None]:
    """Write the highlights video while iterated, yielding how many moments are done and how many there are."""
    candidates, all_evidence, chosen = collector.candidates, collector.all_evidence, list[CallEvidence]()
    for index in worth_a_replay(all_evidence, candidates):  # one that another already shows is left out
        t = all_evidence[index].call.t
        shown = any(start < t < stop for start, stop in (_window(each, LEAD_S) for each in chosen))
        if index in candidates or not shown:
            chosen.append(all_evidence[index])
    if not chosen or not collector.clearest_frame:
        return
    colours = team_colours(settings, collector.colours)
    size_px = fitted(table_box(collector.clearest_frame.table), HIGHLIGHTS_PX)
    with closing(Encoder(path, size_px, HIGHLIGHTS_CRF)) as encoder:
        at_s = 0.0
        for done, evidence in enumerate(sorted(chosen, key=lambda each: each.call.t), 1):

            def write(rgb: Pixels, t: float, evidence: CallEvidence = evidence) -> None:
                so_far = [candidate for candidate in candidates.values() if candidate.t <= t]
                caption(rgb, scoreboard(t, so_far, colours, settings), 0, 0)
                if t >= evidence.call.t:
                    caption(rgb, banner(evidence.call, settings), 0.5, 1)

            frames = renderer.frames(_window(evidence, HIGHLIGHTS_LEAD_S))
            box = table_box(evidence.table, size_px[0] / size_px[1])
            at_s = _play(frames, evidence, box, size_px, encoder, at_s, write)
            yield done, len(chosen)


def _window(evidence: CallEvidence, lead_s: float) -> Window:
    t = evidence.call.t
    return max(min(evidence.since_s, t), t - LONGEST_LEAD_S) - lead_s, t + TAIL_S


def _play(
    frames: Iterator[Frame],
    evidence: CallEvidence,
    box: Box,
    size_px: tuple[int, int],
    encoder: Encoder,
    at_s: float,
    write: Callable[[Pixels, float], None],
) -> float:
    """Add a moment to the video from `at_s`, at normal speed and then slowly. Return the time at which it ends."""
    slow: list[tuple[float, Pixels]] = []
    zero_s, last_s = None, -math.inf
    for frame in frames:
        slowly, due = -SLOW_LEAD_S <= frame.t - evidence.call.t <= SLOW_TAIL_S, frame.t - last_s >= 1 / MOST_FPS
        if slowly or due:
            write(rgb := crop_to_rgb(frame, box, size_px), frame.t)
            if slowly:
                slow.append((frame.t, rgb))
            if due:
                zero_s, last_s = frame.t - at_s if zero_s is None else zero_s, frame.t
                encoder.add(rgb, frame.t - zero_s)
    if zero_s is None:
        return at_s
    at_s = end_s = last_s - zero_s + 1 / MOST_FPS
    for t, rgb in slow:
        caption(rgb, ((f"{SLOWING} times slower", shapes.INK),), 1, 0)
        encoder.add(rgb, end_s := at_s + SLOWING * (t - slow[0][0]))
    return end_s + 1 / MOST_FPS
