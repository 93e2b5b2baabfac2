"""Where every piece of a simulated game was at every moment, and what the hands were doing."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from simulation.physics import PhysicsWorld

CARRIED_MM = 22.0  # the height of a piece in a hand, halfway
LONGEST_CARRY_S = 1.5  # a piece that is off the cloth for longer is held away from the table


class Sample(NamedTuple):
    t: float
    place: complex | None  # None while it is away from the table
    height: float = 0.0
    lying: bool = False


class Reach(NamedTuple):
    """A hand at a piece."""

    t: float  # of the flick, or of taking hold
    until: float
    team: str  # whose hand
    piece: int
    heading: complex  # of the flick. Zero for a piece that is carried


class History:
    def __init__(self, world: PhysicsWorld) -> None:
        self._world = world
        self.samples: dict[int, list[Sample]] = defaultdict(list)
        self.reaches: list[Reach] = []
        for piece in world.discs:
            self.note(piece)

    def note(self, piece: int) -> None:
        disc = self._world.discs[piece]
        self.samples[piece].append(Sample(self._world.t, disc.place, disc.height, disc.lying))

    def note_carry(self, piece: int, team: str) -> None:
        """Record a carry from the piece's last sample to where it is now, easing in and out as a hand does."""
        start, samples, t, disc = self.samples[piece][-1], self.samples[piece], self._world.t, self._world.discs[piece]
        assert start.place is not None
        if t - start.t > LONGEST_CARRY_S:
            samples += [start._replace(t=start.t + 0.1, place=None), Sample(t - 0.1, disc.place)]
            self.reaches += [Reach(start.t, start.t + 0.1, team, piece, 0j), Reach(t - 0.1, t, team, piece, 0j)]
        else:
            for share in (n / 24 for n in range(1, 24)):
                place = start.place + (disc.place - start.place) * share**2 * (3 - 2 * share)
                samples.append(Sample(start.t + share * (t - start.t), place, 4 * CARRIED_MM * share * (1 - share)))
            self.reaches.append(Reach(start.t, t, team, piece, 0j))
        self.note(piece)

    def at(self, piece: int, t: float) -> Sample:
        samples = self.samples[piece]
        index = max(bisect_right(samples, t, key=lambda each: each.t), 1)
        before, after = samples[index - 1], samples[min(index, len(samples) - 1)]
        if before.place is None or after.place is None or after.t <= before.t:
            return before
        share = (t - before.t) / (after.t - before.t)
        place, height = (
            before.place + share * (after.place - before.place),
            before.height + share * (after.height - before.height),
        )
        return Sample(t, place, height, before.lying)

    def still_until(self, piece: int, t: float) -> float:
        """Return when the piece next changes, or `t` if it is moving."""
        samples = self.samples[piece]
        index = max(bisect_right(samples, t, key=lambda each: each.t), 1)
        if index == len(samples):
            return float("inf")
        before, after = samples[index - 1], samples[index]
        return after.t if before._replace(t=after.t) == after else t
