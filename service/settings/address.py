"""Where frames come from, as `--source` names it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from urllib.parse import urlsplit

SCHEMES = ("rtsp", "rtsps", "http", "https")
NO_STREAM = (
    "it is not a stream's address, such as rtsp://name:password@camera.local:554/live. "
    "In a password, write / as %2F, # as %23, ? as %3F and @ as %40"
)


class SourceKind(StrEnum):
    ANY = "auto"
    PI = "pi"
    USB = "usb"
    STREAM = "stream"


@dataclass(frozen=True)
class Address:
    """A camera or a network stream."""

    kind: SourceKind = SourceKind.ANY
    number: int | None = None
    model: str | None = None  # of a webcam, whose number may change when it is plugged in again
    url: str = field(default="", repr=False)  # may hold a password anywhere after its scheme

    @property
    def name(self) -> str:
        """Return a name that holds no password.

        All local cameras share one name, so that a table keeps its match when one replaces another.
        """
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if self.url else "camera"

    def __str__(self) -> str:
        if self.url:
            return self.name + "/..." * (self.url.rstrip("/") != self.name)
        return self.kind if self.number is None else f"{self.kind}:{self.number}"


def source(text: str) -> Path | Address:
    """Parse the value of `--source` into a camera's address or a file's path."""
    typed = text.strip()
    if found := re.fullmatch(r"(pi|usb)(?: ?[: ] ?([0-9]{1,3}))?", typed, re.IGNORECASE):
        return Address(SourceKind(found[1].lower()), int(found[2]) if found[2] else None)
    if found := re.fullmatch(r"/dev/video([0-9]{1,3})", typed):
        return Address(SourceKind.USB, int(found[1]))
    if found := re.fullmatch(r"([a-z][a-z0-9+.-]+)://(.*)", typed, re.IGNORECASE | re.DOTALL):
        return _stream(found[1].lower(), found[2])
    if not typed or "\0" in typed:
        raise ValueError("it needs pi, usb, a stream's address or a file")
    if re.match(r"(?i)(rtsps?|https?)[:;/]|[^/\\]*:[^\\]*@", typed) and not Path(text).exists():
        raise ValueError(NO_STREAM)  # as a file's name, its password would be shown everywhere
    return Path(text).expanduser()


def _stream(scheme: str, rest: str) -> Address:
    """Parse a stream's URL. No error repeats it, since a mistyped one may show its password."""
    if scheme not in SCHEMES:
        raise ValueError(f"a stream's address begins with one of {', '.join(f'{each}://' for each in SCHEMES)}")
    try:
        parts = urlsplit(url := f"{scheme}://{rest}")
        valid = parts.hostname and parts.port != 0 and url.isprintable() and " " not in url
    except ValueError:
        valid = False
    if not valid or "@" in parts.path + parts.query + parts.fragment:
        raise ValueError(NO_STREAM)
    return Address(SourceKind.STREAM, url=url)
