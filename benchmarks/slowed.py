"""Whether the live path, with its analysis slowed to stand in for a Pi, makes the same calls as `analyze`.

    python benchmarks/slowed.py [--times 4] [VIDEO ...]

A video's analyze options are the list "options" in a .json file of the same name, if there is one. With no video, it
takes the demo clip, which is synthetic. Frames come as from a camera: on time, and without waiting for a refit.
Decoding is not slowed, since a camera needs none. Needs two idle cores. Exits 1 if any calls differ, or if memory
passes 500 MB.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from typing import cast

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy loads

from photo import DEMO_OPTIONS, run

from rules.values.position import Position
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
from service.table.session import TableSession
from vision import Frame

SAME_TIME_S = 0.25
MOST_MB = 500


class SlowedFrameProcessor(FrameProcessor):
    times = 1.0
    started = False  # the clock waits for start-up, so slowing that would only make the run longer
    longest_s = 0.0

    def process(self, frame: Frame, hurry: bool = False) -> Position | None:
        wall, cpu = time.monotonic(), time.thread_time()
        position = super().process(frame, hurry)
        if self.started:
            slowed_s = self.times * (time.thread_time() - cpu)
            self.longest_s = max(self.longest_s, slowed_s)
            time.sleep(max(wall + slowed_s - time.monotonic(), 0))
        self.started = position is not None
        return position


class InProcessLink:
    """Hands reports straight to the session, so that judging too delays the next frame."""

    def __init__(self, session: TableSession) -> None:
        self._session = session
        self.requests: SimpleQueue[CaptureRequest | None] = SimpleQueue()

    def post(self, message: CaptureMessage) -> None:
        self._session.receive(message)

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


def live_calls(video: Path, times: float) -> tuple[list[CallRecord], int, float]:
    """Return the live path's calls, the number of frames dropped, and the longest time that one frame took."""
    options = [word for word in options_of(video) if word != "--no-report"]
    named = {name[2:].replace("-", "_"): value for name, value in zip(options[::2], options[1::2], strict=True)}
    settings = replace(read_settings(**named), mode=Mode.AUTO)  # as analyze judges
    source = open_file(video, settings)
    with (
        closing(FrameReader(source.frames, live=False)) as reader,
        tempfile.TemporaryDirectory() as folder,
        closing(TableSession(CaptureConfig(video, settings), Path(folder))) as session,
        closing(BackgroundWorkers(link := InProcessLink(session), replace(settings, replay_mb=0))) as workers,
    ):
        processor = SlowedFrameProcessor(source, settings)
        processor.times = times
        last = CaptureLoop(source, reader, processor, link, workers).run(pause_for_refit=False)
    began_s = session.logged_match.timeline.offset or 0.0  # a match's time includes the search for the pitch
    calls = [cast(CallRecord, call | {"t": call["t"] - began_s}) for call in session.logged_match.calls]
    return calls, last.dropped_frames, processor.longest_s


def outcomes(calls: list[CallRecord]) -> list[tuple[object, ...]]:
    return [(call["kind"], call["verdict"], call["team"], call["restart"]) for call in calls]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--times", type=float, default=4)
    parser.add_argument("videos", type=Path, nargs="*", default=[CLIP])
    args = parser.parse_args()
    tune_process()
    differing = 0
    print(f"{'':28}{'calls':>6}{'dropped':>9}{'slowest frame ms':>18}")
    for video in args.videos:
        expected, (made, dropped, longest_s) = analyze_calls(video), live_calls(video, args.times)
        same = outcomes(made) == outcomes(expected)
        shift_s = max((abs(a["t"] - b["t"]) for a, b in zip(made, expected, strict=False)), default=0.0)
        verdict = "DIFFERENT" if not same else "same" if shift_s < SAME_TIME_S else f"same, {shift_s:.2f} s apart"
        print(f"{video.name:28}{len(expected):6}{dropped:9}{1000 * longest_s:18.0f}  {verdict}", flush=True)
        for name, calls in () if same else (("analyze", expected), ("live", made)):
            print(f"  {name}: " + "; ".join(f"{call['t']:.2f} s {call['text']}" for call in calls))
        differing += not same
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(f"{differing} of {len(args.videos)} differ. The live path's peak memory was {peak_mb:.0f} MB.")
    return int(differing > 0 or peak_mb > MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
