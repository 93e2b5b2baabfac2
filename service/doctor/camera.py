"""Checks the camera, frame rate, exposure and framing, by reading the source for a few seconds as `serve` would."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

from service.capture.picture_quality import FLICKER_FRAMES, PictureQualityMeter, advice
from service.capture.reader import FrameReader
from service.doctor.findings import CheckResult, CheckState, grade
from service.failures import Failure, NoCamera, NoPitch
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
MIN_FPS, GOOD_FPS = 15, 28
MIN_RATE_SHARE = 0.95  # of the rate that was asked for
SHARP_MS = 4.0
IN_USE = "If the table's service is running, stop it first: sudo systemctl stop flickref"
REMEDIES = {
    "cut_off": "Part of the pitch or a goal is out of view, and is not judged. To judge it all, raise the camera.",
    "small": "The pitch is small in the picture: lower the camera.",
    "tilted": "The camera looks from the side: move it over the centre spot.",
    "blurred": "The lines are blurred: wipe the lens, and give the true --camera-height or focus by hand.",
    "dark": "The cloth is dark: add light.",
    "glare": "Part of the cloth is washed out: move the lamp, or shade the window.",
    "uneven": "The light is uneven: light both ends alike.",
    "flicker": "Use flicker-free lamps. Failing that, set mains_hz to 50 or 60 for a Pi's camera.",
}


def examine(settings: Settings, scratch: Path) -> Iterator[CheckResult]:
    address, meter = settings.source or Address(), PictureQualityMeter()
    settings = _with_tablet_set_up(settings, address.name)
    try:
        source = open_camera(address, settings) if isinstance(address, Address) else open_file(address, settings)
        frame, fps = _sample_frames(source, meter, live=isinstance(address, Address))
    except Failure as failure:
        local = isinstance(address, Address) and not address.url and not isinstance(failure, NoCamera)
        summary = str(failure)
        yield CheckResult(
            "camera", CheckState.BAD, "No picture.", f"{summary[0].upper()}{summary[1:]}. {IN_USE * local}".strip()
        )
        for check in ("frame rate", "exposure", "framing"):
            yield CheckResult(check, CheckState.UNKNOWN, "Not checked without a picture.")
        return
    summary = "{}, {}x{}".format(source.name, *frame.size_px)
    yield CheckResult("camera", grade(source.warnings), summary, " ".join(source.warnings))
    yield _rate(fps, source.asked_fps)
    processor = FrameProcessor(source, settings)
    table = processor.table if processor.process(frame) else None
    (scratch / "picture.jpg").write_bytes(preview(frame, table))
    figures = meter.figures(frame, table)
    yield _exposure(frame, figures)
    if "flicker" in figures:
        yield _picture_check(
            "flicker", f"Brightness changes by {figures['flicker']:.1%} between frames.", figures, "flicker"
        )
    try:
        processor.require_pitch()
    except NoPitch as failure:
        remedy = "Aim the camera at the whole pitch, or at one end with its penalty area, and turn the lamps on."
        yield CheckResult("framing", CheckState.BAD, f"{str(failure).replace('no', 'No', 1)}.", remedy)
        return
    summary = (
        f"Pitch found, at {figures['mm_per_px']:.2f} mm a pixel and {figures['tilt_deg']:.0f} degrees from upright."
    )
    yield _picture_check("framing", summary, figures, "cut_off", "small", "tilted", "blurred")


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


def _rate(fps: float | None, asked_fps: float | None) -> CheckResult:
    if fps is None:
        return CheckResult("frame rate", CheckState.UNKNOWN, "A photo has none.")
    summary = f"{fps:.1f} a second" + (f", of {asked_fps:g} asked for." if asked_fps else ".")
    remedy = (
        "Close other programs, and check the cable and the power supply."
        if asked_fps
        else "Add light, since a webcam slows down in the dark. Use a USB 3 port, or a wired network."
    )
    return CheckResult(
        "frame rate",
        grade(fps < (MIN_RATE_SHARE * asked_fps if asked_fps else GOOD_FPS), fps < MIN_FPS),
        summary,
        remedy,
    )


def _exposure(frame: Frame, figures: Mapping[str, float]) -> CheckResult:
    exposure_ms = frame.exposure_s and 1000 * frame.exposure_s
    length = f"{exposure_ms:.1f} ms" if exposure_ms else "The camera does not say how long"
    result = _picture_check(
        "exposure", f"{length}; the cloth is at {figures['level']:.0%}.", figures, "dark", "glare", "uneven"
    )
    if exposure_ms and exposure_ms > SHARP_MS:
        return result._replace(state=CheckState.POOR, remedy=f"{result.remedy} Shots will blur: add light.".strip())
    return result


def _picture_check(check: str, summary: str, figures: Mapping[str, float], *words: str) -> CheckResult:
    """Grade a check by the named kinds of advice, and give the remedy of each that applies."""
    faults = [word for word in advice(figures) if word in words]
    return CheckResult(check, grade(faults), summary, " ".join(REMEDIES[word] for word in faults))
