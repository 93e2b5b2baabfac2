"""The match itself, with all that happens round a real one: warm-up, polishing, resets and a ball on the floor."""

from __future__ import annotations

import random
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from rules.values.calls import Kind, Restart
from rules.values.facts import Crossing, Obstacle, Rebound, Touch
from rules.values.judgement import Verdict
from rules.values.pitch import End, Side
from rules.values.position import Team
from simulation.scripted.players import SHOOTABLE_MM, PlannedFlick, Players, contact_point
from simulation.scripted.table import BALL, CONTACT_MM, FIGURES, KEEPERS, SPARE, ScriptedTable

# For the side that defends negative x. The first figure is the last defender, and the last one takes the restart.
KICK_OFF = [
    -530 + 190j,
    -380 - 120j,
    -370 + 60j,
    -230 - 250j,
    -220 + 230j,
    -150 - 60j,
    -50 - 190j,
    -45 + 170j,
    -60 + 300j,
]
GOAL_FLICK = [
    -530 + 190j,
    -390 - 150j,
    -380 + 90j,
    -230 - 40j,
    -200 + 250j,
    -40 - 130j,
    70 + 120j,
    130 - 270j,
    190 - 20j,
]
SHOTS = ("goal", "wide", "save", "corner", "floor", "save", "goal")
SHOT_MM_S = 2500.0
EPISODE_S = 16.0  # no attack begins with less than this left of the half


class Truth(NamedTuple):
    t: float
    kind: Kind  # POSSESSION for any start of an attack, with no team while the ball is dead
    team: Team | None = None
    restart: Restart | None = None


class Script:
    """A scripted match. `slips` is the share of attacks that lose the ball; `shots` lists how the shots end."""

    def __init__(
        self, seed: int, half_s: float, fps: float = 56.0, slips: float = 0.16, shots: Sequence[str] = SHOTS
    ) -> None:
        self.half_s, self.truth, self.episodes = half_s, list[Truth](), Counter[str]()
        self._rng, self._slips = random.Random(seed), slips
        self._shots = deque(shots)
        places = {BALL: 380 + 10j} | {number: complex(end * 590) for end, number in KEEPERS.items()}
        self.table = ScriptedTable(places | dict(_line_up(GOAL_FLICK, End.LEFT, Team.HOME, 330 + 15j)), fps)
        self.players = Players(self.table, self._rng)
        self.table.t = 1.0
        self._practise("warm-up shot")
        self._half(Team.HOME)
        self._half_time()
        self._half(Team.AWAY)
        self._practise("shot after the end")

    def _note(
        self, kind: Kind, team: Team | None = None, restart: Restart | None = None, t: float | None = None
    ) -> None:
        self.truth.append(Truth(self.table.t if t is None else t, kind, team, restart))

    def _change(self, to: Team, t: float | None = None) -> None:
        self.players.change(to)
        self._note(Kind.POSSESSION, to, t=t)

    def _practise(self, episode: str) -> None:
        table, figure = self.table, FIGURES[Team.HOME][-1]
        free = (complex(380, y) for y in range(10, 300, 7))
        ball = next(place for place in free if table.clear(place - 70, 620 - 35j, (BALL, figure, *KEEPERS.values())))
        for piece, place in ((figure, ball - 50 + 5j), (BALL, ball)):
            if table.standing().get(piece) != place:
                table.carry(piece, place)
        self._into_the_net(PlannedFlick(figure, 611 - 35j))
        self.episodes[episode] += 1

    def _half(self, first: Team) -> None:
        started = self._kick_off(first)
        self._note(Kind.START, t=started)
        while self.table.t < started + self.half_s - EPISODE_S:
            self._attack()
        self._note(Kind.TIME, t=started + self.half_s)
        self.table.t = max(self.table.t, started + self.half_s) + 2.5

    def _half_time(self) -> None:
        table = self.table
        for figure in (3, 14):
            place = table[figure]
            table.carry(figure, None)
            table.carry(figure, place)
            self.episodes["polishing"] += 1
        self._practise("half-time shot")
        self.players.home_end = self.players.home_end.other

    def _reset(self, formation: Sequence[complex], takers: Team, ball: complex, taker: complex) -> None:
        """Set up a formation: both players lift their figures by the handful, and put them down again."""
        table = self.table
        places = dict(_line_up(formation, self.players.home_end, takers, taker))
        for n, figure in enumerate(places):
            table.lift(figure, table.t + 0.03 * n)
            table.put(figure, table.t + 0.9 + 0.05 * n, places[figure])
        table.t += 2.1
        table.carry(BALL, ball)
        table.t += 0.5

    def _restart(self, team: Team, to: complex, follow_through: bool = True) -> float:
        players, t = self.players, self.table.t
        self._change(team)
        players.play(PlannedFlick(FIGURES[team][-1], to), follow_through)
        players.flicks = 3
        return t

    def _kick_off(self, team: Team) -> float:
        self.players.change(team)
        way = self.players.way
        self._reset(KICK_OFF, team, 0j, way * (-45 - 20j))
        t = self._restart(team, way * (75 + 25j))
        self.players.flick_wide(team.opponent)
        return t

    def _goal_flick(self, team: Team, side: int) -> None:
        self.players.change(team)
        way = self.players.way
        self._reset(GOAL_FLICK, team, complex(-way * 550, side * 85), complex(-way * 588, side * 95))
        aims = (complex(-way * 335, side * y) for y in range(0, 200, 5))
        self._restart(
            team, next(to for to in aims if self.table.clear(self.table[BALL], to, (BALL, FIGURES[team][-1])))
        )
        self.players.flick_wide(team.opponent)
        self.episodes["goal-flick"] += 1

    def _attack(self) -> None:
        players, slip = self.players, self._rng.random() / max(self._slips, 1e-9)
        if players.way * self.table[BALL].real > SHOOTABLE_MM and self._shoot():
            return
        if (slip < 0.25 and self._out()) or (0.25 < slip < 0.55 and self._intercepted()):
            return
        plans = [] if 0.55 < slip < 1 else players.plans(players.open_place)
        if plans:
            players.play(max(plans, key=lambda plan: players.way * plan.to.real - 0.4 * abs(plan.to.imag)))
            players.flick_wide(players.attacker.opponent)
            return
        t = self.table.t
        if players.flick_wide(players.attacker):
            self._change(players.attacker.opponent, t)
            self.episodes["miss"] += 1
        self.table.t += 0.2

    def _intercepted(self) -> bool:
        players, table = self.players, self.table
        for defender in sorted(players.free(players.attacker.opponent), key=lambda n: abs(table[n] - table[BALL]))[:3]:
            meeting = contact_point(table[defender], 2 * table[defender] - table[BALL])
            rebound = meeting + (meeting - table[defender]) * (1 + 0.8j)
            far = abs(meeting - table[BALL]) > 70 and abs(abs(rebound.real) - SHOOTABLE_MM) > 40 and abs(rebound) > 40
            plans = players.plans(lambda: meeting, onto=(defender,)) if far else []  # noqa: B023
            if plans and table.clear(meeting, rebound, (defender, BALL)) and abs(rebound.imag) < 370:
                met = table.slide(BALL, players.strike(plans[0]), meeting, 500, slowing=False)
                table.report(met, Touch, BALL, figure=defender, struck=False)
                players.roll_to_rest(met, rebound)
                self._change(players.attacker.opponent, met)
                self.episodes["interception"] += 1
                return True
        return False

    def _out(self) -> bool:
        players, table, team = self.players, self.table, self.players.attacker.opponent
        side, taker = Side.TOP if table[BALL].imag > 0 else Side.BOTTOM, FIGURES[team][-1]
        for plan in players.plans(lambda: complex(self._rng.uniform(-200, 200), side * 411)):
            spot = complex(plan.to.real, side * 399)
            inward = spot + complex(-players.way * 110, -side * 110)
            if table.clear(spot, inward, (BALL, taker), 45) and abs(abs(inward.real) - SHOOTABLE_MM) > 20:
                self._leave(players.strike(plan), plan.to, side, 700)
                self._note(Kind.OUT, team, Restart.FLICK_IN, self.truth[-1].t)
                table.carry(BALL, spot)
                table.carry(taker, contact_point(spot, inward) + complex(players.way * 35, side * 8))
                for each in (team, team.opponent):
                    away = complex(spot.real, -side * 50)
                    players.last = taker
                    players.flick_wide(each, lambda: away + complex(*(self._rng.uniform(-150, 150) for _ in "xy")))  # noqa: B023
                self._restart(team, inward, follow_through=False)
                table.carry(taker, spot)
                self.episodes["flick-in"] += 1
                return True
        return False

    def _leave(
        self, t: float, at: complex, line: End | Side, mm_s: float, goal: bool = False, floor: bool = False
    ) -> None:
        table, heading = self.table, (at - self.table[BALL]) / abs(at - self.table[BALL])
        crossed = table.slide(BALL, t, at, mm_s, slowing=False)
        table.report(
            crossed, Crossing, BALL, line=line, across=Verdict.YES, into_goal=Verdict.YES if goal else Verdict.NO
        )
        self._note(Kind.POSSESSION, t=crossed)
        if floor:
            table.t = table.slide(BALL, crossed, at + 250 * heading, mm_s, slowing=False) + 2.5
            table.appear(BALL, table.t - 2.499, None)
            self.episodes["ball on the floor"] += 1
            return
        stopped = table.slide(BALL, crossed, at + (18 if goal else 45) * heading, mm_s, slowing=False)
        table.report(stopped, Rebound, BALL, off=Obstacle.NET if goal else Obstacle.BARRIER)
        self.players.roll_to_rest(stopped, table[BALL] - 5 * heading)
        table.t += 0.5

    def _into_the_net(self, plan: PlannedFlick) -> None:
        self._leave(
            self.players.strike(plan), plan.to, End.RIGHT if plan.to.real > 0 else End.LEFT, SHOT_MM_S, goal=True
        )

    def _shoot(self) -> bool:
        players, table, rng = self.players, self.table, self._rng
        team, end, outcome = players.attacker, End(players.way), self._shots[0]
        keeper = KEEPERS[end]
        aims = {
            "goal": lambda: complex(end * 611, rng.choice((-1, 1)) * rng.uniform(36, 44)),
            "wide": lambda: complex(end * 611, rng.choice((-1, 1)) * rng.uniform(110, 170)),
            "save": lambda: contact_point(table[keeper], 2 * table[keeper] - table[BALL]),
        }
        aim = aims[{"floor": "wide", "corner": "save"}.get(outcome, outcome)]
        shooters = [n for n in players.free(team) if end * table[n].real > 20]
        plans = players.plans(aim, shooters, (keeper,) if aim is aims["save"] else ()) if shooters else []
        if not plans or (aim is aims["save"] and not self._saved(plans[0], keeper, outcome == "corner")):
            return False
        self._shots.rotate(-1)
        if outcome == "goal":
            self._into_the_net(plans[0])
            self._note(Kind.GOAL, team, Restart.KICK_OFF, self.truth[-1].t)
            self._kick_off(team.opponent)
        elif aim is aims["wide"]:
            self._leave(players.strike(plans[0]), plans[0].to, end, SHOT_MM_S, floor=outcome == "floor")
            self._note(Kind.OUT, team.opponent, Restart.GOAL_FLICK, self.truth[-1].t)
            self._goal_flick(team.opponent, 1 if plans[0].to.imag > 0 else -1)
        self.episodes[outcome] += 1
        return True

    def _saved(self, plan: PlannedFlick, keeper: int, round_the_post: bool) -> bool:
        players, table = self.players, self.table
        team, end = players.attacker, End(players.way)
        side = -1 if table[FIGURES[team.opponent][0]].imag > 0 else 1  # away from the last defender
        to = complex(end * 611, side * 190) if round_the_post else complex(end * 480, side * 75)
        onward = complex(end * 430, side * 270) if round_the_post else complex(end * 380, side * 95)
        start = complex(end * 588, side * 388) if round_the_post else to
        if not (table.clear(plan.to, to, (BALL, keeper)) and table.clear(start, onward, (BALL,), 40)):
            return False
        if abs(table[BALL] - to) < 60 or abs(table[BALL] - onward) < 60:
            return False
        met = table.slide(BALL, players.strike(plan), plan.to, SHOT_MM_S / 2, slowing=False)
        table.report(met, Touch, BALL, figure=keeper, struck=False)
        if round_the_post:
            self._leave(met, to, end, 900)
            self._note(Kind.OUT, team, Restart.CORNER_FLICK, self.truth[-1].t)
            self._corner(team, start, onward)
        else:
            players.roll_to_rest(met, to)
            self._change(team.opponent, met)
            self._spare(keeper, onward)
        return True

    def _corner(self, team: Team, spot: complex, to: complex) -> None:
        """Take a corner-flick. Its taker is left offside, and makes the automatic flick."""
        table, players, taker = self.table, self.players, FIGURES[team][-1]
        table.carry(BALL, spot)
        table.carry(taker, spot + (spot - to) / abs(spot - to) * (CONTACT_MM + 25))
        self._restart(team, to)
        back = (
            complex(table[taker].real - players.way * self._rng.uniform(190, 280), table[taker].imag)
            for _ in cycle("x")
        )
        players.flick_wide(team, lambda: next(back), (taker,))
        players.flick_wide(team.opponent)

    def _spare(self, keeper: int, to: complex) -> None:
        table, players, goal_mouth = self.table, self.players, self.table[keeper]
        table.slide(keeper, table.t, goal_mouth * 1.07, 200)
        table.carry(SPARE, table[BALL] + (table[BALL] - to) / abs(table[BALL] - to) * 75)
        players.play(PlannedFlick(SPARE, to))
        players.flick_wide(players.attacker.opponent)
        table.carry(SPARE, None)
        table.t = table.slide(keeper, table.t, goal_mouth, 200)
        self.episodes["spare goalkeeper"] += 1


def _line_up(
    formation: Sequence[complex], home_end: End, takers: Team, taker: complex
) -> Iterator[tuple[int, complex]]:
    for team in Team:
        turn = -home_end if team is Team.HOME else int(home_end)
        yield from zip(FIGURES[team], (place * turn for place in formation), strict=False)
        yield FIGURES[team][-1], taker if team is takers else turn * (-130 - 330j)
