"""Rule 5.3: an attacking figure that runs into another before it reaches the ball."""

from __future__ import annotations

from rules.match.cases import find, first_doubt
from rules.match.context import MatchContext
from rules.match.offences import onside_flick
from rules.match.offences.charging import Breach, charge, possession_doubt, undo_flick, undo_stroke
from rules.match.play.hidden_play import suspecting
from rules.match.play.misses import passes_within
from rules.match.play.strokes import AT_ONCE_S, on_their_way
from rules.match.state import Hit, PlayState, Run, Stroke
from rules.placing.scene import apart
from rules.values.calls import Query
from rules.values.facts import Contact
from rules.values.position import BALL_RADIUS_MM, Outline

GRAZE_MM = 5.0  # a figure that passed this near the ball may have grazed it without visibly moving it
ORDER_S = 0.018  # two contacts nearer in time than this cannot be put in order
SAME_INSTANT_S = 0.001
STOPS_S = 0.06  # a figure that hits another can have stopped this soon
WENT_ON_MM = 5.0  # and sooner if it has gone no further than this, since a square hit takes all its speed


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Call a figure that hit a resting figure of either team, and then the ball (5.3.1)."""
    run = stroke.run
    hit = next((hit for hit in run.hits if not hit.moving), None) if run else None
    if run is None or hit is None or stroke.maybe_block:
        return state
    unordered = not stroke.timed or (stroke.t - hit.t < ORDER_S and not run.through)
    # A graze turns the figure towards the other, so it came nearer the ball than a straight line shows.
    unordered |= not run.rolling and passes_within(run, stroke.balls[0], 2 * GRAZE_MM) and not run.through
    held = stroke.possession_before
    query = first_doubt(
        (Query.STRIKER, len(run.teams) > 1),
        (Query.CONTACT, not hit.seen or unordered),
        (
            Query.POSSESSION,
            run.defending
            or (stroke.disputed and not run.through)
            or held is None
            or held.team not in run.teams
            or not (held.sure or _plainly_an_attack(state, run)),
        ),  # 6.2.7 if it was a block-flick
        (Query.POSSESSION, any(each.t < run.t for each in on_their_way(state, stroke.t))),  # 5.1.3 if that has missed
        (Query.CONSENT, _going_back(run, hit, context) and onside_flick.may_be_one(state, run, context)),  # 12.5.5
    )
    breach = Breach(hit.t, "5.3.1", run.teams[0], _meeting(run, hit), run.figure, query, fouled=hit.place)
    # Where nothing shows the order, a figure that follows through is more usual than a foul.
    no_order = stroke.t - hit.t < SAME_INSTANT_S and not run.through
    breach = breach._replace(presumed_lawful=no_order or not (stroke.timed or run.likely_hit))
    if run.through and not context.readings.foul_through_a_figure:
        breach = breach._replace(rule="5.3.4", query=query or Query.CONTACT, restore=undo_stroke(stroke))
    elif run.through and (len(state.runs) > 1 or _may_have_stopped(run, hit, stroke)):
        # It is 5.3.4 if the figure had stopped or turned away, and so missed, before the ball was met.
        breach = breach._replace(query=query or Query.CONTACT)
    return charge(state, context, breach, attacker=run.teams[0])


def collided(state: PlayState, contact: Contact, context: MatchContext) -> PlayState:
    """Handle a striker's first contact that may have come before its stroke, though it is reported after it.

    It is referred if it is timed earlier. If the stroke was hidden just before, it is presumed to be the later.
    """
    run, stroke = state.run_of(contact.figure), state.stroke
    if not (run and stroke) or stroke.figure != run.figure or len(run.hits) != 1 or run.hits[0].moving:
        return state
    ball, hit = stroke.position and stroke.position.ball, run.hits[0]
    hidden = not (stroke.timed or (ball and ball.seen)) and hit.t - stroke.t < STOPS_S
    if hit.t >= stroke.t - ORDER_S and not hidden:  # if they came too close together, it may have been either
        return suspecting(state, run) if hit.t < stroke.t + ORDER_S else state
    breach = Breach(hit.t, "5.3.1", run.teams[0], _meeting(run, hit), run.figure, Query.CONTACT, fouled=hit.place)
    return charge(state, context, breach._replace(presumed_lawful=hidden), attacker=run.teams[0])


def missed(state: PlayState, run: Run, context: MatchContext, hidden: bool = False) -> PlayState:
    """Call a figure that hit a resting one after passing the ball (5.3.3), or without reaching it (5.3.4).

    If it came back off the barrier, hitting a moving figure counts too (2.1.8). If the ball was `hidden` as it
    passed, it is presumed to have played that first.
    """
    hit = next((hit for hit in run.hits if run.off_barrier or not hit.moving), None)
    if hit is None:
        return state
    ball = run.before.ball
    past = ball is not None and apart(run.origin, hit.place) > apart(run.origin, ball.outline)
    grazed = not run.off_barrier and _passed_the_ball_closely(state, run, hit)
    driven = state.deflection is not None and state.deflection.t >= hit.t  # the hit may have led to that touch (5.3.1)
    query = possession_doubt(state, run.figure) or first_doubt((Query.CONTACT, not hit.seen or grazed or driven))
    rule = "2.1.8" if run.off_barrier else "5.3.3" if past else "5.3.4"
    breach = Breach(hit.t, rule, run.teams[0], hit.place, run.figure, query, undo_flick(run), presumed_lawful=hidden)
    return charge(state, context, breach)


def _plainly_an_attack(state: PlayState, run: Run) -> bool:
    """Whether the flick itself shows who has the ball: it was made at the ball, and too late to be a block-flick."""
    answers = any(each.teams != run.teams and run.t - each.t < AT_ONCE_S for each in state.finished)
    return run.alone and not (run.through or answers)


def _passed_the_ball_closely(state: PlayState, run: Run, hit: Hit) -> bool:
    """Whether the ball lay or slowly rolled beside the figure's way, or was rolling past the figure that it hit."""
    if run.before.ball is None:
        return False
    places = [run.before.ball.outline, *(each.place for each in state.trail if run.t < each.t < hit.t)]
    slow = apart(places[0], places[-1]) < 2 * BALL_RADIUS_MM
    beside = apart(places[-1], hit.place) < hit.place.radius + BALL_RADIUS_MM + 2 * GRAZE_MM and run.rolling
    return beside or (slow and passes_within(run, places[-1], GRAZE_MM * (1 + run.rolling)))


def _may_have_stopped(run: Run, hit: Hit, stroke: Stroke) -> bool:
    """Whether the flicked figure may have stopped before the one that it hit reached the ball."""
    figure = find(stroke.position, run.figure)
    if figure is None or len(run.hits) > 1 or stroke.t - hit.t > STOPS_S:
        return True
    to_the_hit_mm = apart(run.origin, hit.place) - run.origin.radius - hit.place.radius
    went_on_mm = apart(run.origin, figure.outline) - to_the_hit_mm
    if figure.seen and went_on_mm > -WENT_ON_MM:
        return went_on_mm < WENT_ON_MM
    return stroke.t - hit.t > STOPS_S / 2  # it has not been measured since the hit


def _going_back(run: Run, hit: Hit, context: MatchContext) -> bool:
    return context.attacked_by(run.teams[0]) * (run.origin.x - hit.place.x) > 0


def _meeting(run: Run, hit: Hit) -> Outline:
    """Return the place of the foul: the point of the fouled base that faced the flick (10.2.1)."""
    base, share = hit.place, hit.place.radius / max(apart(run.origin, hit.place), hit.place.radius, 1e-6)
    x, y = base.x + share * (run.origin.x - base.x), base.y + share * (run.origin.y - base.y)
    return Outline(x, y, BALL_RADIUS_MM, base.sigma)
