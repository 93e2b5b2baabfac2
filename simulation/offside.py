"""The simulated referee's judgement of offside (rule 12), with where figures left the pitch."""

from __future__ import annotations

from simulation import zones
from simulation.physics import (
    BALL,
    BALL_MM,
    BASE_MM,
    FIGURES,
    HALF_LENGTH_MM,
    HALF_WIDTH_MM,
    WAYS,
    PhysicsWorld,
    opponent,
    team_of,
)


class OffsideJudge:
    def __init__(self, world: PhysicsWorld) -> None:
        self._world, self.team = world, "home"
        self._exits: dict[int, complex] = {}  # where each figure that is over a line crossed it
        self._set_off: dict[int, complex] = {}  # the figures that have been flicked and still slide
        self._passive: set[int] = set()
        self._offside: dict[int, complex] = {}
        self._line = self._struck_at = 0.0  # towards the goal
        self._already_past = False

    def follow(self) -> None:
        for figure in self._world.moving:
            place = self._world[figure]
            if abs(place.real) < HALF_LENGTH_MM and abs(place.imag) < HALF_WIDTH_MM:
                self._exits.pop(figure, None)
            else:
                self._exits.setdefault(figure, zones.within_the_lines(place))

    def carried(self, figure: int, counts_at: complex | None = None) -> None:
        self._exits.pop(figure, None)
        self._exits |= {} if counts_at is None else {figure: counts_at}

    def place(self, figure: int) -> complex:
        """Return where the figure counts: one that is wholly outside counts where it left (2.1.1)."""
        place = self._world[figure]
        return self._exits.get(figure, place) if zones.outside(place, BASE_MM) else place

    def standing_offside(self, team: str) -> dict[int, complex]:
        """Return the team's figures that stand offside, with their places (12.1)."""
        way, line = WAYS[team], self._last_defender(team)
        beyond = max(line, way * self._world[BALL].real + BALL_MM)
        if line < zones.SHOOTING_MM - zones.HALF_LINE_MM:
            return {}
        places = {figure: self.place(figure) for figure in FIGURES[team]}
        return {
            n: at for n, at in places.items() if zones.in_area(at, BASE_MM, way) and way * at.real + BASE_MM > beyond
        }

    def flicked(self, figure: int) -> None:
        self._passive.discard(figure)
        if figure not in self.standing_offside(team_of(figure)):  # 12.3.1
            self._passive.add(figure)
        self._set_off[figure] = self.place(figure)

    def stopped(self, figure: int) -> None:
        self._set_off.pop(figure, None)
        if not self._world.discs[BALL].velocity:
            self._passive.discard(figure)

    def played(self, figure: int, exempt: bool) -> None:
        if team_of(figure) != self.team:
            self._passive &= {*self._set_off}
        self.team, ball = team_of(figure), self._world[BALL]
        self._passive |= {figure} if exempt else set()  # 12.6.4
        standing = {} if exempt else self.standing_offside(self.team)  # 12.2.7
        self._offside = {n: at for n, at in standing.items() if n != figure and n not in self._passive}
        self._line, self._struck_at = self._last_defender(self.team), WAYS[self.team] * ball.real
        self._already_past = self._past(ball)

    def touched(self, figure: int) -> complex | None:
        """Return the place of the free-flick if the ball has touched an offside figure (12.2.1)."""
        spot = self._offside.get(figure)
        self._offside = self._offside if spot is None else {}
        return spot

    def ball_moved(self) -> complex | None:
        """Return the place of the free-flick if the ball's path has made offside an offence (12.2.1, 12.2.5)."""
        way, ball = WAYS[self.team], self._world[BALL]
        if self._already_past and way * ball.real < self._struck_at - 1:
            self._offside = {}
        if not self._offside or not self._past(ball) or (self._already_past and way * ball.real < self._struck_at + 1):
            return None
        return self.touched(max(self._offside, key=lambda figure: way * self._offside[figure].real))

    def blocker_touched(self) -> None:
        self._offside = {}

    def ball_stopped(self) -> None:
        self._offside = {}
        self._passive &= {*self._set_off}

    def _past(self, ball: complex) -> bool:
        way = WAYS[self.team]
        return zones.in_area(ball, BALL_MM, way) and way * ball.real + BALL_MM > self._line

    def _last_defender(self, team: str) -> float:
        """Return the depth of the last defender's front edge. One stepping up counts where it began (12.2.6)."""
        places = [at for n in FIGURES[opponent(team)] for at in (self.place(n), self._set_off.get(n)) if at is not None]
        return max(WAYS[team] * place.real for place in places) + BASE_MM
