"""Straight lines between the centres of outlines."""

from __future__ import annotations

from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.position import Outline


def along(start: Outline, stop: Outline, share: float) -> Outline:
    """Return the outline that is this share of the way from `start` to `stop`."""
    return replace(start, x=start.x + share * (stop.x - start.x), y=start.y + share * (stop.y - start.y))


def up_to(start: Outline, piece: Outline) -> Outline:
    """Return where a base that slides straight at a piece first touches it."""
    return along(start, piece, max(1 - (start.radius + piece.radius) / max(apart(start, piece), 1e-6), 0.0))


def from_segment(point: Outline, start: Outline, stop: Outline) -> float:
    dx, dy = stop.x - start.x, stop.y - start.y
    share = ((point.x - start.x) * dx + (point.y - start.y) * dy) / max(dx * dx + dy * dy, 1e-6)
    return apart(point, along(start, stop, min(max(share, 0.0), 1.0)))


def between_segments(start: Outline, stop: Outline, one: Outline, other: Outline) -> float:
    """Return the least distance between two segments."""
    if _parts(start, stop, one, other) and _parts(one, other, start, stop):
        return 0.0
    ends = ((one, start, stop), (other, start, stop), (start, one, other), (stop, one, other))
    return min(from_segment(*each) for each in ends)


def _parts(start: Outline, stop: Outline, one: Outline, other: Outline) -> bool:
    """Whether the line through `start` and `stop` has `one` and `other` on different sides."""
    dx, dy = stop.x - start.x, stop.y - start.y
    first, second = (dx * (point.y - start.y) > dy * (point.x - start.x) for point in (one, other))
    return first != second
