"""Rule 5.2.1: one figure may play the ball three times running."""

from __future__ import annotations

from rules.match.cases import find, first_doubt
from rules.match.context import MatchContext
from rules.match.offences.charging import Breach, charge
from rules.match.offences.onside_flick import may_be_one
from rules.match.play.misses import went_at_the_ball
from rules.match.play.strokes import on_its_way, on_their_way
from rules.match.state import Deflection, PlayState, Run, Stroke
from rules.values.calls import Query
from rules.values.copying import replace
from rules.values.facts import Rest
from rules.values.position import Outline

MOST_FLICKS = 3
FOUR_FLICKS_S = 9.0  # with a stoppage among them


def played(state: PlayState, stroke: Stroke, context: MatchContext) -> PlayState:
    """Count the flicks that were surely made, and call the fourth. The goalkeeper's are not counted (8.1.12)."""
    spell = state.spell
    if stroke.figure is not None and state.highest_counts.get(stroke.figure, 0) > MOST_FLICKS:
        state = replace(state, stroke=replace(state.stroke or stroke, maybe_fourth=True))
    if spell is None or stroke.teams != (spell.team,):
        return state
    if stroke.figure != spell.figure or stroke.by_keeper:
        figure = None if stroke.by_keeper else stroke.figure
        sure, counted = _seen_whole(state, stroke) and not stroke.disputed, figure is not None and not stroke.doubtful
        return replace(state, spell=replace(spell, figure=figure, flicks=int(counted), sure=sure))
    if stroke.doubtful:
        return state
    flicked_again = stroke.run is not None and not stroke.run.reached_ball  # or a team-mate may have been, unseen
    spell = spell if _seen_whole(state, stroke) and flicked_again else replace(spell, sure=False)
    if spell.flicks < MOST_FLICKS:
        return replace(state, spell=replace(spell, flicks=spell.flicks + 1))
    # An onside flick that was not announced is a miss, after which the count starts afresh.
    query = first_doubt((Query.COUNT, not spell.sure or spell.returns), (Query.STRIKER, on_its_way(state, stroke.t)))
    ball, hidden = _ball_at_the_flick(stroke.run), not (stroke.timed or (stroke.run and stroke.run.seen))
    hidden = hidden or _maybe_restarted(state, stroke.run, stroke.t)
    breach = Breach(
        stroke.t, "5.2.1", spell.team, ball or stroke.balls[0], stroke.figure, query, presumed_lawful=hidden
    )
    if not query and stroke.figure is not None:  # a sure fourth starts a new count, even if it is dismissed
        state = replace(state, highest_counts={stroke.figure: 1})
    called = replace(state.stroke or stroke, maybe_fourth=False)  # the answer to the call settles it
    return charge(replace(state, stroke=called, spell=replace(spell, flicks=1, sure=True)), context, breach)


def _seen_whole(state: PlayState, stroke: Stroke) -> bool:
    """Whether all was seen from the flick to the touch. If not, a hand may have moved or flicked the figure again."""
    run = stroke.run
    return stroke.timed and run is not None and run.seen and state.inferred_at < run.t


def missed(state: PlayState, run: Run, rest: Rest, context: MatchContext) -> PlayState:
    """Call a fourth flick that missed: it is an offence whether or not it reaches the ball (5.2.1, 5.2.4)."""
    spell, ball = state.spell, _ball_at_the_flick(run)
    if not (spell and ball) or (spell.figure, (spell.team,)) != (run.figure, run.teams) or spell.flicks < MOST_FLICKS:
        return state
    returning = may_be_one(state, run, context) or not went_at_the_ball(run, rest)  # an onside flick is not counted
    second = any(each.t < run.t for each in on_their_way(state, run.t))  # a back if the first had missed (5.1.3)
    query = first_doubt(
        (Query.COUNT, not (spell.sure and run.seen)), (Query.CONSENT, returning), (Query.POSSESSION, second)
    )
    hidden = not run.seen or _maybe_restarted(state, run, run.t)
    breach = Breach(run.t, "5.2.1", spell.team, ball, run.figure, query, presumed_lawful=hidden)
    return charge(state, context, breach)


def _maybe_restarted(state: PlayState, run: Run | None, t: float) -> bool:
    """Whether an unsure count has as likely begun afresh: by a hidden change of possession, or a spoken decision."""
    if state.spell is None or state.spell.sure:
        return False
    offended = state.lapsed is not None and t - state.lapsed.call.t < FOUR_FLICKS_S
    return offended or (run is not None and (not run.sure or not _ball_at_the_flick(run)))


def _ball_at_the_flick(run: Run | None) -> Outline | None:
    return run.before.ball.outline if run and run.before.ball and run.before.ball.seen else None


def deflected(state: PlayState, last: Deflection, context: MatchContext) -> PlayState:
    """Reset the count when a team-mate touches the ball, unless that figure was lying when the ball was played."""
    spell = state.spell
    if spell is None or spell.team not in last.teams or (last.figure and last.figure.id == spell.figure):
        return state
    was = find(state.stroke.position, last.figure.id) if state.stroke and last.figure else None
    if was and was.lying and last.figure and last.figure.lying:
        return state
    return replace(state, spell=replace(spell, figure=None, flicks=0))
