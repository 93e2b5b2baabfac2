"""Embeds styles, scripts and pictures, so that a report is a single file."""

from __future__ import annotations

from base64 import b64encode
from pathlib import Path

PAGES = Path(__file__).with_name("pages")


def embedded(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(data).decode()}"


def part(name: str) -> str:
    return (PAGES / name).read_text(encoding="utf-8")


def write_page(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace")  # a file's name need not be valid text
