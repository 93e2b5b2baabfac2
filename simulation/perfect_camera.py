"""The facts that a camera would give of the simulated cloth, if nothing were ever hidden from it."""

from __future__ import annotations

import random

from rules.values.copying import replace
from rules.values.facts import Contact, Crossing, Fact, Flick, Obstacle, PickedUp, Placed, Rebound, Rest, Roll, Touch
from rules.values.judgement import Verdict
from rules.values.pitch import End, Markings, Pitch, Side
from rules.values.position import Ball, Figure, Outline, Position, Role, Team
from simulation import zones
from simulation.physics import (
    BALL,
    BALL_MM,
    HALF_LENGTH_MM,
    HALF_WIDTH_MM,
    KEEPERS,
    PARKED,
    SPARES,
    PhysicalChange,
    PhysicsEvent,
    PhysicsWorld,
    team_of,
)

FRAME_S = 1 / 56
SIGMA_MM = 0.4  # as reported. The errors are a little smaller, as the real camera's are
ERROR_MM = 0.25
STILL_S = 0.2  # how long a piece is still before it is reported at rest
PITCH = replace(
    Pitch.regular(),
    markings=Markings(zones.CIRCLE_MM, *zones.PENALTY_AREA_MM, *zones.GOAL_AREA_MM, zones.PENALTY_SPOT_MM),
)


class PerfectCamera:
    def __init__(self, world: PhysicsWorld, rng: random.Random) -> None:
        self._world, self._rng = world, rng
        self.facts: list[Fact] = []
        self._measured: dict[int, tuple[complex, Outline]] = {}
        self._stopped_at: dict[int, float] = {}
        self._ball_in = True

    def saw(self, events: list[PhysicsEvent]) -> None:
        for each in events:
            self._report(each)
        world, ball = self._world, self._world[BALL]
        if self._ball_in and zones.outside(ball, BALL_MM):
            self._ball_in, past_the_end = False, abs(ball.real) - HALF_LENGTH_MM > abs(ball.imag) - HALF_WIDTH_MM
            line = End(1 if ball.real > 0 else -1) if past_the_end else Side(1 if ball.imag > 0 else -1)
            into_goal = Verdict.YES if world.in_goal else Verdict.NO
            self.facts.append(
                Crossing(t=world.t, place=self._outline(BALL), line=line, across=Verdict.YES, into_goal=into_goal)
            )

    def frame(self) -> None:
        world = self._world
        if world.discs[BALL].velocity:
            self.facts.append(Roll(t=world.t, place=self._outline(BALL)))
        for piece, since in [*self._stopped_at.items()]:
            if world.discs[piece].velocity or piece in world.in_hand:
                del self._stopped_at[piece]
            elif world.t - since > STILL_S:
                del self._stopped_at[piece]
                self.facts.append(
                    Rest(t=world.t, place=self._outline(piece), figure=piece or None, position=self._position())
                )

    def _report(self, event: PhysicsEvent) -> None:
        t, change, piece, other, other_moving = event
        place, figure = self._outline(piece), piece or None
        if change is PhysicalChange.FLICKED:
            self.facts.append(Flick(t=t, place=place, figure=piece, before=self._position()))
        elif change is PhysicalChange.MET and piece == BALL:
            self.facts.append(Touch(t=t, place=place, figure=other, struck=other_moving, position=self._position()))
        elif change is PhysicalChange.MET and other is not None:
            if piece in KEEPERS.values() and other_moving:  # the figure's slide is what the rules ask about
                piece, other = other, piece
            self.facts.append(Contact(t=t, place=self._outline(other), figure=piece, other=other))
        elif change is PhysicalChange.HIT_A_POST and piece == BALL:
            self.facts.append(Rebound(t=t, place=place, off=Obstacle.GOAL_FRAME))
        elif change is PhysicalChange.STOPPED and piece not in KEEPERS.values():
            self._stopped_at[piece] = t
        elif change is PhysicalChange.LIFTED:
            self.facts.append(PickedUp(t=t, place=place, figure=figure))
        elif change is PhysicalChange.SET_DOWN:
            self._ball_in |= piece == BALL
            self.facts.append(Placed(t=t, place=place, figure=figure, position=self._position()))

    def _outline(self, piece: int) -> Outline:
        """Measure a piece with random error. One that has not moved keeps its last measurement."""
        disc = self._world.discs[piece]
        measured_at, outline = self._measured.get(piece, (None, None))
        if outline is None or measured_at != disc.place:
            x, y = (self._rng.gauss(mm, ERROR_MM) for mm in (disc.place.real, disc.place.imag))
            outline = Outline(x, y, disc.radius, SIGMA_MM)
            self._measured[piece] = disc.place, outline
        return outline

    def _position(self) -> Position:
        world = self._world
        figures = tuple(self._figure(piece) for piece in world.discs if piece != BALL and piece not in world.in_hand)
        return Position(world.t, None if BALL in world.in_hand else Ball(self._outline(BALL)), figures)

    def _figure(self, piece: int) -> Figure:
        disc, end = self._world.discs[piece], End.LEFT if team_of(piece) == "home" else End.RIGHT
        if piece in KEEPERS.values():
            return Figure(piece, None, self._outline(piece), Role.KEEPER, keeps=end)
        if piece in SPARES.values():
            return Figure(
                piece, None, self._outline(piece), Role.SPARE, keeps=end, parked=disc.place in PARKED.values()
            )
        return Figure(piece, Team(team_of(piece)), self._outline(piece), lying=disc.lying)
