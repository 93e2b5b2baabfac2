"""What the user tells us about a table and its recording."""

from __future__ import annotations

from dataclasses import dataclass, field

from rules.values.pitch import End
from rules.values.readings import Readings

Colour = tuple[int, int, int]  # sRGB


@dataclass(frozen=True)
class Settings:
    pitch_mm: tuple[float, float] | None = None
    camera_height_mm: float | None = None
    home: Colour | None = None
    away: Colour | None = None
    home_name: str = "Home"
    away_name: str = "Away"
    home_end: End = End.LEFT
    corners_px: tuple[tuple[float, float], ...] | None = None
    fps: float | None = None
    slowed: float | None = None
    decimal_comma: bool = False  # in spreadsheets
    readings: Readings = field(default_factory=Readings)
