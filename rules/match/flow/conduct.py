"""Rule 17.1.3: warnings and cards. Rule 3.1.2: a match that is forfeited."""

from __future__ import annotations

from rules.match.flow.state import CENTRE, Booking, MatchState, Stage
from rules.values.calls import Call, Card, Kind
from rules.values.copying import replace
from rules.values.events import Book, Forfeit
from rules.values.position import Team
from rules.values.refusals import Reason, require


def book(match: MatchState, tap: Book) -> MatchState:
    """Record a warning or card. An orange card also takes away the spare goalkeeper, which is not enforced."""
    booking = Booking(tap.team, tap.card, match.period, match.clock.at(match.now))
    call = Call(t=match.now, kind=Kind.CARD, rule="17.1.3", place=CENTRE, team=tap.team, card=tap.card)
    match = replace(match, bookings=(*match.bookings, booking)).calling(call)
    return _lost(match, tap.team, "17.1.3") if tap.card is Card.RED and not match.loser else match


def forfeit(match: MatchState, tap: Forfeit) -> MatchState:
    require(not match.loser, Reason.MATCH_OVER)
    return _lost(match, tap.team, "3.1.2")


def _lost(match: MatchState, team: Team, rule: str) -> MatchState:
    play = replace(match.play, offence=None, lapsed=None)
    match = replace(match, loser=team, play=play, clock=match.clock.stopped(match.now), stoppage=None, timer=None)
    call = Call(t=match.now, kind=Kind.FORFEIT, rule=rule, place=CENTRE, team=team)
    return replace(match, shot=None, extra_flicks=None).at_stage(Stage.BREAK).calling(call)
