"""Tracks play that was not clearly seen. It is presumed lawful, but an offence that may depend on it is referred."""

from __future__ import annotations

from rules.match.cases import find, teams_of
from rules.match.context import MatchContext
from rules.match.play.ball_path import REACH_MM
from rules.match.play.strokes import SLID_ON_S
from rules.match.state import PlayState, Run
from rules.placing.scene import apart
from rules.values.copying import replace
from rules.values.facts import Contact, Crossing, Fact, Flick, Incident, NearMiss, Occluded, PickedUp, Rest, Touch

JUST_STOPPED_S = 0.05
LIKELY_GRAZE = 0.3  # from here on, a player who plays on has more likely touched the ball than offended
FAINT_GRAZE = 0.1  # a less likely one keeps a call from being sure, and no more
LIKELY_CARRY = 0.9
DOUBT_S = 2.0  # a move lasts about this long
LOST_WITHIN_S = 0.8  # an offence depends on about this much of the play before it
NEAR_THE_BALL_MM = 120.0  # a hidden piece this near the ball may have affected the play
BESIDE_THE_BALL_MM = 45.0
LONG_FLICK_MM = 500.0  # players seldom aim at the ball from further away


def noted(state: PlayState, fact: Fact) -> PlayState:
    """Note the time of an inferred fact near the ball, or of a touch beside a hidden figure."""
    if isinstance(fact, Touch) and fact.seen:
        hidden = (figure for figure in fact.position.figures if not figure.seen and figure.id != fact.figure)
        matters = any(apart(figure.outline, fact.place) < BESIDE_THE_BALL_MM for figure in hidden)
    else:
        near = state.ball is None or apart(state.ball.place, fact.place) < NEAR_THE_BALL_MM
        matters = isinstance(fact, Touch | Contact) or (near and not isinstance(fact, Crossing))
    if isinstance(fact, Touch) and _new_attacker_hidden(state, fact):
        state = replace(state, unexplained_at=fact.t)
    if not matters:
        return state
    return replace(state, inferred_at=fact.t, spell=state.spell and replace(state.spell, sure=False))


def _new_attacker_hidden(state: PlayState, touch: Touch) -> bool:
    """Whether the team that has just won the ball has a hidden figure in range, which may have missed it already."""
    held = state.possession
    hidden = (f for f in touch.position.figures if not f.seen and apart(f.outline, touch.place) < LONG_FLICK_MM)
    known = (find(state.position, figure.id) for figure in hidden)
    return held is not None and held.won_at is not None and any(held.team in teams_of(each) for each in known)


def figures_noted(state: PlayState, fact: Fact) -> PlayState:
    """Note a figure that moved where the camera could not follow it, and suspect the teams that may have offended."""
    figures = _unfollowed(state, fact)
    if not figures and (fact.seen or not isinstance(fact, Flick | PickedUp)):
        return state
    teams = (run.teams if (run := state.run_of(n)) else teams_of(find(state.position, n)) for n in figures)
    return replace(state, unexplained_at=fact.t, suspected=state.suspected.union(*teams))


def _unfollowed(state: PlayState, fact: Fact) -> list[int]:
    """List the figures that, by this fact, may have been flicked or have hit something with no fact to say so.

    A striker that slides on out of sight is only following through.
    """
    explained = {getattr(fact, "figure", None), *(run.figure for run in state.runs if run.reached_ball)}
    figures = [n for n in fact.unaccounted if n not in explained] if isinstance(fact, Incident) else []
    if isinstance(fact, Contact):
        run, stroke = state.run_of(fact.figure), state.stroke
        maybe_again = run and run.reached_ball and state.dispossessed(run) and stroke and fact.t - stroke.t > SLID_ON_S
        unflicked = bool(maybe_again) or (run is None and fact.figure not in state.knocked)
        maybe_flicked = not fact.seen and not state.run_of(fact.other)
        return figures + [fact.figure] * unflicked + [fact.other] * maybe_flicked
    if isinstance(fact, Touch):  # a block-flick that sets off beside the ball can meet it in the same frame
        blocks = (run for run in state.runs if run.defending and not run.reached_ball and run.figure != fact.figure)
        just_off = (run for run in blocks if fact.t - run.t < JUST_STOPPED_S)
        return figures + [run.figure for run in just_off if apart(run.origin, fact.place) < BESIDE_THE_BALL_MM]
    if isinstance(fact, Crossing) and figures:  # one of them may have run into a block-flick
        return figures + [run.figure for run in state.runs if run.defending and not run.reached_ball]
    if isinstance(fact, Flick) and not fact.seen:  # another may have knocked it
        return [run.figure for run in state.runs if not run.reached_ball and apart(run.origin, fact.place) < REACH_MM]
    return figures


def ball_noted(state: PlayState, fact: Flick | Touch | Rest) -> PlayState:
    """Note the time if this fact shows that the ball is hidden, or was until it was touched."""
    ball = (fact.before if isinstance(fact, Flick) else fact.position).ball
    hidden = ball is None or not ball.seen or (isinstance(fact, Touch) and not fact.seen)
    return replace(state, ball_hidden_at=fact.t) if hidden else state


def near_miss(state: PlayState, fact: NearMiss, context: MatchContext) -> PlayState:
    """Put possession in doubt when a figure may have touched the ball, and note who may have hit another figure."""
    if fact.other is not None:
        return _suspecting_flicks_of(state, fact.figure, fact.other)
    path = state.path and state.path._replace(grazed=(*state.path.grazed, fact.figure))
    state = replace(state, path=path, graze=fact)
    if fact.probability < FAINT_GRAZE:
        return _suspecting_flicks_of(state, fact.figure)
    run = state.run_of(fact.figure)
    state = state.with_run(replace(run, grazed=True)) if run and fact.probability > LIKELY_GRAZE else state
    maybe_replayed = state.maybe_replayed or run is not None
    return replace(state.in_doubt(), maybe_replayed=maybe_replayed)


def figure_occluded(state: PlayState, fact: Occluded, context: MatchContext) -> PlayState:
    """Suspect a flick that went out of sight before it reached the ball: it may have hit a figure, or missed."""
    return _suspecting_flicks_of(state, fact.figure)


def ball_occluded(state: PlayState, fact: Occluded, context: MatchContext) -> PlayState:
    """Note who may meet the ball while it is out of sight: a figure on its way, or one that a hand hides nearby."""
    coming = [run for run in state.runs if not run.reached_ball]
    hidden = [
        figure
        for figure in context.sides.label(fact.position).figures
        if not (figure.seen or figure.parked) and apart(figure.outline, fact.place) < REACH_MM
    ]
    numbers = (*(run.figure for run in coming), *(figure.id for figure in hidden))
    path = state.path and state.path._replace(grazed=(*state.path.grazed, *numbers))
    others = {each.team for each in hidden if each.team} - {*(state.stroke.teams if state.stroke else ())}
    maybe_replayed = state.maybe_replayed or state.attacker in others  # that team has won the rolling ball
    state = replace(state, path=path, suspected=state.suspected | others, maybe_replayed=maybe_replayed)
    return suspecting(state, *coming)


def _suspecting_flicks_of(state: PlayState, *figures: int | None) -> PlayState:
    """Suspect these figures' flicks, unless they have reached the ball, after which they may hit anything."""
    return suspecting(state, *(run for run in state.runs if run.figure in figures and not run.reached_ball))


def suspecting(state: PlayState, *runs: Run) -> PlayState:
    """Note that these flicks may have offended. Nothing is called, but a restart that this would change is referred."""
    teams = {team for run in runs for team in run.teams}
    return replace(state, suspected=state.suspected | teams, suspected_flicks=state.suspected_flicks | teams)


def hit_as_it_stopped(state: PlayState, contact: Contact, context: MatchContext) -> PlayState:
    """Suspect a block-flick that was run into just as it was reported to stop, since it may have been sliding."""
    run = just_stopped(state, contact.other, contact.t)
    return suspecting(state, run) if run and run.defending else state


def deflected(state: PlayState, touch: Touch, context: MatchContext) -> PlayState:
    """Doubt possession if the touch was inferred, or was on a block-flick that may not quite have stopped."""
    run = state.run_of(touch.figure)
    maybe_sliding = run if run and not touch.struck and (touch.t - run.t < SLID_ON_S or not touch.seen) else None
    if (run := maybe_sliding or just_stopped(state, touch.figure, touch.t)) and run.defending:
        return suspecting(state.in_doubt(), run)
    maybe_flicked_at_it = state.maybe_replayed if touch.struck else _set_off_as_it_was_met(state, touch)
    return state if touch.seen and not maybe_flicked_at_it else state.in_doubt()


def _set_off_as_it_was_met(state: PlayState, touch: Touch) -> bool:
    figure = find(state.position, touch.figure)
    return state.knocked_at == touch.t and figure is not None and figure.team in state.suspected_flicks


def maybe_flicked(state: PlayState, fact: PickedUp, context: MatchContext) -> PlayState:
    """Allow for a figure that left its place under a hand, while the ball rolled, having been flicked.

    Players seldom lift a figure then, and a hard flick is lost as quickly as a lifted figure.
    """
    ball, figure = state.ball, find(state.position, fact.figure)
    if ball is None or ball.resting or figure is None or figure.team is None or fact.seen:
        return state
    at_the_ball = fact.probability <= LIKELY_CARRY and apart(ball.place, fact.place) <= REACH_MM
    return replace(
        state,
        maybe_replayed=state.maybe_replayed or (at_the_ball and figure.team is state.attacker),
        suspected=state.suspected | {figure.team},
    )


def just_stopped(state: PlayState, figure: int | None, t: float) -> Run | None:
    """Return the figure's run, if that was reported to stop only at this moment."""
    run = state.finished[-1] if state.finished else None
    just_now = state.position is not None and t - state.position.t < JUST_STOPPED_S
    return run if run and just_now and run.figure == figure else None


def played_on(state: PlayState, fact: Fact, context: MatchContext) -> PlayState:
    """Drop every suspicion when a flick is made with everything at rest, which gives up any sanction (4.3.7)."""
    if state.suspected and state.resting and not state.runs:
        return replace(state, suspected=frozenset(), suspected_flicks=frozenset())
    return state


def inferred_lately(state: PlayState, t: float) -> bool:
    return t - state.inferred_at < DOUBT_S or t - state.unexplained_at < LOST_WITHIN_S
