"""Rules 6.2 and 12.5.9: a block-flick must touch nothing. Its sanction is a back, never a free-flick."""

from __future__ import annotations

from rules.match.cases import first_doubt
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, possession_doubt, undo_flick, undo_stroke
from rules.match.offences.costs import FLY_BACK
from rules.match.play import hidden_play
from rules.match.play.ball_path import STEP_MM
from rules.match.play.knocks import opponent_lifted
from rules.match.play.misses import LEAST_MISS_MM, came_near, set_off_by_the_ball
from rules.match.play.strokes import on_its_way
from rules.match.state import Deflection, PlayState, Run, Stroke
from rules.placing.scene import apart
from rules.values.calls import Query
from rules.values.copying import replace
from rules.values.facts import Contact, Rest

UNAWARE_S = 0.5  # after this, a player who plays on more likely knows of a touch that the camera missed
LIKELY_CHANGE = 0.4  # the least chance of a change of possession that is worth a referral
SLIDING_S = 0.6  # few block-flicks slide for longer
ANSWERED_S = 3.0  # a flick this long after a stroke may be an attack, after a decision given aloud


def collided(state: PlayState, contact: Contact, context: MatchContext) -> PlayState:
    """Judge a collision of figures. If an attacking figure is still on its way, wait to see whether it misses."""
    runs = (state.run_of(contact.figure), state.run_of(contact.other))
    late, struck = runs
    if late and state.dispossessed(late) and len(late.hits) == 1 and not (late.reached_ball or late.beaten_to):
        return _hit_after_the_change(state, late, context)
    if (
        struck
        and not (struck.reached_ball or struck.beaten_to or struck.late)
        and state.dispossessed(struck)
        and len(struck.hits) == 1
    ):
        return _hit_after_the_change(state.in_doubt(), struck, context)
    run = next((run for run in runs if run and run.defending and len(run.hits) == 1 and not run.reached_ball), None)
    held = state.possession
    if run is None and late and late.defending and not (late.reached_ball or state.offence):  # after play went on
        breach = Breach(contact.t, "6.2.7", late.teams[0], contact.place, late.figure, presumed_lawful=True)
        return charge(state, context, breach, attacker=late.teams[0].opponent)
    if run is None or held is None:
        return state
    if held.team in run.teams:  # the ball has changed hands since the flick, which makes it an attack (6.1.2)
        return after_a_miss(replace(state, blocker=run), run, context) if held.by_miss and run.block else state
    attack = on_its_way(state, contact.t)
    # Only the referee can say if the attacker would have reached the ball.
    if attack and attack.figure == run.hits[0].figure:
        restore = (*undo_flick(run), *undo_flick(attack))
        return charge(
            state, context, Breach(contact.t, "5.3.5", run.teams[0], contact.place, run.figure, Query.CONTACT, restore)
        )
    return replace(state, blocker=run) if attack else _hit_a_figure(state, run, context)


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Judge a collision that was waiting on this stroke, and refer a stroke that may be a block-flick."""
    if blocker := state.blocker:
        state = replace(state, blocker=None)
        state = state if blocker.figure == stroke.figure else _hit_a_figure(state, blocker, context)
    if not stroke.maybe_block:
        return _played_after_the_change(state, stroke, context)
    # A figure that strikes a resting ball is as likely to be attacking, after a change that the camera missed.
    team = stroke.teams[0]
    breach = Breach(stroke.t, "6.2.7", team, stroke.balls[0], stroke.figure, Query.POSSESSION, undo_stroke(stroke))
    return charge(state, context, breach, attacker=team.opponent)


def flushed(state: PlayState, fact: object, context: MatchContext) -> PlayState:
    """Call a collision that was waiting on the attacker's flick, now that the ball has gone out."""
    return _hit_a_figure(replace(state, blocker=None), state.blocker, context) if state.blocker else state


def _played_after_the_change(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Refer a stroke from rest by the team that has just lost the ball, in case the camera missed a touch.

    After a pause, the missed touch is presumed and nothing is called.
    """
    held = stroke.possession_before
    if held is None or held.won_at is None or (run := stroke.run) is None or held.team in stroke.teams:
        return state
    on_the_fly = run.rolling or not run.alone
    suggested = held.sure or held.seen_won or (held.won_chance >= LIKELY_CHANGE and on_the_fly)
    return played_too_late(state, stroke, context) if suggested and run.t < held.won_at + UNAWARE_S else state


def played_too_late(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Refer a stroke by a team that seems to have lost the ball before it (5.1.3)."""
    team = stroke.teams[0]
    breach = Breach(stroke.t, "5.1.3", team, stroke.balls[0], stroke.figure, Query.POSSESSION, undo_stroke(stroke))
    return charge(state, context, breach, attacker=team.opponent)


def after_the_change(state: PlayState, missed: Run, context: MatchContext) -> PlayState:
    """Call a team-mate that was flicked after a miss and hit a figure before the miss was reported (5.1.3)."""
    for run in state.runs:
        if run.t > missed.t and run.hits and not run.reached_ball and state.dispossessed(run):
            # Before the miss, a moving figure that it met would have been the offender (5.3.5).
            return _hit_after_the_change(state.in_doubt() if run.hits[0].moving else state, run, context)
    return state


def _hit_after_the_change(state: PlayState, run: Run, context: MatchContext) -> PlayState:
    hit = run.hits[0]
    query = _doubt_of_the_change(state, run) or first_doubt((Query.CONTACT, not hit.seen))
    return charge(state, context, Breach(hit.t, "5.1.3", run.teams[0], hit.place, run.figure, query, undo_flick(run)))


def _doubt_of_the_change(state: PlayState, run: Run) -> Query | None:
    """Return a query unless this flick surely came after its team lost the ball.

    A player who flicks after a pause, with the ball still, more likely knows of something that the camera missed.
    """
    held, ball = state.possession, run.before.ball
    earlier = (each for each in reversed(state.trail) if each.t < run.t - UNAWARE_S / 2)
    was = next(earlier, None)
    still = not run.rolling or bool(was and ball and apart(was.place, ball.outline) < STEP_MM / 2)
    paused = still and held is not None and held.won_at is not None and run.t > held.won_at + UNAWARE_S
    maybe_missed = opponent_lifted(state, run)  # which would have given the ball back
    return possession_doubt(state) or first_doubt((Query.POSSESSION, paused or maybe_missed))


def deflected(state: PlayState, last: Deflection, context: MatchContext) -> PlayState:
    """Call a block-flick that hit the rolling ball (6.2.7), or a flick by the team that has just lost it (5.1.3)."""
    run = state.run_of(last.figure.id) if last.figure else None
    if run is None or not last.moving or not last.figure or not (run.defending or state.dispossessed(run)):
        return state
    if state.dispossessed(run):
        state = state.with_run(replace(run, defending=True, late=True))
        restore = undo_flick(run, state.path.places[0] if state.path else None)
        reached_first = _may_have_reached_it_first(state, run, last, context)
        query = _doubt_of_the_change(state, run) or first_doubt((Query.CONTACT, reached_first))
        breach = Breach(last.t, "5.1.3", run.teams[0], last.figure.outline, run.figure, query, restore)
    else:
        state = _count_in_doubt(state, run)
        restore, rule = (*undo_flick(run), *undo_stroke(state.stroke)), "2.1.5" if run.off_barrier else "6.2.7"
        breach = Breach(
            last.t, rule, run.teams[0], last.figure.outline, run.figure, _doubt(state, run), restore, FLY_BACK
        )
    if breach.query is Query.POSSESSION:  # if its team had the ball, this was a stroke
        state = replace(state, maybe_replayed=True)
    maybe_stopped = run.block and last.t - run.t > SLIDING_S  # so that the ball met it lawfully
    return charge(state, context, breach._replace(presumed_lawful=not last.seen and (maybe_stopped or not run.seen)))


def _may_have_reached_it_first(state: PlayState, run: Run, touch: Deflection, context: MatchContext) -> bool:
    """Whether a figure may have caught the ball up before its team lost it, and be following through (5.3.2)."""
    won_at = state.possession and state.possession.won_at
    balls = [each for each in state.trail if won_at and run.t < each.t < won_at]
    if len(balls) < 2 or touch.figure is None or state.position is None:
        return False
    so_far = Rest(t=touch.t, place=touch.figure.outline, figure=run.figure, position=state.position)
    return came_near(run, so_far, balls, context)


def after_a_miss(state: PlayState, attack: Run, context: MatchContext) -> PlayState:
    """Call a collision that came with a miss: the attacker may have the back, but still loses the ball (6.2.10)."""
    run = state.blocker
    if run is None:
        return state
    restore = undo_flick(run) if attack is run else (*undo_flick(run), *undo_flick(attack))
    hit, team = run.hits[0], run.teams[0]
    breach = Breach(hit.t, "6.2.10", team, hit.place, run.figure, _doubt(state, run), restore)
    return charge(replace(state, blocker=None), context, breach, attacker=team)


def stopped(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> PlayState:
    """Refer a second block-flick (6.2.1). It is never sure, since more often the camera has missed a flick."""
    if not run.defending or run.block or run.late or run.reached_ball or state.attacker in run.teams:
        return state
    ball, stroke = run.before.ball, state.stroke
    watched = ball is not None and ball.seen and (stroke is None or (stroke.timed and stroke.run and stroke.run.seen))
    attackers_in_view = all(figure.seen for figure in run.before.figures if figure.team is state.attacker)
    if state.deflection or state.offence or any(each.teams != run.teams for each in state.runs):
        return state  # the attacker may have flicked again unnoticed, or missed
    if stroke and stroke.spell_before and stroke.spell_before.replay:
        return state  # the referee may have given a plain back, after which a block-flick is owed
    if not (run.seen and run.sure and watched and attackers_in_view) or hidden_play.inferred_lately(state, run.t):
        return state  # a flick that earned it may have been hidden
    if apart(run.origin, rest.place) < 2 * LEAST_MISS_MM or not all(
        each.seen for each in (*state.finished, *state.runs)
    ):
        return state
    breach = Breach(run.t, "6.2.1", run.teams[0], run.origin, run.figure, Query.COUNT, undo_flick(run))
    return charge(state, context, breach).in_doubt()


def won_the_race(state: PlayState, attack: Run, block: Stroke, context: MatchContext) -> PlayState:
    """Refer a block-flick that took the ball from an attacking figure that had not yet missed it (6.2.7)."""
    team, restore = block.teams[0], (*undo_stroke(block), *undo_flick(attack))
    breach = Breach(block.t, "6.2.7", team, block.balls[0], block.figure, Query.CONTACT, restore, FLY_BACK)
    hidden = not (block.timed or (block.run and block.run.seen)) or attack.implied
    hidden = hidden or attack.t < state.ball_hidden_at < block.t  # the attacker may have reached it first
    return charge(state, context, breach._replace(presumed_lawful=hidden), attacker=team.opponent)


def _hit_a_figure(state: PlayState, run: Run, context: MatchContext) -> PlayState:
    hit, stroke = run.hits[0], state.stroke
    restore = undo_flick(run)
    state = _count_in_doubt(state, run)
    if hit.moving:
        restore += undo_stroke(stroke) + (
            undo_flick(state.run_of(hit.figure)) if not stroke or stroke.figure != hit.figure else ()
        )
    rule, cost = "2.1.5" if run.off_barrier else "6.2.7", FLY_BACK if hit.moving else None
    breach = Breach(hit.t, rule, run.teams[0], hit.place, run.figure, _doubt(state, run), restore, cost)
    breach = breach._replace(presumed_lawful=set_off_by_the_ball(state, run))
    return charge(state, context, breach, attacker=run.teams[0].opponent)


def _count_in_doubt(state: PlayState, run: Run) -> PlayState:
    """Doubt the flick count if the ball was played after this block-flick began, since the back may go further."""
    stroke, spell = state.stroke, state.spell
    return replace(state, spell=replace(spell, sure=False)) if stroke and spell and run.t < stroke.t else state


def _doubt(state: PlayState, run: Run) -> Query | None:
    unseen, stroke = not (run.hits[0].seen if run.hits else run.seen), state.stroke
    overdue = stroke is not None and run.t - stroke.t > ANSWERED_S and run.alone and not run.rolling
    return possession_doubt(state) or first_doubt(
        (Query.POSSESSION, not (run.block and run.sure) or overdue or (stroke and stroke.maybe_block)),
        (Query.CONTACT, unseen),
    )
