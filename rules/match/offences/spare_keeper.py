"""Rule 9: the spare goalkeeper. The players agree most of this aloud, so its offences are only referred."""

from __future__ import annotations

from rules.conditions.areas import centred_in, goal_area, penalty_area
from rules.conditions.gaps import inside_half, over_goal_line
from rules.match.cases import find
from rules.match.ground import Ground
from rules.match.offences.charging import Breach, charge, replaying
from rules.match.state import Phase, Spare, State, Stroke
from rules.values.calls import Query
from rules.values.copying import replace
from rules.values.facts import PickedUp, Placed
from rules.values.position import Figure, Outline, Position, Role, Team

DRAWN_BACK_MM = 15.0  # a goalkeeper this far in front of its line is still in goal


def placed(state: State, fact: Placed, ground: Ground) -> State:
    seen = find(fact.position, fact.figure)
    if seen is None or seen.role is not Role.SPARE:
        return state
    position = ground.sides.label(fact.position)
    spare = find(position, fact.figure)
    if spare is None or spare.team is None:
        return state
    known = next((each for each in state.spares if each.team is spare.team), None)
    others = tuple(each for each in state.spares if each is not known)
    if spare.parked:
        return _taken_off(state, fact, ground, known) if known else state
    if known:
        return replace(state, spares=(*others, known._replace(figure=spare.id)))
    if (
        not centred_in(
            penalty_area(ground.pitch), spare.outline, ground.defended_by(spare.team), ground.pitch, ground.readings
        ).mm
        > 0
    ):
        return state  # nobody brings it on there, so it is some other thing
    breach = _on_entering(state, spare, spare.team, position, ground) if state.phase is Phase.LIVE else None
    return replace(state, spares=(*others, Spare(spare.id, spare.team, breach, played=state.phase is not Phase.LIVE)))


def picked_up(state: State, fact: PickedUp, ground: Ground) -> State:
    known = next((each for each in state.spares if each.figure == fact.figure), None)
    return _taken_off(state, fact, ground, known) if known else state


def played(state: State, stroke: Stroke, ground: Ground) -> State:
    """The offences of 9.1 are complete when the ball is next played."""
    team = stroke.teams[0]
    spare = next((each for each in state.spares if each.team is team), None) if state.spares else None
    if spare is None or stroke.figure is None:
        return state
    state = replace(state, spares=(*(e for e in state.spares if e is not spare), Spare(spare.figure, team, None, True)))
    if stroke.figure != spare.figure:
        rule = None if spare.played else "9.1.6"
    else:
        rule = spare.breach or ("9.2.7" if _in_far_half(stroke.balls[0], team, ground) else None)
    if rule is None:
        return state
    breach = Breach(stroke.t, rule, team, stroke.balls[0], stroke.figure, Query.CONSENT, replaying(stroke))
    return charge(state, ground, breach)


def _on_entering(state: State, spare: Figure, team: Team, position: Position, ground: Ground) -> str | None:
    pitch, readings, end, held = ground.pitch, ground.readings, ground.defended_by(team), state.possession
    keeper = ground.scene(position).keeper(team)
    centre = keeper and Outline(keeper.outline.x, keeper.outline.y, 0.0)
    breaches = {
        "9.1.1": (held and held.sure and held.team is not team)
        or (state.ball and _in_far_half(state.ball.place, team, ground)),
        "9.1.2": centre and over_goal_line(centre, end, pitch, readings).mm < -DRAWN_BACK_MM,
        "9.1.4": centred_in(goal_area(pitch), spare.outline, end, pitch, readings).surely_no,
        "9.1.3": held and held.block_owed,
    }
    return next((rule for rule, broken in breaches.items() if broken), None)


def _taken_off(state: State, fact: Placed | PickedUp, ground: Ground, spare: Spare) -> State:
    """9.2.1: once it has played the ball. 11.2.3: or at any restart. The rest is the referee's (9.2.2)."""
    state = replace(state, spares=tuple(each for each in state.spares if each is not spare))
    if state.phase is not Phase.LIVE or state.attacker is not spare.team or (spare.played and state.resting):
        return state
    return charge(state, ground, Breach(fact.t, "9.2.1", spare.team, fact.place, spare.figure, Query.CONSENT))


def _in_far_half(ball: Outline, team: Team, ground: Ground) -> bool:
    return inside_half(ball, ground.attacked_by(team), ground.pitch, ground.readings).surely_yes
