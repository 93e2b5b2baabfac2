"""Parses values as people type them. Each parser raises ValueError with words that name the cause."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from rules.values.pitch import End
from service.settings import Colour
from service.wording.catalogue import LANGUAGES

# Wider than the equipment rules allow, since home cloths are, but tight enough to catch the wrong unit.
PITCH_LENGTH_MM = (500, 2000)
PITCH_SHAPE = (1.1, 2.5)  # length over width
CAMERA_HEIGHT_MM = (300, 6000)
FPS = (1, 2000)
SLOWED = (0.01, 1000)
CORNER_PX = 100_000
LEAST_CORNER_AREA_PX = 50  # of the triangle of any three corners; less means a repeated or misplaced one
LONGEST_NAME = 60
TABLE_NUMBER = (1, 999)
HALF_MINUTES = (0.1, 90)
REPLAY_MB = (20, 10**7)  # the least holds a few replays
EXPOSURE_MS = (0.1, 15)
LENS_MM = (1, 50)

UNITS = {  # millimetres in each, its name, and its spellings; the likeliest to be left out comes first
    "mm": (1.0, "millimetres", r"mm|millimet(re|er)s?"),
    "cm": (10.0, "centimetres", r"cm|centimet(re|er)s?"),
    "m": (1000.0, "metres", r"m|met(re|er)s?"),
    "in": (25.4, "inches", r"in|inch(es)?|\""),
    "ft": (304.8, "feet", r"ft|feet|foot"),
}
NUMBER = r"[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+"  # stricter than float(), which also takes "nan" and "1_0"
THOUSANDS = r"[1-9][.,' ][0-9]{3}"
YES, NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


def plain(text: str) -> str:
    """Return the text in lower case, with a word processor's wide digits, hard spaces and dashes made ordinary."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").lower().split())


def number(text: str) -> float:
    if not re.fullmatch(rf"[-+]?({NUMBER})", plain(text)):
        raise ValueError(f"{text!r} is not a number")
    return float(plain(text).replace(",", "."))


def whole_number(text: str) -> int:
    if not number(text).is_integer():
        raise ValueError(f"{text!r} is not a whole number")
    return int(number(text))


def yes_or_no(text: str) -> bool:
    if plain(text) not in YES + NO:
        raise ValueError(f"{text!r} is neither true nor false")
    return plain(text) in YES


def pitch(text: str) -> tuple[float, float]:
    def plausible(sides: Sequence[float]) -> bool:
        length, width = max(sides), min(sides)
        return _within(length, PITCH_LENGTH_MM) and width > 0 and _within(length / width, PITCH_SHAPE)

    sides = re.split("[x*\N{MULTIPLICATION SIGN}]|by", plain(text))
    if len(sides) != 2:
        raise ValueError(f"{text!r} is not a length and a width, such as 1200x800 or 120x80cm")
    width, length = sorted(_lengths(text, sides, plausible, "a pitch, which is about 1200x800 mm"))
    return length, width


def camera_height(text: str) -> float:
    what = "a camera's height, which is {} to {} mm".format(*CAMERA_HEIGHT_MM)
    return _lengths(text, [plain(text)], lambda sides: _within(sides[0], CAMERA_HEIGHT_MM), what)[0]


def fps(text: str) -> float:
    return _quantity(text, r" ?(fps|hz|p)$", FPS, "a number of frames a second")


def slowed(text: str) -> float:
    return _quantity(text, "^x ?| ?(x|\N{MULTIPLICATION SIGN}|times)$", SLOWED, "a factor")


def seconds(text: str) -> float:
    """Parse a time such as 90, 1:30, 0:01:30, 90s or 1m30s."""
    typed = plain(text).replace(" ", "")
    found = re.fullmatch(r"(?:([0-9]+):(?=[0-5]?[0-9]:))?([0-9]+):([0-5][0-9](?:[.,][0-9]+)?)", typed) or re.fullmatch(
        rf"(?:({NUMBER})h)?(?:({NUMBER})m(?:ins?)?)?(?:({NUMBER})(?:s|secs?)?)?", typed
    )
    if not typed or not found or re.fullmatch(rf"({NUMBER})h({NUMBER})", typed):  # 1h30 could be minutes or seconds
        raise ValueError(f"{text!r} is not a time, such as 90, 1:30 or 1m30s")
    return sum(number(part) * unit for part, unit in zip(found.groups("0"), (3600, 60, 1), strict=True))


def colour(text: str) -> Colour:
    import webcolors

    name = re.sub("[ _-]", "", plain(text))
    name = f"#{name}" if re.fullmatch("[0-9a-f]{6}", name) else name  # a shell takes a bare # for a comment
    try:
        red, green, blue = webcolors.hex_to_rgb(name) if name.startswith("#") else webcolors.name_to_rgb(name)
    except ValueError:
        raise ValueError(f"{text!r} is not a CSS colour name, such as red, or a code like '#c01020'") from None
    return red, green, blue


def team_name(text: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError(f"{text!r} is not a name of 1 to {LONGEST_NAME} printable characters")
    return name


def table_number(text: str) -> int:
    if not _within(table := whole_number(text), TABLE_NUMBER):
        raise ValueError("{!r} is not a table number from {} to {}".format(text, *TABLE_NUMBER))
    return table


def half_minutes(text: str) -> float:
    return _quantity(text, r" ?(m|mins?|minutes?|minuti|')$", HALF_MINUTES, "a number of minutes")


def exposure_ms(text: str) -> float:
    if found := re.fullmatch(r"1 ?/ ?([1-9][0-9]*) ?s?", plain(text)):  # as photographers write it
        text = f"{1000 / int(found[1]):.3f}"
    return _quantity(text, r" ?ms$", EXPOSURE_MS, "a number of milliseconds")


def lens_mm(text: str) -> float:
    return _quantity(text, r" ?mm$", LENS_MM, "a number of millimetres")


def mains_hz(text: str) -> int:
    if not (found := re.fullmatch(r"([56]0) ?(hz)?", plain(text))):
        raise ValueError(f"{text!r} is neither 50 nor 60")
    return int(found[1])


def megabytes(text: str) -> int:
    found = re.fullmatch(r"([0-9]+) ?(mb|gb|)", "0" if plain(text) in NO else plain(text))
    size = int(found[1]) * (1000 if found[2] == "gb" else 1) if found else -1
    if size and not _within(size, REPLAY_MB):
        raise ValueError(f"{text!r} is neither 0 nor a whole number of megabytes from {REPLAY_MB[0]}, such as 2000")
    return size


def language(text: str) -> str:
    if not re.fullmatch(rf"({'|'.join(LANGUAGES)})([-_][a-z]{{2}})?|english|italiano?", plain(text)):
        raise ValueError(f"{text!r} is neither {' nor '.join(LANGUAGES)}")
    return plain(text)[:2]


def host_names(text: str) -> str:
    names = plain(text).replace(",", " ").split()
    if invalid := [name for name in names if not re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", name)]:
        raise ValueError(f"{invalid[0]!r} is not a bare host name, such as table1.example.org")
    return " ".join(names)


def end(text: str) -> End:
    try:
        return End[plain(text).upper()]
    except KeyError:
        raise ValueError(f"{text!r} is neither left nor right") from None


def corners(text: str) -> tuple[tuple[float, float], ...]:
    parts = re.sub(r"[][(),;]", " ", plain(text)).split()
    if len(parts) != 8:
        raise ValueError(f"{text!r} is not eight numbers, x,y for each of the four corners")
    numbers = [number(part) for part in parts]
    if max(map(abs, numbers)) > CORNER_PX:
        raise ValueError(f"{text!r} are not places in a picture")
    places = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    areas = [
        abs((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)) / 2
        for (ax, ay), (bx, by), (cx, cy) in combinations(places, 3)
    ]
    # One corner lies inside the triangle of the others just when that triangle is the sum of the other three.
    if min(areas) < LEAST_CORNER_AREA_PX or sum(areas) - 2 * max(areas) < LEAST_CORNER_AREA_PX:
        raise ValueError(f"{text!r} are not the corners of a four-sided shape")
    return places


def _within(value: float, limits: tuple[float, float]) -> bool:
    return limits[0] <= value <= limits[1]


def _quantity(text: str, unit: str, limits: tuple[float, float], meaning: str) -> float:
    """Parse a number or a fraction within `limits`, ignoring a unit that matches the pattern `unit`."""
    found = re.fullmatch(rf"({NUMBER})(?: ?/ ?([1-9][0-9]*))?", re.sub(unit, "", plain(text)))
    if found and _within(value := number(found[1]) / number(found[2] or "1"), limits):
        return value
    raise ValueError(f"{text!r} is not {meaning} from {limits[0]:g} to {limits[1]:g}")


def _lengths(text: str, sides: list[str], plausible: Callable[[Sequence[float]], bool], what: str) -> Sequence[float]:
    """Parse lengths into millimetres. A side with no unit takes the other's.

    If they are implausible, the error names the unit in which they would be plausible.
    """
    parts = [_split_length(text, side) for side in sides]
    shared = next((unit for _, unit in parts if unit), "mm")

    def interpretations(units: Sequence[str]) -> Iterator[Sequence[float]]:
        # 1,450 may be a fraction or a thousand. The two are so far apart that at most one is plausible.
        choices = [[round(n * UNITS[unit][0], 6) for n in part[0]] for part, unit in zip(parts, units, strict=True)]
        return filter(plausible, product(*choices))

    if lengths := next(interpretations([unit or shared for _, unit in parts]), None):
        return lengths
    for unit, (size_mm, name, _) in UNITS.items():
        if lengths := next(interpretations([unit] * len(parts)), None):
            meant = "x".join(f"{length / size_mm:g}" for length in lengths) + unit
            raise ValueError(f"{text!r} in {UNITS[shared][1]} is not like {what}. If it is in {name}, write {meant}")
    raise ValueError(f"{text!r} is not like {what}")


def _split_length(text: str, side: str) -> tuple[list[float], str | None]:
    """Return the values that a length's number could mean, and its unit if it has one."""
    if found := re.fullmatch(rf"({THOUSANDS}|{NUMBER}) ?([a-z\"]*)\.?", side.strip()):
        digits, word = found.groups()
        numbers = [float(digits[0] + digits[2:])] if re.fullmatch(THOUSANDS, digits) else []
        numbers += [number(digits)] if re.fullmatch(NUMBER, digits) else []
        unit = next((unit for unit, (_, _, spellings) in UNITS.items() if re.fullmatch(spellings, word)), None)
        if unit or not word:
            return numbers, unit
    raise ValueError(f"{text!r} is not a length in {', '.join(UNITS)}")
