"""The match as a pure fold: a state and an event in, a state and calls out."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import isfinite
from typing import Any

from rules.match.dispatch import apply_timeouts
from rules.match.flow import (
    answers,
    awards,
    blackout,
    conduct,
    observations,
    periods,
    restating,
    settling,
    stoppages,
    timers,
)
from rules.match.flow.state import FACT_LAG_S, MatchState
from rules.values import events as e
from rules.values import facts as f
from rules.values.calls import Call
from rules.values.copying import replace
from rules.values.refusals import Reason, Refused


def _ticked(match: MatchState, tick: e.Tick) -> MatchState:
    play = apply_timeouts(match.play, tick.t - FACT_LAG_S)
    if play is match.play:
        return match
    return match.with_play(play if match.context.judging else replace(play, calls=()))


FACTS = (
    f.Flick,
    f.Touch,
    f.Contact,
    f.NearMiss,
    f.Occluded,
    f.Rebound,
    f.Roll,
    f.Crossing,
    f.Rest,
    f.PickedUp,
    f.Placed,
    f.StoodUp,
)
HANDLERS: Mapping[type, Callable[[MatchState, Any], MatchState]] = {
    **dict.fromkeys(FACTS, observations.apply_fact_to_match),
    **dict.fromkeys((e.Accept, e.Dismiss, e.Advantage), answers.answer),
    e.Tick: _ticked,
    e.Surveyed: observations.surveyed,
    e.Look: observations.looked,
    **dict.fromkeys((e.Blackout, f.Cut), blackout.ended),
    e.SetPossession: awards.set_possession,
    e.AwardGoal: awards.award_goal,
    e.AwardRestart: awards.award_restart,
    e.AwardBack: awards.award_back,
    e.Penalise: awards.penalise,
    e.AskDistance: awards.ask_distance,
    e.FellOff: awards.fell_off,
    e.Missed: awards.missed,
    e.SetMode: awards.set_mode,
    e.SetScope: awards.set_scope,
    e.Restated: restating.restated,
    e.Toss: periods.toss,
    e.SwapEnds: periods.swap_ends,
    e.SetEnds: periods.set_ends,
    e.StartPeriod: periods.start,
    e.EndPeriod: periods.end,
    e.AllowFlicks: periods.allow_flicks,
    e.Stop: stoppages.stop,
    e.Play: stoppages.play,
    e.SetClock: stoppages.set_clock,
    e.Cue: timers.cue,
    e.Book: conduct.book,
    e.Forfeit: conduct.forfeit,
}


def fold(match: MatchState, event: e.Event) -> tuple[MatchState, tuple[Call, ...]]:
    """Apply one event, and return the new state and the new calls. The first state is `MatchState.before(terms)`.

    Raises Refused for an event that makes no sense now.
    """
    handler = HANDLERS.get(type(event))
    if handler is None:
        raise Refused(Reason.UNKNOWN_EVENT)
    if not isfinite(event.t + event.place.x + event.place.y if isinstance(event, f.Fact) else event.t):
        raise Refused(Reason.NOT_A_NUMBER)
    if event.t > match.now:
        match = periods.time_passed(replace(match, now=event.t))
        match = timers.time_passed(match) if match.timer else match
    match = handler(match, event)
    match = settling.uphold_in_auto(match) if match.play.offence else match
    return (replace(match, calls=()), match.calls) if match.calls else (match, ())
