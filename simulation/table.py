"""The simulated table: the physics, the referee and camera that watch it, and the hands that move pieces."""

from __future__ import annotations

import cmath
import math
import random
from collections.abc import Mapping
from itertools import count

from simulation.bots import ChosenFlick
from simulation.history import History, Reach
from simulation.perfect_camera import FRAME_S, PerfectCamera
from simulation.physics import (
    BALL,
    FIGURES,
    HALF_LENGTH_MM,
    KEEPERS,
    WAYS,
    PhysicalChange,
    PhysicsEvent,
    PhysicsWorld,
    team_of,
)
from simulation.referee import SimulatedReferee

LEAST_GAP_S = 0.3  # between two flicks by one player, and from setting a piece down to the next flick
FALL_MM_S, FALL_ODDS = 400.0, 0.12  # a figure that is hit so hard may fall as it stops
DIVE_MM_S, DIVE_ODDS = 700.0, 0.6  # a goalkeeper goes for a shot this fast


class SimulatedTable:
    def __init__(self, rng: random.Random) -> None:
        self.world = PhysicsWorld(rng.uniform(450, 1000), rng.uniform(1200, 2600))
        self.referee, self.camera = SimulatedReferee(self.world), PerfectCamera(self.world, rng)
        self.history, self._rng = History(self.world), rng
        self._chip_mm_s = 0.0  # how fast the next figure to strike the ball sends it up
        self.ball_path: list[tuple[float, complex]] = []
        self._toppling: set[int] = set()
        self._frames, self._flicked_at = 0, dict.fromkeys(WAYS, -1.0)

    def run(self, seconds: float) -> None:
        world, until = self.world, self.world.t + seconds
        while world.t < until:
            frame_t = (self._frames + 1) * FRAME_S
            events = world.advance(min(frame_t, until))
            self.referee.watch(events)
            self.camera.saw(events)
            for each in events:
                self._react(each)
            if world.t >= frame_t:
                for piece in world.moving:
                    self.history.note(piece)
                self._frames += 1
                self.camera.frame()
                self.ball_path.append((world.t, world[BALL]))

    def _react(self, event: PhysicsEvent) -> None:
        _, change, piece, other, struck = event
        discs, rng = self.world.discs, self._rng
        if change is PhysicalChange.STOPPED and piece in self._toppling:
            self._toppling.remove(piece)
            discs[piece].lying = True
        elif change is PhysicalChange.MET and piece == BALL and struck:
            discs[BALL].climb, self._chip_mm_s = self._chip_mm_s or discs[BALL].climb, 0.0
            self._dive()
        elif change is PhysicalChange.MET and other in (*FIGURES["home"], *FIGURES["away"]) and other is not None:
            self._toppling |= {other} if abs(discs[other].velocity) > FALL_MM_S and rng.random() < FALL_ODDS else set()
        for each in (piece, other):
            if each is not None:
                self.history.note(each)

    def _dive(self) -> None:
        ball = self.world.discs[BALL]
        team = "away" if ball.velocity.real > 0 else "home"
        keeper, to_go_mm = self.world.discs[KEEPERS[team]], abs(-WAYS[team] * HALF_LENGTH_MM - ball.place.real)
        if (
            abs(ball.velocity.real) < DIVE_MM_S
            or to_go_mm > 400
            or KEEPERS[team] in self.world.in_hand
            or keeper.velocity
        ):
            return
        y = ball.place.imag + ball.velocity.imag * to_go_mm / abs(ball.velocity.real)
        if abs(y) < 70 and self._rng.random() < DIVE_ODDS:
            way = max(-48, min(48, self._rng.gauss(y, 25))) - keeper.place.imag
            self.history.note(KEEPERS[team])
            keeper.velocity = 1j * math.copysign(math.sqrt(2 * keeper.friction_mm_s2 * abs(way)), way)

    def settle(self) -> None:
        while self.world.moving:
            self.run(0.1)
        self.run(0.3)

    def flick(self, stroke: ChosenFlick, announced: str = "") -> None:
        """Flick a figure, unless that player's hand is not yet free."""
        if self.world.t < self._flicked_at[team_of(stroke.figure)] + LEAST_GAP_S:
            return
        self._flicked_at[team_of(stroke.figure)] = self.world.t
        self.camera.saw([PhysicsEvent(self.world.t, PhysicalChange.FLICKED, stroke.figure)])
        self.referee.flicked(stroke.figure, announced)
        self.history.note(stroke.figure)
        heading = stroke.velocity / (abs(stroke.velocity) or 1.0) or 1.0
        self.history.reaches.append(Reach(self.world.t, self.world.t, team_of(stroke.figure), stroke.figure, heading))
        self.world.discs[stroke.figure].velocity, self._chip_mm_s = stroke.velocity, stroke.chip_mm_s

    def keeper_strikes(self, keeper: int, velocity: complex) -> None:
        """Move the goalkeeper up to the ball, strike it, and move back."""
        world, disc = self.world, self.world.discs[keeper]
        in_goal, behind = disc.place, world[BALL] - 23 * velocity / abs(velocity)
        self._steer(keeper, behind, 0.25)
        self.referee.keeper_plays(keeper)
        self.camera.saw([PhysicsEvent(world.t, PhysicalChange.MET, BALL, keeper, True)])
        self.history.note(BALL)
        world.discs[BALL].velocity = velocity
        self.run(0.06)
        self._steer(keeper, in_goal, 0.2)

    def _steer(self, keeper: int, place: complex, seconds: float) -> None:
        self.history.note(keeper)
        self.world.in_hand.add(keeper)
        self.run(seconds)
        self.world.in_hand.remove(keeper)
        self.world.discs[keeper].place = place
        self.history.note(keeper)

    def lift(self, piece: int) -> None:
        self.camera.saw([PhysicsEvent(self.world.t, PhysicalChange.LIFTED, piece)])
        self.history.note(piece)
        self.world.in_hand.add(piece)

    def carry(self, places: Mapping[int, complex], making_room: bool = False) -> None:
        """Carry pieces one at a time, each to its place or else to the nearest free one."""
        world, waiting = self.world, dict(places)
        if making_room:
            for figure in (n for n in range(1, 21) if n not in places):
                if crowded := [at for at in places.values() if abs(world[figure] - at) < 25]:
                    waiting = {figure: crowded[0] + 50 * (-crowded[0] / (abs(crowded[0]) or 1.0) or 1j), **waiting}
        while waiting:
            piece = next((n for n, at in waiting.items() if world.free(at, n, 21.5)), next(iter(waiting)))
            self._set_down(piece, waiting.pop(piece))
        self.run(LEAST_GAP_S * bool(places))

    def _set_down(self, piece: int, place: complex) -> None:
        world, disc = self.world, self.world.discs[piece]
        if piece not in world.in_hand:
            self.run(0.2)
            self.lift(piece)
        self.run(0.35 + abs(place - disc.place) / 1500)
        nearby = (place + cmath.rect(3 * step**0.5, 2.4 * step) for step in count())
        disc.place, disc.height, disc.lying = next(each for each in nearby if world.free(each, piece, 21.5)), 0.0, False
        world.in_hand.discard(piece)
        world.over_the_bar = None if piece == BALL else world.over_the_bar
        self.history.note_carry(piece, team_of(piece) if piece != BALL else self.referee.attacker)
        self.referee.offside.carried(piece)
        self.camera.saw([PhysicsEvent(world.t, PhysicalChange.SET_DOWN, piece)])
