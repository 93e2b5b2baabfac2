"""After the camera has been away. Nothing is kept that names a figure, or rests on where anything was."""

from __future__ import annotations

from rules.match.flow.state import MatchState
from rules.match.state import Loss, Offence, Phase, Possession, State
from rules.values.calls import Restart
from rules.values.copying import replace
from rules.values.events import Blackout
from rules.values.facts import Cut


def ended(match: MatchState, blackout: Blackout | Cut) -> MatchState:
    was, due = match.play, match.play.due
    live = was.phase is Phase.LIVE
    play = State(
        phase=Phase.LIVE if live else Phase.DEAD,
        possession=was.possession and Possession(was.possession.team, sure=False),
        due=due and replace(due, sure=due.sure and due.restart is Restart.KICK_OFF, ball_set=False, lined_up=False),
        way_out=was.way_out,
        maybe_goal=was.maybe_goal,
        lapsed=_nameless(was.offence or was.lapsed),
        lost=Loss(blackout.t, was.ball.place, picked_up=False) if live and was.ball else was.lost,
        record=was.record,
        forfeited=was.forfeited,
    )
    # Counted as play, so that a kick-off which follows asks after a goal that was not seen.
    return replace(match, play=play, strokes=max(match.strokes, live))


def _nameless(offence: Offence | None) -> Offence | None:
    """Play may have gone on from it, but the referee can still give it."""
    return offence and replace(offence, restore=(), spell=None, held=(), over=True, unsanctioned=None)
