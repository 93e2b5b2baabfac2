"""A period of play between two bots, much of it on the fly. The referee gives every decision aloud."""

from __future__ import annotations

import cmath
import random

from simulation import zones
from simulation.bots import Bots, ChosenFlick
from simulation.physics import (
    BALL,
    BASE_MM,
    FIGURES,
    HALF_LENGTH_MM,
    HALF_WIDTH_MM,
    KEEPERS,
    PARKED,
    SPARES,
    WAYS,
    opponent,
    team_of,
)
from simulation.referee import ObservedOffence, TrueRuling
from simulation.table import SimulatedTable

# For the side that attacks positive x. The last figure takes the restart.
KICK_OFF = [
    *map(
        complex,
        (-500, -380, -370, -230, -220, -150, -50, -45, -60, -130),
        (150, -120, 60, -250, 230, -60, -190, 170, 300, -330),
    )
]
GOAL_FLICK = [
    *map(
        complex,
        (-500, -390, -380, -230, -200, -40, 70, 130, 250, -130),
        (190, -150, 90, -40, 250, -130, 120, -270, -20, -330),
    )
]
SPARE_ODDS = 0.3  # the chance that the spare, and not the goalkeeper, clears a ball from the goal area
ON_THE_FLY_ODDS, BLOCK_ODDS, SLIP_ODDS = 0.6, 0.7, 0.08
REACTION_S = 0.3  # to a change of possession or to the referee's voice


class SimulatedGame:
    """Plays the whole game when it is constructed. `table` then holds the history, facts and rulings."""

    def __init__(self, seed: int, seconds: float) -> None:
        self._rng = rng = random.Random(seed)
        self.table = table = SimulatedTable(rng)
        self._world, self._referee, self._bots = table.world, table.referee, Bots(table.world, rng)
        self._restart("kick_off", rng.choice([*WAYS]), 0j)
        while self._world.t < seconds:
            self._next()

    def _next(self) -> None:
        """Once everything has stopped, take the restart, carry out the sanction or make the next attack."""
        referee = self._referee
        self.table.run(self._rng.uniform(0.1, 0.7))
        self.table.carry({n: disc.place for n, disc in self._world.discs.items() if disc.lying})
        if referee.way_out:
            self._after(referee.way_out)
        elif referee.offences:
            self._sanction(referee.offences[0])
        elif not referee.live:  # the restart's taker missed the ball
            self._restart(referee.restart or "free_flick", referee.attacker, self._world[BALL])
        else:
            self._tidy()
            self._attack(referee.attacker)

    def _attack(self, team: str) -> None:
        world, referee, rng, table = self._world, self._referee, self._rng, self.table
        keepers = [each for each in WAYS if zones.touches(zones.GOAL_AREA_MM, world[BALL], 1, -WAYS[each])]
        offside = [n for n in referee.offside.standing_offside(team) if n not in referee.possession.barred]
        if (
            keepers == [team]
            and referee.possession.team == team
            and rng.random() < SPARE_ODDS
            and self._spare_plays(team)
        ):
            return
        if keepers and (keepers == [team] or rng.random() < 0.5):
            table.keeper_strikes(
                KEEPERS[keepers[0]], WAYS[keepers[0]] * cmath.rect(rng.uniform(400, 800), rng.gauss(0, 0.6))
            )
            self._play_on(keepers[0])
        elif (
            offside and referee.possession.team == team and referee.possession.onside_flicks < 2 and rng.random() < 0.5
        ):
            if back := self._bots.back_onside(rng.choice(offside)):
                table.flick(back, "onside")
            table.settle()
            if back and not referee.offences and rng.random() < 0.5 and (block := self._bots.block(opponent(team))):
                table.flick(block)
            table.settle()
        elif stroke := self._choose(team):
            table.flick(stroke)
            self._play_on(team)

    def _spare_plays(self, team: str) -> bool:
        """Bring on the spare for one flick, and put the goalkeeper back (9.1, 9.3). Return False if it has no room."""
        table, world, spare, keeper, way = self.table, self._world, SPARES[team], KEEPERS[team], WAYS[team]
        behind = world[BALL] - 26 * way
        if abs(behind.real) > HALF_LENGTH_MM - BASE_MM or not zones.touches(zones.GOAL_AREA_MM, behind, 1, -way):
            return False
        table.lift(keeper)
        table.carry({spare: behind})
        table.run(0.6)
        table.flick(self._bots.at_the_ball(spare, way, self._rng.uniform(400, 700)))
        table.settle()
        table.carry({spare: PARKED[team], keeper: complex(-way * 585)})
        return True

    def _choose(self, team: str) -> ChosenFlick | None:
        held = self._referee.possession
        barred = {*held.barred, *([held.figure] if held.flicks >= 3 and held.figure else [])}
        return self._bots.attack(team, () if self._rng.random() < SLIP_ODDS else barred)

    def _play_on(self, team: str) -> None:
        """Play on after a flick: perhaps a block-flick, and perhaps the next flick before anything has stopped."""
        world, referee, rng, table = self._world, self._referee, self._rng, self.table
        while True:
            gap_s = rng.uniform(0.35, 0.8)
            block_s = rng.uniform(0.08, gap_s)
            table.run(block_s)
            if rng.random() < BLOCK_ODDS and self._believes(team) and (block := self._bots.block(opponent(team))):
                table.flick(block)
            table.run(gap_s - block_s)
            if not self._believes(team) and rng.random() > 2 * SLIP_ODDS:
                team = opponent(team)
            stopped = not referee.live or (referee.offences and referee.offences[0].ruling.t < world.t - REACTION_S)
            stopped = stopped or any(disc.lying for disc in world.discs.values())  # 2.3: it is stood up first
            if stopped or not world.moving or rng.random() > ON_THE_FLY_ODDS or not (stroke := self._choose(team)):
                table.settle()
                return
            table.flick(stroke)

    def _believes(self, team: str) -> bool:
        """Whether the players take this side to have the ball."""
        referee = self._referee
        unheard = self._world.t - referee.changed_at < REACTION_S
        return referee.live and (referee.attacker == team) != unheard

    def _tidy(self) -> None:
        """Put stray figures back (2.1.1, 2.2.2). As in a real game, not always before the next flick."""
        world, places = self._world, {}
        for figure in (*FIGURES["home"], *FIGURES["away"]):
            place, way = world[figure], 1 if world[figure].real > 0 else -1
            if zones.touches(zones.GOAL_AREA_MM, place, BASE_MM, way):
                places[figure] = complex(way * (HALF_LENGTH_MM - zones.GOAL_AREA_MM.depth - BASE_MM - 1), place.imag)
            elif zones.outside(place, BASE_MM) and self._rng.random() < 0.7:
                places[figure] = zones.within_the_lines(self._referee.offside.place(figure))
        if places:
            self.table.carry(places)

    def _after(self, way_out: TrueRuling) -> None:
        assert way_out.restart
        ball = self._world[BALL]
        defenders = "away" if ball.real > 0 else "home"
        taker = defenders if way_out.restart in ("kick_off", "goal_flick") else way_out.team
        left_at = next(place for t, place in reversed(self.table.ball_path) if t <= way_out.t)
        self.table.run(1.0)
        self._restart(way_out.restart, taker, left_at)

    def _sanction(self, offence: ObservedOffence) -> None:
        referee = self._referee
        self.table.run(1.0)
        if offence.ruling.restart and offence.spot is not None:
            self._restart(offence.ruling.restart, offence.next_attacker, offence.spot)
            return
        self.table.carry(self._displaced(offence))
        back_to = offence.back_to
        if back_to and back_to.restart and team_of(back_to.figure) == offence.next_attacker:
            self._restart(back_to.restart, offence.next_attacker, back_to.places[BALL])
            return
        referee.give(offence.next_attacker, earlier=back_to.possession if back_to else None)

    def _displaced(self, offence: ObservedOffence) -> dict[int, complex]:
        places = offence.back_to.places if offence.back_to else {}
        return {
            piece: place
            for piece, place in places.items()
            if abs(place - self._world[piece]) > 1 and piece < min(KEEPERS.values())
        }

    def _restart(self, restart: str, team: str, near: complex) -> None:
        rng, table, way = self._rng, self.table, WAYS[team]
        side, goal = 1 if near.imag > 0 else -1, complex(way * HALF_LENGTH_MM)
        spot = {
            "kick_off": 0j,
            "goal_flick": complex(-way * 555, side * 70),
            "flick_in": complex(max(-540, min(540, near.real)), side * (HALF_WIDTH_MM - 1)),
            "corner_flick": complex(way * 590, side * 390),
            "penalty_flick": complex(way * (HALF_LENGTH_MM - zones.PENALTY_SPOT_MM)),
        }.get(restart, zones.within_the_lines(near))
        aim = {"corner_flick": goal - way * 190, "kick_off": complex(way * 100, rng.gauss(0, 50))}.get(restart, goal)
        heading = (aim + complex(0, rng.uniform(-55, 55)) - spot) / abs(aim - spot)
        taker, places = FIGURES[team][-1], dict[int, complex]()
        if restart in ("kick_off", "goal_flick"):
            formation = KICK_OFF if restart == "kick_off" else GOAL_FLICK
            for each, turn in WAYS.items():
                places |= {
                    n: turn * at + cmath.rect(rng.uniform(0, 20), rng.uniform(0, 7))
                    for n, at in zip(FIGURES[each], formation, strict=True)
                }
        along = rng.choice((-1, 1))
        behind = (
            complex(spot.real - along * 45, side * (HALF_WIDTH_MM + 14))
            if restart == "flick_in"
            else spot - 32 * heading
        )
        self._referee.give(team, restart)
        places.pop(taker, None)
        table.carry({BALL: spot, taker: behind, **places}, making_room=True)
        self._referee.offside.carried(taker, counts_at=spot)
        table.run(0.5)
        if restart not in ("kick_off", "goal_flick", "penalty_flick") and (
            positional := self._bots.block(opponent(team))
        ):
            self._positional(positional)
        pace = {"kick_off": rng.uniform(120, 500), "corner_flick": rng.uniform(600, 1000)}.get(
            restart, rng.uniform(450, 1200)
        )
        table.flick(
            ChosenFlick(taker, along * pace) if restart == "flick_in" else self._bots.at_the_ball(taker, heading, pace)
        )
        self._play_on(team)
        if restart == "flick_in" and self._referee.live and not self._referee.offences:  # 13.2.10
            table.carry({taker: spot})

    def _positional(self, stroke: ChosenFlick) -> None:
        """Make a positional flick, with the ball taken off the cloth (10.2.4)."""
        table, world = self.table, self._world
        table.lift(BALL)
        table.run(0.6)
        table.flick(stroke, "positional")
        table.settle()
        moved = self._displaced(self._referee.offences[0]) if self._referee.offences else {}
        table.carry({BALL: world[BALL], **moved}, making_room=not moved)
        self._referee.give(self._referee.attacker, self._referee.restart)
        table.run(0.5)
