"""Rules 6.2 and 12.5.9: a block-flick must touch nothing. It never costs a free-flick."""

from __future__ import annotations

from rules.match.cases import first_doubt
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, possession_doubt, replaying, undoing
from rules.match.offences.tariffs import FLY_BACK
from rules.match.play import hidden_play
from rules.match.play.misses import LEAST_MISS_MM
from rules.match.play.strokes import AT_ONCE_S, on_its_way
from rules.match.state import Deflection, Run, State, Stroke
from rules.placing.scene import apart
from rules.values.calls import Query
from rules.values.copying import replace
from rules.values.facts import Contact, Rest


def collided(state: State, contact: Contact, context: MatchContext) -> State:
    runs = (state.run_of(contact.figure), state.run_of(contact.other))
    late = runs[0]
    if late and state.dispossessed(late) and len(late.hits) == 1 and not (late.reached_ball or late.beaten_to):
        return _hit_after_the_change(state, late, context)
    run = next((run for run in runs if run and run.defending and len(run.hits) == 1 and not run.reached_ball), None)
    held = state.possession
    if run is None or held is None:
        return state
    if held.team in run.teams:  # 6.1.2: the ball has changed hands since, so it is an attack
        return after_a_miss(replace(state, blocker=run), run, context) if held.by_miss and run.block else state
    attack = on_its_way(state, contact.t)
    if attack and attack.figure == run.hits[0].figure:  # only the referee can say if it would have got there
        restore = (*undoing(run), *undoing(attack))
        return charge(
            state, context, Breach(contact.t, "5.3.5", run.teams[0], contact.place, run.figure, Query.CONTACT, restore)
        )
    return replace(state, blocker=run) if attack else _hit_a_figure(state, run, context)


def played(state: State, stroke: Stroke, context: MatchContext) -> State:
    if blocker := state.blocker:
        state = replace(state, blocker=None)
        state = state if blocker.figure == stroke.figure else _hit_a_figure(state, blocker, context)
    if not stroke.maybe_block:
        return _played_after_the_change(state, stroke, context)
    # A figure that strikes a resting ball is as likely to be attacking, after a change that the camera missed.
    team = stroke.teams[0]
    breach = Breach(stroke.t, "6.2.7", team, stroke.balls[0], stroke.figure, Query.POSSESSION, replaying(stroke))
    return charge(state, context, breach, attacker=team.opponent)


def flushed(state: State, fact: object, context: MatchContext) -> State:
    """The ball has gone out, so the attacker's figure will now neither reach it nor miss it."""
    return _hit_a_figure(replace(state, blocker=None), state.blocker, context) if state.blocker else state


def _played_after_the_change(state: State, stroke: Stroke, context: MatchContext) -> State:
    """All had stopped, so the camera may have missed a touch. After a pause, it is presumed."""
    held = stroke.held[0]
    if (
        not (held and (held.sure or held.seen_won) and held.won_at is not None and stroke.run)
        or held.team in stroke.teams
    ):
        return state
    return played_too_late(state, stroke, context) if stroke.run.t < held.won_at + AT_ONCE_S else state


def played_too_late(state: State, stroke: Stroke, context: MatchContext) -> State:
    """5.1.3: its side seems to have lost the ball by then."""
    team = stroke.teams[0]
    breach = Breach(stroke.t, "5.1.3", team, stroke.balls[0], stroke.figure, Query.POSSESSION, replaying(stroke))
    return charge(state, context, breach, attacker=team.opponent)


def after_the_change(state: State, missed: Run, context: MatchContext) -> State:
    """5.1.3: a miss is told late, and a team-mate that was flicked meanwhile may have hit a figure."""
    for run in state.runs:
        if run.t > missed.t and run.hits and not run.reached_ball and state.dispossessed(run):
            # Before the miss, a moving figure that it met would have been the offender (5.3.5).
            return _hit_after_the_change(state.in_doubt() if run.hits[0].moving else state, run, context)
    return state


def _hit_after_the_change(state: State, run: Run, context: MatchContext) -> State:
    hit = run.hits[0]
    query = possession_doubt(state) or first_doubt((Query.CONTACT, not hit.seen))
    return charge(state, context, Breach(hit.t, "5.1.3", run.teams[0], hit.place, run.figure, query, undoing(run)))


def deflected(state: State, last: Deflection, context: MatchContext) -> State:
    """6.2.7: it hit the rolling ball. 5.1.3: so did the side that has just lost it."""
    run = state.run_of(last.figure.id) if last.figure else None
    if run is None or not last.moving or not last.figure or not (run.defending or state.dispossessed(run)):
        return state
    if state.dispossessed(run):
        state = state.with_run(replace(run, defending=True, late=True))
        restore = undoing(run, state.leg.places[0] if state.leg else None)
        breach = Breach(
            last.t, "5.1.3", run.teams[0], last.figure.outline, run.figure, possession_doubt(state), restore
        )
    else:
        restore, rule = (*undoing(run), *replaying(state.stroke)), "2.1.5" if run.off_barrier else "6.2.7"
        breach = Breach(
            last.t, rule, run.teams[0], last.figure.outline, run.figure, _doubt(state, run), restore, FLY_BACK
        )
    return charge(state, context, breach)


def after_a_miss(state: State, attack: Run, context: MatchContext) -> State:
    """6.2.10: the attacker may have the back, and loses the ball all the same."""
    run = state.blocker
    if run is None:
        return state
    restore = undoing(run) if attack is run else (*undoing(run), *undoing(attack))
    hit, team = run.hits[0], run.teams[0]
    breach = Breach(hit.t, "6.2.10", team, hit.place, run.figure, _doubt(state, run), restore)
    return charge(replace(state, blocker=None), context, breach, attacker=team)


def stopped(state: State, run: Run, rest: Rest, context: MatchContext) -> State:
    """6.2.1: a second block-flick. More often the camera has missed something, so it is only referred."""
    if not run.defending or run.block or run.late or run.reached_ball or state.attacker in run.teams:
        return state
    ball, stroke = run.before.ball, state.stroke
    watched = ball is not None and ball.seen and (stroke is None or (stroke.timed and stroke.run and stroke.run.seen))
    attackers_in_view = all(figure.seen for figure in run.before.figures if figure.team is state.attacker)
    if not (run.seen and run.sure and watched and attackers_in_view) or hidden_play.lately(state, run.t):
        return state  # a flick that earned it may have been hidden
    if apart(run.origin, rest.place) < 2 * LEAST_MISS_MM or not all(
        each.seen for each in (*state.finished, *state.runs)
    ):
        return state
    breach = Breach(run.t, "6.2.1", run.teams[0], run.origin, run.figure, Query.COUNT, undoing(run))
    return charge(state, context, breach).in_doubt()


def won_the_race(state: State, attack: Run, block: Stroke, context: MatchContext) -> State:
    """6.2.7: the blocker took the ball from an attacking figure that was on course for it."""
    team, restore = block.teams[0], (*replaying(block), *undoing(attack))
    breach = Breach(block.t, "6.2.7", team, block.balls[0], block.figure, Query.CONTACT, restore, FLY_BACK)
    return charge(state, context, breach, attacker=team.opponent)


def _hit_a_figure(state: State, run: Run, context: MatchContext) -> State:
    hit, stroke = run.hits[0], state.stroke
    restore = undoing(run)
    if hit.moving:
        restore += replaying(stroke) + (
            undoing(state.run_of(hit.figure)) if not stroke or stroke.figure != hit.figure else ()
        )
    rule, cost = "2.1.5" if run.off_barrier else "6.2.7", FLY_BACK if hit.moving else None
    breach = Breach(hit.t, rule, run.teams[0], hit.place, run.figure, _doubt(state, run), restore, cost)
    return charge(state, context, breach, attacker=run.teams[0].opponent)


def _doubt(state: State, run: Run) -> Query | None:
    unseen = bool(run.hits) and not run.hits[0].seen
    return possession_doubt(state) or first_doubt(
        (Query.POSSESSION, not run.block or (state.stroke and state.stroke.maybe_block)), (Query.CONTACT, unseen)
    )
