"""Text on pictures, in the font that comes with Pillow, so that it looks the same everywhere."""

from __future__ import annotations

from functools import cache

from PIL import ImageFont


@cache
def font(size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size_px)


def wrap(text: str, size_px: int, width_px: float) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and font(size_px).getlength(f"{lines[-1]} {word}") <= width_px:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
