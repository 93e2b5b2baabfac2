"""The options that commands share: what they look like, and what they may be."""

from __future__ import annotations

import re
from itertools import combinations
from typing import Annotated

import typer

from rules.values.pitch import End
from service.failures import WrongUsage
from service.settings import Colour, Settings

# Wider than the equipment rules allow, since home cloths are, but tight enough to catch the wrong unit.
PITCH_LENGTH_MM = (500, 2000)
PITCH_SHAPE = (1.1, 2.5)  # length over width
CAMERA_HEIGHT_MM = (200, 6000)
FPS = (1, 2000)
SLOWED = (0.01, 1000)
CORNER_PX = (-100_000, 100_000)
LEAST_CORNER_AREA_PX = 50  # of the triangle of any three corners; less means a repeated or misplaced one


def _option(name: str, metavar: str, words: str) -> object:
    return typer.Option(name, metavar=metavar, help=words, show_default=False)


Pitch = Annotated[
    str | None, _option("--pitch", "1200x800", "Length and width in mm, to the outer edges of the lines.")
]
CameraHeight = Annotated[str | None, _option("--camera-height", "MM", "Lens above the cloth, good to about 2%.")]
Home = Annotated[str | None, _option("--home", "COLOUR", "Outer ring of home's bases: a CSS name or #rrggbb.")]
Away = Annotated[str | None, _option("--away", "COLOUR", "Outer ring of away's bases.")]
HomeEnd = Annotated[str, typer.Option("--home-end", metavar="left|right", help="The end that home defends at first.")]
Corners = Annotated[
    str | None, _option("--corners", "X,Y,...", "The four pitch corners in pixels, roughly, any order.")
]
Fps = Annotated[str | None, _option("--fps", "RATE", "Frame rate of a stream that has no timestamps.")]
Slowed = Annotated[str | None, _option("--slowed", "TIMES", "The file plays this many times slower than life.")]
Host = Annotated[str, typer.Option("--host", help="Address to listen on. 0.0.0.0 lets the whole network watch.")]
Port = Annotated[int, typer.Option("--port", min=0, max=65535, help="Port to listen on. 0 takes any free one.")]


def read_settings(
    *,
    pitch: str | None = None,
    camera_height: str | None = None,
    home: str | None = None,
    away: str | None = None,
    home_end: str = "left",
    corners: str | None = None,
    fps: str | None = None,
    slowed: str | None = None,
) -> Settings:
    settings = Settings(
        pitch_mm=None if pitch is None else _pitch(pitch),
        camera_height_mm=_optional(camera_height, "--camera-height", CAMERA_HEIGHT_MM, "a height in millimetres"),
        home=None if home is None else _colour(home, "--home"),
        away=None if away is None else _colour(away, "--away"),
        home_end=_end(home_end),
        corners_px=None if corners is None else _corners(corners),
        fps=_optional(fps, "--fps", FPS, "a number of frames a second"),
        slowed=_optional(slowed, "--slowed", SLOWED, "a factor"),
    )
    if settings.home and settings.home == settings.away:
        raise WrongUsage("--home and --away are the same colour, so they cannot tell the teams apart")
    return settings


def _number(text: str, option: str, limits: tuple[float, float], meaning: str) -> float:
    # Stricter than float(), which also takes "nan", "1_0" and the digits of other scripts.
    if re.fullmatch(r"\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)\s*", text) and limits[0] <= float(text) <= limits[1]:
        return float(text)
    raise WrongUsage(f"{option}: {text!r} is not {meaning} from {limits[0]:g} to {limits[1]:g}")


def _optional(text: str | None, option: str, limits: tuple[float, float], meaning: str) -> float | None:
    return None if text is None else _number(text, option, limits, meaning)


def _pitch(text: str) -> tuple[float, float]:
    sides = re.split("[xX\N{MULTIPLICATION SIGN}]", text)
    if len(sides) != 2:
        raise WrongUsage(f"--pitch: {text!r} is not a length and a width in millimetres, such as 1200x800")
    limits = PITCH_LENGTH_MM[0] / PITCH_SHAPE[1], PITCH_LENGTH_MM[1]
    width, length = sorted(_number(side, "--pitch", limits, "a size in millimetres") for side in sides)
    if length < PITCH_LENGTH_MM[0] or not PITCH_SHAPE[0] <= length / width <= PITCH_SHAPE[1]:
        raise WrongUsage(f"--pitch: {length:g} by {width:g} mm is not like a pitch, which is about 1200x800")
    return length, width


def _colour(text: str, option: str) -> Colour:
    import webcolors

    name = text.replace(" ", "").lower()
    try:
        red, green, blue = webcolors.hex_to_rgb(name) if name.startswith("#") else webcolors.name_to_rgb(name)
    except ValueError:
        raise WrongUsage(
            f"{option}: {text!r} is not a CSS colour name, such as red, or a code like '#c01020'"
        ) from None
    return red, green, blue


def _end(text: str) -> End:
    try:
        return End[text.strip().upper()]
    except KeyError:
        raise WrongUsage(f"--home-end: {text!r} is neither left nor right") from None


def _corners(text: str) -> tuple[tuple[float, float], ...]:
    parts = re.split(r"\s*,\s*|\s+", text.strip())
    if len(parts) != 8:
        raise WrongUsage(f"--corners takes eight numbers, x,y for each of the four corners, not {text!r}")
    numbers = [_number(part, "--corners", CORNER_PX, "a pixel place") for part in parts]
    corners = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    areas = [
        abs((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)) / 2
        for (ax, ay), (bx, by), (cx, cy) in combinations(corners, 3)
    ]
    # One corner lies inside the triangle of the others just when that triangle is the sum of the other three.
    if min(areas) < LEAST_CORNER_AREA_PX or sum(areas) - 2 * max(areas) < LEAST_CORNER_AREA_PX:
        raise WrongUsage(f"--corners: {text!r} are not the corners of a four-sided shape")
    return corners
