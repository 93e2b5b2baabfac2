"""What goes into a calibration and what comes out."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from calibration.camera import Camera, Floats
from calibration.paint import PaintMap
from rules.values.pitch import End, Pitch, Side


class NoPitchFound(Exception):
    """The picture shows no usable pitch. The message says what was missing."""


@dataclass(frozen=True)
class Hints:
    """What a person or a file tells us about the table."""

    pitch_mm: tuple[float, float] | None = None  # length and width, to the outer edges of the lines
    camera_height_mm: float | None = None  # good to about 2%
    focal_px: float | None = None  # from EXIF or a known camera module
    corners_px: tuple[tuple[float, float], ...] | None = None  # four, roughly, in any order
    still: bool = False  # a photo, which people often crop


@dataclass(frozen=True)
class HeightEstimate:
    """One estimate of the camera's height."""

    mm: float
    sigma: float  # relative
    source: str  # as in Table.height_from


@dataclass(frozen=True)
class Table:
    """A calibrated view of one table."""

    camera: Camera
    pitch: Pitch
    residual_px: float  # root mean square, of line points from the fitted lines
    place_sigma_mm: float  # of a place on the cloth against others some way off, scale apart
    height_sigma: float  # relative uncertainty of the camera's height, and so of every correction for height
    height_from: str  # "given", "focal length", "perspective", "goal posts" or "assumed"
    size_from: str  # "given", "ball", "markings" or "assumed"
    warnings: tuple[str, ...] = ()
    view_height: HeightEstimate | None = None  # from the lines and the lens alone; it scales with the pitch
    post_height: HeightEstimate | None = None  # from the goals; it does not
    partial: bool = False  # only part of the pitch was in view, so its size and the centre spot are estimates
    maybe_cropped: bool = False  # so the point under the camera is unknown
    shape_sigma: float = 0.0  # the part of the pitch's `scale_sigma` that no ruler removes, as it differs by direction
    paint: PaintMap = field(default_factory=PaintMap)

    @property
    def in_view_mm(self) -> Floats:
        """Places (n, 2), evenly spread over the part of the pitch that the picture shows."""
        grid = np.stack(np.meshgrid(np.linspace(-0.48, 0.48, 48), np.linspace(-0.48, 0.48, 32)), axis=-1)
        places = grid.reshape(-1, 2) * (self.pitch.length_mm, self.pitch.width_mm)
        shown = self.camera.shows(self.camera.to_pixels(places))
        return places[shown] if shown.any() else places

    @property
    def mm_per_px(self) -> float:
        """The side of the square of cloth that one pixel covers: the median over what the picture shows."""
        pixels = self.camera.to_pixels(self.in_view_mm[:, None] + np.array([(0, 0), (1, 0), (0, 1)]))
        return float(np.median(np.abs(np.linalg.det(pixels[:, 1:] - pixels[:, :1]))) ** -0.5)

    @property
    def corners_px(self) -> Floats:
        """The outer corners, in the order (-x,+y), (+x,+y), (+x,-y), (-x,-y)."""
        pitch, corners = self.pitch, []
        for end, side in (
            (End.LEFT, Side.TOP),
            (End.RIGHT, Side.TOP),
            (End.RIGHT, Side.BOTTOM),
            (End.LEFT, Side.BOTTOM),
        ):
            x, y = end * pitch.length_mm / 2, side * pitch.width_mm / 2
            if goal_line := pitch.goal_lines.get(end):
                x = goal_line.middle_at(y) + end * goal_line.width_mm / 2
            if touchline := pitch.touchlines.get(side):
                y = touchline.middle_at(x) + side * touchline.width_mm / 2
            corners.append((x, y))
        return self.camera.to_pixels(corners)
