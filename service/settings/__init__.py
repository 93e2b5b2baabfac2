"""The settings: what the user says about a table, its teams and its camera."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from rules.values.pitch import End
from rules.values.readings import Readings
from rules.values.terms import Draw, Mode, Scope, Terms
from service.settings.address import Address

Colour = tuple[int, int, int]  # sRGB


@dataclass(frozen=True)
class Settings:
    pitch_mm: tuple[float, float] | None = None
    camera_height_mm: float | None = None
    home: Colour | None = None
    away: Colour | None = None
    home_name: str = "Home"
    away_name: str = "Away"
    home_end: End | None = None
    corners_px: tuple[tuple[float, float], ...] | None = None
    fps: float | None = None
    slowed: float | None = None
    decimal_comma: bool = False  # in spreadsheets
    table_number: int = 1
    language: str = "en"  # of a page, until its reader chooses
    half_minutes: float = 15.0
    draw: Draw = Draw.STANDS
    mode: Mode = Mode.ASSIST
    scope: Scope = Scope.EVERYTHING
    replay_mb: int = 2000  # of disk; with none, nothing is encoded
    host_names: str = ""  # besides those of local networks, with spaces between them
    record: bool = False  # whole matches
    source: Path | Address | None = None  # with none, whichever camera is there
    exposure_ms: float = 2.0  # a ball at 3 m/s blurs by a quarter of its width
    mains_hz: int | None = None
    lens_mm: float | None = None
    denoise: bool = False
    readings: Readings = field(default_factory=Readings)

    @property
    def terms(self) -> Terms:
        """Return the match terms that these settings give.

        The ends count as given only if both a colour and an end are, since an end alone does not say who stands there.
        """
        colours_known = bool(self.home or self.away)
        return Terms(
            mode=self.mode,
            scope=self.scope,
            half_s=self.half_minutes * 60,
            draw=self.draw,
            home_end=self.home_end or End.LEFT,
            colours_known=colours_known,
            ends_given=colours_known and self.home_end is not None,
            readings=self.readings,
        )
