"""Applies what the camera reports to the match: a kick-off starts a period, and nothing counts between periods."""

from __future__ import annotations

from rules.match.dispatch import apply_fact, apply_timeouts
from rules.match.flow import goals, periods, settling, shoot_out, stoppages
from rules.match.flow.state import CENTRE, MatchState, Stage
from rules.match.formation import KICKED_OFF_MM, home_end_of_formation
from rules.match.play.dead_ball import given_aloud, stopped
from rules.match.play.misses import PASSED_S
from rules.match.play.set_pieces import lined_up
from rules.match.play.strokes import TIMING_S
from rules.match.state import Phase, PlayState, Stroke
from rules.placing.scene import apart
from rules.values.calls import Call, Kind, Period, Query, Restart
from rules.values.copying import replace
from rules.values.events import Look, Surveyed
from rules.values.facts import Fact, Flick, Placed, Rest
from rules.values.position import Ball, Position
from rules.values.refusals import Reason, require

LEAST_BREAK_S = 20.0  # a kick-off sooner than this, at the same ends, means that the players missed the signal
MOVED_SINCE = 3  # figures that a kick-off, its block-flick and the next flick can take over the centre line
LEAST_PITCH_MM, MOST_PITCH_MM = 10.0, 100_000.0


def surveyed(match: MatchState, event: Surveyed) -> MatchState:
    pitch = event.pitch
    require(all(LEAST_PITCH_MM < mm < MOST_PITCH_MM for mm in (pitch.length_mm, pitch.width_mm)), Reason.OUT_OF_RANGE)
    return replace(match, context=replace(match.context, pitch=pitch))


def looked(match: MatchState, look: Look) -> MatchState:
    """Apply a `Look`: the position may show the ends, or a line-up for a kick-off."""
    if match.stoppage and match.stoppage.suspended:
        return match
    match = _sides_shown(match, look.position)
    play = lined_up(match.play, look.position, match.context)
    return match if play is match.play else _with_play_recorded(match, play)


def apply_fact_to_match(match: MatchState, fact: Fact) -> MatchState:
    """Apply one fact to the play, and then its consequences to the period, the score and the ends."""
    if match.stoppage and match.stoppage.suspended and fact.t >= match.stoppage.t:
        return match
    if isinstance(fact, (Rest, Placed, Flick)):
        match = _sides_shown(match, fact.before if isinstance(fact, Flick) else fact.position)
    before = match.play
    play = apply_fact(apply_timeouts(before, fact.t), fact, match.context)
    stroke = play.stroke
    if stroke and (before.stroke is None or stroke.t != before.stroke.t):
        if turned := _new_period(match, stroke) or _after_a_hidden_kick_off(match, stroke):
            return apply_fact_to_match(turned, fact)
        match = _way_shown(_played(_with_play_recorded(match, play), stroke), before.stroke, stroke)
    else:
        match = _with_play_recorded(match, play)
    if match.period is Period.SHOOT_OUT:
        match = shoot_out.followed(match, fact, before)
    if match.play.offence:
        match = match.with_play(apply_timeouts(match.play, fact.t))
        match = settling.uphold_if_carried_out(match, fact) if isinstance(fact, Placed) else match
    return match


def _sides_shown(match: MatchState, position: Position) -> MatchState:
    sides = match.context.sides.after(position, dead_ball=match.play.phase is not Phase.LIVE)
    return match if sides is match.context.sides else replace(match, context=replace(match.context, sides=sides))


def _way_shown(match: MatchState, earlier: Stroke | None, stroke: Stroke) -> MatchState:
    """Learn the ends from where the earlier stroke sent the ball, which is where this one starts, barring a restart."""
    sides = match.context.sides
    if not (sides.learning and earlier and earlier.balls and stroke.balls and len(earlier.teams) == 1) or stroke.took:
        return match
    sides = sides.after_stroke(earlier.teams[0], stroke.balls[0].x - earlier.balls[0].x)
    return replace(match, context=replace(match.context, sides=sides))


def _with_play_recorded(match: MatchState, play: PlayState) -> MatchState:
    """Take over the play's new state, and record its calls if a period is being played."""
    before, calls = match.play, play.calls
    match = replace(match, play=replace(play, calls=()) if calls else play)
    if not match.context.judging:
        return match
    for call in calls:
        call = _timed(match, call, before.stroke)
        match = match.calling(call)
        match = goals.recorded(match, call) if call.kind in goals.OUT_OF_PLAY_KINDS else match
    if play.due and play.due.lined_up and not (before.due and before.due.lined_up):
        return goals.kick_off_set(match)
    return match


def _timed(match: MatchState, call: Call, stroke: Stroke | None) -> Call:
    """Refer a goal that may be too late: flicked after the time signal (7.1.1), or scored after "Stop" (4.3.1)."""
    if call.kind is not Kind.GOAL or call.query:
        return call
    if match.stoppage and call.t > match.stoppage.t:
        return replace(call, query=Query.SIGNAL)
    untimed = match.terms.half_s is None and match.period in (Period.FIRST_HALF, Period.SECOND_HALF)
    if untimed and match.clock.at(stroke.flicked_at if stroke else call.t) > match.longest_half_s:
        return replace(call, query=Query.SIGNAL)  # a kick-off after it would confirm it
    fine = match.stage is Stage.CLOSING and match.extra_flicks is None and call.t > match.signal
    return (
        replace(call, query=Query.SIGNAL)
        if fine and (not stroke or stroke.flicked_at > match.signal - TIMING_S)
        else call
    )


def _new_period(match: MatchState, stroke: Stroke) -> MatchState | None:
    """If this stroke starts or closes a period, return the match after that change, which comes before the stroke."""
    if match.stage is Stage.CLOSING:
        late = stroke.flicked_at > match.signal + (TIMING_S if stroke.run else PASSED_S)
        return periods.closed(match) if late and not match.extra_flicks else None
    if not (stroke.took and stroke.took.lined_up):
        return None
    home = match.context.sides.ends.home
    if match.period is Period.OPENING and match.stage is Stage.PLAYING:
        return periods.begun(match, Period.FIRST_HALF, stroke.flicked_at)
    if match.stage is Stage.PLAYING:  # the organisers may have signalled half-time with nobody tapping
        changed_ends = match.period is Period.FIRST_HALF and match.kicked_off_from is home.other
        return periods.closed(periods.signalled(goals.ends_changed(match), stroke.flicked_at)) if changed_ends else None
    period = periods.next_period(match)
    if period in (None, Period.SHOOT_OUT) or (period is Period.SUDDEN_DEATH and match.unsettled):
        return None
    assert period
    rested = period is Period.FIRST_HALF or match.closed_from is not home or stroke.t - match.signal > LEAST_BREAK_S
    return periods.begun(match, period, stroke.flicked_at) if rested else None


def _after_a_hidden_kick_off(match: MatchState, stroke: Stroke) -> MatchState | None:
    """Infer a kick-off that was hidden: the teams were lined up, and the ball is now played from near the spot."""
    before, formation = match.play, match.play.formation
    if formation is None or stroke.took or not stroke.balls or apart(stroke.balls[0], CENTRE) > KICKED_OFF_MM:
        return None
    if stroke.position and stroke.position.figures and not home_end_of_formation(stroke.position, MOVED_SINCE):
        return None
    if match.stage is Stage.CLOSING or (before.due and before.due.sure and before.due.restart is Restart.GOAL_FLICK):
        return None
    match = looked(replace(match, play=stopped(before)), Look(stroke.t, replace(formation, ball=Ball(CENTRE))))
    kick_off = replace(stroke, took=match.play.due)
    while turned := _new_period(match, kick_off):
        match = turned
    match = goals.kicked_off(match, kick_off) if match.stage is Stage.PLAYING else match
    play = replace(given_aloud(stopped(before, Phase.LIVE)), due=None, way_out=None, skipped=None, formation=None)
    return replace(match, play=replace(play, runs=before.runs, offence=None, lapsed=None, record=match.play.record))


def _played(match: MatchState, stroke: Stroke) -> MatchState:
    if match.stage is Stage.BREAK:
        return match
    if match.period is Period.SHOOT_OUT:
        return shoot_out.struck(match, stroke)
    if match.timer or match.extra_flicks:
        match = replace(match, timer=None, extra_flicks=match.extra_flicks and match.extra_flicks - 1)
    if match.stoppage:
        match = stoppages.played_early(match, stroke)
    if stroke.took and stroke.took.restart is Restart.KICK_OFF:
        return goals.kicked_off(match, stroke)
    return replace(match, strokes=match.strokes + 1) if match.strokes <= goals.IDLE_STROKES else match
