"""Paths on the cloth, in millimetres, and strokes that draw them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.camera import Floats
from rules.values.judgement import Verdict
from rules.values.pitch import Line, Pitch
from rules.values.position import Team
from service.settings import Colour
from vision.frame import Pixels

RIM_HEIGHT_MM = 6.0  # where a base is widest; the ball is widest at its radius
STEP_MM = 10.0  # short enough for a bent line or lens to look smooth
FRACTION_BITS = 4

INK: Colour = (14, 20, 26)
WHITE: Colour = (244, 247, 250)
FITTED: Colour = (64, 224, 255)
OFFSIDE_LINE: Colour = (255, 138, 61)
EDGE: Colour = (255, 40, 200)  # of a piece in a close-up
NO_TEAM: Colour = (150, 165, 180)
LEAST_APART = 70  # levels; colours that are nearer than this look alike
VERDICTS: dict[Verdict, Colour] = {
    Verdict.YES: (74, 222, 128),
    Verdict.NO: (190, 202, 214),
    Verdict.CLOSE: (251, 191, 36),
    Verdict.UNSEEN: (196, 168, 255),
}


@dataclass(frozen=True)
class RingColours:
    """The colours of each team's rings and labels."""

    home: Colour = WHITE
    away: Colour = INK

    def of(self, team: Team | None, called: bool = False) -> Colour:
        """Return a figure's colour. One that is `called` has the offside line's, unless that is the other team's."""
        own, other = (self.home, self.away) if team is Team.HOME else (self.away, self.home)
        if called and math.dist(other, OFFSIDE_LINE) > LEAST_APART:
            return OFFSIDE_LINE
        return own if team else NO_TEAM


def lightness(colour: Colour) -> float:
    return float(np.dot(colour, (0.3, 0.6, 0.1)))


def contrasting(colour: Colour) -> Colour:
    """Return black or white, whichever shows better on the colour."""
    return WHITE if lightness(colour) < 135 else INK


def circle(x: float, y: float, radius: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 97)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def across(x_mm: float, pitch: Pitch) -> Floats:
    """Return a straight path from touchline to touchline."""
    ys = _steps(pitch.width_mm / 2)
    return np.column_stack([np.full_like(ys, x_mm), ys])


def painted_lines(pitch: Pitch) -> Iterator[tuple[Floats, Floats]]:
    """Yield the middle of each line that was found, and the step from there to one of its edges."""
    for line in (*pitch.goal_lines.values(), *pitch.shooting_lines.values(), pitch.centre_line):
        if line:
            yield _middle(line, pitch.width_mm / 2), np.array([line.width_mm / 2, 0.0])
    for line in pitch.touchlines.values():
        yield _middle(line, pitch.length_mm / 2)[:, ::-1], np.array([0.0, line.width_mm / 2])


def stroke(picture: Pixels, path_px: Floats, colour: Colour, width: int = 1, dashes: int = 0) -> None:
    """Draw a path. `dashes` is how many of its steps make a dash, or 0 for a solid line."""
    points = _fixed(path_px)
    parts = [points[at : at + dashes + 1] for at in range(0, len(points) - 1, 2 * dashes)] if dashes else [points]
    cv2.polylines(picture, parts, False, colour, width, cv2.LINE_AA, FRACTION_BITS)


def fill(picture: Pixels, path_px: Floats, colour: Colour) -> None:
    cv2.fillPoly(picture, [_fixed(path_px)], colour, cv2.LINE_AA, FRACTION_BITS)


def _fixed(path_px: Floats) -> np.typing.NDArray[np.int32]:
    far = 2**15  # what lies behind the camera would overflow
    return np.asarray(np.round(np.clip(path_px, -far, far) * 2**FRACTION_BITS), np.int32)


def _steps(half_mm: float) -> Floats:
    return np.linspace(-half_mm, half_mm, round(2 * half_mm / STEP_MM) + 2, dtype=np.float64)


def _middle(line: Line, half_mm: float) -> Floats:
    along = _steps(half_mm)
    return np.column_stack([np.interp(along, line.stations_mm, line.middles_mm), along])
