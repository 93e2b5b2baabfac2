"""The interface between the pipeline and a photo, a video or a camera."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from service.settings.address import Address
from service.sources.cameras.lens import Lens
from service.sources.stretches import UnjudgedStretch
from vision.frame import Frame

MIN_SIDE_PX = 16  # smaller than this is an icon or a damaged header
CAMERA_TIMEOUT_S = 1.0  # a camera that sends nothing for this long is lost
BATCH_PIXELS, MAX_BATCH_FRAMES = 48_000_000, 16


class Span(NamedTuple):
    """Part of a video, in seconds as a player shows them."""

    from_s: float = 0.0
    to_s: float | None = None


WHOLE = Span()


@dataclass(frozen=True)
class Source:
    """An opened photo, video or camera: its frames, and what is known about them."""

    name: str
    frames: Generator[Frame, None, None]  # at least one; closing it closes the file
    still: bool  # true for a photo
    focal_px: float | None = None
    end_s: float | None = None  # about when the frames will end
    asked_fps: float | None = None  # of a camera, which may give fewer and say nothing
    address: Address | None = None  # reopens the same camera, if it was chosen from several
    lens: Lens | None = None  # of a camera with a focus motor
    downscale: float = 1.0  # pixels of the file's picture per pixel of a frame
    warnings: list[str] = field(default_factory=list)  # these two grow while the frames are read
    lost: list[UnjudgedStretch] = field(default_factory=list)


def in_batches(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Yield the same frames, decoded a few at a time.

    This is faster, as decoding and analysis evict each other's code from the CPU cache.
    """
    for first in frames:
        yield from [first, *islice(frames, max(min(BATCH_PIXELS // first.y.size, MAX_BATCH_FRAMES) - 1, 0))]
