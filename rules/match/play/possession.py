"""Rules 5.1 and 6.1: who is the attacker. If the engine and the players disagree, whoever plays the ball has it."""

from __future__ import annotations

from rules.match.cases import find
from rules.match.context import MatchContext
from rules.match.play.ball_path import SETTLING_MM, UNDER_THE_HAND_MM
from rules.match.play.flick_counts import counting_afresh, figures_of
from rules.match.play.hidden_play import suspecting
from rules.match.play.misses import LEAST_MISS_MM
from rules.match.play.strokes import TIMING_S, on_its_way
from rules.match.state import IMPLIED_FLICK, Deflection, PlayState, Possession, Run, Spell, Stroke
from rules.placing.scene import apart
from rules.values.calls import Call, Kind
from rules.values.copying import replace
from rules.values.facts import Fact, Flick, PickedUp, Placed, Rest
from rules.values.position import Outline, Role, Team

REACTION_S = 0.3  # a player cannot hold back a flick in less time than this
UNHEARD_S = 1.5  # after this, a player knows that the ball has changed hands


def flicked(state: PlayState, flick: Flick, context: MatchContext) -> PlayState:
    """5.1.1: the first team to flick has possession. 6.2.1, 6.2.14: each flick earns one block-flick, and no more."""
    run, held = state.run_of(flick.figure), state.possession
    if run is None or run.reached_ball:
        return state
    if held is None:
        first, *later = state.runs
        ball = first.before.ball
        moved = first.rolling or bool(ball and state.ball and apart(ball.outline, state.ball.place) > SETTLING_MM)
        sure = first.seen and not (later or moved)  # or it may be the block-flick after a hidden stroke
        held = Possession(first.teams[0], sure, block_owed=run.teams == first.teams)
        return replace(state, possession=held) if len(first.teams) == 1 else state
    owed = not run.defending and not (state.spell and state.spell.replay)
    # One made in the same instant as the attacker's flick answers the flick before, so another is still owed.
    owed |= run.block and any(each.early and run.t - each.t < REACTION_S / 2 for each in state.runs)
    unheard = run.late and held.won_at is not None and run.t < held.won_at + UNHEARD_S
    if run.defending and run.seen and not (run.block or unheard):  # more likely the engine is wrong than the player
        held = replace(held, sure=False)
    return replace(state, possession=replace(held, block_owed=owed, presumed=held.presumed and run.defending))


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Give possession to the team that struck the ball, and work out whether a block-flick is owed."""
    held, spell, team = stroke.possession_before, state.spell, stroke.teams[0]
    if len(stroke.teams) > 1:  # the striker's team is unknown, so the counts cannot be trusted
        kept = stroke.figure is None and not stroke.maybe_by_hand
        return replace(
            state,
            possession=held and Possession(held.team, held.sure and kept, block_owed=True),
            spell=spell and Spell(spell.team, returns=spell.returns),
        )
    expected = held is not None and held.team is team
    if held and not held.sure:  # so what seems to be a block-flick, already on its way, may have been an attack
        state = replace(state, runs=tuple(replace(run, sure=run.sure and not run.defending) for run in state.runs))
    if held and not expected and stroke.run:  # it may have offended, if the engine was right
        state = suspecting(state, stroke.run)
    if spell and spell.team is not team and not stroke.maybe_block:  # 6.1.2, 6.2.3
        # Any touch by its own goalkeeper gives a team the ball (6.1.1).
        sure = stroke.timed if stroke.by_keeper else expected and bool(held and held.sure)
        won_at = held.won_at if held and expected and held.won_at is not None else stroke.t
        state = announced(state, team, won_at, stroke.balls[0], sure and not stroke.disputed)
        state = replace(state, unconfirmed=None)  # when it changed is unknown
    # 8.1.11: a goalkeeper's stroke earns a block-flick too. A flick's may be taken before it reaches the ball.
    earned = stroke.run is not None and stroke.run.live and not stroke.run.defending
    owed = held.block_owed if held and expected and earned else not (spell and spell.replay)
    spell = spell if spell and spell.team is team else Spell(team)
    spell = replace(spell, sure=False) if stroke.disputed else spell
    # A hand that takes a figure past the ball looks the same.
    maybe_carried = stroke.maybe_by_hand or (stroke.inferred and not expected)
    maybe_missed = stroke.probability < IMPLIED_FLICK
    sure = not (stroke.maybe_block or stroke.disputed or maybe_carried or maybe_missed or _maybe_intercepted(stroke))
    return replace(state, possession=Possession(team, sure, owed), spell=spell)


def _maybe_intercepted(stroke: Stroke) -> bool:
    """Whether a hidden stroke may have sent the ball against an opponent that was hidden too."""
    figures = stroke.position.figures if stroke.position and not stroke.timed else ()
    hidden = (each for each in figures if not each.seen and each.team not in stroke.teams)
    return any(apart(each.outline, stroke.balls[0]) < UNDER_THE_HAND_MM for each in hidden)


def deflected(state: PlayState, last: Deflection, context: MatchContext) -> PlayState:
    """Give the ball to the team that it touched last (5.1.2c, 5.2.2, 5.3.2, 6.1.1, 8.1.2)."""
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
    won_at = held.won_at if held and held.team is team else last.t
    if spell and spell.team is team and not (keeper or state.saved):
        won_at = None
    sure = len(last.teams) == 1 and not (state.stroke and state.stroke.disputed)
    named = won_at is not None and len(last.teams) == 1
    won = Possession(team, sure, owed, won_at=won_at, seen_won=named and last.seen, won_chance=named * last.probability)
    return replace(state, possession=won, spell=spell)


def settled(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """Call a pending change of possession: the ball has stopped, so no rebound can win it back."""
    held, spell, last = state.possession, state.spell, state.deflection
    if held is None or spell is None or held.team is spell.team:
        return state
    return announced(state, held.team, last.t if last else fact.t, fact.place, held.sure)


def missed_the_ball(state: PlayState, run: Run, rest: Rest) -> bool:
    """Whether this run was a miss. Every flick by the attacker is an attempt on the ball (5.2.4)."""
    if run.reached_ball or run.missed or run.defending or state.attacker not in run.teams:
        return False
    return not played_since(state, run) and (bool(run.hits) or apart(run.origin, rest.place) >= LEAST_MISS_MM)


def played_since(state: PlayState, run: Run) -> bool:
    """Whether the ball was played after this flick, or so soon before it that the same hand may have made both."""
    stroke = state.stroke
    if stroke is None:
        return False
    another_flick = run.teams[0] not in stroke.teams or (stroke.run is not None and run.t - stroke.run.t > REACTION_S)
    return stroke.t > run.t - TIMING_S * (not another_flick)


def lost_by_miss(state: PlayState, run: Run, rest: Rest, chance: float) -> PlayState:
    """Give the ball to the other team after a miss (5.1.2a, b), which happened with this `chance`."""
    held = state.possession
    if held is None or len(run.teams) > 1:
        return state.in_doubt()
    team, sure = held.team.opponent, held.sure and run.seen and rest.seen
    if held.won_at is not None and run.t < held.won_at + REACTION_S:  # 6.1.2: it was most likely meant as a block-flick
        sure = False
    if any(state.dispossessed(each) and not (each.reached_ball or each.late) for each in state.runs):
        sure = False  # 6.2.3: it was a block-flick if that attack had missed
    ball = state.ball.place if state.ball else rest.place
    state = replace(state, set_pieces=(None,))  # a restart that was missed is not taken by the next flick
    if state.spell and state.spell.team is team:  # it was won while the ball rolled, and is lost again
        state = announced(state, held.team, held.won_at or run.t, ball, held.sure)
    state = announced(state, team, rest.t, ball, sure)
    state = (
        replace(state, unconfirmed=None) if held.by_miss and not held.sure else state
    )  # it may have had it all along
    return replace(state, possession=Possession(team, sure, by_miss=True, won_at=rest.t, won_chance=chance))


def perhaps_lost(state: PlayState, run: Run, t: float) -> PlayState:
    """Provisionally give the ball to a blocker that reached it. The attacker's run will show if it missed (6.2.11)."""
    team = run.teams[0].opponent
    return replace(state, possession=Possession(team, False, by_miss=True, won_at=t), spell=Spell(team))


def slid_unflicked(state: PlayState, rest: Rest, context: MatchContext) -> PlayState:
    """Handle a figure that stopped with no flick seen: the defender's block-flick, or perhaps the attacker's miss."""
    was, held = find(state.position, rest.figure), state.possession
    explained = {state.stroke and state.stroke.figure, state.path and state.path.figure, *state.knocked}
    if was is None or held is None or rest.figure in explained or apart(was.outline, rest.place) < LEAST_MISS_MM:
        return state
    if was.team is held.team:
        return state.in_doubt()
    # One that stops just after the attacker's next flick was the reply to the flick before.
    return state if on_its_way(state, rest.t) else replace(state, possession=replace(held, block_owed=False))


def moved_unseen(state: PlayState, fact: PickedUp | Placed, context: MatchContext) -> PlayState:
    """Put possession in doubt if an attacking figure moved under a hand, since it may have been flicked and missed."""
    was = find(state.position, fact.figure)
    tidied = any(target.figure == fact.figure for target in (*state.strays, *state.targets))
    if (fact.seen and isinstance(fact, PickedUp)) or tidied or state.run_of(fact.figure):
        return state
    if was is None:
        was = (
            find(context.sides.label(fact.position), fact.figure)
            if isinstance(fact, Placed) and not fact.seen
            else None
        )
    elif isinstance(fact, Placed):
        return state
    return state.in_doubt() if was and was.team is state.attacker and not was.lying else state


def announced(state: PlayState, team: Team, t: float, place: Outline, sure: bool) -> PlayState:
    """Begin a new period of possession, in which "Shootable" may be called again."""
    state = replace(state, spell=Spell(team), visit=state.visit if state.visit and state.visit.called is team else None)
    if state.offence:  # its sanction settles who has the ball
        return state
    return changed(_counting_afresh(state, team, t) if sure else state, t, place, team, sure)


def _counting_afresh(state: PlayState, team: Team, t: float) -> PlayState:
    """End the highest counts of a team that won the ball. The other's last, in case it plays on after all."""
    striker = {state.stroke.figure} if state.stroke and state.stroke.t >= t else set()
    return counting_afresh(state, but=figures_of(state, team.opponent) | striker)


def changed(state: PlayState, t: float, place: Outline, team: Team, sure: bool) -> PlayState:
    """Call a change of possession if it is sure. Otherwise hold the call until play confirms it."""
    call = Call(t=t, kind=Kind.POSSESSION, rule="5.1.2", place=place, team=team)
    return replace(state, unconfirmed=None).calling(call) if sure else replace(state, unconfirmed=call)


def confirmed(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Make the held call if that team plays the ball from rest, since the players then know whose ball it is."""
    call, run = state.unconfirmed, stroke.run
    if call is None:
        return state
    state, settled = (
        replace(state, unconfirmed=None),
        run is not None and (run.sure or run.t > call.t) and run.alone and not (run.rolling or run.hits),
    )
    return state.calling(call) if settled and stroke.teams == (call.team,) and not state.offence else state
