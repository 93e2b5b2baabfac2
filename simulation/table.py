"""The simulated table: the cloth, with the referee and the camera watching, and the hands that move pieces."""

from __future__ import annotations

import cmath
import random
from collections.abc import Iterable, Mapping
from itertools import count

from simulation.bots import Stroke
from simulation.camera import FRAME_S, Camera
from simulation.physics import BALL, WAYS, Change, Cloth, Happening, team_of
from simulation.referee import Referee

LEAST_GAP_S = 0.3  # between two flicks by one player


class Table:
    def __init__(self, rng: random.Random) -> None:
        self.cloth = Cloth(rng.uniform(450, 1000), rng.uniform(1200, 2600))
        self.referee, self.camera = Referee(self.cloth), Camera(self.cloth, rng)
        self.ball_path: list[tuple[float, complex]] = []
        self._frames, self._flicked_at = 0, dict.fromkeys(WAYS, -1.0)

    def run(self, seconds: float) -> None:
        cloth, until = self.cloth, self.cloth.t + seconds
        while cloth.t < until:
            frame_t = (self._frames + 1) * FRAME_S
            happenings = cloth.advance(min(frame_t, until))
            self.referee.watch(happenings)
            self.camera.saw(happenings)
            if cloth.t >= frame_t:
                self._frames += 1
                self.camera.frame()
                self.ball_path.append((cloth.t, cloth[BALL]))

    def settle(self) -> None:
        while self.cloth.moving:
            self.run(0.1)
        self.run(0.3)

    def flick(self, stroke: Stroke, announced: str = "") -> None:
        """Nothing happens if that player's hand is not yet free."""
        if self.cloth.t < self._flicked_at[team_of(stroke.figure)] + LEAST_GAP_S:
            return
        self._flicked_at[team_of(stroke.figure)] = self.cloth.t
        self.camera.saw([Happening(self.cloth.t, Change.FLICKED, stroke.figure)])
        self.referee.flicked(stroke.figure, announced)
        self.cloth.discs[stroke.figure].velocity = stroke.velocity

    def keeper_strikes(self, keeper: int, velocity: complex) -> None:
        self.referee.keeper_plays(keeper)
        self.camera.saw([Happening(self.cloth.t, Change.MET, BALL, keeper, True)])
        self.cloth.discs[BALL].velocity = velocity

    def lift(self, pieces: Iterable[int]) -> None:
        for piece in pieces:
            self.camera.saw([Happening(self.cloth.t, Change.LIFTED, piece)])
            self.cloth.in_hand.add(piece)
            self.run(0.05)
        self.run(0.6)

    def carry(self, places: Mapping[int, complex], making_room: bool = False) -> None:
        """Lifts them all, and sets each down at its place or else at the nearest free one."""
        cloth = self.cloth
        if making_room:
            crowding = (n for n in range(1, 21) for at in places.values() if abs(cloth[n] - at) < 25)
            places = {**places, **{n: cloth[n] for n in crowding if n not in places}}
        self.lift(piece for piece in places if piece not in cloth.in_hand)
        for piece, place in places.items():
            nearby = (place + cmath.rect(3 * step**0.5, 2.4 * step) for step in count())
            cloth.discs[piece].place = next(each for each in nearby if cloth.free(each, piece, 21.5))
            cloth.in_hand.discard(piece)
            self.referee.offside.carried(piece)
            self.camera.saw([Happening(cloth.t, Change.SET_DOWN, piece)])
            self.run(0.1)
