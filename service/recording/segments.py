"""The short pieces of video and of trace that the capture process makes and the server keeps."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class VideoSegment:
    """About half a second of H.264 that decodes by itself, with a packet for each frame."""

    size_px: tuple[int, int]
    times: tuple[float, ...]
    packets: tuple[bytes, ...]
    crops: tuple[bytes | None, ...]  # JPEGs at full size round the ball


@dataclass(frozen=True)
class TraceSegment:
    """About a second of the trace. One segment's opening, its lines and those of later segments make a file."""

    from_s: float
    to_s: float
    opening: bytes
    lines: bytes
    first: bool  # it does not follow from any earlier segment
