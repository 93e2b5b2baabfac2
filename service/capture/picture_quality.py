"""Measures a picture's framing, focus, light and flicker, for the set-up screen. No verdict rests on these figures."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping

import cv2
import numpy as np

from calibration.camera import Floats
from calibration.table import Table
from rules.values.pitch import GOAL_WIDTH_MM, USUAL_GOAL
from service.reports.drawing import shapes
from vision.frame import Frame

BANDS = 12  # of rows; a rolling shutter turns flicker into bands
FLICKER_FRAMES = 40
PROFILE_MM = np.linspace(-10, 10, 41)  # across a painted line
CLIPPED_LEVEL = 0.97
PATCHES = 4  # along each side of the cloth in view; their levels are compared

# Advice, with the figure that it rests on and the range in which none is given. Set on synthetic pictures.
LIMITS = {
    "cut_off": ("outside", 0, 0),
    "small": ("mm_per_px", 0, 1.3),
    "tilted": ("tilt_deg", 0, 25),
    "blurred": ("edge_px", 0, 3.6),
    "dark": ("level", 0.12, 1),
    "glare": ("clipped", 0, 0.02),
    "uneven": ("unevenness", 0, 2.2),
    "flicker": ("flicker", 0, 0.02),
}


def advice(figures: Mapping[str, float]) -> tuple[str, ...]:
    """Return the names of the LIMITS that the measurements break."""
    return tuple(word for word, (name, least, most) in LIMITS.items() if not least <= figures.get(name, least) <= most)


class PictureQualityMeter:
    """Measures picture quality. It keeps a ring buffer of recent brightness, to measure flicker."""

    def __init__(self) -> None:
        self._bands: deque[Floats] = deque(maxlen=FLICKER_FRAMES)

    def note(self, frame: Frame) -> None:
        """Record a frame's brightness, band by band. Call it for every frame."""
        sample = frame.y[::8, ::64].astype(np.float32)
        self._bands.append(np.asarray(cv2.resize(sample, (1, BANDS), interpolation=cv2.INTER_AREA), np.float64) + 1)

    def figures(self, frame: Frame, table: Table | None) -> dict[str, float]:
        """Return the measurements by name. Framing and focus need a table, and flicker needs enough frames."""
        measured = _light(frame, table)
        if table:
            measured |= _framing(table) | _focus(frame, table)
        if len(self._bands) == FLICKER_FRAMES:
            # Medians, since a hand changes a few bands for a while, and a lamp changes all of them always.
            measured["flicker"] = float(np.median(np.abs(np.diff(np.log([*self._bands]), axis=0))))
        return {name: round(float(value), 3) for name, value in measured.items() if math.isfinite(value)}


def _framing(table: Table) -> dict[str, float]:
    """Measure the scale, the tilt, and how many of the corners of the pitch and nets are out of view."""
    camera, x, y = table.camera, table.pitch.length_mm / 2, table.pitch.width_mm / 2
    needed = np.array(
        [(x + 12, y + 25), (x + USUAL_GOAL.depth_mm, GOAL_WIDTH_MM / 2)]
    )  # a ball that is out, and the nets
    places = np.concatenate([needed * (across, up) for across in (-1, 1) for up in (-1, 1)])
    return {
        "outside": float((~camera.shows(camera.to_pixels(places))).sum()),
        "mm_per_px": table.mm_per_px,
        "tilt_deg": math.degrees(math.acos(min(abs(camera.axes[2, 2]), 1))),
    }


def _light(frame: Frame, table: Table | None) -> dict[str, float]:
    """Measure the exposure on the cloth in view or, without a pitch, in the middle of the picture."""
    if table:
        pixels = table.camera.to_pixels(table.in_view_mm)
    else:
        shares = np.stack(np.meshgrid(np.linspace(0.2, 0.8, 48), np.linspace(0.2, 0.8, 32)), axis=-1)
        pixels = shares.reshape(-1, 2) * frame.size_px
    black, span = (0, 255) if frame.full_range else (16, 219)
    levels = (_sample_luma(frame, pixels[None])[0] - black) / span
    cells = np.floor(PATCHES * (pixels - pixels.min(axis=0)) / (np.ptp(pixels, axis=0) + 1)) @ (1, PATCHES)
    patches = [np.median(levels[cells == cell]) for cell in np.unique(cells)]
    bright, dim = np.percentile(patches, (90, 10))
    return {
        "level": max(float(np.median(levels)), 0),
        "clipped": float((levels > CLIPPED_LEVEL).mean()),
        "unevenness": float(bright / max(dim, 0.02)),
    }


def _focus(frame: Frame, table: Table) -> dict[str, float]:
    """Measure the width in pixels of the painted lines' edges, from their steepest gradient."""
    widths = []
    for middle, to_edge in shapes.painted_lines(table.pitch):
        across = to_edge / np.linalg.norm(to_edge)
        pixels = table.camera.to_pixels(middle[::4, None] + PROFILE_MM[:, None] * across)
        pixels = pixels[table.camera.shows(pixels).all(axis=1)]
        if not len(pixels):
            continue
        profile = np.median(_sample_luma(frame, pixels), axis=0)
        step_px = float(np.median(np.linalg.norm(np.diff(pixels, axis=1), axis=-1)))
        if (steepest := np.abs(np.diff(profile)).max()) > 0:
            widths.append(np.ptp(profile) / steepest * step_px)
    return {"edge_px": float(np.median(widths))} if widths else {}


def _sample_luma(frame: Frame, pixels: Floats) -> Floats:
    at = pixels.astype(np.float32)
    return np.asarray(cv2.remap(frame.y, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), np.float64)
