"""Resets the play after a camera outage or a cut. Figure ids and places are forgotten, since they may be stale."""

from __future__ import annotations

from rules.match.flow.state import MatchState
from rules.match.state import BallLoss, Offence, Phase, PlayState, Possession
from rules.values.calls import Restart
from rules.values.copying import replace
from rules.values.events import Blackout
from rules.values.facts import Cut


def ended(match: MatchState, blackout: Blackout | Cut) -> MatchState:
    was, due = match.play, match.play.due
    live = was.phase is Phase.LIVE
    play = PlayState(
        phase=Phase.LIVE if live else Phase.DEAD,
        possession=was.possession and Possession(was.possession.team, sure=False),
        due=due and replace(due, sure=due.sure and due.restart is Restart.KICK_OFF, ball_set=False, lined_up=False),
        way_out=was.way_out,
        maybe_goal=was.maybe_goal,
        lapsed=_without_figures(was.offence or was.lapsed),
        lost=BallLoss(blackout.t, was.ball.place, picked_up=False, live=True) if live and was.ball else was.lost,
        record=was.record,
        forfeited=was.forfeited,
    )
    # The gap counts as play, so that a kick-off after it raises the question of an unseen goal.
    return replace(match, play=play, strokes=max(match.strokes, live))


def _without_figures(offence: Offence | None) -> Offence | None:
    """Strip the figures and places from an offence, so that the referee can still give it after the outage."""
    return offence and replace(offence, restore=(), spell=None, held=(), over=True, unsanctioned=None)
