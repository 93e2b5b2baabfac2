"""Rule 5.4: a ball that rests against two figures must be freed by the next flick."""

from __future__ import annotations

from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge
from rules.match.state import PlayState
from rules.placing.scene import apart
from rules.values.calls import Query
from rules.values.copying import replace
from rules.values.facts import Rest
from rules.values.position import Role

TOUCHING_MM = 0.5  # no camera can tell a smaller gap from none, so the offence is only referred
NEAR_MM = 25.0


def ball_rested(state: PlayState, rest: Rest, context: MatchContext) -> PlayState:
    """Leave the ball with the attacker if it rests against two figures (5.4.1).

    Refer the offence if it still does after the next flick (5.4.2, 5.4.3).
    """
    ball, spell, stroke = rest.place, state.spell, state.stroke
    if spell is None or stroke is None or state.position is None or state.resting:
        return state
    touching = [
        figure
        for figure in state.position.figures
        if abs(figure.outline.x - ball.x) < NEAR_MM
        and figure.role is not Role.KEEPER
        and not figure.lying
        and apart(figure.outline, ball) < figure.outline.radius + ball.radius + TOUCHING_MM
    ]
    if len(touching) < 2:
        return replace(state, contested=False) if state.contested else state
    if state.contested:
        breach = Breach(rest.t, "5.4.2", spell.team, ball, stroke.figure, Query.CONTACT)
        return charge(replace(state, contested=False), context, breach, attacker=spell.team)
    if not any(figure.team is spell.team for figure in touching) or state.possession is None:
        return state
    return replace(state, contested=True, possession=replace(state.possession, team=spell.team))
