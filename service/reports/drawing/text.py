"""Text on pictures, in the font that comes with Pillow, so that it looks the same everywhere."""

from __future__ import annotations

import unicodedata
from contextlib import suppress
from functools import cache

from PIL import ImageFont

SYSTEM_FONTS = ("DejaVuSans.ttf", "arial.ttf", "Arial.ttf")  # of Linux, Windows and macOS

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@cache
def font(size_px: int) -> Font:
    return ImageFont.load_default(size_px)


def legible(texts: list[str], size_px: int) -> tuple[list[str], Font]:
    """Return the texts and a font that can draw them.

    Pillow's font has no accents. If a text has some, a system font is used, or failing that the accents are dropped.
    """
    for name in () if "".join(texts).replace("±", "").isascii() else SYSTEM_FONTS:
        with suppress(OSError):
            return texts, ImageFont.truetype(name, round(0.93 * size_px))
    apart = (unicodedata.normalize("NFKD", text) for text in texts)
    return ["".join(letter for letter in text if not unicodedata.combining(letter)) for text in apart], font(size_px)


def wrap(text: str, face: Font, width_px: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and face.getlength(f"{lines[-1]} {word}") <= width_px:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
