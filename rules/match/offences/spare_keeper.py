"""Rule 9: the spare goalkeeper. The players agree most of this aloud, so its offences are only referred."""

from __future__ import annotations

from rules.conditions.areas import centred_in, goal_area, penalty_area
from rules.conditions.gaps import inside_half, over_goal_line
from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge, undo_stroke
from rules.match.offences.flick_limit import MOST_FLICKS
from rules.match.state import EmptyGoal, Phase, PlayState, SpareOnPitch, Stroke
from rules.values.calls import Query
from rules.values.copying import replace
from rules.values.facts import PickedUp, Placed
from rules.values.position import Figure, Outline, Position, Role, Team

DRAWN_BACK_MM = 15.0  # a goalkeeper this far in front of its line is still in goal


def placed(state: PlayState, fact: Placed, context: MatchContext) -> PlayState:
    """Follow a spare that is put down: it has come on, or been parked again."""
    seen = find(fact.position, fact.figure)
    if seen is None or seen.role is not Role.SPARE:
        return state
    position = context.sides.label(fact.position)
    spare = find(position, fact.figure)
    if spare is None or spare.team is None:
        return state
    known = next((each for each in state.spares if each.team is spare.team), None)
    others = tuple(each for each in state.spares if each is not known)
    if spare.parked:
        return _taken_off(state, fact, context, known) if known else state
    if known:
        return replace(state, spares=(*others, known._replace(figure=spare.id)))
    if (
        not centred_in(
            penalty_area(context.pitch), spare.outline, context.defended_by(spare.team), context.pitch, context.readings
        ).mm
        > 0
    ):
        return state  # nobody brings it on there, so it is some other thing
    breach = _on_entering(state, spare, spare.team, position, context) if state.phase is Phase.LIVE else None
    return replace(
        state, spares=(*others, SpareOnPitch(spare.id, spare.team, breach, played=state.phase is not Phase.LIVE))
    )


def picked_up(state: PlayState, fact: PickedUp, context: MatchContext) -> PlayState:
    known = next((each for each in state.spares if each.figure == fact.figure), None)
    return _taken_off(state, fact, context, known) if known else state


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Call an offence in bringing on the spare (9.1). It is complete only when the ball is next played."""
    if not state.spares:
        return state
    team, state = stroke.teams[0], _at_the_empty_goal(state, stroke, context)
    spare = next((each for each in state.spares if each.team is team), None)
    if spare is None or stroke.figure is None:
        return state
    state = replace(
        state, spares=(*(e for e in state.spares if e is not spare), spare._replace(breach=None, played=True))
    )
    if stroke.figure != spare.figure:
        rule = None if spare.played else "9.1.6"
    else:
        rule = spare.breach or ("9.2.7" if _in_far_half(stroke.balls[0], team, context) else None)
        # A block-flick that is still owed may be declined aloud. One that is on its way has not been.
        blocking = not spare.played and any(run.defending and run.t < stroke.flicked_at for run in state.runs)
        rule = rule or ("9.1.3" if blocking else None)
    if rule is None:
        return state
    breach = Breach(stroke.t, rule, team, stroke.balls[0], stroke.figure, Query.CONSENT, undo_stroke(stroke))
    return charge(state, context, breach)


def attacked(state: PlayState, fact: object, context: MatchContext) -> PlayState:
    """Mark the spare as stranded in the other team's first period of possession, and in no later one (9.2.3)."""
    spell = state.spell
    spare = next((each for each in state.spares if spell and each.team is not spell.team and not each.stranded), None)
    if spell is None or spare is None:
        return state
    spares = tuple(each._replace(stranded=True) if each is spare else each for each in state.spares)
    return replace(state, spares=spares, spell=replace(spell, empty_goal=EmptyGoal()))


def _at_the_empty_goal(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """While the spare is stranded, allow only three flicks by one figure to score (9.2.2, 9.2.5).

    Once the ball has stopped this is unsure: the defender may have declined to put the goalkeeper back (9.2.4).
    """
    state = attacked(state, stroke, context)
    spell, spare = state.spell, next((each for each in state.spares if each.team not in stroke.teams), None)
    if spell is None or spare is None or spell.empty_goal is None or stroke.maybe_block or stroke.took:
        return state  # a restart's taker is not counted
    so_far, from_rest = spell.empty_goal, stroke.at_rest is stroke.position
    if so_far.spent and from_rest:  # play stopped so that the spare could go off, and it stayed on
        return replace(state, spell=replace(spell, empty_goal=None))
    spent = so_far.spent or (so_far.flicks > 0 and stroke.figure != so_far.figure) or so_far.flicks == MOST_FLICKS
    seen = find(stroke.position, spare.figure)
    plain = None not in (stroke.figure, so_far.figure) and seen and seen.seen and not (from_rest or stroke.doubtful)
    barred = (False,) if not spent else (True,) if plain else (True, False)
    spell = replace(spell, empty_goal=EmptyGoal(stroke.figure, so_far.flicks + 1, spent))
    return replace(state, spell=spell, stroke=replace(stroke, barred=barred))


def _on_entering(state: PlayState, spare: Figure, team: Team, position: Position, context: MatchContext) -> str | None:
    pitch, readings, end, held = context.pitch, context.readings, context.defended_by(team), state.possession
    keeper = context.scene(position).keeper(team)
    centre = keeper and Outline(keeper.outline.x, keeper.outline.y, 0.0)
    breaches = {
        "9.1.1": (held and held.sure and held.team is not team)
        or (state.ball and _in_far_half(state.ball.place, team, context)),
        "9.1.2": centre and over_goal_line(centre, end, pitch, readings).mm < -DRAWN_BACK_MM,
        "9.1.4": centred_in(goal_area(pitch), spare.outline, end, pitch, readings).surely_no,
    }
    return next((rule for rule, broken in breaches.items() if broken), None)


def _taken_off(state: PlayState, fact: Placed | PickedUp, context: MatchContext, spare: SpareOnPitch) -> PlayState:
    """Refer a spare that goes off early.

    It may go once it has played the ball (9.2.1), at any restart (11.2.3), or when the attacker invites it (9.2.2).
    """
    state = replace(state, spares=tuple(each for each in state.spares if each is not spare))
    if state.phase is not Phase.LIVE or state.attacker is not spare.team or (spare.played and state.resting):
        return state
    return charge(state, context, Breach(fact.t, "9.2.1", spare.team, fact.place, spare.figure, Query.CONSENT))


def _in_far_half(ball: Outline, team: Team, context: MatchContext) -> bool:
    return inside_half(ball, context.attacked_by(team), context.pitch, context.readings).surely_yes
