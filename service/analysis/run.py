"""`flickref analyze` on one file: runs the pipeline in one thread, and writes a results folder."""

from __future__ import annotations

import gzip
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from datetime import date
from itertools import chain
from pathlib import Path
from typing import TypedDict

from PIL import Image

from calibration.table import Table
from rules.values.calls import Call
from service.analysis.interrupt import InterruptFlag
from service.analysis.job import Job
from service.analysis.output import JobOutput, Severity
from service.failures import INTERRUPTED, Failure, NoPitch, WrongUsage
from service.pipeline.frame_processor import FrameProcessor
from service.pipeline.result_writer import PositionSource, ResultWriter
from service.pipeline.trace_processor import TraceProcessor
from service.reports.camera_views import CameraViews
from service.reports.teams import call_words, home_in_words, seen_colours, team_names
from service.reports.verdict_text import describe_position, describe_verdicts
from service.settings import Settings
from service.settings.folders import data_folder
from service.sources.files.opening import open_file
from service.sources.source import Source, Span, in_batches
from service.sources.stretches import REASON_TEXT, RecordingSpan, UnjudgedReason, UnjudgedStretch, clock_time
from service.storage.known_folders import KnownFolders
from service.storage.records import compact, table_record
from service.storage.result_folder import (
    ANNOTATED,
    CALLS,
    CALLS_CSV,
    EVIDENCE,
    HIGHLIGHTS,
    POSITIONS,
    POSITIONS_CSV,
    REPORT,
    TABLE,
    TRACE,
    VIDEO,
    write_table,
)
from service.storage.results import Results
from service.storage.stamp import STAMP
from vision import Detections

UnjudgedRecord = TypedDict("UnjudgedRecord", {"from": float, "to": float | None, "reason": UnjudgedReason})

MAX_STRETCHES_PRINTED = 8
NO_MEMORY = ("Insufficient memory", "bad_alloc", "Failed to allocate")  # OpenCV and ONNX Runtime raise no MemoryError


def analyze_file(job: Job, output: JobOutput) -> int:
    """Analyse a photo, a video or a trace, and return the exit status."""
    try:
        return _analyze(job, output)
    except Exception as error:
        if not any(words in str(error) for words in NO_MEMORY) or isinstance(error, Failure):
            raise
        raise MemoryError from error


def _analyze(job: Job, output: JobOutput) -> int:
    if job.path.suffix.lower() == Path(TRACE).suffix:
        return _analyze_trace(job, output)
    source = open_file(job.path, job.settings, Span(job.from_s, job.to_s))
    with closing(source.frames), Results(job.out, job.path) as results:
        processor = FrameProcessor(source, job.settings)
        try:
            return (_analyze_photo if source.still else _analyze_video)(job, source, processor, results, output)
        except NoPitch as failure:
            if processor.failed_frame is None:
                raise
            picture = results.publish_frame(Image.fromarray(processor.failed_frame.rgb()))
            scale = f", multiplied by {source.downscale:g} since that picture is reduced" * (source.downscale != 1)
            raise NoPitch(
                f"{failure}. The picture must show the whole pitch, a penalty area or the centre circle. "
                f"If {picture} does show a whole pitch, give the pixel places of its four corners{scale}, "
                "roughly and in any order: --corners x,y,x,y,x,y,x,y"
            ) from failure


def _analyze_photo(job: Job, source: Source, processor: FrameProcessor, results: Results, output: JobOutput) -> int:
    if job.video or job.highlights or job.trace:
        source.warnings.append("--video, --highlights and --trace do nothing for a photo.")
    with _result_writer(job, processor, results) as writer:
        frame = next(source.frames)
        writer.add_frame(frame.t, processor.process(frame))
        processor.require_pitch()
        writer.finish()
    assert writer.assessment
    _draft_table(results, processor.table, source.downscale, writer.warnings, [])
    seen = seen_colours(processor.colours, writer.match.state.context.sides.swapped)
    verdicts = describe_verdicts(writer.assessment, processor.table, home_in_words(job.settings, seen))
    if job.report:
        from service.analysis.photo_report import draft_photo_report

        draft_photo_report(job, frame, processor, writer, results)
    results.publish()
    for warning in writer.warnings:
        output.line(Severity.WARNING, warning)
    for line in (describe_position(writer.assessment, processor.table), *map(str, verdicts)):
        output.line(Severity.DETAIL, line)
    picture = f", with a picture: {results.folder / ANNOTATED}" * job.report
    _finish(job, results, output, picture)
    return 0


def _analyze_video(job: Job, source: Source, processor: FrameProcessor, results: Results, output: JobOutput) -> int:
    for name in [VIDEO] * job.video + [HIGHLIGHTS] * job.highlights + [TRACE] * job.trace:
        results.claim(name)
    if job.report:
        results.claim_report(REPORT, CALLS_CSV, POSITIONS_CSV, EVIDENCE)
    views = CameraViews()
    with InterruptFlag() as stop:
        with _result_writer(job, processor, results) as writer, ExitStack() as files:
            reporter = None
            if job.report or job.video or job.highlights:
                from service.analysis.video_report import VideoReportWriter

                reporter = VideoReportWriter(job, writer, processor, views, results, files)
            trace = files.enter_context(_trace_writer(results.draft(TRACE), job.settings)) if job.trace else None
            for frame in in_batches(source.frames):
                position = processor.process(frame)
                if position:
                    views.add(position, processor.table)
                if trace and position:
                    trace(processor.detections)
                if writer.add_frame(frame.t, position):
                    _print_calls(writer.new_calls, job, output)
                if reporter:
                    reporter.add_frame(frame)
                if stop.requested:
                    break
                output.progress_time(
                    "Judging", frame.t - writer.start_s, source.end_s and source.end_s - writer.start_s
                )
            source.frames.close()
            if stop.requested:
                if not writer.assessment:
                    return INTERRUPTED
                source.warnings.append(f"Stopped at {clock_time(frame.t)}. The results are for what came before.")
                source.lost.append(UnjudgedStretch(frame.t, None, UnjudgedReason.STOPPED))
                results.step_aside()
            processor.require_pitch()
            writer.finish()
            _print_calls(writer.new_calls, job, output)
            if reporter:
                reporter.add_frame(None)
        # Published before the report, which may fail.
        table = views.longest.table if views.longest else processor.table
        unjudged = _publish(results, writer, table, source.downscale, source.lost)
        stop.acknowledge()
        _print_summary(writer, unjudged, f"{frame.t - writer.start_s:.1f} s of video", output)
        if reporter:
            reporter.publish(
                RecordingSpan(source.name, writer.start_s, frame.t, writer.warnings, unjudged), stop, output
            )
    _finish(job, results, output)
    return INTERRUPTED if stop.ever_requested else 0


def _analyze_trace(job: Job, output: JobOutput) -> int:
    """Judge a trace. It has no pictures, so only the three data files are written."""
    from service.storage.trace import TraceFile

    if job.video or job.highlights or job.trace or job.from_s or job.to_s:
        raise WrongUsage("--video, --highlights, --trace, --from and --to need a video, and this is a trace")
    trace, views = TraceFile(job.path), CameraViews()
    given, job = job.settings, replace(job, settings=trace.header.under(job.settings))
    if given.pitch_mm or given.camera_height_mm or given.corners_px or given.fps or given.slowed:
        trace.warnings.append(
            "A trace keeps its own calibration and times, so --pitch, --camera-height, --corners, --fps and --slowed "
            "do nothing."
        )
    with closing(trace.frames()) as frames, Results(job.out, job.path) as results:
        processor = TraceProcessor(job.settings, first := next(frames), trace.warnings)
        with _result_writer(job, processor, results) as writer:
            for detections in chain([first], frames):
                views.add(position := processor.process(detections), processor.table)
                writer.add_frame(detections.t, position)
                _print_calls(writer.new_calls, job, output)
                output.progress_time("Judging", detections.t - first.t, None)
            writer.finish()
            _print_calls(writer.new_calls, job, output)
        unjudged = _publish(results, writer, views.longest.table if views.longest else processor.table)
        _print_summary(writer, unjudged, f"a trace of {detections.t - first.t:.1f} s", output)
    _finish(replace(job, report=False), results, output)
    return 0


def _finish(job: Job, results: Results, output: JobOutput, more: str = "") -> None:
    if job.report and job.upload_name is None:
        KnownFolders(data_folder()).remember(results.folder, date.today())
    for notice in results.notices:
        output.line(Severity.WARNING, notice)
    output.line(Severity.RESULT, f"Results are in {results.folder}{more}")


def _publish(
    results: Results, writer: ResultWriter, table: Table, downscale: float = 1.0, lost: Sequence[UnjudgedStretch] = ()
) -> list[UnjudgedStretch]:
    """Put the three data files in place, and return the stretches that were not judged."""
    if warm_up_until := writer.match.standing().warm_up_until:
        _mark_warm_up(results.draft(CALLS), warm_up_until)
    unjudged = sorted([*writer.unjudged, *lost], key=lambda stretch: stretch.from_s)
    _draft_table(results, table, downscale, writer.warnings, unjudged)
    results.publish(writer.end_s)
    return unjudged


def _print_summary(writer: ResultWriter, unjudged: list[UnjudgedStretch], judged: str, output: JobOutput) -> None:
    _print_warnings(writer.warnings, unjudged, output)
    made = {0: "no calls", 1: "1 call"}.get(writer.calls, f"{writer.calls} calls")
    output.line(Severity.DETAIL, f"Judged {judged}, with {made}.")


@contextmanager
def _trace_writer(path: Path, settings: Settings) -> Iterator[Callable[[Detections], object]]:
    from service.storage.trace import TraceEncoder, header_line

    encoder = TraceEncoder()
    with path.open("wb") as file, gzip.GzipFile(STAMP, "wb", 6, file, mtime=0) as packed:
        packed.write(header_line(settings))
        yield lambda detections: packed.write(encoder.line(detections))


@contextmanager
def _result_writer(job: Job, processor: PositionSource, results: Results) -> Iterator[ResultWriter]:
    with (
        results.draft(POSITIONS).open("w", encoding="utf-8") as positions,
        results.draft(CALLS).open("w", encoding="utf-8") as calls,
    ):
        yield ResultWriter(processor, job.settings, positions, calls)


def _mark_warm_up(path: Path, until_s: float) -> None:
    """Mark the calls before `until_s` as possible warm-up, which only a later kick-off reveals."""
    records = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    marked = (record | {"possible_warm_up": True} if record["t"] < round(until_s, 4) else record for record in records)
    path.write_text("".join(compact(record) + "\n" for record in marked), encoding="utf-8")


def _draft_table(
    results: Results, table: Table, downscale: float, warnings: list[str], unjudged: list[UnjudgedStretch]
) -> None:
    """Write the draft of table.json, in the pixels of the user's picture."""
    if downscale != 1:
        camera, times = table.camera, downscale
        (width, height), (x, y) = camera.size_px, camera.centre_px
        camera = replace(
            camera,
            size_px=(round(width * times), round(height * times)),
            focal_px=camera.focal_px * times,
            centre_px=((x + 0.5) * times - 0.5, (y + 0.5) * times - 0.5),
        )
        table = replace(table, camera=camera)
    stretches: list[UnjudgedRecord] = [
        {"from": round(each.from_s, 3), "to": each.to_s and round(each.to_s, 3), "reason": each.reason}
        for each in unjudged
    ]
    record = {**table_record(table, warnings), "unjudged": stretches}
    write_table(results.draft(TABLE), record)


def _print_calls(calls: Sequence[Call], job: Job, output: JobOutput) -> None:
    for call in calls:
        if not call.kind.commentary:
            output.line(
                Severity.DETAIL, f"{clock_time(call.t):>7}  {call_words(call, team_names(job.settings))} ({call.rule})"
            )


def _print_warnings(warnings: list[str], unjudged: list[UnjudgedStretch], output: JobOutput) -> None:
    for warning in warnings:
        output.line(Severity.WARNING, warning)
    in_play = [
        stretch for stretch in unjudged if stretch.to_s is not None and stretch.reason is not UnjudgedReason.NO_PITCH
    ]
    for stretch in in_play[:MAX_STRETCHES_PRINTED]:  # the others have warnings of their own
        output.line(Severity.WARNING, f"Not judged {stretch.when}: {REASON_TEXT[stretch.reason]}.")
    if (more := len(in_play) - MAX_STRETCHES_PRINTED) > 0:
        output.line(Severity.WARNING, f"{TABLE} lists {more} more like these.")
