"""The last few seconds of play, kept so that a call can be shown as the camera saw it.

Whole frames are too large to keep them all. So a few are kept, and for every other one only the part round the ball.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace

from calibration.table import Table
from rules.conditions.assessment import Assessment
from rules.values.position import Position
from service.reports.drawing.canvas import Box, crop
from vision.frame import Frame

NEAR_MM = 80.0  # kept on each side of the ball
MOST_NEAR, MOST_NEAR_BYTES = 360, 30_000_000
MOST_WIDE_BYTES = 60_000_000
ADJACENT_S = 0.07  # from one frame to the next, at 15 a second
WIDE_S = 2.0  # of movement, that the whole frames are spread over


@dataclass(frozen=True)
class AssessedFrame:
    """A frame, or a crop of one, with its calibration and its verdicts."""

    frame: Frame
    whole_table: Table
    assessment: Assessment
    box: Box | None = None  # the part of the picture that `frame` is

    @property
    def t(self) -> float:
        return self.frame.t

    @property
    def table(self) -> Table:
        """Return the calibration as if the camera had taken only this crop."""
        if self.box is None:
            return self.whole_table
        camera = self.whole_table.camera
        centre_px = camera.centre_px[0] - self.box[0], camera.centre_px[1] - self.box[1]
        return replace(self.whole_table, camera=replace(camera, size_px=self.frame.size_px, centre_px=centre_px))


class FrameHistory:
    """Two ring buffers: `near` has crops round the ball, and `wide` has whole frames."""

    def __init__(self) -> None:
        self.near: deque[AssessedFrame] = deque()  # the ball is in sight in each
        self.wide: deque[AssessedFrame] = deque()

    def add(self, frame: Frame, table: Table, assessment: Assessment) -> None:
        """Keep a frame. Call it for each frame in which something changed."""
        most = max(MOST_WIDE_BYTES // _bytes(frame), 2)
        if len(self.wide) > 1 and self.wide[-1].t - self.wide[-2].t < WIDE_S / most:
            self.wide.pop()  # it was there only as the newest
        self.wide.append(AssessedFrame(frame, table, assessment))
        while len(self.wide) > most:
            self.wide.popleft()
        ball, last = assessment.position.ball, self.near[-1].assessment.position.ball if self.near else None
        if (
            ball
            and ball.seen
            and (ball != last or frame.t - self.near[-1].t > 0.1)
            and (box := _box(table, assessment))
        ):
            part = crop(frame, box)
            part = Frame(part.t, part.y.copy(), part.u.copy(), part.v.copy(), part.full_range, part.standard)
            self.near.append(AssessedFrame(part, table, assessment, box))
            while len(self.near) > min(MOST_NEAR, max(MOST_NEAR_BYTES // _bytes(part), 2)):
                self.near.popleft()

    def adjacent(self, t: float) -> list[Position]:
        """Return the positions in the frames just before and just after the one at `t`, where those were kept."""
        before = [assessed for assessed in self.near if t - ADJACENT_S < assessed.t < t]
        after = [assessed for assessed in self.near if t < assessed.t < t + ADJACENT_S]
        return [assessed.assessment.position for assessed in (*before[-1:], *after[:1])]

    def trail(self, from_s: float, to_s: float) -> list[tuple[float, float]]:
        balls = (assessed.assessment.position.ball for assessed in self.near if from_s <= assessed.t <= to_s)
        return [(ball.outline.x, ball.outline.y) for ball in balls if ball]


def _bytes(frame: Frame) -> int:
    return frame.y.size + 2 * frame.u.size


def _box(table: Table, assessment: Assessment) -> Box | None:
    """Return a square round the ball, or None if that is out of the picture. It avoids NumPy, for speed."""
    assert assessment.position.ball
    ball, (width, height) = assessment.position.ball.outline, table.camera.size_px
    places = [(ball.x, ball.y), (ball.x + NEAR_MM, ball.y), (ball.x, ball.y + NEAR_MM)]
    (x, y), *edges = table.camera.to_pixels(places, ball.radius).tolist()
    if not (0 <= x < width and 0 <= y < height):
        return None
    reach = max(abs(complex(edge[0] - x, edge[1] - y)) for edge in edges)
    side = int(min(max(reach, 8), width // 2, height // 2)) * 2
    left, top = (int(min(max(at - side / 2, 0), most - side)) // 2 * 2 for at, most in ((x, width), (y, height)))
    return left, top, left + side, top + side
