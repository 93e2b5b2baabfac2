"""Times analysis on this machine, on the synthetic demo clip, which is as large as a Camera Module 3's picture."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from service.doctor.findings import CheckResult, grade, words
from service.pipeline.frame_processor import FrameProcessor
from service.settings import Settings
from service.sources.cameras.modules import MODULES
from service.sources.demo import CLIP, SETTINGS
from service.sources.files.opening import open_file

FRAMES = 280  # five seconds, with two flicks
COMFORTABLE = 0.85  # of the time between frames


def examine(settings: Settings, scratch: Path) -> Iterator[CheckResult]:
    source, busy_s = open_file(CLIP, SETTINGS), 0.0
    with closing(source.frames):
        processor = FrameProcessor(source, SETTINGS)
        processor.process(next(source.frames))
        for frame in islice(source.frames, FRAMES):
            began = time.perf_counter()
            processor.process(frame)
            busy_s += time.perf_counter() - began
    yield verdict(1000 * busy_s / FRAMES)


def verdict(each_ms: float) -> CheckResult:
    between_ms = 1000 / MODULES["imx708"].fps
    summary = words("speed.timed", ms=each_ms, between=between_ms)
    remedy = words("speed.remedy")
    return CheckResult("speed", grade(each_ms > COMFORTABLE * between_ms, each_ms > 2 * between_ms), summary, remedy)
