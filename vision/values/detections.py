"""All that one frame contributes to the estimate. Nothing after it needs pixels."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from calibration.camera import Camera, Floats
from calibration.table import Table
from rules.values.position import Team
from vision.values.detection import Detection, Place
from vision.values.occlusion import OcclusionMask


class Coverage(StrEnum):
    """How much of the table was measured."""

    WHOLE = "whole"  # through a new calibration, or after a cut
    CHANGES = "changes"  # a resting piece that is not mentioned is as it was
    REPEATED = "repeated"  # none: the picture is the one before it again
    LOST = "lost"  # none: the lines do not show where they should


@dataclass(frozen=True, eq=False)
class ClothReadings:
    """What the plain pixels say, for the second opinion."""

    rims: tuple[tuple[Place, float], ...] = ()  # how much of a base's rim there is not even cloth
    signatures: tuple[tuple[Place, Floats], ...] = ()  # the colours of rings round resting pieces, in sigmas
    unexplained: tuple[Place, ...] = ()  # piece-sized, and neither cloth, paint nor a known piece


@dataclass(frozen=True, eq=False, slots=True)
class Detections:
    """One frame's measurements. Tracks are referred to by their last places, so that it can be stored and replayed."""

    t: float
    table: Table
    occlusion: OcclusionMask
    coverage: Coverage = Coverage.CHANGES
    found: tuple[Detection, ...] = ()
    sought: tuple[Place, ...] = ()  # pieces that were looked for again, or that have just been covered
    postponed: tuple[Place, ...] = ()  # pieces that may have moved, and are left for a later frame
    gone: tuple[Place, ...] = ()  # pieces that were not found, with plain cloth where they should be
    readings: ClothReadings | None = None
    former_camera: Camera | None = None  # the same picture's, in a calibration that this one replaces
    claims: tuple[tuple[int, Team], ...] = ()  # since the last frame, a person said whose these figures are
