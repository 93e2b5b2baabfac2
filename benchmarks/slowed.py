"""Whether the live path, with its analysis slowed to stand in for a Pi, gives the same goals and outs as `analyze`.

    python benchmarks/slowed.py [--times 4] [VIDEO ...]

A video's analyze options are the list "options" in a .json file of the same name, if there is one. With no video, it
takes the demo clip, which is synthetic. Frames come as from a camera: on time, and without waiting for a refit.
The capture loop is slowed by its processor time, so other load on the machine matters little. Decoding costs nothing,
since a camera needs none, and nor does judging, which has its own process. It lists every call that differs, and exits
1 if a goal or an out does, or if memory passes 500 MB.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from typing import cast

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy loads

from photo import DEMO_OPTIONS, run

from rules.values.calls import Kind
from rules.values.terms import Mode
from service.capture.loop import CaptureLoop
from service.capture.messages import CaptureConfig, CaptureMessage, CaptureRequest
from service.capture.reader import FrameReader
from service.capture.tuning import tune_process
from service.capture.workers import BackgroundWorkers
from service.cli.options import read_settings
from service.pipeline.frame_processor import FrameProcessor
from service.sources.demo import CLIP
from service.sources.files.opening import open_file
from service.storage.schemas import CallRecord
from service.system.process import prepare_process
from service.table.session import TableSession
from vision import Frame

SAME_TIME_S = 0.25
MOST_MB = 500
GOALS_AND_OUTS = (Kind.GOAL, Kind.NO_GOAL, Kind.OUT)


class SlowedReader(FrameReader):
    """Fills the real queue by a clock of its own, which runs at some times the processor time of the loop's thread."""

    def __init__(self, frames: Generator[Frame, None, None], times: float) -> None:
        super().__init__(frames, live=False)
        self._times = times
        self._playing = False
        self.elsewhere_s = 0.0  # of this thread's time, that a Pi spends in another process
        self.busy_s = self.longest_lag_s = self.now_s = 0.0

    def start_playing(self, heartbeat: Callable[[], None] = lambda: None) -> None:
        self._playing = True

    def __iter__(self) -> Iterator[Frame]:
        return self._paced() if self._playing else self._frames

    def _paced(self) -> Iterator[Frame]:
        for arriving in self._frames:
            yield from self._analysed_until(arriving.t)
            self.now_s = max(self.now_s, arriving.t)
            self.queue.put(arriving, arriving)
        yield from self._analysed_until(math.inf)

    def _analysed_until(self, t: float) -> Iterator[Frame]:
        while self.now_s < t and (frame := self.queue.get(0)):
            started = time.thread_time() - self.elsewhere_s
            yield frame
            taken_s = self._times * (time.thread_time() - self.elsewhere_s - started)
            self.now_s, self.busy_s = self.now_s + taken_s, self.busy_s + taken_s
            self.longest_lag_s = max(self.longest_lag_s, self.now_s - frame.t)


class InProcessLink:
    """Hands reports straight to the session."""

    def __init__(self, session: TableSession, reader: SlowedReader) -> None:
        self._session, self._reader = session, reader
        self.requests: SimpleQueue[CaptureRequest | None] = SimpleQueue()

    def post(self, message: CaptureMessage) -> None:
        started = time.thread_time()
        self._session.receive(message)
        self._reader.elsewhere_s += time.thread_time() - started

    def offer_preview(self, encode: Callable[[], bytes]) -> None:
        """Ignore the preview, since no page is open."""


def options_of(video: Path) -> list[str]:
    beside = video.with_suffix(".json")
    if video == CLIP:
        return DEMO_OPTIONS
    return [*json.loads(beside.read_text())["options"]] if beside.exists() else []


def analyze_calls(video: Path) -> list[CallRecord]:
    with tempfile.TemporaryDirectory() as folder:
        run(["-m", "service", "analyze", str(video), *options_of(video), "--no-report", "--out", folder])
        return [*map(json.loads, Path(folder, "calls.jsonl").read_text().splitlines())]


def live_calls(video: Path, times: float) -> tuple[list[CallRecord], SlowedReader]:
    """Return the live path's calls, and the reader that paced it."""
    options = [word for word in options_of(video) if word != "--no-report"]
    named = {name[2:].replace("-", "_"): value for name, value in zip(options[::2], options[1::2], strict=True)}
    settings = replace(read_settings(**named), mode=Mode.AUTO)  # as analyze judges
    source = open_file(video, settings)
    with (
        closing(SlowedReader(source.frames, times)) as reader,
        tempfile.TemporaryDirectory() as folder,
        closing(TableSession(CaptureConfig(video, settings), Path(folder))) as session,
        closing(BackgroundWorkers(link := InProcessLink(session, reader), replace(settings, replay_mb=0))) as workers,
    ):
        CaptureLoop(source, reader, FrameProcessor(source, settings), link, workers).run(pause_for_refit=False)
    began_s = session.logged_match.timeline.offset or 0.0  # a match's time includes the search for the pitch
    calls = [cast(CallRecord, call | {"t": call["t"] - began_s}) for call in session.logged_match.calls]
    return calls, reader


def unmatched(calls: list[CallRecord], others: list[CallRecord]) -> list[CallRecord]:
    """Return the calls that have no counterpart, each of the others serving for one at most."""
    left, alone = [*others], []
    for call in calls:
        like = (each for each in left if outcome(each) == outcome(call) and abs(each["t"] - call["t"]) < SAME_TIME_S)
        if match := next(like, None):
            left.remove(match)
        else:
            alone.append(call)
    return alone


def outcome(call: CallRecord) -> tuple[object, ...]:
    return call["kind"], call["verdict"], call["team"], call["restart"]


def compare(video: Path, times: float) -> bool:
    """Print how the live path fared on a video, and return whether its goals and outs are those of `analyze`."""
    expected, (made, reader) = analyze_calls(video), live_calls(video, times)
    goals_and_outs = sum(call["kind"] in GOALS_AND_OUTS for call in expected)
    print(
        f"{video.name}: {len(expected)} calls, {goals_and_outs} of them goals and outs. "
        f"Live: busy for {reader.busy_s / reader.now_s:.0%} of the time, "
        f"at most {reader.longest_lag_s:.2f} s behind, {reader.dropped} frames dropped"
    )
    differences = {"analyze": unmatched(expected, made), "live": unmatched(made, expected)}
    for name, calls in differences.items():
        for call in calls:
            print(f"  only {name}: {call['t']:.2f} s {call['text']}", flush=True)
    return not any(call["kind"] in GOALS_AND_OUTS for calls in differences.values() for call in calls)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--times", type=float, default=4)
    parser.add_argument("videos", type=Path, nargs="*", default=[CLIP])
    args = parser.parse_args()
    prepare_process()
    tune_process()
    differing = sum(not compare(video, args.times) for video in args.videos)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(
        f"Goals or outs differ in {differing} of {len(args.videos)}. The live path's peak memory was {peak_mb:.0f} MB."
    )
    return int(differing > 0 or peak_mb > MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
