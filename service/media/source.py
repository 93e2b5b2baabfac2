"""What the pipeline needs of a photo, a video or a camera."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, field

from vision.frame import Frame

LEAST_SIDE_PX = 16  # smaller than this is an icon or a damaged header


@dataclass(frozen=True)
class Source:
    name: str
    frames: Generator[Frame, None, None]  # at least one; closing it closes the file
    still: bool
    focal_px: float | None = None
    duration_s: float | None = None
    warnings: list[str] = field(default_factory=list)  # grows while the frames are read
