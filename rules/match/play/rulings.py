"""Rules 7 and 13 to 15: what follows when the ball leaves play, if everything about it is known."""

from __future__ import annotations

from enum import Enum, IntEnum, auto
from typing import NamedTuple

from rules.values.calls import Kind, Restart
from rules.values.position import Team

NO_GOAL_STRAIGHT_FROM: dict[Restart | None, str] = {
    Restart.FREE_FLICK: "10.1.1",
    Restart.FLICK_IN: "13.1.5",
    Restart.GOAL_FLICK: "14.1.3",
}
THE_OTHER_WAY = {Restart.GOAL_FLICK: Restart.CORNER_FLICK, Restart.CORNER_FLICK: Restart.GOAL_FLICK}


class ExitLine(Enum):
    TOUCHLINE = auto()
    DEFENDERS_LINE = auto()
    ATTACKERS_LINE = auto()


class LastTouch(Enum):
    """What touched the ball last."""

    ATTACKER = auto()  # any piece of the side that played it
    DEFENDER = auto()
    KEEPER = auto()  # the defender's
    BLOCKER = auto()


class Offended(IntEnum):
    """Whether the side that played the ball has committed an offence in this move."""

    NO = 0
    IN_POSSESSION = 1
    DISPOSSESSED = 2  # 5.1.3


class BallExit(NamedTuple):
    """One fully specified way in which the ball may have left play."""

    attacker: Team  # who played the ball
    way: ExitLine
    into_goal: bool
    last: LastTouch
    shootable: bool  # the ball was wholly in the shooting area when struck
    from_far_half: bool  # the figure was flicked from the opponent's half
    forced: bool  # the places of 13.1.2, 13.1.3, 14.1.2 or 15.1.1a were right
    active_save: bool
    off_far_frame: bool
    set_piece: Restart | None
    offended: Offended
    wronged: bool  # the other team has committed an offence
    saved: bool  # the defender's goalkeeper has touched it, last or not
    barred: bool  # a goal is not allowed while the spare is stranded (9.2.5)

    @property
    def indirect(self) -> bool:
        return self.set_piece in NO_GOAL_STRAIGHT_FROM

    @property
    def regular(self) -> bool:
        """Whether the shot may score (7.1.1). A corner-flick may score directly (15.1.3)."""
        return self.shootable and self.from_far_half and not self.indirect


class OutRuling(NamedTuple):
    kind: Kind
    team: Team
    restart: Restart
    taker: Team
    rule: str

    def differs_from(self, other: OutRuling) -> bool:
        """Whether the outcome differs. The clause that gives it does not matter."""
        return self._replace(rule=other.rule) != other


def ruling(way_out: BallExit) -> OutRuling:
    """Rule on the ball leaving play, with advantage for the attacker if the defender has offended."""
    ruled, attacker = _without_advantage(way_out), way_out.attacker
    if not way_out.wronged or way_out.offended or ruled.team is attacker:
        return ruled
    if ruled.kind is not Kind.OUT:
        return OutRuling(Kind.NO_GOAL, attacker.opponent, Restart.GOAL_FLICK, attacker, "4.3.4")
    return _out(THE_OTHER_WAY.get(ruled.restart, ruled.restart), attacker, "4.3.3")


def _without_advantage(way_out: BallExit) -> OutRuling:
    """Rule on the ball leaving play, before any advantage that the attacker may take."""
    if way_out.way is ExitLine.TOUCHLINE:
        return _flick_in(way_out)
    if way_out.way is ExitLine.DEFENDERS_LINE:
        return _shot(way_out) if way_out.into_goal else _over_defenders_line(way_out)
    return _own_goal(way_out) if way_out.into_goal else _over_attackers_line(way_out)


def _out(restart: Restart, taker: Team, rule: str) -> OutRuling:
    return OutRuling(Kind.OUT, taker, restart, taker, rule)


def _goal(scorer: Team, rule: str) -> OutRuling:
    return OutRuling(Kind.GOAL, scorer, Restart.KICK_OFF, scorer.opponent, rule)


def _flick_in(ball: BallExit) -> OutRuling:
    attacker, defender = ball.attacker, ball.attacker.opponent
    if ball.last is LastTouch.ATTACKER and (ball.offended or not ball.saved):
        return _out(Restart.FLICK_IN, defender, "13.1.1")
    if ball.offended:
        return _out(Restart.FLICK_IN, defender, "4.3.3")
    if ball.saved and ball.last is not LastTouch.BLOCKER:
        return _out(
            Restart.FLICK_IN, defender if ball.last is LastTouch.ATTACKER and ball.forced else attacker, "13.1.3"
        )
    if ball.last is LastTouch.DEFENDER:
        return _out(Restart.FLICK_IN, attacker if ball.forced else defender, "13.1.2")
    return _out(Restart.FLICK_IN, attacker, "13.1.3" if ball.last is LastTouch.KEEPER else "13.1.4")


def _shot(ball: BallExit) -> OutRuling:
    attacker = ball.attacker
    if ball.offended is Offended.DISPOSSESSED or (ball.barred and ball.last is not LastTouch.BLOCKER):
        rule = "4.3.4" if ball.offended else "9.2.5"
        return OutRuling(Kind.NO_GOAL, attacker, Restart.GOAL_FLICK, attacker.opponent, rule)
    if ball.regular:
        return _goal(attacker, "7.1.1")
    if ball.last is LastTouch.BLOCKER:
        return _goal(attacker, "6.2.13")
    if ball.last is LastTouch.KEEPER and ball.active_save and not ball.shootable:
        return OutRuling(Kind.NO_GOAL, attacker, Restart.CORNER_FLICK, attacker, "7.2.2")
    rule = NO_GOAL_STRAIGHT_FROM.get(ball.set_piece, "7.2.1")
    return OutRuling(Kind.NO_GOAL, attacker, Restart.GOAL_FLICK, attacker.opponent, rule)


def _over_defenders_line(ball: BallExit) -> OutRuling:
    corner = {
        LastTouch.ATTACKER: False,
        LastTouch.DEFENDER: ball.forced,
        LastTouch.KEEPER: ball.shootable or ball.active_save,
        LastTouch.BLOCKER: True,
    }[ball.last]
    if corner and not ball.offended:
        return _out(Restart.CORNER_FLICK, ball.attacker, "15.1.1")
    return _out(Restart.GOAL_FLICK, ball.attacker.opponent, "4.3.3" if corner else "14.1.1")


def _own_goal(ball: BallExit) -> OutRuling:
    attacker = ball.attacker
    if ball.regular and ball.off_far_frame:
        return OutRuling(Kind.NO_GOAL, attacker, Restart.GOAL_FLICK, attacker, "7.3.2")
    if ball.indirect and ball.set_piece is not Restart.FREE_FLICK:  # neither can score directly
        return OutRuling(Kind.NO_GOAL, attacker, Restart.CORNER_FLICK, attacker.opponent, "15.1.2")
    return _goal(attacker.opponent, "7.3.1")


def _over_attackers_line(ball: BallExit) -> OutRuling:
    attacker = ball.attacker
    if ball.offended:
        return _out(Restart.CORNER_FLICK, attacker.opponent, "4.3.3")
    if ball.regular and ball.off_far_frame:
        return _out(Restart.GOAL_FLICK, attacker, "7.3.2")
    if ball.last is LastTouch.BLOCKER:
        return _out(Restart.GOAL_FLICK, attacker, "4.3.3")
    if ball.last is LastTouch.DEFENDER and ball.forced:
        return _out(Restart.GOAL_FLICK, attacker, "14.1.2")
    return _out(Restart.CORNER_FLICK, attacker.opponent, "15.1.2")
