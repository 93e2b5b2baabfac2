"""Watches the table for a few seconds, as `serve` would."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

from service.capture.picture_quality import FLICKER_FRAMES, PictureQualityMeter, advice
from service.capture.reader import FrameReader
from service.doctor.findings import CheckResult, CheckState, graded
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

WATCH_S = 3.0
LEAST_FPS, GOOD_FPS = 15, 28
KEPT_UP = 0.95  # of the rate that was asked for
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
    address, inspector = settings.source or Address(), PictureQualityMeter()
    settings = _as_set_up(settings, address.name)
    try:
        source = open_camera(address, settings) if isinstance(address, Address) else open_file(address, settings)
        frame, fps = _watch(source, inspector, live=isinstance(address, Address))
    except Failure as failure:
        local = isinstance(address, Address) and not address.url and not isinstance(failure, NoCamera)
        told = str(failure)
        yield CheckResult(
            "camera", CheckState.BAD, "No picture.", f"{told[0].upper()}{told[1:]}. {IN_USE * local}".strip()
        )
        for check in ("frame rate", "exposure", "framing"):
            yield CheckResult(check, CheckState.UNKNOWN, "Not checked without a picture.")
        return
    told = "{}, {}x{}".format(source.name, *frame.size_px)
    yield CheckResult("camera", graded(source.warnings), told, " ".join(source.warnings))
    yield _rate(fps, source.asked_fps)
    processor = FrameProcessor(source, settings)
    table = processor.table if processor.process(frame) else None
    (scratch / "picture.jpg").write_bytes(preview(frame, table))
    figures = inspector.figures(frame, table)
    yield _exposure(frame, figures)
    if "flicker" in figures:
        yield _advised("flicker", f"Brightness changes by {figures['flicker']:.1%} between frames.", figures, "flicker")
    try:
        processor.require_pitch()
    except NoPitch as failure:
        remedy = "Aim the camera at the whole pitch, or at one end with its penalty area, and turn the lamps on."
        yield CheckResult("framing", CheckState.BAD, f"{str(failure).replace('no', 'No', 1)}.", remedy)
        return
    told = f"Pitch found, at {figures['mm_per_px']:.2f} mm a pixel and {figures['tilt_deg']:.0f} degrees from upright."
    yield _advised("framing", told, figures, "cut_off", "small", "tilted", "blurred")


def _as_set_up(settings: Settings, source: str) -> Settings:
    """With the sizes and corners that were given on the tablet. A running table keeps those to itself."""
    if (data_folder() / "log.sqlite").exists():
        with suppress(Failure), closing(EventLog(data_folder())) as event_log:
            return TableSetUp(event_log, source, settings).settings
    return settings


def _watch(source: Source, inspector: PictureQualityMeter, live: bool) -> tuple[Frame, float | None]:
    """The last frame, and the rate at which they really came."""
    times: list[float] = []
    with closing(FrameReader(source.frames, live)) as frames:
        for frame in frames:
            inspector.note(frame)
            times.append(frame.t)
            if frame.t - times[0] >= (WATCH_S if len(times) >= FLICKER_FRAMES else 2 * WATCH_S):
                break
    return frame, (len(times) - 1) / (times[-1] - times[0]) if len(times) > 1 else None


def _rate(fps: float | None, asked_fps: float | None) -> CheckResult:
    if fps is None:
        return CheckResult("frame rate", CheckState.UNKNOWN, "A photo has none.")
    told = f"{fps:.1f} a second" + (f", of {asked_fps:g} asked for." if asked_fps else ".")
    remedy = (
        "Close other programs, and check the cable and the power supply."
        if asked_fps
        else "Add light, since a webcam slows down in the dark. Use a USB 3 port, or a wired network."
    )
    return CheckResult(
        "frame rate", graded(fps < (KEPT_UP * asked_fps if asked_fps else GOOD_FPS), fps < LEAST_FPS), told, remedy
    )


def _exposure(frame: Frame, figures: Mapping[str, float]) -> CheckResult:
    exposure_ms = frame.exposure_s and 1000 * frame.exposure_s
    length = f"{exposure_ms:.1f} ms" if exposure_ms else "The camera does not say how long"
    finding = _advised(
        "exposure", f"{length}; the cloth is at {figures['level']:.0%}.", figures, "dark", "glare", "uneven"
    )
    if exposure_ms and exposure_ms > SHARP_MS:
        return finding._replace(state=CheckState.POOR, remedy=f"{finding.remedy} Shots will blur: add light.".strip())
    return finding


def _advised(check: str, told: str, figures: Mapping[str, float], *words: str) -> CheckResult:
    faults = [word for word in advice(figures) if word in words]
    return CheckResult(check, graded(faults), told, " ".join(REMEDIES[word] for word in faults))
