"""Rules 5.1 and 6.1: who is the attacker. Where belief and table differ, whoever plays the ball has it."""

from __future__ import annotations

from rules.match.cases import find
from rules.match.ground import Ground
from rules.match.play.strokes import TIMING_S, on_its_way
from rules.match.state import Deflection, Possession, Run, Spell, State, Stroke
from rules.placing.scene import apart
from rules.values.calls import Call, Kind, Query
from rules.values.copying import replace
from rules.values.facts import Fact, Flick, Rest
from rules.values.position import Outline, Role, Team

LEAST_MISS_MM = 8.0  # a figure that went less far was only brushed by a hand


def flicked(state: State, flick: Flick, ground: Ground) -> State:
    """5.1.1: the first team to flick has possession. 6.2.1, 6.2.14: each flick earns one block-flick, and no more."""
    run, held = state.run_of(flick.figure), state.possession
    if run is None or run.reached_ball:
        return state
    if held is None:
        first = Possession(run.teams[0], run.seen, block_owed=True)
        return replace(state, possession=first) if len(run.teams) == 1 else state
    owed = not run.defending and not (state.spell and state.spell.replay)
    return replace(state, possession=Possession(held.team, held.sure, owed, held.by_miss))


def played(state: State, stroke: Stroke, ground: Ground) -> State:
    held, spell, team = stroke.held[0], state.spell, stroke.teams[0]
    if len(stroke.teams) > 1:  # nothing is learned, and nothing that was counted can be trusted
        return replace(
            state,
            possession=held and Possession(held.team, held.sure and stroke.figure is None, block_owed=True),
            spell=spell and Spell(spell.team, returns=spell.returns),
        )
    expected = held is not None and held.team is team
    if spell and spell.team is not team and not stroke.maybe_block:  # 6.1.2, 6.2.3
        state = _announced(state, team, stroke.t, stroke.balls[0], sure=expected and bool(held and held.sure))
    # 8.1.11: the goalkeeper's playing it earns a block-flick too. One may have been taken before the ball was reached.
    earned = stroke.run is not None and stroke.run.live and not stroke.run.defending
    owed = held.block_owed if held and expected and earned else not (spell and spell.replay)
    spell = spell if spell and spell.team is team else Spell(team)
    return replace(state, possession=Possession(team, not stroke.maybe_block, owed), spell=spell)


def deflected(state: State, last: Deflection, ground: Ground) -> State:
    """5.1.2c, 5.2.2, 5.3.2, 6.1.1, 8.1.2: the ball belongs to the side that it touched last."""
    held, spell = state.possession, state.spell
    keeper = last.figure is not None and last.figure.role is Role.KEEPER
    if (held and held.by_miss) or (last.moving and not keeper):
        return state
    team = last.teams[0]
    if spell and keeper and team is not spell.team:  # 5.2.3, 12.4.6: a rebound would start everything afresh
        spell = Spell(spell.team)
    elif spell and held and held.team is spell.team:
        spell = replace(spell, block_owed=held.block_owed)
    owed = spell is not None and spell.team is team and spell.block_owed  # 8.1.3: a save earns none
    return replace(state, possession=Possession(team, len(last.teams) == 1, owed), spell=spell)


def settled(state: State, fact: Fact, ground: Ground) -> State:
    """The ball has stopped, so no rebound can win it back."""
    held, spell, last = state.possession, state.spell, state.deflection
    if held is None or spell is None or held.team is spell.team:
        return state
    return _announced(state, held.team, last.t if last else fact.t, fact.place, held.sure)


def missed_the_ball(state: State, run: Run, rest: Rest) -> bool:
    """5.2.4: every flick by the attacker is an attempt on the ball."""
    if run.reached_ball or run.defending or state.attacker not in run.teams:
        return False
    played_since = state.stroke is not None and state.stroke.t > run.t - TIMING_S
    return not played_since and (bool(run.hits) or apart(run.origin, rest.place) >= LEAST_MISS_MM)


def lost_by_miss(state: State, run: Run, rest: Rest) -> State:
    """5.1.2a, b."""
    held = state.possession
    if held is None or len(run.teams) > 1:
        return state.in_doubt()
    team, sure = held.team.opponent, held.sure and run.seen and rest.seen
    state = _announced(state, team, rest.t, state.ball.place if state.ball else rest.place, sure)
    return replace(state, possession=Possession(team, sure, by_miss=True))


def slid_unflicked(state: State, rest: Rest, ground: Ground) -> State:
    """A figure has stopped, and its flick was not seen: the defender's block-flick, or perhaps the attacker's miss."""
    was, held = find(state.position, rest.figure), state.possession
    explained = {state.stroke and state.stroke.figure, state.leg and state.leg.figure, *state.knocked}
    if was is None or held is None or rest.figure in explained or apart(was.outline, rest.place) < LEAST_MISS_MM:
        return state
    if was.team is held.team:
        return state.in_doubt()
    # One that stops just after the attacker's next flick was the reply to the flick before.
    return state if on_its_way(state, rest.t) else replace(state, possession=replace(held, block_owed=False))


def _announced(state: State, team: Team, t: float, place: Outline, sure: bool) -> State:
    state = replace(state, spell=Spell(team))
    if state.offence:  # its sanction settles who has the ball
        return state
    query = None if sure else Query.POSSESSION
    return state.calling(Call(t=t, kind=Kind.POSSESSION, rule="5.1.2", place=place, team=team, query=query))
