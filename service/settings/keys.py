"""Every setting, once: its name in the file and as a flag, and how it is read. A new setting is a new row."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import Enum
from functools import partial

from rules.values.readings import Readings
from rules.values.terms import Draw, Mode, Scope
from service.settings import address, parsers
from service.wording.catalogue import LANGUAGES

READINGS = "readings"
SERVE = "serve"  # only that command has these as flags
CAMERA = "camera"  # and only `serve` and `doctor` these


@dataclass(frozen=True)
class Key:
    """One setting: its name, the field that it sets, its parser, and its section of the file."""

    name: str
    field: str  # of Settings; of Readings in that section
    read: Callable[[str], object]
    section: str | None  # None for what belongs to one recording, and so is only a flag
    example: str = ""
    help: str = ""  # with none, it is not among the flags that all commands share

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


def _choice(kind: type[Enum], text: str) -> Enum:
    for member in kind:
        if member.name.lower() == parsers.plain(text).replace("-", "_").replace(" ", "_"):
            return member
    raise ValueError(f"{text!r} is not one of {', '.join(member.name.lower() for member in kind)}")


def _parser_for(default: object) -> Callable[[str], object]:
    if isinstance(default, Enum):
        return partial(_choice, type(default))
    return {bool: parsers.yes_or_no, int: parsers.whole_number, float: parsers.number}[type(default)]


KEYS = (
    Key("pitch", "pitch_mm", parsers.pitch, "table", "1200x800", "Length and width, to the outer edges of the lines."),
    Key(
        "camera_height", "camera_height_mm", parsers.camera_height, "table", "1450", "Lens above the cloth, within 2%."
    ),
    Key("home", "home", parsers.colour, "teams", "COLOUR", "Outer ring of home's bases: a CSS name or #rrggbb."),
    Key("away", "away", parsers.colour, "teams", "COLOUR", "Outer ring of away's bases."),
    Key("home_name", "home_name", parsers.team_name, "teams", "NAME", "What to call the home team."),
    Key("away_name", "away_name", parsers.team_name, "teams", "NAME", "What to call the away team."),
    Key("home_end", "home_end", parsers.end, "teams", "left|right", "The end that home defends at first."),
    Key("corners", "corners_px", parsers.corners, None, "X,Y,...", "The four pitch corners in pixels, in any order."),
    Key("fps", "fps", parsers.fps, None, "RATE", "Frame rate of a stream that has no timestamps."),
    Key("slowed", "slowed", parsers.slowed, None, "TIMES", "The file plays this many times slower than life."),
    Key("decimal_comma", "decimal_comma", parsers.yes_or_no, "report"),
    Key("table_number", "table_number", parsers.table_number, SERVE, "N", "Shown on every page and score sheet."),
    Key("language", "language", parsers.language, SERVE, "|".join(LANGUAGES), "Of the pages, until a reader chooses."),
    Key("half_minutes", "half_minutes", parsers.half_minutes, SERVE, "15", "Length of each half."),
    Key("draw", "draw", partial(_choice, Draw), SERVE, "WHAT", "After a draw: stands, sudden_death or shoot_out."),
    Key("mode", "mode", partial(_choice, Mode), SERVE, "assist|auto", "In auto, sure calls apply themselves."),
    Key(
        "scope",
        "scope",
        partial(_choice, Scope),
        SERVE,
        "WHAT",
        "What to call: everything, or lines (with goals, offside).",
    ),
    Key("replay_mb", "replay_mb", parsers.megabytes, SERVE, "2000", "Disk for replays. 0 turns them off."),
    Key("host_names", "host_names", parsers.host_names, SERVE, "NAMES", "Public names that the pages answer to."),
    Key("record", "record", parsers.yes_or_no, SERVE, "yes|no", "Keep a video of each whole match."),
    Key("source", "source", address.source, CAMERA, "WHAT", "pi, usb, a stream's address, a video or a photo."),
    Key("exposure_ms", "exposure_ms", parsers.exposure_ms, CAMERA, "2", "Of a Pi's camera. Longer in dim light."),
    Key("mains_hz", "mains_hz", parsers.mains_hz, CAMERA, "50|60", "Holds the bands of flickering lamps still."),
    Key("lens_mm", "lens_mm", parsers.lens_mm, CAMERA, "6", "Focal length, for an HQ or Global Shutter camera."),
    Key("denoise", "denoise", parsers.yes_or_no, CAMERA),
    *(Key(each.name, each.name, _parser_for(each.default), READINGS) for each in fields(Readings)),
)
