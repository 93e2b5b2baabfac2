"""Checks the camera, frame rate, exposure and framing, by reading the source for a few seconds as `serve` would."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from service.capture.messages import CameraSample
from service.capture.picture_quality import FLICKER_FRAMES, PictureQualityMeter, advice
from service.capture.reader import FrameReader
from service.doctor.findings import CheckResult, joined, verbatim, words
from service.doctor.picture import grade_sample, without_a_picture
from service.failures import CameraBusy, Failure
from service.pipeline.frame_processor import FrameProcessor
from service.reports.drawing.preview import preview
from service.settings import Settings
from service.settings.address import Address
from service.settings.folders import data_folder
from service.sources.cameras.opening import open_camera
from service.sources.files.opening import open_file
from service.sources.source import Source
from service.storage.event_log import EventLog
from service.table.set_up import TableSetUp
from vision import Frame

SAMPLE_S = 3.0


def examine(settings: Settings, scratch: Path) -> Iterator[CheckResult]:
    address, meter = settings.source or Address(), PictureQualityMeter()
    settings = _with_tablet_set_up(settings, address.name)
    try:
        source = open_camera(address, settings) if isinstance(address, Address) else open_file(address, settings)
        frame, fps = _sample_frames(source, meter, live=isinstance(address, Address))
    except Failure as failure:
        cause = verbatim(f"{str(failure)[0].upper()}{str(failure)[1:]}.")
        yield from without_a_picture(joined(cause, words("camera.inUse")) if isinstance(failure, CameraBusy) else cause)
        return
    processor = FrameProcessor(source, settings)
    table = processor.table if processor.process(frame) else None
    (scratch / "picture.jpg").write_bytes(preview(frame, table))
    sample = CameraSample(
        name=source.name,
        size_px=frame.size_px,
        fps=fps,
        asked_fps=source.asked_fps,
        exposure_s=frame.exposure_s,
        warnings=tuple(source.warnings),
        figures=meter.figures(frame, table),
        pitch_found=table is not None,
        focus=None,
    )
    yield from grade_sample(sample, advice(sample.figures))


def _with_tablet_set_up(settings: Settings, source: str) -> Settings:
    """Add the sizes and corners that were given on the tablet, unless a running table has the log locked."""
    if (data_folder() / "log.sqlite").exists():
        with suppress(Failure), closing(EventLog(data_folder())) as event_log:
            return TableSetUp(event_log, source, settings).settings
    return settings


def _sample_frames(source: Source, meter: PictureQualityMeter, live: bool) -> tuple[Frame, float | None]:
    """Read for a few seconds, and return the last frame and the measured frame rate."""
    times: list[float] = []
    with closing(FrameReader(source.frames, live)) as frames:
        for frame in frames:
            meter.note(frame)
            times.append(frame.t)
            if frame.t - times[0] >= (SAMPLE_S if len(times) >= FLICKER_FRAMES else 2 * SAMPLE_S):
                break
    return frame, (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else None
