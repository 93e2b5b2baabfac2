"""The frames that wait for analysis. A slow moment is worked off without loss; only a long one costs frames."""

from __future__ import annotations

from vision.frame import Frame

MOST_BYTES = 110_000_000  # 24 frames of a Pi's camera
LEAST_FRAMES = 3  # however large they are
LONGEST_LAG_S = 1.0  # a later call is of little use to a referee
JITTER = 0.1  # gaps this alike are equal, and the first goes: picking among them by chance leaves longer ones later


def room_for(frame: Frame, most_bytes: int) -> int:
    return max(most_bytes // (frame.y.nbytes + frame.u.nbytes + frame.v.nbytes), LEAST_FRAMES)


def least_missed(frames: list[Frame]) -> int:
    """Which leaves the shortest gap. The ball can be followed at half the rate, but not across one long gap."""
    gaps = [abs(after.t - before.t) for before, after in zip(frames, frames[2:], strict=False)]
    short = min(gaps) * (1 + JITTER)
    return 1 + next(n for n, gap in enumerate(gaps) if gap <= short)


class FrameQueue:
    """Not thread-safe."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes = most_bytes
        self._frames: list[Frame] = []
        self.dropped = 0

    def __len__(self) -> int:
        return len(self._frames)

    def put(self, frame: Frame) -> None:
        frames = self._frames
        frames.append(frame)
        while len(frames) > LEAST_FRAMES and frame.t - frames[0].t > LONGEST_LAG_S:
            self._drop(0)
        while len(frames) > room_for(frame, self._most_bytes):
            self._drop(least_missed(frames))

    def take(self) -> Frame:
        return self._frames.pop(0)

    def _drop(self, index: int) -> None:
        del self._frames[index]
        self.dropped += 1
