"""A referee who sees everything, written from the federation's text. It shares no code with the match engine."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from simulation import zones
from simulation.offside import OffsideJudge
from simulation.physics import (
    BALL,
    BALL_MM,
    BASE_MM,
    HALF_LENGTH_MM,
    HALF_WIDTH_MM,
    KEEPERS,
    WAYS,
    PhysicalChange,
    PhysicsEvent,
    PhysicsWorld,
    dot,
    opponent,
    team_of,
)

Places = dict[int, complex]


class TrueRuling(NamedTuple):
    t: float
    kind: str  # a value of `Kind`, or "attacker" for a change of possession
    team: str
    restart: str | None = None
    rule: str = ""


class ObservedOffence(NamedTuple):
    ruling: TrueRuling
    next_attacker: str
    spot: complex | None = None  # of a free-flick
    back_to: ObservedFlick | None = None


@dataclass
class ObservedFlick:
    t: float
    figure: int
    purpose: str  # "attack", "block", "onside" or "positional"
    places: Places  # of everything, as it set off
    possession: TruePossession  # as it set off
    restart: str | None  # that it takes
    touched_ball: bool = False
    passed_at: float | None = None
    missed: bool = False
    fouled: complex | None = None  # where the first resting figure that it hit stood
    knocked: set[int] = field(default_factory=set)  # the figures that it has set moving, even through others


@dataclass
class BallPlay:
    """One playing of the ball, and what the ball has met since."""

    flick: ObservedFlick
    team: str
    ball: complex
    restart: str | None
    last: int
    last_place: complex = 0j
    last_blocked: bool = False
    keeper_touched: bool = False
    off_far_post: bool = False


@dataclass
class TruePossession:
    team: str
    figure: int | None = None
    flicks: int = 0
    barred: dict[int, str] = field(default_factory=dict)  # the clause by which each may not play the ball next
    onside_flicks: int = 0
    left_offside: set[int] = field(default_factory=set)  # the figures whose onside flick did not get them onside


class SimulatedReferee:
    """Watches the physics, and lists its `rulings`: the truth against which the engine is scored."""

    def __init__(self, world: PhysicsWorld) -> None:
        self.world, self.rulings = world, list[TrueRuling]()
        self.attacker, self.changed_at = "home", 0.0
        # Of the team that played last, since a rebound may bring the ball back to it.
        self.possession = TruePossession("home")
        self.live = False
        self.restart: str | None = None  # that is about to be taken
        self.offences: list[ObservedOffence] = []
        self.way_out: TrueRuling | None = None
        self.offside = OffsideJudge(world)
        self._flicks: dict[int, ObservedFlick] = {}
        self._play: BallPlay | None = None
        self._by_miss = False
        self._length_owed: BallPlay | None = None

    def give(self, team: str, restart: str | None = None, earlier: TruePossession | None = None) -> None:
        """Give the ball to a team: for a restart, or where it lies with the `earlier` flick count."""
        self.possession = earlier if earlier and earlier.team == team else TruePossession(team)
        self.attacker, self.restart, self.live, self._by_miss = team, restart, restart is None, False
        self.offences, self.way_out, self._play, self._length_owed = [], None, None, None
        self._flicks.clear()
        self.offside.ball_stopped()
        self._note("attacker", team)

    def flicked(self, figure: int, purpose: str) -> None:
        """Judge a flick. `purpose` is what the player announces: "onside", "positional", or "" for neither."""
        world, team = self.world, team_of(figure)
        still_sliding = self._by_miss and any(
            each.missed and team_of(each.figure) != team for each in self._flicks.values()
        )
        purpose = purpose or ("attack" if team == self.attacker and not still_sliding else "block")  # 5.2.4, 6.2.3
        flick = self._flicks[figure] = self._flick(figure, purpose)
        self.offside.flicked(figure)
        held = self.possession
        if purpose == "onside":
            self._by_miss = False
            held.onside_flicks = flick.possession.onside_flicks = held.onside_flicks + 1  # 12.4.3: a back spends it too
            held.barred[figure] = "12.5.11"
            if figure in held.left_offside:
                self._back(flick, "12.4.3", team)
        elif (
            purpose == "attack" and held.team != team
        ):  # 5.1.2: a back does not give the other team its old count again
            flick.possession = TruePossession(team)
        elif purpose == "attack":
            if figure in held.barred:
                self._back(flick, held.barred[figure], opponent(team))
            elif figure == held.figure and held.flicks >= 3:
                self._free_flick("flick_limit", team, world[BALL], world[BALL], "5.2.1")

    def watch(self, events: list[PhysicsEvent]) -> None:
        """Judge what happened in one step of the physics."""
        world = self.world
        self.offside.follow()
        for flick in self._flicks.values():
            disc = world.discs[flick.figure]
            off_a_post = any(each.change is PhysicalChange.HIT_A_POST and each.piece == flick.figure for each in events)
            if off_a_post and flick.passed_at and self.live and not (flick.touched_ball or flick.missed):
                self._missed(flick)  # turning back towards the ball does not undo a miss
            elif flick.purpose == "attack" and not flick.touched_ball and disc.velocity:
                under_way = abs(disc.place - flick.places[flick.figure]) > disc.radius
                passed = under_way and dot(world[BALL] - disc.place, disc.velocity) < 0
                flick.passed_at = (flick.passed_at or world.t) if passed else None
        for each in events:
            if each.change is PhysicalChange.MET and each.other is not None:
                if each.piece == BALL:
                    self._touched(each.other, each.other_moving)
                else:
                    self._collided(each.piece, each.other, each.other_moving)
            elif each.change is PhysicalChange.STOPPED:
                self._stopped(each.piece)
            elif each.change is PhysicalChange.HIT_A_POST and each.piece == BALL and self._play:
                self._play.off_far_post |= WAYS[self._play.team] * world[BALL].real > 0
        if self.live and self._play:
            self._follow_the_ball(self._play)

    def keeper_plays(self, keeper: int) -> None:
        """Judge a stroke by the goalkeeper, which gives its team the ball (8.1.11, 6.1.1)."""
        self._change_to(team_of(keeper))
        self._played(self._flick(keeper, "attack"))

    def _flick(self, figure: int, purpose: str) -> ObservedFlick:
        return ObservedFlick(
            self.world.t,
            figure,
            purpose,
            {n: self.world[n] for n in self.world.discs},
            deepcopy(self.possession),
            self.restart,
        )

    def _touched(self, figure: int, moving: bool) -> None:
        flick, team = self._flicks.get(figure) if moving else None, team_of(figure)
        self._note("touch", team)
        drivers = (each for each in self._flicks.values() if figure in each.knocked and each.purpose == "attack")
        if (
            moving
            and not flick
            and (driver := next((each for each in drivers if not (each.touched_ball or each.missed)), None))
        ):
            flick, figure, team = driver, driver.figure, team_of(driver.figure)  # 5.3.1, through another figure
        if not self.live:
            taker = next((each for each in self._flicks.values() if each.restart and each.purpose == "attack"), None)
            if taker is None or self.way_out:
                return
            self.live = True
            if taker is flick:
                self._played(taker)
                return
            self._play, self.restart = (
                BallPlay(taker, team_of(taker.figure), self.world[BALL], self.restart, figure),
                None,
            )
        self._settle_misses(but=figure)
        if spot := self.offside.touched(figure):
            self._free_flick("offside", team, spot, spot, "12.2.1")
        if flick and not flick.touched_ball and team == self.attacker and flick.purpose != "onside":  # 6.1.2, 6.2.11
            self._played(flick)
            return
        illegal = flick is not None and (not flick.touched_ball or flick.purpose == "block")
        if flick and illegal:  # 5.1.3, 6.2.7
            if flick.purpose == "attack":
                self._foul(flick)
            flick.touched_ball, flick.purpose = True, "block"
            self._back(flick, "5.1.3 6.2.7", self.attacker, replayed=True)
            self.offside.blocker_touched()
            self._play = self._play or BallPlay(flick, team, self.world[BALL], None, figure)
        elif not self._by_miss:  # 5.1.2, 5.3.2, 8.1.2
            self._change_to(team)
        held = self.possession
        if team == held.team and figure != held.figure:  # 5.2.1, 4.2.6
            held.figure, held.flicks = None, 0
            held.barred = {n: rule for n, rule in held.barred.items() if rule == "12.5.11" or n == figure}
        elif figure == KEEPERS[opponent(held.team)]:  # 5.2.3, 12.4.6
            self.possession = TruePossession(held.team)
        if play := self._play:
            play.last, play.last_place, play.last_blocked = figure, self.world[figure], illegal
            play.keeper_touched |= figure == KEEPERS[opponent(play.team)]

    def _played(self, flick: ObservedFlick) -> None:
        world, team, restart = self.world, team_of(flick.figure), self.restart
        self._note("touch", team)
        flick.touched_ball, flick.purpose, self._by_miss, self.restart = True, "attack", False, None
        # 4.3.7: playing on after the other side's offence gives up the sanction.
        self.offences = [each for each in self.offences if each.ruling.team == team or each.ruling.t > flick.t]
        if self.possession.team != team:
            self.possession = TruePossession(team)
        held = self.possession
        held.figure, held.flicks = flick.figure, 1 + held.flicks * (held.figure == flick.figure)
        held.barred = {flick.figure: "taker"} if restart else {}
        self._foul(flick)
        self._play = BallPlay(flick, team, world[BALL], restart, flick.figure)
        if restart or (self._length_owed and self._length_owed.restart == "flick_in"):
            self._length_owed = self._play if restart else None
        self.offside.played(flick.figure, exempt=restart in ("flick_in", "corner_flick"))

    def _foul(self, flick: ObservedFlick) -> None:
        """Give a free-flick if this figure hit a resting one before the ball (5.3.1, 10.2.1)."""
        if flick.fouled is not None:
            towards = flick.places[flick.figure] - flick.fouled
            spot = flick.fouled + BASE_MM * towards / abs(towards)
            self._free_flick("foul", team_of(flick.figure), spot, flick.fouled, "5.3.1")

    def _collided(self, one: int, other: int, other_moving: bool) -> None:
        for each in self._flicks.values():
            each.knocked |= {other} if one in (each.figure, *each.knocked) and not other_moving else set()
        for figure, hit, hit_moving in ((one, other, other_moving), (other, one, True)):
            flick = self._flicks.get(figure)
            if flick is None or flick.touched_ball or not (figure == one or other_moving):
                continue
            if flick.purpose in ("positional", "onside"):  # 10.2.5, 12.5.5
                self._back(flick, "10.2.5 12.5.5", self.attacker)
            elif team_of(figure) != self.attacker:  # 5.1.3, 6.2.7, 6.2.10
                self._settle_misses(but=figure)
                self._back(flick, "5.1.3 6.2.7", self.attacker, replayed=hit_moving)
            elif flick.purpose == "block" and self._by_miss:
                self._back(flick, "6.2.10", self.attacker)
            elif not hit_moving and flick.fouled is None:
                flick.fouled = self.world[hit]

    def _stopped(self, piece: int) -> None:
        if piece == BALL:
            self.offside.ball_stopped()
            play, self._length_owed = self._length_owed, None
            if play and self.live and play.restart in ("kick_off", "goal_flick"):  # 4.2.5, 14.2.8
                self._offence(
                    ObservedOffence(TrueRuling(self.world.t, "offence", play.team, play.restart), play.team, play.ball)
                )
            return
        flick = self._flicks.get(piece)
        if (
            flick
            and (self.live or (self.restart and flick.fouled))
            and flick.purpose == "attack"
            and not (flick.touched_ball or flick.missed)
        ):
            self._missed(flick)
        if flick and flick.purpose == "onside" and not zones.onside_flick_may_end(self.world[piece], team_of(piece)):
            self._back(flick, "12.5.7 12.5.10", self.attacker)
        elif flick and flick.purpose == "onside" and piece in self.offside.standing_offside(team_of(piece)):
            self.possession.left_offside.add(piece)
        play = self._play
        if (
            play
            and flick is play.flick
            and play.restart == "flick_in"
            and not zones.outside(self.world[piece], BASE_MM)
        ):
            ruling = TrueRuling(self.world.t, "offence", play.team, "flick_in", "13.2.12")
            self._offence(ObservedOffence(ruling, opponent(play.team), play.ball))
        self._flicks.pop(piece, None)
        self.offside.stopped(piece)

    def _settle_misses(self, but: int) -> None:
        for flick in [*self._flicks.values()]:
            if flick.passed_at and flick.figure != but and not (flick.touched_ball or flick.missed):
                self._missed(flick)

    def _missed(self, flick: ObservedFlick) -> None:
        team, flick.missed = team_of(flick.figure), True
        if flick.fouled is not None:
            self._back(flick, "5.3.3 5.3.4", opponent(team))
        if team == self.attacker:  # 5.1.2
            self._change_to(opponent(team), flick.passed_at)
            self.possession, self._by_miss = TruePossession(self.attacker), True

    def _change_to(self, team: str, t: float | None = None) -> None:
        if team != self.attacker:
            self.attacker, self.changed_at = team, max(t or self.world.t, self.changed_at)
            self.rulings.append(TrueRuling(self.changed_at, "attacker", team))

    def _follow_the_ball(self, play: BallPlay) -> None:
        ball, owed = self.world[BALL], self._length_owed
        if spot := self.offside.ball_moved():
            self._free_flick("offside", self.offside.team, spot, spot, "12.2.1")
        if owed and owed.restart == "flick_in" and zones.two_quarters_apart(owed.ball, ball):
            self._length_owed = None
            self._offence(
                ObservedOffence(TrueRuling(self.world.t, "offence", owed.team, None, "13.2.14"), opponent(owed.team))
            )
        elif owed and owed.restart != "flick_in" and zones.restart_is_clear(owed.restart, ball, owed.team):
            self._length_owed = None
        if zones.outside(ball, BALL_MM):
            for flick in [*self._flicks.values()]:
                if flick.fouled is not None and flick.purpose == "attack" and not (flick.touched_ball or flick.missed):
                    self._missed(flick)
            # If both sides have offended, the text does not say who may choose.
            ruling, offenders = self._left_play(play, ball), dict.fromkeys(each.ruling.team for each in self.offences)
            rulings = [self._with_advantage(ruling, offender) for offender in offenders] or [ruling]
            self.live, self.way_out = False, rulings[0]
            self.rulings += rulings

    def _left_play(self, play: BallPlay, ball: complex) -> TrueRuling:
        t, team, other, way = self.world.t, play.team, opponent(play.team), WAYS[play.team]
        shooter, theirs = play.flick.places[play.flick.figure], team_of(play.last) != play.team
        in_range = zones.in_area(play.ball, BALL_MM, way) or play.restart == "direct_free_flick"
        regular = in_range and zones.in_half(shooter, BASE_MM, way) and play.restart not in zones.INDIRECT
        if abs(ball.imag) - HALF_WIDTH_MM > abs(ball.real) - HALF_LENGTH_MM:
            if play.keeper_touched:  # 13.1.3
                won = theirs or not (zones.in_area(play.last_place, BASE_MM, way) and zones.in_area(ball, BALL_MM, way))
            else:  # 13.1.1, 13.1.2
                places = (play.ball, BALL_MM), (shooter, BASE_MM), (play.last_place, BASE_MM), (ball, BALL_MM)
                won = theirs and zones.in_one_quarter(places)
            return TrueRuling(t, "out", team if won else other, "flick_in")
        in_goal = self.world.in_goal
        if way * ball.real > 0:
            if in_goal and regular:
                return TrueRuling(t, "goal", team, "kick_off")
            if in_goal:  # 7.2.1
                return TrueRuling(t, "no_goal", team, "goal_flick", "7.1.1" if in_range else "7.1.2")
            forced = (
                theirs and in_range and (play.last == KEEPERS[other] or zones.in_area(play.last_place, BASE_MM, way))
            )
            return TrueRuling(t, "out", team, "corner_flick") if forced else TrueRuling(t, "out", other, "goal_flick")
        if regular and play.off_far_post:  # 7.3.2
            return TrueRuling(t, "no_goal" if in_goal else "out", team, "goal_flick")
        if in_goal:
            return TrueRuling(t, "goal", other, "kick_off")
        in_own_area = zones.in_area(play.ball, BALL_MM, -way) and zones.in_area(play.last_place, BASE_MM, -way)
        forced = theirs and in_own_area and zones.in_half(shooter, BASE_MM, -way)  # 14.1.2
        return TrueRuling(t, "out", team, "goal_flick") if forced else TrueRuling(t, "out", other, "corner_flick")

    def _with_advantage(self, ruling: TrueRuling, offender: str) -> TrueRuling:
        """Change the ruling as if the offended team takes advantage (4.3.3 to 4.3.5, 6.2.13)."""
        wronged, at_offenders_end = opponent(offender), WAYS[offender] * self.world[BALL].real < 0
        if ruling.restart == "flick_in":
            return ruling._replace(team=wronged)
        if ruling.kind == "out":
            return ruling._replace(team=wronged, restart="corner_flick" if at_offenders_end else "goal_flick")
        if at_offenders_end:
            return TrueRuling(ruling.t, "goal", wronged, "kick_off")
        return TrueRuling(ruling.t, "no_goal", offender, "goal_flick")

    def _back(self, flick: ObservedFlick, rule: str, next_attacker: str, replayed: bool = False) -> None:
        """Give a back. One on the fly (`replayed`) goes back to before the attacker's last flick."""
        play = self._play
        earlier = play.flick if replayed and play and play.team == next_attacker and play.flick.t < flick.t else flick
        ruling = TrueRuling(self.world.t, "back", team_of(flick.figure), None, rule)
        self._offence(ObservedOffence(ruling, next_attacker, back_to=earlier))

    def _free_flick(self, kind: str, team: str, spot: complex, judged_at: complex, rule: str) -> None:
        restart = zones.free_flick_at(judged_at, BASE_MM if kind == "foul" else BALL_MM, team)
        self._offence(ObservedOffence(TrueRuling(self.world.t, kind, team, restart, rule), opponent(team), spot))

    def _offence(self, offence: ObservedOffence) -> None:
        if self.way_out:  # 4.3.2: play has stopped
            return
        self.offences.append(offence)
        self.rulings.append(offence.ruling)

    def _note(self, kind: str, team: str) -> None:
        self.rulings.append(TrueRuling(self.world.t, kind, team))
