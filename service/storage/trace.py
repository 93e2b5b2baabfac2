"""A trace: each frame's detections as a line of JSON, compressed with gzip. docs/trace.md describes the format."""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from calibration.camera import Camera
from calibration.table import Table
from rules.values.pitch import End, Pitch
from rules.values.position import Team
from rules.values.readings import Readings
from service.failures import Unreadable, cause
from service.settings import Colour, Settings
from vision.identity.verification import SIGNATURE_LENGTH
from vision.values.detection import NOTHING, Detection, Place
from vision.values.detections import ClothReadings, Coverage, Detections
from vision.values.occlusion import BAND_CELLS, OcclusionMask

LONGEST_LINE = 1_000_000  # bytes. A survey of a cluttered table takes a twentieth of it
MOST_CELLS = 512  # along either side of a mask: six metres

Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Triple = tuple[float, float, float]


class _TraceLine(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, ser_json_bytes="base64", val_json_bytes="base64")


class TraceHeader(_TraceLine):
    """The first line: the settings that bear on the calls."""

    flickref_trace: Literal[1]  # the format
    home: Colour | None
    away: Colour | None
    home_name: str
    away_name: str
    home_end: End | None
    readings: Readings

    @classmethod
    def of(cls, settings: Settings) -> TraceHeader:
        return cls(
            flickref_trace=1, **{name: vars(settings)[name] for name in cls.model_fields if name in vars(settings)}
        )

    def under(self, given: Settings) -> Settings:
        """Return the trace's settings, except where others were given."""
        defaults = vars(Settings())
        return replace(given, **{k: v for k, v in self if k in defaults and vars(given)[k] == defaults[k]})


class _StoredDetection(NamedTuple):
    probabilities: tuple[Share, Share, Share, Share, Annotated[float, Field(ge=0, lt=1)]]
    kind: Annotated[int, Field(ge=0, lt=NOTHING)]
    place: Place
    sigma: Positive
    radius: float
    radius_sigma: Positive
    rim_height: float
    ring: Triple
    appearance: tuple[Triple, Triple, Triple]
    appearance_noise: Positive
    hidden: Share
    on_cloth: Share
    delay_s: float


class _StoredFit(NamedTuple):
    residual_px: float
    place_sigma_mm: float
    height_sigma: float
    height_from: str
    size_from: str
    warnings: tuple[str, ...]
    partial: bool


class _StoredMasks(NamedTuple):
    rows: Annotated[int, Field(gt=0, le=MOST_CELLS, multiple_of=BAND_CELLS)]
    columns: Annotated[int, Field(gt=0, le=MOST_CELLS)]
    bits: bytes  # of the hidden cells, and then of those where the blind ones differ from them


class _StoredReadings(NamedTuple):
    rims: tuple[tuple[Place, Share], ...]
    signatures: list[
        tuple[Place, Annotated[list[float], Field(min_length=SIGNATURE_LENGTH, max_length=SIGNATURE_LENGTH)]]
    ]
    unexplained: tuple[Place, ...]


class _TraceFrame(_TraceLine):
    """One frame. The calibration and the masks are left out while they stay as they were."""

    t: float
    coverage: Coverage = Coverage.CHANGES
    found: tuple[_StoredDetection, ...] = ()
    sought: tuple[Place, ...] = ()
    postponed: tuple[Place, ...] = ()
    gone: tuple[Place, ...] = ()
    readings: _StoredReadings | None = None
    former_camera: Camera | None = None
    claims: tuple[tuple[int, Team], ...] = ()
    camera: Camera | None = None
    pitch: Pitch | None = None
    fit: _StoredFit | None = None
    masks: _StoredMasks | None = None


class TraceEncoder:
    """Turns each frame's detections into a line, leaving out what has not changed."""

    def __init__(self) -> None:
        self._last: Detections | None = None

    def line(self, detections: Detections) -> bytes:
        last, self._last, table, readings = self._last, detections, detections.table, detections.readings
        frame = _TraceFrame(
            t=detections.t,
            coverage=detections.coverage,
            found=tuple(
                _StoredDetection(*(getattr(each, name) for name in _StoredDetection._fields))
                for each in detections.found
            ),
            sought=detections.sought,
            postponed=detections.postponed,
            gone=detections.gone,
            former_camera=detections.former_camera,
            claims=detections.claims,
        )
        if readings:
            signatures = [(place, signature.tolist()) for place, signature in readings.signatures]
            frame.readings = _StoredReadings(readings.rims, signatures, readings.unexplained)
        if last is None or table is not last.table:
            frame.camera, frame.fit = table.camera, _StoredFit(*(getattr(table, name) for name in _StoredFit._fields))
            frame.pitch = None if last and table.pitch is last.table.pitch else table.pitch
        if last is None or detections.occlusion is not last.occlusion:
            hidden, blind = detections.occlusion.hidden, detections.occlusion.blind
            frame.masks = _StoredMasks(len(hidden), len(hidden[0]), np.packbits([hidden, hidden ^ blind]).tobytes())
        return frame.model_dump_json(exclude_defaults=True).encode() + b"\n"


def header_line(settings: Settings) -> bytes:
    return TraceHeader.of(settings).model_dump_json().encode() + b"\n"


class TraceFile:
    """Reads a trace. One that is damaged or cut off is read as far as it goes, with a warning."""

    def __init__(self, path: Path) -> None:
        self._path, self._lines = path, _lines(path)
        self.warnings: list[str] = []
        try:
            self.header = TraceHeader.model_validate_json(next(self._lines, b""))
        except (ValidationError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise Unreadable(f"{path} is not a trace that this release of flickref can read") from error
        except OSError as error:
            raise Unreadable(f"cannot read {path}: {cause(error)}") from error

    def frames(self) -> Generator[Detections, None, None]:
        last: Detections | None = None
        try:
            for line in self._lines:
                yield (last := _detections(_TraceFrame.model_validate_json(line), last))
        except (ValueError, EOFError, zlib.error, OSError):
            if last:
                self.warnings.append(f"The trace is damaged or cut off at {last.t:.1f} s. Results stop there.")
        if last is None:
            raise Unreadable(f"{self._path} has no frames that can be read")


def _lines(path: Path) -> Iterator[bytes]:
    with gzip.open(path) as file:
        yield from iter(lambda: file.readline(LONGEST_LINE), b"")


def _detection(found: _StoredDetection) -> Detection:
    fields: dict[str, Any] = found._asdict() | {"ring": np.array(found.ring), "appearance": np.array(found.appearance)}
    return Detection(**fields)


def _detections(frame: _TraceFrame, last: Detections | None) -> Detections:
    """Rebuild a frame, taking what it leaves out from the last one."""
    pitch = frame.pitch or (last.table.pitch if last else None)
    table, occlusion = (last.table, last.occlusion) if last else (None, None)
    if frame.camera and frame.fit and pitch:
        table = Table(frame.camera, pitch, **frame.fit._asdict())
    if frame.masks:
        rows, columns, bits = frame.masks
        hidden, other = np.unpackbits(np.frombuffer(bits, np.uint8), count=2 * rows * columns).reshape(2, rows, -1) > 0
        occlusion = OcclusionMask(hidden, hidden ^ other)
    if table is None or occlusion is None or (last and frame.t < last.t):
        raise ValueError("a frame is missing or out of order")
    if frame.coverage is not Coverage.WHOLE and not (last and occlusion.hidden.shape == last.occlusion.hidden.shape):
        raise ValueError("a survey is missing")
    readings = None
    if frame.readings:
        rims, signatures, unexplained = frame.readings
        readings = ClothReadings(rims, tuple((place, np.array(each)) for place, each in signatures), unexplained)
    return Detections(
        frame.t,
        table,
        occlusion,
        frame.coverage,
        tuple(map(_detection, frame.found)),
        frame.sought,
        frame.postponed,
        frame.gone,
        readings,
        frame.former_camera,
        frame.claims,
    )
