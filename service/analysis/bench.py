"""`flickref bench`: what each stage of `analyze --no-report` costs, against decoding alone."""

from __future__ import annotations

import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from service.analysis.output import JobOutput, TerminalOutput
from service.failures import WrongUsage
from service.pipeline.frame_processor import FrameProcessor
from service.pipeline.result_writer import ResultWriter
from service.settings import Settings
from service.sources.demo import CLIP, SETTINGS
from service.sources.files.opening import open_file
from service.sources.files.video import time_decoding
from service.sources.source import in_batches
from service.system.terminal import print_result, print_warning
from vision.stopwatch import Stopwatch


@dataclass(frozen=True)
class BenchTiming:
    """Processor seconds for the frames after start-up, which ends with the first position."""

    start_up_frames: int
    frames: int
    video_s: float
    size_px: tuple[int, int]
    start_up_s: float
    whole_s: float
    stages: Mapping[str, float]


def bench_file(path: Path | None, settings: Settings) -> None:
    """Time the analysis of a video, or of the demo clip if none is given, and print a table of the stages."""
    if path is None:
        given = {name: value for name, value in vars(settings).items() if value != getattr(Settings(), name)}
        path, settings = CLIP, replace(SETTINGS, **given)
    timing = _time_analysis(path, settings)
    peak = _peak_mb()
    reference_s = time_decoding(path, timing.start_up_frames, timing.frames)

    def row(name: str, seconds: float) -> None:
        print_result(f"{name:18}{1000 * seconds / timing.frames:12.2f}{seconds / max(reference_s, 1e-9):12.2f}")

    name, (width, height) = "The synthetic demo clip" if path is CLIP else path.name, timing.size_px
    print_result(f"{name}: {width}x{height}, {timing.frames} frames in {timing.video_s:.1f} s.")
    print_result(f"{'Processor time':18}{'ms a frame':>12}{'ratio':>12}")
    for stage, seconds in {**timing.stages, "other": timing.whole_s - sum(timing.stages.values())}.items():
        row(f"  {stage}", seconds)
    row("all stages", timing.whole_s)
    row("decoding alone", reference_s)
    print_result(
        f"Start-up, which is left out, took {timing.start_up_s:.1f} s." + (f" Peak memory: {peak:.0f} MB." * (peak > 0))
    )


def _time_analysis(path: Path, settings: Settings) -> BenchTiming:
    source, Stopwatch.enabled = open_file(path, settings), True
    with (
        closing(source.frames),
        closing(TerminalOutput()) as terminal,
        tempfile.TemporaryFile("w", encoding="utf-8") as scratch,
    ):
        if source.still:
            raise WrongUsage(f"{path} is a photo, and bench needs a video")
        processor, output = FrameProcessor(source, settings), JobOutput(terminal.show)
        writer, start_up_frames, frames, decoding_s = ResultWriter(processor, settings, scratch, scratch), 0, 0, 0.0
        for frame in source.frames:
            writer.add_frame(frame.t, processor.process(frame))
            start_up_frames += 1
            if writer.assessment:
                break
        first_t, before, started = frame.t, {**processor.stage_seconds, **writer.stopwatch.seconds}, time.process_time()
        decode_started = time.thread_time()
        for frame in in_batches(source.frames):
            decoding_s += time.thread_time() - decode_started
            output.progress_time("Timing", frame.t, source.end_s)
            writer.add_frame(frame.t, processor.process(frame))
            frames, decode_started = frames + 1, time.thread_time()
        processor.require_pitch()
        writer.finish()
        whole_s = time.process_time() - started
    if not frames:
        raise WrongUsage(f"{path} has no frames to time after the one in which the pitch was found")
    for warning in writer.warnings:
        print_warning(warning)
    after = {"decoding": decoding_s, **processor.stage_seconds, **writer.stopwatch.seconds}
    stages = {stage: seconds - before.get(stage, 0.0) for stage, seconds in after.items()}
    return BenchTiming(start_up_frames, frames, frame.t - first_t, frame.size_px, started, whole_s, stages)


def _peak_mb() -> float:
    """Return this process's peak memory, or zero where the system does not report it."""
    if sys.platform == "win32":
        return 0.0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
